// The <diverge-trace> element, installed from the npm package into a static host site.
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { listAxeViolations } from "./axe.js";
import { getButton, getStepDescription, getVerdict } from "./fixtures.js";
import { serveHost } from "./host.js";
import { ROOT } from "./site.js";

const MAX_GZIPPED_BYTES = 700_000;
const BUNDLED_ATTRIBUTES = 'model="homies" config="Baseline_Mutual"';
const HOST_SPEC_ATTRIBUTES =
  'spec="specs/Homies.tla" config="specs/Baseline_Mutual.cfg" view="specs/HomiesView.tla"';
const REPLAYED_CAPTION = /Violated: .*Replayed on the spec/;

const readRepositoryFile = (path) => readFileSync(ROOT + path, "utf8");
const RECORDED_TRACE = readRepositoryFile("traces/homies/Baseline_Mutual.itf.json");
const LAST_STEP = JSON.parse(RECORDED_TRACE).states.length;
const createPlayerTag = (attributes) =>
  `<diverge-trace ${attributes}><p>In words.</p></diverge-trace>`;
const getCaption = (scope) => scope.getByRole("status");
const createStepPattern = (number, stepCount = LAST_STEP) =>
  new RegExp(`^${number} of ${stepCount}\\. `);

const test = base.extend({
  host: [
    async ({ browserName: _ }, use) => {
      const host = await serveHost();
      await use(host);
      host.close();
    },
    { scope: "worker" },
  ],

  // Opens a host page containing `markup`. An uncaught error or a third-party request fails the test.
  openHostPage: async ({ page, context, host }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    context.on(
      "request",
      (request) => request.url().startsWith(host.url) || errors.push(request.url()),
    );
    await use(async (...markup) => {
      host.writeFile(
        "page.html",
        readRepositoryFile("app/e2e/host.html").replace("<!-- players -->", markup.join("")),
      );
      host.servedPaths.length = 0;
      await page.goto(`${host.url}page.html`);
    });
    expect(errors).toEqual([]);
  },
});

for (const [description, attributes, expectedCaption] of [
  ["a bundled counterexample", BUNDLED_ATTRIBUTES, REPLAYED_CAPTION],
  ["a counterexample of the host's spec", HOST_SPEC_ATTRIBUTES, /Violated: .*found here among/],
]) {
  test(`shows ${description} within 700 KB gzipped`, async ({ page, openHostPage, host }) => {
    await openHostPage(createPlayerTag(attributes));
    await expect(getCaption(page)).toHaveText(expectedCaption);
    await expect(getStepDescription(page)).toHaveText(createStepPattern(LAST_STEP));
    await expect(page.locator(".phone")).toHaveCount(2);
    await expect(page.getByText("In words.")).toBeHidden();
    expect(host.servedPaths).toContain("/diverge/player-worker_bg.wasm");
    console.log(`${description}: ${host.countGzippedBytes()} bytes gzipped`);
    expect(host.countGzippedBytes()).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
  });
}

test("takes an invariant's title from the host's catalogue", async ({
  page,
  openHostPage,
  host,
}) => {
  const catalogue = {
    version: 1,
    title: "Ours",
    about: "",
    spec: "Homies.tla",
    invariants: { MutualHomies: { title: "In step" } },
    scenarios: [{ config: "Any", title: "", expect: { verdict: "holds", distinct: 1 } }],
  };
  host.writeFile("catalogue.json", JSON.stringify(catalogue));
  const fileAttributes = 'spec="specs/Homies.tla" config="specs/Baseline_Mutual.cfg"';
  await openHostPage(createPlayerTag(`${fileAttributes} catalogue="catalogue.json"`));
  await expect(getCaption(page)).toContainText("Violated: In step");
});

test("checks liveness in the full worker, and plays the loop", async ({
  page,
  openHostPage,
  host,
}) => {
  const spec = readRepositoryFile("crates/trace-format/tests/data/traces/Lamp.tla");
  host.writeFile("Lamp.tla", spec.replace("====", "Moves == \\A i \\in {n} : <>(n # i)\n===="));
  host.writeFile("Lasso.cfg", "SPECIFICATION FairSpec PROPERTY Settles");
  await openHostPage(createPlayerTag('spec="Lamp.tla" config="Lasso.cfg" step="4"'));
  await expect(getCaption(page)).toHaveText(/Violated: Settles.*2 steps, then a loop of 3/);
  expect(host.servedPaths).toContain("/diverge/worker_bg.wasm");
  await getButton(page, "Play").click();
  await expect(getStepDescription(page)).toHaveText(/^5 of 5\..*Step 3 comes next, again/);
  await expect(getStepDescription(page)).toHaveText(/^3 of 5\..*In the loop/);
  await expect(getButton(page, "Pause")).toBeVisible();

  await openHostPage(createPlayerTag('model="homies" config="Liveness_Retry"'));
  await expect(getCaption(page)).toHaveText(/Violated: .*then a loop of 2.*Found here among/);

  host.writeFile("Unsupported.cfg", "SPECIFICATION FairSpec INVARIANT InRange PROPERTY Moves");
  await openHostPage(createPlayerTag('spec="Lamp.tla" config="Unsupported.cfg"'));
  await expect(getCaption(page)).toHaveText(/Safety holds.*Not checked: Moves/);
  await expect(page.getByRole("link", { name: "Open in the explorer" })).toHaveAttribute(
    "href",
    /check=safety/,
  );
});

test("loads only when it is scrolled into view", async ({ page, openHostPage, host }) => {
  await openHostPage('<div style="height: 300vh"></div>', createPlayerTag(BUNDLED_ATTRIBUTES));
  await page.waitForLoadState("networkidle");
  expect(host.servedPaths).toEqual(["/page.html", "/diverge/diverge-trace.js"]);
  await expect(page.getByText("In words.")).toBeVisible();
  await page.locator("diverge-trace").scrollIntoViewIfNeeded();
  await expect(getCaption(page)).toHaveText(REPLAYED_CAPTION);
});

test("renders before the worker loads, and gives no verdict if the worker fails to load", async ({
  page,
  context,
  openHostPage,
}) => {
  const interceptedRoute = new Promise((resolve) =>
    context.route("**/player-worker_bg.wasm*", resolve),
  );
  await openHostPage(createPlayerTag(BUNDLED_ATTRIBUTES));
  await expect(getStepDescription(page)).toHaveText(createStepPattern(LAST_STEP));
  await expect(getCaption(page)).toContainText("A recorded run");
  await (await interceptedRoute).fulfill({ status: 404 });
  await expect(getCaption(page)).toContainText("No verdict");
  await expect(page.getByRole("alert")).toContainText("The worker has stopped");
});

test("discards a recorded trace that does not replay under the config", async ({
  page,
  openHostPage,
}) => {
  const body = readRepositoryFile("public/models/homies/Corrected_Tx.cfg");
  await page.route("**/Baseline_Mutual.cfg", (route) => route.fulfill({ body }));
  await openHostPage(createPlayerTag(BUNDLED_ATTRIBUTES));
  await expect(getCaption(page)).toHaveText(
    /Holds, [\d,]+ states, within these bounds Checked here: .*an example run/,
  );
  await expect(page.locator(".violation-message")).toHaveCount(0);
});

test("multiple players have independent steps and handle keys only when focused", async ({
  page,
  openHostPage,
}) => {
  await page.setViewportSize({ width: 1000, height: 1600 });
  await openHostPage(
    createPlayerTag(`${BUNDLED_ATTRIBUTES} step="2"`),
    createPlayerTag(`${BUNDLED_ATTRIBUTES} step="last"`),
  );
  const [firstPlayer, secondPlayer] = await page.locator("diverge-trace").all();
  await expect(getCaption(firstPlayer)).toHaveText(REPLAYED_CAPTION);
  await page.keyboard.press("ArrowRight");
  await expect(getStepDescription(firstPlayer)).toHaveText(createStepPattern(2));

  await page.keyboard.press("Tab");
  await expect(getButton(firstPlayer, "Previous step")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(getStepDescription(firstPlayer)).toHaveText(createStepPattern(3));
  await firstPlayer.getByRole("slider").press("Home");
  await expect(getStepDescription(firstPlayer)).toHaveText(createStepPattern(1));
  await expect(getStepDescription(firstPlayer)).toHaveAttribute("aria-live", "polite");
  await expect(getStepDescription(secondPlayer)).toHaveText(createStepPattern(LAST_STEP));

  await firstPlayer.locator(".app").first().hover();
  await page.mouse.wheel(0, 120);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(120);
});

test("plays to the end, and opens its step in the explorer", async ({
  page,
  context,
  openHostPage,
}) => {
  await openHostPage(createPlayerTag(`${BUNDLED_ATTRIBUTES} step="${LAST_STEP - 2}"`));
  await getButton(page, "Play").click();
  await expect(getButton(page, "Replay")).toBeVisible();
  await getButton(page, "Previous step").click();
  await expect(getStepDescription(page)).toHaveText(createStepPattern(LAST_STEP - 1));
  const [explorerPage] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link").click(),
  ]);
  await expect(getStepDescription(explorerPage)).toHaveText(
    await getStepDescription(page).textContent(),
  );
});

test("a tap opens a branch in the explorer, with the host's files", async ({
  page,
  context,
  openHostPage,
}) => {
  await openHostPage(createPlayerTag(`${HOST_SPEC_ATTRIBUTES} step="1"`));
  const tapButton = page.locator('.tap[aria-disabled="false"]').first();
  const [explorerPage] = await Promise.all([context.waitForEvent("page"), tapButton.click()]);
  await expect(getVerdict(explorerPage)).toContainText("found in this tab");
  await expect(getStepDescription(explorerPage)).toHaveText(createStepPattern(2, "\\d+"));
  expect(explorerPage.url()).toContain("specs%2FHomies.tla");
});

test("reacts to attribute changes, and keeps its step when moved in the DOM", async ({
  page,
  openHostPage,
}) => {
  await openHostPage(createPlayerTag(`${BUNDLED_ATTRIBUTES} step="3"`));
  const player = await page.locator("diverge-trace").elementHandle();
  await getButton(page, "Next step").click();
  await player.evaluate((element) => element.parentElement.prepend(element));
  await expect(getStepDescription(page)).toHaveText(createStepPattern(4));
  await player.evaluate((element) => element.setAttribute("step", "2"));
  await expect(getStepDescription(page)).toHaveText(createStepPattern(2));

  await player.evaluate((element) => element.remove());
  await expect.poll(() => page.workers().length).toBe(0);
  await player.evaluate((element) => document.body.prepend(element));
  await expect(getStepDescription(page)).toHaveText(createStepPattern(2));
  await player.evaluate((element) => element.setAttribute("run", "happy"));
  await expect(getCaption(page)).toContainText("A run from the tour");
  await expect(getStepDescription(page)).toHaveCount(1);
});

test("reports the replay status of a trace supplied by the host", async ({
  page,
  openHostPage,
  host,
}) => {
  const trace = JSON.parse(RECORDED_TRACE);
  host.writeFile("whole.itf.json", RECORDED_TRACE);
  await openHostPage(createPlayerTag(`${BUNDLED_ATTRIBUTES} trace="whole.itf.json"`));
  await expect(getCaption(page)).toHaveText(REPLAYED_CAPTION);

  // The truncated trace's metadata still records the violation.
  host.writeFile("short.itf.json", JSON.stringify({ ...trace, states: trace.states.slice(0, 2) }));
  await openHostPage(createPlayerTag(`${BUNDLED_ATTRIBUTES} trace="short.itf.json"`));
  await expect(getCaption(page)).toHaveText("A given run Replayed on the spec.");

  host.writeFile(
    "gap.itf.json",
    JSON.stringify({ ...trace, states: trace.states.toSpliced(3, 2) }),
  );
  await openHostPage(createPlayerTag(`${BUNDLED_ATTRIBUTES} trace="gap.itf.json"`));
  await expect(getCaption(page)).toContainText("Does not fit the spec");
  await expect(getStepDescription(page)).toHaveText(createStepPattern(3, 3));
  await expect(page.getByRole("alert")).toContainText("4");

  const states = [{ x: "" }, { x: "<img src=x> </script>" }];
  host.writeFile("other.itf.json", JSON.stringify({ vars: ["x"], states }));
  await openHostPage(createPlayerTag('trace="other.itf.json"'));
  await expect(getCaption(page)).toContainText("Unchecked trace");
  await expect(page.locator(".stage")).toContainText("<img src=x> </script>");
});

test("reports invalid attributes and load errors, and keeps its fallback content", async ({
  page,
  openHostPage,
  host,
}) => {
  host.writeFile(
    "Lone.tla",
    "---- MODULE Lone ----\nVARIABLE x\nInit == x = 0\nNext == x' = y\n====",
  );
  host.writeFile("Lone.cfg", "INIT Init NEXT Next");
  for (const [attributes, message] of [
    ["", "needs a “model”"],
    [`${BUNDLED_ATTRIBUTES} step="soon"`, "a number from 1"],
    ['model="<b>"', "no model called “<b>”"],
    ['model="homies" config="None"', "no scenario called “None”"],
    ['model="homies" run="none"', "no run called “none”"],
    ['spec="None.tla"', "None.tla: the server answered 404"],
    ['spec="Lone.tla" config="Lone.cfg"', "Lone.tla:4"],
  ]) {
    await openHostPage(createPlayerTag(attributes));
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.getByText("In words.")).toBeVisible();
  }
  await page.route("**/player_bg.wasm*", (route) => route.fulfill({ status: 404 }));
  await openHostPage(createPlayerTag(BUNDLED_ATTRIBUTES));
  await expect(page.getByRole("alert")).toContainText("files did not load");
  await page.addInitScript(() => delete globalThis.WebAssembly);
  await openHostPage(createPlayerTag(BUNDLED_ATTRIBUTES));
  await expect(page.getByRole("alert")).toContainText("needs WebAssembly");
});

test("prints its fallback content, or the current step if it has none", async ({
  page,
  openHostPage,
}) => {
  await openHostPage(
    createPlayerTag(BUNDLED_ATTRIBUTES),
    `<diverge-trace ${BUNDLED_ATTRIBUTES}>\n</diverge-trace>`,
  );
  await expect(page.locator(".stage")).toHaveCount(2);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByText("In words.")).toBeVisible();
  await expect(page.locator(".stage").first()).toBeHidden();
  await expect(page.locator(".stage").last()).toBeVisible();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });
  test("shows its fallback content", async ({ page, openHostPage }) => {
    await openHostPage(createPlayerTag(BUNDLED_ATTRIBUTES));
    await expect(page.getByText("In words.")).toBeVisible();
  });
});

for (const [description, width, columnWidth] of [
  ["on a phone", 390, "auto"],
  ["in a narrow column", 1440, "360px"],
  ["in a wide column", 1440, "auto"],
]) {
  test(`has no overflow ${description}, inherits the host's theme, and passes axe`, async ({
    page,
    openHostPage,
  }) => {
    await page.setViewportSize({ width, height: 4000 });
    // The host page ignores `prefers-color-scheme` and stays light.
    await page.emulateMedia({ colorScheme: "dark" });
    const players = [
      BUNDLED_ATTRIBUTES,
      BUNDLED_ATTRIBUTES,
      'model="pending-stacks"',
      'model="session-delivery"',
    ];
    await openHostPage(
      `<div style="width: ${columnWidth}">`,
      ...players.map(createPlayerTag),
      "</div>",
    );
    await expect(getCaption(page)).toHaveText(players.map(() => REPLAYED_CAPTION));
    const filterOverflowing = (elements) =>
      elements.filter(
        (element) =>
          element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight,
      );
    expect(
      await page.locator("diverge-trace, .player, .app").evaluateAll(filterOverflowing),
    ).toEqual([]);
    for (const theme of ["light", "dark"]) {
      await page
        .locator("html")
        .evaluate((element, name) => element.setAttribute("data-theme", name), theme);
      await expect(page.locator(".player").last()).toHaveCSS("color-scheme", theme);
      expect(await listAxeViolations(page)).toEqual([]);
    }
  });
}

test("steps and inherits the host's theme in Firefox", async ({ page, openHostPage }) => {
  await openHostPage(createPlayerTag(HOST_SPEC_ATTRIBUTES));
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  try {
    const firefoxPage = await firefox.newPage();
    const pollPlayer = (readValue) =>
      expect.poll(() => firefoxPage.$eval("diverge-trace", readValue));
    await firefoxPage.goto(page.url());
    await pollPlayer((element) => element.shadowRoot.textContent).toMatch(/Violated: .*found here/);
    await firefoxPage.keyboard.press("Tab");
    await firefoxPage.keyboard.press("ArrowLeft");
    await pollPlayer(
      (element) => element.shadowRoot.querySelector(".step-description").textContent,
    ).toMatch(createStepPattern(LAST_STEP - 1));
    await firefoxPage.$eval("html", (element) => element.setAttribute("data-theme", "dark"));
    await pollPlayer(
      (element) => element.shadowRoot.querySelector(".player").style.colorScheme,
    ).toBe("dark");
  } finally {
    await firefox.close();
  }
});

test("falls back to the search if the recorded trace never loads", async ({
  page,
  openHostPage,
}) => {
  await page.route("**/traces/**", () => {});
  await openHostPage(createPlayerTag('model="session-delivery"'));
  await expect(getCaption(page)).toHaveText(/Violated: .*found/);
});

test("a stale PlusCal translation gives no verdict", async ({ page, openHostPage, host }) => {
  const spec = String.raw`---- MODULE Flag ----
(* --algorithm Flag { variables x = 0; { Set: skip; } } *)
\* BEGIN TRANSLATION (chksum(pcal) = "de4cc456" /\ chksum(tla) \in STRING)
VARIABLES x, pc
Init == x = 0 /\ pc = "Set"
Set == pc = "Set" /\ x' = 1 /\ pc' = "Done"
Next == Set \/ (pc = "Done" /\ UNCHANGED <<x, pc>>)
\* END TRANSLATION
====`;
  host.writeFile("specs/Flag.tla", spec);
  host.writeFile("specs/Flag.cfg", "INIT Init NEXT Next");
  await openHostPage(createPlayerTag('spec="specs/Flag.tla" config="specs/Flag.cfg"'));
  await expect(page.getByRole("alert")).toContainText("changed since its translation");
  // An empty caption is hidden and absent from the accessibility tree, so the locator needs
  // `includeHidden`.
  await expect(page.getByRole("status", { includeHidden: true })).toBeEmpty();
});

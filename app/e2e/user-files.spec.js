// Opening and editing user-provided specs, configs and traces.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  createTextFile,
  downloadFile,
  getButton,
  getSamplePath,
  getShareLink,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  replaceInEditor,
  test,
} from "./fixtures.js";
import { ROOT } from "./site.js";

const createModuleFile = (name, body) =>
  createTextFile(`${name}.tla`, `---- MODULE ${name} ----\n${body}\n====\n`);
const readBundledFile = (path) => readFileSync(`${ROOT}public/models/${path}`, "utf8");

const COUNTER_MODULE = createModuleFile(
  "Counter",
  String.raw`EXTENDS Naturals, Parts
VARIABLES pc, seen, flags, count
Init == /\ pc = [p \in Procs |-> "read"] /\ seen = [p \in Procs |-> 0]
        /\ flags = [f \in 1..3 |-> "<img>"] /\ count = 0
Read(p) == /\ pc[p] = "read" /\ seen' = [seen EXCEPT ![p] = count]
           /\ pc' = [pc EXCEPT ![p] = "write"] /\ UNCHANGED <<count, flags>>
Write(p) == /\ pc[p] = "write" /\ count' = seen[p] + 1
            /\ pc' = [pc EXCEPT ![p] = "done"] /\ UNCHANGED <<seen, flags>>
Next == \E p \in Procs : Read(p) \/ Write(p)
Counted == (\A p \in Procs : pc[p] = "done") => count = 2`,
);
const PARTS_MODULE = createModuleFile("Parts", "CONSTANT Procs");

test("a spec prompts for a missing module and constants, and gets an automatic view", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await openFiles(page, COUNTER_MODULE);
  await getButton(page, "Add Parts.tla").click();
  await page.getByLabel("Choose files").setInputFiles(PARTS_MODULE);
  await getButton(page, "Fill in a config").click();
  await page.getByLabel("Procs", { exact: true }).fill("{p1, p2}");
  await page.getByRole("checkbox", { name: "Counted" }).check();
  await getButton(page, "Check").click();
  await expect(getVerdict(page)).toContainText("Violated: Counted");
  await expect(getStepDescription(page)).toContainText('5 of 5. Write(p2): pc[p2] becomes "done".');
  await expect(page.locator(".stage .phone h2")).toHaveText(["p1", "p2"]);
  await expect(page.locator(".lane-title")).toHaveText(["p1", "p2", "Invariants"]);
  await page.getByLabel("One phone for each of").selectOption("{1, 2, 3}");
  await expect(page.locator(".stage .phone")).toHaveCount(3);
  await page.reload();
  await expect(page.locator(".stage .phone")).toHaveCount(3);
  await expect(page.locator("img")).toHaveCount(0);

  await openPanel(page, "Spec");
  await getButton(page, "Start a view").click();
  await expect(page.locator(".listing")).toContainText("VARIABLES pc, seen, flags, count");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "====", 'Server == <<Panel(<<"Count: ", count>>, <<>>)>>\n====');
  await expect(page.locator(".stage .server")).toHaveText("Count: 1");
});

test("a user's copy of a bundled spec gets the bundled view, despite BOM, CRLF and UTF-16", async ({
  page,
  openRoute,
}) => {
  const toWindowsText = (text) => `\ufeffSome words.\r\n${text.replaceAll("\n", "\r\n")}`;
  const utf16 = Buffer.from(`\ufeff${readBundledFile("homies/Baseline_Mutual.cfg")}`, "utf16le");
  await openRoute("#/session-delivery");
  await openFiles(page, [
    createTextFile("Homies.tla", toWindowsText(readBundledFile("homies/Homies.tla"))),
    { ...createTextFile("Mine.cfg", ""), buffer: utf16 },
  ]);
  await expect(getVerdict(page)).toContainText("Violated: We always agree");
  await expect(page.locator(".banners")).toContainText("The phones disagree, for now");
  await expect(page.locator(".credit")).toHaveText("From your own Homies.tla.");
});

test("files can be dropped, pasted or fetched by URL", async ({ page, openRoute, siteUrl }) => {
  await openRoute();
  await expect(getStepDescription(page)).toContainText("12 of 12");
  const fileEntries = ["Lamp.tla", "LampBelowTwo.cfg"].map((name) => [
    name,
    readFileSync(getSamplePath(name), "utf8"),
  ]);
  const dataTransfer = await page.evaluateHandle((fileEntries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of fileEntries) transfer.items.add(new File([text], name));
    return transfer;
  }, fileEntries);
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
  await expect(getVerdict(page)).toContainText("Violated: BelowTwo");

  await getButton(page, "Open files").click();
  await page.getByLabel("Or paste").fill(readFileSync(getSamplePath("LampLasso.cfg"), "utf8"));
  await getButton(page, "Open the text").click();
  await expect(getVerdict(page)).toContainText("Violated: Settles");

  const directory = `${siteUrl}models/session-delivery`;
  await getButton(page, "Open files").click();
  await page
    .getByLabel("Or name files")
    .fill(`${directory}/SessionDelivery.tla ${directory}/SessionDelivery_MemoryFull.cfg`);
  await getButton(page, "Fetch").click();
  await expect(getVerdict(page)).toContainText("NoRedundantDelivery");
  expect(page.url()).toContain("from=");
});

test("opening a directory lists each of its configs as a scenario", async ({ page, openRoute }) => {
  await openRoute();
  await getButton(page, "Open files").click();
  await page.getByLabel("Choose a folder").setInputFiles(`${ROOT}public/models/session-delivery`);
  await expect(page.locator("h1")).toHaveText("SessionDelivery_Memory");
  await page.getByTitle("Scenario", { exact: true }).click();
  const scenarios = page.getByRole("navigation", { name: "Scenario" }).getByRole("link");
  await expect(scenarios).toHaveCount(5);
  await scenarios.filter({ hasText: "SessionDelivery_Holdings" }).click();
  await expect(getVerdict(page)).toContainText("Holds, 2,164 states");
});

test("a spec without the liveness definitions gets the bundled view and the safety configs", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await openFiles(page, `${ROOT}cli/tests/stored/model-1/SessionDelivery.tla`);
  await expect(page.locator(".banners")).toContainText("The reconnect left the phone out of date");
  await page.getByTitle("Scenario", { exact: true }).click();
  await expect(page.getByRole("navigation", { name: "Scenario" }).getByRole("link")).toHaveCount(3);
});

test("an edit is checked, marked, persisted, shared, downloaded and reverted", async ({
  page,
  openRoute,
  browser,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await openRoute("#/session-delivery/SessionDelivery_Memory?panel=spec");
  await expect(page.locator(".listing")).toContainText("ReconnectConverges");
  expect(requests.filter((url) => url.includes("editor"))).toEqual([]);
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', "Nope");
  await expect(page.getByRole("alert")).toContainText("`Nope` is not defined");
  await expect(page.locator(".editor")).toContainText("`Nope` is not defined");
  await replaceInEditor(page, "Nope", "TRUE");
  await page.reload();
  await expect(getVerdict(page)).toContainText("Holds, 2,164 states");
  await expect(getVerdict(page)).toContainText("Edited: SessionDelivery.tla");
  expect(`${await downloadFile(page, getButton(page, "Download"))}`).toContain("IF TRUE");

  const otherPage = await browser.newPage();
  await otherPage.goto(await getShareLink(page));
  await expect(getVerdict(otherPage)).toContainText(/Holds.*Edited/);
  await otherPage.close();

  await openRoute("#/homies");
  await getButton(page, "Open files").click();
  await page.getByRole("button", { name: "SessionDelivery_Memory, edited" }).click();
  await expect(getVerdict(page)).toContainText(/Holds.*Edited/);
  await openPanel(page, "Spec");
  await getButton(page, "Revert").click();
  await expect(getVerdict(page)).toContainText("Violated");
});

for (const [config, stateCount, banner] of [
  ["Baseline_QuiescentMutual_NoCrash", 12, "The phones disagree, for good"],
  ["Corrected_Tx_Resurrect", 11, "Resurrected friendship"],
  ["PendingStacks_Current", 7, "An accepted commit saw what never was"],
  ["SessionDelivery_Memory", 4, "The reconnect left the phone out of date"],
]) {
  test(`the TLC log of ${config} is rendered with the bundled view`, async ({
    page,
    openRoute,
  }) => {
    await openRoute("#/homies/Reach_Connected");
    await openFiles(page, getSamplePath(`bundled/${config}.log`));
    await expect(getStepDescription(page)).toContainText(`${stateCount} of ${stateCount}`);
    await expect(page.locator(".banners")).toContainText(banner);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a trace is unchecked without its spec, and replayed with it", async ({ page, openRoute }) => {
  await openRoute();
  await openFiles(page, getSamplePath("ci-timestamps.log"));
  await expect(getVerdict(page)).toContainText(/Unchecked.*Shallow/);
  await expect(getStepDescription(page)).toContainText("4 of 4. Leave");
  await openFiles(page, [getSamplePath("Depot.tla"), getSamplePath("Depot.cfg")]);
  await expect(getVerdict(page)).toContainText("Violated: Shallow");

  const log = readFileSync(getSamplePath("console.log"), "utf8");
  await openFiles(
    page,
    createTextFile("other.log", log.replace(/(State 3:.*?\n\/\\ level = )-?\d+/s, "$177")),
  );
  await expect(page.getByRole("alert")).toContainText(/state 3.*level/s);
  await expect(getStepDescription(page)).toContainText("2 of 2");

  await openFiles(page, getSamplePath("continue.log"));
  await getButton(page, "Trace 2").click();
  await expect(getStepDescription(page)).toContainText("4 of 4");
});

test("an invalid file leaves the current scenario open", async ({ page, openRoute }) => {
  await openRoute();
  for (const [file, expectedMessage] of [
    [createModuleFile("Broken", "A == (1 +"), /Broken\.tla:\d+:\d+/],
    [createTextFile("half.itf.json", '{"vars": ["x"], "states": [{'), /half\.itf\.json/],
    [getSamplePath("no-error.log"), /holds no trace/],
  ]) {
    await openFiles(page, file);
    await expect(page.getByRole("alert")).toContainText(expectedMessage);
    await getButton(page, "Close").click();
    await expect(getStepDescription(page)).toContainText("12 of 12");
  }
});

test("a spec with a parse error can be opened and fixed in the editor", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  const body = "VARIABLE x\nInit == x = (0\nNext == x' = x";
  await openFiles(page, [
    createModuleFile("Broken", body),
    createTextFile("Broken.cfg", "INIT Init NEXT Next"),
  ]);
  await getButton(page, "Open it, to mend it here").click();
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "(0", "0");
  await expect(getVerdict(page)).toContainText("1 state");
});

test("a user's catalogue supplies invariant titles but not scenario titles", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  const directory = `${ROOT}cli/tests/stored/model-1/`;
  const catalogue = JSON.parse(readFileSync(`${directory}catalogue.json`, "utf8"));
  catalogue.invariants.ReconnectConverges.title = "Back in step";
  const files = ["SessionDelivery.tla", "SessionDelivery_Memory.cfg"].map((name) =>
    createTextFile(name, readFileSync(directory + name, "utf8")),
  );
  await openFiles(page, [...files, createTextFile("catalogue.json", JSON.stringify(catalogue))]);
  await expect(getVerdict(page)).toContainText("Back in step");
  await expect(page.locator("h1")).toHaveText("SessionDelivery_Memory");
});

test("a draft config persists across panels, and resets for another spec", async ({
  page,
  openRoute,
}) => {
  const createSpecWithConstant = (name) =>
    createModuleFile(name, "CONSTANT N\nVARIABLE x\nInit == x = N\nNext == x' = x");
  await openRoute();
  await openFiles(page, createSpecWithConstant("First"));
  await getButton(page, "Fill in a config").click();
  await page.locator("#constant-N").fill("7");
  await openPanel(page, "Spec");
  await openPanel(page, "Config");
  await expect(page.locator("#constant-N")).toHaveValue("7");
  const log = createTextFile("no-error.log", readFileSync(getSamplePath("no-error.log"), "utf8"));
  await openFiles(page, [createSpecWithConstant("Second"), log]);
  await expect(page.locator("#constant-N")).toHaveValue("N");
  await expect(page.locator(".scenario-header")).toContainText("no-error.log holds no trace");
});

// Tests accessibility and compatibility: axe audits, narrow viewports, keyboard input, Firefox and
// load failures.

import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { listAxeViolations } from "./axe.js";
import {
  getButton,
  getSamplePath,
  getStepDescription,
  openFiles,
  RACE_ROUTE,
  test,
} from "./fixtures.js";

// Each entry is [route, selector that matches once rendered, optional button to click first].
const SCREENS = [
  [`${RACE_ROUTE}?note=12:A note`, ".step-name"],
  [`${RACE_ROUTE}?zoom=around&step=9`, ".node.pill"],
  [`${RACE_ROUTE}?zoom=every`, ".level"],
  [`${RACE_ROUTE}?panel=why`, ".explanation-summary"],
  [`${RACE_ROUTE}?panel=steps&step=7`, ".disabled-action"],
  [`${RACE_ROUTE}?panel=state&pin=gen`, ".pinned-value"],
  [`${RACE_ROUTE}?panel=spec`, ".listing .executed"],
  [`${RACE_ROUTE}?panel=spec&step=1`, ".cm-content", "Edit"],
  [`${RACE_ROUTE}?panel=config`, ".field"],
  [`${RACE_ROUTE}?panel=about`, ".about"],
  [`${RACE_ROUTE}?show=present`, ".presenting .phone"],
  [`${RACE_ROUTE}?taps=corrected-tx`, ".tap-row"],
  ["#/homies?tour=3", ".answer:enabled"],
  ["#/homies?tour=10", ".tour .next-steps button"],
  ["#/homies/Baseline_Holds?panel=about", ".command"],
  ["#/homies/Nope", "[role=alert]"],
  ["#/pending-stacks/PendingStacks_Current_Small?panel=why", ".explanation-summary"],
  ["#/session-delivery?show=results", "td button"],
  ["#/session-delivery?zoom=every", "canvas"],
  ["#/session-delivery?panel=about", "dialog .export", "Share"],
  ["#/session-delivery?panel=about", "dialog .drop-zone", "Open files"],
  ["#/session-delivery?panel=about", "dialog .shortcut-list", "Keys"],
];

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 390],
]) {
  test(`no axe violations or overflow: ${colorScheme}, ${width} px`, async ({
    page,
    openRoute,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    const axeViolations = [];
    const auditScreen = async (name) => {
      for (const { id, nodes } of await listAxeViolations(page)) {
        axeViolations.push(
          `${name}: ${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].any[0]?.message}`,
        );
      }
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
      expect(
        await page.evaluate(
          () =>
            document
              .getAnimations()
              .filter((animation) => !animation.effect.target.closest(".cm-editor")).length,
        ),
      ).toBe(0);
    };
    for (const [route, readySelector, buttonName] of SCREENS) {
      await openRoute(route);
      if (buttonName) await getButton(page, buttonName).click();
      await page.locator(readySelector).first().waitFor({ state: "attached" });
      await auditScreen(`${route} ${buttonName ?? ""}`);
      if (readySelector.startsWith("dialog")) await getButton(page, "Close").click();
    }
    await openFiles(page, getSamplePath("console.log"));
    await expect(getStepDescription(page)).toContainText("Leave");
    await auditScreen("an automatic view");
    expect(axeViolations).toEqual([]);
  });
}

test("branching, notes and shortcut help work with the keyboard alone", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?step=5`);
  await expect(getStepDescription(page)).toHaveAttribute("aria-live", "polite");
  await expect(page.locator(".step-name").first()).toBeVisible();
  const declineButton = getButton(page.getByRole("region", { name: "Rider A" }), "Decline");
  for (
    let tabCount = 0;
    tabCount < 30 &&
    !(await declineButton.evaluate((element) => element === document.activeElement));
    tabCount++
  ) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(getStepDescription(page)).toContainText("6 of 6. A taps Decline");
  await page.keyboard.press("n");
  await expect(page.getByLabel("Note on step 6")).toBeFocused();
  await page.keyboard.type("up? no");
  await page.keyboard.press("Escape");
  await expect(page.locator("p.note")).toHaveText("up? no");
  await page.keyboard.press("u");
  await expect(getStepDescription(page)).toContainText("5 of 12");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Previous and next step");
});

test("a missing file or missing WebAssembly support shows an error", async ({ page, siteUrl }) => {
  for (const [file, expectedMessage] of [
    ["page*.wasm", "A file of this page did not load"],
    ["models/index.json", "Could not load models/index.json"],
    ["Homies.tla", "Could not load models/homies/Homies.tla"],
    ["start-worker.js*", "The worker has stopped"],
  ]) {
    await page.context().route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    await page.goto(siteUrl);
    await expect(page.getByRole("alert").first()).toContainText(expectedMessage);
    await page.context().unrouteAll();
  }
  await getButton(page, "Try again").click();
  await expect(page.locator(".verdict")).toContainText("found in this tab");

  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto(siteUrl);
  await expect(page.getByRole("alert")).toContainText("This page needs WebAssembly");
});

test("checking, stepping, explanations and graphs work in Firefox", async ({ siteUrl }) => {
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  try {
    const page = await firefox.newPage();
    const pollText = (selector) =>
      expect.poll(() =>
        page.$$eval(selector, (elements) => elements.map((element) => element.textContent).join()),
      );
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(`${siteUrl}${RACE_ROUTE}?panel=why`);
    await pollText(".verdict").toContain("found in this tab, among 335,139 states");
    await pollText(".explanation-summary").toContain("homies[b][a] is 1");
    await page.keyboard.press("ArrowLeft");
    await pollText(".step-description").toContain("11 of 12");
    for (const [route, selector, expectedText] of [
      [`${RACE_ROUTE}?taps=corrected-tx`, ".comparison-verdict", "No violation of"],
      ["#/session-delivery/SessionDelivery_Holdings?zoom=every", ".coverage", "All 2,164 states"],
    ]) {
      await page.evaluate((hash) => location.assign(hash), route);
      await pollText(selector).toContain(expectedText);
    }
  } finally {
    await firefox.close();
  }
});

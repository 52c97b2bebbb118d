// Overflow at common viewport sizes, and the behaviour of the picker and playback controls.
import { expect } from "@playwright/test";
import {
  createTextFile,
  downloadFile,
  getButton,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  RACE_ROUTE,
  replaceInEditor,
  test,
  writeNote,
} from "./fixtures.js";

const listOverflowingElements = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((elements) =>
      elements
        .filter(
          (element) =>
            element.scrollHeight > element.clientHeight + 1 ||
            element.scrollWidth > element.clientWidth + 1,
        )
        .map((element) => element.className || element.tagName),
    );

// Opens a spec with two nodes, whose automatic view renders `variableCount` rows for each node.
async function openLargeState(page, variableCount) {
  const names = Array.from({ length: variableCount }, (_, index) => `v${index}`);
  const spec = `---- MODULE Large ----
CONSTANT Nodes
VARIABLES ${names.join(", ")}
Init == ${names.map((name) => `${name} = [n \\in Nodes |-> 0]`).join(" /\\ ")}
Set(n) == v0' = [v0 EXCEPT ![n] = 1] /\\ UNCHANGED <<${names.slice(1).join(", ")}>>
Next == \\E n \\in Nodes : Set(n)
Safe == \\E n \\in Nodes : v0[n] = 0
====`;
  const config = "CONSTANT Nodes = {mmm, www} INIT Init NEXT Next INVARIANT Safe";
  await openFiles(page, [createTextFile("Large.tla", spec), createTextFile("Large.cfg", config)]);
  await expect(getVerdict(page)).toContainText("Violated: Safe");
  await expect(page.locator(".stage .phone")).toHaveCount(2);
}

async function createBranch(page, stepCount) {
  for (let count = 1; count <= stepCount; count++) {
    const nextButton =
      count === 1
        ? getButton(page.locator(".stage .phone"), "Decline")
        : getButton(page, "Next step");
    await nextButton.click();
    await expect(getStepDescription(page)).toContainText(`${5 + count} of ${5 + count}`);
  }
}

test("the initial screen does not overflow desktop viewports", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?panel=about`);
  await expect(page.locator(".race-chip")).toBeVisible();
  for (const [width, height] of [
    [1440, 900],
    [1280, 800],
    [1100, 800],
    [1280, 720],
  ]) {
    await page.setViewportSize({ width, height });
    await expect
      .poll(() => listOverflowingElements(page, "main, .center-column, .app, .ribbon-segment"))
      .toEqual([]);
    await expect(page.getByText("past healing")).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".operations")).toBeInViewport({ ratio: 0.99 });
  }
});

test("two notices beside the editor leave the timeline in view", async ({ page, openRoute }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await openRoute("#/session-delivery/SessionDelivery_MemoryFull?panel=config");
  await writeNote(page, "A note whose notice has two lines");
  await page.locator("#constant-MaxLoss").fill("1");
  await page.keyboard.press("Enter");
  await expect(getVerdict(page)).toContainText(/Edited.*in this tab/);
  await openPanel(page, "Spec");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', '"holdings" = Mode');
  await expect(getVerdict(page)).toContainText(/Edited: SessionDelivery.tla.*in this tab/);
  await page.locator(".timeline .column").nth(2).click();
  await getButton(page.locator(".stage"), "Write").last().click();
  await expect(page.locator("main .notice")).toHaveText([/another run/, /Kept with the run/]);
  await expect.poll(() => listOverflowingElements(page, "main")).toEqual([]);
});

test("at 390 px the control bar stays small, and Take over shows the steps", async ({
  page,
  openRoute,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openRoute(`${RACE_ROUTE}?step=5`);
  await createBranch(page, 2);
  await expect(page.locator(".code-line")).not.toBeEmpty();
  expect((await page.locator(".controls").boundingBox()).height).toBeLessThan(130);
  await getButton(page, "Take over here").click();
  await expect(page.locator(".next-steps button").first()).toBeInViewport();
});

test("Present mode and the PNG export show all of a large state", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  await openLargeState(page, 40);
  expect(await listOverflowingElements(page, ".avatar")).toEqual([]);
  const contentHeight = await page
    .locator(".app")
    .first()
    .evaluate((app) => app.scrollHeight);
  expect(contentHeight).toBeGreaterThan(800);
  await getButton(page, "Share").click();
  const exportRow = page.locator(".export", { hasText: "A picture" });
  const pngBytes = await downloadFile(page, getButton(exportRow, "Download"));
  expect(pngBytes.readUInt32BE(20) / 2).toBeGreaterThan(contentHeight + 100);
  await getButton(page, "Close").click();
  await getButton(page, "Present").click();
  await expect(page.locator(".presenting")).toBeVisible();
  await expect
    .poll(() => listOverflowingElements(page, ".stage, .center-column, .app, .phone"))
    .toEqual([]);
});

test("a long title does not overflow Present mode at 390 px", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_MemoryFull?panel=config");
  await page.locator("#constant-MaxWrites").fill("1");
  await page.keyboard.press("Enter");
  await expect(getVerdict(page)).toContainText(/Edited.*in this tab/);
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${page.url()}&show=present`);
  await expect(page.locator(".presenting h1")).toContainText("MemoryFull, edited");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a picker opens and moves with the arrow keys", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Memory?step=3");
  await expect(getStepDescription(page)).toContainText("3 of");
  await page.getByTitle("Design", { exact: true }).press("ArrowDown");
  const links = page.getByRole("navigation", { name: "Design" }).getByRole("link");
  for (const [key, index] of [
    ["End", 1],
    ["ArrowDown", 0],
    ["ArrowUp", 1],
    ["Home", 0],
    ["ArrowRight", 1],
  ]) {
    await page.keyboard.press(key);
    await expect(links.nth(index)).toBeFocused();
  }
  await expect(getStepDescription(page)).toContainText("3 of");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/design=holdings/);
});

test("history navigation stops autoplay", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Memory?step=1");
  await expect(getVerdict(page)).toContainText("found in this tab");
  await getButton(page, "Next step").click();
  await getButton(page, "Play").click();
  await expect(getButton(page, "Pause")).toBeVisible();
  await page.goBack();
  await expect(getButton(page, "Play")).toBeVisible();
  await expect(getStepDescription(page)).toContainText("1 of");
});

test("Undo in the middle of a branch keeps the cursor", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?step=5&panel=steps`);
  await createBranch(page, 3);
  await getButton(page, "Step 6").click();
  await getButton(page, "Undo").click();
  await expect(getStepDescription(page)).toContainText("6 of 7");
});

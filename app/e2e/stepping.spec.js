// Trace navigation: the URL, playback controls, timeline, graph and side panels.
import { expect } from "@playwright/test";
import {
  getButton,
  getStepDescription,
  getVerdict,
  openPanel,
  RACE_ROUTE,
  readRows,
  test,
} from "./fixtures.js";

test("the default route shows a counterexample and its source attribution", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await expect(page.locator(".banners")).toContainText("The phones disagree, for good");
  await expect(page.locator(".phone .footer")).toHaveText([
    "Can message: nobody",
    "Can message: Rider A",
  ]);
  await expect(page.locator(".code-line")).toHaveText("users.js:619");
  await expect(page.locator(".credit")).toContainText("TrickBook's backend at revision 4e1300a9");
  await expect(page.locator(".lane-title")).toHaveText([
    "B asks A",
    "A accepts B",
    "A removes B",
    "The phones",
  ]);
  await expect(page.locator(".ribbon-segment")).toHaveText([
    /agree/,
    /can still heal/,
    /agree/,
    /can still heal/,
    /past healing/,
  ]);
});

test("keys, clicks, history navigation and reload stay in sync with the URL", async ({
  page,
  openRoute,
}) => {
  const expectStep = async (step) => {
    await expect(getStepDescription(page)).toContainText(new RegExp(`^${step} of 7`));
    expect(new URL(page.url()).hash).toBe(`#/homies/Baseline_Mutual?step=${step}`);
  };
  await openRoute("#/homies/Baseline_Mutual?step=4");
  await expectStep(4);
  for (const [key, step] of [
    ["ArrowRight", 5],
    ["Home", 1],
    ["ArrowLeft", 1],
    ["End", 7],
    ["ArrowLeft", 6],
  ]) {
    await page.keyboard.press(key);
    await expectStep(step);
  }
  await getButton(page, "Step 3").click();
  await expectStep(3);
  await page.goBack();
  await expectStep(6);
  await page.goForward();
  await expectStep(3);
  await page.reload();
  await expectStep(3);
});

test("autoplay restarts, runs to the last step and stops", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Memory");
  await getButton(page, "Replay").click();
  await expect(getButton(page, "Pause")).toBeVisible();
  await expect(getStepDescription(page)).toContainText("2 of 4");
  await expect(getButton(page, "Replay")).toBeVisible();
  await expect(getStepDescription(page)).toContainText("4 of 4");
});

test("an alternative step creates a branch that survives a reload", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?step=8&panel=steps`);
  await page.locator(".next-steps button", { hasText: "The accept's second write" }).click();
  await expect(getStepDescription(page)).toContainText("9 of 9. The accept's second write lands:");
  await page.reload();
  await expect(page.locator(".banners")).toContainText("The phones agree");
  expect(await readRows(page, "b homies")).toEqual(["Rider A | Homie"]);

  await getButton(page.getByRole("region", { name: "Rider B" }), "Remove").click();
  await expect(getStepDescription(page)).toContainText("10 of 10. B taps Remove on A.");
  await page.locator(".next-steps button", { hasText: "The removal's first write" }).click();
  await expect(getStepDescription(page)).toContainText("11 of 11");

  await page.keyboard.press("ArrowRight");
  await expect(getStepDescription(page)).toContainText(
    "12 of 12. The removal's second write takes B out",
  );
  await expect(getVerdict(page)).toContainText("your own detour, from step 8");

  await getButton(page, "Leave the detour").click();
  await expect(getStepDescription(page)).toContainText("8 of 12");
});

test("the graph marks the current state, and pans and zooms", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?zoom=around`);
  await expect(page.locator(".coverage")).toContainText("counterexample ends");
  const [pill, marker] = [page.locator(".node.pill rect").nth(4), page.locator(".marker").first()];
  await pill.click({ position: { x: 8, y: 10 } });
  await expect(getStepDescription(page)).toContainText("5 of 12");
  const fittedBox = await pill.boundingBox();
  expect(Math.abs((await marker.boundingBox()).y - fittedBox.y)).toBeLessThan(5);

  await page.mouse.move(fittedBox.x + 20, fittedBox.y + 50);
  await page.mouse.down();
  await page.mouse.move(fittedBox.x + 60, fittedBox.y + 50, { steps: 4 });
  await page.mouse.up();
  expect((await pill.boundingBox()).x).toBeCloseTo(fittedBox.x + 40, -1);
  await expect(getStepDescription(page)).toContainText("5 of 12");

  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await pill.boundingBox()).width).toBeGreaterThan(fittedBox.width);
  await getButton(page, "Fit").click();
  expect(await pill.boundingBox()).toEqual(fittedBox);
});

test("the side panels show changed cells and every invariant", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?step=4&panel=state`);
  await expect(page.locator(".leaf.changed")).toHaveText([/\[b\]\s*0 → 1/, /\.pc\s*2 → 3/]);
  await expect(page.locator(".leaf.changed").first()).toBeVisible();
  await openPanel(page, "Why");
  await page.keyboard.press("End");
  await expect(page.locator(".invariant")).toHaveCount(11);
  await expect(page.locator('[data-name="QuiescentMutualHomies"]')).toContainText("Violated");
  await expect(page.locator('[data-name="NoSelfHomies"]')).toContainText("True in this state");
});

test("no model overflows a narrow viewport, and its phones are in one row", async ({
  page,
  openRoute,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  for (const [model, invariant] of [
    ["homies", "QuiescentMutualHomies"],
    ["pending-stacks", "ReadCoherence"],
    ["session-delivery", "ReconnectConverges"],
  ]) {
    await openRoute(`#/${model}`);
    await expect(getVerdict(page)).toContainText(invariant);
    const [left, right] = await Promise.all(
      [0, 1].map((index) => page.locator(".phone").nth(index).boundingBox()),
    );
    expect(left.y).toBe(right.y);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
});

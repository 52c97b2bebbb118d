// Slow expression evaluation and delayed worker responses.
import { expect } from "@playwright/test";
import { getButton, openPanel, RACE_ROUTE, test } from "./fixtures.js";

const SLOW_EXPRESSION = String.raw`\A x \in 1..2000000000 : x > 0`;
const getChangedCells = (page) => page.locator(".tree > .cell.changed > summary > b");

test("a slow expression does not block stepping, and can be cancelled", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=state`);
  const [input, result] = [
    page.getByLabel("Expression"),
    page.locator(".expression-input .result"),
  ];
  await input.fill("homies[b][a]");
  await expect(result.locator(".value")).toHaveText("1");
  await input.fill(SLOW_EXPRESSION);
  await expect(result).toContainText("Evaluating…");
  await getButton(page, "Step 4").click();
  await expect(getChangedCells(page)).toHaveText(["recv", "op"]);

  await expect(page.locator(".verdict")).not.toContainText("recorded");
  const workerCount = page.workers().length;
  await getButton(result, "Cancel").click();
  await expect(result).toContainText("Cancelled.");
  await expect.poll(() => page.workers().length).toBeLessThan(workerCount);
  await input.fill("homies[b][a]");
  await expect(result.locator(".value")).toHaveText("0");
  await input.fill("homies +");
  await expect(result.locator(".error-text")).toHaveText(/^[^\]]+$/);
});

test("a slow pinned expression blocks neither stepping nor other pinned expressions", async ({
  page,
  openRoute,
}) => {
  const pins = [SLOW_EXPRESSION, "homies[a][b]"].map((pin) => `&pin=${encodeURIComponent(pin)}`);
  await openRoute(`${RACE_ROUTE}?panel=state${pins.join("")}`);
  await expect(page.locator(".pinned-value")).toHaveText(["…", "0", "1", "0"]);
  await getButton(page, "Step 4").click();
  await expect(getChangedCells(page)).toHaveText(["recv", "op"]);
  await getButton(page, `Unpin ${SLOW_EXPRESSION}`).click();
  await expect(page.locator(".pinned-value")).toHaveText(["0", "1", "0"]);
});

for (const [name, selector] of [
  ["State", ".tree > .cell"],
  ["Why", ".explanation-panel .observed-value"],
  ["Steps", ".next-steps button"],
]) {
  test(`${name} hides stale values until the worker responds`, async ({ page, openRoute }) => {
    await openRoute(`${RACE_ROUTE}?step=7`);
    await openPanel(page, name);
    const content = page.locator(selector).first();
    await expect(content).toBeVisible();
    // Defers worker requests until `release-requests` is dispatched.
    await page.evaluate(() => {
      const postMessage = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message) {
        addEventListener("release-requests", () => this.postMessage(message), { once: true });
      };
      addEventListener("release-requests", () => {
        Worker.prototype.postMessage = postMessage;
      });
    });
    await getButton(page, "Step 4").click();
    await expect(content).toBeHidden();
    await page.evaluate(() => dispatchEvent(new Event("release-requests")));
    await expect(content).toBeVisible();
  });
}

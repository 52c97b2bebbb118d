// Page behaviour while a scenario loads.
import { expect } from "@playwright/test";
import { getButton, getStepDescription, getVerdict, test } from "./fixtures.js";

const WRITER_FORM_ROUTE = "#/pending-stacks/PendingStacks_IdentityWriterForm";

// Defers the responses to `pattern` until the returned function is called.
async function deferResponses(page, pattern) {
  let releaseResponses;
  const releasePromise = new Promise((resolve) => {
    releaseResponses = resolve;
  });
  await page.route(pattern, (route) => releasePromise.then(() => route.continue()));
  return releaseResponses;
}

test("a violation that takes millions of states is searched only on request", async ({
  page,
  openRoute,
}) => {
  await openRoute(WRITER_FORM_ROUTE);
  await expect(page.locator(".notice")).toContainText("roughly 6,647,860 states");
  await expect(getVerdict(page)).toContainText("recorded earlier");
  await expect(page.locator(".progress")).toHaveCount(0);
});

test("an edited config of a large scenario requires confirmation", async ({ page, openRoute }) => {
  await openRoute("#/pending-stacks/PendingStacks_Repaired?panel=config");
  await page.getByRole("checkbox", { name: "TypeOK" }).uncheck();
  await expect(getVerdict(page)).toContainText("Edited");
  await expect(getButton(page, "Check it here")).toBeVisible();
  await expect(page.locator(".progress")).toHaveCount(0);
});

test("the page falls back to the search if the recorded trace never loads", async ({
  page,
  openRoute,
}) => {
  await deferResponses(page, "**/traces/**");
  await openRoute("#/session-delivery/SessionDelivery_Memory?step=3");
  await expect(getVerdict(page)).toContainText("found in this tab");
  await expect(getStepDescription(page)).toContainText("3 of 4");
});

test("a recorded trace that arrives late replaces the example", async ({ page, openRoute }) => {
  const releaseResponses = await deferResponses(page, "**/traces/**");
  await openRoute(WRITER_FORM_ROUTE);
  await expect(getVerdict(page)).toContainText("an example run");
  releaseResponses();
  await expect(getStepDescription(page)).toContainText("8 of 8");
});

test("a key pressed while loading keeps the link's step", async ({ page, openRoute }) => {
  const releaseResponses = await deferResponses(page, "**/Homies.tla");
  await openRoute("#/homies/Baseline_Mutual?step=5");
  await expect(page.locator("h1")).toHaveText("Opening…");
  for (const key of ["ArrowLeft", "ArrowRight", "Home", "End"]) await page.keyboard.press(key);
  releaseResponses();
  await expect(getStepDescription(page)).toContainText("5 of 7");
});

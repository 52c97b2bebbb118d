// Tour edge cases: branches, reloads, keyboard focus and double clicks.
import { expect } from "@playwright/test";
import { getButton, getStepDescription, test } from "./fixtures.js";

const getCard = (page) => page.getByRole("complementary", { name: "Tour" });
const getFeedback = (page) => page.locator(".feedback");

test("an answer is evaluated without the branch, and survives a reload", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies?tour=5");
  await expect(getStepDescription(page)).toContainText("11 of 12");
  await page.locator('.phone .tap[aria-disabled="false"]').first().click();
  await expect(page).toHaveURL(/then=/);
  await getButton(page, "A is a homie, on B's phone only").click();
  await expect(getFeedback(page)).toContainText("Right.");
  await page.reload();
  await expect(getFeedback(page)).toContainText("Right.");
  await expect(getStepDescription(page)).toContainText("12 of 12");
  await page.goBack();
  await expect(page.locator(".tour-question.unanswered")).toBeVisible();
  await expect(getFeedback(page)).toHaveCount(0);
});

test("repeated Enter on Next advances the tour", async ({ page, openRoute }) => {
  await openRoute("#/homies?tour=1");
  await expect(getStepDescription(page)).toContainText(" of ");
  await getButton(getCard(page), "Next").focus();
  for (const number of [2, 3, 4, 5]) {
    await page.keyboard.press("Enter");
    await expect(getCard(page)).toContainText(`Tour · ${number} of 11`);
  }
});

test("a double click neither skips the challenge nor erases progress", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/pending-stacks?tour=8");
  await expect(getStepDescription(page)).toContainText(" of ");
  await getButton(getCard(page), "Next").dblclick({ delay: 50 });
  await expect(getFeedback(page)).toHaveText("Not yet.");
  await getButton(getCard(page), "Finish").click();
  await expect(getCard(page)).toHaveCount(0);
  await getButton(page, "Tour").click();
  await expect(getCard(page)).toContainText("9 of 9");
});

test("solving the challenge after Show me completes it", async ({ page, openRoute }) => {
  await openRoute("#/homies?tour=10");
  await getButton(page, "Show me").click();
  await expect(getFeedback(page)).toContainText("This is one way");
  const stepCount = await page.locator(".column").count();
  await getButton(page, "Step 9").click();
  const stepDescriptions = await page
    .locator(".column")
    .evaluateAll((elements) => elements.map((column) => column.title));
  for (let step = 10; step <= stepCount; step++) {
    const stepText = stepDescriptions[step - 1];
    await getCard(page).locator(".next-steps button", { hasText: stepText }).first().click();
    await expect(getStepDescription(page)).toContainText(`${step} of ${step}`);
  }
  await expect(getFeedback(page)).toContainText("You did it");
});

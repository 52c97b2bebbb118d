// The bundled tours, from the first step to the last.
import { expect } from "@playwright/test";
import { getButton, getStepDescription, test } from "./fixtures.js";
import { readCatalogues, readJson } from "./site.js";

const getCard = (page) => page.getByRole("complementary", { name: "Tour" });

for (const [model, catalogue] of readCatalogues()) {
  test(`the tour of ${model} can be completed`, async ({ page, openRoute }) => {
    const { stops: tourSteps, runs: scripts } = readJson(
      `public/models/${model}/${catalogue.tour}`,
    );
    await openRoute(`#/${model}`);
    await getButton(page, "Tour").click();
    for (const tourStep of tourSteps) {
      await expect(getCard(page).locator("h2").first()).toHaveText(tourStep.title);
      await expect(page.locator("h1")).toHaveText(scripts[tourStep.run].title);
      await expect(getStepDescription(page)).toContainText(new RegExp(`^${tourStep.step} of`));
      // A tour script without `moves` displays the check's counterexample, which is a lasso.
      if (!scripts[tourStep.run].moves) await expect(page.locator(".loop-chip")).toBeVisible();
      if (tourStep.question) {
        await expect(page.locator(".ribbon-segment.after-cursor:visible")).toHaveCount(0);
        await getCard(page).locator(".answer").first().click();
        await expect(getCard(page).locator(".answer.good")).toHaveCount(1);
        await expect(getStepDescription(page)).toContainText(
          new RegExp(`^${tourStep.question.reveals} of`),
        );
      }
      if (tourStep.challenge) {
        await expect(page.locator(".feedback")).toHaveText("Not yet.");
        await getButton(page, "Show me").click();
        await expect(page.locator(".feedback")).toContainText("This is one way");
      }
      await getButton(getCard(page), tourStep === tourSteps.at(-1) ? "Finish" : "Next").click();
    }
    await expect(getCard(page)).toHaveCount(0);
  });
}

test("the checker evaluates the challenge, and tour progress is persisted", async ({
  page,
  openRoute,
}) => {
  const takeStep = async (stepText, step) => {
    await getCard(page).locator(".next-steps button", { hasText: stepText }).first().click();
    await expect(getStepDescription(page)).toContainText(`${step} of ${step}`);
  };
  await openRoute("#/homies?tour=10");
  await takeStep("B taps Add, to ask A", 2);
  await takeStep("The send checks", 3);
  await takeStep("The send's first write", 4);
  await takeStep("The server crashes", 5);
  await expect(page.locator(".feedback")).toContainText(
    "Step 5 is a fault that the challenge rules out",
  );
  await getButton(page, "Undo").click();
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await takeStep("A taps Decline", 5);
  await takeStep("The decline's first write", 6);
  await page.reload();
  await expect(page.locator(".feedback")).toHaveText("Not yet.");
  await takeStep("The decline's second write", 7);
  await takeStep("The send's second write", 8);
  await expect(page.locator(".feedback")).toContainText("You did it");

  await openRoute("#/homies");
  await page.reload();
  await getButton(page, "Tour").click();
  await expect(getCard(page)).toContainText("10 of 11");
});

test("the last tour step links to the next model's tour", async ({ page, openRoute }) => {
  await openRoute("#/homies?tour=99");
  await getButton(page, "Next tour: PendingStacks").click();
  await expect(getCard(page)).toContainText("Tour · 1 of");
  await expect(page).toHaveURL(/pending-stacks/);
});

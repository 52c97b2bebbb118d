// Tests violation explanations, pinned expressions, manual stepping, design comparison and the
// results matrix.
import { expect } from "@playwright/test";
import {
  getButton,
  getStepDescription,
  getVerdict,
  LONG_SEARCH_TIMEOUT,
  openPanel,
  RACE_ROUTE,
  test,
} from "./fixtures.js";

test("the Why panel shows the witnesses, the steps that wrote their values, and the race", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=why`);
  await expect(page.locator(".explanation-summary")).toHaveText(
    "u = b, v = a: homies[b][a] is 1, homies[a][b] is 0",
  );
  await expect(page.locator(".race")).toContainText("step 11 finds it 0 already");
  await expect(page.locator(".timeline .connector.warn")).toHaveCount(1);
  await expect(page.getByRole("img", { name: "Step 10 wrote what step 12 read." })).toHaveCount(1);
  await getButton(page.locator(".violation"), "step 10").click();
  await expect(getStepDescription(page)).toContainText("10 of 12");

  await openRoute("#/pending-stacks/PendingStacks_Current_Small?panel=why");
  await expect(page.locator(".race").first()).toContainText("without seeing that write");
});

test("the source listing highlights the current action, and an expression can be pinned", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=spec`);
  const line = page.locator(".listing .executed", { hasText: "Push(homies, T, A)" });
  await expect(line).toBeInViewport();
  await getButton(page, "Step 11").click();
  await expect(
    page.locator(".listing .executed", { hasText: "Pull(homies, T, A)" }),
  ).toBeInViewport();

  await openPanel(page, "State");
  await page.getByLabel("Expression").fill("homies[c]");
  await expect(page.locator(".expression-input")).toContainText("`c` is not defined");
  await page.getByLabel("Expression").fill("homies[a][b]");
  await getButton(page, "Pin to the timeline").click();
  await page.reload();
  await expect(page.locator(".pinned-value")).toHaveText(["0", "1", "0"]);

  await expect(page.locator(".tree > .cell")).toHaveCount(8);
  await getButton(page, "gen").click();
  await expect(page.locator(".tree > .cell")).toHaveCount(7);
  await getButton(page, "Only changes").click();
  await expect(page.locator(".tree > .cell")).toHaveCount(1);
});

test("manual stepping supports running to quiescence, undo, branches and checking from a state", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_QuiescentMutual_Crash?step=6");
  await getButton(page, "Take over here").click();
  await expect(page.locator(".hint")).toContainText("The nearest violation is 3 steps away");
  await page.locator(".disabled-action", { hasText: "StartSend(s1)" }).click();
  await expect(page.locator(".disabled-action[open]")).toContainText('op[s].st = "idle" is false');

  await getButton(page, "Let it settle").click();
  await expect(page.locator(".banners")).toContainText("The phones agree");
  await expect(getStepDescription(page)).toContainText("9 of 9");
  await getButton(page, "Undo").click();
  await expect(page.locator(".branch")).toHaveCount(1);
  await page.locator(".branch").click();
  await expect(page.locator(".banners")).toContainText("The phones agree");

  await getButton(page, "Find a bug from here").click();
  await expect(getStepDescription(page)).toContainText("12 of 12");
  await expect(page.locator(".banners")).toContainText("This state breaks");
  await expect(page.locator(".hint")).toContainText("The nearest violation is here");
});

test("design comparison replays the user actions on another design", async ({
  page,
  openRoute,
}) => {
  const comparisonVerdict = page.locator(".comparison-verdict");
  await openRoute(RACE_ROUTE);
  await getButton(page, "Same taps on the fix").click();
  await expect(comparisonVerdict).toContainText("No violation of");
  await expect(page.locator(".tap-row .tap-step")).toHaveText([
    /B taps Add/,
    /B taps Add/,
    /A taps Accept/,
    /A taps Accept/,
    /A taps Remove/,
    /A taps Remove/,
  ]);
  await page.getByRole("link", { name: "Open this schedule" }).click();
  await expect(getStepDescription(page)).toContainText("7 of 7. One transaction");

  await openRoute("#/homies/Corrected_Tx_Resurrect?taps=corrected-tx");
  await expect(comparisonVerdict).toContainText("Violated: Removing you sticks");
  await getButton(page, "Transactions and purge (proposed)").click();
  await expect(comparisonVerdict).toContainText("No violation of");

  await openRoute("#/pending-stacks/PendingStacks_Current?taps=repaired");
  await expect(comparisonVerdict).toContainText("No violation of");
  await expect(page.locator(".tap-row").last()).toContainText("The server refuses s1.2");
});

test("the config form edits constants and invariants, and reports a violated ASSUME", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Mutual?panel=config");
  await page.getByRole("switch", { name: "PurgeOnRemove" }).check();
  await expect(page.getByRole("alert")).toContainText(
    /AtomicOps = FALSE and PurgeOnRemove = TRUE.*PurgeNeedsTransactions/s,
  );
  await page.getByRole("switch", { name: "AtomicOps" }).check();
  await expect(getVerdict(page)).toContainText("Holds");
  await expect(getVerdict(page)).toContainText("Edited: Baseline_Mutual.cfg");
  await getButton(page, "Fewer RemoveSlots").click();
  await expect(getVerdict(page)).toContainText("RemoveSlots = {rm1},");
  await page.getByRole("checkbox", { name: "Riders can connect" }).check();
  await expect(getVerdict(page)).toContainText("Reached: Riders can connect");
  await getButton(page, "Revert").click();
  await expect(getVerdict(page)).toContainText("Violated: We always agree");
});

test("the results matrix has a verdict for each design and invariant", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Holds?show=results");
  const getCells = (name) => page.locator(`tr[data-name="${name}"] td`);
  await expect(getCells("NoResurrectedConnection")).toHaveText([/step 10/, /step 11/, /Holds/], {
    timeout: LONG_SEARCH_TIMEOUT,
  });
  await expect(getCells("QuiescentMutualHomies")).toHaveText([/step 9/, /Holds/, /Holds/]);
  await expect(getCells("ReachNoReconnect")).toHaveText([
    /Reached/,
    /Reached/,
    /Reached at step 11/,
  ]);
  await expect(getCells("NoSelfHomies")).toHaveText([/Holds/, /Holds/, /Holds/]);
  await expect(page.locator(".column-bounds").first()).toContainText("in smaller bounds");
  await expect(page.locator(".search-progress")).toHaveText(
    [/\d states$/, "261,572 states", "260,784 states"],
    { timeout: LONG_SEARCH_TIMEOUT },
  );
  await getCells("NoResurrectedConnection").nth(1).getByRole("button").click();
  await expect(getStepDescription(page)).toContainText("11 of 11");
  await expect(getVerdict(page)).toContainText("Violated: Removing you sticks");
});

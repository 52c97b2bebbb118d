// Liveness verdicts, and the playback, branching and export of lassos.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { listAxeViolations } from "./axe.js";
import {
  createTextFile,
  downloadExport,
  getButton,
  getSamplePath,
  getShareLink,
  getStepDescription,
  getVerdict,
  openFiles,
  test,
  writeNote,
} from "./fixtures.js";

const LAMP_SPEC = readFileSync(getSamplePath("Lamp.tla"), "utf8");
const LASSO_CONFIG = "SPECIFICATION FairSpec PROPERTY Settles";
const LASSO_VERDICT = /Violated: Settles.*Counterexample: 2 steps, then a loop of 3/;
const CLOSING_STEP = /^5 of 5\. Back.*returns to the state at step 2\. Step 3 comes next, again/;

// Opens Lamp.tla with `config`, and with `definitions` appended to the module.
const openLamp = (page, config, definitions = "") =>
  openFiles(page, [
    createTextFile("Lamp.tla", LAMP_SPEC.replace("====", `${definitions}\n====`)),
    createTextFile("Lamp.cfg", config),
  ]);

const getHorizontalExtent = async (locator) => {
  const { x, width } = await locator.boundingBox();
  return { left: x, right: x + width };
};

test("the timeline brackets a loop, and Play repeats it until paused", async ({
  page,
  openRoute,
}) => {
  await page.clock.install();
  await openRoute();
  await openLamp(page, LASSO_CONFIG);
  await expect(getVerdict(page)).toContainText(LASSO_VERDICT);
  await expect(getStepDescription(page)).toHaveText(CLOSING_STEP);
  await expect(page.locator(".loop-chip")).toHaveText("↻ In the loop");
  await expect(page.locator(".prefix-bracket")).toHaveText("happens once");
  const bracket = await getHorizontalExtent(page.getByText("↻ repeats for ever"));
  const firstColumn = await getHorizontalExtent(getButton(page, "Step 3"));
  const lastColumn = await getHorizontalExtent(getButton(page, "Step 5"));
  expect(Math.abs(bracket.left - firstColumn.left)).toBeLessThan(3);
  expect(Math.abs(bracket.right - lastColumn.right)).toBeLessThan(3);
  expect(await listAxeViolations(page, "main")).toEqual([]);

  await getButton(page, "Next step").click();
  await expect(getStepDescription(page)).toHaveText(/^3 of 5\..*In the loop/);
  await getButton(page, "Previous step").click();
  await expect(page.locator(".loop-chip")).toHaveCount(0);

  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5_000));
  await getButton(page, "Play").click();
  for (const step of [3, 4, 5, 3, 4]) {
    await expect(getButton(page, "Pause")).toBeVisible();
    await page.clock.runFor(1_500);
    await expect(getStepDescription(page)).toContainText(`${step} of 5.`);
  }
  await getButton(page, "Pause").click();
  await page.clock.runFor(3_000);
  await expect(getStepDescription(page)).toContainText("4 of 5.");
});

test("each liveness verdict states its scope", async ({ page, openRoute }) => {
  const verdictChip = getVerdict(page).locator(".chip").first();
  await openRoute();
  await openLamp(page, "SPECIFICATION Spec PROPERTY ReachesThree");
  await expect(getVerdict(page)).toContainText("Counterexample: 1 step, then stops for ever");
  await expect(getStepDescription(page)).toHaveText(/^1 of 1\..*stops here for ever/);
  await expect(page.locator(".stuttering-step")).toBeVisible();
  await expect(getButton(page, "Next step")).toBeDisabled();

  await openLamp(page, "SPECIFICATION FairSpec PROPERTY ReachesThree VIEW Same", "Same == n");
  await expect(verdictChip).toHaveText("✓ Holds, 4 states, within these bounds");
  await expect(getVerdict(page)).toContainText(
    /Liveness checked, assuming the spec's fairness: ReachesThree.*without SYMMETRY or VIEW/,
  );

  await openLamp(page, "SPECIFICATION FairSpec PROPERTY ReachesThree CONSTRAINT BelowTwo");
  await expect(verdictChip).toContainText("! Holds vacuously: ReachesThree");
  await expect(verdictChip).toHaveClass(/warn/);
  await expect(getVerdict(page)).toContainText(/ReachesThree holds vacuously: \w/);

  const unsupportedProperty = "Moves == \\A i \\in {n} : <>(n # i)";
  await openLamp(
    page,
    "SPECIFICATION FairSpec INVARIANT InRange PROPERTY Moves",
    unsupportedProperty,
  );
  await getButton(page, "Check the safety part alone").click();
  await expect(verdictChip).toHaveText(/Safety holds.*Not checked: Moves/);
});

test("a branch leaves the loop, and a link restores the loop with its notes", async ({
  page,
  openRoute,
  browser,
}) => {
  await openRoute();
  const definitions =
    "Reset == n = 2 /\\ n' = 0\nResetSpec == Init /\\ [][Next \\/ Reset]_n /\\ SF_n(Next)";
  await openLamp(page, "SPECIFICATION ResetSpec INVARIANT InRange PROPERTY Settles", definitions);
  await expect(getStepDescription(page)).toHaveText(/^4 of 4\. Reset.*the state at step 1\./);
  await writeNote(page, "Back at the start");
  await page.reload();
  await expect(page.locator(".note")).toHaveText("Back at the start");
  const link = await getShareLink(page);

  await getButton(page, "Step 3").click();
  await getButton(page, "Take over here").click();
  await expect(page.locator(".hint")).toHaveText(/No violation of “InRange”.*Not checked: Settles/);
  await page.locator(".next-steps").getByRole("button", { name: /Up/ }).click();
  await expect(getVerdict(page)).toContainText("your own detour, from step 3");
  await expect(getStepDescription(page)).toHaveText(/^4 of 4\. Up/);
  await expect(page.locator(".loop-bracket, .loop-chip")).toHaveCount(0);
  await getButton(page, "Share").click();
  const branchTrace = JSON.parse(String(await downloadExport(page, "ITF")));
  expect([branchTrace.loop, branchTrace["#meta"].diverge.verdict]).toEqual([undefined, undefined]);

  const otherPage = await browser.newPage();
  await otherPage.goto(link);
  await expect(getStepDescription(otherPage)).toHaveText(/^4 of 4\. Reset.*In the loop/);
  await expect(otherPage.locator(".note")).toHaveText("Back at the start");
  await expect(getVerdict(otherPage)).toContainText("1 step, then a loop of 3");
  await otherPage.close();
});

test("every export states the loop, and the ITF file reopens with it", async ({
  page,
  openRoute,
  browser,
  siteUrl,
}) => {
  await openRoute();
  await openLamp(page, LASSO_CONFIG);
  await expect(getStepDescription(page)).toHaveText(CLOSING_STEP);
  await writeNote(page, "Closes the loop");
  await getButton(page, "Share").click();
  const downloadText = async (title) => String(await downloadExport(page, title));
  expect(await downloadText("Markdown")).toContain("**Steps 3 to 5 repeat for ever.**");
  expect(await downloadText("Mermaid")).toMatch(
    /loop repeats for ever\n[^\n]*S: 3\..*S: 5\..*end\n$/s,
  );
  const [itfText, htmlText] = [await downloadText("ITF"), await downloadText("HTML")];
  const trace = JSON.parse(itfText);
  expect([trace.loop, trace.states.length]).toEqual([1, 4]);
  expect(trace["#meta"].diverge).toMatchObject({
    verdict: "liveness",
    violates: "Settles",
    loopAction: "Back",
  });

  const otherPage = await browser.newPage();
  await otherPage.setContent(htmlText);
  const visibleSlide = otherPage.locator(".slide:visible");
  await expect(visibleSlide).toContainText("Steps 3 to 5 repeat for ever.");
  await otherPage.keyboard.press("End");
  await otherPage.keyboard.press("ArrowRight");
  await expect(getStepDescription(visibleSlide)).toHaveText(/^3 of 5\..*In the loop/);

  await otherPage.goto(siteUrl);
  await openFiles(otherPage, [createTextFile("Lamp.itf.json", itfText)]);
  await expect(getVerdict(otherPage)).toContainText(LASSO_VERDICT);
  await expect(getStepDescription(otherPage)).toHaveText(CLOSING_STEP);
  await expect(otherPage.locator(".note")).toHaveText("Closes the loop");
  await otherPage.close();
});

test("an imported lasso plays with or without its spec, and claims only its replay", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await openFiles(page, [getSamplePath("lasso.log")]);
  await expect(getVerdict(page)).toContainText(/Unchecked.*TLC reported/);
  await expect(getStepDescription(page)).toHaveText(CLOSING_STEP);

  await openLamp(page, "SPECIFICATION FairSpec PROPERTY ReachesThree");
  await expect(getVerdict(page)).toContainText(/Holds.*not its fairness or any liveness property/);
  await expect(getStepDescription(page)).toHaveText(CLOSING_STEP);
});

test("a recurring disagreement is not shown as healing, and Same taps skips liveness", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery/SessionDelivery_LivenessMemory");
  await expect(page.locator(".consistency.warn")).toContainText("on every pass of the loop");

  await openRoute("#/homies/Liveness_Retry");
  await expect(page.locator(".ribbon-segment").last()).toHaveText("≠ never heals");
  await openRoute("#/homies/Liveness_Baseline");
  await expect(page.locator(".stuttering-step")).toBeVisible();
  await page.getByRole("button", { name: /^Same taps/ }).click();
  await expect(page.locator(".comparison-verdict")).toContainText("Not checked: EventuallyAgree");
  await expect(page.locator(".comparison-verdict")).not.toHaveClass(/good/);
});

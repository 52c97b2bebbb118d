// Tests that the Why panel, design comparison, state graphs and banners state only results that
// were checked.
import { expect } from "@playwright/test";
import {
  createTextFile,
  downloadFile,
  getButton,
  getStepDescription,
  openFiles,
  openPanel,
  RACE_ROUTE,
  test,
} from "./fixtures.js";

const COUNTEREXAMPLE_COVERAGE = "where the counterexample ends";

async function openCounter(page, openRoute, configSections) {
  const spec = String.raw`---- MODULE Counter ----
EXTENDS Naturals
VARIABLES x, seen
Init == x = 0 /\ seen = 1..200
Up == x < 3 /\ x' = x + 1 /\ seen' = seen \cup {500}
Reset == x = 3 /\ x' = 0 /\ UNCHANGED seen
Next == Up \/ Reset
Small == x < 1
Monotonic == [][x' > x]_x
====`;
  await openRoute();
  await openFiles(page, [
    createTextFile("Counter.tla", spec),
    createTextFile("Counter.cfg", `INIT Init NEXT Next ${configSections}`),
  ]);
  await expect(page.locator(".verdict")).toContainText(/Violated: (Small|Monotonic)/);
}

test("Why limits an invariant's status to the current state", async ({ page, openRoute }) => {
  await openRoute(`${RACE_ROUTE}?panel=why&step=3`);
  const status = page.locator('.invariant[data-name="QuiescentMutualHomies"] .chip');
  await expect(status).toHaveText("True in this state");
  await expect(page.locator(".explanation-panel .chip.good")).toHaveCount(0);
});

test("Why reports a race only if operations interleave", async ({ page, openRoute }) => {
  await openRoute("#/homies/Baseline_Resurrect?panel=why");
  await expect(page.locator(".race")).toContainText("Step 9 runs between steps 7 and 10");

  await openRoute("#/homies/Corrected_Tx_Resurrect?panel=why");
  const violation = page.locator(".violation");
  await expect(violation).toContainText(/resurrect\s+became TRUE in\s+step 11/);
  await expect(violation).toContainText(/gen\[\{a, b\}\] is 1\s*from step 10/);
  await expect(page.locator(".race, .race-chip")).toHaveCount(0);
});

test("Why and State show the elements added to a large set", async ({ page, openRoute }) => {
  await openCounter(page, openRoute, "INVARIANT Small");
  await openPanel(page, "Why");
  await expect(page.locator(".observed-value", { hasText: "seen" }).first()).toHaveText(
    "seen gains 500",
  );
  await openPanel(page, "State");
  await expect(page.locator(".tree .cell", { hasText: "seen" })).toContainText("gains 500");
});

test("design comparison reports a violation that the scenario does not check", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_DuplicateHomies?step=9");
  await expect(getStepDescription(page)).toContainText("9 of 10");
  await openPanel(page, "Steps");
  await page.locator(".next-steps button", { hasText: "The send's second write" }).click();
  await expect(getStepDescription(page)).toContainText("10 of 10. The send's second write");
  await getButton(page, "Same taps on the fix").click();
  await expect(page.locator(".comparison-verdict.good")).toContainText(
    "in any schedule of these taps",
  );
  await getButton(page, "Baseline (deployed)").click();
  await expect(page.locator(".comparison-verdict.bad")).toContainText(
    "scenario itself does not check that",
  );
});

test("design comparison does not report an unreached probe as safe", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Reach_Connected?step=3&panel=steps");
  await page.locator(".next-steps button", { hasText: "A taps Add" }).first().click();
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await page.goto(`${page.url()}&taps=corrected-full`);
  await expect(page.locator(".comparison-verdict.warn")).toContainText(
    "Never reached: “Riders can connect”",
  );
});

test("the graph still marks violations when a reachability probe is enabled", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Mutual?panel=config");
  await page.getByRole("checkbox", { name: "Riders can connect" }).check();
  await expect(page.locator(".verdict")).toContainText("Edited");
  await openPanel(page, "Graph");
  await expect(page.locator(".coverage")).toContainText(COUNTEREXAMPLE_COVERAGE);
  await expect(page.locator(".node.bad").first()).toContainText("✕");
  await expect(page.locator(".node", { hasText: "✓" })).toHaveCount(0);
});

test("an action property's violation is marked at every zoom level", async ({
  page,
  openRoute,
}) => {
  await openCounter(page, openRoute, "PROPERTY Monotonic");
  await expect(page.locator(".node.bad")).toHaveCount(1);
  await getButton(page, "Around this trace").click();
  await expect(page.locator(".node.pill").last()).toContainText("Violated: Monotonic");
  await expect(page.locator(".edge.violating")).toHaveAttribute("d", /^M/);
  await getButton(page, "Every state").click();
  await expect(page.locator(".non-scaling .edge.violating")).toHaveAttribute("d", /^M/);
  const { edges } = JSON.parse(await downloadFile(page, getButton(page, "JSON")));
  const violatingEdges = edges.filter((edge) => edge.violations.length > 0);
  expect(violatingEdges.map((edge) => edge.label)).toEqual(["Reset ✕ Violated: Monotonic"]);
  await openPanel(page, "Why");
  await expect(page.locator(".violation")).toContainText("“Monotonic” is false at this step");
});

test("a partial graph export includes labels, violations and a notice", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?zoom=every`);
  await expect(page.locator(".coverage")).toContainText(COUNTEREXAMPLE_COVERAGE);
  await expect(page.locator(".omissions")).toContainText(/leaves out [\d,]{7} states and 0 viol/);
  const readExport = async () => JSON.parse(await downloadFile(page, getButton(page, "JSON")));
  await expect.poll(async () => (await readExport()).run.includes(null)).toBe(false);
  const { notice, nodes, edges, run } = await readExport();
  expect(notice).toMatch(/all up to step 12.*This graph has [\d,]+ of the states.*leaves out/);
  expect(nodes[run[11]].violations).toEqual(["QuiescentMutualHomies"]);
  expect(nodes[run[11]].label).toContain("at step 12: stranger ≠ homie");
  expect(edges.filter((edge) => !edge.label)).toEqual([]);
  expect(`${await downloadFile(page, getButton(page, "DOT"))}`).toContain(`label = "${notice}"`);
});

test("the banner mentions in-flight operations only if there are any", async ({
  page,
  openRoute,
}) => {
  const banner = page.locator(".banner.consistency");
  await openRoute(`${RACE_ROUTE}?step=11`);
  await expect(banner).toContainText("What is in flight will leave them apart.");
  await getButton(page, "Step 12").click();
  await expect(banner).toContainText("Nothing is in flight");
  await expect(banner).not.toContainText("will leave them apart");
});

test("an expanded node keeps its screen position for the second click", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?zoom=around`);
  await expect(page.locator(".node.pill").first()).toContainText("11 steps from a violation");
  const nodes = page.locator(".node");
  const nodeCount = await nodes.count();
  // Expanding a node in the last row increases the layout's height.
  const node = nodes.nth(nodeCount - 1).locator("rect");
  const boxBefore = await node.boundingBox();
  const center = [boxBefore.x + boxBefore.width / 2, boxBefore.y + boxBefore.height / 2];
  await page.mouse.click(center[0], center[1]);
  await expect.poll(() => nodes.count()).toBeGreaterThan(nodeCount);
  const boxAfter = await node.boundingBox();
  expect(Math.hypot(boxAfter.x - boxBefore.x, boxAfter.y - boxBefore.y)).toBeLessThan(0.5);
  await page.mouse.click(center[0], center[1]);
  await expect(getStepDescription(page)).toContainText("13 of 13");
});

test("a short branch keeps the original trace's violation in the graph", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?zoom=around&step=1`);
  await getButton(page.locator(".phone").first(), "Add").click();
  await expect(getStepDescription(page)).toContainText("2 of 2");
  await expect(page.locator(".node.pill")).toHaveCount(13);
  await expect(page.locator(".node.pill", { hasText: "Violated" })).toHaveCount(1);
});

// Tests the lasso explanation, added fairness, and liveness results in the state graph, the results
// matrix and the Config panel.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { listAxeViolations } from "./axe.js";
import {
  createTextFile,
  downloadFile,
  getButton,
  getSamplePath,
  getShareLink,
  getVerdict,
  openFiles,
  openPanel,
  test,
} from "./fixtures.js";

const RETRY_SPEC = String.raw`---- MODULE Retry ----
CONSTANT Jobs
VARIABLE phase
Set(j, name) == phase' = [phase EXCEPT ![j] = name]
Start(j) == phase[j] = "idle" /\ Set(j, "ready")
Timeout(j) == phase[j] = "ready" /\ Set(j, "waiting")
Resume(j) == phase[j] = "waiting" /\ Set(j, "ready")
Finish(j) == phase[j] = "ready" /\ Set(j, "done")
Init == phase = [j \in Jobs |-> "idle"]
Next == \E j \in Jobs : Start(j) \/ Timeout(j) \/ Resume(j) \/ Finish(j)
UnfairSpec == Init /\ [][Next]_phase
WeakSpec == UnfairSpec /\ \A j \in Jobs : WF_phase(Start(j)) /\ WF_phase(Resume(j)) /\ WF_phase(Finish(j))
Is(j, name) == phase[j] = name
Starts == \A j \in Jobs : <>Is(j, "ready")
Responds == \A j \in Jobs : Is(j, "ready") ~> Is(j, "done")
Typed == DOMAIN phase = Jobs
====`;

async function openRetrySpec(page, openRoute, sections) {
  await openRoute("#/session-delivery?panel=why");
  const config = `CONSTANT Jobs = {a}\nCHECK_DEADLOCK FALSE\n${sections}\n`;
  await openFiles(page, [
    createTextFile("Retry.tla", RETRY_SPEC),
    createTextFile("Retry.cfg", config),
  ]);
  await expect(getVerdict(page)).toContainText(/Violated: (Starts|Responds)/);
}

const getExplanation = (page) => page.locator(".lasso-explanation");

test("Why explains a loop, and one click checks with strong fairness", async ({
  page,
  openRoute,
}) => {
  await openRetrySpec(page, openRoute, "SPECIFICATION WeakSpec PROPERTY Responds");
  await openPanel(page, "Why");
  const explanation = getExplanation(page);
  await expect(explanation.locator(".main-fact")).toHaveText('Is(a, "done") never holds again');
  await expect(explanation).toContainText('Is(a, "done") is false from step 2 on.');
  await expect(explanation.locator(".fairness-entry")).toHaveText([
    /^WF\(Finish\(a\)\)\s*not enabled at step 3$/,
    /^WF\(Resume\(a\)\)\s*✓ taken at step 4$/,
    /^WF\(Start\(a\)\)\s*not enabled at step 3$/,
  ]);
  await expect(explanation).toContainText("Strong fairness would exclude this loop");
  expect(await listAxeViolations(page, ".panel")).toEqual([]);

  await getButton(page, "Check with SF(Finish(a))").click();
  const scopedVerdict = /Holds, 4 states, .* with the added fairness SF\(Finish\(a\)\)/;
  await expect(getVerdict(page)).toContainText(scopedVerdict);
  await expect(getVerdict(page)).toContainText("assuming the spec's fairness and yours");
  const link = await getShareLink(page);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(getVerdict(page)).toContainText(scopedVerdict);
  await getButton(page, "Remove the added fairness").click();
  await expect(getVerdict(page)).toContainText("Violated: Responds");
  await expect(getVerdict(page)).not.toContainText("added fairness");
});

test("a run that stops lacks fairness, and an unknown label is an error", async ({
  page,
  openRoute,
}) => {
  await openRetrySpec(page, openRoute, "SPECIFICATION UnfairSpec PROPERTY Starts");
  await openPanel(page, "Graph");
  await expect(page.locator(".edge.loop")).toHaveAttribute("d", /^M/);
  await openPanel(page, "Why");
  await expect(getExplanation(page)).toContainText("Fairness is missing");
  await expect(getExplanation(page)).toContainText("where the run just stops");
  await getButton(page, "Check with WF(Start(a))").click();
  await expect(getVerdict(page)).toContainText("Holds");

  await page.goto(page.url().replace("Start%28a%29", "Start%28b%29"));
  await expect(page.getByRole("alert")).toContainText("`WF(Start(b))` names no action");
  await expect(getVerdict(page)).toContainText("no verdict");
  await getButton(page, "Remove the added fairness").click();
  await expect(getVerdict(page)).toContainText("Violated: Starts");
});

test("an imported loop is judged by the open config", async ({ page, openRoute }) => {
  const readSample = (name) => readFileSync(getSamplePath(name), "utf8");
  await openRoute("#/session-delivery");
  await openFiles(
    page,
    ["Lamp.tla", "LampLasso.cfg", "lasso.log"].map((name) =>
      createTextFile(name, readSample(name)),
    ),
  );
  await expect(getVerdict(page)).toContainText("Violated");
  await openPanel(page, "Why");
  await expect(getExplanation(page)).toContainText("What never happens");
  await expect(getExplanation(page)).toContainText("Why the loop is fair");

  await openRetrySpec(page, openRoute, "SPECIFICATION WeakSpec PROPERTY Responds");
  const link = await getShareLink(page);
  await page.goto(link.replace("?", "?fair=SF(Finish(a))&"));
  await openPanel(page, "Why");
  await expect(getExplanation(page)).toContainText("it is not a counterexample");
  await expect(page.locator(".fairness-entry").first()).toHaveText(
    /\(added\).*enabled, never taken/,
  );
});

test("the graph draws the cycle, and states that it marks safety only", async ({
  page,
  openRoute,
}) => {
  await openRetrySpec(page, openRoute, "SPECIFICATION WeakSpec PROPERTY Responds");
  await openPanel(page, "Graph");
  await getButton(page, "Around this trace").click();
  await expect(page.locator(".node.pill")).toHaveCount(3);
  await expect(page.locator(".edge.loop")).toHaveAttribute("d", /^(M[^M]+){2}$/);
  await expect(page.locator(".coverage")).toContainText("safety only, not Responds");
  const dot = String(await downloadFile(page, getButton(page, "DOT")));
  expect(dot).toContain("safety only, not Responds");
});

test("All results and the Config form treat each property separately", async ({
  page,
  openRoute,
}) => {
  const sections = "SPECIFICATION WeakSpec INVARIANT Typed PROPERTIES Starts Responds";
  await openRetrySpec(page, openRoute, sections);
  await getButton(page, "All results").click();
  await expect(page.locator("tbody td")).toHaveText(["✓ Holds", "✕ Violated by a loop", "✓ Holds"]);
  await page.locator('tr[data-name="Responds"]').getByRole("button").click();
  await expect(getVerdict(page)).toContainText("Violated: Responds");
  await page.getByRole("link", { name: "Back to the scenario" }).click();

  await openPanel(page, "Config");
  const checkbox = page.getByRole("checkbox", { name: "Responds" });
  await expect(page.getByRole("checkbox", { name: "Typed" })).toBeChecked();
  await checkbox.uncheck();
  await expect(getVerdict(page)).toContainText("Holds");
  await checkbox.check();
  await expect(getVerdict(page)).toContainText("Violated: Responds");
});

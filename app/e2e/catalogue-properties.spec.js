// A user's catalogue whose scenario violates an action property.
import { expect } from "@playwright/test";
import {
  createTextFile,
  getButton,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  test,
} from "./fixtures.js";

const SPEC = String.raw`---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Wraps
VARIABLE x
Init == x = 0
Up == x < 2 /\ x' = x + 1
Reset == x = 2 /\ x' = IF Wraps THEN 0 ELSE x
Next == Up \/ Reset
Bounded == x <= 2
Monotonic == [][x' > x]_x
====`;
const CONFIG = "INIT Init NEXT Next CONSTANT Wraps = TRUE INVARIANT Bounded PROPERTY Monotonic";
const PROPERTY_TITLE = "The count only grows";

const createDesign = (id, wraps) => ({
  id,
  title: id,
  status: "proposed",
  about: `Wraps is ${wraps}.`,
  constants: { Wraps: wraps },
});

const CATALOGUE = {
  version: 1,
  title: "Counter",
  about: "A counter with a maximum.",
  spec: "Counter.tla",
  invariants: { Bounded: { title: "The count is bounded" }, Monotonic: { title: PROPERTY_TITLE } },
  designs: [createDesign("wrapping", "TRUE"), createDesign("saturating", "FALSE")],
  scenarios: [
    {
      config: "Counter",
      title: "The count wraps",
      fix: "saturating",
      expect: { verdict: "violated", invariant: "Monotonic", trace_states: 4 },
    },
  ],
};

test("a catalogue's action property is checked as a property in every panel", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await openFiles(page, [
    createTextFile("Counter.tla", SPEC),
    createTextFile("Counter.cfg", CONFIG),
    createTextFile("catalogue.json", JSON.stringify(CATALOGUE)),
  ]);
  await expect(getVerdict(page)).toContainText(`Violated: ${PROPERTY_TITLE}`);
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await openPanel(page, "Why");
  await expect(page.locator(".violation")).toContainText(
    `“${PROPERTY_TITLE}” is false at this step`,
  );
  await expect(page.locator(".explanation-panel")).not.toContainText("Cannot be evaluated");

  await openPanel(page, "Config");
  await expect(page.getByRole("checkbox", { name: PROPERTY_TITLE })).toBeChecked();

  await getButton(page, "Same taps on the fix").click();
  await expect(page.locator(".comparison-verdict.good")).toContainText(PROPERTY_TITLE);
  await getButton(page, "wrapping (proposed)").click();
  await expect(page.locator(".comparison-verdict.bad")).toContainText(PROPERTY_TITLE);

  await getButton(page, "All results").click();
  const getCells = (name) => page.locator(`.results tr[data-name="${name}"] td`);
  await expect(getCells("Bounded")).toHaveText(["✓ Holds", "✓ Holds"]);
  await expect(getCells("Monotonic")).toHaveText(["✕ Violated at step 4", "✓ Holds"]);
  await getCells("Monotonic").getByRole("button").click();
  await expect(getVerdict(page)).toContainText(`Violated: ${PROPERTY_TITLE}`);
  await expect(getStepDescription(page)).toContainText("4 of 4");
});

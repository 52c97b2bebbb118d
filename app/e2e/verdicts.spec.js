// Tests that a verdict states only what was checked, and that the results matrix matches the form.
import { expect } from "@playwright/test";
import {
  createTextFile,
  getButton,
  getVerdict,
  openFiles,
  openPanel,
  RACE_ROUTE,
  test,
} from "./fixtures.js";

const getChip = (page) => getVerdict(page).locator(".chip").first();
const getCells = (page, name) => page.locator(`tr[data-name="${name}"] td`);

async function setConstant(page, name, value) {
  await page.locator(`#constant-${name}`).fill(value);
  await page.keyboard.press("Enter");
  await expect(getVerdict(page)).toContainText("Edited");
}

test("a check without invariants shows a warning instead of Holds", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Memory?panel=config");
  await expect(getVerdict(page)).toContainText("found in this tab");
  const checkedInputs = page.locator(".field.checkbox-field input:checked");
  for (let count = await checkedInputs.count(); count > 0; count--) {
    await checkedInputs.first().click();
    await expect(getVerdict(page)).toContainText(/in this tab/);
    await expect(checkedInputs).toHaveCount(count - 1);
  }
  await expect(getChip(page)).toContainText("No invariant was checked");
  await expect(getChip(page)).toHaveClass(/warn/);
  await expect(page.getByTitle("Scenario")).toHaveText("SessionDelivery_Memory, edited");
});

test("a spec without an initial state shows a warning instead of Holds", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery");
  await openFiles(page, [
    createTextFile(
      "Empty.tla",
      "---- MODULE Empty ----\nVARIABLE x\nInit == x \\in {}\nNext == x' = x\nSafe == x = 1\n====",
    ),
    createTextFile("Empty.cfg", "INIT Init NEXT Next INVARIANT Safe"),
  ]);
  await expect(getChip(page)).toContainText("No initial state");
  await expect(getChip(page)).toHaveClass(/warn/);
  await getButton(page, "All results").click();
  await expect(getCells(page, "Safe")).toHaveText(["! No initial state"]);
});

test("the picker omits the scenario's title under another design", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Holdings?design=memory");
  await expect(getChip(page)).toContainText("Violated");
  await expect(page.getByTitle("Scenario")).toHaveText("SessionDelivery_Holdings");
});

test("an unchecked trace is not searched for a deadlock", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  const states = [0, 1, 2].map((count) => ({ count }));
  const trace = JSON.stringify({ vars: ["count"], states });
  await openFiles(page, [createTextFile("count.itf.json", trace)]);
  await expect(getChip(page)).toContainText("Unchecked");
  await openPanel(page, "Steps");
  await expect(page.locator(".steps-panel")).toContainText("Without its spec");
  await expect(page.locator(".hint")).toHaveCount(0);
});

test("the results matrix applies the config form's constants to every column", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=config`);
  await setConstant(page, "RemoveSlots", "{}");
  await expect(getChip(page)).toContainText("Holds");
  await getButton(page, "All results").click();
  await expect(getCells(page, "QuiescentMutualHomies")).toHaveText([/Holds/, /Holds/, /Holds/]);
  await expect(page.locator("tfoot code")).toHaveText(Array(3).fill(/RemoveSlots = \{\}/));
  await expect(page.locator(".column-bounds")).toHaveText([
    "in smaller bounds: RejectSlots = {}",
    "in the Config panel's bounds",
    "in the Config panel's bounds",
  ]);
});

test("opening a cell edits nothing, and the full bounds stay available", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${RACE_ROUTE}?panel=config`);
  await setConstant(page, "SendSlots", "{s1}");
  await getButton(page, "All results").click();
  const filesParameter = new URL(page.url()).hash.match(/with=.*/)[0];
  const bounds = page.locator(".column-bounds").first();
  await expect(bounds).toContainText("in smaller bounds");
  const cell = getCells(page, "MutualHomies").first().getByRole("button");
  const [step] = (await cell.textContent()).match(/\d+/);
  await cell.click();
  await expect(page.locator(".step-description")).toContainText(`${step} of ${step}`);
  await expect(getVerdict(page)).toContainText(/Violated.*In other bounds: RejectSlots = \{\}/);
  expect(page.url()).toContain(filesParameter);

  await getButton(page, "All results").click();
  await expect(bounds).toContainText("in smaller bounds");
  await getButton(page, "Try the full bounds").click();
  await expect(bounds).toHaveText("in the bounds of Baseline_QuiescentMutual_NoCrash.cfg");
  await expect(page.locator("tfoot code").first()).toContainText("RejectSlots = {rj1}");
});

test("a scenario that holds still holds after a cell was opened", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_Holdings?show=results");
  await getCells(page, "ReconnectConverges").first().getByRole("button").click();
  await expect(getChip(page)).toContainText("Violated");
  await expect(getVerdict(page)).not.toContainText("Edited");
  await page.getByTitle("Scenario").click();
  await page.getByRole("link", { name: /Declaring holdings fixes both/ }).click();
  await expect(getChip(page)).toContainText("Holds, 2,164 states");
});

test("a column can switch to the bounds of its design's config", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery/SessionDelivery_MemoryFull?show=results");
  await expect(page.locator("tfoot code")).toHaveText([/MaxLoss = 0/, /MaxLoss = 0/]);
  await getButton(page, "Use the bounds of SessionDelivery_Holdings").first().click();
  await expect(page.locator(".column-bounds").first()).toContainText(
    "in other bounds: MaxLoss = 1",
  );
  await expect(getCells(page, "ReconnectConverges").first()).toContainText("Violated");
});

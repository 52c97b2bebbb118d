// Worker crashes, storage failures, and concurrent writes from multiple tabs.
import { expect } from "@playwright/test";
import {
  createTextFile,
  getButton,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  RACE_ROUTE,
  replaceInEditor,
  test,
  writeNote,
} from "./fixtures.js";

const createSpecFile = (nextDefinition) =>
  createTextFile(
    "Count.tla",
    `---- MODULE Count ----\nEXTENDS Naturals\nVARIABLE x\nInit == x = 0\n${nextDefinition}\n====`,
  );
const CONFIG = createTextFile("Count.cfg", "INIT Init NEXT Next");

test("a search whose worker is terminated gives no verdict, and can be restarted", async ({
  page,
  openRoute,
}) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        window.lastWorker = this;
      }
    };
  });
  await openRoute("#/homies/Corrected_Full_3Riders");
  await getButton(page, "Check it here").click();
  await expect(page.locator(".progress")).toContainText(/\d,\d{3} states/);
  await page.evaluate(() => {
    window.lastWorker.terminate();
    window.lastWorker.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" }));
  });
  await expect(getVerdict(page)).toContainText("no verdict");
  await expect(page.locator(".notice")).toContainText("The worker has stopped: Out of memory");
  // The page ignores the arrow keys until the example trace has loaded.
  await expect(getStepDescription(page)).toContainText("1 of 7");
  await page.keyboard.press("ArrowRight");
  await expect(getStepDescription(page)).toContainText("2 of 7");
  await getButton(page, "Check again").click();
  await expect(page.locator(".progress")).toContainText(/\d,\d{3} states/);
});

for (const [description, nextDefinition, expectedMessage] of [
  ["endless recursion", "RECURSIVE F(_) F(n) == 1 + F(n + 1) Next == x' = F(x)", /recursion/],
  ["a set too large to list", "Next == \\E s \\in SUBSET (1..100) : x' = s", /too many to list/],
]) {
  test(`${description} reports an error, and the page stays usable`, async ({ page, siteUrl }) => {
    await page.goto(`${siteUrl}#/session-delivery`);
    await openFiles(page, [createSpecFile(nextDefinition), CONFIG]);
    await expect(page.locator("main")).toContainText(expectedMessage);
    await expect(page.locator("main")).not.toContainText("Holds");
    await page.goto(siteUrl + RACE_ROUTE);
    await expect(getVerdict(page)).toContainText("found in this tab");
  });
}

test("the search of an infinite state space can be cancelled", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  await openFiles(page, [createSpecFile("Next == x' = x + 1"), CONFIG]);
  await expect(page.locator(".progress")).toContainText(/\d,\d{3} states/);
  await getButton(page, "Cancel").click();
  await expect(getVerdict(page)).toContainText(/Stopped at [\d,]+ states: no verdict/);
});

function denyStorageAccess() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new Error("Forbidden");
    },
  });
}

function fillStorage() {
  for (let size = 1 << 23, key = 0; size >= 1; key++) {
    try {
      localStorage.setItem(key, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

for (const [condition, injectStorageFault] of Object.entries({
  forbidden: denyStorageAccess,
  full: fillStorage,
})) {
  test(`with storage ${condition}, an edit and a note survive a reload`, async ({
    page,
    openRoute,
  }) => {
    await page.addInitScript(injectStorageFault);
    await openRoute("#/session-delivery/SessionDelivery_Memory?panel=spec");
    await getButton(page, "Edit").click();
    await replaceInEditor(page, 'Mode = "holdings"', "FALSE");
    await expect(getVerdict(page)).toContainText(/Edited.*found in this tab/);
    await writeNote(page, "Kept");
    await page.reload();
    await expect(getVerdict(page)).toContainText("Edited: SessionDelivery.tla");
    await expect(page.locator(".note")).toHaveText("Kept");
  });
}

test("two tabs merge their notes, and a deleted note stays deleted", async ({
  page,
  openRoute,
  context,
  siteUrl,
}) => {
  const otherPage = await context.newPage();
  await openRoute(`${RACE_ROUTE}?step=3`);
  await otherPage.goto(`${siteUrl}${RACE_ROUTE}?step=5`);
  await expect(getStepDescription(otherPage)).toContainText("5 of 12");
  await writeNote(page, "First");
  await writeNote(otherPage, "Second");
  const expectAnnotatedSteps = async (steps) => {
    const newPage = await context.newPage();
    await newPage.goto(siteUrl + RACE_ROUTE);
    await expect(newPage.locator(".column.annotated")).toHaveText(steps);
  };
  await expectAnnotatedSteps(["3", "5"]);
  await writeNote(otherPage, "");
  await expectAnnotatedSteps(["3"]);
});

test("each edit is stored separately, including a note on a step that the edit removed", async ({
  page,
  openRoute,
}) => {
  const editSpecWithNote = async (text) => {
    await openRoute("#/homies");
    await openRoute("#/session-delivery/SessionDelivery_Memory?panel=spec");
    await expect(getVerdict(page)).toContainText("found in this tab");
    await writeNote(page, "Kept");
    await getButton(page, "Edit").click();
    await replaceInEditor(page, 'Mode = "holdings"', text);
    await expect(getVerdict(page)).toContainText(/Edited.*in this tab/);
  };
  await editSpecWithNote("TRUE");
  await expect(getVerdict(page)).toContainText(/Holds.*an earlier run/);
  await expect(getVerdict(page)).not.toContainText(/violated/i);
  await expect(page.locator(".note")).toHaveText("On step 4, now gone: Kept");
  await editSpecWithNote("FALSE");

  await openRoute("#/homies");
  await getButton(page, "Open files").click();
  const entries = page.getByRole("button", { name: "SessionDelivery_Memory, edited" });
  await expect(entries).toHaveCount(2);
  await entries.last().click();
  await expect(page.locator(".controls .note")).toHaveText("Kept");
});

test("expression evaluation recovers after a stack overflow in the worker", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Mutual?panel=state");
  await page.getByLabel("Expression").fill("LET f[n \\in Nat] == f[n + 1] IN f[0]");
  await expect(page.locator(".value.error-text")).toContainText("recursion");
  await page.getByLabel("Expression").fill("1 + 1");
  await expect(page.locator(".expression-input .value")).toHaveText("2");
});

test("a click immediately after typing takes effect and preserves the edit", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Mutual?panel=spec");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, "EXTENDS", "EXTENDS TLC,");
  await openPanel(page, "Why");
  await expect(page.locator("h1")).toContainText("edited");
  await expect(page.locator(".panel.explanation-panel")).toBeVisible();
});

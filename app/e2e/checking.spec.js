// In-browser model checking, and the page's status when a check has no verdict.
import { expect } from "@playwright/test";
import {
  getButton,
  getStepDescription,
  getVerdict,
  LONG_SEARCH_TIMEOUT,
  serveEditedFile,
  test,
} from "./fixtures.js";

const selectPickerOption = async (page, pickerName, optionText) => {
  await page.getByTitle(pickerName, { exact: true }).click();
  await page.getByRole("navigation", { name: pickerName }).getByText(optionText).first().click();
};

test("a passing config reports its exact state count and shows an example trace", async ({
  page,
  openRoute,
}) => {
  await openRoute();
  await selectPickerOption(page, "Scenario", /^Corrected_Full · TypeOK, MutualHomies/);
  await expect(getVerdict(page)).toContainText("Holds, 260,784 states, within these bounds");
  await expect(getVerdict(page)).toContainText("Riders = {a, b}");
  await expect(getVerdict(page)).toContainText("an example run");
  await expect(getStepDescription(page)).toContainText("1 of 7");
  await page.keyboard.press("End");
  await expect(getStepDescription(page)).toContainText("One transaction ends the friendship");
});

test("the design picker checks the invariant under other constants", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Baseline_Resurrect");
  await selectPickerOption(page, "Design", "AtomicOps = TRUE, PurgeOnRemove = FALSE");
  await expect(getStepDescription(page)).toContainText("11 of 11");
  await expect(getVerdict(page)).toContainText("Violated: Removing you sticks");
  expect(page.url()).toContain("design=corrected-tx");
  await selectPickerOption(page, "Design", "Transactions and purge");
  await expect(getVerdict(page)).toContainText("Holds");
  await selectPickerOption(page, "Model", "SessionDelivery");
  await getButton(page, "Same taps on the fix").click();
  await page.getByRole("link", { name: "Check all taps" }).click();
  await expect(getVerdict(page)).toContainText("Holds, 2,164 states");
});

test("a large check requires confirmation, shows progress and can be cancelled", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Corrected_Full_3Riders");
  await expect(page.locator(".notice")).toContainText("18,848,685 states");
  await expect(page.locator("main .phone")).toHaveCount(3);
  await getButton(page, "Check it here").click();
  await expect(page.locator(".progress")).toContainText(
    /\d,\d{3} states · depth \d+ · .*\/s · .* MB/,
  );
  await expect(getStepDescription(page)).toContainText("1 of 7");
  await page.keyboard.press("ArrowRight");
  await expect(getStepDescription(page)).toContainText("2 of 7");
  await getButton(page, "Cancel").click();
  await expect(getVerdict(page)).toContainText(/Stopped at [\d,]+ states: no verdict/);
});

test("a config too large for the browser offers the CLI command and a reduced config", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/pending-stacks/PendingStacks_ChannelIdentity");
  const notice = page.locator(".notice");
  await expect(notice).toContainText("too big for a tab: 169,592,041 states");
  await expect(notice).toContainText("PendingStacks_ChannelIdentity.cfg");
  await expect(getVerdict(page)).toContainText("Not checked here");
  await notice.getByRole("link", { name: "PendingStacks_ChannelIdentity_Small" }).click();
  await expect(getVerdict(page)).toContainText("Holds, 1,860,649 states", {
    timeout: LONG_SEARCH_TIMEOUT,
  });
});

test("a search stops without a verdict at its memory budget", async ({ page, openRoute }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.05 }));
  await openRoute("#/homies/Baseline_Holds");
  await getButton(page, "Check it here").click();
  await expect(getVerdict(page)).toContainText(/Stopped at [\d,]+ states: no verdict/);
  await expect(page.locator(".notice")).toContainText(/memory.*all runs of up to \d+ states/);
});

test("a recorded trace is rendered before any worker has started", async ({ page, openRoute }) => {
  await page.context().route("**/start-worker.js*", () => {});
  await openRoute("#/homies/Baseline_Mutual");
  await expect(getVerdict(page)).toContainText("recorded earlier");
  await expect(page.locator(".banners")).toContainText("The phones disagree, for now");
});

test("a recorded trace is discarded when the spec no longer violates the invariant", async ({
  page,
  openRoute,
}) => {
  await serveEditedFile(page, "SessionDelivery.tla", (source) =>
    source.replace('Mode = "holdings"', "TRUE"),
  );
  await openRoute("#/session-delivery/SessionDelivery_Memory");
  await expect(getVerdict(page)).toContainText("Holds, 2,164 states");
  await expect(getStepDescription(page)).toContainText("1 of");
  await expect(page.locator(".ribbon-segment.bad")).toHaveCount(0);
});

test("a spec error is shown with its location and an escaped excerpt", async ({
  page,
  openRoute,
}) => {
  await serveEditedFile(page, "SessionDelivery.tla", (source) =>
    source.replace("~redundant", '"<img>" + z'),
  );
  await openRoute("#/session-delivery/SessionDelivery_Memory");
  await expect(getVerdict(page)).toContainText("no verdict");
  await expect(page.getByRole("alert")).toContainText(
    /SessionDelivery\.tla:\d+:\d+.*"<img>" \+ z/s,
  );
  await expect(page.locator("img")).toHaveCount(0);
});

test("rapid navigation discards the results and workers of earlier scenarios", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/pending-stacks/PendingStacks_IdentityWriterForm");
  await getButton(page, "Check it here").click();
  await expect(page.locator(".progress")).toBeVisible();
  for (const route of ["homies/Corrected_Full", "homies/Nope", "pending-stacks", "homies"]) {
    await openRoute(`#/${route}`);
  }
  await openRoute("#/session-delivery/SessionDelivery_MemoryFull");
  await expect(getVerdict(page)).toContainText(/NoRedundantDelivery.*found in this tab/);
  await expect(getStepDescription(page)).toContainText("5 of 5");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("an unknown route shows an error and links to the first scenario", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/homies/Nope");
  await expect(page.getByRole("alert")).toContainText("Homies has no scenario called “Nope”");
  await page.getByRole("link", { name: "Open the first scenario" }).click();
  await expect(getStepDescription(page)).toContainText("12 of 12");
});

test("a violation that the design expects is not reported as a bug", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/pending-stacks/PendingStacks_Current_Small?design=identity");
  await expect(getVerdict(page)).toContainText("Violated, as expected");
  await expect(page.locator(".banners")).toContainText("Under elision that is no bug");
});

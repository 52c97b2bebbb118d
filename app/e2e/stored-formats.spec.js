// Tests that data stored by an earlier release still opens. Add new samples, and never modify an
// existing sample.
import { expect } from "@playwright/test";
import { getButton, getStepDescription, getVerdict, openFiles, test } from "./fixtures.js";
import { ROOT, readJson } from "./site.js";

const SAMPLE_DIRECTORY = "app/e2e/stored";

test("a version 1 link restores its trace, config edit and note", async ({ page, openRoute }) => {
  await openRoute(readJson(`${SAMPLE_DIRECTORY}/link-1.json`));
  await expect(getStepDescription(page)).toContainText("3 of 3. The phone loses all that it held");
  await expect(getVerdict(page)).toContainText("Edited: SessionDelivery_Memory.cfg");
  await expect(page.getByLabel("MaxWrites").first()).toHaveValue("2");
  await expect(page.locator(".note")).toHaveText("A note");
});

test("a version 1 trace export opens with its notes", async ({ page, openRoute }) => {
  await openRoute("#/session-delivery");
  await openFiles(page, `${ROOT}${SAMPLE_DIRECTORY}/trace-1.itf.json`);
  await expect(getStepDescription(page)).toContainText("3 of 3. The phone loses all that it held");
  await expect(page.locator(".note")).toHaveText("A note");
});

test("version 1 local storage restores edits, notes and tour progress", async ({
  page,
  openRoute,
}) => {
  await page.addInitScript(
    (items) => Object.assign(localStorage, items),
    readJson(`${SAMPLE_DIRECTORY}/storage-1.json`),
  );
  await openRoute("#/session-delivery/SessionDelivery_Memory");
  await expect(page.locator(".note")).toHaveText("Kept");
  await getButton(page, "Tour").click();
  await expect(page.locator(".tour")).toContainText("2 of");
  await getButton(page, "Open files").click();
  await getButton(page, "SessionDelivery_Memory, edited").click();
  await expect(getVerdict(page)).toContainText("Edited: SessionDelivery_Memory.cfg");
});

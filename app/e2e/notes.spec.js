// Note persistence across history navigation, file changes and exports.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  createTextFile,
  downloadFile,
  getButton,
  getShareLink,
  getStepDescription,
  getVerdict,
  openFiles,
  openPanel,
  replaceInEditor,
  test,
  writeNote,
} from "./fixtures.js";
import { ROOT } from "./site.js";

const MEMORY_ROUTE = "#/session-delivery/SessionDelivery_Memory";
const getNote = (page) => page.locator(".controls p.note");

test("Back never restores a note's old or deleted text, even after a reload", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery");
  await expect(getStepDescription(page)).toContainText("4 of 4");
  await page.keyboard.press("ArrowLeft");
  await writeNote(page, "Deleted");
  await page.keyboard.press("ArrowRight");
  await writeNote(page, "Old");
  await page.keyboard.press("ArrowLeft");
  await writeNote(page, "");
  await page.keyboard.press("ArrowRight");
  await writeNote(page, "New");
  await page.reload();
  for (const step of [3, 4, 3, 4]) {
    await expect(getStepDescription(page)).toContainText(`${7 - step} of 4`);
    await page.goBack();
    await expect(getStepDescription(page)).toContainText(`${step} of 4`);
    await expect(getNote(page)).toHaveText(step === 4 ? ["New"] : []);
  }
  expect((await getShareLink(page)).match(/note=[^&]*/g)).toEqual(["note=4%3ANew"]);
});

test("a note edited in the tab's own share link is current after Back", async ({
  page,
  openRoute,
}) => {
  await openRoute(MEMORY_ROUTE);
  await writeNote(page, "Old");
  await page.goto(await getShareLink(page));
  await expect(getNote(page)).toHaveText("Old");
  await writeNote(page, "New");
  await page.goBack();
  await expect(page).not.toHaveURL(/with=/);
  await expect(getNote(page)).toHaveText("New");
});

test("a note is shown at every URL of its trace, but not under other constants", async ({
  page,
  openRoute,
  context,
  siteUrl,
}) => {
  await openRoute(MEMORY_ROUTE);
  await expect(getVerdict(page)).toContainText("in this tab");
  await page.goto(await getShareLink(page));
  await expect(getVerdict(page)).toContainText("in this tab");
  await writeNote(page, "First");
  await page.goBack();
  await expect(page).not.toHaveURL(/with=/);
  await expect(getNote(page)).toHaveText("First");
  await writeNote(page, "Second");

  const otherTab = await context.newPage();
  await otherTab.goto(`${siteUrl}${MEMORY_ROUTE}?design=holdings&panel=config`);
  await expect(getVerdict(otherTab)).toContainText("Holds");
  await expect(otherTab.locator(".column.annotated")).toHaveCount(0);
  const paths = ["SessionDelivery.tla", "SessionDelivery_Memory.cfg"].map(
    (name) => `${ROOT}public/models/session-delivery/${name}`,
  );
  await openFiles(otherTab, paths);
  await expect(otherTab.locator(".credit")).toContainText("From your own");
  await expect(getNote(otherTab)).toHaveText("Second");
  await writeNote(otherTab, "");
  await otherTab.goto(siteUrl + MEMORY_ROUTE);
  await expect(getVerdict(otherTab)).toContainText("in this tab");
  await expect(getNote(otherTab)).toHaveCount(0);
});

test("a note stays visible when an edit makes the spec invalid", async ({ page, openRoute }) => {
  await openRoute(`${MEMORY_ROUTE}?panel=spec`);
  await writeNote(page, "Kept");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', "UndefinedName");
  await expect(page.locator(".scenario-header p.note")).toContainText("now gone: Kept");
});

test("a note updated after an edit is also updated in earlier history entries", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${MEMORY_ROUTE}?panel=spec`);
  await writeNote(page, "Old");
  await getButton(page, "Edit").click();
  await replaceInEditor(page, 'Mode = "holdings"', "FALSE");
  await expect(getVerdict(page)).toContainText(/Edited.*in this tab/);
  await writeNote(page, "New");
  await page.goBack();
  await expect(getVerdict(page)).not.toContainText("Edited");
  await expect(getNote(page)).toHaveText("New");
});

for (const config of ["SessionDelivery_Memory", "SessionDelivery_Holdings"]) {
  test(`a note on ${config} survives opening a view file and leaving its trace`, async ({
    page,
    openRoute,
  }) => {
    const name = "SessionDeliveryView.tla";
    const view = readFileSync(`${ROOT}public/models/session-delivery/${name}`, "utf8");
    await openRoute(`#/session-delivery/${config}?step=2`);
    await expect(getVerdict(page)).toContainText("in this tab");
    await writeNote(page, "Kept");
    await openFiles(page, createTextFile(name, view));
    await expect(page.locator(".credit")).toContainText("From your own");
    await expect(getNote(page)).toHaveText("Kept");
    await openRoute("#/homies");
    await expect(page.locator(".hidden-notes")).toContainText("“Kept” on step 2");
    await getButton(page, "Back to that run").click();
    await expect(getNote(page)).toHaveText("Kept");
    await expect(page.locator(".hidden-notes")).toHaveCount(0);
  });
}

test("an ITF export reopens with its constants, trace and notes", async ({
  page,
  openRoute,
  browser,
  siteUrl,
}) => {
  await openRoute(`${MEMORY_ROUTE}?panel=config`);
  await page.locator("#constant-Docs").fill("{x, y, z}");
  await page.keyboard.press("Enter");
  await expect(getVerdict(page)).toContainText(/Edited.*found in this tab/);
  await writeNote(page, "Kept");
  await getButton(page, "Share").click();
  const itf = await downloadFile(
    page,
    getButton(page.locator(".export", { hasText: "ITF" }), "Download"),
  );

  const otherPage = await browser.newPage();
  await otherPage.goto(`${siteUrl}#/homies`);
  await openFiles(otherPage, createTextFile("saved.itf.json", itf));
  await expect(getStepDescription(otherPage)).toContainText("4 of 4. The phone reconnects");
  await expect(getNote(otherPage)).toHaveText("Kept");
  await openPanel(otherPage, "Config");
  await expect(otherPage.locator("#constant-Docs")).toHaveValue("{x, y, z}");
  await otherPage.close();
});

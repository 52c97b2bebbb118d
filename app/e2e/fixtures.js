// Playwright fixtures, locators and page helpers shared by the browser tests.
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { ROOT, serveSite } from "./site.js";

export const test = base.extend({
  siteUrl: [
    async ({ browserName: _ }, use) => {
      const server = await serveSite();
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],

  // Navigates to the route `hash`. Any uncaught error, including a Rust panic, fails the test.
  openRoute: async ({ page, siteUrl }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use((hash = "") => page.goto(siteUrl + hash));
    expect(errors).toEqual([]);
  },
});

export const getVerdict = (page) => page.locator(".verdict");
export const getStepDescription = (page) => page.locator(".step-description");
export const getButton = (scope, name) => scope.getByRole("button", { name, exact: true });

// Returns the rows of section `key` as "[sign] title | chip", excluding removed rows and chips.
export const readRows = (page, key) =>
  page.locator(`.section[data-key="${key}"] .row:not(.removed)`).evaluateAll((elements) =>
    elements.map((row) => {
      const signLabel = row.querySelector(".sign")?.getAttribute("aria-label");
      const parts = [...row.querySelectorAll(".title, small, .chip:not(.removed)")];
      const texts = parts.map((part) => part.textContent.trim()).filter(Boolean);
      return (signLabel ? `[${signLabel}] ` : "") + texts.join(" | ");
    }),
  );

// The `expect` timeout, in milliseconds, for the few searches that can exceed the default.
export const LONG_SEARCH_TIMEOUT = 120_000;

export const RACE_ROUTE = "#/homies/Baseline_QuiescentMutual_NoCrash";
// Text that every export, link and page must escape.
export const SPECIAL_CHARACTERS = '"quoted" <img src=x> </script>\nsecond *line*; #1';

export const openPanel = (page, name) =>
  getButton(page.getByRole("navigation", { name: "Panels" }), name).click();

export const getSamplePath = (name) => `${ROOT}crates/trace-format/tests/data/traces/${name}`;

export const createTextFile = (name, text) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

export async function openFiles(page, files) {
  await getButton(page, "Open files").click();
  await page.getByLabel("Choose files").setInputFiles(files);
}

// Clicks `trigger` and returns the bytes of the downloaded file.
export async function downloadFile(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFileSync(await download.path());
}

export const downloadExport = (page, title) =>
  downloadFile(page, getButton(page.locator(".export", { hasText: title }), "Download"));

export async function getShareLink(page) {
  await getButton(page, "Share").click();
  await expect(page.getByLabel("Link")).toHaveValue(/#/);
  const link = await page.getByLabel("Link").inputValue();
  await getButton(page, "Close").click();
  return link;
}

export const serveEditedFile = (page, name, editText) =>
  page.route(`**/${name}`, async (route) => {
    const originalText = await (await route.fetch()).text();
    expect(editText(originalText)).not.toBe(originalText);
    await route.fulfill({ body: editText(originalText) });
  });

// Replaces the next match of `searchText` with `text`, and waits until the URL records the edit.
export async function replaceInEditor(page, searchText, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.locator('.cm-search [name="search"]').clear();
  await page.locator('.cm-search [name="search"]').pressSequentially(searchText);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  const previousUrl = page.url();
  await page.keyboard.insertText(text);
  await expect(page).not.toHaveURL(previousUrl);
}

export async function writeNote(page, text) {
  await getButton(page, "Note").click();
  await page.getByLabel(/^Note on step/).fill(text);
  await page.keyboard.press("Escape");
}

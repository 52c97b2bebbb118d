// Tests that the editor preserves typed text across debounced checks, in Chromium and Firefox.
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { getButton, getVerdict, test } from "./fixtures.js";

const SCENARIO_ROUTE = "#/session-delivery/SessionDelivery_Holdings";
const TEST_CASES = [
  { panel: "config", buttonLabel: "Text", line: /^\s*TypeOK$/, parts: [" Ty", "peO", "K"] },
  { panel: "spec", buttonLabel: "Edit", line: /^EXTENDS /, parts: [", Ba", "g", "s"] },
];

const readLines = (page) =>
  page.$$eval(".cm-line", (lines) => lines.map((line) => line.textContent));
const readText = (page, selector) =>
  page.$$eval(selector, (elements) => elements.map((element) => element.textContent).join());

// Types `parts` into the editor line that matches `line`, with pauses between parts. Uses only
// the `page` methods that Playwright and Puppeteer share.
async function typeWithPauses(page, { buttonLabel, line, parts }) {
  await expect.poll(() => readText(page, ".verdict")).toContain("Holds");
  await page.$$eval(
    ".source button",
    (buttons, label) => buttons.find((button) => button.textContent === label).click(),
    buttonLabel,
  );
  await expect.poll(() => readLines(page)).not.toEqual([]);
  await page.focus(".cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("Home");
  await page.keyboard.up("Control");
  await expect.poll(() => readLines(page)).toContainEqual(expect.stringMatching(line));
  const originalLines = await readLines(page);
  const lineIndex = originalLines.findIndex((text) => line.test(text));
  for (let count = 0; count < lineIndex; count++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  let typedText = "";
  for (const part of parts) {
    await page.keyboard.type(part, { delay: 20 });
    typedText += part;
    if (part !== parts.at(-1)) {
      const name = typedText.split(" ").at(-1);
      await expect.poll(() => readText(page, ".cm-errorMessage")).toContain(name);
      expect(await readText(page, ".cm-errorMessage")).toContain(`Line ${lineIndex + 1}:`);
    }
    const lines = await readLines(page);
    expect(lines.slice(lineIndex, lineIndex + 2)).toEqual([
      originalLines[lineIndex] + typedText,
      originalLines[lineIndex + 1],
    ]);
  }
  await expect.poll(() => readText(page, ".verdict")).toMatch(/Holds.*Edited/);
  expect(await readText(page, ".cm-errorMessage")).toBe("");
}

for (const testCase of TEST_CASES) {
  test(`typing after an error keeps the line break: ${testCase.panel}`, async ({
    page,
    openRoute,
  }) => {
    await openRoute(`${SCENARIO_ROUTE}?panel=${testCase.panel}`);
    await typeWithPauses(page, testCase);
  });
}

test("typing after an error keeps the line break in Firefox", async ({ siteUrl }) => {
  const options = { browser: "firefox", executablePath: process.env.FIREFOX };
  const firefox = await puppeteer.launch(options);
  try {
    for (const testCase of TEST_CASES) {
      const page = await firefox.newPage();
      await page.setViewport({ width: 1440, height: 900 });
      await page.goto(`${siteUrl}${SCENARIO_ROUTE}?panel=${testCase.panel}`);
      await typeWithPauses(page, testCase);
    }
  } finally {
    await firefox.close();
  }
});

test("Back during the debounce delay restores the text, and Forward restores the edit", async ({
  page,
  openRoute,
}) => {
  await openRoute(`${SCENARIO_ROUTE}?panel=config`);
  await expect(getVerdict(page)).toContainText("Holds");
  await getButton(page, "Text").click();
  const content = page.locator(".cm-content");
  await content.press("Control+End");
  await page.keyboard.type("\\* typed");
  await page.goBack();
  await expect(content).not.toContainText("typed");
  await expect(getVerdict(page)).not.toContainText("Edited");
  await page.goForward();
  await expect(content).toContainText("\\* typed");
  await expect(getVerdict(page)).toContainText(/Holds.*Edited/);
});

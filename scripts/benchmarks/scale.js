// Benchmarks the CLI, the web app and the embedded viewer on generated inputs, each at two sizes
// that differ by a factor of ten. Usage: ./dev bench scale
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { launchChromium, readCatalogues, serveSite } from "../../app/e2e/site.js";
import { formatQuantity, printHeader, printRow } from "./table.js";
import { DIVERGE, measureCommand } from "./timing.js";

/** @typedef {Record<string, string>} Files */
/** @typedef {import("../../app/e2e/site.js").Page} Page */

/**
 * Returns the results of `createItem` for each index from 1 to `count`, inclusive.
 * @param {number} count
 * @param {(index: number) => string} createItem
 */
const mapRange = (count, createItem) =>
  Array.from({ length: count }, (_, index) => createItem(index + 1));

/** @param {string} body @returns {Files} */
const createModel = (body) => ({
  "Big.tla": `---- MODULE Big ----\nEXTENDS Naturals\nVARIABLES n, f\n${body}\n====\n`,
  "Big.cfg": "INIT Init NEXT Next INVARIANT Inv",
});

/** @param {number} lineCount */
function createLongSpec(lineCount) {
  const formatAction = (/** @type {number} */ index) =>
    `A${index} ==\n  /\\ n % 5 = ${index % 5}\n  /\\ n' = n + 1\n  /\\ f' = (f + ${index}) % 50`;
  const nextDisjuncts = mapRange(lineCount / 5, (index) => `  \\/ A${index}`).join("\n");
  const actions = mapRange(lineCount / 5, formatAction).join("\n");
  return createModel(
    `Init == n = 0 /\\ f = 0\n${actions}\nNext ==\n${nextDisjuncts}\nInv == n < 9`,
  );
}

/** @param {number} cellCount @param {number} stepCount */
const createCounter = (cellCount, stepCount) =>
  createModel(`Init == n = 1 /\\ f = [k \\in 1..${cellCount} |-> 0]
Next == n' = n + 1 /\\ f' = [f EXCEPT ![(n % ${cellCount}) + 1] = n]
Inv == n < ${stepCount}`);

/**
 * Returns a TLC log of about `megabytes` MB that contains one trace with 25 KB per state.
 * @param {number} megabytes
 * @returns {Files}
 */
function createLongLog(megabytes) {
  const formatEntry = (/** @type {number} */ index) =>
    `[id |-> ${index}, from |-> "node-${index % 7}", ok |-> TRUE]`;
  const entries = mapRange(570, formatEntry).join(",\n  ");
  const formatState = (/** @type {number} */ index) =>
    `State ${index}: <${index > 1 ? "Next line 1, col 1 to line 1, col 9 of module Big" : "Initial predicate"}>\n/\\ n = ${index}\n/\\ f = <<${entries}>>\n`;
  const header = "Error: Invariant Inv is violated.\nError: The behavior up to this point is:\n";
  return {
    "Big.log":
      header +
      mapRange(megabytes * 40, formatState).join("\n") +
      "\nFinished in 01s at (2027-01-01 00:00:00)\n",
  };
}

/**
 * The benchmark inputs. `size` is the smaller of the two measured sizes, and `countSteps` returns
 * the trace length for a given size.
 */
const INPUTS = [
  { unit: "lines of spec", size: 200, createFiles: createLongSpec, countSteps: () => 10 },
  {
    unit: "steps",
    size: 1000,
    createFiles: (/** @type {number} */ size) => createCounter(3, size),
    countSteps: Number,
  },
  {
    unit: "cells",
    size: 1000,
    createFiles: (/** @type {number} */ size) => createCounter(size, 10),
    countSteps: () => 10,
  },
  {
    unit: "MB of log",
    size: 5,
    createFiles: createLongLog,
    countSteps: (/** @type {number} */ size) => size * 40,
  },
];

async function openIdlePage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${site.url}#/session-delivery`);
  await page.getByText("found in this tab").waitFor();
  return page;
}

/**
 * Returns the seconds from `openInput` until step `stepCount` is rendered.
 * @param {number} stepCount
 * @param {(page: Page) => Promise<unknown>} openInput
 */
async function measureBrowser(stepCount, openInput) {
  const page = await openIdlePage();
  const startTime = performance.now();
  await openInput(page);
  const descriptionStartsWith = (/** @type {string} */ text) =>
    (document.querySelector("diverge-trace")?.shadowRoot ?? document)
      .querySelector(".step-description")
      ?.textContent?.startsWith(text);
  await page.waitForFunction(descriptionStartsWith, `${stepCount} of ${stepCount}`, {
    timeout: 120_000,
  });
  const seconds = (performance.now() - startTime) / 1000;
  await page.close();
  return seconds;
}

/** @param {Page} page @param {string} directory */
async function openInPage(page, directory) {
  await page.getByRole("button", { name: "Open files" }).click();
  const paths = readdirSync(directory).map((name) => `${directory}/${name}`);
  await page.getByLabel("Choose files").setInputFiles(paths);
}

/** @param {Page} page @param {string} directory @param {boolean} isLog */
async function openInEmbed(page, directory, isLog) {
  const attributes = isLog ? 'trace="Big.log"' : 'spec="Big.tla" config="Big.cfg"';
  const body = `<script type="module" src="diverge-trace.js"></script><diverge-trace ${attributes}>`;
  await page.route("**/host.html", (route) => route.fulfill({ body, contentType: "text/html" }));
  for (const name of readdirSync(directory)) {
    await page.route(`**/${name}`, (route) => route.fulfill({ path: `${directory}/${name}` }));
  }
  await page.goto(`${site.url}host.html`);
}

/**
 * Returns the total seconds for `count` scenario switches, each measured until the scenario's trace
 * is rendered.
 * @param {number} count
 */
async function measureScenarioSwitches(count) {
  const violatedRoutes = readCatalogues().flatMap(([model, { scenarios }]) =>
    scenarios
      .filter((scenario) => !scenario.expect.distinct)
      .map(({ config }) => `${model}/${config}`),
  );
  const page = await openIdlePage();
  const startTime = performance.now();
  for (const route of mapRange(
    count,
    (index) => violatedRoutes[(index * 7) % violatedRoutes.length],
  )) {
    await page.goto(`${site.url}#/${route}`);
    const name = page.locator(".verdict").getByText(route.split("/")[1], { exact: true });
    await name.waitFor();
    await page.locator(".phone").first().waitFor();
  }
  const seconds = (performance.now() - startTime) / 1000;
  await page.close();
  return seconds;
}

const [site, browser] = [await serveSite(), await launchChromium()];
printHeader(["Input", "Command", "Its memory", "Page", "Embed"]);
for (const { unit, size: baseSize, createFiles, countSteps } of INPUTS) {
  for (const size of [baseSize, 10 * baseSize]) {
    const [directory, files] = [mkdtempSync(`${tmpdir()}/scale-`), createFiles(size)];
    for (const [name, text] of Object.entries(files)) writeFileSync(`${directory}/${name}`, text);
    const isLog = "Big.log" in files;
    const command = await measureCommand(
      `${DIVERGE} ${isLog ? "convert Big.log" : "Big"}`,
      directory,
    );
    if (command.exitCode !== (isLog ? 0 : 12)) throw new Error(command.output);
    printRow([
      `${size.toLocaleString("en")} ${unit}`,
      formatQuantity(command.seconds, "s"),
      formatQuantity(command.peakBytes / 1e6 || Number.NaN, "MB"),
      formatQuantity(
        await measureBrowser(countSteps(size), (page) => openInPage(page, directory)),
        "s",
      ),
      formatQuantity(
        await measureBrowser(countSteps(size), (page) => openInEmbed(page, directory, isLog)),
        "s",
      ),
    ]);
    rmSync(directory, { recursive: true });
  }
}
for (const count of [10, 100]) {
  printRow([
    `${count} scenario switches`,
    "–",
    "–",
    formatQuantity(await measureScenarioSwitches(count), "s"),
    "–",
  ]);
}
await browser.close();
site.close();

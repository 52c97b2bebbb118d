// Navigation actions: pickers, panels, the results matrix, tours, history and links.
import { expect } from "@playwright/test";
import { readJson } from "../../site.js";
import { AUTOPLAY_MILLISECONDS, fireTimers } from "../idle.js";
import { checkLayout, getCellConfig } from "../invariants.js";
import { ARCHIVED_PATH, loadBundledProject, readCatalogue, SMALL_SCENARIOS } from "../projects.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */
/** @typedef {import("../driver.js").Driver} Driver */

/** @param {string} name */
const findPicker = (name) => (/** @type {Driver} */ driver) =>
  driver.page.locator(`.picker > button[title="${name}"]:enabled`);

/**
 * Clicks the first entry of the open picker menu that matches `text`.
 * @param {Sequence} sequence
 * @param {string | RegExp} text
 */
async function chooseEntry(sequence, text) {
  const { page } = sequence.driver;
  sequence.logDetail(String(text));
  await checkLayout(sequence, sequence.driver);
  const entries = page.locator(".menu:popover-open a").filter({ hasNotText: ARCHIVED_PATH });
  const entry = entries.filter({ has: page.getByText(text, { exact: true }) });
  await sequence.driver.click(entry.first());
}

/** @param {Sequence} sequence @param {string} bundledModel */
async function switchModel(sequence, bundledModel) {
  const { title, scenarios } = readCatalogue(bundledModel);
  await chooseEntry(sequence, title);
  sequence.model.openProject(loadBundledProject(bundledModel), scenarios[0].config);
}

/**
 * Updates the reference model with the bundled sources of the current tour step's script.
 * @param {Sequence} sequence
 */
async function openTourStep({ driver, model }) {
  const bundledModel = String(model.location.project.bundledModel);
  const { stops: tourSteps, runs: scripts } = readJson(`public/models/${bundledModel}/tour.json`);
  const { tourStep } = (await driver.readScreen()).content;
  const scenario = tourStep ? scripts[tourSteps[tourStep - 1].run].config : null;
  model.openProject(loadBundledProject(bundledModel), scenario);
}

/** @param {import("../screen.js").Screen} screen */
const listViolatedCells = ({ content }) =>
  content.results.filter(({ text }) => /step|loop/.test(text));

/** @param {"back" | "forward"} direction @param {"canGoBack" | "canGoForward"} condition @param {number} weight @returns {import("./index.js").Action} */
const createHistoryAction = (direction, condition, weight) => ({
  name: `go ${direction}`,
  weight,
  isEnabled: ({ driver }) => driver.page.evaluate(`navigation.${condition}`),
  async performAction({ driver, model }) {
    await (direction === "back" ? driver.page.goBack() : driver.page.goForward());
    const { historyKey, content } = await driver.readScreen();
    model.restoreHistoryEntry(historyKey);
    await fireTimers(driver.page, AUTOPLAY_MILLISECONDS);
    expect((await driver.readScreen()).content.step, "Autoplay has stopped").toBe(content.step);
  },
});

/** @type {import("./index.js").Action[]} */
export const NAVIGATION_ACTIONS = [
  {
    name: "switch to a large model",
    weight: 1,
    findControls: findPicker("Model"),
    performAction: (sequence) =>
      switchModel(sequence, sequence.random.chooseItem(["homies", "homies", "pending-stacks"])),
  },
  {
    name: "switch to the small model",
    weight: 16,
    isEnabled: ({ model }) => !model.edits,
    findControls: findPicker("Model"),
    performAction: (sequence) => switchModel(sequence, "session-delivery"),
  },
  {
    name: "switch scenario",
    weight: 4,
    isEnabled: ({ model }) => model.hasSpec,
    findControls: findPicker("Scenario"),
    async performAction(sequence) {
      const { model, random } = sequence;
      const scenarios = Object.keys(model.location.project.specNames);
      const scenario = random.chooseItem(
        scenarios.filter((name) => model.edits || SMALL_SCENARIOS.includes(name)),
      );
      await chooseEntry(sequence, RegExp(`(^|/)${scenario} ·`));
      model.openScenario(scenario);
    },
  },
  {
    name: "switch design",
    weight: 4,
    isEnabled: ({ model }) => model.edits,
    findControls: findPicker("Design"),
    async performAction(sequence) {
      const design = sequence.random.chooseItem(sequence.model.location.project.designs);
      await chooseEntry(sequence, design.title);
      sequence.model.openDesign(design);
    },
  },
  {
    name: "open a panel",
    weight: 4,
    findControls: ({ page }) => page.locator(".tabs > button"),
  },
  {
    name: "switch the graph's zoom",
    weight: 2,
    isEnabled: ({ model, screen }) => model.edits && screen.content.panel === "Graph",
    findControls: ({ page }) => page.locator("aside .segmented-control button"),
  },
  {
    name: "open All results",
    weight: 3,
    isEnabled: ({ model, screen }) => model.edits && screen.content.results.length === 0,
    findControls: (driver) => driver.findButton("All results", "header"),
  },
  {
    name: "open a results cell",
    weight: 40,
    isEnabled: ({ screen }) => listViolatedCells(screen).length > 0,
    async performAction(sequence) {
      const { driver, model, random, screen } = sequence;
      const cell = random.chooseItem(listViolatedCells(screen));
      sequence.logDetail(`${cell.invariant}, column ${cell.columnIndex}`);
      const cells = driver.page.locator(`tr[data-name="${cell.invariant}"] td`);
      await driver.click(cells.nth(cell.columnIndex).locator("button, a"));
      const config = getCellConfig(model, cell);
      model.openScenario(model.location.scenario);
      model.location.derivedConfig = config;
    },
  },
  {
    name: "switch the bounds of a results column",
    weight: 15,
    findControls: ({ page }) => page.locator(".results tfoot button"),
  },
  {
    name: "return to the scenario's own config",
    weight: 3,
    findControls: ({ page }) =>
      page.getByRole("link", { name: /^Back to (its own design|the scenario)/ }),
    performAction: ({ model }) => model.openScenario(model.location.scenario),
  },
  {
    name: "discard the provided trace",
    weight: 6,
    findControls: ({ page }) =>
      page.locator("main a", { hasText: /^(Leave this trace|Show the check's own run)$/ }),
    performAction({ model }) {
      model.location.noteIds = {};
    },
  },
  {
    name: "compare designs",
    weight: 1,
    isEnabled: ({ model }) => model.edits,
    findControls: (driver) => driver.findButton(/^Same taps on/),
  },
  {
    name: "return to the trace",
    weight: 20,
    findControls: (driver) => driver.findButton("Back to the run"),
  },
  {
    name: "start the tour",
    weight: 2,
    isEnabled: ({ screen }) => !screen.content.tourStep,
    findControls: (driver) => driver.findButton("Tour", "header"),
    performAction: openTourStep,
  },
  {
    name: "go to the next tour step",
    weight: 16,
    findControls: (driver) => driver.findButton(/^(Next|Finish)$/, ".tour"),
    performAction: openTourStep,
  },
  {
    name: "go to the previous tour step, or its solution",
    weight: 3,
    findControls: (driver) => driver.findButton(/^(Back|Show me|Start over)$/, ".tour"),
    performAction: openTourStep,
  },
  {
    name: "answer the tour's question",
    weight: 16,
    findControls: ({ page }) => page.locator(".tour-question.unanswered .answer:enabled"),
    async performAction({ driver, model }) {
      model.branchAfter(0);
      expect(await driver.page.locator(".answer.good").count(), "Correct answers").toBe(1);
    },
  },
  {
    name: "leave the tour",
    weight: 5,
    findControls: (driver) => driver.findButton("Leave the tour"),
  },
  createHistoryAction("back", "canGoBack", 7),
  createHistoryAction("forward", "canGoForward", 10),
  {
    name: "reload",
    weight: 3,
    async performAction({ driver, screen }) {
      await driver.page.reload();
      expect((await driver.readScreen()).content, "A reload").toEqual(screen.content);
    },
  },
  { name: "present", weight: 2, findControls: (driver) => driver.findButton("Present", "header") },
  {
    name: "stop presenting",
    weight: 16,
    findControls: (driver) => driver.findButton("Stop presenting"),
  },
];

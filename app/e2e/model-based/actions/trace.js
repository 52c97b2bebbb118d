// Actions on the displayed trace: stepping, autoplay, branches and notes.
import { expect } from "@playwright/test";
import { AUTOPLAY_MILLISECONDS, fireTimers, waitUntilIdle } from "../idle.js";
import { checkLayout } from "../invariants.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */
/** @typedef {import("../driver.js").Driver} Driver */
/** @typedef {import("../screen.js").Screen} Screen */

const NOTE_SUFFIXES = ["ok", '<b>"x"</b>', "a&b=1#%+", "two\nlines"];

/** @param {Driver} driver */
const readStep = async (driver) => (await driver.readScreen()).content.step;

/**
 * Returns the number of the step after `content.step`. The last step of a cycle is followed by
 * `content.firstRepeatedStep`.
 * @param {Screen} screen
 */
const getNextStep = ({ content, stepCount }) =>
  (content.step === stepCount && content.firstRepeatedStep) || content.step + 1;

/**
 * Asserts that the page has advanced by one step, along the trace or on a new branch, and updates
 * `model`.
 * @param {Sequence} sequence
 */
async function expectNextStep({ driver, model, screen }) {
  const { content } = await driver.readScreen();
  // A branch is a finite trace, so `firstRepeatedStep` is 0 and the step number does not wrap.
  const expectedStep = content.firstRepeatedStep ? getNextStep(screen) : screen.content.step + 1;
  expect(content.step, "The current step").toBe(expectedStep);
  model.branchAfter(screen.content.step);
}

/** @param {Sequence} sequence */
const hasNote = ({ screen }) => screen.content.annotatedSteps.includes(screen.content.step);

/**
 * Replaces the content of the open note field with `text`, or deletes the note if `text` is null.
 * @param {Sequence} sequence
 * @param {string | null} text
 */
async function replaceNote(sequence, text) {
  const { driver, model, screen } = sequence;
  sequence.logDetail(`step ${screen.content.step}: ${JSON.stringify(text)}`);
  await driver.page.keyboard.press("ControlOrMeta+a");
  await (text ? driver.page.keyboard.type(text) : driver.page.keyboard.press("Backspace"));
  await waitUntilIdle(driver.frame);
  await checkLayout(sequence, driver);
  await driver.page.keyboard.press("Escape");
  model.setNote(screen.content.step, text);
}

/** Writes a note whose first token is unique to this action. @param {Sequence} sequence */
const writeNote = (sequence) =>
  replaceNote(sequence, `note${sequence.log.length}x ${sequence.random.chooseItem(NOTE_SUFFIXES)}`);

/** @param {Driver} driver */
const findNoteButton = ({ page }) => page.locator(".add-note:enabled");

/**
 * Scrolls the graph into view, and returns the center of each unobscured node. Runs in the page.
 */
function listNodeCenters() {
  document.querySelector("aside .viewport")?.scrollIntoView({ block: "nearest" });
  return [...document.querySelectorAll("aside .node")].flatMap((node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    const isReachable = document.elementFromPoint(x, y)?.closest("svg")?.contains(node);
    return isReachable ? [{ x, y, label: node.textContent.slice(0, 40) }] : [];
  });
}

/** @type {import("./index.js").Action[]} */
export const TRACE_ACTIONS = [
  {
    name: "step forward",
    weight: 2,
    findControls: (driver) => driver.findButton("Next step"),
    performAction: expectNextStep,
  },
  {
    name: "step back",
    weight: 2,
    findControls: (driver) => driver.findButton("Previous step"),
    async performAction({ driver, screen }) {
      expect(await readStep(driver), "The current step").toBe(screen.content.step - 1);
    },
  },
  {
    name: "go to a step",
    weight: 3,
    findControls: ({ page }) => page.locator(".timeline .column"),
  },
  {
    name: "play one step",
    weight: 2,
    isEnabled: ({ screen }) => screen.stepCount > 1,
    findControls: (driver) => driver.findButton(/^(Play|Replay)$/),
    async performAction(sequence) {
      const { driver } = sequence;
      const { step } = (await sequence.synchronizeModel()).content;
      await fireTimers(driver.page, AUTOPLAY_MILLISECONDS);
      expect(await readStep(driver), "The current step").toBe(step + 1);
    },
  },
  {
    name: "open the Steps panel to branch",
    weight: 3,
    findControls: (driver) => driver.findButton("Take over here"),
  },
  {
    name: "tap a phone",
    weight: 4,
    findControls: ({ page }) => page.locator('main .stage .tap:not([aria-disabled="true"])'),
    performAction: expectNextStep,
  },
  {
    name: "choose a step",
    weight: 14,
    findControls: ({ page }) => page.locator("aside .next-steps button"),
    performAction: expectNextStep,
  },
  {
    name: "extend the branch automatically",
    weight: 4,
    isEnabled: ({ model }) => model.edits,
    findControls: (driver) => driver.findButton(/^(Let it settle|Find a bug from here)$/),
    performAction: ({ model, screen }) => model.branchAfter(screen.content.step),
  },
  {
    name: "undo, or exit the branch",
    weight: 6,
    findControls: (driver) => driver.findButton(/^(Undo|Leave the detour)$/),
    async performAction({ driver, model }) {
      model.branchAfter(await readStep(driver));
    },
  },
  {
    name: "click a node of the graph",
    weight: 5,
    isEnabled: ({ screen }) => screen.content.panel === "Graph",
    async performAction(sequence) {
      const { driver, model, random } = sequence;
      const centers = await driver.page.evaluate(listNodeCenters);
      if (centers.length === 0) return;
      const { x, y, label } = random.chooseItem(centers);
      // At the zoom level "Around this trace", the first click expands a node and the second click
      // selects the node.
      const clickCount = random.chooseItem([1, 2]);
      sequence.logDetail(`${JSON.stringify(label)}, ${clickCount} click(s)`);
      for (let index = 0; index < clickCount; index++) {
        await driver.page.mouse.click(x, y);
        model.branchAfter(0);
        await sequence.synchronizeModel();
      }
      await driver.page.mouse.move(0, 0);
    },
  },
  { name: "write a note", weight: 8, findControls: findNoteButton, performAction: writeNote },
  {
    name: "edit the note",
    weight: 6,
    isEnabled: hasNote,
    findControls: findNoteButton,
    performAction: writeNote,
  },
  {
    name: "delete the note",
    weight: 4,
    isEnabled: hasNote,
    findControls: findNoteButton,
    performAction: (sequence) => replaceNote(sequence, null),
  },
];

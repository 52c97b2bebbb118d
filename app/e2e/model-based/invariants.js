// The invariants that are asserted after every action. The assertions do not modify the page under
// test. A check that clicks, resizes or reloads uses a replica: another page with the same URL and
// storage.
import { expect, test } from "@playwright/test";
import { checkSources } from "./command-oracle.js";
import {
  getConstants,
  getProperties,
  normalizeConfig,
  setConstants,
  setInvariants,
  setProperties,
} from "./config-text.js";
import { waitUntilIdle } from "./idle.js";
import { findLayoutFaults, VIEWPORTS } from "./layout.js";
import { EMPTY_STORAGE } from "./replica.js";

/** @typedef {import("./driver.js").Driver} Driver */
/** @typedef {import("./replica.js").Replica} Replica */
/** @typedef {import("./reference-model.js").ReferenceModel} ReferenceModel */
/** @typedef {import("./screen.js").Screen} Screen */
/** @typedef {import("./sequence.js").Sequence} Sequence */

/** @type {[import("./command-oracle.js").CheckResult["verdict"], RegExp][]} */
const VERDICT_PATTERNS = [
  ["violated", /^\W*(Violated|Reached)/],
  ["deadlock", /^\W*Deadlock/],
  ["holds", /^\W*(Holds|Never reached|No invariant)/],
  ["none", /^\W*No initial state/],
  ["error", /^\W*(Error|No verdict|Not checked)/],
];

/** @param {string} text */
const parseVerdict = (text) => VERDICT_PATTERNS.find(([, pattern]) => pattern.test(text))?.[0];

/**
 * Returns whether `errors` reports that the sources do not allow the first state of the trace in
 * the URL.
 * @param {string[]} errors
 */
const isTraceRejected = (errors) => errors.some((error) => error.includes("Leave this trace"));

/**
 * Returns the expected `stepCount` and `firstRepeatedStep` of `trace`. A cycle adds one step, which
 * returns to the loop's first state.
 * @param {{ states: unknown[], loop?: number }} trace
 */
function getExpectedTimeline({ states, loop = states.length - 1 }) {
  return loop < states.length - 1
    ? { stepCount: states.length + 1, firstRepeatedStep: loop + 2 }
    : { stepCount: states.length, firstRepeatedStep: 0 };
}

/** @param {ReferenceModel} model @param {Screen} screen */
function checkVerdict(model, { content, title, stepCount, provenance, errors }) {
  if (/^(All results|Same taps)/.test(title)) return;
  expect(content.prompt !== "", "A prompt is open").toBe(model.hasPrompt);
  if (model.hasPrompt) return expect(content.verdict, "The verdict before the choice").toBe("");
  if (!model.hasSpec) return expect(content.verdict).toMatch(/^Unchecked/);
  const expected = checkSources(model.sources);
  const message = `The verdict "${content.verdict}" matches the command:\n${expected.report}`;
  expect(parseVerdict(content.verdict), message).toBe(expected.verdict);
  if (expected.verdict === "error") expect(errors, "The error is on screen").not.toEqual([]);
  if (expected.verdict === "holds") {
    expect(content.verdict, message).toContain(`${expected.distinct.toLocaleString("en")} state`);
  }
  if (expected.violated) {
    const tokens = [content.verdict, ...content.verdictNames].join(" ").split(/\W+/);
    expect(tokens, message).toContain(expected.violated);
  }
  if (expected.trace && expected.verdict !== "error" && !provenance && !isTraceRejected(errors)) {
    const timeline = { stepCount, firstRepeatedStep: content.firstRepeatedStep };
    expect(timeline, "The counterexample").toEqual(getExpectedTimeline(expected.trace));
  }
}

/** @param {ReferenceModel} model @param {string} name */
const isProperty = (model, name) => getProperties(model.sources.config).includes(name);

/**
 * Returns the config text that corresponds to `cell` of the results matrix.
 * @param {ReferenceModel} model
 * @param {Screen["content"]["results"][number]} cell
 */
export function getCellConfig(model, { invariant, columnIndex, bounds }) {
  const design = model.location.project.designs[columnIndex];
  const constants = { ...getConstants(bounds), ...design?.constants };
  const config = setConstants(model.sources.config, constants);
  return isProperty(model, invariant)
    ? setProperties(setInvariants(config, []), [invariant])
    : setInvariants(config, [invariant]);
}

/** @param {ReferenceModel} model @param {Screen} screen */
function checkResults(model, { content }) {
  for (const cell of content.results) {
    const properties = isProperty(model, cell.invariant) ? [cell.invariant] : [];
    const cellConfig = setProperties(getCellConfig(model, cell), properties);
    const config = `${cellConfig.replace(/^CHECK_DEADLOCK.*/m, "")}CHECK_DEADLOCK FALSE`;
    const expected = checkSources({ ...model.sources, config });
    // An error in one invariant ends the search for all invariants, so "No verdict" is valid.
    if (/no verdict/i.test(cell.text) && checkSources(model.sources).verdict === "error") continue;
    const message = `The cell ${JSON.stringify(cell)} matches the command:\n${expected.report}`;
    expect(parseVerdict(cell.text), message).toBe(expected.verdict);
    if (expected.violated && expected.trace) {
      const { stepCount, firstRepeatedStep } = getExpectedTimeline(expected.trace);
      expect(cell.text, message).toContain(firstRepeatedStep ? "by a loop" : `step ${stepCount}`);
    }
    const constants = getConstants(model.sources.config);
    for (const [name, value] of Object.entries(getConstants(cell.bounds))) {
      if (cell.statedBounds.includes(`${name} = ${value}`)) continue;
      expect(value, `A column follows the form's ${name}, or states its override`).toBe(
        constants[name],
      );
    }
  }
}

/**
 * Asserts that `text` equals the model's file `name`, ignoring config formatting.
 * @param {ReferenceModel} model
 * @param {string} name
 * @param {string} text
 */
export function checkFileText(model, name, text) {
  const normalizeText = name.endsWith(".cfg") ? normalizeConfig : (source = "") => source.trimEnd();
  expect(normalizeText(text), `The text of ${name}`).toBe(normalizeText(model.getFile(name)));
}

/**
 * Asserts that the Spec panel displays `model.sources`. Runs once for each combination of sources
 * and URL fragment.
 * @param {Sequence} sequence
 * @param {Screen} screen
 */
async function checkListedSources({ model, replica, checkedListings }, { hash }) {
  const key = JSON.stringify([
    model.sources,
    hash.replace(/[?&](step|panel|zoom|note)=[^&]*/g, ""),
  ]);
  if (checkedListings.has(key)) return;
  checkedListings.add(key);
  await replica.click(".tabs button", "^Spec$");
  for (const name of [model.sources.specName, model.configName]) {
    checkFileText(model, name, await replica.readListing(name));
  }
}

/**
 * Returns the text of each note on the trace in `replica`, keyed by step number.
 * @param {Replica} replica
 * @param {Screen} screen
 */
export async function readNotes(replica, { content }) {
  /** @type {Record<number, string>} */
  const notes = {};
  for (const text of content.notes) {
    const truncatedNoteMatch = text.match(/^On step (\d+), now gone: (.*)/s);
    if (truncatedNoteMatch) notes[Number(truncatedNoteMatch[1])] = truncatedNoteMatch[2];
  }
  for (const step of content.annotatedSteps) {
    const isCurrent = step === content.step && step === content.annotatedSteps[0];
    if (!isCurrent) await replica.click(".timeline .column", `^${step}(?!\\d)`);
    [notes[step]] = await replica.readTexts(".controls .note");
  }
  return notes;
}

/** @param {ReferenceModel} model @param {Record<number, number>} noteIds @param {Record<number, string>} notes */
function expectNotes(model, noteIds, notes) {
  for (const [step, id] of Object.entries(noteIds)) {
    const text = model.notes[id];
    if (text !== null) expect(notes[Number(step)], `The note on step ${step}`).toBe(text);
  }
}

/** @param {ReferenceModel} model @param {Screen} screen @param {Record<number, string>} notes */
function checkNotes(model, screen, notes) {
  const storedText = Object.values(screen.storage.local).join(" ");
  for (const text of model.notes.filter((text) => text !== null)) {
    expect(storedText, "Local storage keeps every note").toContain(text.split(" ")[0]);
  }
  if (isTraceRejected(screen.errors)) expectNotes(model, model.location.noteIds, notes);
  if (screen.stepCount === 0) return;
  const { title, provenance, content } = screen;
  const origin = [provenance, model.location.hasImportedTrace];
  const traceKey = JSON.stringify([model.sources, title, origin, content.timeline]);
  const expectedIds = { ...model.noteIdsByTrace.get(traceKey), ...model.location.noteIds };
  expectNotes(model, expectedIds, notes);
  model.location.noteIds = {};
  for (const [step, text] of Object.entries(notes)) {
    expect(model.notes, `The note on step ${step} is neither outdated nor deleted`).toContain(text);
    model.location.noteIds[Number(step)] = model.notes.indexOf(text);
  }
  model.noteIdsByTrace.set(traceKey, { ...model.location.noteIds });
}

/**
 * Records the layout faults of `target` in `layoutFaults`. A layout fault does not end the
 * sequence, because the reference model remains valid.
 * @param {Sequence} sequence
 * @param {Driver | Replica} target
 */
export async function checkLayout({ layoutFaults, log }, target) {
  const { width, faults } = await target.frame.evaluate(findLayoutFaults);
  const descriptions = faults.map((fault) => `${width} px: ${fault}`);
  const newFaults = descriptions.filter((fault) => !layoutFaults.has(fault));
  if (newFaults.length === 0) return;
  for (const fault of newFaults) layoutFaults.set(fault, log.length - 1);
  await target.saveScreenshot(test.info().outputPath(`layout-${log.length - 1}-${width}.png`));
}

/** @type {Map<string, { content: Screen["content"], notes: Record<number, string> }>} */
const cachedShareLinks = new Map();

/**
 * Loads `link` in `replica` with empty storage, and returns the content and notes. The result
 * depends only on `link`, and is memoized.
 * @param {Replica} replica
 * @param {string} link
 */
async function openShareLink(replica, link) {
  const cachedResult = cachedShareLinks.get(link);
  if (cachedResult) return cachedResult;
  const screen = await replica.loadUrl(link, EMPTY_STORAGE);
  const result = { content: screen.content, notes: await readNotes(replica, screen) };
  cachedShareLinks.set(link, result);
  return result;
}

/** @param {Sequence} sequence @param {Screen} screen */
export async function checkInvariants(sequence, screen) {
  const { model, driver, replica } = sequence;
  if (screen.editor && model.hasSpec)
    checkFileText(model, screen.editor.fileName, screen.editor.text);
  checkVerdict(model, screen);
  checkResults(model, screen);
  await checkLayout(sequence, driver);

  const driverWidth = driver.page.viewportSize()?.width;
  const [firstViewport, secondViewport] = VIEWPORTS.filter(({ width }) => width !== driverWidth);
  await replica.resizeViewport(firstViewport);
  const reloadedScreen = await replica.loadUrl(driver.page.url(), screen.storage);
  expect([reloadedScreen.title, reloadedScreen.content], "A reload").toEqual([
    screen.title,
    screen.content,
  ]);
  await checkLayout(sequence, replica);
  await replica.resizeViewport(secondViewport);
  await waitUntilIdle(replica.frame);
  await checkLayout(sequence, replica);

  const link = await replica.readShareLink();
  const notes = await readNotes(replica, reloadedScreen);
  checkNotes(model, screen, notes);
  if (screen.content.panel && model.hasSpec) await checkListedSources(sequence, screen);

  const sharedResult = await openShareLink(replica, link);
  expect(sharedResult.content, "The share link").toEqual(screen.content);
  expect(sharedResult.notes, "The share link's notes").toEqual(notes);
  expect([...driver.pageErrors, ...replica.pageErrors], "Uncaught errors").toEqual([]);
}

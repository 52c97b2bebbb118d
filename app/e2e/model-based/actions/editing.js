// Actions that change the sources: typing in the editor, and the Config form.
import { expect } from "@playwright/test";
import { checkSources } from "../command-oracle.js";
import { getConstants, getInvariants, setConstants, setInvariants } from "../config-text.js";
import { fireTimers, PAUSE_MILLISECONDS } from "../idle.js";
import { checkFileText } from "../invariants.js";
import { loadBundledProject, TYPO } from "../projects.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */

const BACKSPACE = "\b";
const PAUSE = "⏸";
/** The marker for a pause that ends before the debounced check has completed. */
const SHORT_PAUSE = "⏯";

/** @param {Sequence} sequence */
const canEdit = ({ model, screen }) => model.edits && screen.content.panel;

/** @param {Sequence} sequence */
const canUseForm = (sequence) => canEdit(sequence) && !sequence.model.sources.config.includes(TYPO);

/**
 * Opens the file `name` in the editor if necessary, and returns the file's text.
 * @param {Sequence} sequence
 * @param {string} name
 */
async function openEditor(sequence, name) {
  const { driver, model } = sequence;
  if (sequence.screen.editor?.fileName !== name) {
    if (name === model.configName && sequence.random.chooseItem([true, false])) {
      await driver.openPanel("Config");
      await driver.click(driver.findButton("Text", "aside"));
    } else {
      await driver.openPanel("Spec");
      await driver.selectFile(name);
      const editButton = driver.findButton("Edit", "aside");
      if (await editButton.count()) await driver.click(editButton);
    }
  }
  const { editor } = await sequence.synchronizeModel();
  expect(editor, "The editor is open").toBeTruthy();
  checkFileText(model, name, editor.text);
  return editor.text;
}

/**
 * Types `keys` at `offset` in the file `name`, whose current content is `text`. Asserts the
 * editor's exact text at each pause marker.
 * @param {Sequence} sequence @param {string} name @param {string} text @param {number} offset @param {string} keys
 */
async function typeKeys(sequence, name, text, offset, keys) {
  const { page } = sequence.driver;
  let [prefix, suffix] = [text.slice(0, offset), text.slice(offset)];
  sequence.logDetail(`${name}:${prefix.split("\n").length} ${JSON.stringify(keys)}`);
  await page.locator(".cm-content").evaluate((/** @type {any} */ content, anchor) => {
    content.cmTile.root.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    content.cmTile.root.view.focus();
  }, offset);
  for (const key of keys + PAUSE) {
    if (key === PAUSE || key === SHORT_PAUSE) {
      await fireTimers(page, PAUSE_MILLISECONDS);
      if (key === SHORT_PAUSE) continue;
      sequence.model.setFile(name, prefix + suffix);
      const { editor } = await sequence.synchronizeModel();
      expect(editor, "The editor stays open").toBeTruthy();
      expect(editor.text, "The editor contains the typed text").toBe(prefix + suffix);
    } else {
      await page.keyboard.press(key === BACKSPACE ? "Backspace" : key);
      prefix = key === BACKSPACE ? prefix.slice(0, -1) : prefix + key;
    }
  }
}

/**
 * Returns the keys for `word` with a pause at a random index, and possibly a corrected typo.
 * @param {Sequence} sequence
 * @param {string} word
 */
function insertPause({ random }, word) {
  const index = 1 + random.nextInteger(word.length - 1);
  const pause = random.chooseItem([PAUSE, PAUSE, SHORT_PAUSE]);
  const pauseKeys = random.chooseItem([pause, `qq${pause}${BACKSPACE}${BACKSPACE}`]);
  return word.slice(0, index) + pauseKeys + word.slice(index);
}

/**
 * Types `keys` after a random match of `pattern` in the file `name`.
 * @param {Sequence} sequence
 * @param {string} name
 * @param {RegExp} pattern
 * @param {string} keys
 */
async function typeAfter(sequence, name, pattern, keys) {
  const text = await openEditor(sequence, name);
  const match = sequence.random.chooseItem([...text.matchAll(pattern)]);
  await typeKeys(sequence, name, text, match.index + match[0].length, keys);
}

/** @param {Sequence} sequence */
const findFileWithTypo = ({ model }) =>
  [model.sources.specName, model.configName].find((name) => model.getFile(name).includes(TYPO));

/** @param {Sequence} sequence */
async function openForm(sequence) {
  await sequence.driver.openPanel("Config");
  await sequence.driver.click(sequence.driver.findButton("Form", "aside"));
  await sequence.synchronizeModel();
}

const CONJUNCT_LINE = /^ {4}\/\\ .*$/gm;
const CONSTANT_LINE = /^ +\w+ *= .*$/gm;

/** @type {import("./index.js").Action[]} */
export const EDITING_ACTIONS = [
  {
    name: "type a conjunct",
    weight: 6,
    isEnabled: canEdit,
    performAction(sequence) {
      const { model, random } = sequence;
      const keys = ` /\\ ${insertPause(sequence, random.chooseItem(model.edits.guards))}`;
      return typeAfter(sequence, model.sources.specName, CONJUNCT_LINE, keys);
    },
  },
  {
    name: "type a comment in the config",
    weight: 2,
    isEnabled: canEdit,
    performAction: (sequence) =>
      typeAfter(
        sequence,
        sequence.model.configName,
        /^(INIT|SPECIFICATION) .*$/gm,
        insertPause(sequence, " \\* why"),
      ),
  },
  {
    name: "type a typo",
    weight: 2,
    isEnabled: (sequence) => canEdit(sequence) && !findFileWithTypo(sequence),
    performAction(sequence) {
      const { model, random } = sequence;
      return random.chooseItem([true, true, false])
        ? typeAfter(sequence, model.sources.specName, CONJUNCT_LINE, TYPO)
        : typeAfter(sequence, model.configName, CONSTANT_LINE, TYPO);
    },
  },
  {
    name: "delete the typo",
    weight: 20,
    isEnabled: (sequence) => canEdit(sequence) && findFileWithTypo(sequence),
    performAction(sequence) {
      const keys = insertPause(sequence, BACKSPACE.repeat(TYPO.length));
      return typeAfter(sequence, String(findFileWithTypo(sequence)), RegExp(TYPO, "g"), keys);
    },
  },
  {
    name: "set a constant in the form",
    weight: 6,
    isEnabled: canUseForm,
    async performAction(sequence) {
      const { driver, model, random } = sequence;
      const [name, values] = random.chooseItem(Object.entries(model.edits.constants));
      const oldValue = getConstants(model.sources.config)[name];
      const value = random.chooseItem(values.filter((candidate) => candidate !== oldValue));
      sequence.logDetail(`${name} = ${value}`);
      await openForm(sequence);
      const field = driver.page.locator(`#constant-${name}`);
      const type = await field.evaluate((/** @type {HTMLInputElement} */ input) => input.type);
      if (type === "checkbox") await field.click();
      else if (type === "select-one") await field.selectOption(value);
      else await field.fill(value).then(() => driver.page.keyboard.press("Enter"));
      model.setFile(model.configName, setConstants(model.sources.config, { [name]: value }));
    },
  },
  {
    name: "toggle an invariant in the form",
    weight: 4,
    isEnabled: canUseForm,
    async performAction(sequence) {
      const { driver, model, random } = sequence;
      const name = random.chooseItem(model.edits.invariants);
      sequence.logDetail(name);
      await openForm(sequence);
      const checkbox = driver.page.getByRole("checkbox", { name: RegExp(`\\b${name}$`) });
      // The form lists the definitions of a user-provided spec, and may omit the checkbox if the
      // spec has an error.
      if (checkSources(model.sources).verdict === "error" && !(await checkbox.count())) return;
      await checkbox.click();
      const invariants = new Set(getInvariants(model.sources.config));
      if (!invariants.delete(name)) invariants.add(name);
      model.setFile(model.configName, setInvariants(model.sources.config, [...invariants]));
    },
  },
  {
    name: "revert a file",
    weight: 3,
    findControls: (driver) => driver.findButton("Revert", "aside"),
    async performAction({ driver, model, screen }) {
      const name =
        screen.content.panel === "Spec"
          ? await driver.page.getByLabel("File", { exact: true }).inputValue()
          : model.configName;
      const { files } = loadBundledProject(String(model.location.project.bundledModel));
      model.setFile(name, files[name]);
    },
  },
];

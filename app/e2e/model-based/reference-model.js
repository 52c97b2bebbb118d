// The reference model: the expected page state, computed only from the user's actions.
//
// A `Location` is the expected content of one history entry. Notes are not part of history: Back
// restores the sources of an entry, but never an earlier version of a note.
import { setConstants } from "./config-text.js";
import { EDITS, loadBundledProject } from "./projects.js";

/** @typedef {import("./projects.js").Project} Project */
/**
 * @typedef {object} Location
 * @property {Project} project The open project, including the user's edits.
 * @property {string | null} scenario Null until the page has selected a scenario.
 * @property {string} [derivedConfig] The config of a design or a results cell, which is not a file.
 * @property {boolean} [hasImportedTrace] Whether the trace is imported, and so has separate notes.
 * @property {Record<number, number>} noteIds The IDs of the expected notes, by step.
 */

export class ReferenceModel {
  /** @type {Location} */
  location = { project: loadBundledProject("session-delivery"), scenario: null, noteIds: {} };
  /** @type {Map<string, Location>} The expected locations, keyed by history entry key. */
  history = new Map();
  /** @type {Map<string, Location>} The expected locations, keyed by visited URL fragment. */
  locationsByHash = new Map();
  /** @type {(string | null)[]} The text of each note, indexed by ID. Null for a deleted note. */
  notes = [];
  /** @type {Map<string, Record<number, number>>} The last observed note IDs of each trace. */
  noteIdsByTrace = new Map();

  /** Returns whether the project has a spec. False for a trace that was opened without a spec. */
  get hasSpec() {
    return Object.keys(this.location.project.specNames).length > 0;
  }

  get hasPrompt() {
    return this.location.project.choices !== undefined;
  }

  get configName() {
    return `${this.location.scenario}.cfg`;
  }

  /** @returns {import("./command-oracle.js").Sources} */
  get sources() {
    const { project, scenario, derivedConfig } = this.location;
    const specName = project.specNames[scenario ?? ""];
    const config = derivedConfig ?? project.files[this.configName];
    return { specName, spec: project.files[specName], config };
  }

  /**
   * Returns the entry of `EDITS` for the open spec, or undefined if the spec is too large to edit.
   */
  get edits() {
    return EDITS[this.sources.specName];
  }

  /** @param {string} name */
  getFile(name) {
    return name === this.configName ? this.sources.config : this.location.project.files[name];
  }

  /** @param {string} name @param {string} text */
  setFile(name, text) {
    this.location.project.files[name] = text;
    if (name === this.configName) this.location.derivedConfig = undefined;
  }

  /** @param {Project} project @param {string | null} scenario */
  openProject(project, scenario = null) {
    this.location = { project: structuredClone(project), scenario, noteIds: {} };
  }

  /**
   * Opens `project`. Merges `project` into the open project if `project.isDirectory` is false and
   * both projects have a spec with the same file name.
   * @param {Project} project
   */
  dropProject(project) {
    const { files, specNames } = this.location.project;
    if (!project.isDirectory && Object.values(project.specNames).some((name) => name in files)) {
      this.openProject({
        ...project,
        files: { ...files, ...project.files },
        specNames: { ...specNames, ...project.specNames },
      });
    } else {
      this.openProject(project);
    }
  }

  /** @param {string | null} scenario */
  openScenario(scenario) {
    this.openProject(this.location.project, scenario);
  }

  /** @param {import("./projects.js").Design} design */
  openDesign(design) {
    this.openScenario(this.location.scenario);
    this.location.derivedConfig = setConstants(this.sources.config, design.constants);
  }

  /**
   * Removes the expected notes after `step`, where the displayed trace has branched.
   * @param {number} step
   */
  branchAfter(step) {
    const entries = Object.entries(this.location.noteIds);
    this.location.noteIds = Object.fromEntries(entries.filter(([key]) => Number(key) <= step));
  }

  /**
   * Sets the note on `step` to `text`, or deletes the note if `text` is null.
   * @param {number} step
   * @param {string | null} text
   */
  setNote(step, text) {
    const id = this.location.noteIds[step] ?? this.notes.length;
    this.notes[id] = text;
    this.location.noteIds[step] = id;
  }

  /** @param {{ historyKey: string, hash: string }} entry */
  saveHistoryEntry({ historyKey, hash }) {
    const location = structuredClone(this.location);
    this.history.set(historyKey, location);
    this.locationsByHash.set(hash, location);
  }

  /** @param {string} hash A key of `locationsByHash`. */
  restoreLocation(hash) {
    this.location = structuredClone(/** @type {Location} */ (this.locationsByHash.get(hash)));
  }

  /** @param {string} entryKey */
  restoreHistoryEntry(entryKey) {
    const location = this.history.get(entryKey);
    if (!location) throw new Error("The page has added a history entry that no action caused.");
    this.location = structuredClone(location);
  }
}

// The inputs of the test: the bundled models, the specs in `data/`, and the edits to choose from.
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { ROOT, readJson } from "../site.js";

export const DATA_DIRECTORY = `${ROOT}app/e2e/model-based/data`;

/** Makes a spec or a config invalid at the end of a line. */
export const TYPO = " Oops";

/** Matches the path of the archived copy of Lock.tla, which is not model-checked. */
export const ARCHIVED_PATH = /(Archive|duplicate-2)\//;

/** @typedef {{ id: string, title: string, constants: Record<string, string> }} Design */
/**
 * @typedef {object} Project
 * @property {string} [bundledModel] The directory in `public/models` that the project comes from.
 * @property {Record<string, string>} files The text of each file, keyed by base name.
 * @property {Record<string, string>} specNames The spec's file name for each scenario.
 * @property {Design[]} designs
 * @property {boolean} [isDirectory] Whether the project was opened from a directory.
 * @property {Record<string, Project>} [choices] For a project that needs a prompt, the
 *   result of each choice, by a pattern of the choice's label.
 */

/**
 * The allowed edits, keyed by spec file name. Every edit keeps the state space small. Specs without
 * an entry are not edited. `guards` are state predicates that the spec defines before its actions.
 * @type {Record<string, { constants: Record<string, string[]>, invariants: string[], guards: string[] }>}
 */
export const EDITS = {
  "SessionDelivery.tla": {
    constants: {
      Docs: ['{"d1"}', '{"d1", "d2"}'],
      MaxWrites: ["0", "1", "2", "3"],
      MaxLoss: ["0", "1"],
      AllowReset: ["TRUE", "FALSE"],
      Mode: ['"memory"', '"holdings"'],
    },
    invariants: ["TypeOK", "ReconnectConverges", "NoRedundantDelivery"],
    guards: ["Online", "connected", "alive"],
  },
  "Lock.tla": {
    constants: {
      Procs: ["{ann}", "{ann, bob}", "{ann, bob, cyd}"],
      Atomic: ["TRUE", "FALSE"],
      MaxEntries: ["1", "2", "3"],
    },
    invariants: ["TypeOK", "MutualExclusion", "FewEntries"],
    guards: ["Unlocked", "Atomic"],
  },
  "Counter.tla": {
    constants: { Threads: ["{t1}", "{t1, t2}", "{t1, t2, t3}"] },
    invariants: ["TypeOK", "AllCounted"],
    guards: ["Untouched"],
  },
};

/** The scenarios of the large models that have a small state space. */
export const SMALL_SCENARIOS = [
  "Baseline_Mutual",
  "Baseline_RequestSymmetry",
  "Baseline_DuplicateRequests",
  "Reach_Connected",
  "PendingStacks_Current_Small",
];

/** @param {string[]} paths */
export const readFiles = (paths) =>
  Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path, "utf8")]));

/** @param {string} bundledModel */
export const readCatalogue = (bundledModel) =>
  readJson(`public/models/${bundledModel}/catalogue.json`);

/** @param {string} bundledModel @returns {Project} */
export function loadBundledProject(bundledModel) {
  const directory = `${ROOT}public/models/${bundledModel}`;
  const { spec, scenarios, designs } = readCatalogue(bundledModel);
  /** @type {Record<string, string>} */
  const specNames = {};
  for (const { config } of scenarios) specNames[config] = spec;
  const files = readFiles(readdirSync(directory).map((name) => `${directory}/${name}`));
  return { bundledModel, files, specNames, designs };
}

/**
 * @param {Record<string, string>} specNames
 * @param {string[]} paths Relative to `data/`.
 * @returns {Project}
 */
const loadUserProject = (specNames, paths) => ({
  files: readFiles(paths.map((path) => `${DATA_DIRECTORY}/${path}`)),
  specNames,
  designs: [],
});

const LOCK_FILES = ["locks/Lock.tla", "locks/Lock.cfg"];
const COUNTER_FILES = ["counter/Counter.tla", "counter/TwoThreads.cfg"];
const LOCK = loadUserProject({ Lock: "Lock.tla" }, LOCK_FILES);
export const COUNTER = loadUserProject({ TwoThreads: "Counter.tla" }, COUNTER_FILES);
const LOCK_AND_COUNTER = loadUserProject({ ...LOCK.specNames, ...COUNTER.specNames }, [
  ...LOCK_FILES,
  ...COUNTER_FILES,
]);

/**
 * Paths in `data/` to drop together, and the project that must open.
 * @type {{ paths: string[], project: Project }[]}
 */
export const PROJECT_DROPS = [
  { paths: LOCK_FILES, project: LOCK },
  { paths: ["locks"], project: { ...LOCK, isDirectory: true } },
  { paths: ["counter"], project: { ...COUNTER, isDirectory: true } },
  { paths: [...LOCK_FILES, ...COUNTER_FILES], project: LOCK_AND_COUNTER },
  { paths: ["locks", "counter"], project: { ...LOCK_AND_COUNTER, isDirectory: true } },
];

/** @type {Project} */
export const EMPTY_PROJECT = { files: {}, specNames: {}, designs: [] };

const ARCHIVED_LOCK_FILES = ["locks/Archive/Lock.tla", "locks/Lock.cfg"];

/**
 * A drop of two different files named Lock.tla. The prompt quotes the first differing line of each
 * file.
 */
export const DUPLICATE_DROP = {
  paths: [LOCK_FILES[0], ...ARCHIVED_LOCK_FILES],
  project: {
    ...EMPTY_PROJECT,
    isDirectory: true,
    choices: {
      "A lock that": { ...LOCK, isDirectory: true },
      "An archived": { ...loadUserProject(LOCK.specNames, ARCHIVED_LOCK_FILES), isDirectory: true },
    },
  },
};

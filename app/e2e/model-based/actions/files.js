// Actions that drop files and directories on the page.
import { writeFileSync } from "node:fs";
import { test } from "@playwright/test";
import { ROOT } from "../../site.js";
import { checkSources } from "../command-oracle.js";
import {
  COUNTER,
  DATA_DIRECTORY,
  DUPLICATE_DROP,
  EMPTY_PROJECT,
  loadBundledProject,
  PROJECT_DROPS,
  readFiles,
  TYPO,
} from "../projects.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */

const BUNDLED_LOG = `${ROOT}crates/trace-format/tests/data/traces/bundled/SessionDelivery_Memory.log`;

/** @param {Sequence} sequence */
const isLockOpen = ({ model }) => model.sources.specName === "Lock.tla";

/** @param {Sequence} sequence */
const hasSpecTypo = ({ model }) => model.edits && model.sources.spec.includes(TYPO);

/** All results hides the error notices, so this also runs the command. @param {Sequence} sequence */
const hasError = ({ model, screen }) =>
  screen.errors.length > 0 || (model.edits && checkSources(model.sources).verdict === "error");

/**
 * Drops the file at `path` on the page, and adds the file to the reference model's open project.
 * @param {Sequence} sequence
 * @param {string} path
 */
async function addFile({ driver, model }, path) {
  await driver.dropPaths([path]);
  Object.assign(model.location.project.files, readFiles([path]));
}

/**
 * Drops the CLI's log for `sources` on the page.
 * @param {Sequence} sequence
 * @param {import("../command-oracle.js").Sources} sources
 */
function dropLog({ driver }, sources) {
  const path = test.info().outputPath("check.log");
  writeFileSync(path, checkSources(sources).report);
  return driver.dropPaths([path]);
}

/** @type {import("./index.js").Action[]} */
export const FILE_ACTIONS = [
  {
    name: "drop a project",
    weight: 4,
    async performAction(sequence) {
      // The model does not predict which directory a single file is added to.
      const { isDirectory } = sequence.model.location.project;
      const drops = PROJECT_DROPS.filter(({ project }) => project.isDirectory || !isDirectory);
      const { paths, project } = sequence.random.chooseItem(drops);
      sequence.logDetail(paths.join(", "));
      await sequence.driver.dropPaths(paths.map((path) => `${DATA_DIRECTORY}/${path}`));
      sequence.model.dropProject(project);
    },
  },
  {
    name: "drop two specs of one name",
    weight: 1,
    isEnabled: ({ model }) => model.location.project.bundledModel,
    async performAction({ driver, model }) {
      await driver.dropPaths(DUPLICATE_DROP.paths.map((path) => `${DATA_DIRECTORY}/${path}`));
      model.openProject(DUPLICATE_DROP.project);
    },
  },
  {
    name: "resolve the project prompt",
    weight: 30,
    isEnabled: ({ model }) => model.hasPrompt,
    async performAction(sequence) {
      const { driver, model, random } = sequence;
      const [label, project] = random.chooseItem(
        Object.entries(model.location.project.choices ?? {}),
      );
      sequence.logDetail(label);
      await driver.click(driver.findButton(RegExp(label), ".notice.project-prompt"));
      model.openProject(project);
    },
  },
  {
    name: "drop a config",
    weight: 4,
    isEnabled: isLockOpen,
    async performAction(sequence) {
      await addFile(sequence, `${DATA_DIRECTORY}/extras/Lock_Atomic.cfg`);
      sequence.model.location.project.specNames.Lock_Atomic = "Lock.tla";
      sequence.model.openScenario("Lock_Atomic");
    },
  },
  {
    name: "drop a view",
    weight: 4,
    isEnabled: isLockOpen,
    performAction: (sequence) => addFile(sequence, `${DATA_DIRECTORY}/extras/LockView.tla`),
  },
  {
    name: "drop the bundled view",
    weight: 1,
    isEnabled: ({ model }) => model.sources.specName === "SessionDelivery.tla",
    performAction: (sequence) =>
      addFile(sequence, `${ROOT}public/models/session-delivery/SessionDeliveryView.tla`),
  },
  {
    name: "drop the command's log of the open sources",
    weight: 3,
    isEnabled: ({ model }) => model.edits && checkSources(model.sources).verdict === "violated",
    async performAction(sequence) {
      await dropLog(sequence, sequence.model.sources);
      sequence.model.openScenario(null);
      sequence.model.location.hasImportedTrace = true;
    },
  },
  {
    name: "drop the log of a spec that is not open",
    weight: 1,
    isEnabled: ({ model }) => !model.hasPrompt && !("Counter.tla" in model.location.project.files),
    async performAction(sequence) {
      const { "Counter.tla": spec, "TwoThreads.cfg": config } = COUNTER.files;
      await dropLog(sequence, { specName: "Counter.tla", spec, config });
      sequence.model.openProject(EMPTY_PROJECT);
    },
  },
  {
    name: "drop TLC's log of SessionDelivery",
    weight: 2,
    isEnabled: (sequence) =>
      !sequence.model.hasPrompt && (hasSpecTypo(sequence) || !hasError(sequence)),
    async performAction(sequence) {
      const { driver, model } = sequence;
      await driver.dropPaths([BUNDLED_LOG]);
      // A spec that does not parse cannot replay the log, so the bundled spec does.
      const isSpecOpen = model.sources.specName === "SessionDelivery.tla" && !hasSpecTypo(sequence);
      if (isSpecOpen) model.openScenario(null);
      else model.openProject(loadBundledProject("session-delivery"));
      model.location.hasImportedTrace = true;
    },
  },
];

// Computes the expected verdict of a set of sources with `diverge check --json`, memoized by
// content.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../site.js";

const COMMAND = process.env.DIVERGE ?? `${ROOT}target/debug/diverge`;

/**
 * @typedef {object} Sources
 * @property {string} specName A file name, such as `Lock.tla`.
 * @property {string} spec
 * @property {string} config
 */
/**
 * @typedef {object} CheckResult
 * @property {"holds" | "violated" | "deadlock" | "none" | "error"} verdict
 * @property {string} [violated]
 * @property {number} distinct
 * @property {{ states: unknown[], loop?: number }} [trace]
 * @property {string} report The CLI's text output, which the page can open as a log.
 */

/** @type {Map<string, CheckResult>} */
const cachedResults = new Map();

/** @param {Sources} sources @returns {CheckResult} */
function runCommand({ specName, spec, config }) {
  const directory = mkdtempSync(join(tmpdir(), "diverge-oracle-"));
  writeFileSync(join(directory, specName), spec);
  writeFileSync(join(directory, "Oracle.cfg"), config);
  const commandArguments = ["check", "--json", "-config", "Oracle.cfg", specName];
  const child = spawnSync(COMMAND, commandArguments, { cwd: directory, encoding: "utf8" });
  rmSync(directory, { recursive: true });
  if (child.error) throw new Error(`Cannot run ${COMMAND}. Build it, or set $DIVERGE.`);
  return { ...JSON.parse(child.stdout), report: child.stderr };
}

/** @param {Sources} sources */
export function checkSources(sources) {
  const key = JSON.stringify([sources.specName, sources.spec, sources.config]);
  const result = cachedResults.get(key) ?? runCommand(sources);
  cachedResults.set(key, result);
  return result;
}

// Compares the CLI's results on a checkout of tlaplus/Examples with the checkout's manifests, and
// checks that every module parses. Usage: ./dev conformance DIR
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const DIVERGE = fileURLToPath(new URL("../../target/release/diverge", import.meta.url));
/** Models with a longer runtime in their manifest are skipped. */
const MAX_MANIFEST_RUNTIME = "00:01:00";
const MIN_MATCHING_MODELS = 145;
const TIMEOUT_MILLISECONDS = 300_000;
/**
 * The valid exit codes by manifest result. "liveness failure" denotes TLC's exit code 13, which a
 * violated action property also has.
 */
const EXPECTED_EXIT_CODES = {
  success: [0],
  "liveness failure": [13],
  "assumption failure": [10],
  "deadlock failure": [11],
  "safety failure": [12, 13, 14],
};
const UNSUPPORTED_ERROR =
  /^(Diverge (cannot|does not) (check|run the Java override)|Cannot read module|Safety holds, but)/;
const CONFIG_ERROR_EXIT_CODE = 151;

/**
 * @typedef {object} Model
 * @property {string} path
 * @property {string} mode
 * @property {string} runtime
 * @property {keyof typeof EXPECTED_EXIT_CODES} result
 * @property {number} [distinctStates]
 */

/** @param {string} specPath @param {string} configPath */
function runCheck(specPath, configPath) {
  const child = spawnSync(DIVERGE, ["check", "-config", configPath, specPath], {
    cwd: checkoutDirectory,
    encoding: "utf8",
    timeout: TIMEOUT_MILLISECONDS,
    maxBuffer: 1 << 30,
  });
  const output = child.stdout + child.stderr;
  return {
    exitCode: child.status,
    error: output.match(/^Error: (.*)/m)?.[1] ?? String(child.error ?? ""),
    stateCount: Number(output.match(/^\d+ states generated, (\d+) distinct/m)?.[1]),
  };
}

/** @param {string} specPath @param {Model} model @returns {["agrees" | "refused" | "WRONG", string]} */
function compareWithManifest(specPath, { path, result, distinctStates }) {
  const { exitCode, error, stateCount } = runCheck(specPath, path);
  if (UNSUPPORTED_ERROR.test(error)) return ["refused", error];
  if (exitCode === null || !EXPECTED_EXIT_CODES[result].includes(exitCode)) {
    return ["WRONG", `exit code ${exitCode}, but the manifest expects ${result}. ${error}`];
  }
  // For a failing model, `distinctStates` depends on where TLC stopped.
  if (result === "success" && stateCount !== (distinctStates ?? stateCount)) {
    return ["WRONG", `${stateCount} states, but the manifest expects ${distinctStates}`];
  }
  return ["agrees", ""];
}

/** @param {string} suffix */
const findFiles = (suffix) =>
  readdirSync(join(checkoutDirectory, "specifications"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(suffix))
    .map((path) => join("specifications", path))
    .sort();

function checkModels() {
  const counts = { agrees: 0, refused: 0, WRONG: 0 };
  for (const manifestPath of findFiles("manifest.json")) {
    const manifest = JSON.parse(readFileSync(join(checkoutDirectory, manifestPath), "utf8"));
    for (const module of manifest.modules) {
      for (const model of /** @type {Model[]} */ (module.models)) {
        if (model.mode !== "exhaustive search" || model.runtime > MAX_MANIFEST_RUNTIME) continue;
        const [outcome, message] = compareWithManifest(module.path, model);
        counts[outcome] += 1;
        if (message) console.log(`${outcome}: ${model.path}: ${message}`);
      }
    }
  }
  console.log(`${counts.agrees} agree, ${counts.refused} are refused, ${counts.WRONG} are wrong.`);
  return counts.agrees >= MIN_MATCHING_MODELS && counts.WRONG === 0;
}

/**
 * Returns whether every module parses. Checks each module with a config that sets an undeclared
 * constant, and counts the module as parsed if the CLI reports a config error or matches
 * `UNSUPPORTED_ERROR`.
 */
function parseModules() {
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "conformance-"));
  const configPath = join(temporaryDirectory, "Invalid.cfg");
  writeFileSync(configPath, "CONSTANT UndeclaredConstant = 0");
  const modulePaths = findFiles(".tla");
  let parsedCount = 0;
  for (const path of modulePaths) {
    const { exitCode, error } = runCheck(path, configPath);
    if (exitCode === CONFIG_ERROR_EXIT_CODE || UNSUPPORTED_ERROR.test(error)) parsedCount += 1;
    else console.log(`UNPARSED: ${path}: ${error}`);
  }
  rmSync(temporaryDirectory, { recursive: true });
  console.log(`${parsedCount} of ${modulePaths.length} modules parse.`);
  return parsedCount === modulePaths.length;
}

if (process.argv.length !== 3) {
  throw new Error("Expected one argument: the directory of a tlaplus/Examples checkout.");
}
const checkoutDirectory = resolve(process.argv[2]);
process.exitCode = [parseModules(), checkModels()].every(Boolean) ? 0 : 1;

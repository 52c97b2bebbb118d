// Benchmarks the search of configs without violations natively, in Chromium, and with TLC if $TLC
// is set to a TLC command. If $EXAMPLES is the path of a tlaplus/Examples checkout, benchmarks
// `EXAMPLE_CONFIGS` from that checkout instead.
//
// Usage: ./dev bench [liveness | CONFIG...]
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { launchChromium, ROOT, readCatalogues, serveSite } from "../../app/e2e/site.js";
import { formatQuantity, printHeader, printRow } from "./table.js";
import { DIVERGE, measureCommand } from "./timing.js";

const DEFAULT_CONFIGS = [
  "Corrected_Full",
  "PendingStacks_Channel_Small",
  "PendingStacks_Repaired_Small",
  "PendingStacks_Repaired",
];
/** The safety models with at least 100,000 states and a manifest runtime of at most a minute. */
const EXAMPLE_CONFIGS = [
  "Bakery-Boulangerie/MCBakery",
  "Disruptor/Disruptor_MPMC",
  "MultiPaxos-SMR/MultiPaxos_MC_small",
  "NanoBlockchain/MCNanoMedium",
  "SlushProtocol/SlushSmall",
  "TeachingConcurrency/SimpleRegular",
  "btree/btree",
  "dag-consensus/TLCSailfish1",
  "ewd998/EWD998PCal",
  "lamport_mutex/MCLamportMutex",
  "transaction_commit/PaxosCommit",
];
/** The models of `./dev bench liveness`: directory, spec, config and number of distinct states. */
const LIVENESS_MODELS = /** @type {const} */ ([
  ["cf1s-folklore", "cf1s_folklore.tla", "cf1s_folklore", 2_620_786],
  ["CoffeeCan", "CoffeeCan.tla", "CoffeeCan1000Beans", 501_500],
  ["dijkstra-mutex/DijkstraMutex.toolbox/LSpec-model", "MC.tla", "MC", 90_882],
  ["Huang", "Huang.tla", "Huang", 81_256],
  ["MultiCarElevator", "Elevator.tla", "ElevatorLivenessLarge", 50_653],
]);
const MAX_SAMPLES = 5;
const SAMPLING_BUDGET_SECONDS = 30;
const WARMUP_MILLISECONDS = 1000;
/**
 * The state count threshold for two measurements. Memory per state is reported only above the
 * threshold, where fixed overhead is negligible. The first-load time is reported only below the
 * threshold, where WebAssembly tier-up is significant.
 */
const LARGE_STATE_COUNT = 10_000_000;

/** @typedef {{ model: string, directory: string, spec: string, config: string, stateCount: number }} Job */
/** @typedef {{ seconds: number, peakBytes: number }} Measurement */

/** @type {Measurement} */
const NOT_MEASURED = { seconds: Number.NaN, peakBytes: 0 };

/** @param {string} config @returns {Job} */
function createBundledJob(config) {
  for (const [model, { spec, scenarios }] of readCatalogues()) {
    const stateCount = scenarios.find((scenario) => scenario.config === config)?.expect.distinct;
    if (stateCount)
      return { model, directory: `${ROOT}public/models/${model}`, spec, config, stateCount };
  }
  throw new Error(`Unknown config ${config}: expected the name of a bundled scenario that holds.`);
}

/** @param {string} checkout @param {string} name `DIRECTORY/CONFIG`, relative to `specifications`. @returns {Job} */
function createExampleJob(checkout, name) {
  const [model, config] = [dirname(name), basename(name)];
  const directory = resolve(checkout, "specifications", model);
  for (const module of JSON.parse(readFileSync(`${directory}/manifest.json`, "utf8")).modules) {
    for (const { path, distinctStates: stateCount } of module.models) {
      if (path.endsWith(`/${name}.cfg`))
        return { model, directory, spec: basename(module.path), config, stateCount };
    }
  }
  throw new Error(`Unknown config ${name}: ${directory}/manifest.json does not list it.`);
}

/** @param {string} command @param {Job} job @returns {Promise<Measurement>} */
async function measureNativeSearch(command, { directory, spec, config, stateCount }) {
  const commandLine = `${command} -config ${config}.cfg ${spec}`;
  const { exitCode, output, ...measurement } = await measureCommand(commandLine, directory);
  if (exitCode !== 0 || !output.includes(` ${stateCount} distinct states found, 0 `)) {
    throw new Error(`${command} did not find ${stateCount} states in ${config}:\n${output}`);
  }
  return measurement;
}

/**
 * Returns the search time that the web app at `url` reports for `config`, or `NOT_MEASURED` if
 * `config` is too large to check in the browser. If `pageState` is "first load", the time includes
 * WebAssembly tier-up.
 * @param {string} url @param {Job} job @param {"first load" | "open page"} pageState
 */
async function measureBrowser(url, { model, config, stateCount }, pageState) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    if (pageState === "open page") {
      await page.goto(url);
      await page.getByText("found in this tab").waitFor();
      await page.waitForTimeout(WARMUP_MILLISECONDS);
    }
    await page.goto(`${url}#/${model}/${config}`);
    // Polling the page would compete with the search for CPU time.
    await page.waitForTimeout(WARMUP_MILLISECONDS);
    const [notice, verdict] = [page.locator(".notice"), page.locator(".verdict")];
    const finalVerdict = verdict.filter({ hasText: /Holds, |Stopped|Error|Violated/ });
    await notice.or(finalVerdict).first().waitFor({ timeout: 0 });
    if (!(await finalVerdict.count())) {
      const button = notice.getByRole("button", { name: "Check it here" });
      if (!(await button.count())) return NOT_MEASURED;
      await button.click();
    }
    const text = await finalVerdict.innerText({ timeout: 0 });
    const time = text.match(/in this tab in ([\d.]+) (m?s)/);
    if (!time || !text.includes(`Holds, ${stateCount.toLocaleString("en")} `))
      throw new Error(text);
    return { seconds: Number(time[1]) / (time[2] === "ms" ? 1000 : 1), peakBytes: 0 };
  } finally {
    await browser.close();
  }
}

/** @param {Job} job @returns {Promise<Measurement>} */
async function measureTlc(job) {
  if (!process.env.TLC) return NOT_MEASURED;
  const metadataDirectory = mkdtempSync(`${tmpdir()}/tlc-`);
  const measurement = measureNativeSearch(
    `${process.env.TLC} -workers 1 -metadir ${metadataDirectory}`,
    job,
  );
  return measurement.finally(() => rmSync(metadataDirectory, { recursive: true, force: true }));
}

/**
 * Calls `takeSample` until `MAX_SAMPLES` or `SAMPLING_BUDGET_SECONDS` is reached, and returns the
 * sample with the median time.
 * @param {() => Promise<Measurement>} takeSample
 */
async function measureMedian(takeSample) {
  const samples = [];
  let elapsedSeconds = 0;
  while (samples.length < MAX_SAMPLES && elapsedSeconds < SAMPLING_BUDGET_SECONDS) {
    const sample = await takeSample();
    samples.push(sample);
    elapsedSeconds += sample.seconds;
  }
  return samples.sort((a, b) => a.seconds - b.seconds)[Math.floor(samples.length / 2)];
}

/** @param {Job[]} jobs */
async function benchmarkBundledModels(jobs) {
  const site = await serveSite();
  printHeader([
    ...["Config", "States", "TLC", "1 thread", "against TLC", "2 threads", "against 1"],
    ...["Chromium", "against native", "First load", "Per state", "Bytes per state"],
  ]);
  for (const job of jobs) {
    const singleThreadResult = await measureMedian(() =>
      measureNativeSearch(`${DIVERGE} -workers 1`, job),
    );
    const twoThreadResult = await measureMedian(() =>
      measureNativeSearch(`${DIVERGE} -workers 2`, job),
    );
    const browserResult = await measureMedian(() => measureBrowser(site.url, job, "open page"));
    const firstLoad =
      job.stateCount > LARGE_STATE_COUNT
        ? undefined
        : await measureMedian(() => measureBrowser(site.url, job, "first load"));
    const tlc = await measureMedian(() => measureTlc(job));
    const peakBytes =
      job.stateCount > LARGE_STATE_COUNT
        ? Math.max(singleThreadResult.peakBytes, twoThreadResult.peakBytes)
        : 0;
    printRow([
      `\`${job.config}\``,
      job.stateCount.toLocaleString("en"),
      formatQuantity(tlc.seconds, "s"),
      formatQuantity(singleThreadResult.seconds, "s"),
      formatQuantity(tlc.seconds / singleThreadResult.seconds, "×"),
      formatQuantity(twoThreadResult.seconds, "s"),
      formatQuantity(singleThreadResult.seconds / twoThreadResult.seconds, "×"),
      formatQuantity(browserResult.seconds, "s"),
      formatQuantity(browserResult.seconds / singleThreadResult.seconds, "×"),
      formatQuantity(firstLoad?.seconds ?? Number.NaN, "s"),
      formatQuantity((singleThreadResult.seconds / job.stateCount) * 1e6, "µs"),
      formatQuantity(peakBytes / job.stateCount || Number.NaN, "B"),
    ]);
  }
  site.close();
}

/** @param {Job[]} jobs */
async function benchmarkExamples(jobs) {
  printHeader(["Config", "States", "TLC", "1 thread", "against TLC"]);
  let ratioProduct = 1;
  for (const job of jobs) {
    const singleThreadResult = await measureMedian(() =>
      measureNativeSearch(`${DIVERGE} -workers 1`, job),
    );
    const tlc = await measureMedian(() => measureTlc(job));
    const ratio = tlc.seconds / singleThreadResult.seconds;
    ratioProduct *= ratio;
    const timeCells = [tlc, singleThreadResult].map(({ seconds }) => formatQuantity(seconds, "s"));
    printRow([
      `\`${job.config}\``,
      job.stateCount.toLocaleString("en"),
      ...timeCells,
      formatQuantity(ratio, "×"),
    ]);
  }
  printRow(["Geometric mean", "", "", "", formatQuantity(ratioProduct ** (1 / jobs.length), "×")]);
}

const [checkout, configNames] = [process.env.EXAMPLES, process.argv.slice(2)];
if (configNames[0] === "liveness") {
  if (!checkout) throw new Error("Expected $EXAMPLES to name a checkout of tlaplus/Examples.");
  await benchmarkExamples(
    LIVENESS_MODELS.map(([model, spec, config, stateCount]) => {
      const directory = resolve(checkout, "specifications", model);
      return { model, directory, spec, config, stateCount };
    }),
  );
} else if (checkout) {
  await benchmarkExamples(
    (configNames.length ? configNames : EXAMPLE_CONFIGS).map((name) =>
      createExampleJob(checkout, name),
    ),
  );
} else {
  await benchmarkBundledModels(
    (configNames.length ? configNames : DEFAULT_CONFIGS).map(createBundledJob),
  );
}

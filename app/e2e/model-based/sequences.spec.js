// The model-based test: one random sequence of actions for each seed.
// $SEEDS is a seed or an inclusive range, such as `100-199`. $ACTIONS is a sequence's length.
import { test } from "./fixtures.js";
import { Random } from "./random.js";
import { Sequence } from "./sequence.js";

const SEEDS = process.env.SEEDS ?? "1-4";
const ACTION_COUNT = Number(process.env.ACTIONS ?? 15);
const TIMEOUT_MILLISECONDS_PER_ACTION = 60_000;

const range = SEEDS.match(/^(\d+)(?:-(\d+))?$/);
if (!range) throw new Error(`Invalid $SEEDS "${SEEDS}": expected a number, or a range as in 1-50.`);

test.describe.configure({ mode: "parallel" });

for (let seed = Number(range[1]); seed <= Number(range[2] ?? range[1]); seed++) {
  test(`the page follows the reference model with seed ${seed}`, async ({
    browser,
    site,
    replica,
  }, info) => {
    test.setTimeout(ACTION_COUNT * TIMEOUT_MILLISECONDS_PER_ACTION);
    const sequence = await Sequence.create(browser, new Random(seed), replica);
    replica.pageErrors = [];
    try {
      await sequence.run(site, ACTION_COUNT);
      if (sequence.layoutFaults.size > 0) throw new Error("Content is clipped or overlapping.");
    } catch (error) {
      // A screenshot of a crashed page fails, and that error must not replace the report.
      await Promise.allSettled([
        sequence.driver.saveScreenshot(info.outputPath("page.png")),
        replica.saveScreenshot(info.outputPath("replica.png")),
      ]);
      const report = [
        `Seed ${seed} fails. Its actions:`,
        ...sequence.log.map((line, index) => `  ${index}. ${line}`),
        ...[...sequence.layoutFaults].map(([fault, index]) => `After action ${index}, at ${fault}`),
        `To reproduce: ACTIONS=${ACTION_COUNT} ./dev model-test ${seed}`,
        `Screenshots: ${info.outputDir}`,
      ];
      throw new Error(report.join("\n"), { cause: error });
    } finally {
      await sequence.driver.page.close();
    }
  });
}

// Measures the latency of interactions with the page, in Chromium. Usage: ./dev bench page
import { launchChromium, serveSite } from "../../app/e2e/site.js";
import { printHeader, printRow } from "./table.js";

const SCENARIOS = [
  "homies/Baseline_QuiescentMutual_NoCrash",
  "pending-stacks/PendingStacks_ChannelIntended_Small",
];
const INPUT_INTERVAL_MILLISECONDS = 150;

/** @typedef {import("../../app/e2e/site.js").Page} Page */

/**
 * Returns the milliseconds from dispatching `key` on `target` until the text of `selector` has
 * changed and layout is complete. Runs in the browser context.
 * @param {{ key: string, selector: string, target: string }} options @returns {Promise<number>}
 */
function measureKeyLatency({ key, selector, target }) {
  const readText = () => document.querySelector(selector)?.textContent;
  const [oldText, startTime] = [readText(), performance.now()];
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (readText() === oldText) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now() - startTime);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    document.querySelector(target)?.dispatchEvent(event);
  });
}

/**
 * Returns, for each step of the trace, the milliseconds from the key press until the text of
 * `selector` changes.
 * @param {Page} page
 * @param {string} selector
 */
async function measureStepLatencies(page, selector) {
  const times = [];
  await page.keyboard.press("Home");
  for (
    let remainingCount = (await page.locator(".column").count()) - 1;
    remainingCount > 0;
    remainingCount--
  ) {
    await page.waitForTimeout(INPUT_INTERVAL_MILLISECONDS);
    times.push(
      await page.evaluate(measureKeyLatency, { key: "ArrowRight", selector, target: "body" }),
    );
  }
  return times;
}

/**
 * Expands six graph nodes that are not on the trace, and returns each latency in milliseconds.
 * @param {Page} page
 */
async function measureExpansionLatencies(page) {
  const times = [];
  await page.getByRole("application").focus();
  await page.keyboard.press("ArrowRight");
  for (let remainingCount = 6; remainingCount > 0; remainingCount--) {
    await page.keyboard.press("ArrowDown");
    await page.waitForTimeout(INPUT_INTERVAL_MILLISECONDS);
    const options = { key: "Enter", selector: ".viewport", target: "[role=application]" };
    times.push(await page.evaluate(measureKeyLatency, options));
  }
  return times;
}

/**
 * Dispatches 60 wheel events on the graph, and returns the frame intervals in milliseconds. Runs in
 * the browser context.
 * @returns {Promise<number[]>}
 */
async function measureZoomFrames() {
  const graph = document.querySelector("[role=application]");
  const times = [];
  const { x, y } = /** @type {Element} */ (graph).getBoundingClientRect();
  for (
    let remainingCount = 60, previousTime = await new Promise(requestAnimationFrame);
    remainingCount > 0;
    remainingCount--
  ) {
    graph?.dispatchEvent(
      new WheelEvent("wheel", { deltaY: -10, clientX: x + 200, clientY: y + 300 }),
    );
    const currentTime = await new Promise(requestAnimationFrame);
    times.push(currentTime - previousTime);
    previousTime = currentTime;
  }
  return times;
}

/** @param {string} label @param {number[]} times */
function printLatencies(label, times) {
  const sortedTimes = times.toSorted((a, b) => a - b).map((time) => `${time.toFixed(0)} ms`);
  printRow([label, sortedTimes[sortedTimes.length >> 1] ?? "none", sortedTimes.at(-1) ?? "none"]);
}

const [site, browser] = [await serveSite(), await launchChromium()];
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
page.setDefaultTimeout(60_000);

/** @param {string} route @param {string | RegExp} readyText Appears when the page has loaded. */
async function openRoute(route, readyText) {
  await page.goto(`${site.url}#/${route}`);
  await page.getByText(readyText).first().waitFor({ state: "attached" });
}

printHeader(["What", "Median", "Worst"]);
/** @type {Record<string, number[]>} */
const times = { step: [], explanation: [], enabledSteps: [], neighbours: [] };
for (const scenario of SCENARIOS) {
  await openRoute(`${scenario}?step=1`, "counterexample ends");
  times.step.push(...(await measureStepLatencies(page, ".step-description")));
  await openRoute(`${scenario}?step=1&zoom=around`, /from a violation/);
  times.neighbours.push(...(await measureExpansionLatencies(page)));
  await openRoute(`${scenario}?panel=why`, "found in this tab");
  times.explanation.push(...(await measureStepLatencies(page, ".explanation-panel")));
  await openRoute(`${scenario}?panel=steps`, "found in this tab");
  times.enabledSteps.push(...(await measureStepLatencies(page, ".next-steps")));
}
printLatencies("A step is drawn", times.step);
printLatencies("Why is filled in", times.explanation);
printLatencies("The enabled steps are listed", times.enabledSteps);
printLatencies("A node's neighbours appear", times.neighbours);

await openRoute("homies/Corrected_Full?zoom=every", "All 260,784 states");
await page.getByRole("button", { name: "Draw the first depths" }).click();
await page.waitForTimeout(1000);
printLatencies("A frame while zooming the canvas", await page.evaluate(measureZoomFrames));

const checkTimes = [];
const graphTimes = [];
for (let remainingCount = 5; remainingCount > 0; remainingCount--) {
  await openRoute("session-delivery?panel=about", "found in this tab");
  await openRoute("homies/Corrected_Full?panel=about", "checked in this tab");
  checkTimes.push(Number((await page.locator(".verdict").innerText()).match(/in (\d+) ms/)?.[1]));
  graphTimes.push(
    await page.evaluate(async () => {
      const startTime = performance.now();
      /** @type {HTMLElement | null} */ (document.querySelector(".tabs button"))?.click();
      while (!document.querySelector(".coverage")?.textContent?.startsWith("All")) {
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - startTime;
    }),
  );
}
printLatencies("The check of `Corrected_Full`", checkTimes);
printLatencies("Its grouped graph", graphTimes);

await openRoute("homies/Baseline_Holds", "Check it here");
const longTasks = await page.evaluateHandle(() => {
  const durations = /** @type {number[]} */ ([]);
  new PerformanceObserver((list) =>
    durations.push(...list.getEntries().map((entry) => entry.duration)),
  ).observe({ type: "longtask" });
  return durations;
});
await page.getByRole("button", { name: "Check it here" }).click();
printLatencies(
  "A step during the search of `Baseline_Holds`",
  await measureStepLatencies(page, ".step-description"),
);
await page.getByText("checked in this tab").waitFor();
printLatencies("Main-thread tasks over 50 ms during it", await longTasks.jsonValue());

await browser.close();
site.close();

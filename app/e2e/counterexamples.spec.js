// Checks each violating config in the browser, steps through the counterexample, and asserts the
// final screen.
import { expect } from "@playwright/test";
import {
  getButton,
  getStepDescription,
  getVerdict,
  LONG_SEARCH_TIMEOUT,
  readRows,
  test,
} from "./fixtures.js";
import { readCatalogues, readJson } from "./site.js";

const ONLY_A_LISTS_B = {
  "a homies": ["[disagrees] Rider B | Homie"],
  "b homies": ["[missing] Rider A is not here"],
};
const ONLY_B_LISTS_A = {
  "a homies": ["[missing] Rider B is not here"],
  "b homies": ["[disagrees] Rider A | Homie"],
};
const createMutualRows = (signPrefix = "") => ({
  "a homies": [`${signPrefix}Rider B | Homie`],
  "b homies": [`${signPrefix}Rider A | Homie`],
});
const SKIPPED_PUSH_SCREEN = {
  banner: "The reconnect left the phone out of date",
  rows: {
    held: ["[disagrees] Document d1 | No copy", "Document d2 | No copy"],
    believed: ["[disagrees] Document d1 | Version 1", "Document d2 | No copy"],
  },
};

// Configs whose search is large enough to require confirmation.
const LARGE_CONFIGS = ["PendingStacks_IdentityWriterForm"];

const EXPECTED_FINAL_SCREENS = {
  Baseline_QuiescentMutual_NoCrash: {
    banner: "The phones disagree, for good",
    rows: ONLY_B_LISTS_A,
  },
  Baseline_Mutual: { banner: "The phones disagree, for now", rows: ONLY_A_LISTS_B },
  Baseline_QuiescentMutual_Crash: { banner: "The phones disagree, for good", rows: ONLY_A_LISTS_B },
  Baseline_GhostAcceptance: { banner: "Ghost acceptance", rows: ONLY_A_LISTS_B },
  Baseline_Resurrect: { banner: "Resurrected friendship", rows: ONLY_B_LISTS_A },
  Baseline_RequestSymmetry: {
    banner: "The phones disagree, for good",
    rows: {
      "a requests": ["[disagrees] Rider B | Wants to be homies"],
      "b requests": ["[missing] No request to Rider A"],
    },
  },
  Baseline_DuplicateHomies: {
    banner: "Duplicate homie",
    rows: {
      "a homies": ["[disagrees] Rider B | Homie", "[see the note] Rider B | Homie | duplicate"],
    },
  },
  Baseline_DuplicateRequests: {
    banner: "Duplicate request",
    rows: {
      "a requests": [
        "[disagrees] Rider B | Wants to be homies",
        "[see the note] Rider B | Wants to be homies | duplicate",
      ],
    },
  },
  Corrected_Tx_Resurrect: {
    banner: "Resurrected friendship",
    rows: createMutualRows("[see the note] "),
  },
  Reach_Connected: { banner: "✓ This state shows “Riders can connect”", rows: createMutualRows() },
  Reach_Reconnect: {
    banner: "✓ This state shows “Riders can reconnect”",
    rows: createMutualRows(),
  },
  Liveness_Baseline: { banner: "The phones disagree, for good", rows: ONLY_A_LISTS_B },
  Liveness_Retry: { banner: "this run never takes them", rows: ONLY_A_LISTS_B },
  PendingStacks_Current: {
    banner: /saw\s*s1\.1\s*was\s*missed write: s2\.1\s*s1\.1/,
    rows: {
      "s1 paths": ["p1 | s1.1 pending | s1.2 pending", "p2"],
      "s1 stack": [
        "s1.1 | writes p1 | accepted, awaits the log",
        "[disagrees] s1.2 | read p1, writes p1 | accepted, awaits the log",
      ],
      "s2 stack": ["[disagrees] s2.1 | writes p1 | accepted, awaits the log"],
      "s1 lag": ["s1 is 3 behind"],
    },
  },
  PendingStacks_ChannelIntended: {
    banner: /saw\s*s2\.1\s*was\s*missed write: s1\.1\s*s2\.1/,
    rows: {
      "s2 paths": ["p1 | s2.1 pending | s2.2 pending", "p2"],
      "s1 stack": ["[disagrees] s1.1 | writes p1 | no verdict yet"],
      "s2 stack": [
        "s2.1 | writes p1 | no verdict yet",
        "[disagrees] s2.2 | read p1, writes p1 | no verdict yet",
      ],
    },
  },
  PendingStacks_IdentityWriterForm: {
    banner: "Under elision that is no bug",
    rows: {
      "s2 paths": ["p1 | s1.1 = a confirmed | s2.1 = a pending | s2.2 = a pending", "p2"],
    },
  },
  SessionDelivery_Memory: SKIPPED_PUSH_SCREEN,
  SessionDelivery_LivenessMemory: {
    ...SKIPPED_PUSH_SCREEN,
    // Step 4 is the reconnect action. The last frame is the disconnect action that closes the
    // cycle.
    step: 4,
  },
  SessionDelivery_MemoryFull: {
    banner: "Redundant delivery",
    rows: { held: ["Document d1 | Version 1", "Document d2 | No copy"] },
  },
};

for (const [model, { scenarios }] of readCatalogues()) {
  for (const { config, expect: expectedResult } of scenarios) {
    if (expectedResult.verdict !== "violated") continue;

    test(config, async ({ page, openRoute }) => {
      const expectedScreen = EXPECTED_FINAL_SCREENS[config.replace(/_Small$/, "")];
      const { trace_states: stateCount, loop_start: loopStart } = expectedResult;
      // The step that closes a cycle is an additional frame.
      const hasCycle = loopStart < stateCount;
      const frameCount = stateCount + (hasCycle ? 1 : 0);
      // Blocks requests for the trace that the CLI recorded, so that the in-browser search must
      // produce frames equal to `recordedFrames`.
      const recordedFrames = readJson(`traces/${model}/${config}.itf.json`)["#meta"].diverge.frames;
      await page.route("**/*.itf.json", (route) => route.abort());
      await openRoute(`#/${model}/${config}?step=1&panel=state`);
      if (LARGE_CONFIGS.includes(config)) await getButton(page, "Check it here").click();
      await expect(getVerdict(page)).toContainText("found in this tab", {
        timeout: LONG_SEARCH_TIMEOUT,
      });
      await expect(getVerdict(page)).toContainText(expectedResult.invariant);

      for (let step = 1; step < frameCount; step++) {
        await expect(getStepDescription(page)).toContainText(`${step} of ${frameCount}.`);
        await expect(page.locator(".violation-message")).toHaveCount(0);
        await getButton(page, "Next step").click();
        await expect(getStepDescription(page)).toContainText(recordedFrames[step].step.says);
        await expect(page.locator(".tree .legend code")).toHaveText(recordedFrames[step].action);
      }

      await expect(getStepDescription(page)).toContainText(`${frameCount} of ${frameCount}.`);
      await expect(page.locator(".violation-message")).toHaveCount(loopStart ? 0 : 1);
      if (loopStart) {
        const loopLabel = hasCycle ? "In the loop" : "stops here for ever";
        await expect(page.locator(".loop-chip")).toContainText(loopLabel);
      }
      if (expectedScreen.step) await getButton(page, `Step ${expectedScreen.step}`).click();
      await expect(page.locator(".banners")).toContainText(expectedScreen.banner);
      for (const [section, expectedRows] of Object.entries(expectedScreen.rows)) {
        expect(await readRows(page, section), section).toEqual(expectedRows);
      }
    });
  }
}

test("a liveness scenario is labelled as an addition, and holds under its fix", async ({
  page,
  openRoute,
}) => {
  await openRoute("#/session-delivery/SessionDelivery_LivenessHoldings?panel=about");
  await expect(page.locator(".about")).toContainText("Our addition, not Common Tools'.");
  await page.getByTitle("Scenario", { exact: true }).click();
  const scenarios = page.getByRole("navigation", { name: "Scenario" }).getByRole("link");
  await scenarios.filter({ hasText: /loops for ever.*Our addition/ }).click();
  await expect(getVerdict(page)).toContainText("Violated: A phone that keeps reconnecting");
  await page.getByTitle("Design", { exact: true }).click();
  await page.getByRole("navigation", { name: "Design" }).getByText("Declare holdings").click();
  await expect(getVerdict(page)).toContainText("Holds, 2,164 states");
});

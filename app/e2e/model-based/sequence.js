// Runs one seed's sequence of actions on the page and on the reference model.
import { expect } from "@playwright/test";
import { ACTIONS } from "./actions/index.js";
import { Driver } from "./driver.js";
import { checkInvariants } from "./invariants.js";
import { VIEWPORTS } from "./layout.js";
import { ReferenceModel } from "./reference-model.js";

/** @typedef {import("./random.js").Random} Random */
/** @typedef {import("./replica.js").Replica} Replica */
/** @typedef {import("./screen.js").Screen} Screen */

export class Sequence {
  model = new ReferenceModel();
  /** @type {string[]} One log line for each performed action. */
  log = [];
  /** @type {Map<string, number>} Maps each fault to the `log` index of its first occurrence. */
  layoutFaults = new Map();
  /** @type {Set<string>} The memoization keys of `checkListedSources`. */
  checkedListings = new Set();
  /** The screen before the current action. */
  screen = /** @type {Screen} */ ({});

  /**
   * @param {import("@playwright/test").Browser} browser @param {Random} random
   * @param {Driver} driver The page under test. @param {Replica} replica
   */
  constructor(browser, random, driver, replica) {
    this.browser = browser;
    this.random = random;
    this.driver = driver;
    this.replica = replica;
  }

  /** @param {import("@playwright/test").Browser} browser @param {Random} random @param {Replica} replica */
  static async create(browser, random, replica) {
    const driver = await Driver.create(browser, random.chooseItem(VIEWPORTS));
    return new Sequence(browser, random, driver, replica);
  }

  /**
   * Appends `detail` to the current action's entry in `this.log`.
   * @param {string} detail
   */
  logDetail(detail) {
    this.log[this.log.length - 1] += ` | ${detail}`;
  }

  /**
   * Waits until the page is idle, and saves `model.location` under the key of the current history
   * entry.
   */
  async synchronizeModel() {
    const screen = await this.driver.readScreen();
    const { location } = this.model;
    location.scenario ??= screen.scenario.split("/").at(-1) ?? "";
    const scenarios = Object.keys(location.project.specNames);
    if (this.model.hasSpec) {
      expect(scenarios, "The open scenario is one of the project's").toContain(location.scenario);
    }
    this.model.saveHistoryEntry(screen);
    return screen;
  }

  async #performRandomAction() {
    for (;;) {
      const action = this.random.chooseWeighted(ACTIONS);
      if (action.isEnabled && !(await action.isEnabled(this))) continue;
      const controls = action.findControls?.(this.driver).filter({ visible: true });
      const controlCount = (await controls?.count()) ?? 1;
      if (controlCount === 0) continue;
      this.log.push(action.name);
      if (controls) {
        const control = controls.nth(this.random.nextInteger(controlCount));
        this.logDetail(`click "${(await control.textContent())?.trim().slice(0, 60)}"`);
        await this.driver.click(control);
      }
      return action.performAction?.(this);
    }
  }

  /** @param {string} siteUrl @param {number} actionCount */
  async run(siteUrl, actionCount) {
    const scenario = this.random.chooseItem(Object.keys(this.model.location.project.specNames));
    const hash = `#/session-delivery/${scenario}`;
    this.log.push(`open ${hash} at ${this.driver.page.viewportSize()?.width} px`);
    this.model.openScenario(scenario);
    await this.driver.page.goto(siteUrl + hash);
    this.screen = await this.synchronizeModel();
    for (let index = 0; index < actionCount; index++) {
      await this.#performRandomAction();
      this.screen = await this.synchronizeModel();
      await checkInvariants(this, this.screen);
      this.model.saveHistoryEntry(this.screen);
    }
  }
}

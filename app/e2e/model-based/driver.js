// Drives one page through user input events. Each method returns when the page is idle.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect } from "@playwright/test";
import { installTracker, waitUntilIdle } from "./idle.js";
import { installModuleCache } from "./module-cache.js";
import { ARCHIVED_PATH } from "./projects.js";
import { readScreen } from "./screen.js";

/** @typedef {import("@playwright/test").Locator} Locator */

/**
 * Combines both installers in one script, because Playwright does not define the execution order of
 * separate init scripts.
 */
export const INIT_SCRIPT = `(${installModuleCache})(); (${installTracker})();`;

/**
 * The timeout of a Playwright action. Controls are located only in an idle page, so the timeout
 * only needs to cover delays from high CPU load.
 */
const ACTION_TIMEOUT_MILLISECONDS = 15_000;

/** @param {string[]} paths The Spec panel's files. @param {string} name A base name. */
export function findFileIndex(paths, name) {
  const index = paths.findIndex((path) => basename(path) === name && !ARCHIVED_PATH.test(path));
  expect(index, `The Spec panel lists ${name} among ${paths}`).not.toBe(-1);
  return index;
}

export class Driver {
  /** @type {string[]} Uncaught errors, which include panics. */
  pageErrors = [];

  /** @param {import("@playwright/test").Page} page */
  constructor(page) {
    this.page = page;
    this.frame = page.mainFrame();
    page.setDefaultTimeout(ACTION_TIMEOUT_MILLISECONDS);
    page.on("pageerror", (error) => this.pageErrors.push(error.message));
  }

  /**
   * Opens a page in a new browser context.
   * @param {import("@playwright/test").Browser} browser @param {{ width: number, height: number }} viewport
   */
  static async create(browser, viewport) {
    const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
    await page.addInitScript(INIT_SCRIPT);
    return new Driver(page);
  }

  async readScreen() {
    await waitUntilIdle(this.frame);
    return readScreen(this.frame);
  }

  /** @param {string | RegExp} name @param {string} scope A selector. */
  findButton(name, scope = "body") {
    return this.page.locator(scope).getByRole("button", { name, exact: true, disabled: false });
  }

  /** @param {Locator} control */
  async click(control) {
    await control.click();
    await waitUntilIdle(this.frame);
  }

  /** Clicks `control`, and returns the bytes of the download. @param {Locator} control */
  async downloadFile(control) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(control)]);
    return readFileSync(await download.path());
  }

  /** @param {string} name */
  openPanel(name) {
    return this.click(this.findButton(name, ".tabs"));
  }

  /**
   * Selects the file with the base name `name` in the Spec panel.
   * @param {string} name A base name.
   */
  async selectFile(name) {
    const select = this.page.locator('select[aria-label="File"]');
    const index = findFileIndex(await select.locator("option").allTextContents(), name);
    await select.selectOption({ index });
    await waitUntilIdle(this.frame);
  }

  /**
   * Drags the files or directories at `paths` from the file system onto the page.
   * @param {string[]} paths
   */
  async dropPaths(paths) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await session.send("Input.dispatchDragEvent", { type, x: 5, y: 5, data });
    }
    await session.detach();
    await waitUntilIdle(this.frame);
  }

  /** @param {string} path */
  async saveScreenshot(path) {
    await this.page.screenshot({ path, fullPage: true });
  }
}

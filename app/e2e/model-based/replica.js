// A second copy of the page, for the checks that click, resize or reload.
//
// The replica runs in a hidden iframe of a host page that all seeds share. The iframe can be
// resized without resizing the window, and is never painted. The host page retains the compiled
// WebAssembly modules.
import { findFileIndex, INIT_SCRIPT } from "./driver.js";
import { waitUntilIdle } from "./idle.js";
import { readScreen } from "./screen.js";

/** @typedef {{ local: object, session: object, history: unknown }} StoredData */

/** @type {StoredData} */
export const EMPTY_STORAGE = { local: {}, session: {}, history: null };

export class Replica {
  /** @type {string[]} Uncaught errors, which include panics. */
  pageErrors = [];

  /** @param {import("@playwright/test").Page} host */
  constructor(host) {
    this.host = host;
    this.frame = host.mainFrame().childFrames()[0];
    host.on("pageerror", (error) => this.pageErrors.push(error.message));
  }

  /** @param {import("@playwright/test").Browser} browser @param {string} siteUrl */
  static async create(browser, siteUrl) {
    const host = await browser.newPage({ reducedMotion: "reduce" });
    await host.addInitScript(INIT_SCRIPT);
    await host.goto(`${siteUrl}models/index.json`);
    await host.evaluate(() => {
      const iframe = Object.assign(document.createElement("iframe"), { src: location.href });
      iframe.style.cssText = "position: absolute; inset: 0; border: 0; visibility: hidden";
      document.body.replaceChildren(iframe);
      return new Promise((resolve) => iframe.addEventListener("load", resolve));
    });
    return new Replica(host);
  }

  /** @param {{ width: number, height: number }} viewport */
  resizeViewport(viewport) {
    return this.host.evaluate((size) => {
      Object.assign(document.querySelector("iframe") ?? {}, size);
    }, viewport);
  }

  /**
   * Replaces the browser storage with `storage`, loads `url` as a new document, and returns the
   * resulting `Screen`.
   * @param {string} url @param {StoredData} storage
   */
  async loadUrl(url, storage) {
    await this.host.evaluate(
      ({ url, storage }) => {
        const iframe = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
        localStorage.clear();
        sessionStorage.clear();
        Object.assign(localStorage, storage.local);
        Object.assign(sessionStorage, storage.session);
        iframe.contentWindow?.history.replaceState(storage.history, "", url);
        iframe.contentWindow?.location.reload();
        return new Promise((resolve) => iframe.addEventListener("load", resolve, { once: true }));
      },
      { url, storage },
    );
    return this.readScreen();
  }

  async readScreen() {
    await waitUntilIdle(this.frame);
    return readScreen(this.frame);
  }

  /**
   * Returns the text of each match of `selector`. A locator would inject a script on each load.
   * @param {string} selector
   */
  readTexts(selector) {
    return this.frame.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)].map((element) =>
          element instanceof HTMLInputElement ? element.value : element.textContent,
        ),
      selector,
    );
  }

  /**
   * Clicks the first match of `selector` whose text matches `textPattern`, without pointer events
   * or scrolling.
   * @param {string} selector @param {string} textPattern A regular expression.
   */
  async click(selector, textPattern) {
    await this.frame.evaluate(
      ({ selector, textPattern }) => {
        const elements = [...document.querySelectorAll(selector)];
        const element = elements.find(({ textContent }) => textContent.trim().match(textPattern));
        if (!(element instanceof HTMLElement)) {
          throw new Error(`No element matches ${selector} and /${textPattern}/.`);
        }
        element.click();
      },
      { selector, textPattern },
    );
    await waitUntilIdle(this.frame);
  }

  /**
   * Returns the text that the Spec panel displays for the file with the base name `name`.
   * @param {string} name A base name.
   */
  async readListing(name) {
    const index = findFileIndex(await this.readTexts('[aria-label="File"] option'), name);
    await this.frame.evaluate((selectedIndex) => {
      const select = document.querySelector('[aria-label="File"]');
      Object.assign(select ?? {}, { selectedIndex });
      select?.dispatchEvent(new Event("change", { bubbles: true }));
    }, index);
    await waitUntilIdle(this.frame);
    return (await this.readTexts(".listing > div")).join("\n");
  }

  /** Returns the share link, and does not close the Share dialog. */
  async readShareLink() {
    await this.click("header button", "^Share$");
    return (await this.readTexts('[aria-label="Link"]'))[0];
  }

  /**
   * Drops a file with the given `name` and `text` on the page, and returns the resulting `Screen`.
   * @param {string} name
   * @param {string} text
   */
  async dropFile(name, text) {
    await this.frame.evaluate(
      ({ name, text }) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      { name, text },
    );
    return this.readScreen();
  }

  /** @param {string} path */
  async saveScreenshot(path) {
    const style = "iframe { visibility: visible !important }";
    await this.host.locator("iframe").screenshot({ path, style });
  }
}

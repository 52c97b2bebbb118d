// Actions for share links, exports and restoring saved work.
import { expect } from "@playwright/test";
import { checkSources } from "../command-oracle.js";
import { Driver } from "../driver.js";
import { checkLayout, readNotes } from "../invariants.js";
import { VIEWPORTS } from "../layout.js";
import { EMPTY_STORAGE } from "../replica.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */

const WORK_KEY_PREFIX = "diverge.1.work:";

/** @param {Driver} driver */
const findShareButton = (driver) => driver.findButton("Share", "header");

/**
 * Downloads the export in `format`, closes the Share dialog, and returns the downloaded bytes.
 * @param {Sequence} sequence
 * @param {string} format
 */
async function downloadExport(sequence, format) {
  const { driver } = sequence;
  sequence.logDetail(format);
  const bytes = await driver.downloadFile(
    driver.findButton("Download", `.export:has-text("${format}")`),
  );
  await driver.click(driver.findButton("Close", "dialog"));
  return bytes;
}

/** Runs in the page. Sets `exportedSlide` to a promise of the text in the next image that is rasterized. */
function interceptSlide() {
  const { decode } = HTMLImageElement.prototype;
  /** @type {any} */ (window).exportedSlide = new Promise((resolve) => {
    HTMLImageElement.prototype.decode = function () {
      HTMLImageElement.prototype.decode = decode;
      const svgText = decodeURIComponent(this.src.slice(this.src.indexOf(",") + 1));
      const image = new DOMParser().parseFromString(svgText, "image/svg+xml");
      /** @param {string} selector */
      const readText = (selector) => image.querySelector(selector)?.textContent ?? null;
      resolve({ description: readText(".step-description"), note: readText(".note") });
      return decode.call(this);
    };
  });
}

/** Returns the expected text of each note on the timeline, by step. @param {Sequence} sequence */
const getTimelineNotes = ({ model, screen }) =>
  Object.fromEntries(
    screen.content.annotatedSteps.map((step) => [step, model.notes[model.location.noteIds[step]]]),
  );

/**
 * Returns the title and URL fragment of each saved-work entry in local storage whose fragment is a
 * key of `model.locationsByHash`.
 * @param {Sequence} sequence
 */
const listKnownWork = ({ model, screen }) =>
  Object.entries(screen.storage.local)
    .filter(([key, hash]) => key.startsWith(WORK_KEY_PREFIX) && model.locationsByHash.has(hash))
    .map(([key, hash]) => ({ title: key.slice(WORK_KEY_PREFIX.length), hash }))
    .sort((left, right) => left.title.localeCompare(right.title, "en"));

/** @type {import("./index.js").Action[]} */
export const SHARING_ACTIONS = [
  {
    name: "share, and open the link in a new context and in the same tab",
    weight: 2,
    findControls: findShareButton,
    async performAction(sequence) {
      const { driver, screen } = sequence;
      await checkLayout(sequence, driver);
      const link = await driver.page.getByLabel("Link").inputValue();
      await driver.click(driver.findButton("Close", "dialog"));
      const recipientDriver = await Driver.create(sequence.browser, VIEWPORTS[2]);
      try {
        for (const linkDriver of [recipientDriver, driver]) {
          await linkDriver.page.goto(link);
          expect((await linkDriver.readScreen()).content, "The share link").toEqual(screen.content);
        }
      } finally {
        await recipientDriver.page.close();
      }
    },
  },
  {
    name: "export as text",
    weight: 1,
    isEnabled: ({ screen }) => screen.stepCount > 0,
    findControls: findShareButton,
    async performAction(sequence) {
      const format = sequence.random.chooseItem(["Markdown", "Mermaid", "HTML"]);
      const text = String(await downloadExport(sequence, format));
      const actual = new Set(text.match(/note\d+x/g));
      const expected = Object.values(getTimelineNotes(sequence)).map((note) => note?.split(" ")[0]);
      expect(actual, "The exported notes").toEqual(new Set(expected));
      expect(text, "A note's markup is escaped").not.toContain('<b>"x"');
    },
  },
  {
    name: "export as ITF, and open the file without stored data",
    weight: 2,
    isEnabled: ({ screen }) => screen.stepCount > 0,
    findControls: findShareButton,
    async performAction(sequence) {
      const { driver, replica, screen } = sequence;
      const text = String(await downloadExport(sequence, "ITF"));
      await replica.loadUrl(new URL("#/session-delivery", driver.page.url()).href, EMPTY_STORAGE);
      const reopenedScreen = await replica.dropFile("export.itf.json", text);
      expect(reopenedScreen.stepCount, "The exported trace's length").toBe(screen.stepCount);
      const notes = await readNotes(replica, reopenedScreen);
      expect(notes, "The exported notes").toMatchObject(getTimelineNotes(sequence));
    },
  },
  {
    name: "export the step as PNG",
    weight: 1,
    isEnabled: ({ screen }) => screen.stepCount > 0,
    findControls: findShareButton,
    async performAction(sequence) {
      const { driver, screen } = sequence;
      await driver.page.evaluate(interceptSlide);
      const bytes = await downloadExport(sequence, "A picture");
      expect(
        [bytes.toString("latin1", 1, 4), bytes.readUInt32BE(16)],
        "The format and width",
      ).toEqual(["PNG", 2400]);
      expect(bytes.readUInt32BE(20), "The height").toBeGreaterThanOrEqual(1600);
      const slide = await driver.page.evaluate("exportedSlide");
      expect(slide, "The exported slide").toMatchObject({
        description: expect.stringMatching(`^${screen.content.step} of ${screen.stepCount}\\b`),
        note: getTimelineNotes(sequence)[screen.content.step] ?? null,
      });
    },
  },
  {
    name: "export the graph as JSON, DOT and SVG",
    weight: 2,
    isEnabled: ({ screen }) => screen.content.panel === "Graph" && screen.stepCount > 0,
    async performAction({ driver, model }) {
      /** @param {string} format */
      const downloadGraph = async (format) =>
        String(await driver.downloadFile(driver.findButton(format, "aside .exports")));
      // The graph grows between the worker's requests, so the page can be idle before it is final.
      await expect(driver.page.locator("aside .coverage")).not.toContainText("so far");
      await driver.readScreen();
      const { notice, nodes, edges } = JSON.parse(await downloadGraph("JSON"));
      const [coverage] = await driver.page.locator("aside .coverage > p").allTextContents();
      for (const sentence of coverage.replace("Go deeper", "").split(".")) {
        expect(notice, "The exported coverage").toContain(sentence.trim());
      }
      const expected = checkSources(model.sources);
      if (expected.verdict === "holds" && coverage.startsWith("All ")) {
        expect(notice).toContain(`All ${expected.distinct.toLocaleString("en")} state`);
      }
      const dot = await downloadGraph("DOT");
      const dotCounts = [/^ +\d+ \[/gm, /^ +\d+ -> \d+ /gm].map(
        (line) => dot.match(line)?.length ?? 0,
      );
      expect(dotCounts, "The DOT nodes and edges").toEqual([nodes.length, edges.length]);
      const svgCounts = await driver.page.evaluate(
        (text) => {
          const image = new DOMParser().parseFromString(text, "image/svg+xml");
          return [".node", "parsererror"].map(
            (selector) => image.querySelectorAll(selector).length,
          );
        },
        await downloadGraph("SVG"),
      );
      expect(svgCounts, "The SVG nodes and parse errors").toEqual([nodes.length, 0]);
    },
  },
  {
    name: "reopen saved work",
    weight: 4,
    isEnabled: (sequence) => listKnownWork(sequence).length > 0,
    findControls: (driver) => driver.findButton("Open files", "header"),
    async performAction(sequence) {
      const { driver, model, random } = sequence;
      const { title, hash } = random.chooseItem(listKnownWork(sequence));
      sequence.logDetail(title);
      await checkLayout(sequence, driver);
      await driver.click(driver.findButton(title, "dialog"));
      model.restoreLocation(hash);
    },
  },
];

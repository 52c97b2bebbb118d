// Helpers for the tests and the benchmarks: serve the built site, read the catalogues, and launch
// Chromium.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import sirv from "sirv";

const BASE_PATH = "/docs/diverge";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** @type {import("@playwright/test").LaunchOptions} */
export const LAUNCH_OPTIONS = { executablePath: process.env.CHROMIUM, args: ["--disable-quic"] };

/** Launch options that reduce CPU time. The benchmarks use `LAUNCH_OPTIONS` instead. */
export const TEST_LAUNCH_OPTIONS = {
  ...LAUNCH_OPTIONS,
  args: [
    ...(LAUNCH_OPTIONS.args ?? []),
    // Software compositing uses less CPU time than GPU emulation.
    "--disable-gpu",
    // The omnibox popups start a renderer for each context. RenderDocument rebuilds a frame on reload.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,PaintHolding",
    "--enable-features=NetworkServiceInProcess2",
  ],
};

/** @typedef {import("@playwright/test").Page} Page */

export const launchChromium = () => chromium.launch(LAUNCH_OPTIONS);

/** @param {string} path Relative to the repository root. */
export const readJson = (path) => JSON.parse(readFileSync(ROOT + path, "utf8"));

/** @typedef {{ config: string, expect: { distinct?: number } }} Scenario */

/** @returns {[string, { spec: string, scenarios: Scenario[] }][]} */
export const readCatalogues = () =>
  readJson("public/models/index.json").map((/** @type {string} */ model) => [
    model,
    readJson(`public/models/${model}/catalogue.json`),
  ]);

/** Serves `dist` under `BASE_PATH`, to test relative URLs. @returns {Promise<{ url: string, close: () => void }>} */
export async function serveSite() {
  const serveStatic = sirv(`${ROOT}dist`, { dev: true, etag: true });
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith(BASE_PATH)
      ? request.url.slice(BASE_PATH.length)
      : "/missing";
    serveStatic(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${BASE_PATH}/`,
    close: () => server.close().closeAllConnections(),
  };
}

// The fixtures that all seeds of one Playwright worker share. A seed loads the page about 30
// times, so the browser and the server are configured for the least CPU time per load.
import { once } from "node:events";
import { createServer } from "node:http";
import { test as base } from "@playwright/test";
import sirv from "sirv";
import { ROOT, TEST_LAUNCH_OPTIONS } from "../site.js";
import { createPatchedFiles } from "./module-cache.js";
import { Replica } from "./replica.js";

/** @typedef {import("@playwright/test").PlaywrightWorkerArgs & import("@playwright/test").PlaywrightWorkerOptions} WorkerArguments */

const CHROMIUM_ARGUMENTS = [
  // Raises the tier-up threshold, so that only the hottest functions are optimized.
  "--js-flags=--wasm-tiering-budget=500000000",
];

function createSiteServer() {
  const MAX_AGE_SECONDS = 86_400;
  const serveFile = sirv(`${ROOT}dist`, { etag: true, maxAge: MAX_AGE_SECONDS });
  const patchedFiles = createPatchedFiles();
  return createServer((request, response) => {
    const file = patchedFiles.get(String(request.url).split("?")[0]);
    if (!file) return serveFile(request, response);
    response.writeHead(200, {
      "Content-Type": file.contentType,
      "Cache-Control": `max-age=${MAX_AGE_SECONDS}`,
      // The page includes the `Last-Modified` value in each worker's URL, so the value must be
      // constant.
      "Last-Modified": new Date(0).toUTCString(),
    });
    response.end(file.text);
  });
}

/** @type {import("@playwright/test").Fixtures<object, { site: string, replica: Replica }, object, WorkerArguments>} */
const fixtures = {
  launchOptions: [
    { ...TEST_LAUNCH_OPTIONS, args: [...TEST_LAUNCH_OPTIONS.args, ...CHROMIUM_ARGUMENTS] },
    { scope: "worker" },
  ],
  site: [
    async ({ browserName: _ }, use) => {
      const server = createSiteServer();
      await once(server.listen(0, "127.0.0.1"), "listening");
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      await use(`http://127.0.0.1:${port}/`);
      server.close().closeAllConnections();
    },
    { scope: "worker" },
  ],
  replica: [
    async ({ browser, site }, use) => use(await Replica.create(browser, site)),
    { scope: "worker", timeout: 120_000 },
  ],
};

export const test = base.extend(fixtures);

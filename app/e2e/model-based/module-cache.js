// Compiles each WebAssembly module once for a top-level document, its iframe and their workers.
// Otherwise transferring the same modules again takes a third of a load's CPU time. wasm-bindgen
// accepts a `WebAssembly.Module` as the result of `fetch`.
import { readFileSync } from "node:fs";
import { ROOT } from "../site.js";

/**
 * Overrides `fetch` and `Worker` to share compiled WebAssembly modules. Runs in the page, before
 * `installTracker`.
 */
export function installModuleCache() {
  const scope = /** @type {any} */ (window);
  const { fetch } = window;
  /** @type {Record<string, Promise<WebAssembly.Module>>} */
  const modules = {};
  scope.getModule = (/** @type {string} */ url) =>
    (modules[url] ??= WebAssembly.compileStreaming(fetch(url)));
  /** @param {string} path */
  const getSharedModule = (path) => scope.top.getModule(new URL(path, location.href).href);

  scope.fetch = (/** @type {any} */ resource, /** @type {RequestInit} */ options) =>
    String(resource).endsWith(".wasm") ? getSharedModule(resource) : fetch(resource, options);

  const { postMessage } = Worker.prototype;
  scope.Worker = class extends Worker {
    /** @param {string} url @param {WorkerOptions} [options] */
    constructor(url, options) {
      super(url, options);
      getSharedModule("worker_bg.wasm").then(postMessage.bind(this));
    }
  };
}

/**
 * Overrides `fetch` to return the WebAssembly module in the worker's first message. Runs in the
 * worker, before the worker's scripts.
 */
function receiveModule() {
  const module = new Promise((resolve) => {
    addEventListener("message", ({ data }) => resolve(data), { once: true });
  });
  Object.assign(self, { fetch: () => module });
}

/** Returns the patched replacements for files in `dist/`, keyed by URL path. */
export function createPatchedFiles() {
  /** @param {string} name */
  const readFile = (name) => readFileSync(`${ROOT}dist/${name}`, "utf8");
  const html = readFile("index.html").replace(/<link rel="preload"[^>]*\.wasm[^>]*>/, "");
  const script = `(${receiveModule})();\n${readFile("start-worker.js")}`;
  return new Map([
    ["/", { contentType: "text/html", text: html }],
    ["/start-worker.js", { contentType: "text/javascript", text: script }],
  ]);
}

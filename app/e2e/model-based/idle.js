// Makes waiting independent of CPU load: tracks the page's pending asynchronous tasks, and defers
// timers with long delays.

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ waitUntilIdle: () => Promise<void>, fireTimers: (maxDelay: number) => void }} Tracker */

/** A duration longer than the editor's debounce delay and shorter than the autoplay interval. */
export const PAUSE_MILLISECONDS = 1000;
/** A duration longer than the autoplay interval. */
export const AUTOPLAY_MILLISECONDS = 2000;

/**
 * Installs `window.tracker`. Runs in the page, before the page's scripts. A timer of
 * `MIN_MANUAL_TIMER_MILLISECONDS` ms or more, such as the editor's debounce or the autoplay
 * interval, fires only through `fireTimers`.
 */
export function installTracker() {
  const MIN_MANUAL_TIMER_MILLISECONDS = 500;
  const POLL_MILLISECONDS = 15;
  const IDLE_TIMEOUT_MILLISECONDS = 60_000;
  /** @type {Map<unknown, string>} */
  const pendingTasks = new Map();
  /** @type {Map<unknown, { callback: () => void, delay: number }>} */
  const deferredTimers = new Map();
  const scope = /** @type {any} */ (window);

  /** @param {any} owner @param {string} method The name of a method that returns a promise. */
  function trackPromises(owner, method) {
    const originalMethod = owner[method];
    owner[method] = function (/** @type {unknown[]} */ ...parameters) {
      const promise = originalMethod.apply(this, parameters);
      pendingTasks.set(promise, method);
      return promise.finally(() => pendingTasks.delete(promise));
    };
  }
  trackPromises(window, "fetch");
  for (const method of ["text", "arrayBuffer", "json"]) trackPromises(Response.prototype, method);
  trackPromises(Element.prototype, "requestFullscreen");
  trackPromises(Document.prototype, "exitFullscreen");

  // Saved work is keyed by a timestamp in seconds. `toISOString` adds milliseconds, so that each
  // key is unique.
  Date.prototype.toLocaleString = Date.prototype.toISOString;

  const { setTimeout, clearTimeout } = scope;
  scope.setTimeout = (/** @type {() => void} */ callback, delay = 0) => {
    const isDeferred = delay >= MIN_MANUAL_TIMER_MILLISECONDS;
    const id = setTimeout(() => pendingTasks.delete(id) && callback(), isDeferred ? 0 : delay);
    if (isDeferred) deferredTimers.set(id, { callback, delay });
    else pendingTasks.set(id, `a timer of ${delay} ms`);
    return id;
  };
  scope.clearTimeout = (/** @type {number} */ id) => {
    pendingTasks.delete(id);
    deferredTimers.delete(id);
    clearTimeout(id);
  };

  // A worker sends one final response at startup, and one final response for each request.
  scope.Worker = class extends Worker {
    #pendingCount = 0;

    /** @param {string} url @param {WorkerOptions} [options] */
    constructor(url, options) {
      super(url, options);
      this.#addPending(1);
      this.addEventListener("message", ({ data }) => {
        if (!data[0].startsWith('{"Progress"')) this.#addPending(-1);
      });
    }

    /** @param {number} count */
    #addPending(count) {
      this.#pendingCount += count;
      if (this.#pendingCount > 0) pendingTasks.set(this, "a worker's response");
      else pendingTasks.delete(this);
    }

    /** @param {unknown} message */
    postMessage(message) {
      this.#addPending(1);
      super.postMessage(message);
    }

    terminate() {
      this.#addPending(Number.NEGATIVE_INFINITY);
      super.terminate();
    }
  };

  function listPendingTasks() {
    const editor = document.querySelector(".editor");
    const dialogText = document.querySelector("dialog[open]")?.textContent;
    return [
      ...pendingTasks.values(),
      ...(document.querySelector(".page") ? [] : ["the page's start"]),
      ...(editor && !editor.querySelector(".cm-content") ? ["the editor's module"] : []),
      ...(dialogText?.includes("Reading…") ? ["the opened files"] : []),
    ];
  }

  /** @type {Tracker} */
  scope.tracker = {
    async waitUntilIdle() {
      const deadline = performance.now() + IDLE_TIMEOUT_MILLISECONDS;
      for (let idleFrameCount = 0; idleFrameCount < 2; idleFrameCount++) {
        await new Promise(requestAnimationFrame);
        while (listPendingTasks().length > 0) {
          if (performance.now() > deadline)
            throw new Error(`Timeout: awaiting ${listPendingTasks()}.`);
          await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
          idleFrameCount = -1;
        }
      }
    },
    fireTimers(maxDelay) {
      for (const [id, { callback, delay }] of [...deferredTimers]) {
        if (delay <= maxDelay && deferredTimers.delete(id)) callback();
      }
    },
  };
}

/** Fires each deferred timer of up to `maxDelay` ms. @param {Page} page @param {number} maxDelay */
export const fireTimers = (page, maxDelay) =>
  page.evaluate((delay) => /** @type {any} */ (window).tracker.fireTimers(delay), maxDelay);

/**
 * Waits until `frame` has had no pending task for two animation frames.
 * @param {import("@playwright/test").Frame} frame
 */
export const waitUntilIdle = (frame) =>
  frame.evaluate(() => /** @type {any} */ (window).tracker.waitUntilIdle());

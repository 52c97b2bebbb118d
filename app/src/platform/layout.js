// Layout computations that measure the DOM: the stage's scale, and the height of a PNG export.

const SCALE_STEP = 0.04;
/** The minimum stage scale. Content that overflows at this scale scrolls. */
const MIN_SCALE = 0.68;
/**
 * The minimum stage scale in presentation mode. Overflow at this scale increases the page height.
 */
const MIN_PRESENTING_SCALE = 0.4;

/** @param {Element} element */
const hasOverflow = (element) => element.scrollHeight > element.clientHeight + 1;

/**
 * Sets `--stage-scale` on `main` to the largest scale at which no container overflows. Within one
 * trace the scale only decreases, which prevents oscillation during stepping.
 * @param {HTMLElement} main
 */
export function autoScaleStage(main) {
  let [scale, previousKey, frameId] = [1, "", 0];
  const updateScale = () => {
    const stage = main.querySelector(".stage");
    const isPresenting = main.closest(".presenting") !== null;
    const siblingElements = [...main.querySelectorAll(".scenario-header, .timeline")];
    const heights = [main, ...siblingElements].map((element) => element.clientHeight);
    const title = main.querySelector("h1")?.textContent;
    const key = [title, isPresenting, main.offsetWidth, ...heights].join();
    if (key !== previousKey || !stage) scale = 1;
    previousKey = key;
    main.style.setProperty("--stage-scale", `${scale}`);
    main.removeAttribute("data-overflows");
    if (!stage) return;
    const containers = [main, stage, ...stage.querySelectorAll(".center-column, .app")];
    const minScale = isPresenting ? MIN_PRESENTING_SCALE : MIN_SCALE;
    while (containers.some(hasOverflow) && scale > minScale) {
      scale = Math.max(scale - SCALE_STEP, minScale);
      main.style.setProperty("--stage-scale", `${scale}`);
    }
    main.toggleAttribute("data-overflows", containers.some(hasOverflow));
  };
  const scheduleUpdate = () => {
    cancelAnimationFrame(frameId);
    frameId = requestAnimationFrame(updateScale);
  };
  new ResizeObserver(scheduleUpdate).observe(main);
  const observerOptions = { childList: true, characterData: true, subtree: true };
  new MutationObserver(scheduleUpdate).observe(main, observerOptions);
}

/** Scrolls the side panel into view if its top is below the middle of the viewport. */
export function revealPanel() {
  requestAnimationFrame(() => {
    const panel = document.querySelector("aside");
    if (panel && panel.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView();
  });
}

/**
 * Returns the height of `element` in a viewport of `width` by `minHeight` pixels.
 * @param {Element} element
 * @param {string} styleRules
 * @param {number} width
 * @param {number} minHeight
 */
export function measureHeight(element, styleRules, width, minHeight) {
  const frame = Object.assign(document.createElement("iframe"), { width, height: minHeight });
  frame.style.cssText = "position: fixed; visibility: hidden; border: 0";
  document.body.append(frame);
  const style = Object.assign(document.createElement("style"), { textContent: styleRules });
  const clonedElement = /** @type {Element} */ (element.cloneNode(true));
  frame.contentDocument?.body.append(style, clonedElement);
  frame.contentDocument?.body.style.setProperty("overflow", "hidden");
  const height = Math.ceil(clonedElement.getBoundingClientRect().height);
  frame.remove();
  return Math.max(height, minHeight);
}

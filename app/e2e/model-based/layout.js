// Finds content that is clipped or overlapping, from the rectangles of the rendered text.

export const VIEWPORTS = [
  { width: 390, height: 844 },
  { width: 1280, height: 800 },
  { width: 1440, height: 900 },
];

/**
 * Returns a description of each layout fault. Runs in the page. Overflow in a scroll container and
 * truncation with an ellipsis are intentional, and are not reported.
 */
export function findLayoutFaults() {
  const TOLERANCE_PIXELS = 2;
  /**
   * Matches the elements that are clipped intentionally: thumbnails, pannable graphs, the
   * virtualized editor, and collapsed values.
   */
  const CLIPPED_SELECTOR = ".thumbnail, svg, .viewport, .cm-editor, .cell > summary";
  /** Matches the elements whose text must not overflow the border box. */
  const CONTAINER_SELECTOR = ".avatar, .chip, .button, .tap, .card, .banner, .notice, .row, .phone";
  const MAX_STICKY_HEIGHT_RATIO = 0.2;
  /** The height that a note may add to the sticky control bar. */
  const MAX_NOTE_PIXELS = 90;

  /** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */
  /** @type {Set<string>} */
  const faults = new Set();
  /** @param {Element} element */
  const describeElement = (element) =>
    `<${[element.localName, ...element.classList].join(".")}> "${element.textContent?.slice(0, 40)}"`;
  /**
   * @param {Box} innerBox @param {Box} outerBox
   * @param {"left" | "top"} start @param {"right" | "bottom"} end
   */
  const exceedsBounds = (innerBox, outerBox, start, end) =>
    Math.max(outerBox[start] - innerBox[start], innerBox[end] - outerBox[end]) > TOLERANCE_PIXELS;

  /**
   * Adds a fault for each ancestor of `element` that `box` overflows or is clipped by
   * unintentionally. Returns `element`, the visible part of `box`, and `layer`: the nearest
   * ancestor with sticky, fixed or absolute positioning.
   * @param {Element} element @param {Box} box
   */
  function clipToAncestors(element, box) {
    const AXES = /** @type {const} */ ([
      ["overflowX", "left", "right"],
      ["overflowY", "top", "bottom"],
    ]);
    let /** @type {Element | undefined} */ layer;
    let isClipped = false;
    for (let ancestor = element; ancestor.parentElement; ancestor = ancestor.parentElement) {
      const [style, bounds] = [getComputedStyle(ancestor), ancestor.getBoundingClientRect()];
      if (/sticky|fixed|absolute/.test(style.position)) layer ??= ancestor;
      if (style.display === "contents") continue;
      for (const [overflow, start, end] of AXES) {
        if (!exceedsBounds(box, bounds, start, end)) continue;
        if (style[overflow] === "visible") {
          const isFault = !isClipped && !layer && ancestor.matches(CONTAINER_SELECTOR);
          if (isFault)
            faults.add(`${describeElement(element)} overflows ${describeElement(ancestor)}`);
          continue;
        }
        const hasEllipsis = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
        if (!isClipped && !hasEllipsis && /hidden|clip/.test(style[overflow])) {
          faults.add(`${describeElement(element)} is clipped by ${describeElement(ancestor)}`);
        }
        box[start] = Math.max(box[start], bounds[start]);
        box[end] = Math.min(box[end], bounds[end]);
        isClipped = true;
      }
      if (style.position === "fixed") break;
    }
    return { element, box, layer };
  }

  const lines = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = /** @type {Element} */ (node.parentElement);
    if (!node.textContent?.trim() || element.closest(CLIPPED_SELECTOR)) continue;
    if (!element.checkVisibility({ visibilityProperty: true })) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      lines.push(clipToAncestors(element, { left, right, top, bottom }));
    }
  }

  for (const [index, { element, box, layer }] of lines.entries()) {
    for (const other of lines.slice(0, index)) {
      const width = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const height = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      // The rectangles of consecutive lines overlap by the font's ascent and descent.
      const isOverlap = width > TOLERANCE_PIXELS && height > 2 * TOLERANCE_PIXELS;
      if (isOverlap && layer === other.layer && element !== other.element) {
        faults.add(`${describeElement(element)} overlaps ${describeElement(other.element)}`);
      }
    }
  }

  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > innerWidth) faults.add(`The page is ${scrollWidth} px wide`);

  // A sticky bar covers other content only if the page scrolls.
  const controls = document.querySelector("main .controls:not([hidden])");
  if (controls && scrollHeight > innerHeight && getComputedStyle(controls).position === "sticky") {
    const { height } = controls.getBoundingClientRect();
    const noteHeight = controls.querySelector(".note")?.getBoundingClientRect().height ?? 0;
    if (height - Math.min(noteHeight, MAX_NOTE_PIXELS) > MAX_STICKY_HEIGHT_RATIO * innerHeight) {
      faults.add(`The sticky control bar covers ${Math.round(height)} px`);
    }
  }

  // In the desktop layout, the stage and the timeline must not overflow `main`.
  const main = /** @type {Element} */ (document.querySelector("main"));
  const hasTimeline = main.querySelector(".timeline:not([hidden])") !== null;
  const hiddenHeight = main.scrollHeight - main.clientHeight;
  if (hasTimeline && hiddenHeight > parseFloat(getComputedStyle(main).paddingBottom)) {
    faults.add(`The timeline is clipped: <main> overflows by ${hiddenHeight} px`);
  }
  return { width: innerWidth, faults: [...faults] };
}

// Adapts the explorer's stylesheets to a container in the host page.
import baseCss from "../../public/styles/base.css";
import stageCss from "../../public/styles/stage.css";
import playerCss from "./player.css";

// Converts viewport media queries to container queries. The player has no side panel, so the
// breakpoint that moves the server panels below the phones is 100 px lower.
const stageContainerCss = stageCss
  .replaceAll(/@media(?= \((min|max)-)/g, "@container")
  .replaceAll("(max-width: 759px)", "(max-width: 659px)");

export const styles = new CSSStyleSheet();
styles.replaceSync(baseCss + stageContainerCss + playerCss);

/**
 * Sets the `color-scheme` of `target` from the lightness of the text colour that `frame` inherits,
 * which works for any theme mechanism. A CSS transition on `frame` signals each colour change.
 * @param {HTMLElement} frame @param {HTMLElement} target
 */
export function syncColorScheme(frame, target) {
  const updateColorScheme = () => {
    const lightness = getComputedStyle(frame).outlineColor.match(/[\d.]+/);
    target.style.colorScheme = Number(lightness) > 50 ? "dark" : "light";
  };
  frame.addEventListener("transitionend", updateColorScheme);
  // A hidden `frame` fires no transition events, but is resized when it becomes visible.
  new ResizeObserver(updateColorScheme).observe(frame);
}

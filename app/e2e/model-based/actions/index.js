// The table of test actions. To cover a new UI control, add an entry to the module for the
// control's feature.
import { EDITING_ACTIONS } from "./editing.js";
import { FILE_ACTIONS } from "./files.js";
import { NAVIGATION_ACTIONS } from "./navigation.js";
import { SHARING_ACTIONS } from "./sharing.js";
import { TRACE_ACTIONS } from "./trace.js";

/** @typedef {import("../sequence.js").Sequence} Sequence */
/**
 * @typedef {object} Action
 * @property {string} name
 * @property {number} weight The relative frequency of the action when enabled, as an integer.
 * @property {(sequence: Sequence) => unknown} [isEnabled]
 * @property {(driver: import("../driver.js").Driver) => import("@playwright/test").Locator} [findControls]
 *   Locates the controls, one of which is clicked first. The action requires a visible control.
 * @property {(sequence: Sequence) => unknown} [performAction]
 *   Completes the action, and updates the reference model. If absent, the model is unchanged.
 */

/** @type {Action[]} */
export const ACTIONS = [
  ...EDITING_ACTIONS,
  ...FILE_ACTIONS,
  ...NAVIGATION_ACTIONS,
  ...SHARING_ACTIONS,
  ...TRACE_ACTIONS,
];

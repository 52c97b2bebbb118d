// Displays one error by underlining the token at the error offset and showing the message in a
// panel below the text.
//
// The message must be outside the editable element. CodeMirror reads typed text back from the DOM,
// and then drops the line break that follows a block widget.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, showPanel } from "@codemirror/view";

/** @typedef {{ offset: number, message: string }} SourceError */

/** @type {import("@codemirror/state").StateEffectType<SourceError | null>} */
export const setError = StateEffect.define();

/** @type {StateField<SourceError | null>} */
export const errorField = StateField.define({
  create: () => /** @type {SourceError | null} */ (null),
  update(error, transaction) {
    const effect = transaction.effects.findLast((effect) => effect.is(setError));
    if (effect) return effect.value;
    return error && { ...error, offset: transaction.changes.mapPos(error.offset) };
  },
  provide: (field) => [
    EditorView.decorations.compute([field], createMarks),
    showPanel.from(field, (error) => error && createPanel),
  ],
});

/**
 * Converts the 1-based `line` and `column` to an offset in `text`. `column` counts code points, as
 * the checker does. An out-of-range `line` or `column` is clamped.
 * @param {import("@codemirror/state").Text} text
 * @param {number} line
 * @param {number} column
 */
export function getOffset(text, line, column) {
  const textLine = text.line(Math.min(Math.max(line, 1), text.lines));
  return textLine.from + [...textLine.text].slice(0, Math.max(column - 1, 0)).join("").length;
}

/** @param {import("@codemirror/state").EditorState} state */
function createMarks(state) {
  const offset = state.field(errorField)?.offset;
  if (offset === undefined) return Decoration.none;
  const line = state.doc.lineAt(offset);
  const token = /^(\w+|.)/u.exec(state.sliceDoc(offset, line.to))?.[0];
  const marks = [Decoration.line({ class: "cm-errorLine" }).range(line.from)];
  if (token) {
    marks.push(Decoration.mark({ class: "cm-errorWord" }).range(offset, offset + token.length));
  }
  return Decoration.set(marks, true);
}

/**
 * Creates the error panel of `view`: a button that moves the cursor to the error offset.
 * @param {EditorView} view
 * @returns {import("@codemirror/view").Panel}
 */
function createPanel(view) {
  const dom = document.createElement("button");
  dom.className = "cm-errorMessage";
  dom.addEventListener("click", () => {
    const anchor = view.state.field(errorField)?.offset ?? 0;
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.focus();
  });
  const updateMessage = () => {
    const error = view.state.field(errorField);
    if (!error) return;
    dom.textContent = `Line ${view.state.doc.lineAt(error.offset).number}: ${error.message}`;
  };
  updateMessage();
  return { dom, update: updateMessage };
}

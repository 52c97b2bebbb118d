// The text editor for specs, configs and views. The web app loads this module lazily.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { errorField, getOffset, setError } from "./errors.js";
import { theme } from "./theme.js";
import { tlaLanguage } from "./tla.js";

/**
 * @typedef {object} Editor
 * @property {(line: number, column: number, message: string) => void} showError
 *   Marks the 1-based position, and scrolls to it unless the editor has the focus.
 * @property {() => void} clearError
 * @property {() => void} destroy
 */

/**
 * Creates an editor for `text` in `parent`. The Tab key is unbound, so that pressing Tab moves the
 * focus out of the editor.
 * @param {HTMLElement} parent
 * @param {string} text
 * @param {string} label The editor's accessible name.
 * @param {number} line The initial cursor line, 1-based.
 * @param {(text: string) => void} onChange
 * @param {() => void} onSubmit Called on Ctrl-Enter or Cmd-Enter.
 * @returns {Editor}
 */
export function mountEditor(parent, text, label, line, onChange, onSubmit) {
  const handleSubmit = () => {
    onSubmit();
    return true;
  };
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lineNumbers(),
      history(),
      drawSelection(),
      search({ top: true }),
      bracketMatching(),
      tlaLanguage,
      errorField,
      theme,
      // Junction lists are aligned by column, and TLA+ has a tab stop every 8 columns.
      EditorState.tabSize.of(8),
      // An explicit tabindex marks the scrollable region as focusable for assistive technology.
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      keymap.of([
        { key: "Ctrl-Enter", run: handleSubmit },
        { key: "Cmd-Enter", run: handleSubmit },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(update.state.doc.toString());
      }),
    ],
  });
  const anchor = getOffset(view.state.doc, line, 1);
  const effects = EditorView.scrollIntoView(anchor, { y: "center" });
  view.dispatch({ selection: { anchor }, effects });
  return {
    showError(line, column, message) {
      const offset = getOffset(view.state.doc, line, column);
      const scrollEffects = view.hasFocus
        ? []
        : [EditorView.scrollIntoView(offset, { y: "center" })];
      view.dispatch({ effects: [setError.of({ offset, message }), ...scrollEffects] });
    },
    clearError: () => view.dispatch({ effects: setError.of(null) }),
    destroy: () => view.destroy(),
  };
}

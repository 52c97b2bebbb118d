// The editor theme. All colours are CSS variables of the page, so the editor follows the page's
// colour scheme.

import { EditorView } from "@codemirror/view";

const SELECTION_SELECTOR =
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground";

export const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text-color)", background: "var(--card-bg)" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { font: "13px/1.5 var(--font-mono)" },
  ".cm-gutters": {
    color: "var(--text-muted)",
    background: "var(--page-bg)",
    borderColor: "var(--border-color)",
  },
  ".cm-cursor": { borderColor: "var(--text-color)" },
  [SELECTION_SELECTOR]: { background: "var(--accent-bg)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--good-bg)" },
  "&.cm-focused .cm-nonmatchingBracket": { background: "var(--bad-bg)" },

  ".cm-panels": {
    color: "var(--text-color)",
    background: "var(--inset-bg)",
    borderColor: "var(--border-color)",
  },
  ".cm-textfield, .cm-button, .cm-button:active": {
    background: "var(--card-bg)",
    border: "1px solid var(--border-strong)",
    borderRadius: "6px",
    fontSize: "12px",
  },
  ".cm-searchMatch": { background: "var(--warn-bg)" },
  ".cm-searchMatch-selected": { background: "var(--warn-bg)", outline: "1px solid var(--warn)" },

  // The error line's background is translucent, because the selection is drawn behind the lines.
  ".cm-errorLine": { background: "color-mix(in srgb, var(--bad) 10%, transparent)" },
  ".cm-errorWord": { textDecoration: "underline wavy var(--bad)", textDecorationSkipInk: "none" },
  ".cm-errorMessage": {
    display: "block",
    width: "100%",
    maxHeight: "8em",
    overflowY: "auto",
    padding: "4px 8px",
    borderLeft: "3px solid var(--bad)",
    color: "var(--bad)",
    background: "var(--bad-bg)",
    whiteSpace: "pre-wrap",
    textAlign: "left",
    font: "13px/1.5 var(--font-mono)",
  },

  ".tla-keyword": { color: "var(--accent)" },
  ".tla-comment": { color: "var(--text-muted)" },
  ".tla-string": { color: "var(--good)" },
  ".tla-number": { color: "var(--warn)" },
});

// Syntax highlighting for TLA+ modules and TLC configs.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const KEYWORDS = new Set(
  `ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY DEF DEFS DOMAIN ELSE
  ENABLED EXCEPT EXTENDS FALSE IF IN INSTANCE LAMBDA LEMMA LET LOCAL MODULE OBVIOUS OMITTED OTHER
  PROOF PROVE QED RECURSIVE STRING SUBSET THEN THEOREM TRUE UNCHANGED UNION VARIABLE VARIABLES WITH
  ACTION_CONSTRAINT ACTION_CONSTRAINTS ALIAS CHECK_DEADLOCK CONSTRAINT CONSTRAINTS INIT INVARIANT
  INVARIANTS NEXT POSTCONDITION PROPERTIES PROPERTY SPECIFICATION SYMMETRY VIEW`.split(/\s+/),
);

/**
 * @param {import("@codemirror/language").StringStream} stream
 * @param {{ commentDepth: number }} state
 */
function readToken(stream, state) {
  if (stream.match("(*")) {
    state.commentDepth += 1;
    return "comment";
  }
  if (state.commentDepth > 0) {
    if (stream.match("*)")) state.commentDepth -= 1;
    else if (!stream.match(/^[^(*]+/)) stream.next();
    return "comment";
  }
  if (stream.match(/^\\\*.*/)) return "comment";
  if (stream.match(/^"([^"\\]|\\.)*"?/)) return "string";
  if (stream.match(/^\d+\b/)) return "number";
  if (stream.match(/^([WS]F_|\\[A-Za-z]+)/)) return "keyword";
  if (stream.match(/^\w+/)) return KEYWORDS.has(stream.current()) ? "keyword" : null;
  // Consume `/\` as one token, so that the backslash does not start a comment or a keyword.
  if (!stream.match("/\\")) stream.next();
  return null;
}

export const tlaLanguage = [
  StreamLanguage.define({
    token: readToken,
    startState: () => ({ commentDepth: 0 }),
    languageData: { commentTokens: { line: "\\*", block: { open: "(*", close: "*)" } } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, class: "tla-keyword" },
      { tag: tags.comment, class: "tla-comment" },
      { tag: tags.string, class: "tla-string" },
      { tag: tags.number, class: "tla-number" },
    ]),
  ),
];

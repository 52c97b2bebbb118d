//! Finds PlusCal code that is missing from the TLA+ translation. The comparison does not depend on
//! `chksum(pcal)`, which is absent from many modules and constant for a `--fair algorithm`.
//!
//! The translator copies each expression verbatim, except for primes, parentheses, `[self]`,
//! renamed identifiers and macro parameters. A *fragment* is a token sequence that contains none of
//! these exceptions and no PlusCal syntax, so every fragment occurs in an up-to-date translation.
//! The converse does not hold: deleted or reordered statements are not detected.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Token, find_block_end, tokenize};
use super::{Algorithm, Translation};

/// Tokens that the translator drops, replaces or subscripts.
const SEPARATORS: &str = "algorithm assert await begin call define do either else elsif end fair \
    goto if macro or print procedure process return skip then variable variables when while with \
    self pc stack ; , : || ( ) { } ?";

/// The tokens of a translation, without primes, parentheses and `[self]`.
struct TranslationIndex<'a> {
    tokens: Vec<&'a str>,
    positions: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> TranslationIndex<'a> {
    fn new(text: &'a str) -> Self {
        let mut tokens = Vec::new();
        for token in tokenize(text, 0).iter().filter(|token| !matches!(token.text, "'" | "(" | ")"))
        {
            tokens.push(token.text);
            if tokens.ends_with(&["[", "self", "]"]) {
                tokens.truncate(tokens.len() - 3);
            }
        }
        let mut positions = FxHashMap::<_, Vec<_>>::default();
        tokens
            .iter()
            .enumerate()
            .for_each(|(index, text)| positions.entry(*text).or_default().push(index));
        Self { tokens, positions }
    }

    fn contains(&self, sequence: &[&str]) -> bool {
        let Some(first) = sequence.first() else { return true };
        let mut starts = self.positions.get(first).into_iter().flatten();
        starts.any(|&start| self.tokens[start..].starts_with(sequence))
    }

    fn contains_fragment(&self, fragment: &[&str]) -> bool {
        let is_followed_by = |suffix: &[&str]| self.contains(&[&fragment[..1], suffix].concat());
        match fragment {
            // The translator omits the condition of `while TRUE`.
            ["TRUE"] => true,
            _ if self.contains(fragment) => true,
            // `x[i] := e` becomes `[x EXCEPT ![i] = e]`.
            [_, "[" | ".", ..] => is_followed_by(&["EXCEPT"]) && self.contains(&fragment[1..]),
            // The translator converts a local variable to a function, and a process or a `with`
            // binding to a definition.
            [_, "=" | r"\in", value @ ..] => {
                let suffixes: [&[&str]; 5] =
                    [&["EXCEPT"], &["=", "[", "self"], &[r"\in", "["], &["=="], &["self", "=="]];
                suffixes.into_iter().any(is_followed_by) && self.contains(value)
            }
            _ => false,
        }
    }
}

/// Returns the byte range of the first fragment of `algorithm` that is not in `translation`.
pub fn find_untranslated_fragment(
    algorithm: &Algorithm,
    translation: &Translation,
) -> Option<Range<usize>> {
    let index = TranslationIndex::new(translation.text);
    let mut tokens = algorithm.body.clone();
    tokens.retain(|token| token.text != "'");
    erase_unreachable_code(&mut tokens);
    erase_macro_syntax(&mut tokens);
    erase_labels(&mut tokens);
    // The translator disambiguates a duplicate name by appending a suffix that starts with `_`.
    let renamed_identifiers = index
        .positions
        .keys()
        .flat_map(|name| name.match_indices('_').map(|(end, _)| &name[..end]));
    let separators: FxHashSet<&str> = SEPARATORS.split(' ').chain(renamed_identifiers).collect();
    tokens.split(|token| separators.contains(token.text)).find_map(|mut fragment| {
        // Trim a leading `]` or a trailing `[`: the adjacent separator may translate to `self`, and
        // `index` omits `[self]`.
        while let [Token { text: "]", .. }, rest @ ..] | [rest @ .., Token { text: "[", .. }] =
            fragment
        {
            fragment = rest;
        }
        let spellings: Vec<&str> = fragment
            .iter()
            .map(|token| if token.text == ":=" { "=" } else { token.text })
            .collect();
        // Drop a leading `=` or `\in`, which follows a declared name that is in `separators`. The
        // translator does not copy the operator.
        let spellings = match spellings.as_slice() {
            ["=" | r"\in", value @ ..] => value,
            all => all,
        };
        let range = fragment.first()?.range.start..fragment.last()?.range.end;
        (!index.contains_fragment(spellings)).then_some(range)
    })
}

/// Replaces the text of each of `tokens` with the separator `;`.
fn erase_tokens(tokens: &mut [Token]) {
    tokens.iter_mut().for_each(|token| token.text = ";");
}

/// Erases from `tokens` the statements after a `while TRUE` loop, which the translator omits.
fn erase_unreachable_code(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        if tokens[index].text != "while" {
            continue;
        }
        let is_operand = |index: &usize| !matches!(tokens[*index].text, "(" | ")");
        let mut operands = (index + 1..tokens.len()).filter(is_operand);
        let (Some(condition), Some(body)) = (operands.next(), operands.next()) else { continue };
        if tokens[condition].text == "TRUE" {
            let start = find_block_end(tokens, body, "while").unwrap_or(body);
            let length = tokens[start..]
                .iter()
                .take_while(|token| !matches!(token.text, "process" | "procedure" | "macro"))
                .count();
            erase_tokens(&mut tokens[start..start + length]);
        }
    }
}

/// Erases from `tokens` the calls, headers and parameters of macros, and the body of each unused
/// macro.
fn erase_macro_syntax(tokens: &mut [Token]) {
    // A macro can call only earlier macros. Iterating in reverse order therefore erases the calls
    // in an unused macro before the called macros are examined.
    for index in (0..tokens.len().saturating_sub(2)).rev() {
        if tokens[index].text != "macro" || tokens[index + 2].text != "(" {
            continue;
        }
        let (name, header_end) = (tokens[index + 1].text, find_arguments_end(tokens, index + 2));
        let body_end = find_block_end(tokens, header_end, "macro").unwrap_or(tokens.len());
        let parameters: Vec<&str> =
            tokens[index + 2..header_end].iter().map(|token| token.text).collect();
        let mut is_called = false;
        for call in body_end..tokens.len() - 1 {
            let is_callee = tokens[call].text == name && tokens[call + 1].text == "(";
            if is_callee {
                let call_end = find_arguments_end(tokens, call + 1);
                erase_tokens(&mut tokens[call..call_end]);
                is_called = true;
            }
        }
        erase_tokens(&mut tokens[index..if is_called { header_end } else { body_end }]);
        for token in &mut tokens[header_end..body_end] {
            // Keep parentheses, which are needed to detect the calls of earlier macros.
            if parameters.contains(&token.text) && !matches!(token.text, "(" | ")") {
                token.text = ";";
            }
        }
    }
}

/// Returns the index after the `)` that matches the `(` at `start`.
fn find_arguments_end(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let closing = (start..tokens.len()).find(|&index| {
        depth += i32::from(tokens[index].text == "(") - i32::from(tokens[index].text == ")");
        depth == 0
    });
    closing.map_or(tokens.len(), |index| index + 1)
}

/// Erases from `tokens` the labels, label fairness modifiers, `goto` targets, and the `+` of
/// `fair+`.
fn erase_labels(tokens: &mut [Token]) {
    for index in 1..tokens.len() {
        match (tokens[index - 1].text, tokens[index].text) {
            ("goto", _) | (":" | "fair", "+" | "-") => tokens[index].text = ";",
            (_, ":") => tokens[index - 1].text = ";",
            _ => {}
        }
    }
}

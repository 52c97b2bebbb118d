//! Suggestions for operators that are spelled as in a programming language.

use super::Parser;
use crate::error::Error;
use crate::lexer::TokenKind;

impl Parser<'_> {
    /// Returns a more specific error if parsing failed at `==` or `!=` used as a comparison.
    pub(super) fn find_misspelled_operator(&self) -> Option<Error> {
        // A `!` after a name has already been consumed, as the start of `Instance!Name`.
        (self.position.saturating_sub(2)..=self.position).rev().find_map(|index| {
            let (previous_token, token) =
                (self.tokens.get(index.checked_sub(1)?)?, self.tokens[index]);
            let next_token = self.tokens.get(index + 1)?;
            if token.is("!") && next_token.is("=") && token.span.end == next_token.span.start {
                let message = "`!=` is not a TLA+ operator. Write `#` or `/=` for \"not equal\".";
                return Some(Error::module_error(token.span.extend_to(next_token.span), message));
            }
            let follows_operand = previous_token.kind != TokenKind::Symbol
                || [")", "]", "}", ">>", "'"].iter().any(|symbol| previous_token.is(symbol));
            (index == self.position && token.is("==") && follows_operand).then(|| {
                let message = "Unexpected `==`, which starts a definition. Write `=` to compare \
                    values. If a definition starts here, complete the expression before its name.";
                Error::module_error(token.span, message)
            })
        })
    }
}

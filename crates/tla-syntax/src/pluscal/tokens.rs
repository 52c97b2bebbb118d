//! An error-tolerant lexer for PlusCal algorithms and TLA+ translations. No character is an error.

use std::ops::Range;

use logos::Logos;

use crate::lexer::RawToken;
use crate::symbols::match_longest_symbol;

#[derive(Clone)]
pub struct Token<'a> {
    /// The canonical spelling of a symbol, or else the source text.
    pub text: &'a str,
    pub range: Range<usize>,
}

/// Returns the tokens from byte `offset` to the end of the enclosing comment or of `text`.
pub fn tokenize(text: &str, mut offset: usize) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    loop {
        let mut lexer = RawToken::lexer(&text[offset..]);
        let Some(raw_token) = lexer.next() else { return tokens };
        let (start, slice) = (offset + lexer.span().start, lexer.slice());
        let (length, spelling) = match raw_token {
            _ if text[start..].starts_with("*)") => return tokens,
            Ok(RawToken::Comment(false) | RawToken::ModuleEnd) => return tokens,
            Ok(RawToken::Other) | Err(()) => match_longest_symbol(&text[start..])
                .filter(|(_, name)| *name != "**")
                .unwrap_or((slice.len(), slice)),
            _ => (slice.len(), slice),
        };
        offset = start + length;
        if raw_token != Ok(RawToken::Comment(true)) {
            tokens.push(Token { text: spelling, range: start..offset });
        }
    }
}

/// Returns the index after the block that starts at `start`: a `{ ... }`, or else the tokens up to
/// the matching `end <keyword>`.
pub fn find_block_end(tokens: &[Token], start: usize, keyword: &str) -> Option<usize> {
    let has_braces = tokens.get(start)?.text == "{";
    let mut depth = i32::from(!has_braces);
    (start..tokens.len()).find_map(|index| {
        depth += match tokens[index].text {
            "{" if has_braces => 1,
            "}" if has_braces => -1,
            text if has_braces || text != keyword => 0,
            _ if index > 0 && tokens[index - 1].text == "end" => -1,
            _ => 1,
        };
        (depth == 0).then_some(index + 1)
    })
}

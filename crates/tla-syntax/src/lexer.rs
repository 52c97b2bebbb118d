//! The lexer. Each token records its column, which determines the extent of junction lists. A token
//! list always ends with one `End` token.

use logos::{Lexer, Logos};

use crate::error::{Error, Result};
use crate::span::Span;
use crate::symbols::{get_canonical_name, match_longest_symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    String,
    /// A keyword, an operator or punctuation.
    Symbol,
    /// A proof step's label, such as `<1>2`.
    StepLabel,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// The canonical name of a symbol, the undecoded content of a string, or else the source text.
    pub text: &'a str,
    pub span: Span,
    pub column: u32,
}

impl Token<'_> {
    pub fn is(&self, symbol: &str) -> bool {
        self.kind == TokenKind::Symbol && self.text == symbol
    }
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip(r"\\\*[^\r\n]*", allow_greedy = true))]
pub(super) enum RawToken {
    #[regex("[A-Za-z0-9_]+")]
    Word,
    #[regex(r"\\[bB][01]+|\\[oO][0-7]+|\\[hH][0-9a-fA-F]+|[0-9]+\.[0-9]+")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    String,
    #[regex(r"<([0-9]+|\*|\+)>[A-Za-z0-9_]*\.*")]
    StepLabel,
    #[regex("----+")]
    SeparatorLine,
    #[regex("====+")]
    ModuleEnd,
    #[token("(*", skip_block_comment)]
    Comment(bool),
    #[regex(".", priority = 0)]
    Other,
}

/// Advances `lexer` past a block comment, including nested comments. Returns `false` if the comment
/// is unterminated.
fn skip_block_comment(lexer: &mut Lexer<RawToken>) -> bool {
    let remaining_bytes = lexer.remainder().as_bytes();
    let (mut depth, mut offset) = (1, 0);
    while depth > 0 {
        match remaining_bytes.get(offset..offset + 2) {
            Some(b"(*") => (depth, offset) = (depth + 1, offset + 2),
            Some(b"*)") => (depth, offset) = (depth - 1, offset + 2),
            Some(_) => offset += 1,
            None => return false,
        }
    }
    lexer.bump(offset);
    true
}

/// Tokenizes `text` from `start_offset` to the closing `====` of the outermost module, or to the
/// end of `text`.
pub fn tokenize(file: u32, text: &str, start_offset: usize) -> Result<Vec<Token<'_>>> {
    let create_span =
        |start: usize, end: usize| Span { file, start: start as u32, end: end as u32 };
    let (mut tokens, mut module_depth) = (Vec::new(), 0);
    let (mut offset, mut column_offset, mut column) = (start_offset, 0, 1);
    loop {
        let mut lexer = RawToken::lexer(&text[offset..]);
        let Some(raw_token) = lexer.next() else { break };
        let (start, slice) = (offset + lexer.span().start, lexer.slice());
        let create_error =
            |message: String| Error::module_error(create_span(start, start + slice.len()), message);
        let (kind, length, name) = match raw_token {
            Ok(RawToken::Comment(true)) => {
                offset = start + slice.len();
                continue;
            }
            Ok(RawToken::Comment(false)) => {
                return Err(create_error(
                    "This comment is never closed. Add `*)`; comments nest.".into(),
                ));
            }
            Ok(RawToken::Word) => classify_word(slice),
            Ok(RawToken::Number) => (TokenKind::Number, slice.len(), slice),
            Ok(RawToken::String) => (TokenKind::String, slice.len(), &slice[1..slice.len() - 1]),
            Ok(RawToken::StepLabel) => (TokenKind::StepLabel, slice.len(), slice),
            Ok(RawToken::SeparatorLine) => (TokenKind::Symbol, slice.len(), "----"),
            Ok(RawToken::ModuleEnd) => (TokenKind::Symbol, slice.len(), "===="),
            Ok(RawToken::Other) | Err(()) => match match_longest_symbol(&text[start..]) {
                Some((length, name)) => (TokenKind::Symbol, length, name),
                None => return Err(create_error(format_invalid_character(slice))),
            },
        };
        column = text[column_offset..start].chars().fold(column, advance_column);
        (column_offset, offset) = (start, start + length);
        let token = Token { kind, text: name, span: create_span(start, offset), column };
        let starts_module = token.is("MODULE")
            && tokens.last().is_some_and(|previous_token: &Token| previous_token.is("----"));
        module_depth += i32::from(starts_module) - i32::from(token.is("===="));
        tokens.push(token);
        if token.is("====") && module_depth <= 0 {
            break;
        }
    }
    tokens.push(Token {
        kind: TokenKind::End,
        text: "",
        span: create_span(offset, offset),
        column: 0,
    });
    Ok(tokens)
}

fn classify_word(text: &str) -> (TokenKind, usize, &str) {
    if text.starts_with("WF_") || text.starts_with("SF_") {
        (TokenKind::Symbol, 3, &text[..3])
    } else if get_canonical_name(text).is_some() {
        (TokenKind::Symbol, text.len(), text)
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        (TokenKind::Number, text.len(), text)
    } else {
        (TokenKind::Name, text.len(), text)
    }
}

fn format_invalid_character(text: &str) -> String {
    let character = text.chars().next().unwrap_or_default();
    let hint = match character {
        '"' => return "This string is not closed on its line. Add `\"`.".into(),
        '“' | '”' | '‘' | '’' => "Write strings in straight double quotes.",
        ';' => "Remove it: statements need no terminator.",
        _ if character.is_whitespace() => "Replace it with an ASCII space.",
        _ => "Remove it, or move it into a comment or a string.",
    };
    format!("The character {character:?} (U+{:04X}) is not TLA+. {hint}", character as u32)
}

/// Returns the column that follows `character` at `column`. As in SANY, columns are 1-based and
/// count UTF-16 code units, with a tab stop every 8 columns.
pub fn advance_column(column: u32, character: char) -> u32 {
    match character {
        '\n' | '\r' => 1,
        '\t' => column.next_multiple_of(8) + 1,
        _ => column + character.len_utf16() as u32,
    }
}

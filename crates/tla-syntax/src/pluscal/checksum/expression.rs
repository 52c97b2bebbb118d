//! Expressions as token sequences. The checksum includes an expression's line breaks and the column
//! of each `/\` and `\/`, so a substitution must reposition tokens exactly as the PlusCal
//! translator does.

use crate::pluscal::tokens::{Token, tokenize};

/// The maximum number of tokens in an expression after a substitution.
const MAX_TOKEN_COUNT: usize = 10_000;

#[derive(Clone)]
pub struct Lexeme {
    /// The source spelling. A string includes its quotes.
    pub text: String,
    pub line: usize,
    pub column: isize,
    /// The alignment anchor of the token's line. `None` except on the first token of a line.
    anchor: Option<Anchor>,
}

/// A reference to the token on an earlier line with which a line is aligned.
#[derive(Clone, Copy)]
struct Anchor {
    index: usize,
    /// The column of the token at `index` when the line was last aligned.
    column: isize,
}

impl Lexeme {
    fn get_end_column(&self) -> isize {
        self.column + self.text.chars().count() as isize
    }
}

/// Converts `tokens` to lexemes with line and column positions in `text`. Tab stops are 8 columns
/// apart.
pub fn locate_tokens(text: &str, tokens: &[Token]) -> Vec<Lexeme> {
    let (mut offset, mut line, mut column) = (0, 0, 0);
    let locate_token = |token: &Token| {
        for character in text[offset..token.range.start].chars() {
            (line, column) = match character {
                '\n' => (line + 1, 0),
                '\t' => (line, column + 8 - column % 8),
                _ => (line, column + character.len_utf16() as isize),
            };
        }
        offset = token.range.start;
        Lexeme { text: text[token.range.clone()].to_owned(), line, column, anchor: None }
    };
    tokens.iter().map(locate_token).collect()
}

#[derive(Clone, Default)]
pub struct Expression {
    pub tokens: Vec<Lexeme>,
}

impl Expression {
    /// Creates an expression from `tokens`, shifted so that the first line and the minimum column
    /// are 0, and computes the anchor of each line.
    pub fn new(tokens: &[Lexeme]) -> Self {
        let mut tokens = tokens.to_vec();
        let line_starts: Vec<usize> = (0..tokens.len())
            .filter(|&index| index == 0 || tokens[index - 1].line != tokens[index].line)
            .collect();
        let first_line = tokens.first().map_or(0, |token| token.line);
        let min_column = line_starts.iter().map(|&start| tokens[start].column).min().unwrap_or(0);
        for token in &mut tokens {
            token.line -= first_line;
            token.column -= min_column;
            token.anchor = None;
        }
        for (line_index, &start) in line_starts.iter().enumerate() {
            let is_left_of_line = |index: &usize| tokens[*index].column <= tokens[start].column;
            let mut earlier_lines = line_starts[..=line_index].windows(2).rev();
            let anchor_index = earlier_lines
                .find_map(|bounds| (bounds[0]..bounds[1]).take_while(is_left_of_line).last());
            tokens[start].anchor =
                anchor_index.map(|index| Anchor { index, column: tokens[index].column });
        }
        Self { tokens }
    }

    pub fn from_text(text: &str) -> Self {
        Self::new(&locate_tokens(text, &tokenize(text, 0)))
    }

    /// Returns whether the expression is `TRUE` or `(TRUE)` on a single line.
    pub fn is_literal_true(&self) -> bool {
        let spellings: Vec<&str> = self.tokens.iter().map(|token| &*token.text).collect();
        matches!(*spellings, ["TRUE"] | ["(", "TRUE", ")"])
            && self.tokens.iter().all(|token| token.line == 0)
    }

    /// Replaces each name in `substitutions` with the paired expression, except where the name is a
    /// record field. Returns `None` if the result exceeds `MAX_TOKEN_COUNT`.
    pub fn substitute_names(&mut self, substitutions: &[(String, Expression)]) -> Option<()> {
        let mut index = 0;
        while let Some(token) = self.tokens.get(index) {
            let precedes_field = matches!(&*token.text, "[" | ",")
                && self
                    .tokens
                    .get(index + 2)
                    .is_some_and(|separator| matches!(&*separator.text, ":" | "|->" | "↦"));
            index += match substitutions.iter().find(|(name, _)| *name == token.text) {
                Some((_, value)) if self.tokens.len() == 1 => {
                    *self = Self::new(&value.tokens);
                    break;
                }
                Some((_, value)) => self.replace_token(index, Self::new(&value.tokens))?,
                None if token.text == "." => 2,
                None if precedes_field => 3,
                None => 1,
            };
        }
        Some(())
    }

    /// Replaces the token at `index` with `value`, parenthesized if `value` has several tokens.
    /// Returns the token count of the replacement, or `None` if the result exceeds
    /// `MAX_TOKEN_COUNT`.
    fn replace_token(&mut self, index: usize, value: Self) -> Option<usize> {
        let old_token = self.tokens[index].clone();
        let mut suffix = self.tokens.split_off(index + 1);
        if let [token] = &*value.tokens {
            self.tokens[index].text.clone_from(&token.text);
        } else {
            self.tokens[index].text = "(".into();
            self.append_tokens(value);
            let last_token = self.tokens.last()?;
            let (line, column) = (last_token.line, last_token.get_end_column());
            self.tokens.push(Lexeme { text: ")".into(), line, column, anchor: None });
        }
        let (last_token, token_count) = (self.tokens.last()?, self.tokens.len() - index);
        for token in &mut suffix {
            if token.line == old_token.line {
                token.column += last_token.get_end_column() - old_token.get_end_column();
            }
            token.line += last_token.line - old_token.line;
            if let Some(anchor) = token.anchor.as_mut().filter(|anchor| anchor.index > index) {
                anchor.index += token_count - 1;
            }
        }
        self.tokens.append(&mut suffix);
        self.align_lines();
        (self.tokens.len() <= MAX_TOKEN_COUNT).then_some(token_count)
    }

    /// Returns the concatenation of `self` and `suffix`, with no separating space.
    pub fn concatenate_with(mut self, suffix: Self) -> Self {
        self.append_tokens(suffix);
        self.align_lines();
        self
    }

    /// Appends the tokens of `suffix`, positioned so that the first line of `suffix` continues the
    /// last line of `self`.
    fn append_tokens(&mut self, suffix: Self) {
        let (line, column) =
            self.tokens.last().map_or((0, 0), |token| (token.line, token.get_end_column()));
        let index_offset = self.tokens.len();
        for mut token in suffix.tokens {
            if token.line == 0 {
                token.column += column;
            }
            token.line += line;
            if let Some(anchor) = &mut token.anchor {
                anchor.index += index_offset;
            }
            self.tokens.push(token);
        }
    }

    /// Shifts each anchored line by the change in the column of the line's anchor token.
    fn align_lines(&mut self) {
        for start in 0..self.tokens.len() {
            let Some(Anchor { index, column: old_column }) = self.tokens[start].anchor else {
                continue;
            };
            let (line, column) = (self.tokens[start].line, self.tokens[index].column);
            self.tokens[start].anchor = Some(Anchor { index, column });
            for token in self.tokens[start..].iter_mut().take_while(|token| token.line == line) {
                token.column += column - old_column;
            }
        }
    }
}

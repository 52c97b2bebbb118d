//! A recursive descent parser for modules and expressions. This module defines the token cursor.
//! Nesting is limited to `MAX_NESTING` levels, so no later phase can overflow the stack.

mod brackets;
mod expression;
mod misspellings;
mod module;
mod proof;

pub(crate) use self::module::find_header;
pub use self::module::{find_module, parse_expression, parse_module, parse_module_from};
use crate::ast::Name;
use crate::error::{Error, Result};
use crate::lexer::{Token, TokenKind};
use crate::span::Span;

const MAX_NESTING: u32 = 500;

pub(crate) struct Parser<'a> {
    pub tokens: Vec<Token<'a>>,
    pub position: usize,
    /// The column of the innermost junction list's bullets. A token with `column <= bullet_column`
    /// ends the current list item.
    pub bullet_column: u32,
    pub depth: u32,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        Self { tokens, position: 0, bullet_column: 0, depth: 0 }
    }

    pub fn peek_nth(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        let token = self.peek_nth(0);
        if token.column <= self.bullet_column {
            Token { kind: TokenKind::End, ..token }
        } else {
            token
        }
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek_nth(0);
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    /// Returns the span from `start` to the last consumed token.
    pub fn get_span_from(&self, start: Span) -> Span {
        start.extend_to(self.tokens[self.position.saturating_sub(1)].span)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let is_match = self.peek().is(symbol);
        self.position += usize::from(is_match);
        is_match
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.create_expected_error(&format!("`{symbol}`")))
        }
    }

    pub fn parse_name(&mut self) -> Result<Name> {
        match self.peek().kind {
            TokenKind::Name => Ok(self.advance_as_name()),
            _ => Err(self.create_expected_error("a name")),
        }
    }

    pub fn advance_as_name(&mut self) -> Name {
        let token = self.advance();
        Name { text: token.text.to_owned(), span: token.span }
    }

    /// Parses one or more comma-separated items with `parse_item`.
    pub fn parse_list<T>(
        &mut self,
        mut parse_item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![parse_item(self)?];
        while self.eat(",") {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    /// Increments `depth`. Fails if `depth` then exceeds `MAX_NESTING`.
    pub fn enter_nesting_level(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message = format!("This expression is nested more than {MAX_NESTING} deep.");
            return Err(Error::limit_error(message).with_span(self.peek_nth(0).span));
        }
        Ok(())
    }

    pub fn create_expected_error(&self, expected: &str) -> Error {
        let token = self.peek_nth(0);
        let actual_text = match token.kind {
            TokenKind::End => "the file ends here".to_owned(),
            _ if token.column <= self.bullet_column => {
                format!("`{}` is not right of its list's bullet, so it ends the item", token.text)
            }
            _ => format!("found `{}`", token.text),
        };
        let error =
            Error::module_error(token.span, format!("Expected {expected}, but {actual_text}."));
        self.find_misspelled_operator().unwrap_or(error)
    }

    pub fn collect_interned_names(&self) -> Vec<String> {
        let name_tokens = self
            .tokens
            .iter()
            .filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::String));
        name_tokens.map(|token| token.text.to_owned()).collect()
    }
}

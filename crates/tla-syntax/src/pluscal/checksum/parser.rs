//! Parses the declarations of an algorithm, in the brace syntax and in the `begin ... end` syntax.
//! Every method returns None on a syntax error.

use super::expression::{Expression, Lexeme};
use super::macros::MacroTable;
use super::tree::{Binding, Program, Routine, RoutineSummary, Statement};

/// The tokens that end an expression, except as a field name.
const EXPRESSION_DELIMITERS: &str = "; := ≔ || ‖ assert begin call define do either else elsif end \
    fair goto if or print procedure process return skip then variable variables while with";

/// The tokens before which a semicolon is optional.
const SEMICOLON_SUBSTITUTES: &str =
    "{ } begin define do else elsif end fair macro or procedure process";

pub struct Parser<'a> {
    tokens: &'a [Lexeme],
    pub has_braces: bool,
    pub macros: MacroTable,
    pub summary: RoutineSummary,
}

pub fn parse_program(name: &str, tokens: &[Lexeme]) -> Option<Program> {
    let (macros, summary) = (MacroTable::default(), RoutineSummary::default());
    let mut parser = Parser { tokens, has_braces: false, macros, summary };
    parser.has_braces = parser.accept_token("{");
    let variables = parser.parse_variables()?;
    let definitions = parser.parse_definitions()?;
    while parser.accept_token("macro") {
        parser.parse_macro()?;
    }
    let (mut procedures, mut processes) = (Vec::new(), Vec::new());
    while parser.accept_token("procedure") {
        procedures.push(parser.parse_procedure()?);
    }
    let mut fairness = parser.parse_fairness();
    while parser.accept_token("process") {
        processes.push(Routine { fairness, ..parser.parse_process()? });
        fairness = parser.parse_fairness();
    }
    if processes.is_empty() {
        // The translator adds the names in a uniprocess body to the last procedure's summary.
        let mut unused_summary = RoutineSummary::default();
        let summary = procedures.last_mut().map_or(&mut unused_summary, |last| &mut last.summary);
        parser.summary = std::mem::take(summary);
        processes.push(Routine { body: parser.parse_body("algorithm")?, ..Routine::default() });
        *summary = std::mem::take(&mut parser.summary);
    } else if !parser.has_braces {
        parser.expect_end("algorithm")?;
    }
    if parser.has_braces {
        parser.expect_token("}")?;
    }
    Some(Program { name: name.to_owned(), variables, definitions, procedures, processes })
}

fn contains_word(words: &str, text: &str) -> bool {
    words.split(' ').any(|word| word == text)
}

impl<'a> Parser<'a> {
    /// Returns the text of the lookahead token at `offset`, or an empty string past the end of the
    /// input.
    pub fn peek_nth(&self, offset: usize) -> &'a str {
        self.tokens.get(offset).map_or("", |token| &token.text)
    }

    pub fn take_token(&mut self) -> Option<String> {
        Some(self.tokens.split_off_first()?.text.clone())
    }

    pub fn accept_token(&mut self, text: &str) -> bool {
        self.peek_nth(0) == text && self.take_token().is_some()
    }

    pub fn expect_token(&mut self, text: &str) -> Option<()> {
        self.accept_token(text).then_some(())
    }

    pub fn expect_semicolon(&mut self) -> Option<()> {
        (self.accept_token(";") || contains_word(SEMICOLON_SUBSTITUTES, self.peek_nth(0)))
            .then_some(())
    }

    /// Consumes a comma or a semicolon, which is optional before `SEMICOLON_SUBSTITUTES`.
    pub fn expect_separator(&mut self) -> Option<()> {
        self.expect_token(",").or_else(|| self.expect_semicolon())
    }

    /// Consumes `}` if `has_braces` is true, and otherwise `end` followed by `keyword`.
    pub fn expect_end(&mut self, keyword: &str) -> Option<()> {
        if self.has_braces {
            return self.expect_token("}");
        }
        self.expect_token("end")?;
        self.expect_token(keyword)
    }

    /// Consumes the required token `text` if `has_braces` is true, and otherwise consumes nothing.
    pub fn expect_bracket(&mut self, text: &str) -> Option<()> {
        (!self.has_braces || self.accept_token(text)).then_some(())
    }

    /// Parses a parenthesized, comma-separated list, calling `parse_item` for each item.
    pub fn parse_list<T>(&mut self, parse_item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.expect_token("(")?;
        let mut items = Vec::new();
        while !self.accept_token(")") {
            if !items.is_empty() {
                self.expect_token(",")?;
            }
            items.push(parse_item(self)?);
        }
        Some(items)
    }

    pub fn parse_expression(&mut self) -> Option<Expression> {
        self.parse_tokens(false).filter(|expression| !expression.tokens.is_empty())
    }

    /// Parses the tokens before the next delimiter as a possibly empty expression. A top-level
    /// comma is a delimiter unless `allows_commas` is true.
    pub fn parse_tokens(&mut self, allows_commas: bool) -> Option<Expression> {
        let (mut depth, mut is_in_quantifier, mut previous_text) = (0_usize, false, "");
        for (index, token) in self.tokens.iter().enumerate() {
            let text = &*token.text;
            let is_field = matches!(previous_text, "." | "[" | ",")
                && text.starts_with(|first: char| first.is_ascii_alphabetic());
            let is_delimiter = match text {
                "," => depth == 0 && !is_in_quantifier && !allows_commas,
                ")" | "}" => depth == 0,
                _ => !is_field && contains_word(EXPRESSION_DELIMITERS, text),
            };
            if is_delimiter {
                let expression = Expression::new(self.tokens.split_off(..index)?);
                return (depth == 0 && !is_in_quantifier).then_some(expression);
            }
            match text {
                "(" | "[" | "{" | "<<" | "⟨" => depth += 1,
                ")" | "]" | "]_" | "}" | ">>" | ">>_" | "⟩" | "⟩_" => {
                    depth = depth.checked_sub(1)?
                }
                r"\A" | r"\E" | "∀" | "∃" if depth == 0 => is_in_quantifier = true,
                ":" if depth == 0 => is_in_quantifier = false,
                _ => {}
            }
            previous_text = text;
        }
        None
    }

    pub fn parse_binding(&mut self) -> Option<Binding> {
        let name = self.take_token()?;
        let is_equality = self.accept_token("=");
        let value = match is_equality || self.accept_token(r"\in") || self.accept_token("∈") {
            true => self.parse_expression()?,
            false => {
                let value = Expression::from_text("defaultInitValue");
                return Some(Binding { name, is_equality: true, value });
            }
        };
        Some(Binding { name, is_equality, value })
    }

    fn parse_variables(&mut self) -> Option<Vec<Binding>> {
        let mut variables = Vec::new();
        if self.accept_token("variable") || self.accept_token("variables") {
            while !contains_word("{ begin define fair macro procedure process", self.peek_nth(0)) {
                variables.push(self.parse_binding()?);
                self.expect_separator()?;
            }
        }
        Some(variables)
    }

    fn parse_definitions(&mut self) -> Option<Expression> {
        if !self.accept_token("define") {
            return Some(Expression::default());
        }
        self.expect_bracket("{")?;
        let definitions = self.parse_tokens(true)?;
        self.expect_end("define")?;
        self.expect_semicolon()?;
        Some(definitions)
    }

    fn parse_fairness(&mut self) -> Option<&'static str> {
        self.accept_token("fair").then(|| if self.accept_token("+") { "sf" } else { "wf" })
    }

    /// Parses `{ ... }` or `begin ... end <keyword>`, and an optional semicolon.
    fn parse_body(&mut self, keyword: &str) -> Option<Vec<Statement>> {
        self.expect_token(if self.has_braces { "{" } else { "begin" })?;
        let body = self.parse_sequence(0)?;
        self.expect_end(keyword)?;
        self.accept_token(";");
        Some(body)
    }

    fn parse_macro(&mut self) -> Option<()> {
        let (name, parameters) = (self.take_token()?, self.parse_list(Self::take_token)?);
        let body = self.parse_body("macro")?;
        self.macros.define_macro(name, parameters, body);
        Some(())
    }

    fn parse_procedure(&mut self) -> Option<Routine> {
        let (name, parameters) = (self.take_token()?, self.parse_list(Self::parse_binding)?);
        Some(Routine { name, parameters, ..self.parse_routine("procedure")? })
    }

    fn parse_process(&mut self) -> Option<Routine> {
        self.expect_bracket("(")?;
        let process_id = self.parse_binding()?;
        self.expect_bracket(")")?;
        let name = process_id.name.clone();
        Some(Routine { name, process_id: Some(process_id), ..self.parse_routine("process")? })
    }

    /// Parses the local variables and the body of a procedure or a process. `keyword` is the token
    /// expected after `end`.
    fn parse_routine(&mut self, keyword: &str) -> Option<Routine> {
        self.summary = RoutineSummary::default();
        let (variables, body) = (self.parse_variables()?, self.parse_body(keyword)?);
        let summary = std::mem::take(&mut self.summary);
        Some(Routine { variables, body, summary, ..Routine::default() })
    }
}

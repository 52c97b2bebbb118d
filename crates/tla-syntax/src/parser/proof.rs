//! Skips theorems and TLAPS proofs, which do not affect model checking.

use super::Parser;
use crate::ast::ModuleItem;
use crate::error::Result;
use crate::lexer::{Token, TokenKind};
use crate::symbols::find_infix_operator;

const THEOREM_KEYWORDS: [&str; 7] =
    ["THEOREM", "LEMMA", "PROPOSITION", "COROLLARY", "AXIOM", "USE", "HIDE"];

impl Parser<'_> {
    pub(super) fn is_at_theorem(&self) -> bool {
        THEOREM_KEYWORDS.iter().any(|keyword| self.peek().is(keyword))
    }

    /// Parses a theorem and skips its proof, or skips a `USE` or `HIDE` statement. Returns a
    /// definition if the theorem is a named formula.
    pub(super) fn parse_theorem(&mut self) -> Result<Option<ModuleItem>> {
        if matches!(self.advance().text, "USE" | "HIDE") {
            return self.skip_facts().map(|()| None);
        }
        let name = self.parse_statement_name()?;
        let is_formula = !self.peek().is("ASSUME");
        self.skip_assumptions()?;
        let body = self.parse_expression()?;
        self.skip_proof()?;
        Ok(name.filter(|_| is_formula).map(|name| ModuleItem::Definition {
            is_local: false,
            name,
            params: Vec::new(),
            body,
        }))
    }

    fn skip_assumptions(&mut self) -> Result<()> {
        let mut assume_depth = i32::from(self.eat("ASSUME"));
        while assume_depth > 0 {
            let token = self.advance_in_proof("`PROVE`")?;
            assume_depth += i32::from(token.is("ASSUME")) - i32::from(token.is("PROVE"));
        }
        Ok(())
    }

    fn skip_proof(&mut self) -> Result<()> {
        self.eat("PROOF");
        // A step list ends with the QED step at `list_level`. The next iteration skips the nested
        // proof of the QED step.
        while let Some(list_level) = get_step_level(self.peek()) {
            while !(get_step_level(self.advance_in_proof("`QED`")?) == Some(list_level)
                && self.eat("QED"))
            {}
            self.eat("PROOF");
        }
        if self.eat("OBVIOUS") || self.eat("OMITTED") || !self.eat("BY") {
            return Ok(());
        }
        self.skip_facts()
    }

    fn skip_facts(&mut self) -> Result<()> {
        let skip_fact = |parser: &mut Self| {
            parser.eat("MODULE");
            let token = parser.peek();
            let is_operator = find_infix_operator(token.text).is_some();
            if token.kind == TokenKind::StepLabel || is_operator {
                parser.advance();
                return Ok(());
            }
            parser.parse_expression().map(drop)
        };
        self.eat("ONLY");
        if !self.peek().is("DEF") && !self.peek().is("DEFS") {
            self.parse_list(skip_fact)?;
        }
        if self.eat("DEF") || self.eat("DEFS") {
            self.parse_list(skip_fact)?;
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    fn advance_in_proof(&mut self, expected: &str) -> Result<Token<'a>> {
        if self.peek().kind == TokenKind::End {
            Err(self.create_expected_error(expected))
        } else {
            Ok(self.advance())
        }
    }
}

fn get_step_level(token: Token<'_>) -> Option<&str> {
    (token.kind == TokenKind::StepLabel).then(|| token.text.split('>').next()).flatten()
}

//! Parses PlusCal statements. Each `depth` parameter is the number of enclosing statements.

use super::MAX_DEPTH;
use super::expression::Expression;
use super::parser::Parser;
use super::tree::{Assignment, Continuation, Statement, StatementKind};

impl Parser<'_> {
    /// Parses statements up to the end of the enclosing block.
    pub fn parse_sequence(&mut self, depth: usize) -> Option<Vec<Statement>> {
        let mut block = Vec::new();
        while !self.is_at_block_end() {
            block.extend(self.parse_labeled_statement(depth)?);
        }
        Some(block)
    }

    fn is_at_block_end(&self) -> bool {
        matches!(self.peek_nth(0), "}" | "end" | "else" | "elsif" | "or")
    }

    /// Parses a block of a compound statement. If `has_braces` is true, the block is a single
    /// statement.
    fn parse_block(&mut self, depth: usize) -> Option<Vec<Statement>> {
        match self.has_braces {
            true => self.parse_labeled_statement(depth + 1),
            false => self.parse_sequence(depth + 1),
        }
    }

    /// Parses a statement with an optional label. Returns several statements for a `{ ... }` block
    /// or a macro call.
    fn parse_labeled_statement(&mut self, depth: usize) -> Option<Vec<Statement>> {
        if depth > MAX_DEPTH {
            return None;
        }
        let label = self.parse_label();
        let mut block = if label.is_some() && (self.is_at_block_end() || self.peek_nth(1) == ":") {
            // Deleting a statement can leave a label without a statement. Insert `Skip`, so that
            // the deletion causes a checksum mismatch instead of a syntax error.
            vec![Statement::new(StatementKind::Skip)]
        } else if self.has_braces && self.accept_token("{") {
            let block = self.parse_sequence(depth + 1)?;
            self.expect_token("}")?;
            self.expect_semicolon()?;
            block
        } else {
            self.parse_statement(depth)?
        };
        if let (Some(first_statement), Some(label)) = (block.first_mut(), label) {
            first_statement.label = Some(label);
        }
        Some(block)
    }

    fn parse_label(&mut self) -> Option<String> {
        let label = (self.peek_nth(1) == ":").then(|| self.take_token())??;
        self.expect_token(":")?;
        if self.accept_token("+") {
            self.summary.plus_labels.push(label.clone());
        } else if self.accept_token("-") {
            self.summary.minus_labels.push(label.clone());
        }
        Some(label)
    }

    fn parse_statement(&mut self, depth: usize) -> Option<Vec<Statement>> {
        let keyword = self.take_token()?;
        let statement = match &*keyword {
            "if" => self.parse_if(depth)?,
            "either" => self.parse_either(depth)?,
            "while" => {
                let kind = StatementKind::While(self.parse_condition("do")?);
                Statement { label: None, kind, blocks: vec![self.parse_block(depth)?] }
            }
            "with" => {
                self.expect_bracket("(")?;
                self.parse_with(depth)?
            }
            _ => {
                let block = self.parse_simple_statement(keyword, depth)?;
                return self.expect_semicolon().map(|()| block);
            }
        };
        if !self.has_braces {
            self.expect_end(&keyword)?;
            self.expect_semicolon()?;
        }
        Some(vec![statement])
    }

    /// Parses `(condition)` if `has_braces` is true, and otherwise a condition followed by
    /// `keyword`.
    fn parse_condition(&mut self, keyword: &str) -> Option<Expression> {
        self.expect_bracket("(")?;
        let condition = self.parse_expression()?;
        self.expect_token(if self.has_braces { ")" } else { keyword })?;
        Some(condition)
    }

    fn parse_if(&mut self, depth: usize) -> Option<Statement> {
        let (condition, then_block) = (self.parse_condition("then")?, self.parse_block(depth)?);
        let else_block = if self.accept_token("else") {
            self.parse_block(depth)?
        } else if depth < MAX_DEPTH && self.accept_token("elsif") {
            vec![self.parse_if(depth + 1)?]
        } else {
            Vec::new()
        };
        let kind = StatementKind::Branch { condition: Some(condition), is_labeled: false };
        Some(Statement { label: None, kind, blocks: vec![then_block, else_block] })
    }

    fn parse_either(&mut self, depth: usize) -> Option<Statement> {
        let mut blocks = vec![self.parse_block(depth)?];
        while self.accept_token("or") {
            blocks.push(self.parse_block(depth)?);
        }
        let kind = StatementKind::Branch { condition: None, is_labeled: false };
        Some(Statement { label: None, kind, blocks })
    }

    /// Parses a `with` statement, and returns one nested `With` statement per binding.
    fn parse_with(&mut self, depth: usize) -> Option<Statement> {
        let binding = self.parse_binding().filter(|_| depth < MAX_DEPTH)?;
        let terminator = if self.has_braces { ")" } else { "do" };
        if self.peek_nth(0) != terminator {
            self.expect_separator()?;
        }
        let body = match self.accept_token(terminator) {
            true => self.parse_block(depth)?,
            false => vec![self.parse_with(depth + 1)?],
        };
        Some(Statement { label: None, kind: StatementKind::With(binding), blocks: vec![body] })
    }

    /// Parses the non-compound statement whose first token `keyword` has been consumed. Does not
    /// consume the semicolon.
    fn parse_simple_statement(&mut self, keyword: String, depth: usize) -> Option<Vec<Statement>> {
        let kind = match &*keyword {
            "when" | "await" => StatementKind::Unary("when", self.parse_expression()?),
            "print" => StatementKind::Unary("print", self.parse_expression()?),
            "assert" => StatementKind::Unary("assert", self.parse_expression()?),
            "skip" => StatementKind::Skip,
            "return" => StatementKind::Return,
            "goto" => StatementKind::Goto(self.parse_goto_target()?),
            "call" => self.parse_call()?,
            _ if self.peek_nth(0) == "(" => {
                let arguments = self.parse_list(Self::parse_expression)?;
                return self.macros.expand_call(&keyword, arguments, depth);
            }
            _ => {
                let mut assignments = vec![self.parse_assignment(keyword)?];
                while self.accept_token("||") || self.accept_token("‖") {
                    let variable = self.take_token()?;
                    assignments.push(self.parse_assignment(variable)?);
                }
                StatementKind::Assign(assignments)
            }
        };
        Some(vec![Statement::new(kind)])
    }

    fn parse_goto_target(&mut self) -> Option<String> {
        Some(self.take_token()?.trim_matches('"').to_owned())
    }

    fn parse_call(&mut self) -> Option<StatementKind> {
        let (callee, arguments) = (self.take_token()?, self.parse_list(Self::parse_expression)?);
        if !self.summary.callees.contains(&callee) {
            self.summary.callees.push(callee.clone());
        }
        if matches!(self.peek_nth(1), "return" | "goto") && self.peek_nth(0) == ";" {
            self.take_token()?;
        }
        let continuation = if self.accept_token("return") {
            Continuation::Return
        } else if self.accept_token("goto") {
            Continuation::Goto(self.parse_goto_target()?)
        } else {
            Continuation::None
        };
        Some(StatementKind::Call { callee, arguments, continuation })
    }

    fn parse_assignment(&mut self, variable: String) -> Option<Assignment> {
        let subscript = self.parse_tokens(false)?;
        self.expect_token(":=").or_else(|| self.expect_token("≔"))?;
        Some(Assignment { variable, subscript, value: self.parse_expression()? })
    }
}

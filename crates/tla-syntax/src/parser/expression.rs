//! Expressions: a Pratt parser over precedence ranges, with junction lists.

use super::Parser;
use super::brackets::as_call;
use crate::ast::{Binder, BuiltinSyntax, Expr, ExprKind, Name, QuantifierBound};
use crate::error::{Error, Result};
use crate::lexer::{Token, TokenKind};
use crate::symbols::{Operator, POSTFIX_OPERATORS, find_infix_operator, find_prefix_operator};

impl Parser<'_> {
    pub(super) fn parse_expression(&mut self) -> Result<Expr> {
        self.parse_operand(None)
    }

    /// Parses an expression, or an infix operator symbol that is passed as an argument.
    pub(super) fn parse_argument(&mut self) -> Result<Expr> {
        let token = self.peek();
        let ends_argument = self.peek_nth(1).is(",") || self.peek_nth(1).is(")");
        if token.kind == TokenKind::Symbol
            && ends_argument
            && find_infix_operator(token.text).is_some()
        {
            return Ok(Expr {
                span: token.span,
                kind: create_call(self.advance_as_name(), Vec::new()),
            });
        }
        self.parse_expression()
    }

    /// Parses an expression whose operators all bind more tightly than `outer_operator`.
    fn parse_operand(&mut self, outer_operator: Option<Operator>) -> Result<Expr> {
        Ok(self.parse_operators(outer_operator)?.0)
    }

    /// Parses an expression whose operators all bind more tightly than `outer_operator`. Returns
    /// the expression and its root infix operator, if any.
    fn parse_operators(
        &mut self,
        outer_operator: Option<Operator>,
    ) -> Result<(Expr, Option<Operator>)> {
        let mut root_operator = None;
        let (start, depth) = (self.peek().span, self.depth);
        self.enter_nesting_level()?;
        let kind = self.parse_primary(outer_operator)?;
        let mut left = Expr { span: self.get_span_from(start), kind };
        while let Some(token) = self.peek_suffix_operator(outer_operator)? {
            self.enter_nesting_level()?;
            root_operator = find_infix_operator(&token.text);
            let kind = self.parse_suffix(left, token)?;
            left = Expr { span: self.get_span_from(start), kind };
        }
        self.depth = depth;
        Ok((left, root_operator))
    }

    /// Returns the next token if that token is an infix or postfix operator that continues the
    /// operand of `outer_operator`. Fails if the precedence ranges of the token and
    /// `outer_operator` overlap.
    fn peek_suffix_operator(&self, outer_operator: Option<Operator>) -> Result<Option<Name>> {
        let token = self.peek();
        if token.kind != TokenKind::Symbol {
            return Ok(None);
        }
        let continues_expression = match (find_infix_operator(token.text), outer_operator) {
            (None, _) => matches!(token.text, "[" | ".") || POSTFIX_OPERATORS.contains(&token.text),
            (Some(_), None) => true,
            (Some(next_operator), Some(outer_operator))
                if next_operator.min_precedence > outer_operator.max_precedence =>
            {
                true
            }
            (Some(next_operator), Some(outer_operator))
                if next_operator.max_precedence < outer_operator.min_precedence =>
            {
                false
            }
            (Some(next_operator), Some(outer_operator))
                if next_operator.name == outer_operator.name && next_operator.is_associative =>
            {
                false
            }
            (Some(next_operator), Some(outer_operator)) => {
                let (outer_name, next_name) = (outer_operator.name, next_operator.name);
                let message = format!(
                    "`{outer_name}` and `{next_name}` need parentheses between them. Write \
                    `(a {outer_name} b) {next_name} c` or `a {outer_name} (b {next_name} c)`."
                );
                return Err(Error::module_error(token.span, message));
            }
        };
        Ok(continues_expression.then(|| Name { text: token.text.to_owned(), span: token.span }))
    }

    fn parse_suffix(&mut self, left: Expr, symbol: Name) -> Result<ExprKind> {
        if matches!(symbol.text.as_str(), "[" | ".") {
            return Ok(ExprKind::BuiltinSyntax(
                BuiltinSyntax::Apply,
                vec![left, self.parse_key()?],
            ));
        }
        self.advance();
        let Some(operator) = find_infix_operator(&symbol.text) else {
            return Ok(create_call(symbol, vec![left]));
        };
        let mut operands = vec![left, self.parse_operand(Some(operator))?];
        let syntax = match operator.name {
            r"/\" => BuiltinSyntax::And,
            r"\/" => BuiltinSyntax::Or,
            r"\X" => BuiltinSyntax::Product,
            _ => return Ok(create_call(symbol, operands)),
        };
        while self.eat(operator.name) {
            operands.push(self.parse_operand(Some(operator))?);
        }
        Ok(ExprKind::BuiltinSyntax(syntax, operands))
    }

    fn parse_primary(&mut self, outer_operator: Option<Operator>) -> Result<ExprKind> {
        let token = self.peek();
        match token.kind {
            TokenKind::Name => return self.parse_path(outer_operator),
            TokenKind::Number => return parse_number(self.advance()),
            TokenKind::String => return parse_string(self.advance()),
            TokenKind::StepLabel | TokenKind::End => {
                return Err(self.create_expected_error("an expression"));
            }
            TokenKind::Symbol => {}
        }
        if let Some(operator) = find_prefix_operator(token.text) {
            let name = Name { text: operator.name.to_owned(), span: self.advance().span };
            // The operand of a prefix operator ends according to `outer_operator` if
            // `outer_operator` has higher precedence. In `a * -b * c`, the operand of `-` is `b`.
            let binding_operator = outer_operator
                .filter(|outer_operator| outer_operator.min_precedence > operator.max_precedence)
                .unwrap_or(operator);
            return Ok(create_call(name, vec![self.parse_operand(Some(binding_operator))?]));
        }
        match token.text {
            r"/\" => self.parse_junction_list(BuiltinSyntax::And),
            r"\/" => self.parse_junction_list(BuiltinSyntax::Or),
            "@" => Ok(create_call(self.advance_as_name(), Vec::new())),
            "(" => self.parse_parentheses(),
            "{" => self.parse_braces(),
            "[" => self.parse_square_brackets(),
            "<<" => self.parse_angle_brackets(),
            "IF" => self.parse_if(),
            "CASE" => self.parse_case(),
            "LET" => self.parse_let(),
            "LAMBDA" => self.parse_lambda(),
            "CHOOSE" => self.parse_quantifier(Binder::Choose),
            r"\A" | r"\AA" => self.parse_quantifier(Binder::Forall),
            r"\E" | r"\EE" => self.parse_quantifier(Binder::Exists),
            "WF_" | "SF_" => self.parse_fairness(),
            _ => Err(self.create_expected_error("an expression")),
        }
    }

    fn parse_junction_list(&mut self, syntax: BuiltinSyntax) -> Result<ExprKind> {
        let bullet = self.peek();
        let outer_column = std::mem::replace(&mut self.bullet_column, bullet.column);
        let mut items = Vec::new();
        while self.peek_nth(0).is(bullet.text) && self.peek_nth(0).column == bullet.column {
            self.advance();
            items.push(self.parse_expression()?);
        }
        self.bullet_column = outer_column;
        Ok(ExprKind::BuiltinSyntax(syntax, items))
    }

    fn parse_path(&mut self, outer_operator: Option<Operator>) -> Result<ExprKind> {
        let mut parts = Vec::new();
        loop {
            // The selector `!(a)` has arguments and no name.
            let unnamed_selector =
                self.peek().is("(").then(|| Name { text: String::new(), span: self.peek().span });
            let (name, mut arguments) =
                (unnamed_selector.unwrap_or_else(|| self.advance_as_name()), Vec::new());
            if self.eat("(") {
                arguments = self.parse_list(Self::parse_argument)?;
                self.expect(")")?;
            }
            parts.push((name, arguments));
            if parts.len() == 1 && self.eat("::") {
                return self.parse_label(parts.remove(0), outer_operator);
            }
            if !self.eat("!") {
                return Ok(ExprKind::Path(parts));
            }
        }
    }

    /// Parses the body of the label `name`. Like a quantifier body, the body extends as far right
    /// as possible.
    fn parse_label(
        &mut self,
        (name, arguments): (Name, Vec<Expr>),
        outer_operator: Option<Operator>,
    ) -> Result<ExprKind> {
        let get_parameter = |argument: &Expr| match as_call(argument) {
            Some((parameter, [])) => Ok(parameter.clone()),
            _ => Err(Error::module_error(
                argument.span,
                format!("Expected a bound name as the parameter of label `{}`.", name.text),
            )),
        };
        let parameters = arguments.iter().map(get_parameter).collect::<Result<_>>()?;
        let first_index = self.position;
        let (body, root_operator) = self.parse_operators(None)?;
        // SANY compares `outer_operator` with the body's last operator, not its root operator.
        let mut body_tokens = self.tokens[first_index..self.position].iter().rev();
        let last_operator = body_tokens.find_map(|token| {
            find_infix_operator(token.text).filter(|_| token.kind == TokenKind::Symbol)
        });
        if let (Some(outer_operator), Some(root), Some(last_operator)) =
            (outer_operator, root_operator, last_operator)
            && root.min_precedence.max(last_operator.min_precedence)
                <= outer_operator.max_precedence
        {
            let message = format!(
                "Label `{}` changes how `{}` and `{}` group. Put parentheses around the label and \
                its expression.",
                name.text, outer_operator.name, root.name
            );
            return Err(Error::module_error(name.span, message));
        }
        Ok(ExprKind::Label(name, parameters, Box::new(body)))
    }

    fn parse_if(&mut self) -> Result<ExprKind> {
        let mut operands = Vec::new();
        for keyword in ["IF", "THEN", "ELSE"] {
            self.expect(keyword)?;
            operands.push(self.parse_expression()?);
        }
        Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::Case, operands))
    }

    fn parse_case(&mut self) -> Result<ExprKind> {
        self.advance();
        let mut operands = Vec::new();
        loop {
            let is_other_arm = self.eat("OTHER");
            if !is_other_arm {
                operands.push(self.parse_expression()?);
            }
            self.expect("->")?;
            operands.push(self.parse_expression()?);
            if is_other_arm || !self.eat("[]") {
                return Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::Case, operands));
            }
        }
    }

    fn parse_let(&mut self) -> Result<ExprKind> {
        self.advance();
        let mut definitions = vec![self.parse_definition()?];
        while !self.eat("IN") {
            definitions.push(self.parse_definition()?);
        }
        Ok(ExprKind::Let(definitions, Box::new(self.parse_expression()?)))
    }

    fn parse_lambda(&mut self) -> Result<ExprKind> {
        self.advance();
        let parameters = self.parse_list(Self::parse_name)?;
        self.expect(":")?;
        Ok(ExprKind::Lambda(parameters, Box::new(self.parse_expression()?)))
    }

    fn parse_quantifier(&mut self, binder: Binder) -> Result<ExprKind> {
        let keyword = self.advance();
        let is_temporal = matches!(keyword.text, r"\AA" | r"\EE");
        let bounds = if !is_temporal && self.is_at_bound() {
            if binder == Binder::Choose { vec![self.parse_bound()?] } else { self.parse_bounds()? }
        } else {
            let syntax = match keyword.text {
                "CHOOSE" => BuiltinSyntax::Unsupported(r"CHOOSE without a set (`\in S`)"),
                r"\AA" | r"\EE" => BuiltinSyntax::TEMPORAL_BOUND,
                _ => BuiltinSyntax::Unsupported(r"a quantifier without a set (`\in S`)"),
            };
            let kind = ExprKind::BuiltinSyntax(syntax, Vec::new());
            let set = Expr { span: keyword.span, kind };
            let create_bound =
                |(names, is_tuple)| QuantifierBound { names, is_tuple, set: set.clone() };
            self.parse_list(Self::parse_bound_pattern)?.into_iter().map(create_bound).collect()
        };
        self.expect(":")?;
        Ok(ExprKind::Binder(binder, bounds, Box::new(self.parse_expression()?)))
    }

    fn parse_fairness(&mut self) -> Result<ExprKind> {
        let syntax = if self.advance().is("WF_") {
            BuiltinSyntax::WeakFairness
        } else {
            BuiltinSyntax::StrongFairness
        };
        let subscript = self.parse_subscript()?;
        self.expect("(")?;
        let action = self.parse_expression()?;
        self.expect(")")?;
        Ok(ExprKind::BuiltinSyntax(syntax, vec![action, subscript]))
    }

    /// Parses the subscript `v` of `[A]_v` or `WF_v(A)`. A name in a subscript takes no arguments.
    pub(super) fn parse_subscript(&mut self) -> Result<Expr> {
        let start = self.peek();
        self.enter_nesting_level()?;
        let kind = if start.kind == TokenKind::Name {
            let mut parts = vec![(self.parse_name()?, Vec::new())];
            while self.eat("!") {
                parts.push((self.parse_name()?, Vec::new()));
            }
            ExprKind::Path(parts)
        } else {
            self.parse_primary(None)?
        };
        Ok(Expr { span: self.get_span_from(start.span), kind })
    }
}

fn create_call(name: Name, arguments: Vec<Expr>) -> ExprKind {
    ExprKind::Path(vec![(name, arguments)])
}

fn parse_number(token: Token) -> Result<ExprKind> {
    if token.text.contains('.') {
        return Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::Unsupported("real numbers"), Vec::new()));
    }
    let (digits, radix) = match token.text.as_bytes() {
        [b'\\', b'b' | b'B', ..] => (&token.text[2..], 2),
        [b'\\', b'o' | b'O', ..] => (&token.text[2..], 8),
        [b'\\', ..] => (&token.text[2..], 16),
        _ => (token.text, 10),
    };
    let create_overflow_error = |_| {
        let message =
            format!("{} does not fit in 32 bits. The maximum is {}.", token.text, i32::MAX);
        Error::module_error(token.span, message)
    };
    i32::from_str_radix(digits, radix).map(ExprKind::Int).map_err(create_overflow_error)
}

fn parse_string(token: Token) -> Result<ExprKind> {
    let mut text = String::new();
    let mut characters = token.text.chars();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('f') => '\x0c',
            Some(escaped_character @ ('"' | '\\')) => escaped_character,
            Some(invalid_escape) => {
                let message = format!(
                    r"`\{invalid_escape}` is not an escape sequence. Write `\\` for a backslash."
                );
                return Err(Error::module_error(token.span, message));
            }
        });
    }
    Ok(ExprKind::String(text))
}

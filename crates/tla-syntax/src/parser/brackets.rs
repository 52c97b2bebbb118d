//! Bracketed expressions (sets, tuples, records and functions) and quantifier bounds.

use super::Parser;
use crate::ast::{Binder, BuiltinSyntax, Expr, ExprKind, Name, QuantifierBound};
use crate::error::Result;
use crate::lexer::TokenKind;

impl Parser<'_> {
    pub(super) fn parse_parentheses(&mut self) -> Result<ExprKind> {
        self.advance();
        let inner_expression = self.parse_expression()?;
        self.expect(")")?;
        Ok(inner_expression.kind)
    }

    pub(super) fn parse_braces(&mut self) -> Result<ExprKind> {
        self.advance();
        if self.eat("}") {
            return Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::Set, Vec::new()));
        }
        let starts_with_bound = self.is_at_bound();
        let mut items = self.parse_list(Self::parse_expression)?;
        let kind = if items.len() > 1 || !self.eat(":") {
            ExprKind::BuiltinSyntax(BuiltinSyntax::Set, items)
        } else if let Some(bound) = as_bound(&items[0]).filter(|_| starts_with_bound) {
            ExprKind::Binder(Binder::SetFilter, vec![bound], Box::new(self.parse_expression()?))
        } else {
            ExprKind::Binder(Binder::SetMap, self.parse_bounds()?, Box::new(items.remove(0)))
        };
        self.expect("}")?;
        Ok(kind)
    }

    pub(super) fn parse_angle_brackets(&mut self) -> Result<ExprKind> {
        self.advance();
        let mut items =
            if self.peek().is(">>") { vec![] } else { self.parse_list(Self::parse_expression)? };
        if items.len() == 1 && self.eat(">>_") {
            items.push(self.parse_subscript()?);
            return Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::AngleAction, items));
        }
        self.expect(">>")?;
        Ok(ExprKind::BuiltinSyntax(BuiltinSyntax::Tuple, items))
    }

    pub(super) fn parse_square_brackets(&mut self) -> Result<ExprKind> {
        self.advance();
        let kind = if self.peek_nth(1).is("|->") {
            ExprKind::BuiltinSyntax(BuiltinSyntax::Record, self.parse_fields("|->")?)
        } else if self.peek_nth(1).is(":") {
            ExprKind::BuiltinSyntax(BuiltinSyntax::RecordSet, self.parse_fields(":")?)
        } else if self.is_at_bound() && self.is_function_constructor() {
            let bounds = self.parse_bounds()?;
            self.expect("|->")?;
            ExprKind::Binder(Binder::Function, bounds, Box::new(self.parse_expression()?))
        } else {
            let first_operand = self.parse_expression()?;
            if self.eat("]_") {
                return Ok(ExprKind::BuiltinSyntax(
                    BuiltinSyntax::BoxAction,
                    vec![first_operand, self.parse_subscript()?],
                ));
            } else if self.eat("EXCEPT") {
                ExprKind::Except(
                    Box::new(first_operand),
                    self.parse_list(Self::parse_except_update)?,
                )
            } else if self.eat("->") {
                ExprKind::BuiltinSyntax(
                    BuiltinSyntax::FunctionSet,
                    vec![first_operand, self.parse_expression()?],
                )
            } else {
                return Err(self.create_expected_error("`EXCEPT`, `->`, `|->` or `]_`"));
            }
        };
        self.expect("]")?;
        Ok(kind)
    }

    /// Returns whether the lookahead tokens are a function constructor `[x \in S |-> e]` rather
    /// than an action `[x \in S /\ A]_v`.
    fn is_function_constructor(&self) -> bool {
        let mut bracket_depth = 0;
        for token in &self.tokens[self.position..] {
            bracket_depth += i32::from(token.is("[")) - i32::from(token.is("]") || token.is("]_"));
            if bracket_depth < 0 || (bracket_depth == 0 && token.is("|->")) {
                return !token.is("]_");
            }
        }
        true
    }

    fn parse_fields(&mut self, separator: &str) -> Result<Vec<Expr>> {
        let fields = self.parse_list(|parser| {
            let name = parser.parse_field_name()?;
            parser.expect(separator)?;
            Ok([name, parser.parse_expression()?])
        })?;
        Ok(fields.into_iter().flatten().collect())
    }

    fn parse_field_name(&mut self) -> Result<Expr> {
        let name = self.parse_name()?;
        Ok(Expr { span: name.span, kind: ExprKind::String(name.text) })
    }

    fn parse_except_update(&mut self) -> Result<(Vec<Expr>, Expr)> {
        self.expect("!")?;
        let mut keys = vec![self.parse_key()?];
        while !self.eat("=") {
            self.enter_nesting_level()?;
            keys.push(self.parse_key()?);
        }
        self.depth -= keys.len() as u32 - 1;
        Ok((keys, self.parse_expression()?))
    }

    /// Parses the selector `.field`, `[key]` or `[a, b]`, and returns the key expression. The key
    /// of `[a, b]` is the tuple `<<a, b>>`.
    pub(super) fn parse_key(&mut self) -> Result<Expr> {
        if self.eat(".") {
            return self.parse_field_name();
        }
        let start = self.peek().span;
        self.expect("[")?;
        let mut keys = self.parse_list(Self::parse_expression)?;
        self.expect("]")?;
        Ok(match keys.len() {
            1 => keys.remove(0),
            _ => Expr {
                span: self.get_span_from(start),
                kind: ExprKind::BuiltinSyntax(BuiltinSyntax::Tuple, keys),
            },
        })
    }

    /// Returns whether the next tokens are `x \in`, `x, y \in` or `<<x, y>> \in`.
    pub(super) fn is_at_bound(&self) -> bool {
        let is_tuple = self.peek_nth(0).is("<<");
        let mut lookahead = usize::from(is_tuple);
        while self.peek_nth(lookahead).kind == TokenKind::Name
            && self.peek_nth(lookahead + 1).is(",")
        {
            lookahead += 2;
        }
        self.peek_nth(lookahead).kind == TokenKind::Name
            && (!is_tuple || self.peek_nth(lookahead + 1).is(">>"))
            && self.peek_nth(lookahead + 1 + usize::from(is_tuple)).is(r"\in")
    }

    pub(super) fn parse_bounds(&mut self) -> Result<Vec<QuantifierBound>> {
        let groups = self.parse_list(|parser| {
            let patterns = parser.parse_list(Self::parse_bound_pattern)?;
            parser.expect(r"\in")?;
            let set = parser.parse_expression()?;
            let create_bound =
                move |(names, is_tuple)| QuantifierBound { names, is_tuple, set: set.clone() };
            Ok(patterns.into_iter().map(create_bound))
        })?;
        Ok(groups.into_iter().flatten().collect())
    }

    pub(super) fn parse_bound(&mut self) -> Result<QuantifierBound> {
        let (names, is_tuple) = self.parse_bound_pattern()?;
        self.expect(r"\in")?;
        Ok(QuantifierBound { names, is_tuple, set: self.parse_expression()? })
    }

    /// Parses `x` or `<<x, y>>`. Returns the bound names, and `true` for a tuple pattern.
    pub(super) fn parse_bound_pattern(&mut self) -> Result<(Vec<Name>, bool)> {
        if !self.eat("<<") {
            return Ok((vec![self.parse_name()?], false));
        }
        let names = self.parse_list(Self::parse_name)?;
        self.expect(">>")?;
        Ok((names, true))
    }
}

/// Converts `expr` to the quantifier bound of `{x \in S : P}`. Returns `None` unless `expr` has the
/// form `x \in S` or `<<x, y>> \in S`.
fn as_bound(expr: &Expr) -> Option<QuantifierBound> {
    let (symbol, [pattern, set]) = as_call(expr)? else { return None };
    let (items, is_tuple) = match &pattern.kind {
        ExprKind::BuiltinSyntax(BuiltinSyntax::Tuple, items) => (items.as_slice(), true),
        _ => (std::slice::from_ref(pattern), false),
    };
    let names = items.iter().map(|item| Some(as_call(item)?.0.clone())).collect::<Option<_>>()?;
    (symbol.text == r"\in").then(|| QuantifierBound { names, is_tuple, set: set.clone() })
}

pub(super) fn as_call(expr: &Expr) -> Option<(&Name, &[Expr])> {
    let ExprKind::Path(parts) = &expr.kind else { return None };
    parts.first().map(|(name, arguments)| (name, arguments.as_slice()))
}

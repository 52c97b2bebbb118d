//! Compiles assignments to primed variables: `x' = e` and `UNCHANGED`.
//!
//! The form of `e` determines which cells are written, so that copied cells are not added to the
//! read set.

use std::sync::Arc;

use tla_syntax::ast::BuiltinSyntax;

use super::compiler::Compiler;
use super::enabled::is_fresh;
use super::environment::TermClosure;
use crate::resolve::program::TermKind;
use crate::resolve::standard::Builtin;
use crate::runtime::{
    ActionNode, AssignedValue, Assignment, CompiledExpression, CompiledPredicate, Variable,
    VariableShape,
};
use crate::value::Value;

impl<'a> Compiler<'a> {
    /// Returns the assigned variable if `left`, the left side of `=` or `\in`, is a primed
    /// variable.
    pub(super) fn match_assigned_variable(
        &mut self,
        left: &TermClosure<'a>,
    ) -> Option<Arc<Variable>> {
        let CompiledExpression::PrimedVariable(variable, _) = self.compile_as_variable(left)?
        else {
            return None;
        };
        Some(variable)
    }

    /// Compiles `closure` as a primed or unprimed variable. Returns `None` if `closure` does not
    /// reduce to a variable.
    pub(super) fn compile_as_variable(
        &mut self,
        closure: &TermClosure<'a>,
    ) -> Option<CompiledExpression> {
        let head_form = self.reduce_to_head_form(closure);
        match self.program.match_builtin(head_form.term) {
            Some((Builtin::Prime, [operand])) => self
                .with_prime(|compiler| compiler.compile_as_variable(&head_form.with_term(operand)))
                .ok()?,
            _ => self.is_variable(&head_form).then(|| self.compile_expression(&head_form)),
        }
    }

    fn is_current_value(&mut self, variable: &Variable, closure: &TermClosure<'a>) -> bool {
        match self.compile_as_variable(closure) {
            Some(CompiledExpression::Cell(cell)) => cell == variable.cells.start,
            Some(CompiledExpression::SplitVariable(other)) => other.bit == variable.bit,
            _ => false,
        }
    }

    /// Returns the closures of `s` and `e` if `term` has the form `Append(s, e)` or `s \o <<e>>`.
    fn match_append(
        &mut self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> Option<(TermClosure<'a>, TermClosure<'a>)> {
        match self.program.match_builtin(term)? {
            (Builtin::Append, [base, item]) => {
                Some((environment.create_closure(base), environment.create_closure(item)))
            }
            (Builtin::Concat, [base, suffix]) => {
                let suffix = self.reduce_to_head_form(&environment.create_closure(suffix));
                let TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items) = &suffix.term.kind else {
                    return None;
                };
                (items.len() == 1)
                    .then(|| (environment.create_closure(base), suffix.with_term(&items[0])))
            }
            _ => None,
        }
    }

    /// Compiles `right` in `variable' = right` to an `AssignedValue`. `compiled_right` is the
    /// compiled form of `right`, if the caller has already compiled that term.
    pub(super) fn compile_assigned_value(
        &mut self,
        variable: &Variable,
        right: &TermClosure<'a>,
        compiled_right: Option<&CompiledExpression>,
    ) -> AssignedValue {
        let head_form = self.reduce_to_head_form(right);
        if variable.shape == VariableShape::Sequence
            && let Some((base, item)) = self.match_append(&head_form)
            && self.is_current_value(variable, &base)
        {
            return AssignedValue::Append(self.compile_expression(&item));
        }
        match &head_form.term.kind {
            _ if self.is_current_value(variable, &head_form) => return AssignedValue::Unchanged,
            TermKind::Except(base, updates)
                if variable.shape != VariableShape::Whole
                    && self.is_current_value(variable, &head_form.with_term(base)) =>
            {
                return AssignedValue::Except(
                    self.compile_updates(updates, &head_form.environment),
                );
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands)
                if !self.is_over_inlining_budget() =>
            {
                let compile_arm = |compiler: &mut Self, arm: &TermClosure<'a>| {
                    compiler.compile_assigned_value(variable, arm, None)
                };
                if let Ok(cases) = self.with_depth_limit(|compiler| {
                    compiler.compile_cases(
                        operands,
                        &head_form.environment,
                        head_form.term.span,
                        compile_arm,
                    )
                }) {
                    return cases.simplify_or_else(|cases| AssignedValue::Case(Box::new(cases)));
                }
            }
            _ => {}
        }
        AssignedValue::Whole(
            compiled_right.cloned().unwrap_or_else(|| self.compile_expression(right)),
        )
    }

    pub(super) fn compile_unchanged_action(&mut self, closure: &TermClosure<'a>) -> ActionNode {
        let mut nodes = Vec::new();
        for component in self.split_tuple(closure) {
            let variable = self.with_prime(|compiler| compiler.match_assigned_variable(&component));
            match (variable.ok().flatten(), nodes.last_mut()) {
                (Some(variable), _) if is_fresh(&variable) => {
                    let (expression, span) =
                        (self.compile_expression(&component), component.term.span);
                    let value = AssignedValue::Whole(expression.clone());
                    nodes.push(ActionNode::Assign(Assignment {
                        variable,
                        value,
                        expression,
                        span,
                    }));
                }
                (Some(variable), Some(ActionNode::Unchanged { variables, mask })) => {
                    *mask |= variable.bit;
                    variables.push(variable);
                }
                (Some(variable), _) => nodes
                    .push(ActionNode::Unchanged { mask: variable.bit, variables: vec![variable] }),
                (None, _) => {
                    nodes.push(ActionNode::Guard(self.compile_unchanged_predicate(&component)))
                }
            }
        }
        ActionNode::Conjunction(nodes)
    }

    /// Compiles `UNCHANGED e` as the predicate `e' = e`, where `closure` is `e`.
    pub(super) fn compile_unchanged_predicate(
        &mut self,
        closure: &TermClosure<'a>,
    ) -> CompiledPredicate {
        let (span, current_value) = (closure.term.span, self.compile_expression(closure));
        let expression = match self.with_prime(|compiler| compiler.compile_expression(closure)) {
            Err(error) => CompiledExpression::from_error(span, error),
            Ok(next_value) => CompiledExpression::new(span, move |context| {
                let (current_value, next_value) =
                    (current_value.evaluate(context)?, next_value.evaluate(context)?);
                context.heap.are_equal(current_value, next_value).map(Value::from_bool)
            }),
        };
        CompiledPredicate { expression, span }
    }
}

//! Compiles `ENABLED A`, and the two predicates of a fairness condition.
//!
//! In `INSTANCE M WITH v <- e`, `ENABLED` quantifies over `v'`, not over the variables of `e`. So
//! while `A` is compiled, each variable `v` of `M` is a *fresh variable*: `v` evaluates to `e`, and
//! `v'` has a separate assignment bit and a separate cell outside the state vector.

use std::mem::{replace, take};
use std::sync::Arc;

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::Error;
use tla_syntax::span::Span;

use super::compiler::Compiler;
use super::environment::TermClosure;
use crate::resolve::program::{DefinitionId, TermKind};
use crate::runtime::{
    ActionNode, CompiledExpression, CompiledPredicate, MAX_VARIABLES, Variable, VariableShape,
};
use crate::value::Value;

/// The cell index of the first fresh variable. Indices from this value upward occur only in
/// `EvalContext::writes`.
const FIRST_FRESH_CELL: usize = usize::MAX / 2;

/// The inputs of code generation other than the term and the environment. The mode is part of the
/// key of every cache of compiled code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CompilationMode {
    is_primed: bool,
    /// The last entry of `Compiler::fresh_variables`, which identifies the instance and the number
    /// of fresh variables.
    last_fresh_variable: Option<SubstituteId>,
}

/// The definition of a substituted variable, and the address of the environment that defines it.
/// The address distinguishes `I(x)` from `I(y)`, which share their definitions.
pub type SubstituteId = (DefinitionId, usize);

pub fn is_fresh(variable: &Variable) -> bool {
    variable.cells.start >= FIRST_FRESH_CELL
}

impl<'a> Compiler<'a> {
    pub(super) fn get_mode(&self) -> CompilationMode {
        let last_fresh_variable = self.fresh_variables.last().copied();
        CompilationMode { is_primed: self.is_primed, last_fresh_variable }
    }

    fn get_substitute_id(&self, closure: &TermClosure<'a>) -> Option<SubstituteId> {
        let TermKind::Call(id, _) = closure.term.kind else { return None };
        let scope = self.program.get_definition(id).scope;
        Some((id, closure.environment.find_defining_scope(scope).0.get_address()))
    }

    /// Returns the fresh variable that `closure` names, or `None` if `closure` names none.
    pub(super) fn find_fresh_variable(&self, closure: &TermClosure<'a>) -> Option<Arc<Variable>> {
        let is_named = |id: &SubstituteId| self.get_substitute_id(closure) == Some(*id);
        let index = self.fresh_variables.iter().position(is_named)?;
        Some(Arc::new(Variable {
            name: self.program.get_definition(self.fresh_variables[index].0).name.clone(),
            bit: 1 << (self.layout.variables.len() + index),
            cells: FIRST_FRESH_CELL + index..FIRST_FRESH_CELL + index + 1,
            shape: VariableShape::Whole,
        }))
    }

    pub(super) fn is_variable(&self, closure: &TermClosure<'a>) -> bool {
        self.program.is_variable(closure.term) || self.find_fresh_variable(closure).is_some()
    }

    /// Compiles `ENABLED A`, where `compile_operand` compiles `A`. `instance_variables` is the
    /// tuple of the module's variables, if the operator occurs in an INSTANCE whose substitution is
    /// not a one-to-one renaming of variables.
    pub(super) fn compile_enabled(
        &mut self,
        instance_variables: Option<TermClosure<'a>>,
        span: Span,
        compile_operand: impl FnOnce(&mut Self) -> ActionNode,
    ) -> CompiledExpression {
        let reject_feature =
            |feature| CompiledExpression::from_error(span, Error::unsupported_error(feature));
        let variable_closures = instance_variables
            .iter()
            .flat_map(|tuple| tuple.term.children().into_iter().map(|term| tuple.with_term(term)));
        let fresh_variables = Vec::from_iter(
            variable_closures.filter_map(|closure| self.get_substitute_id(&closure)),
        );
        if self.is_primed {
            return reject_feature("ENABLED under a prime or in an initial predicate");
        }
        if self.layout.variables.len() + fresh_variables.len() > MAX_VARIABLES {
            return reject_feature(
                "ENABLED in an instance, if it and the spec have over 128 variables",
            );
        }
        let outer_variables = replace(&mut self.fresh_variables, fresh_variables);
        let label_scope = self.labeler.scope.take();
        let (node, _, dependencies) = self.track_dependencies(compile_operand);
        (self.labeler.scope, self.fresh_variables) = (label_scope, outer_variables);
        self.dependencies.merge(dependencies.into_enabled());
        if dependencies.is_provisional {
            return reject_feature("a recursion through ENABLED");
        }
        CompiledExpression::new(span, move |context| {
            if context.has_primed_arguments {
                let feature = "ENABLED in a recursive call that may have a primed argument";
                return Err(Error::unsupported_error(feature));
            }
            let saved_assignments = (
                take(&mut context.assigned_mask),
                take(&mut context.writes),
                take(&mut context.next_offset),
            );
            let is_enabled = node.is_satisfiable(context);
            (context.assigned_mask, context.writes, context.next_offset) = saved_assignments;
            is_enabled.map(Value::from_bool)
        })
    }

    /// Compiles `ENABLED <<action>>_subscript`.
    pub(super) fn compile_fairness_enabled(
        &mut self,
        action: &TermClosure<'a>,
        subscript: &TermClosure<'a>,
        instance_variables: Option<TermClosure<'a>>,
    ) -> CompiledPredicate {
        let span = action.term.span;
        let expression = self.compile_enabled(instance_variables, span, |compiler| {
            let node = compiler.compile_action(action);
            let guard = ActionNode::Guard(compiler.compile_change_test(subscript));
            ActionNode::Conjunction(vec![node, guard])
        });
        CompiledPredicate { expression, span }
    }

    /// Compiles `<<action>>_subscript` as a predicate on two states, or `<<~action>>_subscript` if
    /// `expected_value` is false. An error in `action` is propagated only if `subscript` changes.
    pub(super) fn compile_step_predicate(
        &mut self,
        action: &TermClosure<'a>,
        subscript: &TermClosure<'a>,
        expected_value: bool,
    ) -> CompiledPredicate {
        let (predicate, change_test) =
            (self.compile_predicate(action), self.compile_change_test(subscript));
        CompiledPredicate::new(action.term.span, move |context| {
            let is_match = predicate.evaluate_bool(context).map(|value| value == expected_value);
            let is_possible = !matches!(is_match, Ok(false));
            Ok(Value::from_bool(is_possible && change_test.evaluate_bool(context)? && is_match?))
        })
    }

    /// Compiles `subscript' # subscript`. The predicate reads only the cells that the action has
    /// written, which keeps the cache key of the result small.
    fn compile_change_test(&mut self, subscript: &TermClosure<'a>) -> CompiledPredicate {
        let (mut variables, mut expressions) = (Vec::new(), Vec::new());
        for part in self.split_tuple(subscript) {
            let variable = self.with_prime(|compiler| compiler.match_assigned_variable(&part));
            match variable.ok().flatten() {
                Some(variable) if !is_fresh(&variable) => variables.push(variable),
                fresh_variable => {
                    let required_bit = fresh_variable.map_or(0, |variable| variable.bit);
                    expressions.push((required_bit, self.compile_unchanged_predicate(&part)));
                }
            }
        }
        CompiledPredicate::new(subscript.term.span, move |context| {
            if variables.iter().any(|variable| variable.can_change(context)) {
                return Ok(Value::TRUE);
            }
            for (required_bit, is_unchanged) in &expressions {
                if required_bit & !context.assigned_mask != 0
                    || !is_unchanged.evaluate_bool(context)?
                {
                    return Ok(Value::TRUE);
                }
            }
            Ok(Value::FALSE)
        })
    }

    /// Returns the leaves of the nested tuple `closure`, in order.
    pub(super) fn split_tuple(&mut self, closure: &TermClosure<'a>) -> Vec<TermClosure<'a>> {
        let (mut leaves, mut worklist) = (Vec::new(), vec![closure.clone()]);
        while let Some(part) = worklist.pop() {
            let head = self.reduce_to_head_form(&part);
            match (&head.term.kind, self.with_depth_limit(|_| ())) {
                (TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items), Ok(())) => {
                    worklist.extend(items.iter().rev().map(|item| head.with_term(item)))
                }
                _ => leaves.push(part),
            }
        }
        leaves
    }
}

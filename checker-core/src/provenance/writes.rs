//! Records the guards and the writes of a step, by traversing the branches of the action that are
//! true for the step.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use super::Explainer;
use super::inputs::{Input, InputRole};
use super::logic::{LogicalForm, find_first_reference};
use super::paths::{ReadWriteSet, VariablePath};
use crate::compile::{Behavior, TermClosure};
use crate::resolve::program::{LocalId, TermKind};
use crate::resolve::standard::Builtin;
use crate::value::Value;

/// The maximum key count for which a function constructor is recorded as one write per key. A
/// larger constructor is recorded as one write of the whole function.
const MAX_SPLIT_KEYS: usize = 64;

impl<'a> Explainer<'a> {
    /// Returns the reads and writes of the action with index `action` in the loaded transition,
    /// which must satisfy that action.
    pub fn analyze_access(&mut self, behavior: &'a Behavior, action: usize) -> ReadWriteSet {
        self.inputs.clear();
        if let Some(action) = self.list_action_closures(behavior).get(action) {
            self.record_action(action);
        }
        std::mem::take(&mut self.read_write_set)
    }

    fn record_action(&mut self, closure: &TermClosure<'a>) -> Option<()> {
        self.consume_fuel()?;
        let head_form = self.compiler.reduce_to_head_form(closure);
        match self.get_logical_form(&head_form) {
            LogicalForm::Junction { subterms, short_circuit_value: false } => {
                subterms.iter().try_for_each(|subterm| self.record_action(subterm))
            }
            LogicalForm::Junction { subterms, .. } => {
                let true_disjunct =
                    subterms.iter().find(|subterm| self.evaluate_bool(subterm) == Some(true))?;
                self.record_action(true_disjunct)
            }
            LogicalForm::Quantifier { short_circuit_value: false, bounds, body } => {
                bounds
                    .iter()
                    .for_each(|bound| self.record_branch(&head_form.with_term(&bound.set)));
                let valuations = self.enumerate_valuations(bounds, &head_form.environment)?;
                valuations.iter().try_for_each(|valuation| {
                    self.record_action(&valuation.environment.create_closure(body))
                })
            }
            LogicalForm::Quantifier { bounds, body, .. } => {
                let mut valuations =
                    self.enumerate_valuations(bounds, &head_form.environment)?.into_iter();
                let witness_valuation = valuations.find(|valuation| {
                    self.evaluate_bool(&valuation.environment.create_closure(body)) == Some(true)
                })?;
                for bound in bounds {
                    let binding =
                        witness_valuation.values.iter().find(|(local, _)| bound.locals == [*local]);
                    let role = binding
                        .map_or(InputRole::Branch, |(_, witness)| InputRole::WitnessSet(*witness));
                    self.record_condition(&head_form.with_term(&bound.set), role);
                }
                self.record_action(&witness_valuation.environment.create_closure(body))
            }
            LogicalForm::Case(subterms) => self
                .select_case_arm(&subterms, Self::record_branch)
                .and_then(|arm| self.record_action(&arm)),
            LogicalForm::Implies(premise, conclusion) => {
                self.record_branch(&premise);
                if self.evaluate_bool(&premise)? {
                    self.record_action(&conclusion)
                } else {
                    Some(())
                }
            }
            _ => self.record_conjunct(closure, &head_form),
        }
    }

    fn record_conjunct(
        &mut self,
        closure: &TermClosure<'a>,
        head_form: &TermClosure<'a>,
    ) -> Option<()> {
        let environment = &head_form.environment;
        match self.compiler.program.match_builtin(head_form.term) {
            Some((Builtin::Unchanged, _)) => return Some(()),
            Some((
                builtin @ (Builtin::Equal | Builtin::In | Builtin::SubsetOrEqual),
                [left, right],
            )) => {
                if let Some(target) = self.match_primed_variable(&environment.create_closure(left))
                {
                    self.read_write_set.assignments.push(closure.term.span);
                    if builtin == Builtin::Equal {
                        self.record_assignment(&target, &environment.create_closure(right));
                    } else {
                        self.record_write(&target, &environment.create_closure(right));
                    }
                    return Some(());
                }
            }
            _ => {}
        }
        self.record_condition(closure, InputRole::Guard);
        Some(())
    }

    fn match_primed_variable(&mut self, closure: &TermClosure<'a>) -> Option<VariablePath> {
        let head_form = self.compiler.reduce_to_head_form(closure);
        let (Builtin::Prime, [operand]) = self.compiler.program.match_builtin(head_form.term)?
        else {
            return None;
        };
        self.match_variable_path(&head_form.with_term(operand)).filter(|path| path.keys.is_empty())
    }

    fn record_branch(&mut self, condition: &TermClosure<'a>) {
        self.record_condition(condition, InputRole::Branch);
    }

    fn record_condition(&mut self, condition: &TermClosure<'a>, role: InputRole) {
        let paths = self.record_input(condition, role);
        self.read_write_set.guards.push(condition.term.span);
        self.read_write_set.guard_reads.extend(paths);
    }

    /// Records `expression` as an input of the step with `role`, and returns the paths that
    /// `expression` reads.
    fn record_input(&mut self, expression: &TermClosure<'a>, role: InputRole) -> Vec<VariablePath> {
        let paths = self.list_read_paths(expression);
        self.read_write_set.reads.extend(paths.iter().cloned());
        self.inputs.push(Input { expression: expression.clone(), role, paths: paths.clone() });
        paths
    }

    /// Records `target' = value` as writes of the most deeply nested paths that `value` changes.
    fn record_assignment(&mut self, target: &VariablePath, value: &TermClosure<'a>) -> Option<()> {
        self.consume_fuel()?;
        let head_form = self.compiler.reduce_to_head_form(value);
        match (self.compiler.program.match_builtin(head_form.term), &head_form.term.kind) {
            (_, TermKind::Except(base, updates)) => {
                let base = head_form.with_term(base);
                self.record_assignment(target, &base);
                for update in updates {
                    let (keys, new_value) = self.bind_update(&base, update)?;
                    let written_path = target.clone().with_keys(keys);
                    if find_first_reference(&update.value, update.old_value).is_some() {
                        self.read_write_set.reads.insert(written_path.clone());
                    }
                    if !self.record_accumulation(&written_path, &new_value, Some(update.old_value))
                    {
                        self.record_write(&written_path, &new_value);
                    }
                }
            }
            (Some((Builtin::Append, [base, item])), _)
                if self.match_variable_path(&head_form.with_term(base)).as_ref()
                    == Some(target) =>
            {
                let length = self.evaluate_value(&head_form.with_term(base))?.len() as i32;
                let appended_path = target.clone().with_keys([Value::from_int(length + 1)]);
                self.record_write(&appended_path, &head_form.with_term(item));
            }
            (_, TermKind::BuiltinSyntax(BuiltinSyntax::Case, _)) => {
                let LogicalForm::Case(subterms) = self.get_logical_form(&head_form) else {
                    return None;
                };
                let arm = self.select_case_arm(&subterms, |explainer, condition| {
                    explainer.record_input(condition, InputRole::Branch);
                })?;
                self.record_assignment(target, &arm);
            }
            _ if self.match_variable_path(&head_form).as_ref() == Some(target) => {}
            _ if self.record_pointwise_assignment(target, &head_form).is_some() => {}
            _ => self.record_write(target, value),
        }
        Some(())
    }

    /// Splits `target' = [k \in S |-> e]`, whose right side is `head_form`, into one assignment per
    /// key, so that no write is recorded for a key whose old value `e` copies. Returns `None` for
    /// any other term, or if the domain changes.
    fn record_pointwise_assignment(
        &mut self,
        target: &VariablePath,
        head_form: &TermClosure<'a>,
    ) -> Option<()> {
        let TermKind::Binder(Binder::Function, bounds, body) = &head_form.term.kind else {
            return None;
        };
        let [bound] = &bounds[..] else { return None };
        let domain = self.evaluate_value(&head_form.with_term(&bound.set))?;
        let context = &mut self.compiler.context;
        let variable =
            self.compiler.layout.variables[target.variable].read_current(context).ok()?;
        let old_domain =
            context.heap.get_domain(target.get_subvalue(variable, &context.heap)?).ok()?;
        if context.heap.intern(old_domain) != domain || domain.len() > MAX_SPLIT_KEYS {
            return None;
        }
        let keys = context.heap.get_items(domain).to_vec();
        for (key, valuation) in
            keys.into_iter().zip(self.enumerate_valuations(bounds, &head_form.environment)?)
        {
            self.record_assignment(
                &target.clone().with_keys([key]),
                &valuation.environment.create_closure(body),
            );
        }
        Some(())
    }

    fn record_write(&mut self, target: &VariablePath, value: &TermClosure<'a>) {
        if !self.record_accumulation(target, value, None) {
            self.record_input(value, InputRole::Value(target.clone()));
            self.read_write_set.writes.insert(target.clone());
        }
    }

    /// Records `target' = value` if `value` is a commutative update of `target`: an addition, a
    /// subtraction, a union, a difference or a junction. `old_value` is the `@` in scope, if any.
    fn record_accumulation(
        &mut self,
        target: &VariablePath,
        value: &TermClosure<'a>,
        old_value: Option<LocalId>,
    ) -> bool {
        use Builtin::{Add, Difference, Subtract, Union};
        let head_form = self.compiler.reduce_to_head_form(value);
        let operands = match (
            self.compiler.program.match_builtin(head_form.term),
            self.get_logical_form(&head_form),
        ) {
            (_, LogicalForm::Junction { subterms, .. }) => subterms,
            (Some((Add | Subtract | Union | Difference, operands)), _) => {
                operands.iter().map(|operand| head_form.with_term(operand)).collect()
            }
            _ => return false,
        };
        let Some((first_operand, increments)) = operands.split_first() else { return false };
        let is_accumulation = matches!(first_operand.term.kind, TermKind::Local(local, _) if Some(local) == old_value)
            || self.match_variable_path(first_operand).as_ref() == Some(target)
            || self.record_accumulation(target, first_operand, old_value);
        if is_accumulation {
            self.read_write_set.reads.insert(target.clone());
            for increment in increments {
                self.record_input(increment, InputRole::Value(target.clone()));
            }
            self.read_write_set.writes.insert(target.clone());
            self.read_write_set.accumulations.insert(target.clone());
        }
        is_accumulation
    }
}

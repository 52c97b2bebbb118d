//! Records the variable paths that an expression reads, including the accessed function keys.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use super::Explainer;
use super::logic::LogicalForm;
use super::paths::VariablePath;
use crate::compile::{Binding, TermClosure};
use crate::resolve::program::{DefinitionBody, ExceptUpdate, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::CompiledExpression;
use crate::value::Value;

impl<'a> Explainer<'a> {
    /// Returns the paths that `closure` reads, without adding the paths to `read_write_set.reads`.
    pub(super) fn list_read_paths(&mut self, closure: &TermClosure<'a>) -> Vec<VariablePath> {
        let step_reads = std::mem::take(&mut self.read_write_set.reads);
        self.record_reads(closure);
        std::mem::replace(&mut self.read_write_set.reads, step_reads).into_iter().collect()
    }

    /// Records the reads of `update.keys`. Returns the evaluated keys, and the closure of
    /// `update.value` with `@` bound to the subvalue of `base` at those keys.
    pub(super) fn bind_update(
        &mut self,
        base: &TermClosure<'a>,
        update: &'a ExceptUpdate,
    ) -> Option<(Vec<Value>, TermClosure<'a>)> {
        let keys = update.keys.iter().map(|key| self.evaluate_key(&base.with_term(key)));
        let keys: Vec<Value> = keys.collect::<Option<_>>()?;
        let (base_value, heap) = (self.evaluate_value(base)?, &self.compiler.context.heap);
        let old_value = keys
            .iter()
            .try_fold(base_value, |subvalue, key| heap.apply_function(subvalue, *key).ok())?;
        let environment = base.environment.with_binding(
            update.old_value,
            Binding::Compiled(CompiledExpression::Constant(old_value)),
        );
        Some((keys, environment.create_closure(&update.value)))
    }

    fn evaluate_key(&mut self, key: &TermClosure<'a>) -> Option<Value> {
        self.record_reads(key);
        self.evaluate_value(key)
    }

    /// Returns the variable path that `closure` denotes, if any. Records the reads of the key
    /// expressions, but not a read of the path itself.
    pub(super) fn match_variable_path(
        &mut self,
        closure: &TermClosure<'a>,
    ) -> Option<VariablePath> {
        let TermClosure { term, environment } = self.compiler.reduce_to_head_form(closure);
        match (self.compiler.program.match_builtin(term), &term.kind) {
            (Some((Builtin::Len, [sequence])), _) => Some(VariablePath {
                is_length: true,
                ..self.match_variable_path(&environment.create_closure(sequence))?
            }),
            (_, TermKind::BuiltinSyntax(BuiltinSyntax::Apply, subterms)) => Some(
                self.match_variable_path(&environment.create_closure(&subterms[0]))?
                    .with_keys([self.evaluate_key(&environment.create_closure(&subterms[1]))?]),
            ),
            (_, TermKind::Call(definition_id, _)) => {
                match self.compiler.program.get_definition(*definition_id).body {
                    DefinitionBody::Variable(index) => Some(VariablePath::from_variable(index)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Records the reads of `closure` in evaluation order, omitting short-circuited operands.
    fn record_reads(&mut self, closure: &TermClosure<'a>) -> Option<()> {
        self.consume_fuel()?;
        let head_form = self.compiler.reduce_to_head_form(closure);
        if let Some(path) = self.match_variable_path(&head_form) {
            self.read_write_set.reads.insert(path);
            return Some(());
        }
        match self.get_logical_form(&head_form) {
            LogicalForm::Junction { short_circuit_value, subterms } => {
                self.record_reads_until(subterms, Some(short_circuit_value))
            }
            LogicalForm::Implies(premise, conclusion) => {
                self.record_reads_until(vec![premise, conclusion], Some(false))
            }
            LogicalForm::Case(subterms) => {
                let arm = self.select_case_arm(&subterms, |explainer, condition| {
                    explainer.record_reads(condition).unwrap_or(())
                })?;
                self.record_reads(&arm)
            }
            _ => self.record_operand_reads(&head_form),
        }
    }

    fn record_reads_until(
        &mut self,
        subterms: Vec<TermClosure<'a>>,
        short_circuit_value: Option<bool>,
    ) -> Option<()> {
        for subterm in subterms {
            self.record_reads(&subterm);
            if short_circuit_value.is_some() && self.evaluate_bool(&subterm) == short_circuit_value
            {
                break;
            }
        }
        Some(())
    }

    fn record_operand_reads(&mut self, head_form: &TermClosure<'a>) -> Option<()> {
        let TermClosure { term, environment } = head_form;
        let is_operator = |term: &Term| matches!(term.kind, TermKind::Lambda(..));
        match (self.compiler.program.match_builtin(term), &term.kind) {
            (Some((Builtin::Prime | Builtin::Unchanged, _)), _) => Some(()),
            (Some((Builtin::Enabled, _)), _) => self.record_cell_reads(head_form),
            (Some((_, arguments)), _) if !arguments.iter().any(is_operator) => {
                self.record_reads_until(environment.create_closures(arguments), None)
            }
            (_, TermKind::BuiltinSyntax(_, subterms)) => {
                self.record_reads_until(environment.create_closures(subterms), None)
            }
            (_, TermKind::Binder(binder, bounds, body)) => {
                self.record_reads_until(
                    bounds.iter().map(|bound| environment.create_closure(&bound.set)).collect(),
                    None,
                );
                let Some(valuations) = self.enumerate_valuations(bounds, environment) else {
                    return self.record_cell_reads(head_form);
                };
                let short_circuit_value = match binder {
                    Binder::Forall => Some(false),
                    Binder::Exists | Binder::Choose => Some(true),
                    _ => None,
                };
                self.record_reads_until(
                    valuations
                        .iter()
                        .map(|valuation| valuation.environment.create_closure(body))
                        .collect(),
                    short_circuit_value,
                )
            }
            (_, TermKind::Except(base, updates)) => {
                self.record_reads(&environment.create_closure(base));
                updates.iter().try_for_each(|update| {
                    let (_, new_value) =
                        self.bind_update(&environment.create_closure(base), update)?;
                    self.record_reads(&new_value)
                })
            }
            (_, TermKind::Call(..)) => self.record_cell_reads(head_form),
            _ => Some(()),
        }
    }

    /// Evaluates `closure`, and records the paths of the cells that the evaluation reads. Used as
    /// the fallback for a term that cannot be traversed, such as a recursive call.
    fn record_cell_reads(&mut self, closure: &TermClosure<'a>) -> Option<()> {
        self.evaluate_value(closure)?;
        let context = &mut self.compiler.context;
        let cells = context.reads.clone();
        for (index, variable) in self.compiler.layout.variables.iter().enumerate() {
            if !cells.iter().any(|cell| variable.cells.contains(cell)) {
                continue;
            }
            let value = variable.read_current(context).ok()?;
            let (value, heap) = (context.heap.intern(value), &context.heap);
            let keys = value.is_function().then(|| heap.iter_entries(value).map(|(key, _)| key));
            let is_read = |key: &Value| {
                variable.find_cell(heap, *key).is_some_and(|cell| cells.contains(&cell))
            };
            let keys: Vec<Value> = keys.into_iter().flatten().filter(is_read).collect();
            self.read_write_set.reads.extend(
                keys.iter().map(|key| VariablePath::from_variable(index).with_keys([*key])),
            );
            self.read_write_set
                .reads
                .extend(keys.is_empty().then(|| VariablePath::from_variable(index)));
        }
        Some(())
    }
}

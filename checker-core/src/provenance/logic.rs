//! Classifies a term by its outermost logical connective, and enumerates a quantifier's valuations.

use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::span::Span;

use super::Explainer;
use crate::compile::{Environment, TermClosure, Valuation, extend_valuations};
use crate::resolve::program::{BoundTerm, LocalId, Term, TermKind};
use crate::resolve::standard::Builtin;

const MAX_VALUATIONS: usize = 2_000;

pub enum LogicalForm<'a> {
    /// A disjunction if `short_circuit_value` is `true`, else a conjunction.
    Junction {
        short_circuit_value: bool,
        subterms: Vec<TermClosure<'a>>,
    },
    /// A `\E` quantifier if `short_circuit_value` is `true`, else a `\A` quantifier.
    Quantifier {
        short_circuit_value: bool,
        bounds: &'a [BoundTerm],
        body: &'a Term,
    },
    Not(TermClosure<'a>),
    Implies(TermClosure<'a>, TermClosure<'a>),
    Equivalent(TermClosure<'a>, TermClosure<'a>),
    Case(Vec<TermClosure<'a>>),
    Atom,
}

impl<'a> Explainer<'a> {
    pub(super) fn get_logical_form(
        &self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> LogicalForm<'a> {
        match (self.compiler.program.match_builtin(term), &term.kind) {
            (Some((builtin @ (Builtin::And | Builtin::Or), subterms)), _) => {
                LogicalForm::Junction {
                    short_circuit_value: builtin == Builtin::Or,
                    subterms: environment.create_closures(subterms),
                }
            }
            (
                _,
                TermKind::BuiltinSyntax(
                    syntax @ (BuiltinSyntax::And | BuiltinSyntax::Or),
                    subterms,
                ),
            ) => LogicalForm::Junction {
                short_circuit_value: *syntax == BuiltinSyntax::Or,
                subterms: environment.create_closures(subterms),
            },
            (_, TermKind::Binder(binder @ (Binder::Forall | Binder::Exists), bounds, body)) => {
                LogicalForm::Quantifier {
                    short_circuit_value: *binder == Binder::Exists,
                    bounds,
                    body,
                }
            }
            (Some((Builtin::Not, [operand])), _) => {
                LogicalForm::Not(environment.create_closure(operand))
            }
            (Some((Builtin::Implies, [left, right])), _) => LogicalForm::Implies(
                environment.create_closure(left),
                environment.create_closure(right),
            ),
            (Some((Builtin::Equivalent, [left, right])), _) => LogicalForm::Equivalent(
                environment.create_closure(left),
                environment.create_closure(right),
            ),
            (_, TermKind::BuiltinSyntax(BuiltinSyntax::Case, subterms)) => {
                LogicalForm::Case(environment.create_closures(subterms))
            }
            _ => LogicalForm::Atom,
        }
    }

    /// Returns the arm of the first true condition in `subterms`, or else the default arm. Calls
    /// `on_condition` with each evaluated condition.
    pub(super) fn select_case_arm(
        &mut self,
        subterms: &[TermClosure<'a>],
        on_condition: fn(&mut Self, &TermClosure<'a>),
    ) -> Option<TermClosure<'a>> {
        for pair in subterms.chunks(2) {
            let [condition, arm] = pair else { return pair.first().cloned() };
            on_condition(self, condition);
            if self.evaluate_bool(condition)? {
                return Some(arm.clone());
            }
        }
        None
    }

    /// Lists the valuations of `bounds` in evaluation order: the first name varies fastest. Returns
    /// `None` if there are more than [`MAX_VALUATIONS`].
    pub(super) fn enumerate_valuations(
        &mut self,
        bounds: &'a [BoundTerm],
        environment: &Environment<'a>,
    ) -> Option<Vec<Valuation<'a>>> {
        let mut valuations = vec![Valuation::new(environment)];
        for bound in bounds {
            let set = self.evaluate_value(&environment.create_closure(&bound.set))?;
            valuations = extend_valuations(
                &valuations,
                bound,
                set,
                &self.compiler.context.heap,
                MAX_VALUATIONS,
            )?;
        }
        Some(valuations)
    }
}

/// Returns the span of the first reference to `local_id` in `term`. A resolved term stores a bound
/// name's source text only as such spans.
pub fn find_first_reference(term: &Term, local_id: LocalId) -> Option<Span> {
    match term.kind {
        TermKind::Local(local, _) if local == local_id => Some(term.span),
        _ => term.children().into_iter().find_map(|child| find_first_reference(child, local_id)),
    }
}

//! Estimates the size of a set from the set's term, without enumerating the elements.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use crate::compile::compiler::Compiler;
use crate::compile::environment::{Environment, TermClosure};
use crate::resolve::program::{Term, TermKind};
use crate::resolve::standard::Builtin;

/// The maximum number of terms traversed per query. Shared definitions can expand exponentially.
const MAX_VISITED_TERMS: u32 = 500;

/// An upper bound on the size of a set, derived from its syntactic form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeClass {
    /// A set that is no larger than its operand values.
    Enumerated,
    Interval,
    /// A power set, a product, or a set of functions or records.
    Combinatorial,
    Infinite,
}

impl<'a> Compiler<'a> {
    /// Returns whether the size class of `set` exceeds `SizeClass::Enumerated`, which means that
    /// `set` may be far larger than its operand values.
    pub(in crate::compile) fn is_symbolic_set(&mut self, set: &TermClosure<'a>) -> bool {
        self.get_size_class(set) > SizeClass::Enumerated
    }

    pub(in crate::compile) fn get_size_class(&mut self, set: &TermClosure<'a>) -> SizeClass {
        self.classify_size(set, false, &mut { MAX_VISITED_TERMS })
    }

    /// Returns whether `value` may be a symbolic set, or a collection that contains a symbolic set.
    pub(in crate::compile) fn contains_symbolic_set(&mut self, value: &TermClosure<'a>) -> bool {
        self.get_nested_size_class(value) > SizeClass::Enumerated
    }

    /// Returns the maximum `SizeClass` of `value` and its nested sets.
    pub(in crate::compile) fn get_nested_size_class(
        &mut self,
        value: &TermClosure<'a>,
    ) -> SizeClass {
        self.classify_size(value, true, &mut { MAX_VISITED_TERMS })
    }

    fn classify_size(
        &mut self,
        set: &TermClosure<'a>,
        includes_items: bool,
        budget: &mut u32,
    ) -> SizeClass {
        use Builtin::*;
        let Some(remaining_budget) = budget.checked_sub(1) else { return SizeClass::Enumerated };
        *budget = remaining_budget;
        let TermClosure { term, environment } = self.reduce_to_set_form(set);
        let (operands, includes_items) = match (&term.kind, self.program.match_builtin(term)) {
            (_, Some((Nat | Int | Strings | Seq, _))) => return SizeClass::Infinite,
            (_, Some((Range, _))) => return SizeClass::Interval,
            (_, Some((PowerSet | KSubset, _)))
            | (
                TermKind::BuiltinSyntax(
                    BuiltinSyntax::Product | BuiltinSyntax::RecordSet | BuiltinSyntax::FunctionSet,
                    _,
                ),
                _,
            ) => {
                return SizeClass::Combinatorial;
            }
            (_, Some((BigUnion, [sets]))) => {
                let sets = self.reduce_to_head_form(&environment.create_closure(sets));
                return match sets.term.kind {
                    TermKind::BuiltinSyntax(BuiltinSyntax::Set, _)
                    | TermKind::Binder(Binder::SetMap, ..) => {
                        self.classify_size(&sets, true, budget).max(SizeClass::Interval)
                    }
                    _ => SizeClass::Enumerated,
                };
            }
            (_, Some((Union | Intersection | Difference, operands))) => (operands, includes_items),
            (TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands), _) => {
                (&operands[..], includes_items)
            }
            (TermKind::BuiltinSyntax(BuiltinSyntax::Apply, operands), _) => (&operands[..1], true),
            (TermKind::Binder(Binder::SetFilter, bounds, _), _) => {
                (std::slice::from_ref(&bounds[0].set), includes_items)
            }
            (
                TermKind::BuiltinSyntax(
                    BuiltinSyntax::Set | BuiltinSyntax::Tuple | BuiltinSyntax::Record,
                    operands,
                ),
                _,
            ) if includes_items => (&operands[..], true),
            (TermKind::Binder(Binder::Function | Binder::SetMap, bounds, body), _)
                if includes_items =>
            {
                let classify_body = |compiler: &mut Self, environment: &Environment<'a>| {
                    compiler.classify_size(&environment.create_closure(body), true, budget)
                };
                return self.with_bounds(bounds, &environment, classify_body).1;
            }
            _ => return SizeClass::Enumerated,
        };
        let size_classes: Vec<SizeClass> = operands
            .iter()
            .map(|operand| {
                self.classify_size(&environment.create_closure(operand), includes_items, budget)
            })
            .collect();
        let max_class = size_classes.iter().copied().max().unwrap_or(SizeClass::Enumerated);
        let upper_bound = match self.program.match_builtin(term) {
            Some((Intersection, _)) => size_classes[0].min(size_classes[1]),
            Some((Difference, _)) => size_classes[0],
            _ => max_class,
        };
        // A set with a symbolic operand has at least class `Interval`, so that its membership test
        // is symbolic regardless of `upper_bound`.
        upper_bound.max(max_class.min(SizeClass::Interval))
    }

    /// Reduces `set` like [`Self::reduce_to_head_form`], and also reduces a field of a record
    /// constructor and the DOMAIN of a function constructor, so that an infinite set in either
    /// position is never evaluated.
    pub(in crate::compile) fn reduce_to_set_form(
        &mut self,
        set: &TermClosure<'a>,
    ) -> TermClosure<'a> {
        let head_form = self.reduce_to_head_form(set);
        let projection = self.with_depth_limit(|compiler| {
            compiler
                .project_constructor(&head_form)
                .map(|projection| compiler.reduce_to_set_form(&projection))
        });
        projection.ok().flatten().unwrap_or(head_form)
    }

    /// Reduces `[f |-> e].f` to `e`, and `DOMAIN [x \in S |-> e]` to `S`.
    fn project_constructor(
        &mut self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> Option<TermClosure<'a>> {
        let (constructor, key) = match (&term.kind, self.program.match_builtin(term)) {
            (TermKind::BuiltinSyntax(BuiltinSyntax::Apply, operands), _) => {
                (&operands[0], Some(&operands[1].kind))
            }
            (_, Some((Builtin::Domain, [function]))) => (function, None),
            _ => return None,
        };
        let constructor = self.reduce_to_head_form(&environment.create_closure(constructor));
        let projection = match (&constructor.term.kind, key) {
            (
                TermKind::BuiltinSyntax(BuiltinSyntax::Record, fields),
                Some(TermKind::String(key)),
            ) => {
                let has_key = |field: &&[Term]| matches!(&field[0].kind, TermKind::String(name) if name == key);
                &fields.chunks(2).find(has_key)?[1]
            }
            (TermKind::Binder(Binder::Function, bounds, _), None) if bounds.len() == 1 => {
                &bounds[0].set
            }
            _ => return None,
        };
        Some(constructor.with_term(projection))
    }

    /// Returns whether `set` is `Nat`, `Int` or `STRING`. `Seq(S)` is excluded, because `Seq({})`
    /// is finite.
    pub(in crate::compile) fn is_infinite_set(&mut self, set: &TermClosure<'a>) -> bool {
        let head_form = self.reduce_to_set_form(set);
        matches!(
            self.program.match_builtin(head_form.term),
            Some((Builtin::Nat | Builtin::Int | Builtin::Strings, _))
        )
    }
}

//! Decomposes a PROPERTY into initial predicates, invariants, action invariants and liveness
//! conjuncts.

use std::ops::Range;

use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::error::{Error, ErrorKind, Result};

use super::compiler::Compiler;
use super::environment::TermClosure;
use crate::resolve::levels::Level;
use crate::resolve::program::{Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::Formula;

const MAX_PROPERTY_CONJUNCTS: usize = 4096;

type MemoRanges = Vec<Range<usize>>;

/// One conjunct of a property.
pub enum PropertyConjunct {
    /// A state predicate, which applies to the initial states.
    Initially(Formula),
    /// A conjunct `[]P`, with the name of `P` if `P` is a definition, and the conjuncts of `P`.
    Invariant(Option<String>, Vec<Formula>),
    /// A conjunct of the form `[][A]_v`.
    ActionInvariant(Formula),
    Liveness,
}

impl<'a> Compiler<'a> {
    pub fn decompose_property(&mut self, property: &'a Term) -> Result<Vec<PropertyConjunct>> {
        let conjuncts = self.split_property(property)?.into_iter();
        conjuncts
            .map(|(head_form, memos)| self.classify_property_conjunct(&head_form, &memos))
            .collect()
    }

    /// Returns each conjunct of `property` in head form, with the memo ranges of the enclosing LETs
    /// and arguments.
    pub(super) fn split_property(
        &mut self,
        property: &'a Term,
    ) -> Result<Vec<(TermClosure<'a>, MemoRanges)>> {
        let (mut conjuncts, mut worklist) =
            (Vec::new(), vec![(self.root_environment.create_closure(property), Vec::new())]);
        while let Some((subformula, mut memos)) = worklist.pop() {
            let (head_form, registers, _) = self.track_dependencies(|compiler| {
                compiler.with_depth_limit(|compiler| compiler.reduce_to_head_form(&subformula))
            });
            let head_form = head_form?;
            memos.push(registers.memos);
            match self.split_conjunction(&head_form) {
                Some(subformulas) => worklist.extend(
                    subformulas.into_iter().rev().map(|conjunct| (conjunct, memos.clone())),
                ),
                None => conjuncts.push((head_form, memos)),
            }
        }
        Ok(conjuncts)
    }

    pub(super) fn split_conjunction(
        &mut self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> Option<Vec<TermClosure<'a>>> {
        match &term.kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::And, items) => {
                Some(environment.create_closures(items))
            }
            TermKind::Binder(Binder::Forall, bounds, body) => {
                let environments =
                    self.enumerate_constant_bindings(bounds, environment, MAX_PROPERTY_CONJUNCTS)?;
                Some(
                    environments
                        .iter()
                        .map(|environment| environment.create_closure(body))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    pub(super) fn classify_property_conjunct(
        &mut self,
        head_form: &TermClosure<'a>,
        memos: &[Range<usize>],
    ) -> Result<PropertyConjunct> {
        let always_operand = match self.program.match_builtin(head_form.term) {
            Some((Builtin::Always, [operand])) => Some(head_form.with_term(operand)),
            _ => None,
        };
        let mut formula = self.compile_formula_with(|compiler| {
            compiler.compile_predicate(always_operand.as_ref().unwrap_or(head_form))
        });
        formula.memos.extend_from_slice(memos);
        Ok(match (always_operand, formula.level) {
            (_, Level::Temporal) => PropertyConjunct::Liveness,
            (Some(_), _) if self.match_box_action(head_form).is_some() => {
                PropertyConjunct::ActionInvariant(formula)
            }
            (_, Level::Action) => {
                let message = "A PROPERTY can contain an action only as `[][A]_v`. Write this conjunct in that form.";
                return Err(Error::new(ErrorKind::Config, message).with_span(head_form.term.span));
            }
            (None, _) => PropertyConjunct::Initially(formula),
            (Some(operand), _) => {
                let name = match &operand.term.kind {
                    TermKind::Call(definition_id, arguments) if arguments.is_empty() => {
                        Some(&self.program.definitions[definition_id.0].name)
                    }
                    _ => None,
                };
                PropertyConjunct::Invariant(name.cloned(), self.compile_conjuncts(&operand, memos))
            }
        })
    }
}

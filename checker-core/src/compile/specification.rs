//! Decomposes `Init /\ [][Next]_vars /\ Fairness` into the initial predicate and the next-state
//! action.

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::{Error, ErrorKind, Result};
use trace_format::ActionLabel;

use super::compiler::Compiler;
use super::environment::TermClosure;
use crate::resolve::levels::{Level, get_level_bound};
use crate::resolve::program::{Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{Action, INITIAL_PREDICATE};

/// The behavior specification that the config selects.
pub enum Behavior {
    Specification(Term),
    InitAndNext(Term, Term),
    /// A spec without variables, for which only the assumptions are checked.
    None,
}

pub(crate) struct SpecificationParts<'a> {
    init_conjuncts: Vec<TermClosure<'a>>,
    pub next_action: TermClosure<'a>,
    /// The other temporal conjuncts, such as fairness conditions, in head form.
    pub assumptions: Vec<TermClosure<'a>>,
}

impl<'a> Compiler<'a> {
    /// Compiles the initial predicate of `behavior` as an action that assigns the unprimed
    /// variables.
    pub fn compile_init(&mut self, behavior: &'a Behavior) -> Result<Option<Action>> {
        let first_memo = self.context.memos.len();
        let Some(parts) = self.decompose_specification(behavior)? else { return Ok(None) };
        let conjuncts = parts.init_conjuncts;
        let span = conjuncts[0].term.span;
        let root = self.with_prime(|compiler| compiler.compile_conjunction(conjuncts))?;
        let memos = std::iter::once(first_memo..self.context.memos.len()).collect();
        Ok(Some(Action {
            label: INITIAL_PREDICATE.to_owned(),
            tlc_label: ActionLabel { name: INITIAL_PREDICATE.to_owned(), ..ActionLabel::default() },
            arguments: Vec::new(),
            span,
            root,
            memos,
        }))
    }

    pub fn compile_next(&mut self, behavior: &'a Behavior) -> Result<Vec<Action>> {
        let (decomposition, registers, _) =
            self.track_dependencies(|compiler| compiler.decompose_specification(behavior));
        let mut actions =
            decomposition?.map_or_else(Vec::new, |parts| self.compile_actions(&parts.next_action));
        actions.iter_mut().for_each(|action| action.memos.push(registers.memos.clone()));
        Ok(actions)
    }

    pub(crate) fn decompose_specification(
        &mut self,
        behavior: &'a Behavior,
    ) -> Result<Option<SpecificationParts<'a>>> {
        let specification = match behavior {
            Behavior::Specification(specification) => specification,
            Behavior::InitAndNext(init, next) => {
                return Ok(Some(SpecificationParts {
                    init_conjuncts: vec![self.root_environment.create_closure(init)],
                    next_action: self.root_environment.create_closure(next),
                    assumptions: Vec::new(),
                }));
            }
            Behavior::None => return Ok(None),
        };
        let (mut init_conjuncts, mut next_actions, mut assumptions) =
            (Vec::new(), Vec::new(), Vec::new());
        let mut worklist = vec![self.root_environment.create_closure(specification)];
        while let Some(subformula) = worklist.pop() {
            let head_form =
                self.with_depth_limit(|compiler| compiler.reduce_to_head_form(&subformula))?;
            if let TermKind::BuiltinSyntax(BuiltinSyntax::And, items) = &head_form.term.kind {
                worklist.extend(items.iter().rev().map(|item| head_form.with_term(item)));
            } else if let Some(action) = self.match_box_action(&head_form) {
                next_actions.push(action);
            } else if self.is_fairness(&head_form)? {
                assumptions.push(head_form);
            } else {
                init_conjuncts.push(subformula);
            }
        }
        match next_actions.as_slice() {
            [action] if !init_conjuncts.is_empty() => Ok(Some(SpecificationParts {
                init_conjuncts,
                next_action: action.clone(),
                assumptions,
            })),
            _ => {
                let message = format!(
                    r"A SPECIFICATION needs an initial predicate and one `[][Next]_vars`, but has {} and {} of them. Write it as `Init /\ [][Next]_vars`.",
                    init_conjuncts.len(),
                    next_actions.len()
                );
                Err(Error::new(ErrorKind::Config, message).with_span(specification.span))
            }
        }
    }

    /// Returns the action `A` if `head_form` has the form `[][A]_v`.
    pub(super) fn match_box_action(
        &mut self,
        head_form: &TermClosure<'a>,
    ) -> Option<TermClosure<'a>> {
        let (Builtin::Always, [operand]) = self.program.match_builtin(head_form.term)? else {
            return None;
        };
        let operand = self.reduce_to_head_form(&head_form.with_term(operand));
        let TermKind::BuiltinSyntax(BuiltinSyntax::BoxAction, operands) = &operand.term.kind else {
            return None;
        };
        Some(operand.with_term(&operands[0]))
    }

    /// Returns whether the conjunct `head_form` is a fairness condition. As in TLC, any temporal
    /// conjunct other than `[][A]_v` is treated as fairness, which does not affect safety. Fails on
    /// `[]P`, which would exclude states.
    fn is_fairness(&mut self, head_form: &TermClosure<'a>) -> Result<bool> {
        let (conjunct, builtin) = (head_form.term, self.program.match_builtin(head_form.term));
        // Constant folding eliminates the temporal operator of `FALSE /\ WF_v(A)`, and
        // `get_level_bound` ignores a temporal operator in an operator's argument, so the maximum
        // of both levels is needed.
        let mut get_level = |term| {
            let formula = self.compile_formula_with(|compiler| {
                compiler.compile_predicate(&head_form.with_term(term))
            });
            formula.level.max(get_level_bound(self.program, term))
        };
        match builtin {
            Some((Builtin::Always, [operand])) if get_level(operand) < Level::Temporal => {
                Err(Error::unsupported_error("`[]P` in a SPECIFICATION").with_span(conjunct.span))
            }
            _ if get_level(conjunct) < Level::Temporal => Ok(false),
            _ => {
                for subformula in self.split_conjunction(head_form).unwrap_or_default() {
                    self.with_depth_limit(|compiler| {
                        let subformula = compiler.reduce_to_head_form(&subformula);
                        compiler.is_fairness(&subformula)
                    })??;
                }
                Ok(true)
            }
        }
    }
}

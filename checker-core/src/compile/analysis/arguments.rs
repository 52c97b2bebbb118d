//! Classifies the argument terms of shared calls as structural or deferred.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use crate::compile::compiler::Compiler;
use crate::compile::environment::{Binding, TermClosure};
use crate::resolve::program::{FormalParameter, LocalId, Program, Recursion, Term, TermKind};
use crate::resolve::standard::Builtin;

impl<'a> Compiler<'a> {
    /// Returns whether a callee may need the term `head_form` instead of the term's value: as an
    /// operator to call, a function to apply lazily, an assignment target, or an action to execute.
    pub(in crate::compile) fn is_structural(&mut self, head_form: &TermClosure<'a>) -> bool {
        use Builtin::*;
        if let Some((builtin, _)) = self.program.match_builtin(head_form.term) {
            return matches!(
                builtin,
                Prime | Unchanged | And | Or | Implies | Equal | In | SubsetOrEqual
            );
        }
        let subterms: Vec<&Term> = match &head_form.term.kind {
            TermKind::Call(definition_id, _) => {
                return self.is_variable(head_form)
                    || self.program.get_definition(*definition_id).recursion != Recursion::None;
            }
            TermKind::Lambda(..)
            | TermKind::String(_)
            | TermKind::Binder(Binder::Function | Binder::Exists | Binder::Forall, ..)
            | TermKind::BuiltinSyntax(
                BuiltinSyntax::And
                | BuiltinSyntax::Or
                | BuiltinSyntax::BoxAction
                | BuiltinSyntax::AngleAction,
                _,
            ) => {
                return true;
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items) => items.iter().collect(),
            TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands) => {
                operands.chunks(2).filter_map(<[_]>::last).collect()
            }
            _ => return false,
        };
        subterms.into_iter().any(|subterm| {
            let subterm = self.reduce_to_head_form(&head_form.with_term(subterm));
            !matches!(subterm.term.kind, TermKind::String(_))
                && self
                    .with_depth_limit(|compiler| compiler.is_structural(&subterm))
                    .unwrap_or(true)
        })
    }
}

/// Returns the LAMBDA that `argument` denotes, or `None` if `argument` is not an operator.
/// Eta-reduces forwarded operator parameters, so that all calls with the same operator share one
/// routine.
pub fn resolve_operator<'a>(argument: &TermClosure<'a>) -> Option<TermClosure<'a>> {
    let resolve_parameter = |local: &LocalId| match argument.environment.get_binding(*local) {
        Binding::Operator(operator) => resolve_operator(operator),
        _ => None,
    };
    match &argument.term.kind {
        TermKind::Local(local, arguments) if arguments.is_empty() => resolve_parameter(local),
        TermKind::Lambda(parameters, body) => {
            let is_forwarded =
                |(parameter, argument): (&FormalParameter, &Term)| match argument.kind {
                    TermKind::Local(local, _) => local == parameter.local,
                    _ => false,
                };
            match &body.kind {
                TermKind::Local(local, arguments)
                    if arguments.len() == parameters.len()
                        && parameters.iter().zip(arguments).all(is_forwarded) =>
                {
                    resolve_parameter(local)
                }
                _ => Some(argument.clone()),
            }
        }
        _ => None,
    }
}

/// Returns whether `term` has no free local names and no calls of LET-scoped definitions.
/// `bound_locals` accumulates the names that `term` binds.
pub fn is_closed_term(program: &Program, term: &Term, bound_locals: &mut Vec<LocalId>) -> bool {
    match &term.kind {
        TermKind::Local(local, _) if !bound_locals.contains(local) => return false,
        TermKind::Call(definition_id, _)
            if program.get_definition(*definition_id).scope.is_some() =>
        {
            return false;
        }
        TermKind::Lambda(parameters, _) => {
            bound_locals.extend(parameters.iter().map(|parameter| parameter.local))
        }
        TermKind::Binder(_, bounds, _) => {
            bound_locals.extend(bounds.iter().flat_map(|bound| &bound.locals))
        }
        _ => {}
    }
    term.children().into_iter().all(|child| is_closed_term(program, child, bound_locals))
}

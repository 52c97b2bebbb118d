//! Inlining: beta reduction of calls to head form. Arguments are bound as thunks, without being
//! compiled or evaluated.

use rustc_hash::FxHashMap;

use super::compiler::{Compiler, MAX_INLINING_DEPTH};
use super::environment::{Binding, Environment, ScopeFrame, TermClosure, Thunk};
use crate::resolve::program::{
    DefinitionBody, DefinitionId, FormalParameter, Recursion, Term, TermKind,
};
use crate::value::Value;

impl<'a> Compiler<'a> {
    /// Inlines definitions and parameters in `closure` until the outermost construct cannot be
    /// inlined, for at most `MAX_INLINING_DEPTH` steps.
    pub(crate) fn reduce_to_head_form(&mut self, closure: &TermClosure<'a>) -> TermClosure<'a> {
        let mut head_form = closure.clone();
        for _ in 0..MAX_INLINING_DEPTH {
            match self.inline_once(&head_form) {
                Some(inlined_closure) => head_form = inlined_closure,
                None => break,
            }
        }
        head_form
    }

    /// Applies one reduction step of [`Self::reduce_to_head_form`] to `closure`. Returns `None` if
    /// `closure` is already in head form.
    pub(super) fn inline_once(&mut self, closure: &TermClosure<'a>) -> Option<TermClosure<'a>> {
        let TermClosure { term, environment } = closure;
        match &term.kind {
            _ if self.find_fresh_variable(closure).is_some() => None,
            TermKind::Call(definition_id, _)
                if self.program.get_definition(*definition_id).recursion == Recursion::None =>
            {
                self.bind_call_body(closure)
            }
            TermKind::Local(local, arguments) => match environment.get_binding(*local) {
                Binding::Lazy(thunk) => thunk.argument.clone(),
                Binding::Operator(TermClosure {
                    term: Term { kind: TermKind::Lambda(parameters, body), .. },
                    environment: defining_scope,
                }) => Some(
                    self.bind_parameters(defining_scope, parameters, arguments, environment)
                        .create_closure(body),
                ),
                _ => None,
            },
            TermKind::EnterScope(scope_id, arguments, body) => {
                let scope = &self.program.scopes[scope_id.0];
                let scope_environment =
                    self.bind_parameters(environment, &scope.parameters, arguments, environment);
                let parameterless_ids = scope.definitions.iter().filter(|definition_id| {
                    self.program.get_definition(**definition_id).parameters.is_empty()
                });
                let parameterless_ids: Vec<DefinitionId> = parameterless_ids.copied().collect();
                let thunks = parameterless_ids.into_iter().map(|definition_id| {
                    (definition_id, Thunk::new(Some(self.allocate_memo()), None))
                });
                let frame = ScopeFrame {
                    thunks: thunks.collect::<FxHashMap<_, _>>().into(),
                    ..ScopeFrame::default()
                };
                Some(scope_environment.with_frame(*scope_id, frame).create_closure(body))
            }
            _ => None,
        }
    }

    /// Returns the body of the definition that `term` calls, with the definition's parameters bound
    /// to the call's arguments.
    pub(super) fn bind_call_body(
        &mut self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> Option<TermClosure<'a>> {
        let TermKind::Call(definition_id, arguments) = &term.kind else { return None };
        let definition = self.program.get_definition(*definition_id);
        let DefinitionBody::Term(body) = &definition.body else { return None };
        Some(
            self.bind_parameters(
                environment.find_defining_scope(definition.scope).0,
                &definition.parameters,
                arguments,
                environment,
            )
            .create_closure(body),
        )
    }

    fn bind_parameters(
        &mut self,
        defining_scope: &Environment<'a>,
        parameters: &[FormalParameter],
        arguments: &'a [Term],
        caller: &Environment<'a>,
    ) -> Environment<'a> {
        parameters.iter().zip(arguments).fold(
            defining_scope.clone(),
            |environment, (parameter, argument)| {
                environment.with_binding(parameter.local, self.bind_argument(argument, caller))
            },
        )
    }

    pub(super) fn bind_argument(
        &mut self,
        argument: &'a Term,
        caller: &Environment<'a>,
    ) -> Binding<'a> {
        match &argument.kind {
            TermKind::Lambda(..) => Binding::Operator(caller.create_closure(argument)),
            TermKind::Local(local, arguments) if arguments.is_empty() => {
                caller.get_binding(*local).clone()
            }
            _ => Binding::Lazy(Thunk::new(
                Some(self.allocate_memo()),
                Some(caller.create_closure(argument)),
            )),
        }
    }

    /// Allocates two memos, for the unprimed and the primed value, and returns the index of the
    /// unprimed memo.
    pub(super) fn allocate_memo(&mut self) -> usize {
        self.context.memos.extend([Value::UNSET; 2]);
        self.context.memos.len() - 2
    }
}

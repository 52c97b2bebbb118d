//! Builds the [`LabelTable`]: records a label site for each call that may label a step.

use std::num::NonZeroU32;

use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::span::Span;
use trace_format::ActionLabel;

use super::analysis::BuiltinFinder;
use super::compiler::{Compiler, MAX_INLINING_DEPTH};
use super::environment::TermClosure;
use crate::resolve::levels::Level;
use crate::resolve::program::{DefinitionBody, DefinitionId, Program, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{LabelSite, LabelTable};

/// The maximum number of label sites per action. Further calls inherit their caller's label.
const MAX_SITES_PER_ACTION: usize = 1024;
/// TLC's label for an action that is not a definition.
pub const UNNAMED_ACTION: &str = "Action";

/// The position of the term that is being compiled, relative to the innermost site.
#[derive(Clone, Copy)]
pub struct LabelScope {
    site: usize,
    is_guarded: bool,
    is_quantified: bool,
}

pub struct Labeler<'a> {
    /// The label scope of the term being compiled. `None` where a call cannot label a step.
    pub scope: Option<LabelScope>,
    sites: Vec<LabelSite>,
    site_limit: usize,
    prime_finder: BuiltinFinder<'a>,
}

impl<'a> Labeler<'a> {
    pub fn new(program: &'a Program) -> Self {
        let is_prime = |builtin| matches!(builtin, Builtin::Prime | Builtin::Unchanged);
        let prime_finder = BuiltinFinder::new(program, is_prime);
        Labeler { scope: None, sites: Vec::new(), site_limit: 0, prime_finder }
    }

    /// Sets `scope` to the root site of the action at index `action`. The root sites of all actions
    /// must already be in `sites`.
    pub fn begin_action(&mut self, action: usize) {
        self.scope = Some(LabelScope { site: action, is_guarded: false, is_quantified: false });
        self.site_limit = self.sites.len() + MAX_SITES_PER_ACTION;
    }
}

impl<'a> Compiler<'a> {
    /// Returns the label sites of the actions from [`Self::compile_next`].
    pub fn take_label_table(&mut self) -> LabelTable {
        LabelTable::new(std::mem::take(&mut self.labeler.sites))
    }

    /// Adds the root label site of one action. `call_path` lists the definitions expanded to reach
    /// the action, and `arguments` are the arguments of the last definition in `call_path`.
    pub(super) fn add_root_site(
        &mut self,
        call_path: &[DefinitionId],
        arguments: Vec<String>,
        location: Span,
        is_next_state_action: bool,
    ) {
        let label = match call_path.last() {
            Some(definition_id) => {
                ActionLabel { arguments, ..self.create_label(*definition_id, location) }
            }
            None => {
                ActionLabel { name: UNNAMED_ACTION.to_owned(), location, ..ActionLabel::default() }
            }
        };
        let call_path = call_path
            .iter()
            .map(|definition_id| self.create_label(*definition_id, location).get_qualified_name())
            .collect();
        let root = self.labeler.sites.len();
        self.labeler.sites.push(LabelSite {
            label,
            root,
            call_path,
            is_next_state_action,
            ..LabelSite::default()
        });
    }

    fn create_label(&self, definition_id: DefinitionId, location: Span) -> ActionLabel {
        let definition = self.program.get_definition(definition_id);
        ActionLabel {
            instance_path: definition.instance_path.clone(),
            name: definition.name.clone(),
            parameters: definition.parameter_names.clone(),
            arguments: Vec::new(),
            location,
        }
    }

    /// Reduces `closure` to head form, adds a label site for each inlined call, and sets
    /// `labeler.scope` for the subterms of the head form. Returns the head form and the index of
    /// the last site added.
    pub(super) fn enter_label_sites(
        &mut self,
        closure: &TermClosure<'a>,
    ) -> (TermClosure<'a>, Option<NonZeroU32>) {
        let is_full = self.labeler.sites.len() >= self.labeler.site_limit;
        let scope = self.labeler.scope.take().filter(|_| !is_full && self.is_action(closure));
        let Some(mut scope) = scope else { return (self.reduce_to_head_form(closure), None) };
        let (mut head_form, mut last_site) = (closure.clone(), None);
        for _ in 0..MAX_INLINING_DEPTH {
            if let TermKind::Call(definition_id, arguments) = &head_form.term.kind
                && let DefinitionBody::Term(_) = self.program.get_definition(*definition_id).body
            {
                scope = LabelScope {
                    site: self.add_call_site(*definition_id, arguments, &head_form, scope),
                    is_guarded: false,
                    ..scope
                };
                last_site = NonZeroU32::new(scope.site as u32);
            }
            match self.inline_once(&head_form) {
                Some(inlined_closure) => head_form = inlined_closure,
                None => break,
            }
        }
        scope.is_quantified |= matches!(head_form.term.kind, TermKind::Binder(Binder::Exists, ..));
        let is_guarded = match (&head_form.term.kind, self.program.match_builtin(head_form.term)) {
            (_, Some((Builtin::Or, _))) | (TermKind::Binder(Binder::Exists, ..), _) => {
                Some(scope.is_guarded)
            }
            (_, Some((Builtin::And | Builtin::Implies, _))) => Some(true),
            (TermKind::BuiltinSyntax(syntax, _), _) => match syntax {
                BuiltinSyntax::Or | BuiltinSyntax::BoxAction => Some(scope.is_guarded),
                BuiltinSyntax::And | BuiltinSyntax::Case | BuiltinSyntax::AngleAction => Some(true),
                _ => None,
            },
            _ => None,
        };
        self.labeler.scope = is_guarded.map(|is_guarded| LabelScope { is_guarded, ..scope });
        (head_form, last_site)
    }

    fn add_call_site(
        &mut self,
        definition_id: DefinitionId,
        arguments: &'a [Term],
        call: &TermClosure<'a>,
        scope: LabelScope,
    ) -> usize {
        let compile_argument = |argument: &'a Term| {
            let (expression, _, dependencies) = self.track_dependencies(|compiler| {
                compiler.compile_speculatively(|compiler| {
                    compiler.compile_expression(&call.with_term(argument))
                })
            });
            (
                argument.span,
                (dependencies.level < Level::Action && dependencies.effects.is_pure())
                    .then_some(expression),
            )
        };
        let compiled_arguments = arguments.iter().map(compile_argument).collect();
        self.labeler.sites.push(LabelSite {
            label: self.create_label(definition_id, call.term.span),
            root: self.labeler.sites[scope.site].root,
            parent: Some(scope.site),
            arguments: compiled_arguments,
            is_guarded: scope.is_guarded,
            is_quantified: scope.is_quantified,
            ..LabelSite::default()
        });
        self.labeler.sites.len() - 1
    }

    /// Returns the index in `conjuncts` of the conjunct whose calls may label the step: the only
    /// conjunct that changes a variable or, in the next-state action, the first disjunction, else
    /// the first `\E`.
    pub(super) fn find_labeled_conjunct(&mut self, conjuncts: &[TermClosure<'a>]) -> Option<usize> {
        let is_next_state_action =
            self.labeler.sites[self.labeler.scope?.site].is_next_state_action;
        let mut candidates = Vec::new();
        for (index, conjunct) in conjuncts.iter().enumerate() {
            let head_form = self.reduce_to_head_form(conjunct).term;
            if self.is_action(conjunct)
                && !matches!(self.program.match_builtin(head_form), Some((Builtin::Unchanged, _)))
            {
                candidates.push((index, &head_form.kind));
            }
        }
        if let [(index, _)] = candidates[..] {
            return Some(index);
        }
        let rank_choice = |(index, kind): (usize, &TermKind)| match kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::Or, _) => Some((0, index)),
            TermKind::Binder(Binder::Exists, ..) => Some((1, index)),
            _ => None,
        };
        let (_, index) = candidates.into_iter().filter_map(rank_choice).min()?;
        is_next_state_action.then_some(index)
    }

    fn is_action(&mut self, closure: &TermClosure<'a>) -> bool {
        self.labeler.prime_finder.is_reachable_from(closure.term) || {
            let head_form = self.reduce_to_head_form(closure);
            self.labeler.prime_finder.is_reachable_from(head_form.term)
        }
    }
}

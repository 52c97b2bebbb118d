//! Resolves [`Model::added_fairness`]. A module cannot name a model value, so each condition
//! identifies an action by label: `WF(label)` or `SF(label)`. Whitespace in a label is
//! insignificant.
//!
//! `SF(label)` adds the strong form of each declared condition with the same label, with the
//! declared subscript. Any other label names a definition in the expansion of Next, and the
//! subscript is the tuple of all variables.

use std::mem::take;

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::source::collapse_to_line;
use tla_syntax::span::Span;

use crate::compile::{Compiler, TemporalCompiler};
use crate::model::Model;
use crate::resolve::program::{DefinitionId, Term, TermKind};
use crate::runtime::{FairnessCondition, SourceTerm, TemporalSpec};

/// The label of an action, and a fairness condition on the action.
pub(super) type LabeledCondition = (String, FairnessCondition);

/// Formats an entry of [`Model::added_fairness`]: `SF(label)` if `is_strong`, and otherwise
/// `WF(label)`.
pub(super) fn format_condition(is_strong: bool, label: &str) -> String {
    format!("{}({label})", if is_strong { "SF" } else { "WF" })
}

/// Parses `text` into `(is_strong, label)`. This function is the inverse of [`format_condition`].
fn parse_condition(text: &str) -> Option<(bool, &str)> {
    let (operator, label) = text.strip_suffix(')')?.split_once('(')?;
    matches!(operator, "WF" | "SF").then_some((operator == "SF", label))
}

pub(super) fn normalize_label(label: &str) -> String {
    label.split_whitespace().collect()
}

impl Model {
    /// Adds each entry of `self.added_fairness` to the assumptions and the fairness conditions of
    /// `spec`. Returns the label of each new condition.
    pub(super) fn add_fairness_conditions(
        &mut self,
        spec: &mut TemporalSpec,
    ) -> Result<Vec<String>> {
        let mut added_conditions = Vec::new();
        for text in self.added_fairness.clone() {
            let create_error = |reason: &str| {
                Error::new(
                    ErrorKind::Config,
                    format!("The added fairness condition `{text}` {reason}."),
                )
            };
            let (is_strong, label) = parse_condition(&text)
                .ok_or_else(|| create_error("is not of the form `WF(Action)` or `SF(Action)`"))?;
            let normalized_label = normalize_label(label);
            let is_match = |label: &str| normalize_label(label) == normalized_label;
            let mut conditions = self.list_declared_conditions(spec);
            conditions.retain(|(label, _)| is_strong && is_match(label));
            if conditions.is_empty() {
                conditions = self.compile_action_conditions(spec, &is_match)?;
            }
            if conditions.is_empty() {
                return Err(create_error("names no action of this spec, under these constants"));
            }
            for (label, condition) in conditions {
                added_conditions.push((label, FairnessCondition { is_strong, ..condition }));
            }
        }
        for (_, condition) in &added_conditions {
            let span = spec.atoms[condition.taken_atom].source.span;
            spec.assumptions.push((span, condition.to_formula()));
            spec.fairness_conditions.push(*condition);
        }
        Ok(added_conditions.into_iter().map(|(label, _)| label).collect())
    }

    /// Returns each fairness condition of `spec` with the label of its action. `spec` must not
    /// include added conditions.
    pub(super) fn list_declared_conditions(&self, spec: &TemporalSpec) -> Vec<LabeledCondition> {
        let add_label = |condition: &FairnessCondition| {
            (self.format_source_term(&spec.atoms[condition.taken_atom].source), *condition)
        };
        spec.fairness_conditions.iter().map(add_label).collect()
    }

    /// Returns a weak fairness condition for each definition in Next whose label satisfies
    /// `is_selected`. Adds only the conditions' atoms to `spec`.
    pub(super) fn compile_action_conditions(
        &mut self,
        spec: &mut TemporalSpec,
        is_selected: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<LabeledCondition>> {
        let compiled_model = self.compiled_model.clone();
        let format_label = |action| compiled_model.labels.get_static_label(action).to_string();
        let actions = 0..compiled_model.actions.len();
        let actions = Vec::from_iter(actions.filter(|action| is_selected(&format_label(*action))));
        let (program, behavior) =
            (&compiled_model.resolved_spec.program, &compiled_model.resolved_spec.behavior);
        let create_term = |kind| Term { span: Span::default(), kind };
        let variables = (0..program.definitions.len())
            .map(|index| create_term(TermKind::Call(DefinitionId(index), Vec::new())))
            .filter(|term| program.is_variable(term));
        let subscript =
            create_term(TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, variables.collect()));
        let mut compiler =
            Compiler::new(program, compiled_model.layout.clone(), take(&mut self.context));
        let conditions = TemporalCompiler::compile_action_fairness(
            &mut compiler,
            spec,
            behavior,
            &subscript,
            &actions,
        );
        self.context = compiler.context;
        Ok(conditions?
            .into_iter()
            .map(|(action, condition)| (format_label(action), condition))
            .collect())
    }

    /// Returns the text of `term` on one line, with each bound name replaced by its value.
    pub(super) fn format_source_term(&self, term: &SourceTerm) -> String {
        let source_map = &self.compiled_model.source_map;
        let (mut text, mut remaining_span) = (String::new(), term.span);
        let mut bound_values = term.bound_values.clone();
        bound_values.sort_by_key(|(span, _)| span.start);
        for (span, value) in bound_values {
            let Span { file, start, end } = remaining_span;
            if span.file == file && start <= span.start && span.end <= end {
                text += source_map.get_text(Span { end: span.start, ..remaining_span });
                text += &self.context.heap.format_value(value);
                remaining_span.start = span.end;
            }
        }
        collapse_to_line(&(text + source_map.get_text(remaining_span)))
    }
}

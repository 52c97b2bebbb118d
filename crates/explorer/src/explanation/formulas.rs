//! Explains the truth value of a violated invariant, or of a disabled action's guard, in terms of
//! subformulas and the values that the subformulas read.

use checker_core::model::ResolvedSpec;
use checker_core::provenance::{Explainer, ExplanationNode, ReadWriteSet};
use checker_core::value::{Value, ValueKind};
use explorer_schema::explanation::{
    DisabledAction, ExplanationLine, FlagCause, ObservedValue, ViolationExplanation,
};
use explorer_schema::frame::InvariantStatus;
use indexmap::{IndexMap, IndexSet};
use tla_syntax::error::Result;
use tla_syntax::source::{Diagnostic, collapse_to_line};
use tla_syntax::span::Span;

use crate::Explorer;
use crate::value_summary::summarize_value;

const MAX_PATHS_PER_LINE: usize = 8;
const MAX_EXCERPT_LENGTH: usize = 240;
const MAX_FLAG_CAUSES: usize = 3;
const MAX_DISABLED_ACTIONS: usize = 200;

impl Explorer {
    /// Calls `query` with an explainer that uses the model's heap, so that the values that `query`
    /// returns remain valid in `self.model`.
    pub(super) fn with_explainer<T>(
        &mut self,
        query: impl for<'a> FnOnce(&mut Explainer<'a>, &'a ResolvedSpec) -> T,
    ) -> T {
        let (compiled_model, heap) = (&self.model.compiled_model, &mut self.model.context.heap);
        let mut explainer = Explainer::new(
            &compiled_model.resolved_spec.program,
            &compiled_model.layout,
            std::mem::take(heap),
        );
        let result = query(&mut explainer, &compiled_model.resolved_spec);
        *heap = explainer.into_heap();
        result
    }

    /// Calls `query` with an explainer that has analyzed the step into the state at `index`.
    /// Returns `None` for the initial state, and for a step whose action is unknown.
    pub(crate) fn with_step_explainer<T>(
        &mut self,
        index: usize,
        query: impl FnOnce(&mut Explainer, ReadWriteSet) -> T,
    ) -> Option<T> {
        let source = self.trace.get_step(index.checked_sub(1)?).ok()?;
        let target = self.trace.get_step(index).ok()?;
        let action = target.action.filter(|_| self.trace.as_unchecked().is_none())?;
        Some(self.with_explainer(|explainer, resolved_spec| {
            explainer.load_transition(&source.state, Some(&target.state));
            let access = explainer.analyze_access(&resolved_spec.behavior, action);
            query(explainer, access)
        }))
    }

    pub(crate) fn explain_violations(&mut self, index: usize) -> Result<Vec<ViolationExplanation>> {
        let (state, mut violations) = (self.trace.get_step(index)?.state, Vec::new());
        let statuses = self.evaluate_invariants(&state);
        for (invariant_index, (invariant, status)) in statuses.into_iter().enumerate() {
            if status == InvariantStatus::Violated {
                let nodes = self.with_explainer(|explainer, resolved_spec| {
                    explainer.load_transition(&state, None);
                    let term = resolved_spec.extra_terms[invariant_index].as_ref();
                    term.map(|term| explainer.explain_formula(term)).unwrap_or_default()
                });
                let lines = self.format_lines(&nodes, index)?;
                let flag_causes = self.explain_flags(&nodes, index)?;
                violations.push(ViolationExplanation { invariant, lines, flag_causes });
            }
        }
        Ok(violations)
    }

    /// Explains each Boolean variable path that `nodes` read in the state at `index`, using the
    /// assignment in the last step that changed the path. Returns at most `MAX_FLAG_CAUSES`
    /// entries.
    fn explain_flags(&mut self, nodes: &[ExplanationNode], index: usize) -> Result<Vec<FlagCause>> {
        let paths = nodes.iter().flat_map(|node| node.paths.iter().take(MAX_PATHS_PER_LINE));
        let mut causes = Vec::new();
        for path in paths.collect::<IndexSet<_>>() {
            let value = self.get_path_value(path, index)?;
            if causes.len() == MAX_FLAG_CAUSES || value.map(Value::kind) != Some(ValueKind::Bool) {
                continue;
            }
            let writer = (1..=index).rfind(|step| self.is_changed_by(path, *step).unwrap_or(false));
            let Some(writer) = writer else { continue };
            let assignment_nodes =
                self.with_step_explainer(writer, |explainer, _| explainer.explain_assignment(path));
            let lines = self.format_lines(&assignment_nodes.unwrap_or_default(), writer - 1)?;
            if !lines.is_empty() {
                causes.push(FlagCause { flag: self.observe_value(path, writer)?, lines });
            }
        }
        Ok(causes)
    }

    /// Returns the actions that are disabled in the state at `index`, grouped by explanation.
    pub fn explain_disabled_actions(
        &mut self,
        index: usize,
    ) -> Result<Vec<DisabledAction>, Diagnostic> {
        self.with_diagnostic(|explorer| explorer.group_disabled_actions(index))
    }

    fn group_disabled_actions(&mut self, index: usize) -> Result<Vec<DisabledAction>> {
        let step = self.trace.get_step(index)?;
        if self.trace.as_unchecked().is_some() {
            return Ok(Vec::new());
        }
        let compiled_model = self.model.compiled_model.clone();
        let get_label = |action: usize| compiled_model.format_action_label(action);
        let successors = self.model.get_successors(&step.state)?;
        let enabled_labels: Vec<_> =
            successors.iter().filter_map(|successor| successor.action.map(get_label)).collect();
        let disabled_actions: Vec<usize> = (0..compiled_model.actions.len())
            .filter(|action| !enabled_labels.contains(&get_label(*action)))
            .take(MAX_DISABLED_ACTIONS)
            .collect();
        let explanations = self.with_explainer(|explainer, resolved_spec| {
            explainer.load_transition(&step.state, None);
            explainer.explain_disabled_actions(&resolved_spec.behavior, &disabled_actions)
        });
        let mut groups: IndexMap<Vec<ExplanationLine>, Vec<String>> = IndexMap::new();
        for (action, nodes) in disabled_actions.iter().zip(explanations) {
            groups.entry(self.format_lines(&nodes, index)?).or_default().push(get_label(*action));
        }
        Ok(groups.into_iter().map(|(lines, actions)| DisabledAction { actions, lines }).collect())
    }

    /// Formats `nodes` with the values of the state at `index`.
    pub(super) fn format_lines(
        &mut self,
        nodes: &[ExplanationNode],
        index: usize,
    ) -> Result<Vec<ExplanationLine>> {
        let format_line = |node: &ExplanationNode| {
            let heap = &self.model.context.heap;
            let format_witness = |(name, value): &(Span, Value)| {
                format!("{} = {}", self.format_excerpt(*name), heap.format_value_truncated(*value))
            };
            let format_operand = |(operand, value): &(Span, Value)| ObservedValue {
                name: self.format_excerpt(*operand),
                value: summarize_value(heap, *value),
                previous_value: None,
                difference: None,
                writer_index: None,
            };
            let witnesses = node.witnesses.iter().map(format_witness).collect();
            let mut values: Vec<ObservedValue> = node.operands.iter().map(format_operand).collect();
            for path in node.paths.iter().take(MAX_PATHS_PER_LINE) {
                values.push(self.observe_value(path, index)?);
            }
            let ExplanationNode { depth, is_true, span, .. } = *node;
            Ok(ExplanationLine {
                depth,
                source_text: self.format_excerpt(span),
                is_true,
                witnesses,
                values,
            })
        };
        nodes.iter().map(format_line).collect()
    }

    /// Returns the source text of `span` on one line, truncated and without line comments.
    pub(super) fn format_excerpt(&self, span: Span) -> String {
        let excerpt = collapse_to_line(self.model.compiled_model.source_map.get_text(span));
        match excerpt.char_indices().nth(MAX_EXCERPT_LENGTH) {
            Some((end, _)) => format!("{}…", &excerpt[..end]),
            None => excerpt,
        }
    }
}

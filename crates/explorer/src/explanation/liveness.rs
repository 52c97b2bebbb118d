//! Explains the active trace as a lasso: the violated liveness conjuncts, the status of each
//! fairness condition, and the additional fairness conditions that would exclude the loop.

use checker_core::liveness::explanation::{ConjunctViolation, MissingFairness, analyze_lasso};
use explorer_schema::explanation::{FairnessSuggestion, LassoExplanation, LivenessViolation};
use explorer_schema::screen::StepKind;
use explorer_schema::trace::TraceLoop;
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;
use trace_format::itf::create_trace_error;
use trace_format::lasso_explanation::{FactExtent, FactKind};

use crate::Explorer;

impl Explorer {
    /// Explains the displayed trace as a lasso. A trace without a loop is treated as ending in
    /// stuttering.
    pub fn explain_lasso(&mut self) -> Result<LassoExplanation, Diagnostic> {
        self.with_diagnostic(Explorer::build_lasso_explanation)
    }

    fn build_lasso_explanation(&mut self) -> Result<LassoExplanation> {
        let mut states =
            Vec::from_iter(self.trace.displayed_steps.iter().map(|step| step.state.clone()));
        if states.is_empty() || self.trace.as_unchecked().is_some() {
            return Err(create_trace_error(
                "Only a trace that was replayed on a spec can be explained.",
            ));
        }
        let last_index = states.len() - 1;
        let loop_start = match self.trace.get_loop() {
            Some(TraceLoop::Cycle { start_index }) => {
                states.pop();
                start_index
            }
            Some(TraceLoop::Stuttering) | None => last_index,
        };
        let analysis = analyze_lasso(&self.model, &states, loop_start)?;
        let is_counterexample = analysis.is_fair == Some(true) && !analysis.violations.is_empty();
        let missing_fairness = analysis.missing_fairness.into_iter().filter(|_| is_counterexample);
        let mut suggestions = missing_fairness
            .map(|condition| self.create_suggestion(condition))
            .collect::<Result<Vec<_>>>()?;
        suggestions.sort_by_key(|suggestion| {
            let is_system_step = suggestion.step_kind == StepKind::System;
            (!is_system_step, suggestion.weak_condition.is_none(), suggestion.is_strong)
        });
        let violations = analysis.violations.into_iter();
        Ok(LassoExplanation {
            liveness_property_count: self.model.liveness_property_names().len(),
            violations: violations
                .map(|violation| self.explain_conjunct(violation, last_index))
                .collect::<Result<_>>()?,
            unknown_properties: analysis.unknown_properties,
            is_fair: analysis.is_fair,
            violated_assumptions: analysis
                .violated_assumptions
                .into_iter()
                .map(|span| self.format_excerpt(span))
                .collect(),
            fairness_entries: analysis.fairness_entries,
            suggestions,
        })
    }

    fn explain_conjunct(
        &mut self,
        ConjunctViolation { property_name, span, facts }: ConjunctViolation,
        last_index: usize,
    ) -> Result<LivenessViolation> {
        // The consequent of an implication is its last operand, so ties resolve to the last fact.
        let main_fact =
            (0..facts.len()).max_by_key(|index| facts[*index].1.extent != FactExtent::At);
        let mut predicate_explanation = None;
        if let Some((atom, fact)) = main_fact.map(|index| &facts[index])
            && fact.kind == FactKind::Predicate
        {
            let index = if fact.extent == FactExtent::From { last_index } else { fact.index };
            let state = self.trace.get_step(index)?.state;
            let nodes = self.with_explainer(|explainer, resolved_spec| {
                explainer.load_transition(&state, None);
                explainer.explain_temporal_atom(resolved_spec, *atom)
            });
            predicate_explanation = Some((index, self.format_lines(&nodes, index)?));
        }
        Ok(LivenessViolation {
            property_name,
            conjunct: self.format_excerpt(span),
            facts: facts.into_iter().map(|(_, fact)| fact).collect(),
            main_fact,
            predicate_explanation,
        })
    }

    fn create_suggestion(
        &mut self,
        missing_fairness: MissingFairness,
    ) -> Result<FairnessSuggestion> {
        let MissingFairness { condition, label, is_strong, weak_condition, enabled_index } =
            missing_fairness;
        let step_kind = match weak_condition {
            Some(_) => StepKind::System,
            None => self.classify_action(&label, enabled_index)?,
        };
        Ok(FairnessSuggestion {
            condition,
            action_label: label,
            is_strong,
            weak_condition,
            enabled_index,
            step_kind,
        })
    }

    /// Returns the `StepKind` of the action `label` in the state at `index`. The result is `System`
    /// unless every non-stuttering step of the action is a tap or a fault.
    fn classify_action(&mut self, label: &str, index: usize) -> Result<StepKind> {
        let (state, compiled_model) =
            (self.trace.get_step(index)?.state, self.model.compiled_model.clone());
        let has_label =
            |action| compiled_model.labels.get_static_label(action).to_string() == label;
        let mut step_kind = StepKind::System;
        for step in self.model.get_successors(&state).unwrap_or_default() {
            if step.state != state && step.action.is_some_and(has_label) {
                step_kind = self.get_step_kind(&state, &step.state)?;
                if step_kind == StepKind::System {
                    break;
                }
            }
        }
        Ok(step_kind)
    }
}

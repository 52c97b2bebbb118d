//! Evaluates the assumed fairness conditions, and the candidates for added fairness, on the loop of
//! a lasso.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use trace_format::lasso_explanation::{FairnessEntry, FairnessStatus};

use super::EvaluatedLasso;
use crate::liveness::added_fairness::{LabeledCondition, format_condition, normalize_label};
use crate::runtime::FairnessCondition;

/// A fairness condition that is not assumed and that the loop violates.
pub struct MissingFairness {
    /// The condition, formatted as an entry of [`crate::model::Model::added_fairness`].
    pub condition: String,
    pub label: String,
    /// Whether the action is disabled in some state of the loop, so that WF would not suffice.
    pub is_strong: bool,
    /// The weak fairness condition that is assumed for the action, if any.
    pub weak_condition: Option<String>,
    /// The index of a state of the loop in which the action is enabled.
    pub enabled_index: usize,
}

impl EvaluatedLasso {
    fn get_fairness_status(&self, condition: FairnessCondition) -> FairnessStatus {
        let enabled_values = self.evaluate_atom(condition.enabled_atom);
        let find_state = |is_enabled| self.find_in_loop(&enabled_values, false, is_enabled);
        let taken_index = self.find_in_loop(&self.evaluate_atom(condition.taken_atom), true, true);
        match (self.evaluator.evaluate_formula(&condition.to_formula()), taken_index) {
            (None, _) => FairnessStatus::Unknown,
            (Some(false), _) => {
                find_state(true).map_or(FairnessStatus::Unknown, FairnessStatus::Violated)
            }
            (Some(true), Some(index)) => FairnessStatus::Taken(index),
            (Some(true), None) if condition.is_strong => FairnessStatus::NeverEnabled,
            (Some(true), None) => {
                find_state(false).map_or(FairnessStatus::Unknown, FairnessStatus::Disabled)
            }
        }
    }

    /// Returns the index of a state of the loop in which the action of `condition` is enabled, if
    /// the loop violates `condition` with the strength `is_strong`.
    fn find_violation(&self, condition: FairnessCondition, is_strong: bool) -> Option<usize> {
        match self.get_fairness_status(FairnessCondition { is_strong, ..condition }) {
            FairnessStatus::Violated(index) => Some(index),
            _ => None,
        }
    }

    pub(super) fn list_fairness_entries(
        &self,
        declared_conditions: &[LabeledCondition],
        added_conditions: &[LabeledCondition],
    ) -> Vec<FairnessEntry> {
        let mut entries = Vec::new();
        for (conditions, is_added) in [(added_conditions, true), (declared_conditions, false)] {
            entries.extend(conditions.iter().map(|(label, condition)| FairnessEntry {
                condition: format_condition(condition.is_strong, label),
                is_strong: condition.is_strong,
                is_added,
                status: self.get_fairness_status(*condition),
            }));
        }
        entries.dedup();
        entries
    }

    /// Returns the fairness conditions that would exclude the loop. The candidates are the strong
    /// forms of `declared_conditions` and `added_conditions`, then the weakest violated form of
    /// each of `action_conditions`.
    pub(super) fn list_missing_fairness(
        &self,
        declared_conditions: &[LabeledCondition],
        added_conditions: &[LabeledCondition],
        action_conditions: &[LabeledCondition],
    ) -> Vec<MissingFairness> {
        let declared_labels: FxHashSet<String> =
            declared_conditions.iter().map(|(label, _)| normalize_label(label)).collect();
        let assumed_conditions = declared_conditions.iter().chain(added_conditions);
        let candidates = (assumed_conditions.map(|condition| (condition, true)))
            .chain(action_conditions.iter().map(|condition| (condition, false)));
        let mut missing_fairness = IndexMap::new();
        for ((label, condition), is_assumed) in candidates {
            let Some(enabled_index) = self.find_violation(*condition, true) else { continue };
            let is_strong = is_assumed || self.find_violation(*condition, false).is_none();
            let normalized_label = normalize_label(label);
            // `SF(label)` would resolve to the declared condition, which has a different subscript.
            if is_strong && !is_assumed && declared_labels.contains(&normalized_label) {
                continue;
            }
            missing_fairness.entry(normalized_label).or_insert_with(|| MissingFairness {
                condition: format_condition(is_strong, label),
                label: label.clone(),
                is_strong,
                weak_condition: (is_assumed && !condition.is_strong)
                    .then(|| format_condition(false, label)),
                enabled_index,
            });
        }
        missing_fairness.into_values().collect()
    }
}

//! Explanations of violations, lassos, disabled actions and races.

use serde::{Deserialize, Serialize};
use trace_format::lasso_explanation::{FairnessEntry, TemporalFact};

use crate::screen::StepKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViolationExplanation {
    pub invariant: String,
    pub lines: Vec<ExplanationLine>,
    pub flag_causes: Vec<FlagCause>,
}

/// Explains the assignment of a Boolean that the violated invariant reads, such as a ghost
/// variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlagCause {
    /// The Boolean's variable path, its value, and the index of the step that assigned the value.
    pub flag: ObservedValue,
    /// The explanation of the assigned expression, evaluated in the source state of the assigning
    /// step.
    pub lines: Vec<ExplanationLine>,
}

/// The explanation of a lasso-shaped infinite trace. Each state index refers to a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LassoExplanation {
    /// The number of the config's properties that have a liveness conjunct.
    pub liveness_property_count: usize,
    pub violations: Vec<LivenessViolation>,
    /// The properties that are not violated, but cannot be evaluated on the trace.
    pub unknown_properties: Vec<String>,
    /// Whether the trace satisfies the spec's fairness assumptions, or `None` if an assumption
    /// cannot be evaluated.
    pub is_fair: Option<bool>,
    /// The source text of each false assumption that is not a single fairness condition.
    pub violated_assumptions: Vec<String>,
    pub fairness_entries: Vec<FairnessEntry>,
    /// The fairness conditions that would exclude the loop, with conditions on system steps first.
    /// Empty unless the trace is a fair counterexample.
    pub suggestions: Vec<FairnessSuggestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LivenessViolation {
    pub property_name: String,
    /// The source text of the violated conjunct.
    pub conjunct: String,
    /// The temporal facts that together make `conjunct` false.
    pub facts: Vec<TemporalFact>,
    /// The index in `facts` of the primary cause of the violation, preferably a fact that covers
    /// more than one state.
    pub main_fact: Option<usize>,
    /// A frame index, and the explanation of the predicate of `main_fact` in that frame. `None`
    /// unless `main_fact` refers to a state predicate.
    pub predicate_explanation: Option<(usize, Vec<ExplanationLine>)>,
}

/// A fairness condition that would exclude a loop, because its action is enabled and never taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FairnessSuggestion {
    /// The entry for [`crate::model_files::ModelFiles::added_fairness`].
    pub condition: String,
    pub action_label: String,
    pub is_strong: bool,
    /// The weak fairness condition that is already assumed for the action, if any.
    pub weak_condition: Option<String>,
    /// The index of a frame in the loop in which the action is enabled.
    pub enabled_index: usize,
    /// The kind of the action's steps. `System` if `weak_condition` is set, or if the action has a
    /// system step from the frame at `enabled_index`.
    pub step_kind: StepKind,
}

/// A group of disabled actions that share one explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DisabledAction {
    pub actions: Vec<String>,
    pub lines: Vec<ExplanationLine>,
}

/// A subformula and its truth value. The following lines with a greater `depth` are its children.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExplanationLine {
    pub depth: usize,
    pub source_text: String,
    pub is_true: bool,
    /// The bindings of quantified variables, such as `u = b`.
    pub witnesses: Vec<String>,
    pub values: Vec<ObservedValue>,
}

/// A variable path or a subexpression, with its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObservedValue {
    pub name: String,
    pub value: String,
    /// For a write, the overwritten value.
    pub previous_value: Option<String>,
    /// For a write, a description of the change if `value` and `previous_value` are both truncated.
    pub difference: Option<String>,
    /// The index of the target state of the last step that wrote the path, or 0 if no step did.
    /// `None` for a subexpression.
    pub writer_index: Option<usize>,
}

/// A range of 1-based line numbers in `file`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceLineRange {
    pub file: String,
    pub lines: std::ops::RangeInclusive<usize>,
}

/// A relation between the earlier step `source` and the later step `target`. Each step is
/// identified by the index of its target state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepDependency {
    pub kind: StepDependencyKind,
    pub source: usize,
    pub target: usize,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepDependencyKind {
    /// `source` changed a value that the operation of `target` had read.
    StaleRead,
    /// Both steps write the same variable path.
    WriteConflict,
    /// One of the two steps reads a variable path that the other step writes, and `source` occurs
    /// during the operation of `target`.
    Interleaved,
    /// The view declares the dependency in a [`crate::screen::StepLink`].
    ViewLink,
}

//! The data that is computed on demand for one state: values, enabled steps and explanations.

use serde::{Deserialize, Serialize};

use crate::explanation::{ObservedValue, SourceLineRange, StepDependency, ViolationExplanation};
use crate::frame::ConsistencyStatus;
use crate::screen::{Change, StepKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateDetail {
    pub index: usize,
    pub variables: Vec<ValueNode>,
    pub next_steps: Vec<EnabledStep>,
    /// The number of enabled steps that `next_steps` omits.
    pub unlisted_step_count: usize,
    pub violations: Vec<ViolationExplanation>,
    /// The names of the config's properties that this state or its incoming step violates.
    pub violated_properties: Vec<String>,
    /// `reads`, `writes` and `dependencies` describe the step into this state.
    pub reads: Vec<ObservedValue>,
    pub writes: Vec<ObservedValue>,
    pub dependencies: Vec<StepDependency>,
    /// The source ranges of the incoming step's assignments, followed by the ranges of its guards.
    pub source_ranges: Vec<SourceLineRange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnabledStep {
    pub name: String,
    pub description: String,
    pub kind: StepKind,
    /// Whether the step is a tap that requires a button, and the current screen has no such button.
    pub is_stale: bool,
    /// `group` and `consistency` describe the step's target state.
    pub group: String,
    pub consistency: ConsistencyStatus,
    /// The config's invariants and properties that the step violates.
    pub violations: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueNode {
    /// A variable name, `.field` or `[key]`. Empty for an element of a set.
    pub name: String,
    pub value: String,
    pub change: Change,
    /// The value in the previous state, or `None` if the value is unchanged.
    pub previous_value: Option<String>,
    /// A description of the change, if `value` and `previous_value` are both truncated.
    pub difference: Option<String>,
    pub children: Vec<ValueNode>,
}

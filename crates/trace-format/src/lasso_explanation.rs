//! Facts about a lasso that explain a liveness violation and the fairness of its loop.
//!
//! An index refers to the lasso's path, whose last state repeats the loop's first state unless the
//! lasso stutters. The index of a step is that of its target state.

use serde::{Deserialize, Serialize};

/// States that the formula of `kind` and `subject` has `value` in the `extent` of `index`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TemporalFact {
    pub kind: FactKind,
    /// The source text of a predicate or an action, with the values of its bound names.
    pub subject: String,
    pub value: bool,
    pub extent: FactExtent,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FactKind {
    /// The predicate holds.
    Predicate,
    /// The action is enabled.
    Enabled,
    /// A step of the action is taken.
    Step,
    /// A step that the action does not allow is taken.
    OtherStep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FactExtent {
    /// The state or the step at the index.
    At,
    /// The state at the index, and every later state and step.
    From,
    /// The state or the step at the index, on each pass through the loop.
    Recurring,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FairnessEntry {
    /// The condition with its bound values, such as `WF(Send(a))`.
    pub condition: String,
    pub is_strong: bool,
    /// Whether the user has added the condition to those of the spec.
    pub is_added: bool,
    pub status: FairnessStatus,
}

/// How a loop satisfies or violates a fairness condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FairnessStatus {
    /// The step at this index takes the action.
    Taken(usize),
    /// The condition is weak, and the action is disabled in the state at this index.
    Disabled(usize),
    /// The condition is strong, and the action is disabled in every state of the loop.
    NeverEnabled,
    /// The condition is false. The action is enabled in the state at this index, and never taken.
    Violated(usize),
    /// The action cannot be evaluated.
    Unknown,
}

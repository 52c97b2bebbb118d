//! The rendered form of one state of a trace. Recorded traces contain serialized frames, so the
//! JSON keys must remain backward compatible.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::screen::{Screen, StepDescription};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The action label of the step into this state. `None` for the initial state.
    pub action: Option<String>,
    /// The view's description of the step into this state. `None` for the initial state.
    pub step: Option<StepDescription>,
    /// The name that identifies the step into this state in [`crate::trace::TraceBranch::steps`].
    #[serde(default, rename = "name")]
    pub step_name: String,
    /// The name of the first enabled system step.
    #[serde(default)]
    pub system_step: Option<String>,
    /// The name of the state's group, which is its node in the quotient graph.
    #[serde(default)]
    pub group: String,
    pub screen: Screen,
    #[serde(rename = "standing")]
    pub consistency: ConsistencyStatus,
    pub invariants: IndexMap<String, InvariantStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum InvariantStatus {
    Holds,
    Violated,
    /// The spec does not define the invariant, or its evaluation fails in this state.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ConsistencyStatus {
    #[serde(rename = "agree")]
    Consistent,
    /// System steps alone can reach a quiescent state with no disagreement.
    #[serde(rename = "canHeal")]
    Recoverable,
    #[serde(rename = "pastHealing")]
    Unrecoverable,
    /// The trace is `TraceSource::Unchecked`, or the search for a consistent state failed or
    /// exceeded `MAX_SEARCHED_STATES`.
    #[default]
    Unknown,
}

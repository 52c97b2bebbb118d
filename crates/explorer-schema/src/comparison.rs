//! The result of replaying the taps of a trace under another design.

use serde::{Deserialize, Serialize};
use trace_format::itf::Trace;

use crate::trace::RenderedTrace;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesignComparison {
    pub verdict: ScheduleVerdict,
    /// The invariants and properties that every schedule is known to satisfy.
    pub unviolated_names: Vec<String>,
    /// The properties with a liveness conjunct, which cannot be checked on finite schedules.
    pub unchecked_properties: Vec<String>,
    pub state_count: usize,
    /// The length of the longest prefix of the tap sequence that the compared design can execute.
    pub possible_tap_count: usize,
    /// A shortest schedule that violates an invariant, or else the schedule with the minimum
    /// alignment cost against the original trace.
    pub trace: Trace,
    pub rendered_trace: RenderedTrace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScheduleVerdict {
    AllSafe,
    Violated(String),
    /// The search reached its state limit before determining a verdict.
    LimitReached,
}

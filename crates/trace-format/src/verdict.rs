//! The result of a check.

use serde::{Deserialize, Serialize};
use tla_syntax::source::Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Every reachable state has been checked, and no violation was found.
    Holds,
    /// No state satisfies the initial predicate and the constraints, so no state was checked.
    NoInitialState,
    Violated(String),
    /// A PROPERTY fails in an initial state, or in the trace's last step.
    PropertyViolated(String),
    /// A fair behavior violates the temporal PROPERTY. The trace is a lasso, or a finite prefix
    /// whose every extension violates the property.
    LivenessViolated(String),
    Deadlock,
    /// The spec could not be evaluated in the trace's last state.
    Failed(Diagnostic),
    /// No verdict: the search reached its memory budget.
    OutOfMemory,
}

//! Formats a description of the verdict and the lasso that a trace file reports.

use serde::{Deserialize, Serialize};

use super::Trace;

/// The verdict that a checker reported for a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReportedVerdict {
    Invariant,
    /// A violation of the safety part of a PROPERTY.
    Property,
    Liveness,
    Deadlock,
    /// The spec could not be evaluated.
    Error,
    /// A violation of an unspecified kind.
    Violation,
}

impl Trace {
    /// Describes the reported verdict and the loop or stuttering suffix in one sentence. Returns
    /// `None` if the trace has no verdict, loop or stuttering suffix.
    pub fn describe_ending(&self) -> Option<String> {
        let metadata = &self.metadata.diverge;
        let state_count = self.states.len();
        let continuation = match self.loop_index.filter(|_| !metadata.is_stuttering) {
            Some(index) => Some(format!("goes back to state {}", index.saturating_add(1))),
            None => metadata.is_stuttering.then(|| "stays there".to_owned()),
        };
        let continuation = continuation
            .map(|text| format!("reaches state {state_count}, then it {text}, for ever."));
        let checker = metadata.checker.as_deref().unwrap_or("The checker");
        match (self.describe_verdict(), continuation) {
            (Some(verdict), Some(continuation)) => {
                Some(format!("{checker} reported {verdict}: the run {continuation}"))
            }
            (Some(verdict), None) => Some(format!("{checker} reported {verdict}.")),
            (None, continuation) => continuation.map(|text| format!("The run {text}")),
        }
    }

    fn describe_verdict(&self) -> Option<String> {
        let metadata = &self.metadata.diverge;
        let describe_violation = |kind: &str, unnamed_subject: &str| match &metadata.violated_name {
            Some(name) => format!("that the {kind} {name} is violated"),
            None => format!("that {unnamed_subject} is violated"),
        };
        Some(
            match metadata
                .verdict
                .or(metadata.violated_name.as_ref().map(|_| ReportedVerdict::Invariant))?
            {
                ReportedVerdict::Invariant => describe_violation("invariant", "an invariant"),
                ReportedVerdict::Property => describe_violation("property", "a property"),
                ReportedVerdict::Liveness => {
                    describe_violation("temporal property", "a temporal property")
                }
                ReportedVerdict::Deadlock => "a deadlock".to_owned(),
                ReportedVerdict::Violation => "a violation".to_owned(),
                ReportedVerdict::Error => match &metadata.error {
                    Some(message) => format!("an error: {}", message.trim_end_matches('.')),
                    None => "an error".to_owned(),
                },
            },
        )
    }
}

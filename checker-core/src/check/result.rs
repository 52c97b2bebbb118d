//! The result of a check.

use trace_format::counterexample::Counterexample;
use trace_format::itf::{ReportedVerdict, Trace};
use trace_format::{LivenessReport, SearchStatistics, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub statistics: SearchStatistics,
    /// A shortest trace to the violation, deadlock or error. Empty for any other verdict.
    pub trace: Counterexample,
    /// The names of the properties whose liveness conjuncts were skipped.
    pub unchecked_properties: Vec<String>,
    pub liveness: LivenessReport,
}

impl CheckResult {
    /// Converts `self.trace` to ITF, and stores `self.verdict` in the ITF metadata. See
    /// [`Counterexample::check_itf_size`].
    pub fn to_itf(&self) -> Trace {
        let mut trace = self.trace.to_itf();
        let metadata = &mut trace.metadata.diverge;
        metadata.checker = Some("Diverge".to_owned());
        (metadata.verdict, metadata.violated_name) = match &self.verdict {
            Verdict::Violated(name) => (Some(ReportedVerdict::Invariant), Some(name.clone())),
            Verdict::PropertyViolated(name) => {
                (Some(ReportedVerdict::Property), Some(name.clone()))
            }
            Verdict::LivenessViolated(name) => {
                (Some(ReportedVerdict::Liveness), Some(name.clone()))
            }
            Verdict::Deadlock => (Some(ReportedVerdict::Deadlock), None),
            Verdict::Failed(error) => {
                metadata.error = Some(error.message.clone());
                (Some(ReportedVerdict::Error), None)
            }
            Verdict::Holds | Verdict::NoInitialState | Verdict::OutOfMemory => (None, None),
        };
        trace
    }
}

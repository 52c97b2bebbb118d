//! `CheckSummary`, the result of a search or a simulation, which the `report` module formats.

use std::sync::Arc;

use checker_core::CheckResult;
use indexmap::IndexMap;
use trace_format::{LivenessReport, SearchStatistics, Verdict};

use crate::exit_code::{NO_VERDICT, SUCCESS, from_result};

/// The reason that a check stopped with an incomplete result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    Interrupted,
    MemoryBudget,
}

#[derive(Clone, Copy)]
pub struct SimulationSummary {
    /// The number of traces that ended with no failure.
    pub trace_count: u64,
    pub max_depth: usize,
    pub seed: i64,
}

#[derive(Clone, Default)]
pub struct CheckSummary {
    /// The first violation, deadlock or evaluation error.
    pub first_failure: Option<Arc<CheckResult>>,
    pub exit_code: u8,
    /// The number of violations, keyed by invariant or property name.
    pub violation_counts: IndexMap<String, u64>,
    /// Whether every reachable state was checked.
    pub is_complete: bool,
    /// Whether the search is complete only because it had no initial state.
    pub has_no_initial_state: bool,
    pub stop_reason: Option<StopReason>,
    pub statistics: SearchStatistics,
    pub simulation: Option<SimulationSummary>,
    /// The number of steps, keyed by action name and summed over the action's arguments.
    pub step_counts: IndexMap<String, u64>,
    /// The properties whose liveness part was not checked.
    pub unchecked_properties: Vec<String>,
    pub liveness: LivenessReport,
    /// The warning for each module whose PlusCal translation is stale.
    pub stale_translations: Vec<String>,
    pub link: Option<String>,
    /// The first error that prevented the check from starting, or an output from being written.
    pub error: Option<String>,
}

impl CheckSummary {
    pub fn record_failure(&mut self, check_result: &Arc<CheckResult>) {
        if let Verdict::Violated(name) | Verdict::PropertyViolated(name) = &check_result.verdict {
            *self.violation_counts.entry(name.clone()).or_default() += 1;
        }
        for name in &check_result.liveness.violated_properties {
            *self.violation_counts.entry(name.clone()).or_default() += 1;
        }
        self.record_exit_code(from_result(check_result));
        self.first_failure.get_or_insert_with(|| check_result.clone());
    }

    pub fn record_error(&mut self, message: String, exit_code: u8) {
        self.record_exit_code(exit_code);
        self.error.get_or_insert(message);
    }

    pub fn record_stop(&mut self, reason: StopReason) {
        self.record_exit_code(NO_VERDICT);
        self.stop_reason = Some(reason);
    }

    /// Stores `exit_code`, unless a nonzero exit code is already stored.
    fn record_exit_code(&mut self, exit_code: u8) {
        if self.exit_code == SUCCESS {
            self.exit_code = exit_code;
        }
    }

    pub fn record_step_counts(&mut self, counts_by_name: Vec<(String, u64)>) {
        self.step_counts.extend(counts_by_name);
    }

    /// Returns `first_failure` if its trace is non-empty.
    pub fn get_counterexample(&self) -> Option<&CheckResult> {
        self.first_failure.as_deref().filter(|check_result| !check_result.trace.states.is_empty())
    }

    /// Returns the names of the actions whose step count is 0. Returns an empty list after an
    /// incomplete search, because an action may be enabled in an unexplored state.
    pub fn get_never_fired_actions(&self) -> Vec<&str> {
        let is_coverage_final =
            self.is_complete || (self.simulation.is_some() && self.first_failure.is_none());
        let actions =
            self.step_counts.iter().filter(|(_, count)| is_coverage_final && **count == 0);
        actions.map(|(name, _)| name.as_str()).collect()
    }
}

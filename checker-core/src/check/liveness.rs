//! Runs the liveness analysis between the batches of a check.
//!
//! SYMMETRY and VIEW are unsound for liveness. Under either, the reduced search checks safety and
//! supplies the counts, and then a second search without the reduction supplies the graph.

use std::mem::take;
use std::ops::ControlFlow;

use tla_syntax::error::{Error, ErrorKind, Result};
use trace_format::{LivenessReport, SearchStatistics, Verdict};

use super::{Check, CheckResult};
use crate::liveness::{LivenessCheck, LivenessStatus};
use crate::search::{BreadthFirstSearch, SearchOptions, StatePath, StopReason};
use crate::state_space::StateSpace;

/// A VIEW often hides a variable that grows without bound. The unreduced search is aborted at the
/// first analysis at which its state count or depth reaches this multiple of the reduced search's
/// state count or depth.
const MAX_VIEW_FACTOR: u64 = 64;
/// The minimum state count and the minimum depth at which the unreduced search can be aborted.
const MIN_UNREDUCED_SIZE: (u64, u64) = (1 << 19, 1 << 10);

/// A trait object, so that a program which checks only safety links no liveness code.
pub trait LivenessPhase: Send {
    /// Breaks with the result of [`Check::advance`], unless the search should process a batch.
    fn advance_check(&mut self, check: &mut Check) -> ControlFlow<Option<CheckResult>>;
}

/// The error is that of a temporal formula that cannot be checked.
impl LivenessPhase for Result<LivenessCheck> {
    fn advance_check(&mut self, check: &mut Check) -> ControlFlow<Option<CheckResult>> {
        check.advance_liveness(self)
    }
}

impl Check {
    fn advance_liveness(
        &mut self,
        liveness: &mut Result<LivenessCheck>,
    ) -> ControlFlow<Option<CheckResult>> {
        let status = match liveness {
            Err(error) => LivenessStatus::Failed(error.clone(), StatePath::new()),
            Ok(liveness) if !self.search.options.has_reduction => {
                liveness.advance(&mut self.search, &mut self.model, self.is_graph_complete)
            }
            Ok(_) => {
                if take(&mut self.is_graph_complete) {
                    self.restart_without_reduction();
                }
                return ControlFlow::Continue(());
            }
        };
        let (mut result, report) = match status {
            LivenessStatus::NeedsStates => return ControlFlow::Continue(()),
            LivenessStatus::Inconclusive => {
                let Some(error) = self.find_view_error() else { return ControlFlow::Continue(()) };
                let result =
                    self.create_result(StopReason::Failure(error.into()), &StatePath::new());
                return ControlFlow::Break(Some(result));
            }
            LivenessStatus::Analyzing => return ControlFlow::Break(None),
            LivenessStatus::Holds(report) => {
                (self.handle_stop(StopReason::Complete, StatePath::new()), report)
            }
            LivenessStatus::Violated { name, report, path, loop_start } => {
                (Some(self.create_lasso_result(name, path, loop_start)), report)
            }
            LivenessStatus::Failed(error, path) => {
                return ControlFlow::Break(Some(
                    self.create_result(StopReason::Failure(error.into()), &path),
                ));
            }
        };
        if let Some(result) = &mut result {
            let unreduced_state_count =
                self.reduced_counts.as_ref().map(|_| self.search.statistics.distinct_count);
            result.liveness = LivenessReport { unreduced_state_count, ..report };
        }
        ControlFlow::Break(result)
    }

    /// Replaces `self.search` with an unreduced search that records edges and checks no safety
    /// property. The new search reuses the transition caches.
    fn restart_without_reduction(&mut self) {
        let mut state_spaces = take(&mut self.search.systems);
        state_spaces.iter_mut().for_each(StateSpace::disable_all_checks);
        let has_constraints = self.search.options.has_constraints;
        let options = SearchOptions { has_constraints, ..SearchOptions::default() };
        self.reduced_counts = Some((self.search.statistics, take(&mut self.search.step_counts)));
        self.search = BreadthFirstSearch::new(state_spaces, options, self.options.memory_budget);
        self.search.enable_edge_recording();
    }

    fn find_view_error(&self) -> Option<Error> {
        let compiled_model = &self.model.compiled_model;
        let (statistics, _) =
            self.reduced_counts.as_ref().filter(|_| compiled_model.view.is_some())?;
        let permutation_count = compiled_model.symmetry.len() as u64 + 1;
        let max_count = statistics.distinct_count * permutation_count * MAX_VIEW_FACTOR;
        let max_depth = u64::from(statistics.depth) * MAX_VIEW_FACTOR;
        let SearchStatistics { distinct_count, depth, .. } = self.search.statistics;
        let is_too_large = distinct_count >= max_count.max(MIN_UNREDUCED_SIZE.0)
            || u64::from(depth) >= max_depth.max(MIN_UNREDUCED_SIZE.1);
        is_too_large.then(|| {
            let message = format!(
                "Safety holds, but liveness has no verdict. A VIEW is unsound for liveness, and the \
                 search without it had not ended at {distinct_count} states and depth {depth}. \
                 Bound what the VIEW hides, or remove the VIEW to search further."
            );
            Error::new(ErrorKind::Liveness, message)
        })
    }

    fn create_lasso_result(
        &mut self,
        name: String,
        mut path: StatePath,
        loop_start: Option<usize>,
    ) -> CheckResult {
        // Appends the loop's first state to `path`, so that the step that closes the loop is
        // labeled.
        let repeated_index = loop_start.filter(|index| index + 1 < path.len());
        path.extend(repeated_index.map(|index| path[index].clone()));
        let mut trace = match self.search.systems[0].capture_path(&mut self.model, &path) {
            Ok(trace) => trace,
            Err(error) => {
                return self.create_result(StopReason::Failure(error.into()), &StatePath::new());
            }
        };
        trace.loop_start = loop_start;
        trace.loop_action = repeated_index.and_then(|_| trace.states.pop()?.action);
        let (verdict, statistics) = (Verdict::LivenessViolated(name), self.get_statistics());
        CheckResult {
            verdict,
            statistics,
            trace,
            unchecked_properties: Vec::new(),
            liveness: LivenessReport::default(),
        }
    }
}

//! Checks a model by breadth-first search, and converts the outcome to a verdict and a shortest
//! counterexample. The result does not depend on the number of workers or on the cache mode.

mod liveness;
mod options;
mod result;

use std::mem::take;
use std::ops::ControlFlow;

use tla_syntax::error::ErrorKind;
use trace_format::{LivenessReport, SearchStatistics, Verdict};

use self::liveness::LivenessPhase;
pub use self::options::{CheckOptions, ViolationPolicy};
pub use self::result::CheckResult;
use crate::liveness::LivenessCheck;
use crate::model::{CheckFailure, Model};
use crate::search::{
    BreadthFirstSearch, CheckableSystem, SearchOptions, StatePath, StopReason, TransitionSystem,
};
use crate::state_space::StateSpace;

/// An incremental model check. Each call to [`Self::advance`] processes one batch of states.
pub struct Check {
    model: Model,
    options: CheckOptions,
    search: BreadthFirstSearch<StateSpace>,
    violations: Vec<CheckResult>,
    first_violation: Option<CheckResult>,
    is_complete: bool,
    checks_liveness: bool,
    /// `None` unless `checks_liveness`, and while the phase itself is running.
    liveness_phase: Option<Box<dyn LivenessPhase>>,
    /// Whether `search` has no state left, and only the liveness analysis remains.
    is_graph_complete: bool,
    /// The statistics and step counts of the search under SYMMETRY or VIEW. Set when `search`
    /// restarts without the reduction.
    reduced_counts: Option<(SearchStatistics, Vec<u64>)>,
}

impl Check {
    pub fn new(model: &Model, options: CheckOptions) -> Check {
        let has_temporal_formulas =
            !model.liveness_property_names().is_empty() || !model.added_fairness.is_empty();
        if options.is_safety_only || !has_temporal_formulas {
            return Check::for_safety(model, options);
        }
        let mut model = model.clone();
        let liveness_phase = Box::new(LivenessCheck::new(&mut model));
        let mut check = Check::for_safety(&model, options);
        if !check.search.options.has_reduction {
            check.search.enable_edge_recording();
        }
        Check { checks_liveness: true, liveness_phase: Some(liveness_phase), ..check }
    }

    /// Creates a check of `model` that skips liveness, as with [`CheckOptions::is_safety_only`]. A
    /// program that calls only this constructor does not link the liveness checker.
    pub fn for_safety(model: &Model, options: CheckOptions) -> Check {
        let thread_count = options.worker_count.max(1);
        let cache_bytes = (options.cache_bytes as u64).min(options.memory_budget / 8) as usize;
        let mut state_spaces = StateSpace::create_per_thread(
            model,
            thread_count,
            options.cache_mode,
            cache_bytes / thread_count.min(4),
        );
        let compiled_model = &model.compiled_model;
        let reports_label_sites = options.counts_steps && compiled_model.labels.has_any_handlers();
        state_spaces
            .iter_mut()
            .for_each(|state_space| state_space.reports_label_sites = reports_label_sites);
        let search_options = SearchOptions {
            checks_deadlock: options.checks_deadlock && compiled_model.checks_deadlock,
            has_constraints: compiled_model.constraints.len()
                + compiled_model.action_constraints.len()
                > 0,
            has_reduction: compiled_model.has_reduction(),
            checks_transitions: !compiled_model.properties.action_conjuncts.is_empty(),
            counts_steps: options.counts_steps,
            continues_after_violation: options.violation_policy != ViolationPolicy::Stop,
        };
        let search = BreadthFirstSearch::new(state_spaces, search_options, options.memory_budget);
        Check {
            model: model.clone(),
            options,
            search,
            violations: Vec::new(),
            first_violation: None,
            is_complete: false,
            checks_liveness: false,
            liveness_phase: None,
            is_graph_complete: false,
            reduced_counts: None,
        }
    }

    pub fn run_to_completion(mut self) -> CheckResult {
        loop {
            if let Some(result) = self.advance() {
                return result;
            }
        }
    }

    /// Processes one batch, which takes milliseconds on most models, or analyzes the graph for one
    /// temporal formula. Returns the result when the check ends. Must not be called after returning
    /// a result.
    pub fn advance(&mut self) -> Option<CheckResult> {
        if let Some(mut phase) = self.liveness_phase.take() {
            let control_flow = phase.advance_check(self);
            self.liveness_phase = Some(phase);
            if let ControlFlow::Break(result) = control_flow {
                return result;
            }
        }
        let (stop_reason, path) = self.search.advance()?;
        if self.checks_liveness && matches!(stop_reason, StopReason::Complete) {
            self.is_graph_complete = true;
            return None;
        }
        self.handle_stop(stop_reason, path)
    }

    /// Returns the result for `stop_reason` and `path`, or `None` if `options.violation_policy`
    /// continues the search.
    fn handle_stop(
        &mut self,
        stop_reason: StopReason<CheckFailure>,
        path: StatePath,
    ) -> Option<CheckResult> {
        self.is_complete = matches!(stop_reason, StopReason::Complete);
        match (stop_reason, self.options.violation_policy) {
            (StopReason::Complete, _) if self.first_violation.is_some() => {
                self.finish_with_first_violation()
            }
            (
                stop_reason @ StopReason::Failure(CheckFailure::Error(_)),
                ViolationPolicy::ReportAll,
            ) => Some(self.create_result(stop_reason, &path)),
            // As in TLC, a property that fails in an initial state ends the search.
            (
                stop_reason @ StopReason::Failure(CheckFailure::PropertyViolated(_)),
                ViolationPolicy::ReportAll,
            ) if path.len() == 1 => Some(self.create_result(stop_reason, &path)),
            (StopReason::Failure(failure), ViolationPolicy::ReportAll) => {
                self.search.systems.iter_mut().for_each(StateSpace::disable_unchanged_cell_skip);
                self.report_violation(failure, &path);
                None
            }
            (StopReason::Failure(failure), ViolationPolicy::ReportOncePerInvariant) => {
                self.report_new_violations(failure, &path)
            }
            (stop_reason, _) => Some(self.create_result(stop_reason, &path)),
        }
    }

    /// Reports and disables each check that the last transition of `path` violates. Re-evaluates
    /// the checks, because the batch may have been checked before the check in `failure` was
    /// disabled.
    fn report_new_violations(
        &mut self,
        failure: CheckFailure,
        path: &StatePath,
    ) -> Option<CheckResult> {
        if matches!(failure, CheckFailure::Error(_)) && !self.search.is_resumable() {
            return Some(self.create_result(StopReason::Failure(failure), path));
        }
        let (last_state, prefix) = path.split_last()?;
        self.search.systems[0].sync_encoding();
        while let Err(failure) =
            self.search.systems[0].check_state(last_state, prefix.last().map(Vec::as_slice))
        {
            if let CheckFailure::Error(_) = failure {
                return Some(self.create_result(StopReason::Failure(failure), path));
            }
            self.search
                .systems
                .iter_mut()
                .for_each(|state_space| state_space.disable_check(&failure));
            self.report_violation(failure, path);
        }
        self.is_complete = !self.search.systems[0].has_enabled_checks();
        if self.is_complete { self.finish_with_first_violation() } else { None }
    }

    fn report_violation(&mut self, failure: CheckFailure, path: &StatePath) {
        let result = self.create_result(StopReason::Failure(failure), path);
        self.first_violation.get_or_insert_with(|| result.clone());
        self.violations.push(result);
    }

    fn finish_with_first_violation(&mut self) -> Option<CheckResult> {
        self.first_violation.take().map(|first_violation| CheckResult {
            statistics: self.get_statistics(),
            ..first_violation
        })
    }

    fn create_result(
        &mut self,
        stop_reason: StopReason<CheckFailure>,
        path: &StatePath,
    ) -> CheckResult {
        if let StopReason::Failure(CheckFailure::Error(error)) = &stop_reason
            && error.kind() == ErrorKind::OutOfMemory
        {
            return self.create_result(StopReason::OutOfMemory, &StatePath::new());
        }
        let statistics = self.get_statistics();
        let (state_space, model) = (&mut self.search.systems[0], &mut self.model);
        let counterexample = state_space.capture_path(model, path);
        let verdict = match (stop_reason, &counterexample) {
            (StopReason::Failure(failure @ CheckFailure::Error(_)), _)
            | (StopReason::Failure(failure), Ok(_)) => model.create_verdict(&failure),
            (_, Err(error)) => model.create_verdict(&error.clone().into()),
            (StopReason::Complete, _) => {
                model.context.printed_lines.clear();
                let verdict = model.check_postconditions(statistics);
                state_space.context.printed_lines.append(&mut model.context.printed_lines);
                verdict
            }
            (StopReason::Deadlock, _) => Verdict::Deadlock,
            (StopReason::OutOfMemory, _) => Verdict::OutOfMemory,
        };
        let trace = counterexample.unwrap_or_default();
        let skipped_names =
            model.liveness_property_names().iter().filter(|_| !self.checks_liveness);
        let (unchecked_properties, liveness) =
            (skipped_names.cloned().collect(), LivenessReport::default());
        CheckResult { verdict, statistics, trace, unchecked_properties, liveness }
    }

    pub fn get_statistics(&self) -> SearchStatistics {
        self.reduced_counts.as_ref().map_or(self.search.statistics, |(statistics, _)| *statistics)
    }

    /// Returns whether the search ended because the queue was empty, or because no invariant or
    /// property remained enabled.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Removes and returns the violations that were recorded without stopping the search. See
    /// [`ViolationPolicy`].
    pub fn take_violations(&mut self) -> Vec<CheckResult> {
        take(&mut self.violations)
    }

    /// Returns each action's label and number of transitions. See [`CheckOptions::counts_steps`].
    pub fn count_steps_per_action(&self) -> Vec<(String, u64)> {
        let step_counts =
            self.reduced_counts.as_ref().map_or(&self.search.step_counts, |(_, counts)| counts);
        self.model.compiled_model.labels.summarize_counts(step_counts)
    }

    /// Removes and returns the lines that `Print` has written since the previous call.
    pub fn take_printed_lines(&mut self) -> Vec<String> {
        let mut lines = self.search.systems[0].initial_output.take_lines();
        self.search
            .systems
            .iter_mut()
            .for_each(|state_space| lines.append(&mut state_space.context.printed_lines));
        lines
    }
}

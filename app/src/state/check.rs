//! Runs the check of the loaded scenario in a dedicated worker. Cancelling terminates that worker.

use std::sync::Arc;

use explorer_schema::protocol::{CheckModel, CheckReport, SearchProgress};
use explorer_schema::trace::{TraceLoop, TraceSource};
use leptos::prelude::*;
use trace_format::Verdict;

use super::check_status::CheckStatus;
use super::scenario::ScenarioState;
use super::trace::{TraceOrigin, TraceState};
use crate::platform::tasks::TaskSlot;
use crate::platform::worker_client::{WorkerClient, get_memory_budget};
use crate::scenario::{LoadedScenario, MAX_AUTOMATIC_STATES};

const STATE_LIMIT_MESSAGE: &str = "This is a large check, so it goes no further unasked.";

#[derive(Clone, Copy)]
pub struct CheckState {
    pub status: RwSignal<CheckStatus>,
    pub(super) task: TaskSlot,
    scenario: RwSignal<Option<Arc<LoadedScenario>>>,
    trace_state: TraceState,
}

impl CheckState {
    pub(super) fn new(
        scenario_state: ScenarioState,
        trace_state: TraceState,
        status: RwSignal<CheckStatus>,
    ) -> CheckState {
        let scenario = scenario_state.loaded_scenario;
        CheckState { status, task: TaskSlot::default(), scenario, trace_state }
    }

    /// Starts a check without a state limit.
    pub fn start_check(self) {
        self.start_bounded_check(u64::MAX);
    }

    /// Starts the check of a newly loaded scenario, limited to [`MAX_AUTOMATIC_STATES`] states if
    /// `has_estimated_size()` is true.
    pub(super) fn start_automatic_check(self) {
        let is_estimated =
            self.scenario.get_untracked().is_some_and(|scenario| scenario.has_estimated_size());
        self.start_bounded_check(if is_estimated { MAX_AUTOMATIC_STATES } else { u64::MAX });
    }

    fn start_bounded_check(self, max_states: u64) {
        let Some(scenario) = self.scenario.get_untracked() else { return };
        let request = CheckModel {
            model_files: scenario.model_files.clone(),
            memory_budget: get_memory_budget(),
            safety_only: scenario.selection.is_safety_only,
            ignores_deadlock: scenario.ignores_deadlock(),
        };
        self.status.set(CheckStatus::Running(SearchProgress::default()));
        self.task.start_task(async move {
            let worker = match WorkerClient::start_worker() {
                Ok(worker) => worker,
                Err(error) => return self.stop_check(Some(error.message)),
            };
            let on_progress = |progress: SearchProgress| {
                self.status.set(CheckStatus::Running(progress));
                if progress.statistics.distinct_count > max_states {
                    self.stop_check(Some(STATE_LIMIT_MESSAGE.into()));
                }
            };
            match worker.send_request_with_progress(request, on_progress).await {
                Ok(report) => self.finish_check(report),
                Err(error) if worker.has_crashed() => self.stop_check(Some(error.message)),
                Err(error) => self.finish_check(CheckReport {
                    verdict: Verdict::Failed(error),
                    progress: SearchProgress::default(),
                    trace: Default::default(),
                    unchecked_properties: Vec::new(),
                    liveness_properties: Vec::new(),
                    vacuous_properties: Vec::new(),
                    liveness_caveats: Vec::new(),
                }),
            }
        });
    }

    /// Cancels the running check, and sets `status` to `Stopped`. `error_message` is `None` if the
    /// user cancelled the check.
    pub fn stop_check(self, error_message: Option<String>) {
        self.task.cancel_task();
        if let CheckStatus::Running(progress) = self.status.get_untracked() {
            self.status.set(CheckStatus::Stopped(progress.statistics, error_message));
        }
    }

    /// Sets `status` to `Done`, and displays the counterexample of `report` unless the trace origin
    /// is `UserProvided` or `Tour`.
    fn finish_check(self, report: CheckReport) {
        let trace_state = self.trace_state;
        let is_already_displayed = matches!(
            trace_state.source.get_untracked().as_deref(),
            Some(TraceSource::Trace(trace)) if trace.states == report.trace.states
                && TraceLoop::from_trace(trace) == TraceLoop::from_trace(&report.trace)
        );
        match trace_state.origin.get_untracked() {
            _ if is_already_displayed => trace_state.origin.set(TraceOrigin::LocalCheck),
            TraceOrigin::UserProvided | TraceOrigin::Tour => {}
            _ if !report.trace.states.is_empty() => {
                let source = TraceSource::Trace(report.trace.clone().into());
                trace_state.replace_trace(Some(source), TraceOrigin::LocalCheck);
            }
            TraceOrigin::Recorded | TraceOrigin::LocalCheck
                if matches!(report.verdict, Verdict::Holds | Verdict::NoInitialState) =>
            {
                trace_state.show_example()
            }
            _ => {}
        }
        self.status.set(CheckStatus::Done(Arc::new(report)));
    }
}

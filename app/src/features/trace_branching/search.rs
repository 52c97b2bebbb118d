//! Searches from the current state: for the nearest violation, or for the next quiescent state.

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::protocol::{
    BranchCheckReport, CheckFromState, FindQuiescentPosition, ReplayTrace, SearchProgress,
};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;

use crate::components::elements::{render_button, render_reactive};
use crate::components::format::format_count;
use crate::platform::tasks::TaskSlot;
use crate::platform::worker_client::{WorkerClient, create_error, get_memory_budget};
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::{Claim, ClaimScope, describe_claim, list_checked_invariants};
use crate::state::{HistoryMode, TraceState, use_route_state, use_scenario_state, use_trace_state};
use crate::widgets::enabled_steps::render_undo_button;
use crate::widgets::verdict_summary::format_progress;

/// The state limit of the search that starts automatically for the hint.
const MAX_HINT_STATES: u64 = 500_000;
/// The debounce delay between a cursor change and the start of the automatic search.
const HINT_DEBOUNCE_MILLISECONDS: u32 = 120;

#[derive(Clone)]
enum SearchStatus {
    /// Contains the progress of a user-initiated search, or `None` for the automatic search.
    Running(Option<SearchProgress>),
    Done(Result<BranchCheckReport, Diagnostic>),
}

pub fn render_search_controls() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let (scenario, cursor) = (use_scenario_state().loaded_scenario, trace_state.cursor);
    let status = RwSignal::new(SearchStatus::Running(None));
    let (search_task, quiescence_task) = (TaskSlot::default(), TaskSlot::default());
    Effect::new(move || {
        status.set(SearchStatus::Running(None));
        quiescence_task.cancel_task();
        let Some(index) = trace_state.get_replayed_trace().map(|_| cursor.get()) else {
            return search_task.cancel_task();
        };
        search_task.start_task(async move {
            TimeoutFuture::new(HINT_DEBOUNCE_MILLISECONDS).await;
            let result = check_from_state(trace_state, index, MAX_HINT_STATES, &|_| {}).await;
            status.set(SearchStatus::Done(result));
        });
    });
    let go_to_violation = move || {
        let (index, hint_status) = (cursor.get_untracked(), status.get_untracked());
        search_task.start_task(async move {
            let on_progress = |progress| status.set(SearchStatus::Running(Some(progress)));
            let result = match hint_status {
                SearchStatus::Done(Ok(report)) if report.verdict.is_some() => Ok(report),
                _ => check_from_state(trace_state, index, u64::MAX, &on_progress).await,
            };
            status.set(SearchStatus::Done(result.clone()));
            if let Ok(BranchCheckReport { position: Some(position), .. }) = result {
                route_state.go_to_position(position, HistoryMode::Push);
            }
        });
    };
    let go_to_quiescence = move |_| {
        quiescence_task.start_task(async move {
            let request = FindQuiescentPosition { index: cursor.get_untracked() };
            if let Ok(position) = trace_state.send_request(request).await {
                route_state.go_to_position(position, HistoryMode::Push);
            }
        });
    };
    let is_quiescent =
        move || trace_state.with_frame(|frame, _| frame.system_step.is_none()).unwrap_or(true);
    let hint = render_reactive(move || {
        Some(match status.get() {
            SearchStatus::Running(None) if trace_state.get_replayed_trace().is_none() => {
                return None;
            }
            SearchStatus::Running(None) => "Looking for the nearest violation…".into_any(),
            SearchStatus::Running(Some(progress)) => {
                let cancel_button = render_button("tap", "Cancel", move || {
                    search_task.cancel_task();
                    let statistics = progress.statistics;
                    let report = BranchCheckReport { statistics, ..BranchCheckReport::default() };
                    status.set(SearchStatus::Done(Ok(report)));
                });
                (format_progress(progress), " ", cancel_button).into_any()
            }
            SearchStatus::Done(result) => {
                let scenario = scenario.get()?;
                let describe_result =
                    |report| describe_report(&scenario, &report, cursor.get_untracked());
                result.map_or_else(|error| error.format_message(), describe_result).into_any()
            }
        })
    });
    view! {
        <div class="actions">
            {render_undo_button()}
            <button
                class="button"
                aria-disabled=move || is_quiescent().to_string()
                on:click=go_to_quiescence
            >
                "Let it settle"
            </button>
            {render_button("button", "Find a bug from here", go_to_violation)}
        </div>
        <p class="hint">{hint}</p>
    }
    .into_any()
}

/// Searches up to `max_states` states from the frame at `index`, in a dedicated worker so that
/// stepping is not blocked. Returns an error if the PlusCal translation is stale.
async fn check_from_state(
    trace_state: TraceState,
    index: usize,
    max_states: u64,
    on_progress: &dyn Fn(SearchProgress),
) -> Result<BranchCheckReport, Diagnostic> {
    let context = untrack(|| trace_state.get_trace_context())
        .ok_or_else(|| create_error("No run is open."))?;
    if let Some(error) = context.model_files.stale_translation {
        return Err(error);
    }
    let worker = WorkerClient::start_worker()?;
    worker.send_request(ReplayTrace { context }).await?;
    let request = CheckFromState { index, max_states, memory_budget: get_memory_budget() };
    worker.send_request_with_progress(request, on_progress).await
}

/// Formats `report`, the result of a search from the frame at `index`, as a message.
fn describe_report(scenario: &LoadedScenario, report: &BranchCheckReport, index: usize) -> String {
    let BranchCheckReport { verdict, statistics, position, unchecked_properties } = report;
    let step_count =
        position.as_ref().map_or(0, |position| position.step.saturating_sub(index + 1));
    let distance = match step_count {
        0 => "here".to_owned(),
        _ => format!("{} away", format_count(step_count as u64, "step")),
    };
    match verdict {
        Some(
            Verdict::Violated(name)
            | Verdict::PropertyViolated(name)
            | Verdict::LivenessViolated(name),
        ) => {
            let invariant = scenario.describe_invariant(name);
            match invariant.violation {
                ViolationKind::Success => format!("“{}” is reached {distance}.", invariant.title),
                _ => format!("The nearest violation is {distance}: “{}”.", invariant.title),
            }
        }
        Some(Verdict::Deadlock) => format!("The nearest deadlock is {distance}."),
        Some(Verdict::Failed(error)) => {
            format!("The spec fails {distance}: {}", error.format_message())
        }
        Some(Verdict::Holds | Verdict::NoInitialState) => {
            let invariants = list_checked_invariants(scenario, &scenario.config_entries.properties);
            let scope = ClaimScope::FromState {
                state_count: statistics.distinct_count,
                unchecked_properties,
            };
            format!("{}.", describe_claim(Claim::NotViolated(&invariants), scope).headline)
        }
        Some(Verdict::OutOfMemory) | None => {
            let depth = format_count(statistics.completed_depth.saturating_sub(1).into(), "step");
            let has_properties = !scenario.config_entries.properties.is_empty();
            let subject = if has_properties { "safety violation" } else { "violation" };
            format!("No {subject} is within {depth}. Further on has not been searched.")
        }
    }
}

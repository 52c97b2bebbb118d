//! Expands the state graph in the worker while the Graph panel is open, and reports the coverage.

use std::sync::Arc;

use explorer_schema::graph::{ExplorationLimit, QuotientGraph};
use explorer_schema::protocol::{BuildQuotientGraph, ExpandStateGraph};
use explorer_schema::trace::{TraceLoop, TraceSource};
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use trace_format::itf::Trace;

use crate::components::elements::{render_button, render_paragraph, render_reactive};
use crate::components::format::format_state_count;
use crate::platform::tasks::spawn_reactive_task;
use crate::state::{CheckState, CheckStatus, ScenarioState, TraceOrigin, TraceState};

const INITIAL_MAX_STATES: usize = 1_000_000;
/// The maximum state count of an expansion. At this limit, the states and edges use about 1 GB.
const MAX_STATES: usize = 8_000_000;
const REDRAW_INTERVAL_MILLISECONDS: f64 = 200.0;
/// The duration for which expansion pauses after a check starts, to avoid slowing a short check.
const CHECK_PRIORITY_SECONDS: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct GraphLoader {
    pub quotient_graph: RwSignal<Option<Arc<QuotientGraph>>>,
    /// The number of states, once the expansion has stopped.
    pub final_state_count: Memo<Option<usize>>,
    requested_limit: RwSignal<Option<ExplorationLimit>>,
    error_message: RwSignal<Option<String>>,
}

impl GraphLoader {
    pub fn start_expansion(
        scenario_state: ScenarioState,
        trace_state: TraceState,
        check_state: CheckState,
    ) -> GraphLoader {
        let (quotient_graph, requested_limit, error_message) =
            (RwSignal::new(None::<Arc<QuotientGraph>>), RwSignal::new(None), RwSignal::new(None));
        Effect::watch(
            move || scenario_state.loaded_scenario.track(),
            move |(), _, _| {
                (quotient_graph.set(None), requested_limit.set(None), error_message.set(None))
            },
            false,
        );
        let yields_to_check = Memo::new(
            move |_| matches!(check_state.status.get(), CheckStatus::Running(progress) if progress.elapsed_seconds < CHECK_PRIORITY_SECONDS),
        );
        let limit = Memo::new(move |_| {
            requested_limit.get().unwrap_or(ExplorationLimit {
                max_depth: get_counterexample_length(trace_state, check_state),
                max_states: INITIAL_MAX_STATES,
            })
        });
        spawn_reactive_task(move || {
            scenario_state
                .loaded_scenario
                .get()
                .filter(|scenario| !scenario.source.is_unchecked)
                .and(trace_state.get_replayed_trace())?;
            let (limit, yields_to_check) = (limit.get(), yields_to_check.get());
            let exploration = async move {
                let mut last_redraw_time = 0.0;
                loop {
                    let has_more: bool =
                        trace_state.send_request(ExpandStateGraph { limit }).await?;
                    if !has_more || Date::now() - last_redraw_time > REDRAW_INTERVAL_MILLISECONDS {
                        quotient_graph.set(Some(Arc::new(
                            trace_state.send_request(BuildQuotientGraph { limit }).await?,
                        )));
                        last_redraw_time = Date::now();
                    }
                    if !has_more || yields_to_check {
                        return Ok(());
                    }
                    // Yields to the event loop, so that other queued requests are sent first.
                    TimeoutFuture::new(0).await;
                }
            };
            Some(async move {
                exploration.await.unwrap_or_else(|error: Diagnostic| {
                    error_message.set(Some(error.format_message()))
                })
            })
        });
        let final_state_count = Memo::new(move |_| {
            quotient_graph
                .get()
                .map(|graph| graph.coverage)
                .filter(|coverage| !coverage.is_growing)
                .map(|coverage| coverage.state_count)
        });
        GraphLoader { quotient_graph, final_state_count, requested_limit, error_message }
    }

    pub fn describe_coverage(
        self,
        trace_state: TraceState,
        check_state: CheckState,
    ) -> Option<String> {
        let coverage = self.quotient_graph.get()?.coverage;
        let (state_count_text, depth) =
            (format_state_count(coverage.state_count as u64), coverage.depth);
        Some(match coverage {
            _ if coverage.is_complete => format!("All {state_count_text}."),
            _ if coverage.is_growing => {
                format!("Partial: {state_count_text} so far, to step {depth}…")
            }
            _ if Some(depth) == get_counterexample_length(trace_state, check_state) => {
                format!(
                    "{state_count_text}: all up to step {depth}, where the counterexample ends."
                )
            }
            _ => format!("Partial: {state_count_text}, with all up to step {depth}."),
        })
    }

    /// Returns a notice that the violation markers cover only safety, or `None` if
    /// `liveness_properties` is empty.
    pub fn describe_liveness_scope(self) -> Option<String> {
        let names = self.quotient_graph.get()?.liveness_properties.join(", ");
        (!names.is_empty()).then(|| format!("Marks cover safety only, not {names}."))
    }

    pub fn render_coverage(self, trace_state: TraceState, check_state: CheckState) -> AnyView {
        render_reactive(move || {
            if let Some(error) = self.error_message.get() {
                return Some(render_paragraph("error-text", error));
            }
            let coverage = self.quotient_graph.get()?.coverage;
            let (description, depth) =
                (self.describe_coverage(trace_state, check_state)?, coverage.depth);
            let limit = ExplorationLimit { max_depth: Some(depth + 1), max_states: MAX_STATES };
            let can_expand =
                !coverage.is_complete && !coverage.is_growing && coverage.state_count < MAX_STATES;
            let expand_button = can_expand.then(|| {
                render_button("link", "Go deeper", move || self.requested_limit.set(Some(limit)))
            });
            let liveness_notice = self.describe_liveness_scope();
            Some(
                view! { <p>{description} " " {expand_button} " " {liveness_notice}</p> }.into_any(),
            )
        })
    }
}

/// Returns the frame count of the checked or recorded counterexample, including the frame that
/// closes a cycle. Returns `None` if there is no counterexample.
fn get_counterexample_length(trace_state: TraceState, check_state: CheckState) -> Option<usize> {
    let count_frames = |trace: &Trace| {
        let is_cycle = matches!(TraceLoop::from_trace(trace), Some(TraceLoop::Cycle { .. }));
        trace.states.len() + usize::from(is_cycle)
    };
    match (&*check_state.status.read(), trace_state.source.get().as_deref()) {
        (CheckStatus::Done(report), _) => {
            Some(count_frames(&report.trace)).filter(|length| *length > 0)
        }
        (_, Some(TraceSource::Trace(trace)))
            if trace_state.origin.get() == TraceOrigin::Recorded =>
        {
            Some(count_frames(trace))
        }
        _ => None,
    }
}

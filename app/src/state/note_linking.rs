//! Links the notes of all URLs that display one trace of one spec.
//!
//! A route's notes are keyed by its URL, but many URLs display the same trace: a share link, an
//! imported log, or the same files in another directory. The states are known only after the
//! replay, so this module then links the URL's key to a key that depends on the content alone.

use std::sync::Arc;

use explorer_schema::protocol::ExportTrace;
use leptos::prelude::*;

use super::check_status::CheckStatus;
use super::history::HistoryMode;
use super::storage::get_content_key;
use super::trace::{DisplayedTrace, TraceOrigin, TraceState};
use crate::platform::tasks::spawn_reactive_task;
use crate::route::{Route, ScenarioSelection};
use crate::scenario::{LoadedScenario, SearchSize};

#[derive(Clone)]
struct TraceIdentity {
    scenario: Arc<LoadedScenario>,
    trace: Arc<DisplayedTrace>,
    /// The route's selection at the time of the replay, possibly with an empty `model` or `config`.
    selection: ScenarioSelection,
    content_key: String,
}

impl TraceIdentity {
    fn matches_route(&self, route: &Route) -> bool {
        route.branch == self.trace.branch
            && [&self.selection, &self.scenario.selection].contains(&&route.selection)
    }
}

/// Starts the effects that compute the content key of each trace replayed in `trace_state`, and
/// link the route's notes to that key whenever the notes change.
pub(super) fn start_linking_notes(trace_state: TraceState) {
    let route_state = trace_state.route_state;
    let current_identity = RwSignal::new(None::<TraceIdentity>);
    spawn_reactive_task(move || {
        let trace = trace_state.get_replayed_trace()?;
        let scenario = route_state.scenario.get_untracked()?;
        let selection = route_state.current_route.read_untracked().selection.clone();
        Some(async move {
            let request = ExportTrace { includes_branch: true };
            if let Ok(exported_trace) = trace_state.send_request(request).await {
                let content_key = get_content_key(&scenario, &exported_trace);
                let identity = TraceIdentity { scenario, trace, selection, content_key };
                current_identity.set(Some(identity));
            }
        })
    });
    let notes = route_state.select_field(|route| route.notes.clone());
    Effect::new(move || {
        // Reads `notes`, because a memo subscribes to its sources only when read.
        notes.with(|_| ());
        let (Some(identity), Some(trace)) =
            (current_identity.get(), trace_state.displayed_trace.get())
        else {
            return;
        };
        let previous_route = route_state.current_route.get_untracked();
        let is_current =
            Arc::ptr_eq(&identity.trace, &trace) && identity.matches_route(&previous_route);
        if is_current && !is_placeholder(trace_state, &identity.scenario) {
            let mut route = route_state.complete_route(previous_route.clone());
            let frame_count = trace.rendered_trace.frames.len();
            route.notes =
                route_state.note_store.link_notes(&route, &identity.content_key, frame_count);
            if route.notes != previous_route.notes {
                route_state.commit_route(route, HistoryMode::Replace);
            }
        }
    });
}

/// Returns whether the displayed trace is an example that a counterexample of `scenario` may
/// replace. The route's notes may then refer to that counterexample.
fn is_placeholder(trace_state: TraceState, scenario: &LoadedScenario) -> bool {
    trace_state.origin.get() == TraceOrigin::Example
        && match *trace_state.check_status.read() {
            CheckStatus::Done(_) => false,
            CheckStatus::NotStarted(ref size) if *size != SearchSize::Quick => {
                scenario.entry.expected.has_counterexample()
            }
            _ => true,
        }
}

//! Defines `TraceState`: the displayed trace, the cursor, and the worker that serves trace
//! requests.

use std::rc::Rc;
use std::sync::Arc;

use explorer_schema::frame::Frame;
use explorer_schema::protocol::{Request, TraceContext};
use explorer_schema::state_detail::StateDetail;
use explorer_schema::trace::{RenderedTrace, TraceBranch, TraceSource};
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use trace_format::itf::Trace;

use super::check_status::CheckStatus;
use super::route::RouteState;
use super::scenario::ScenarioState;
use crate::platform::worker_client::WorkerClient;
use crate::route::Route;
use crate::scenario::LoadedScenario;

#[derive(Clone, Copy)]
pub struct TraceState {
    pub source: RwSignal<Option<Arc<TraceSource>>>,
    pub origin: RwSignal<TraceOrigin>,
    pub displayed_trace: RwSignal<Option<Arc<DisplayedTrace>>>,
    /// The detail of the current frame, which is stale from a `cursor` change until the worker
    /// responds.
    pub detail: RwSignal<Option<Arc<StateDetail>>>,
    /// The index of the current frame.
    pub cursor: Memo<usize>,
    /// The states of the displayed trace, if the worker generated it from an example or a script.
    pub(super) generated_trace: StoredValue<Option<Trace>>,
    pub(super) route_state: RouteState,
    /// The check status, read only to determine whether an example trace is a temporary
    /// placeholder.
    pub(super) check_status: RwSignal<CheckStatus>,
    scenario: RwSignal<Option<Arc<LoadedScenario>>>,
    worker: StoredValue<Option<Rc<WorkerClient>>, LocalStorage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceOrigin {
    Recorded,
    LocalCheck,
    Example,
    /// The trace comes from a share link or an imported file.
    UserProvided,
    Tour,
}

/// A rendered trace, and the branch that it includes.
pub struct DisplayedTrace {
    pub rendered_trace: RenderedTrace,
    pub branch: Option<TraceBranch>,
    /// Whether the worker has replayed the trace. False while a recorded trace's embedded frames
    /// are shown.
    pub is_replayed: bool,
}

impl TraceState {
    pub(super) fn new(
        scenario_state: ScenarioState,
        route_state: RouteState,
        check_status: RwSignal<CheckStatus>,
    ) -> TraceState {
        let displayed_trace = RwSignal::new(None::<Arc<DisplayedTrace>>);
        let origin = RwSignal::new(TraceOrigin::Example);
        let cursor = Memo::new(move |previous_index: Option<&usize>| {
            let (route, Some(trace)) = (route_state.current_route.read(), displayed_trace.get())
            else {
                return 0;
            };
            let last_index = trace.rendered_trace.frames.len().saturating_sub(1);
            let requested_index = match route.step {
                // `route.step` refers to a branch that is not rendered yet.
                _ if trace.branch != route.branch => previous_index.copied().unwrap_or(0),
                Some(step) => step.saturating_sub(1),
                None if origin.get() == TraceOrigin::Example => 0,
                None => last_index,
            };
            requested_index.min(last_index)
        });
        TraceState {
            source: RwSignal::default(),
            origin,
            displayed_trace,
            detail: RwSignal::default(),
            cursor,
            generated_trace: StoredValue::default(),
            route_state,
            check_status,
            scenario: scenario_state.loaded_scenario,
            worker: StoredValue::new_local(None),
        }
    }

    /// Returns the worker that stores the displayed trace, starting a new worker if `self.worker`
    /// is `None`.
    pub(super) fn get_worker(self) -> Result<Rc<WorkerClient>, Diagnostic> {
        let worker = self
            .worker
            .get_value()
            .map_or_else(|| WorkerClient::start_worker().map(Rc::new), Ok)?;
        self.worker.set_value(Some(worker.clone()));
        Ok(worker)
    }

    pub(super) fn discard_unusable_worker(self) {
        self.worker.write_value().take_if(|worker| !worker.is_usable());
    }

    /// Sends `request` to the trace's worker. A pending request blocks stepping, so searches and
    /// user expressions use a separate worker.
    pub async fn send_request<R: Request>(self, request: R) -> Result<R::Response, Diagnostic> {
        self.get_worker()?.send_request(request).await
    }

    /// Returns the model files, trace source and branch that another worker needs to replay the
    /// displayed trace.
    pub fn get_trace_context(self) -> Option<TraceContext> {
        Some(TraceContext {
            model_files: self.scenario.get()?.model_files.clone(),
            trace_source: (*self.source.get()?).clone(),
            branch: self.displayed_trace.get()?.branch.clone(),
        })
    }

    /// Returns `displayed_trace` if `is_replayed` is true, which worker requests on the trace
    /// require.
    pub fn get_replayed_trace(self) -> Option<Arc<DisplayedTrace>> {
        self.displayed_trace.get().filter(|trace| trace.is_replayed)
    }

    /// Calls `read_value` with the displayed trace, if there is one.
    pub fn with_trace<T>(self, read_value: impl FnOnce(&RenderedTrace) -> T) -> Option<T> {
        self.displayed_trace.get().map(|trace| read_value(&trace.rendered_trace))
    }

    /// Calls `read_value` with the current frame, if there is one.
    pub fn with_frame<T>(self, read_value: impl FnOnce(&Frame, &RenderedTrace) -> T) -> Option<T> {
        self.with_trace(|trace| Some(read_value(trace.frames.get(self.cursor.get())?, trace)))?
    }

    pub fn get_frame_count(self) -> usize {
        self.with_trace(|trace| trace.frames.len()).unwrap_or(0)
    }

    /// Returns false if `origin` is `Example` while the check runs, because the counterexample that
    /// replaces the example would inherit the notes.
    pub fn accepts_notes(self) -> bool {
        self.origin.get() != TraceOrigin::Example || !self.check_status.read().is_running()
    }

    pub(super) fn show_example(self) {
        let example = self.scenario.get_untracked().map(|scenario| scenario.get_example_trace());
        self.replace_trace(example, TraceOrigin::Example);
    }

    pub(super) fn replace_trace(self, source: Option<TraceSource>, origin: TraceOrigin) {
        self.displayed_trace.set(None);
        self.detail.set(None);
        self.generated_trace.set_value(None);
        self.origin.set(origin);
        self.source.set(source.map(Arc::new));
    }

    /// Returns the current route. If the route has notes or a branch, embeds the displayed trace in
    /// the payload, so that a file edit cannot replace the trace.
    pub fn create_pinned_route(self) -> Route {
        let mut route = self.route_state.current_route.get_untracked();
        if !route.has_annotations() || route.selection.payload.content.trace.is_some() {
            return route;
        }
        let trace = match self.source.get_untracked().as_deref() {
            Some(TraceSource::Trace(trace)) => Some((**trace).clone()),
            _ => self.generated_trace.get_value(),
        };
        if let Some(trace) = trace {
            route.selection.embed_trace(trace);
        }
        route
    }
}

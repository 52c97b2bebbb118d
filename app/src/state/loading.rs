//! The effects that load the site, the scenario, the trace and the state detail for the route.
//!
//! A task is cancelled when its inputs change, so a stale result is never shown for another
//! scenario.

use std::sync::Arc;

use explorer_schema::protocol::{ExportTrace, GetStateDetail, RenderTrace, TraceContext};
use explorer_schema::trace::{RenderedTrace, TraceSource};
use leptos::prelude::*;
use trace_format::itf::Trace;

use super::check::CheckState;
use super::check_status::CheckStatus;
use super::route::RouteState;
use super::scenario::ScenarioState;
use super::trace::{DisplayedTrace, TraceOrigin, TraceState};
use crate::platform::site_client::{RecordedTrace, SiteClient};
use crate::platform::tasks::{TaskSlot, spawn_reactive_task};
use crate::platform::worker_client::create_error;
use crate::route::{Route, ScenarioSelection, USER_MODEL_ID};
use crate::scenario::project::loader::load_user_scenario;
use crate::scenario::project::prompt::LoadError;
use crate::scenario::{LoadedScenario, SearchSize};

#[derive(Clone, Copy)]
pub(super) struct ScenarioLoader {
    pub scenario_state: ScenarioState,
    pub route_state: RouteState,
    pub trace_state: TraceState,
    pub check_state: CheckState,
}

impl ScenarioLoader {
    pub fn start_loading(self) {
        let ScenarioLoader { scenario_state, route_state, trace_state, .. } = self;
        spawn_reactive_task(move || {
            scenario_state.reload_trigger.track();
            scenario_state.site.read_untracked().models.is_empty().then_some(async move {
                match SiteClient::load("").await {
                    Ok(site) => scenario_state.site.set(site),
                    Err(error) => scenario_state.load_error.set(Some(error)),
                }
            })
        });
        let selection = Memo::new(move |_| {
            resolve_selection(&route_state.current_route.read(), &scenario_state.site.read())
        });
        let load_task = TaskSlot::default();
        Effect::new(move || {
            scenario_state.reload_trigger.track();
            if let Some(selection) = selection.get() {
                untrack(|| self.switch_scenario(selection, load_task));
            }
        });
        // If `selection.config` is empty and the default scenario is already loaded, navigation
        // starts no load, so this effect restores the route's notes.
        let is_incomplete = route_state.select_field(|route| route.selection.config.is_empty());
        Effect::new(move || {
            let loaded_scenario = scenario_state.loaded_scenario.get_untracked();
            let loaded_selection = loaded_scenario.map(|scenario| Ok(scenario.selection.clone()));
            if is_incomplete.get()
                && loaded_selection.is_some()
                && loaded_selection == selection.get_untracked()
            {
                route_state.restore_scenario_notes();
            }
        });
        let branch = route_state.select_field(|route| route.branch.clone());
        spawn_reactive_task(move || {
            let (source, branch) = (trace_state.source.get()?, branch.get());
            let model_files = scenario_state.loaded_scenario.get_untracked()?.model_files.clone();
            let context = TraceContext { model_files, trace_source: (*source).clone(), branch };
            Some(self.replay_trace(context, source))
        });
        spawn_reactive_task(move || {
            let index = trace_state.get_replayed_trace().map(|_| trace_state.cursor.get())?;
            Some(async move {
                let detail = trace_state.send_request(GetStateDetail { index }).await;
                trace_state.detail.set(detail.ok().map(Arc::new));
            })
        });
    }

    /// Clears all results of the previous scenario, and then loads `selection` in `load_task`.
    fn switch_scenario(self, selection: Result<ScenarioSelection, String>, load_task: TaskSlot) {
        let ScenarioLoader { scenario_state, route_state, trace_state, check_state } = self;
        let loaded_scenario = scenario_state.loaded_scenario.get_untracked();
        let previous_selection = loaded_scenario.as_ref().map(|scenario| &scenario.selection);
        let is_displayed =
            loaded_scenario.as_ref().is_some_and(|scenario| scenario.source.is_draft)
                || (trace_state.source.read_untracked().is_some()
                    && scenario_state.load_error.read_untracked().is_none());
        if is_displayed && previous_selection == selection.as_ref().ok() {
            return;
        }
        // After an edit `is_same_config` is true and `loaded_scenario` is kept, so that the config
        // form or editor stays mounted.
        let is_same_config = previous_selection.zip(selection.as_ref().ok()).is_some_and(
            |(old_selection, new_selection)| {
                (&old_selection.model, &old_selection.config)
                    == (&new_selection.model, &new_selection.config)
            },
        );
        if !is_same_config {
            scenario_state.loaded_scenario.set(None);
            scenario_state.discard_draft_config();
        }
        check_state.task.cancel_task();
        trace_state.discard_unusable_worker();
        trace_state.replace_trace(None, TraceOrigin::Example);
        scenario_state.all_config_entries.set(Default::default());
        route_state.visited_branches.set(Vec::new());
        scenario_state.load_error.set(None);
        scenario_state.prompt.set(None);
        check_state.status.set(CheckStatus::default());
        load_task.start_task(async move {
            let Err(error) = self.load_scenario(selection).await else { return };
            scenario_state.loaded_scenario.set(None);
            match error {
                LoadError::Failed(error) => scenario_state.load_error.set(Some(error)),
                LoadError::InputRequired(prompt) => scenario_state.prompt.set(Some(prompt)),
            }
        });
    }

    /// Loads the files of `selection`, sets the initial trace, and starts the check if the
    /// estimated size is `SearchSize::Quick`.
    async fn load_scenario(
        self,
        selection: Result<ScenarioSelection, String>,
    ) -> Result<(), LoadError> {
        let ScenarioLoader { scenario_state, route_state, trace_state, check_state } = self;
        let selection = selection.map_err(|message| create_error(&message))?;
        let site = scenario_state.site.get_untracked();
        let mut scenario = match selection.model == USER_MODEL_ID {
            true => load_user_scenario(selection, &site, &*trace_state.get_worker()?).await?,
            false => LoadedScenario::load_bundled(selection, &site).await?,
        };
        scenario.check_translations(|| trace_state.get_worker()).await?;
        scenario.check_algorithm_edits();
        let scenario = Arc::new(scenario);
        let ScenarioSelection { model, config, .. } = &scenario.selection;
        let mut pending_download = None;
        let (source, origin) = match scenario.get_provided_trace() {
            Some(source @ TraceSource::Script(_)) => (Some(source), TraceOrigin::Tour),
            Some(source) => (Some(source), TraceOrigin::UserProvided),
            None if scenario.entry.expected.has_counterexample()
                && scenario.matches_catalogue_entry() =>
            {
                match site.fetch_recorded_trace(model, config).await {
                    RecordedTrace::Finished(trace) => {
                        let source = trace.map(|trace| self.display_recorded_frames(*trace));
                        (source, TraceOrigin::Recorded)
                    }
                    RecordedTrace::Pending(download) => {
                        pending_download = Some(download);
                        (None, TraceOrigin::Example)
                    }
                }
            }
            None => (None, TraceOrigin::Example),
        };
        scenario_state.loaded_scenario.set(Some(scenario.clone()));
        if scenario.source.is_draft {
            route_state.restore_scenario_notes();
            return Ok(());
        }
        scenario_state.discard_draft_config();
        trace_state.origin.set(origin);
        match source {
            Some(source) => trace_state.source.set(Some(Arc::new(source))),
            // An example would execute the outdated PlusCal translation.
            None if scenario.model_files.stale_translation.is_some() => {}
            None => trace_state.show_example(),
        }
        route_state.restore_scenario_notes();
        let size = scenario.estimate_size(&site).await;
        check_state.status.set(CheckStatus::NotStarted(size));
        if size == SearchSize::Quick && !scenario.source.is_unchecked {
            check_state.start_automatic_check();
        }
        if let Some(download) = pending_download
            && let Some(trace) = download.await
            && check_state.status.read_untracked().get_verdict().is_none()
        {
            trace_state.replace_trace(None, TraceOrigin::Recorded);
            trace_state.source.set(Some(Arc::new(self.display_recorded_frames(*trace))));
        }
        Ok(())
    }

    /// Displays the frames embedded in `trace` until the worker's replay completes, and returns
    /// `trace` as a `TraceSource`.
    fn display_recorded_frames(self, mut trace: Trace) -> TraceSource {
        let rendered_trace = RenderedTrace::take_from_trace(&mut trace);
        if self.route_state.current_route.read_untracked().branch.is_none() {
            let displayed_trace =
                DisplayedTrace { rendered_trace, branch: None, is_replayed: false };
            self.trace_state.displayed_trace.set(Some(Arc::new(displayed_trace)));
        }
        TraceSource::Trace(trace.into())
    }

    /// Replays `context` in the worker, and displays the result if `source` is still current.
    async fn replay_trace(self, context: TraceContext, source: Arc<TraceSource>) {
        let ScenarioLoader { scenario_state, trace_state, .. } = self;
        let branch = context.branch.clone();
        let result: Result<RenderedTrace, _> =
            trace_state.send_request(RenderTrace { context }).await;
        let current_source = trace_state.source.get_untracked();
        if !current_source.is_some_and(|active_source| Arc::ptr_eq(&active_source, &source)) {
            return;
        }
        let is_truncated = (result.as_ref())
            .map_or(true, |trace| trace.truncation_error.is_some() && branch.is_none());
        match result {
            // The recorded trace no longer replays on the spec, so an example is shown until the
            // check finishes.
            _ if is_truncated && trace_state.origin.get_untracked() == TraceOrigin::Recorded => {
                trace_state.show_example()
            }
            Ok(mut rendered_trace) => {
                if let Some(scenario) = scenario_state.loaded_scenario.get_untracked() {
                    scenario.discard_bundled_view_error(&mut rendered_trace);
                }
                let displayed_trace = DisplayedTrace { rendered_trace, branch, is_replayed: true };
                trace_state.displayed_trace.set(Some(Arc::new(displayed_trace)));
                if matches!(*source, TraceSource::Example(_) | TraceSource::Script(_)) {
                    let request = ExportTrace { includes_branch: false };
                    let trace = trace_state.send_request(request).await;
                    trace_state.generated_trace.set_value(trace.ok());
                }
            }
            Err(error) => scenario_state.load_error.set(Some(error)),
        }
    }
}

/// Returns `route.selection` with the default model and config resolved, or `route.parse_error` if
/// set. Returns `None` until `site` has loaded.
fn resolve_selection(
    route: &Route,
    site: &SiteClient,
) -> Option<Result<ScenarioSelection, String>> {
    let mut selection = route.selection.clone();
    let (first_model, _) = site.models.first()?;
    if selection.model.is_empty() {
        selection.model.clone_from(first_model);
    }
    if let Some(catalogue) = site.models.get(&selection.model)
        && selection.config.is_empty()
    {
        selection.config.clone_from(&catalogue.scenarios[0].config);
    }
    Some(route.parse_error.clone().map_or(Ok(selection), Err))
}

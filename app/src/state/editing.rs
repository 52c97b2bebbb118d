//! Converts an edit of one file to a route whose payload contains the new text.

use std::sync::Arc;

use leptos::prelude::*;
use tla_syntax::source::SourceFile;

use super::history::HistoryMode;
use super::route::RouteState;
use super::scenario::ScenarioState;
use super::storage::save_work;
use super::trace::TraceState;
use crate::route::Route;
use crate::scenario::LoadedScenario;
use crate::scenario::translation::record_translation;

#[derive(Clone, Copy)]
pub struct ProjectEditor {
    scenario: RwSignal<Option<Arc<LoadedScenario>>>,
    route_state: RouteState,
    trace_state: TraceState,
}

impl ProjectEditor {
    pub(super) fn new(
        scenario_state: ScenarioState,
        route_state: RouteState,
        trace_state: TraceState,
    ) -> ProjectEditor {
        ProjectEditor { scenario: scenario_state.loaded_scenario, route_state, trace_state }
    }

    /// Sets the content of the file at `path` to `text`. If `text` is `None`, reverts to the
    /// bundled file.
    pub fn edit_file(self, path: &str, text: Option<String>) {
        self.route_state.navigate_to(self.save_edit(path, text), HistoryMode::Push);
    }

    /// Returns the route in which the file at `path` has the content `text`, and saves the route in
    /// local storage. Does not navigate.
    ///
    /// Requires no loaded scenario, so that a file which prevents loading can be corrected.
    pub fn save_edit(self, path: &str, text: Option<String>) -> Route {
        let scenario = self.scenario.get_untracked();
        let mut route = self.trace_state.create_pinned_route();
        let is_revert = text.is_none();
        route.selection.payload = route.selection.payload.with_change(|payload| {
            let loaded_file = (scenario.iter())
                .flat_map(|scenario| scenario.model_files.list_files())
                .find(|file| file.name == path);
            if let Some(previous_file) = payload.find_file(path).or(loaded_file).cloned() {
                record_translation(payload, &previous_file);
            }
            match text {
                Some(text) => payload.upsert_file(SourceFile { name: path.to_owned(), text }),
                None => payload.files.retain(|file| file.name != path),
            }
            // Records the current spec in `payload.pairings`, so that a typo cannot pair the config
            // with another spec.
            if let Some(scenario) = &scenario
                && scenario.source.outline.is_some()
            {
                let files = &scenario.model_files;
                payload.pairings.insert(files.config.name.clone(), files.spec.name.clone());
            }
        });
        if let Some(scenario) = &scenario {
            route.selection.model.clone_from(&scenario.selection.model);
            route.selection.config.clone_from(&scenario.selection.config);
            // The displayed config text already includes the design and the overrides.
            if scenario.model_files.config.name == path {
                (route.selection.design, route.selection.overrides) = Default::default();
            }
        }
        route.step = route.step.filter(|_| route.has_annotations());
        route.tour_step = None;
        if !is_revert {
            // During the editor's debounce delay, the URL is newer than `current_route`.
            let previous_url = window().location().hash().ok();
            let title =
                scenario.map_or_else(|| path.to_owned(), |scenario| scenario.get_work_title());
            save_work(&title, &route, previous_url.as_deref());
        }
        route
    }
}

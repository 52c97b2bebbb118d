//! The current route and navigation. Every change of `current_route` is also written to the URL.

use std::sync::Arc;

use explorer_schema::trace::{TraceBranch, TracePosition};
use gloo::events::EventListener;
use leptos::prelude::*;

use super::history::{HistoryMode, read_url, write_url};
use super::note_store::NoteStore;
use super::scenario::ScenarioState;
use crate::platform::layout::reveal_panel;
use crate::route::{PanelTab, Route, ScenarioSelection};
use crate::scenario::LoadedScenario;

#[derive(Clone, Copy)]
pub struct RouteState {
    pub current_route: RwSignal<Route>,
    /// An earlier route with notes that the current route does not show.
    pub annotated_route: RwSignal<Option<Route>>,
    /// The previously displayed branches of this scenario, most recent first.
    pub visited_branches: RwSignal<Vec<TraceBranch>>,
    pub(super) note_store: NoteStore,
    pub(super) scenario: RwSignal<Option<Arc<LoadedScenario>>>,
}

impl RouteState {
    /// Parses the current URL, and listens to `hashchange` events for the lifetime of the page.
    pub(super) fn from_current_url(scenario_state: ScenarioState) -> RouteState {
        let note_store = NoteStore::load();
        let state = RouteState {
            current_route: RwSignal::new(read_url(note_store, &Route::default())),
            annotated_route: RwSignal::default(),
            visited_branches: RwSignal::default(),
            note_store,
            scenario: scenario_state.loaded_scenario,
        };
        EventListener::new(&window(), "hashchange", move |_| {
            let previous_route = state.current_route.get_untracked();
            let next_route = read_url(note_store, &previous_route);
            state.track_hidden_notes(&previous_route, &next_route);
            state.current_route.set(next_route);
        })
        .forget();
        state
    }

    /// Returns a memo of `selector` applied to `current_route`, which notifies only when the result
    /// changes.
    pub fn select_field<T: PartialEq + Send + Sync + 'static>(
        self,
        selector: fn(&Route) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| selector(&self.current_route.read()))
    }

    /// Creates a route for `selection` with the `panel` and `zoom` of `current_route`.
    pub fn create_route(self, selection: ScenarioSelection) -> Route {
        let route = self.current_route.read_untracked();
        Route { panel: route.panel, zoom: route.zoom, ..Route::from_selection(selection) }
    }

    pub fn go_to_position(self, position: TracePosition, mode: HistoryMode) {
        self.navigate_to(self.current_route.get_untracked().with_position(position), mode);
    }

    /// Selects `panel`, clears `tour_step`, and scrolls the side panel into view.
    pub fn show_panel(self, panel: PanelTab) {
        self.update_route(HistoryMode::Replace, |route| {
            (route.panel, route.tour_step) = (panel, None)
        });
        reveal_panel();
    }

    pub fn update_route(self, mode: HistoryMode, modify_route: impl FnOnce(&mut Route)) {
        let mut route = self.current_route.get_untracked();
        modify_route(&mut route);
        self.navigate_to(route, mode);
    }

    /// Navigates to `route`, and transfers the notes that `route` shares with the previous route.
    pub fn navigate_to(self, mut route: Route, mode: HistoryMode) {
        let previous_route = self.current_route.get_untracked();
        route.tour_answer.take_if(|_| route.tour_step != previous_route.tour_step);
        if route == previous_route {
            return;
        }
        let is_same_selection = route.selection == previous_route.selection;
        if is_same_selection {
            route = self.complete_route(route);
            if route.branch != previous_route.branch {
                self.record_visited_branch(&previous_route, &route);
            }
        }
        if (&route.selection, &route.branch, &route.notes)
            != (&previous_route.selection, &previous_route.branch, &previous_route.notes)
        {
            route.notes =
                self.note_store.transfer_notes(&previous_route, &route, is_same_selection);
            self.track_hidden_notes(&previous_route, &route);
        }
        self.commit_route(route, mode);
    }

    /// Returns `route` with the loaded scenario's selection if `route.selection.config` is empty,
    /// so that a copied URL is independent of defaults.
    pub(super) fn complete_route(self, mut route: Route) -> Route {
        if let Some(scenario) = self.scenario.get_untracked()
            && route.selection.config.is_empty()
        {
            route.selection = scenario.selection.clone();
        }
        route
    }

    pub(super) fn commit_route(self, route: Route, mode: HistoryMode) {
        write_url(&route, mode);
        self.current_route.set(route);
    }

    /// Adds `previous_route.branch` to `visited_branches`, unless the branch is a prefix of
    /// `next_route.branch` or of a recorded branch.
    fn record_visited_branch(self, previous_route: &Route, next_route: &Route) {
        let Some(branch) = &previous_route.branch else { return };
        if next_route.count_shared_states(previous_route)
            >= branch.prefix_length + branch.steps.len()
        {
            return;
        }
        let is_prefix = |prefix: &TraceBranch, full_branch: &TraceBranch| {
            prefix.prefix_length == full_branch.prefix_length
                && full_branch.steps.starts_with(&prefix.steps)
        };
        let mut branches = self.visited_branches.write();
        if !branches.iter().any(|visited_branch| is_prefix(branch, visited_branch)) {
            branches.retain(|visited_branch| !is_prefix(visited_branch, branch));
            branches.insert(0, branch.clone());
        }
    }
}

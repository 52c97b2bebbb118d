//! The methods of [`RouteState`] that edit, restore and save the notes of a route.

use leptos::prelude::*;

use super::history::HistoryMode;
use super::note_store::NoteSource;
use super::route::RouteState;
use super::storage::save_work;
use crate::route::Route;

impl RouteState {
    /// Sets the current route's note on the 1-based `step` to `text`. A blank `text` deletes the
    /// note.
    pub fn set_note(self, step: usize, text: String) {
        let previous_route = self.current_route.get_untracked();
        let mut route = self.complete_route(previous_route.clone());
        self.note_store.transfer_notes(&previous_route, &route, true);
        route.notes = self
            .note_store
            .update_table(&route, |table, trace_key| table.set_note(trace_key, step, text));
        self.save_annotated_work(&route);
        self.commit_route(route, HistoryMode::Replace);
    }

    /// Restores the notes that require a loaded scenario: the notes of a route with an empty
    /// `config`, and the notes embedded in a trace that is fetched by URL.
    pub(super) fn restore_scenario_notes(self) {
        let Some(scenario) = self.scenario.get_untracked() else { return };
        let previous_route = self.current_route.get_untracked();
        let mut route = self.complete_route(previous_route.clone());
        route.notes = self.note_store.transfer_notes(&previous_route, &route, true);
        if let Some(trace) = &scenario.source.trace
            && !scenario.selection.urls.is_empty()
        {
            let notes = trace.metadata.diverge.notes.clone();
            route.notes = self
                .note_store
                .update_table(&route, |table, trace_key| table.add_missing_notes(trace_key, notes));
        }
        if route.notes != previous_route.notes {
            self.commit_route(route, HistoryMode::Replace);
        }
    }

    /// Navigates to the saved `route`, after updating `route.notes` from `note_store`.
    pub fn open_saved_route(self, mut route: Route) {
        let previous_route = self.current_route.get_untracked();
        route.notes = self.note_store.restore_notes(&previous_route, &route, NoteSource::History);
        self.navigate_to(route, HistoryMode::Push);
    }

    /// Saves `previous_route` and stores it in `annotated_route` if `route` displays another trace
    /// and lacks any of `previous_route.notes`.
    pub(super) fn track_hidden_notes(self, previous_route: &Route, route: &Route) {
        let is_hidden = |(step, text): (&usize, &String)| {
            route.notes.get(step).is_none_or(|visible_text| !visible_text.contains(text))
        };
        if previous_route.notes.iter().any(is_hidden)
            && previous_route.format_trace_url() != route.format_trace_url()
        {
            self.save_annotated_work(previous_route);
            self.annotated_route.set(Some(previous_route.clone()));
        } else {
            let is_obsolete = |annotated_route: &mut Route| {
                route.selection != previous_route.selection
                    || annotated_route.format_trace_url() == route.format_trace_url()
            };
            self.annotated_route
                .maybe_update(|annotated_route| annotated_route.take_if(is_obsolete).is_some());
        }
    }

    fn save_annotated_work(self, route: &Route) {
        let title = match self.scenario.get_untracked() {
            Some(scenario)
                if scenario.is_user_provided() || !scenario.list_edited_files().is_empty() =>
            {
                scenario.get_work_title()
            }
            Some(scenario) => scenario.selection.config.clone(),
            None => route.selection.config.clone(),
        };
        save_work(&format!("{title}, with notes"), route, None);
    }
}

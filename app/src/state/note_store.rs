//! Synchronizes notes across navigation, and persists note changes.
//!
//! A history entry's URL contains a snapshot of the notes, which may be outdated. The tab's
//! [`NoteTable`] is therefore the source of truth, and only an external URL's notes are imported.

use leptos::prelude::*;

use super::note_table::{NoteTable, Notes};
use super::storage::{
    get_notes_key, load_linked_keys, load_note_table, load_notes, save_linked_keys,
    save_note_changes, save_note_table,
};
use crate::route::Route;

#[derive(Clone, Copy)]
pub(super) struct NoteStore(StoredValue<NoteTable>);

/// The origin of the notes in a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoteSource {
    /// This browser tab wrote the URL, so the URL's notes may be outdated.
    History,
    /// The URL comes from a link or an imported file.
    External,
}

impl NoteStore {
    pub fn load() -> NoteStore {
        NoteStore(StoredValue::new(load_note_table()))
    }

    /// Returns the current notes of `route`, to which the browser has navigated from
    /// `previous_route`.
    pub fn restore_notes(self, previous_route: &Route, route: &Route, source: NoteSource) -> Notes {
        let shared_count = if route.selection == previous_route.selection {
            route.count_shared_states(previous_route)
        } else {
            0
        };
        let is_share_link =
            source == NoteSource::External && route.is_share_link_of(previous_route);
        let is_shared = |step| {
            step <= shared_count || (is_share_link && has_same_note(previous_route, route, step))
        };
        let (outdated_notes, imported_notes) = match source {
            NoteSource::History => (route.notes.clone(), Notes::new()),
            NoteSource::External => (Notes::new(), route.notes.clone()),
        };
        self.merge_notes(previous_route, route, &is_shared, outdated_notes, imported_notes)
    }

    /// Returns the current notes of `route`, which the page has derived from `previous_route`.
    ///
    /// If `is_same_selection` is true, both routes share the notes on the common prefix of their
    /// traces. Otherwise they share the notes that `route` has copied from `previous_route`.
    pub fn transfer_notes(
        self,
        previous_route: &Route,
        route: &Route,
        is_same_selection: bool,
    ) -> Notes {
        let mut imported_notes = route.notes.clone();
        imported_notes.retain(|step, _| !has_same_note(previous_route, route, *step));
        let shared_count = route.count_shared_states(previous_route);
        let is_shared = |step| match is_same_selection {
            true => step <= shared_count,
            false => has_same_note(previous_route, route, step),
        };
        self.merge_notes(previous_route, route, &is_shared, Notes::new(), imported_notes)
    }

    /// Shares the notes on the first `state_count` states between `route` and `content_key`, and
    /// returns the notes of `route`. Includes the keys that other tabs have linked to
    /// `content_key`, so that a change also updates the notes stored under those keys.
    pub fn link_notes(self, route: &Route, content_key: &str, state_count: usize) -> Notes {
        self.update_table(route, |table, trace_key| {
            let mut linked_keys = load_linked_keys(content_key);
            let is_new_key = linked_keys.insert(trace_key.to_owned());
            table.add_missing_notes(content_key, load_notes(content_key));
            for key in &linked_keys {
                table.add_missing_notes(key, load_notes(key));
                table.share_notes(key, content_key, |step| step <= state_count);
            }
            for key in &linked_keys {
                table.share_notes(content_key, key, |step| step <= state_count);
            }
            if is_new_key && !table.get_notes(content_key).is_empty() {
                save_linked_keys(content_key, &linked_keys);
            }
        })
    }

    /// Merges the notes of `route`. For each step, the precedence is the shared note,
    /// `outdated_notes`, and then the stored note. The text of `imported_notes` is appended.
    fn merge_notes(
        self,
        previous_route: &Route,
        route: &Route,
        is_shared: &dyn Fn(usize) -> bool,
        outdated_notes: Notes,
        imported_notes: Notes,
    ) -> Notes {
        self.update_table(route, |table, trace_key| {
            table.share_notes(&get_notes_key(previous_route), trace_key, is_shared);
            table.add_missing_notes(trace_key, outdated_notes);
            table.add_missing_notes(trace_key, load_notes(trace_key));
            table.import_notes(trace_key, imported_notes);
        })
    }

    /// Calls `update_notes` with the table and the key of `route`, persists the changes, and
    /// returns the notes of `route`.
    pub fn update_table(
        self,
        route: &Route,
        update_notes: impl FnOnce(&mut NoteTable, &str),
    ) -> Notes {
        let (trace_key, mut table) = (get_notes_key(route), self.0.write_value());
        let old_table = table.clone();
        update_notes(&mut table, &trace_key);
        if *table != old_table {
            for key in table.list_trace_keys() {
                save_note_changes(key, &old_table.get_notes(key), &table.get_notes(key));
            }
            save_note_table(&table);
        }
        table.get_notes(&trace_key)
    }
}

fn has_same_note(left_route: &Route, right_route: &Route, step: usize) -> bool {
    left_route.notes.get(&step).is_some_and(|text| right_route.notes.get(&step) == Some(text))
}

//! Reads and writes the URL of the browser's current history entry.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::note_store::{NoteSource, NoteStore};
use crate::route::Route;

/// The `history.state` of each visited entry. The state of an entry created by a link is null.
const VISITED_MARKER: JsValue = JsValue::TRUE;

/// Whether a navigation adds a history entry. Autoplay, for example, replaces the current one.
#[derive(Clone, Copy)]
pub enum HistoryMode {
    Push,
    Replace,
}

/// Parses the current URL, replaces outdated notes from `note_store`, and marks the history entry
/// as visited.
pub(super) fn read_url(note_store: NoteStore, previous_route: &Route) -> Route {
    let hash = window().location().hash().unwrap_or_default();
    let mut route = Route::parse(&hash).with_payload_from(previous_route);
    if route.parse_error.is_some() {
        return route;
    }
    let is_visited = history().state().is_ok_and(|state| state == VISITED_MARKER);
    let source = if is_visited { NoteSource::History } else { NoteSource::External };
    let notes = note_store.restore_notes(previous_route, &route, source);
    if notes == route.notes {
        history().replace_state(&VISITED_MARKER, "").ok();
    } else {
        route.notes = notes;
        write_url(&route, HistoryMode::Replace);
    }
    route
}

/// Writes `route` to the URL without notifying any signal.
pub fn write_url(route: &Route, mode: HistoryMode) {
    let url = route.to_string();
    match mode {
        HistoryMode::Push => history().push_state_with_url(&VISITED_MARKER, "", Some(&url)),
        HistoryMode::Replace => history().replace_state_with_url(&VISITED_MARKER, "", Some(&url)),
    }
    .ok();
}

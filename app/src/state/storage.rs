//! Persists notes, saved work and tour progress in the browser's web storage.
//!
//! The URL contains the current state, so storage errors, which affect only the list of saved work,
//! are ignored. Each item has a separate key, so that two tabs do not overwrite each other's items.
//! The keys are a released format.

use std::collections::{BTreeMap, BTreeSet};
use tla_syntax::checksum::CRC_32;

use gloo::utils::window;
use js_sys::Date;
use trace_format::itf::Trace;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use super::note_table::{NoteTable, Notes};
use crate::route::Route;
use crate::scenario::LoadedScenario;

const NOTES_KEY_PREFIX: &str = "diverge.1.notes:";
const LINKS_KEY_PREFIX: &str = "diverge.1.note-links:";
const WORK_KEY_PREFIX: &str = "diverge.1.work:";
const TOUR_KEY_PREFIX: &str = "diverge.1.tour:";
/// The key of the `NoteTable` in session storage, which has the same lifetime as the tab's history.
const NOTE_TABLE_KEY: &str = "diverge.1.note-table";

fn get_local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read_item(key: &str) -> Option<String> {
    get_local_storage()?.get_item(key).ok()?
}

/// Writes `value` to local storage under `key`, or removes `key` if `value` is `None`.
fn write_item(key: &str, value: Option<&str>) {
    if let Some(storage) = get_local_storage() {
        value.map_or_else(|| storage.remove_item(key), |value| storage.set_item(key, value)).ok();
    }
}

pub(super) fn load_note_table() -> NoteTable {
    let json = get_session_storage().and_then(|storage| storage.get_item(NOTE_TABLE_KEY).ok()?);
    json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Writes `table` to session storage. If the write fails, removes the stored table, which would
/// otherwise override the notes in newer URLs.
pub(super) fn save_note_table(table: &NoteTable) {
    if let Some((storage, json)) = get_session_storage().zip(serde_json::to_string(table).ok())
        && storage.set_item(NOTE_TABLE_KEY, &json).is_err()
    {
        storage.remove_item(NOTE_TABLE_KEY).ok();
    }
}

pub(super) fn load_notes(key: &str) -> Notes {
    read_item(key).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Writes the notes that differ between `old_notes` and `new_notes` under `key`. Preserves the
/// stored notes on other steps, which another tab may have written.
pub(super) fn save_note_changes(key: &str, old_notes: &Notes, new_notes: &Notes) {
    if old_notes == new_notes {
        return;
    }
    let mut notes = load_notes(key);
    notes.retain(|step, _| old_notes.get(step) == new_notes.get(step));
    notes.extend(
        new_notes.clone().into_iter().filter(|(step, text)| old_notes.get(step) != Some(text)),
    );
    write_item(key, serde_json::to_string(&notes).ok().as_deref().filter(|_| !notes.is_empty()));
}

/// Returns the notes keys of the URLs that have stored a copy of the notes of `content_key`.
pub(super) fn load_linked_keys(content_key: &str) -> BTreeSet<String> {
    let json = read_item(&content_key.replace(NOTES_KEY_PREFIX, LINKS_KEY_PREFIX));
    let keys = json.and_then(|json| serde_json::from_str::<Vec<String>>(&json).ok());
    keys.into_iter().flatten().filter(|key| key.starts_with(NOTES_KEY_PREFIX)).collect()
}

pub(super) fn save_linked_keys(content_key: &str, keys: &BTreeSet<String>) {
    let json = serde_json::to_string(keys).ok();
    write_item(&content_key.replace(NOTES_KEY_PREFIX, LINKS_KEY_PREFIX), json.as_deref());
}

/// Returns the storage key for the notes of `route`. The key contains the CRC-32 of the trace URL,
/// because the URL can be 1 MiB long.
pub(super) fn get_notes_key(route: &Route) -> String {
    let (mut identity, payload) = (route.format_trace_url(), &route.selection.payload);
    // An oversized `payload` is not in the URL, so the last state of `trace` is added to
    // `identity`.
    if let Some(trace) = payload.content.trace.as_ref().filter(|_| payload.is_too_large()) {
        identity += &serde_json::to_string(&trace.states.last()).unwrap_or_default();
    }
    format_notes_key(&identity)
}

/// Returns a URL-independent notes key, computed from `trace` and the spec and constants of
/// `scenario`.
pub(super) fn get_content_key(scenario: &LoadedScenario, trace: &Trace) -> String {
    let mut identity = scenario.model_files.spec.text.clone();
    for (name, assignment) in &scenario.config_entries.constants {
        identity += &format!("\n{name} {assignment}");
    }
    identity += &serde_json::to_string(&trace.states).unwrap_or_default();
    identity.extend(trace.loop_index.map(|index| index.to_string()));
    format_notes_key(&identity)
}

fn format_notes_key(identity: &str) -> String {
    format!("{NOTES_KEY_PREFIX}{:08x}", CRC_32.checksum(identity.as_bytes()))
}

/// Saves `route` under `title` and the current time. If the write succeeds, deletes the entries
/// that `route` or `previous_url` supersedes.
pub fn save_work(title: &str, route: &Route, previous_url: Option<&str>) {
    if route.selection.payload.is_too_large() {
        return;
    }
    // The Swedish locale uses ISO 8601 dates, so titles sort by time.
    let timestamp = Date::new_0().to_locale_string("sv", &JsValue::UNDEFINED);
    let (url, title) = (route.to_string(), format!("{title} · {timestamp}"));
    write_item(&format!("{WORK_KEY_PREFIX}{title}"), Some(&url));
    let entries = list_saved_work();
    if entries.iter().all(|(saved_title, _)| *saved_title != title) {
        return;
    }
    for (saved_title, saved_url) in entries {
        let mut newer_urls = [&*url].into_iter().chain(previous_url);
        if saved_title != title && newer_urls.any(|newer_url| supersedes_url(newer_url, &saved_url))
        {
            delete_work(&saved_title);
        }
    }
}

/// Returns whether `url` has the same files as `saved_url` and, if `saved_url` has notes, the same
/// trace.
fn supersedes_url(url: &str, saved_url: &str) -> bool {
    let format_trace_url = |url| Route::parse(url).format_trace_url();
    get_work_identity(url) == get_work_identity(saved_url)
        && (!saved_url.contains("note=") || format_trace_url(url) == format_trace_url(saved_url))
}

/// Returns the `with=` payload parameter of `url`, or else the path with the model and config.
fn get_work_identity(url: &str) -> &str {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    query.split('&').find(|parameter| parameter.starts_with("with=")).unwrap_or(path)
}

pub fn delete_work(title: &str) {
    write_item(&format!("{WORK_KEY_PREFIX}{title}"), None);
}

/// Returns the `(title, url)` pairs of the work saved in local storage, sorted by title.
pub fn list_saved_work() -> Vec<(String, String)> {
    let Some(storage) = get_local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let entries = keys
        .filter_map(|key| Some((key.strip_prefix(WORK_KEY_PREFIX)?.to_owned(), read_item(&key)?)))
        .filter(|(_, url)| url.starts_with('#'));
    entries.collect::<BTreeMap<_, _>>().into_iter().collect()
}

pub fn load_tour_step(model: &str) -> Option<usize> {
    read_item(&format!("{TOUR_KEY_PREFIX}{model}"))?.parse().ok()
}

/// Saves `step` as the tour progress of `model`, or deletes the progress if `step` is `None`.
pub fn save_tour_step(model: &str, step: Option<usize>) {
    let value = step.map(|step| step.to_string());
    write_item(&format!("{TOUR_KEY_PREFIX}{model}"), value.as_deref());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_match_the_released_format() {
        assert_eq!(WORK_KEY_PREFIX, "diverge.1.work:");
        assert_eq!(TOUR_KEY_PREFIX, "diverge.1.tour:");
        assert_eq!(NOTE_TABLE_KEY, "diverge.1.note-table");
        assert_eq!(get_notes_key(&Route::parse("#/lamps/Two")), "diverge.1.notes:1d1fc2f5");
    }

    #[test]
    fn notes_key_covers_the_selection_and_the_branch_only() {
        let url = "#/m/C?after=3&then=A&from=u&check=safety&phones=P&run=r&design=d";
        // The CRC-32 of `#/m/C?v=1&design=d&run=r&phones=P&check=safety&from=u&after=3&then=A`.
        let expected = "diverge.1.notes:f0db044c";
        for suffix in ["", "&step=2&note=1:x&show=present&panel=why&zoom=every&pin=x&tour=1"] {
            assert_eq!(get_notes_key(&Route::parse(&format!("{url}{suffix}"))), expected);
        }
    }
}

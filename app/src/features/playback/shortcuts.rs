//! Handles keyboard shortcuts, renders the shortcut help dialog, and toggles presentation mode.

use gloo::events::EventListener;
use leptos::ev::{KeyboardEvent, keydown};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::components::elements::render_group;
use crate::route::PageMode;
use crate::state::{
    Dialog, HistoryMode, RouteState, use_dialog_state, use_route_state, use_trace_state,
};

/// The `(keys, description)` rows of the shortcut help dialog.
const SHORTCUTS: [(&str, &str); 10] = [
    ("← →", "Previous and next step"),
    ("PageUp PageDown", "The same, while presenting"),
    ("Home End", "First and last step"),
    ("N", "Write a note on this step"),
    ("U", "Undo the last step of a detour"),
    ("P", "Present"),
    ("Esc", "Close, or stop presenting"),
    ("?", "This sheet"),
    ("Arrows, Enter", "In a graph: move from state to state, and choose one"),
    ("+ − 0", "In a graph: zoom in, zoom out, fit"),
];

/// The CSS selector of the elements that handle key events, in which shortcuts are disabled.
const KEY_CONSUMER_SELECTOR: &str =
    "input:not([type=checkbox]), textarea, select, pre, dialog, [contenteditable], .scrollable";

#[derive(Clone, Copy)]
pub enum PlaybackCommand {
    First,
    Previous,
    Next,
    Last,
    EditNote,
}

/// Registers the key and fullscreen listeners until the calling component is unmounted.
pub fn listen_for_shortcuts(handle_command: impl Fn(PlaybackCommand, HistoryMode) + 'static) {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let dialog_state = use_dialog_state();
    // Returns whether `event` was handled.
    let handle_key = move |event: &KeyboardEvent| {
        let is_presenting = route_state.current_route.read().mode == PageMode::Presentation;
        let mode = if event.repeat() { HistoryMode::Replace } else { HistoryMode::Push };
        match event.key().as_str() {
            "?" => dialog_state.open_dialog(Dialog::ShortcutHelp),
            "Escape" if is_presenting => stop_presenting(route_state),
            "p" | "P" => start_presenting(route_state),
            _ if trace_state.is_step_pending() => return false,
            "u" | "U" => trace_state.undo_step(),
            "n" | "N" => handle_command(PlaybackCommand::EditNote, mode),
            _ if event.shift_key() => return false,
            "PageUp" | "ArrowUp" if is_presenting => {
                handle_command(PlaybackCommand::Previous, mode)
            }
            "PageDown" | "ArrowDown" if is_presenting => {
                handle_command(PlaybackCommand::Next, mode)
            }
            "ArrowLeft" => handle_command(PlaybackCommand::Previous, mode),
            "ArrowRight" => handle_command(PlaybackCommand::Next, mode),
            "Home" => handle_command(PlaybackCommand::First, mode),
            "End" => handle_command(PlaybackCommand::Last, mode),
            _ => return false,
        }
        true
    };
    let key_listener = window_event_listener(keydown, move |event| {
        if is_shortcut_candidate(&event) && untrack(|| handle_key(&event)) {
            event.prevent_default();
        }
    });
    on_cleanup(move || key_listener.remove());
    StoredValue::new_local(EventListener::new(&document(), "fullscreenchange", move |_| {
        if document().fullscreen_element().is_none() {
            stop_presenting(route_state);
        }
    }));
}

fn is_shortcut_candidate(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let key_consumer = target.and_then(|target| target.closest(KEY_CONSUMER_SELECTOR).ok()?);
    let has_modifier = event.alt_key() || event.ctrl_key() || event.meta_key();
    key_consumer.is_none() && !event.default_prevented() && !has_modifier
}

pub fn start_presenting(route_state: RouteState) {
    route_state.update_route(HistoryMode::Push, |route| route.mode = PageMode::Presentation);
    document().document_element().map(|root| root.request_fullscreen());
}

pub fn stop_presenting(route_state: RouteState) {
    if route_state.current_route.read_untracked().mode == PageMode::Presentation {
        route_state.update_route(HistoryMode::Replace, |route| route.mode = PageMode::Trace);
    }
    if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
}

pub fn render_shortcut_help() -> AnyView {
    let rows = SHORTCUTS.map(|(keys, description)| {
        view! {
            <kbd>{keys}</kbd>
            <span>{description}</span>
        }
        .into_any()
    });
    render_group("shortcut-list", rows)
}

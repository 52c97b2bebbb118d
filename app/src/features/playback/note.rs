//! The note on the current step, as text or in a text area that saves on every input.

use std::time::Duration;

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::components::elements::render_reactive;
use crate::state::RouteState;

/// The delay between `blur` and closing the text area, so that the click which caused the `blur`
/// completes before the layout changes.
const CLOSE_DELAY: Duration = Duration::from_millis(200);

/// Renders the note of the frame at `cursor`, in a text area if `edited_index` equals `cursor`.
pub fn render_note(
    route_state: RouteState,
    cursor: Memo<usize>,
    edited_index: RwSignal<Option<usize>>,
) -> AnyView {
    let text = Memo::new(move |_| {
        route_state.current_route.read().notes.get(&(cursor.get() + 1)).cloned()
    });
    let is_editing = Memo::new(move |_| edited_index.get() == Some(cursor.get()));
    render_reactive(move || {
        if !is_editing.get() {
            let text = text.get()?;
            return Some(view! { <p class="note" aria-live="polite">{text}</p> }.into_any());
        }
        let (element, step) = (NodeRef::<Textarea>::new(), cursor.get_untracked() + 1);
        element.on_load(|element| drop(element.focus()));
        let stop_editing = move || _ = edited_index.try_set(None);
        // The user may have focused the text area of another note during `CLOSE_DELAY`.
        let stop_unless_focused = move || {
            let focused_element = document().active_element();
            if focused_element.is_none_or(|element| element.class_name() != "note") {
                stop_editing();
            }
        };
        let text_area = view! {
            <textarea
                class="note"
                node_ref=element
                rows="2"
                aria-label=format!("Note on step {step}")
                placeholder="A note on this step. It is saved as you type, and goes into the link."
                prop:value=text.get_untracked().unwrap_or_default()
                on:input=move |event| route_state.set_note(step, event_target_value(&event))
                on:keydown=move |event| {
                    if event.key() == "Escape" {
                        stop_editing()
                    }
                }
                on:blur=move |_| set_timeout(stop_unless_focused, CLOSE_DELAY)
            ></textarea>
        };
        Some(text_area.into_any())
    })
}

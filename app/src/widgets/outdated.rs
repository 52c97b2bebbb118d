//! Detects that [`TraceState::detail`] describes a frame other than the current frame.
//!
//! The CSS class `outdated` hides such content after a short delay. Unmounting the content
//! immediately would reset the scroll position and cause flicker on every step.

use std::sync::Arc;

use leptos::prelude::*;

use crate::state::TraceState;

pub fn track_outdated_detail(trace_state: TraceState) -> Signal<bool> {
    let TraceState { detail, displayed_trace, cursor, .. } = trace_state;
    // Stores `displayed_trace` as of the last `detail` update. A branch can change the trace
    // without changing `cursor`.
    let detail_trace = Memo::new_with_compare(
        move |_| detail.get().and(displayed_trace.get_untracked()),
        |_, _| true,
    );
    Signal::derive(move || {
        let traces = detail_trace.get().zip(displayed_trace.get());
        let is_same_trace = traces
            .is_some_and(|(old_trace, current_trace)| Arc::ptr_eq(&old_trace, &current_trace));
        !is_same_trace || detail.get().is_none_or(|detail| detail.index != cursor.get())
    })
}

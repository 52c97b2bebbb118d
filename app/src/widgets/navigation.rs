//! Buttons and links that change the route.

use leptos::prelude::*;

use crate::components::elements::render_button;
use crate::route::Route;
use crate::state::{HistoryMode, RouteState, TraceState};

/// Renders a button that applies `modify_route` to the current route, and pushes a history entry.
pub fn render_route_button(
    route_state: RouteState,
    class: &'static str,
    label: impl Into<String>,
    modify_route: impl Fn(&mut Route) + Send + Sync + 'static,
) -> AnyView {
    render_button(class, label, move || route_state.update_route(HistoryMode::Push, &modify_route))
}

pub fn render_route_link(class: &'static str, label: impl Into<String>, route: &Route) -> AnyView {
    view! {
        <a class=class href=route.to_string()>
            {label.into()}
        </a>
    }
    .into_any()
}

/// Formats the name of the frame at `index`: "the start" for 0, and otherwise "step N", 1-based.
pub fn format_step_name(index: usize) -> String {
    if index == 0 { "the start".to_owned() } else { format!("step {}", index + 1) }
}

/// Renders a link that moves the cursor to the frame at `index`.
pub fn render_step_link(trace_state: TraceState, index: usize) -> AnyView {
    render_button("link", format_step_name(index), move || {
        trace_state.move_cursor(index, HistoryMode::Push)
    })
}

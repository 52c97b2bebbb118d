//! The timeline: a column for each step, a lane for each operation, the consistency ribbon, the
//! dependencies of the current step, a row for each pinned expression, and the brackets of a lasso.

mod connectors;
mod grid;
mod lasso;
mod pinned;

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

use self::grid::TimelineGrid;
use self::pinned::track_pinned_rows;
use crate::components::elements::render_reactive;
use crate::platform::browser::observe_size;
use crate::state::{
    HistoryMode, STEPS_PER_PAGE, TraceState, use_route_state, use_scenario_state, use_trace_state,
};

pub fn render_timeline() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let (scenario_state, container) = (use_scenario_state(), NodeRef::<Div>::new());
    let visible_range = trace_state.track_visible_range();
    let pinned_rows = track_pinned_rows(route_state, trace_state);
    let resize_trigger = ArcTrigger::new();
    let observer_trigger = resize_trigger.clone();
    container.on_load(move |element| {
        let on_resize = Closure::<dyn Fn()>::new(move || observer_trigger.notify());
        observe_size(&element, &on_resize.into_js_value());
    });
    // Sets the scroll offset in proportion to `cursor`, so that a narrow viewport shows the current
    // step.
    Effect::new(move || {
        resize_trigger.track();
        let (index, range) = (trace_state.cursor.get(), visible_range.get());
        let fraction = (index - range.start) as f64 / range.len().saturating_sub(1).max(1) as f64;
        if let Some(element) = container.get() {
            request_animation_frame(move || {
                let overflow_width = f64::from(element.scroll_width() - element.client_width());
                element.set_scroll_left((overflow_width * fraction) as i32);
            });
        }
    });
    let render_grid = move || {
        trace_state.with_trace(|trace| {
            TimelineGrid { scenario_state, route_state, trace_state, range: visible_range.get() }
                .render_grid(trace, &pinned_rows.read())
        })
    };
    let slider = render_reactive(move || {
        (trace_state.get_frame_count() > STEPS_PER_PAGE).then(|| render_slider(trace_state))
    });
    view! {
        <div
            class="card timeline"
            hidden=move || trace_state.get_frame_count() == 0
            node_ref=container
        >
            {render_grid}
        </div>
        {slider}
    }
    .into_any()
}

fn render_slider(trace_state: TraceState) -> AnyView {
    let on_input = move |event| {
        if let Ok(step) = event_target_value(&event).parse::<usize>() {
            trace_state.move_cursor(step - 1, HistoryMode::Replace);
        }
    };
    view! {
        <input
            type="range"
            aria-label="Step"
            min="1"
            max=trace_state.get_frame_count()
            prop:value=move || trace_state.cursor.get() + 1
            on:input=on_input
        />
    }
    .into_any()
}

/// Formats the CSS `grid-area` that spans the grid lines `rows` and the frames at `offsets` in the
/// visible range. Grid lines are 1-based, and the first column contains the row titles.
fn format_grid_area(rows: Range<usize>, offsets: Range<usize>) -> String {
    let (start_column, end_column) = (offsets.start + 2, offsets.end + 2);
    format!("grid-area: {} / {start_column} / {} / {end_column}", rows.start, rows.end)
}

//! The Graph panel: the state graph at three zoom levels.

mod canvas;
mod export;
mod full_graph;
mod layers;
mod layout;
mod loader;
mod neighborhood;
mod node_card;
mod quotient;
mod viewport;
mod violations;

use explorer_schema::trace::TraceLoop;
use leptos::prelude::*;

use self::full_graph::render_full_graph;
use self::layout::GraphLayout;
use self::loader::GraphLoader;
use self::neighborhood::render_neighborhood;
use self::quotient::render_quotient_graph;
use self::viewport::GraphViewport;
use crate::components::elements::{
    render_button, render_group, render_paragraph, render_reactive, render_toggle,
};
use crate::platform::browser::download_content;
use crate::route::Zoom;
use crate::state::{
    CheckState, HistoryMode, TraceState, use_check_state, use_route_state, use_scenario_state,
    use_trace_state,
};

pub fn render_graph_panel() -> AnyView {
    let scenario_state = use_scenario_state();
    let route_state = use_route_state();
    let trace_state = use_trace_state();
    let check_state = use_check_state();
    let (zoom, loader) = (
        route_state.select_field(|route| route.zoom),
        GraphLoader::start_expansion(scenario_state, trace_state, check_state),
    );
    let render_zoom_toggle = move |level: Zoom| {
        let label = match level {
            Zoom::Quotient => "What phones show",
            Zoom::Neighborhood => "Around this trace",
            Zoom::Full => "Every state",
        };
        render_toggle(
            label,
            move || zoom.get() == level,
            move || route_state.update_route(HistoryMode::Replace, |route| route.zoom = level),
        )
    };
    let render_loop_legend = move || {
        let description = match trace_state.with_trace(|trace| trace.trace_loop)?? {
            TraceLoop::Cycle { .. } => "↻ The thick line is the loop that repeats for ever.",
            TraceLoop::Stuttering => "↻ The thick arc marks where the run stays for ever.",
        };
        Some(render_paragraph("legend loop-legend", description))
    };
    let content = render_reactive(move || {
        scenario_state.loaded_scenario.get()?;
        let viewport = GraphViewport::new(trace_state.cursor);
        let content = match zoom.get() {
            Zoom::Quotient => {
                render_quotient_graph(scenario_state, route_state, trace_state, viewport, loader)
            }
            Zoom::Neighborhood => {
                render_neighborhood(scenario_state, route_state, trace_state, viewport, loader)
            }
            Zoom::Full => {
                render_full_graph(scenario_state, route_state, trace_state, viewport, loader)
            }
        };
        Some(
            (
                content,
                render_group(
                    "coverage",
                    [
                        loader.render_coverage(trace_state, check_state),
                        render_export_buttons(trace_state, check_state, viewport, loader),
                    ],
                ),
            )
                .into_any(),
        )
    });
    render_group(
        "panel graph",
        [
            render_group("segmented-control", Zoom::ALL.map(render_zoom_toggle)),
            render_reactive(render_loop_legend),
            content,
        ],
    )
}

/// Renders the SVG, DOT and JSON download buttons for `viewport.layout`. Each file includes a
/// notice of the states that the exploration and the layout omit.
fn render_export_buttons(
    trace_state: TraceState,
    check_state: CheckState,
    viewport: GraphViewport,
    loader: GraphLoader,
) -> AnyView {
    let render_export_button =
        move |label: &'static str, serialize_layout: fn(&GraphLayout, &str) -> Option<String>| {
            let download_file = move || {
                let layout = viewport.layout.get();
                let coverage = loader
                    .describe_coverage(trace_state, check_state)
                    .map(|text| format!("Searched: {text}"));
                let sentences =
                    [coverage, Some(layout.omissions.clone()), loader.describe_liveness_scope()];
                let notice = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
                serialize_layout(&layout, notice.trim()).iter().for_each(|content| {
                    download_content(&format!("graph.{}", label.to_lowercase()), content)
                })
            };
            render_button("link", label, download_file)
        };
    let buttons = [
        render_export_button("SVG", GraphLayout::to_svg),
        render_export_button("DOT", |layout, notice| Some(layout.to_dot(notice))),
        render_export_button("JSON", GraphLayout::to_json),
    ];
    view! {
        <span class="exports" role="group" aria-label="Export the graph">
            {buttons}
        </span>
    }
    .into_any()
}

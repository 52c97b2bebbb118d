//! The SVG layers that all zoom levels share.

use leptos::prelude::*;

use super::layout::GraphLayout;
use super::viewport::GraphViewport;
use crate::components::elements::render_reactive;
use crate::state::TraceState;

/// Returns the edge layer and the node marker layer. The edge layer highlights the edges of the
/// hovered node or `selected_node`, the trace up to the cursor, and the trace's loop.
pub fn render_highlights(
    trace_state: TraceState,
    viewport: GraphViewport,
    selected_node: Signal<Option<usize>>,
) -> [AnyView; 2] {
    let get_active_node = move || viewport.hovered_node.get().or(selected_node.get());
    let get_loop_path = move || {
        trace_state.with_trace(|trace| {
            Some(viewport.layout.read().join_loop_paths(trace.trace_loop?, trace.frames.len()))
        })?
    };
    let edges = view! {
        <path
            class="edge outgoing"
            d=move || get_active_node().map(|node| viewport.layout.read().join_edge_paths(|edge| edge.from == node))
        />
        <path
            class="edge incoming"
            d=move || get_active_node().map(|node| viewport.layout.read().join_edge_paths(|edge| edge.to == node))
        />
        <path class="edge executed" d=move || viewport.layout.read().join_trace_paths(trace_state.cursor.get()) />
        <path class="edge loop" d=get_loop_path />
    };
    let render_marker = move |node: Signal<Option<usize>>, class| {
        render_reactive(move || {
            Some(viewport.layout.read().nodes.get(node.get()?)?.render_outline(class))
        })
    };
    let markers = [
        render_marker(viewport.current_node.into(), "marker"),
        render_marker(selected_node, "marker hovered"),
        render_marker(viewport.hovered_node.into(), "marker hovered"),
    ];
    [edges.into_any(), markers.into_any()]
}

/// Renders the edges and nodes of `viewport.layout` as SVG, with the highlight layers.
pub fn render_svg_layers(
    trace_state: TraceState,
    viewport: GraphViewport,
    selected_node: Signal<Option<usize>>,
) -> AnyView {
    let [edges, markers] = render_highlights(trace_state, viewport, selected_node);
    let render_layer = move |render_content: fn(&GraphLayout) -> AnyView| {
        render_reactive(move || Some(render_content(&viewport.layout.read())))
    };
    [
        render_layer(GraphLayout::render_edges),
        edges,
        render_layer(GraphLayout::render_nodes),
        markers,
    ]
    .into_any()
}

//! The card below a graph: a preview of the hovered, selected or current node, and its edges.

use explorer_schema::graph::{GraphTarget, StatePreview};
use explorer_schema::protocol::PreviewState;
use leptos::prelude::*;

use super::viewport::GraphViewport;
use crate::components::elements::{render_button, render_group, render_reactive};
use crate::platform::tasks::spawn_reactive_task;
use crate::stage::render_thumbnail;
use crate::state::{HistoryMode, RouteState, TraceState};

const MAX_LISTED_EDGES: usize = 12;

/// Renders the preview and edges of the hovered node, or else `selected_node`, or else the current
/// node. `render_actions` returns the buttons for a node index.
pub fn render_node_card(
    trace_state: TraceState,
    viewport: GraphViewport,
    selected_node: Signal<Option<usize>>,
    render_actions: impl Fn(usize) -> Vec<AnyView> + Send + Sync + 'static,
) -> AnyView {
    let node = Memo::new(move |_| {
        viewport.hovered_node.get().or(selected_node.get()).or(viewport.current_node.get())
    });
    let target = Memo::new(move |_| viewport.layout.read().nodes.get(node.get()?)?.target.clone());
    let (preview, is_loading) = (RwSignal::new(None::<StatePreview>), RwSignal::new(false));
    spawn_reactive_task(move || {
        let target = target.get().filter(|_| trace_state.get_replayed_trace().is_some());
        is_loading.set(true);
        Some(async move {
            preview.set(match target {
                Some(target) => trace_state.send_request(PreviewState { target }).await.ok(),
                None => None,
            });
            is_loading.set(false);
        })
    });
    let details = render_reactive(move || {
        let (layout, node_index) = (viewport.layout.get(), node.get()?);
        let layout_node = layout.nodes.get(node_index)?;
        let render_edge = |direction: &str, neighbor_index: usize, label: &str| {
            view! {
                <li>
                    <b>{format!("{direction} {}", layout.nodes[neighbor_index].label)}</b>
                    " · "
                    {label.to_owned()}
                </li>
            }
            .into_any()
        };
        let list_labeled_edges = || layout.edges.iter().filter(|edge| !edge.label.is_empty());
        let incoming_edges = list_labeled_edges()
            .filter(|edge| edge.to == node_index)
            .take(MAX_LISTED_EDGES)
            .map(|edge| render_edge("from", edge.from, &edge.label));
        let outgoing_edges = list_labeled_edges()
            .filter(|edge| edge.from == node_index)
            .take(MAX_LISTED_EDGES)
            .map(|edge| render_edge("to", edge.to, &edge.label));
        let title = view! {
            <p>
                <b>{layout_node.label.clone()}</b>
                " "
                <span class="legend">{layout_node.detail.clone()}</span>
            </p>
        };
        Some(
            (
                title,
                render_group("actions", render_actions(node_index)),
                view! { <ul>{incoming_edges.chain(outgoing_edges).collect_view()}</ul> },
            )
                .into_any(),
        )
    });
    view! {
        <div class="graph-card" class:outdated=is_loading>
            {render_reactive(move || preview.read().as_ref().map(|preview| render_thumbnail(&preview.frame)))}
            <div
                class="text-content"
                tabindex="0"
                aria-live=move || if viewport.hovered_node.read().is_some() { "polite" } else { "off" }
            >
                {details}
            </div>
        </div>
    }
    .into_any()
}

/// Navigates to `target`. For a `GraphState` target, the worker computes a shortest trace to the
/// state.
pub fn go_to_target(route_state: RouteState, trace_state: TraceState, target: GraphTarget) {
    let GraphTarget::TracePosition(position) = target else {
        return leptos::task::spawn_local(async move {
            let trace = trace_state.source.get_untracked();
            let preview: Result<StatePreview, _> =
                trace_state.send_request(PreviewState { target }).await;
            preview.into_iter().filter(|_| trace == trace_state.source.get_untracked()).for_each(
                |preview| route_state.go_to_position(preview.position, HistoryMode::Push),
            );
        });
    };
    route_state.go_to_position(position, HistoryMode::Push);
}

pub fn render_target_button(
    route_state: RouteState,
    trace_state: TraceState,
    label: &str,
    target: GraphTarget,
) -> AnyView {
    render_button("tap", label, move || go_to_target(route_state, trace_state, target.clone()))
}

pub fn render_legend_entry(class: &str, description: impl Into<String>) -> AnyView {
    view! { <span class=format!("legend-entry {class}")>{description.into()}</span> }.into_any()
}

//! Renders the neighborhood of the trace: trace states as labeled nodes, other successors as dots.

use std::sync::Arc;

use explorer_schema::frame::ConsistencyStatus::{Consistent, Recoverable, Unrecoverable};
use explorer_schema::graph::{GraphTarget, Neighborhood, NeighborhoodEdge, NeighborhoodNode};
use explorer_schema::protocol::GetNeighborhood;
use explorer_schema::trace::TracePosition;
use leptos::prelude::*;

use super::layers::render_svg_layers;
use super::layout::{EdgeEmphasis, GraphLayout, LayoutEdge, LayoutNode, Point};
use super::loader::GraphLoader;
use super::node_card::{render_legend_entry, render_node_card, render_target_button};
use super::viewport::GraphViewport;
use super::violations::{describe_violations, list_probes};
use crate::components::elements::{render_button, render_group, render_reactive};
use crate::components::format::format_count;
use crate::platform::tasks::spawn_reactive_task;
use crate::scenario::LoadedScenario;
use crate::stage::style::{get_consistency_phrase, get_consistency_style, get_state_style};
use crate::state::{DisplayedTrace, HistoryMode, RouteState, ScenarioState, TraceState};

/// The minimum length of the `index_range` of a `GetNeighborhood` request.
const MIN_ROWS: usize = 60;
const MARGIN: f64 = 14.0;
const ROW_HEIGHT: f64 = 42.0;
const PILL_SIZE: Point = (122.0, 24.0);
const PILL_COLUMN_WIDTH: f64 = PILL_SIZE.0 + 12.0;
const DOT_COLUMN_WIDTH: f64 = 14.0;
const DOT_RADIUS: f64 = 5.5;
const DOTS_PER_LINE: usize = 22;
/// The minimum layout size, which prevents a short trace from being scaled up to fill the panel.
const MIN_SIZE: Point = (380.0, 380.0);

pub fn render_neighborhood(
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    viewport: GraphViewport,
    loader: GraphLoader,
) -> AnyView {
    let (expanded_positions, visible_range) =
        (RwSignal::new(Vec::<TracePosition>::new()), trace_state.track_visible_range());
    viewport.layout.set(Arc::new(GraphLayout { size: MIN_SIZE, ..GraphLayout::default() }));
    // Stores the `(displayed_trace, start, is_expanded)` of the previous layout.
    let previous_render = StoredValue::new(None::<(Arc<DisplayedTrace>, usize, bool)>);
    spawn_reactive_task(move || {
        loader.final_state_count.track();
        let (displayed_trace, scenario) =
            (trace_state.get_replayed_trace()?, scenario_state.loaded_scenario.get()?);
        // `visible_range` is clamped to the displayed trace, but the original trace may be longer,
        // so `state_range` spans at least `MIN_ROWS` states.
        let (start, positions) = (visible_range.get().start, expanded_positions.get());
        let is_expanded = !positions.is_empty();
        let state_range = start..visible_range.get().end.max(start + MIN_ROWS);
        let request = GetNeighborhood {
            index_range: state_range,
            expanded_positions: positions,
            probe_names: list_probes(&scenario),
        };
        Some(async move {
            let Ok(graph) = trace_state.send_request(request).await else { return };
            let previous_inputs = previous_render.write_value().replace((
                displayed_trace.clone(),
                start,
                is_expanded,
            ));
            let is_same_trace = previous_inputs.as_ref().is_some_and(|(trace, first_state, _)| {
                Arc::ptr_eq(trace, &displayed_trace) && *first_state == start
            });
            if is_same_trace && is_expanded {
                return viewport.resize_layout(compute_layout(&scenario, &graph));
            }
            viewport.layout.set(Arc::new(compute_layout(&scenario, &graph)));
            if previous_inputs.is_some_and(|(.., was_expanded)| was_expanded) {
                viewport.fit_camera();
            }
        })
    });
    let selected_node = Signal::derive(move || {
        let target = expanded_positions.read().last().cloned().map(GraphTarget::TracePosition)?;
        viewport.layout.read().nodes.iter().position(|node| node.target.as_ref() == Some(&target))
    });
    let on_select = Callback::new(move |node: usize| {
        let layout = viewport.layout.get();
        let Some(GraphTarget::TracePosition(position)) = layout.nodes[node].target.clone() else {
            return;
        };
        match layout.trace_nodes.iter().position(|index| *index == Some(node)) {
            Some(index) => trace_state.move_cursor(index, HistoryMode::Push),
            None if selected_node.get() == Some(node) => {
                route_state.go_to_position(position.clone(), HistoryMode::Push)
            }
            None => {}
        }
        expanded_positions.write().push(position);
    });
    let render_actions = move |node: usize| {
        let target = viewport.layout.read().nodes[node]
            .target
            .clone()
            .filter(|_| viewport.current_node.get() != Some(node));
        let collapse_button = (!expanded_positions.read().is_empty())
            .then(|| render_button("tap", "Fold all", move || expanded_positions.set(Vec::new())));
        target
            .map(|target| render_target_button(route_state, trace_state, "Go there", target))
            .into_iter()
            .chain(collapse_button)
            .collect()
    };
    let legend = render_reactive(move || {
        let legend_entries = trace_state.with_trace(|trace| {
            let get_short_name =
                |status| get_consistency_phrase(&trace.view_labels, status).short_label.0;
            // `Recoverable` is omitted if the view gives it the same label as `Unrecoverable`.
            let recoverable_status = (get_short_name(Recoverable) != get_short_name(Unrecoverable))
                .then_some(Recoverable);
            let statuses =
                [Some(Consistent), recoverable_status, Some(Unrecoverable)].into_iter().flatten();
            statuses
                .map(|status| {
                    render_legend_entry(get_consistency_style(status).0, get_short_name(status))
                })
                .collect_view()
        })?;
        Some((legend_entries, " A number is the steps to a safety violation, among the states searched, and red lines are the quickest way. Click a state to expand it, and again to go there.").into_any())
    });
    let label = "The states around this run. Arrows move, Enter expands a state, and Enter again goes there.";
    [
        viewport.render_viewport(
            label,
            on_select,
            None,
            render_svg_layers(trace_state, viewport, selected_node),
        ),
        render_group("legend", [legend]),
        render_node_card(trace_state, viewport, selected_node, render_actions),
    ]
    .into_any()
}

fn compute_layout(scenario: &LoadedScenario, graph: &Neighborhood) -> GraphLayout {
    let trace_count = graph
        .nodes
        .iter()
        .filter(|node| node.is_on_trace)
        .map(|node| node.column + 1)
        .max()
        .unwrap_or(1);
    let nodes: Vec<LayoutNode> =
        graph.nodes.iter().map(|node| create_node(scenario, graph, node, trace_count)).collect();
    let create_edge = |edge: &NeighborhoodEdge| {
        let (source_node, target_node) = (&graph.nodes[edge.source], &graph.nodes[edge.target]);
        let is_on_shortest_path = target_node
            .violation_distance
            .is_some_and(|distance| source_node.violation_distance == Some(distance + 1));
        let emphasis = match edge.description {
            None => EdgeEmphasis::Dimmed,
            Some(_) if target_node.row <= source_node.row => EdgeEmphasis::Hidden,
            Some(_) if is_on_shortest_path && !graph.are_distances_to_probes => {
                EdgeEmphasis::ShortestPath
            }
            Some(_) => EdgeEmphasis::Plain,
        };
        let (source, target) = (&nodes[edge.source], &nodes[edge.target]);
        let path = match target_node.row <= source_node.row {
            true if graph.trace_nodes.ends_with(&[edge.source, edge.target]) => {
                format_closing_edge_path(source, target)
            }
            is_back_edge => format_edge_path(source, target, is_back_edge),
        };
        let label =
            edge.description.iter().cloned().chain(describe_violations(scenario, &edge.violations));
        LayoutEdge {
            from: edge.source,
            to: edge.target,
            label: label.collect::<Vec<_>>().join(" "),
            violations: edge.violations.clone(),
            emphasis,
            path,
            step_names: Vec::new(),
        }
    };
    let size = nodes.iter().fold(MIN_SIZE, |(width, height), node| {
        (
            width.max(node.center.0 + node.half_size.0 + MARGIN),
            height.max(node.center.1 + node.half_size.1 + MARGIN),
        )
    });
    let trace = std::iter::repeat_n(None, graph.first_index)
        .chain(graph.trace_nodes.iter().copied().map(Some))
        .collect();
    let omissions = "Only the states around one trace are included.".to_owned();
    GraphLayout {
        edges: graph.edges.iter().map(create_edge).collect(),
        nodes,
        trace_nodes: trace,
        size,
        omissions,
    }
}

fn create_node(
    scenario: &LoadedScenario,
    graph: &Neighborhood,
    node: &NeighborhoodNode,
    trace_count: usize,
) -> LayoutNode {
    let (status_class, sign) = get_state_style(scenario, node.consistency, &node.violations);
    let (column, y) =
        (node.column as f64, MARGIN + PILL_SIZE.1 / 2.0 + node.row as f64 * ROW_HEIGHT);
    let violation_distance = node.violation_distance.filter(|step_count| *step_count > 0);
    // Dots wrap after `DOTS_PER_LINE` columns. After three lines, a new block starts to the right.
    let (line, block) = (node.column / DOTS_PER_LINE % 3, node.column / DOTS_PER_LINE / 3);
    let dot_column = (block * DOTS_PER_LINE + node.column % DOTS_PER_LINE) as f64
        + if line == 0 { 1.0 } else { 1.5 };
    let dot_center = (
        MARGIN + trace_count as f64 * PILL_COLUMN_WIDTH + dot_column * DOT_COLUMN_WIDTH,
        y + [0.0, 2.0, -2.0][line] * DOT_RADIUS,
    );
    let target_description =
        if graph.are_distances_to_probes { "reaching the probe" } else { "a violation" };
    let mut details = describe_violations(scenario, &node.violations);
    details.extend(violation_distance.map(|step_count| {
        format!("{} from {target_description}", format_count(step_count.into(), "step"))
    }));
    let is_marked_by_sign = status_class == "bad" && !node.violations.is_empty();
    let distance_mark =
        violation_distance.filter(|_| !is_marked_by_sign).map(|step_count| step_count.to_string());
    LayoutNode {
        label: format!("{sign} {}", node.group).trim().to_owned(),
        detail: details.join(". "),
        violations: node.violations.clone(),
        status_class,
        center: if node.is_on_trace {
            (MARGIN + PILL_SIZE.0 / 2.0 + column * PILL_COLUMN_WIDTH, y)
        } else {
            dot_center
        },
        half_size: if node.is_on_trace {
            (PILL_SIZE.0 / 2.0, PILL_SIZE.1 / 2.0)
        } else {
            (DOT_RADIUS, DOT_RADIUS)
        },
        mark: (!node.is_on_trace).then(|| distance_mark.unwrap_or_else(|| sign.to_owned())),
        is_square: !node.is_on_trace && node.consistency == Unrecoverable,
        target: Some(GraphTarget::TracePosition(node.position.clone())),
    }
}

/// Formats the SVG path of the cycle-closing edge from `source_node` to `target_node`. The path is
/// routed through the left margin, which has no other edges.
fn format_closing_edge_path(source_node: &LayoutNode, target_node: &LayoutNode) -> String {
    let (x, source_y, target_y) = (
        source_node.center.0 - source_node.half_size.0,
        source_node.center.1,
        target_node.center.1,
    );
    format!("M{x} {source_y}q-11 0 -11 -8V{}q0 -8 9 -8m-4 -4l4 4l-4 4", target_y + 8.0)
}

fn format_edge_path(
    source_node: &LayoutNode,
    target_node: &LayoutNode,
    is_back_edge: bool,
) -> String {
    let ((x0, y0), (x1, y1)) = (source_node.center, target_node.center);
    let (start, end, curvature) =
        (y0 + source_node.half_size.1, y1 - target_node.half_size.1, ROW_HEIGHT / 3.0);
    match (source_node.mark.is_none(), target_node.mark.is_none()) {
        _ if is_back_edge => {
            let (source_x, target_x) = (x0 + source_node.half_size.0, x1 + target_node.half_size.0);
            format!(
                "M{source_x} {y0}C{} {y0} {} {y1} {target_x} {y1}",
                source_x + 20.0,
                target_x + 20.0
            )
        }
        // The edges from `source_node` share a horizontal segment at `shared_y`, to avoid
        // crossings.
        (true, false) => {
            let (source_x, shared_y) = (x0 + PILL_SIZE.0 / 2.0 - 22.0, y0 + ROW_HEIGHT / 2.0);
            format!(
                "M{source_x} {start}Q{source_x} {shared_y} {} {shared_y}H{}Q{x1} {shared_y} {x1} {}V{end}",
                source_x + 10.0,
                x1 - 8.0,
                shared_y + 8.0
            )
        }
        (true, true) => format!(
            "M{x0} {start}C{x0} {} {x1} {} {x1} {end}m-3 -5l3 5l3 -5",
            start + curvature,
            end - curvature
        ),
        _ => {
            format!("M{x0} {start}C{x0} {} {x1} {} {x1} {end}", start + curvature, end - curvature)
        }
    }
}

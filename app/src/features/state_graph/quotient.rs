//! The quotient graph: the explored states, partitioned by the group name that the view assigns.

use std::sync::Arc;

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::frame::Frame;
use explorer_schema::graph::{GraphTarget, QuotientGraph, QuotientNode};
use indexmap::IndexSet;
use leptos::prelude::*;

use super::layers::render_svg_layers;
use super::layout::{EdgeEmphasis, GraphLayout, LayoutEdge, LayoutNode, Point};
use super::loader::GraphLoader;
use super::node_card::{go_to_target, render_legend_entry, render_node_card, render_target_button};
use super::viewport::GraphViewport;
use super::violations::{ViolationSummary, render_violation_keys, summarize_violations};
use crate::components::elements::{render_group, render_reactive};
use crate::components::format::{format_number, format_state_count};
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::get_violation_style;
use crate::state::{RouteState, ScenarioState, TraceState};

const NODE_HALF_SIZE: Point = (51.0, 16.0);
const COLUMN_WIDTH: f64 = 107.0;
const ROW_HEIGHT: f64 = 66.0;
const MAX_STEP_NAMES: usize = 4;
const MARGIN: f64 = 28.0;
const MIN_SIZE: Point = (4.0 * COLUMN_WIDTH + 16.0, 440.0);

pub fn render_quotient_graph(
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    viewport: GraphViewport,
    loader: GraphLoader,
) -> AnyView {
    Effect::new(move || {
        let layout = loader.quotient_graph.get().and_then(|quotient_graph| {
            let scenario = scenario_state.loaded_scenario.get()?;
            trace_state
                .with_trace(|trace| compute_layout(&scenario, &quotient_graph, &trace.frames))
        });
        viewport.layout.set(Arc::new(
            layout.unwrap_or(GraphLayout { size: MIN_SIZE, ..GraphLayout::default() }),
        ));
    });
    let on_select = Callback::new(move |node: usize| {
        viewport.layout.get().nodes[node]
            .target
            .clone()
            .into_iter()
            .for_each(|target| go_to_target(route_state, trace_state, target))
    });
    let render_actions = move |node: usize| {
        let render_button =
            |(scenario, quotient_graph): (Arc<LoadedScenario>, Arc<QuotientGraph>)| {
                let summary =
                    summarize_violations(&scenario, &quotient_graph.groups.get(node)?.summary)?;
                let is_probe = summary.kind == ViolationKind::Success;
                let label =
                    if is_probe { "Reach the probe here" } else { "Shortest violation here" };
                Some(render_target_button(route_state, trace_state, label, summary.first_target))
            };
        scenario_state
            .loaded_scenario
            .get()
            .zip(loader.quotient_graph.get())
            .and_then(render_button)
            .into_iter()
            .collect()
    };
    let label = "States grouped by what the phones show. Arrows move, and Enter takes the shortest run there.";
    let content = (
        render_svg_layers(trace_state, viewport, None.into()),
        render_reactive(move || Some(render_step_names(&viewport.layout.read()))),
    )
        .into_any();
    let legend = [
        render_legend_entry("good", "nothing found"),
        render_legend_entry("warn", "≠ some disagree"),
        scenario_state
            .loaded_scenario
            .get()
            .map(|scenario| render_violation_keys(&scenario, "round"))
            .into_any(),
        " Click for the shortest run there.".into_any(),
    ];
    [
        viewport.render_viewport(label, on_select, None, content),
        render_group("legend", legend),
        render_node_card(trace_state, viewport, None.into(), render_actions),
    ]
    .into_any()
}

fn compute_layout(
    scenario: &LoadedScenario,
    quotient_graph: &QuotientGraph,
    frames: &[Frame],
) -> GraphLayout {
    let last_column = quotient_graph.groups.iter().map(|group| group.column).max().unwrap_or(0);
    let left = (MIN_SIZE.0 - last_column as f64 * COLUMN_WIDTH) / 2.0;
    let create_node = |QuotientNode { name, summary, row, column, .. }: &QuotientNode| {
        let (status_class, signs) = match summarize_violations(scenario, summary) {
            Some(ViolationSummary { kind, count, .. }) => {
                let (class, sign, _) = get_violation_style(kind);
                (class, format!(", {}\u{a0}{sign}", format_number(count.into())))
            }
            None if summary.inconsistent_count > 0 => ("warn", "\u{a0}≠".to_owned()),
            None => (if summary.state_count == 0 { "plain" } else { "good" }, String::new()),
        };
        let violations = summary.violations.iter().flat_map(|violation| &violation.names);
        LayoutNode {
            label: name.clone(),
            detail: if summary.state_count == 0 {
                "not surveyed".into()
            } else {
                format_state_count(summary.state_count.into()) + &signs
            },
            status_class,
            violations: IndexSet::<&String>::from_iter(violations).into_iter().cloned().collect(),
            center: (left + *column as f64 * COLUMN_WIDTH, MARGIN + *row as f64 * ROW_HEIGHT),
            half_size: NODE_HALF_SIZE,
            target: summary.first_state.map(GraphTarget::GraphState),
            ..LayoutNode::default()
        }
    };
    let nodes: Vec<LayoutNode> = quotient_graph.groups.iter().map(create_node).collect();
    let create_edge = |from: usize, to: usize, step_names: Vec<String>, is_tree_edge: bool| {
        let (start, end) = (nodes[from].center, nodes[to].center);
        let is_adjacent = end.1 - start.1 == ROW_HEIGHT && (end.0 - start.0).abs() <= COLUMN_WIDTH;
        let emphasis = if is_tree_edge {
            EdgeEmphasis::Plain
        } else if is_adjacent {
            EdgeEmphasis::Dimmed
        } else {
            EdgeEmphasis::Hidden
        };
        LayoutEdge {
            from,
            to,
            label: step_names.join("; "),
            step_names,
            emphasis,
            path: format_arrow_path(start, end),
            ..LayoutEdge::default()
        }
    };
    let mut edges: Vec<LayoutEdge> = quotient_graph
        .edges
        .iter()
        .map(|edge| create_edge(edge.source, edge.target, edge.steps.clone(), edge.is_tree_edge))
        .collect();
    let trace: Vec<Option<usize>> = frames
        .iter()
        .map(|frame| quotient_graph.groups.iter().position(|group| group.name == frame.group))
        .collect();
    // Moves each trace step to the front of its edge's `step_names`, and adds the edge if `edges`
    // lacks it.
    for (pair, step) in trace.windows(2).zip(frames.iter().filter_map(|frame| frame.step.as_ref()))
    {
        let Some((from, to)) = pair[0].zip(pair[1]).filter(|(from, to)| from != to) else {
            continue;
        };
        let name = step.format_name();
        match edges.iter_mut().find(|edge| (edge.from, edge.to) == (from, to)) {
            Some(edge) => {
                edge.step_names.retain(|other_name| *other_name != name);
                edge.step_names.insert(0, name);
                edge.step_names.truncate(MAX_STEP_NAMES);
                edge.label = edge.step_names.join("; ");
            }
            None => edges.push(create_edge(from, to, vec![name], false)),
        }
    }
    let height = nodes.iter().map(|node| node.center.1 + MARGIN).fold(MIN_SIZE.1, f64::max);
    GraphLayout {
        nodes,
        edges,
        trace_nodes: trace,
        size: (MIN_SIZE.0, height),
        ..GraphLayout::default()
    }
}

/// Formats the SVG path of an arrow from the node at `(x0, y0)` to the node at `(x1, y1)`. The
/// arrow starts at the source's bottom if `y1 > y0`, and at its top otherwise.
fn format_arrow_path((x0, y0): Point, (x1, y1): Point) -> String {
    let (exit_direction, entry_direction) = match y1.total_cmp(&y0) {
        std::cmp::Ordering::Greater => (1.0, -1.0),
        std::cmp::Ordering::Less => (-1.0, 1.0),
        std::cmp::Ordering::Equal => (-1.0, -1.0),
    };
    let x_offset = if exit_direction < 0.0 { 14.0 } else { 0.0 };
    let (x0, x1, start, end) = (
        x0 + x_offset,
        x1 + x_offset,
        y0 + exit_direction * NODE_HALF_SIZE.1,
        y1 + entry_direction * (NODE_HALF_SIZE.1 + 1.0),
    );
    let curvature = ((end - start).abs() / 2.0).max(18.0);
    let (arrowhead_dy, control_points) = (
        entry_direction * 5.0,
        format!(
            "{x0} {} {x1} {}",
            start + exit_direction * curvature,
            end + entry_direction * curvature
        ),
    );
    format!(
        "M{x0} {start}C{control_points} {x1} {end}m-3 {arrowhead_dy}l3 {}l3 {arrowhead_dy}",
        -arrowhead_dy
    )
}

/// Renders the step name of each vertical trace edge between adjacent rows of `layout`. Labels on
/// other edges would overlap.
fn render_step_names(layout: &GraphLayout) -> AnyView {
    let render_name = |edge: &LayoutEdge| {
        let ((x0, y0), (x1, y1)) = (layout.nodes[edge.from].center, layout.nodes[edge.to].center);
        let name = edge.step_names.first().filter(|_| (x0, y0 + ROW_HEIGHT) == (x1, y1))?;
        Some(view! {
            <text class="step-name" x=x0 + 5.0 y=y0 + ROW_HEIGHT / 2.0 + 3.0>
                {name.to_owned()}
            </text>
        })
    };
    layout.list_trace_edges(usize::MAX).into_iter().map(render_name).collect_view().into_any()
}

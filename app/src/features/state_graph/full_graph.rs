//! Renders all states by BFS depth, or a histogram of states per depth above `MAX_STATES` states.

use std::sync::Arc;

use explorer_schema::graph::{FullGraph, GraphTarget, StateEdge, StateSummary};
use explorer_schema::protocol::BuildFullGraph;
use leptos::prelude::*;

use super::canvas::render_canvas;
use super::layers::render_highlights;
use super::layout::{GraphLayout, LayoutEdge, LayoutNode, Point};
use super::loader::GraphLoader;
use super::node_card::{go_to_target, render_legend_entry, render_node_card, render_target_button};
use super::viewport::GraphViewport;
use super::violations::{describe_violations, render_violation_keys, summarize_violations};
use crate::components::elements::{render_button, render_group, render_reactive};
use crate::components::format::{format_count, format_number, format_state_count};
use crate::platform::tasks::spawn_reactive_task;
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::get_violation_style;
use crate::stage::style::find_most_severe_violation_kind;
use crate::state::{RouteState, ScenarioState, TraceState};

const MAX_STATES: usize = 20_000;
const MAX_LEVELS: usize = 200;
const SIZE: Point = (400.0, 460.0);
const MARGIN: f64 = 16.0;

pub fn render_full_graph(
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    viewport: GraphViewport,
    loader: GraphLoader,
) -> AnyView {
    let shows_first_levels = RwSignal::new(false);
    let is_too_large = Memo::new(move |_| {
        loader.quotient_graph.get().is_some_and(|graph| graph.coverage.state_count > MAX_STATES)
    });
    // Above `MAX_STATES`, the layout is updated only when the expansion stops.
    let capped_state_count = Memo::new(move |_| {
        loader.quotient_graph.get().map(|graph| graph.coverage.state_count.min(MAX_STATES + 1))
    });
    spawn_reactive_task(move || {
        loader.final_state_count.track();
        let scenario = trace_state
            .get_replayed_trace()
            .and(capped_state_count.get())
            .and(scenario_state.loaded_scenario.get())?;
        Some(async move {
            if let Ok(states) =
                trace_state.send_request(BuildFullGraph { max_states: MAX_STATES }).await
            {
                viewport.layout.set(Arc::new(compute_layout(&scenario, &states)));
            }
        })
    });
    viewport.layout.set(Arc::new(GraphLayout { size: SIZE, ..GraphLayout::default() }));
    render_reactive(move || {
        let scenario = scenario_state.loaded_scenario.get()?;
        let get_omissions = move || viewport.layout.read().omissions.clone();
        let render_mode_button = move |label| {
            render_button("link", label, move || shows_first_levels.set(!shows_first_levels.get()))
        };
        if is_too_large.get() && !shows_first_levels.get() {
            let description = view! {
                <p class="legend">
                    "There are too many states to draw. Choose a depth for a run that long. "
                    {render_mode_button("Draw the first depths")}
                </p>
                <p class="legend omissions">"The exports are of those first depths. " {get_omissions}</p>
            };
            let histogram = render_reactive(move || {
                Some(render_levels(
                    route_state,
                    trace_state,
                    &scenario,
                    &loader.quotient_graph.get()?.levels,
                ))
            });
            return Some(render_group("levels", [description.into_any(), histogram]));
        }
        let on_select = Callback::new(move |node: usize| {
            if let Some(target) = viewport.layout.get().nodes[node].target.clone() {
                go_to_target(route_state, trace_state, target);
            }
        });
        let label = "Every state, by depth. Arrows move, and Enter takes the shortest run there.";
        let highlights = view! {
            <g class="non-scaling">
                <path class="edge violating" d=move || viewport.layout.read().list_violating_paths() />
                {render_highlights(trace_state, viewport, None.into())}
            </g>
        }
        .into_any();
        let overflow_notice = is_too_large
            .get()
            .then(|| (get_omissions, " ", render_mode_button("Count them all")).into_any());
        let legend = [
            render_legend_entry("good", "fine"),
            render_legend_entry("warn", "a disagreement"),
            render_violation_keys(&scenario, "square"),
            overflow_notice.into_any(),
        ];
        let graph_view =
            viewport.render_viewport(label, on_select, Some(render_canvas(viewport)), highlights);
        Some(
            [
                graph_view,
                render_group("legend", legend),
                render_node_card(trace_state, viewport, None.into(), |_| Vec::new()),
            ]
            .into_any(),
        )
    })
}

/// Computes the layout of `states`. Each BFS depth is a horizontal band, filled in column-major
/// order so that sibling nodes are adjacent.
fn compute_layout(scenario: &LoadedScenario, states: &FullGraph) -> GraphLayout {
    let depth_count = states.nodes.last().map_or(0, |node| node.depth + 1);
    let level_height = ((SIZE.1 - 2.0 * MARGIN) / depth_count.max(1) as f64).clamp(6.0, 70.0);
    let (width, mut nodes) = (SIZE.0 - 2.0 * MARGIN, Vec::new());
    let describe_set = |names: &Vec<String>| {
        let style = find_most_severe_violation_kind(scenario, names).map(get_violation_style);
        (style.map(|(class, ..)| class), describe_violations(scenario, names).join(". "))
    };
    let set_descriptions: Vec<_> = states.violation_sets.iter().map(describe_set).collect();
    for level in states.nodes.chunk_by(|left_node, right_node| left_node.depth == right_node.depth)
    {
        let node_count = level.len();
        let row_count =
            ((node_count as f64 * level_height * 0.6 / width).sqrt().round() as usize).max(1);
        let column_spacing = (width / node_count.div_ceil(row_count) as f64).min(28.0);
        let left = (SIZE.0 - column_spacing * (node_count.div_ceil(row_count) as f64 - 1.0)) / 2.0;
        let radius = (column_spacing.min(level_height * 0.6 / row_count as f64) * 0.38).min(4.5);
        nodes.extend(level.iter().enumerate().map(|(index, node)| {
            let (violation_class, detail) = &set_descriptions[usize::from(node.violation_set)];
            let group = &states.groups[usize::from(node.group)];
            let row =
                node.depth as f64 + 0.6 * ((index % row_count) as f64 + 0.5) / row_count as f64;
            LayoutNode {
                label: format!("State {} at step {}: {group}", node.id + 1, node.depth + 1),
                detail: detail.clone(),
                status_class: violation_class.unwrap_or(if node.is_inconsistent {
                    "warn"
                } else {
                    "good"
                }),
                violations: states.violation_sets[usize::from(node.violation_set)].clone(),
                center: (
                    left + (index / row_count) as f64 * column_spacing,
                    MARGIN + level_height * row,
                ),
                half_size: (radius, radius),
                mark: Some(String::new()),
                is_square: violation_class.is_some(),
                target: Some(GraphTarget::GraphState(node.id)),
            }
        }));
    }
    let create_edge = |&(from, to, action, violation_set): &StateEdge| {
        let (_, description) = &set_descriptions[usize::from(violation_set)];
        let label = format!("{} {description}", states.actions[action]).trim_end().to_owned();
        let violations = states.violation_sets[usize::from(violation_set)].clone();
        LayoutEdge { from, to, label, violations, ..LayoutEdge::default() }
    };
    GraphLayout {
        nodes,
        edges: states.edges.iter().map(create_edge).collect(),
        trace_nodes: states.trace.clone(),
        size: (SIZE.0, SIZE.1.max(2.0 * MARGIN + level_height * depth_count as f64)),
        omissions: describe_omissions(states),
    }
}

fn describe_omissions(states: &FullGraph) -> String {
    if states.omitted_state_count == 0 {
        return String::new();
    }
    format!(
        "This graph has {} of the states: all up to step {}, the run, and shortest runs to violations. \
         It leaves out {} and {}.",
        format_number(states.nodes.len() as u64),
        states.complete_depth,
        format_state_count(states.omitted_state_count as u64),
        format_count(states.omitted_violation_count as u64, "violation"),
    )
}

fn render_levels(
    route_state: RouteState,
    trace_state: TraceState,
    scenario: &LoadedScenario,
    levels: &[StateSummary],
) -> AnyView {
    let max_state_count =
        f64::from(levels.iter().map(|level| level.state_count).max().unwrap_or(1));
    let render_level = |(depth, level): (usize, &StateSummary)| {
        let render_bar = |class: &'static str, states: u32| view! { <span class=class style=format!("width: {}%", f64::from(states) / max_state_count * 100.0)></span> };
        let first_target = level.first_state.map(GraphTarget::GraphState);
        let violation_button = summarize_violations(scenario, level).map(|summary| {
            let (class, sign, _) = get_violation_style(summary.kind);
            let label = format!("{sign} {}", format_number(summary.count.into()));
            render_group(
                class,
                [render_target_button(route_state, trace_state, &label, summary.first_target)],
            )
        });
        view! {
            <div class="level" class:current=move || trace_state.cursor.get() == depth>
                <button on:click=move |_| {
                    first_target
                        .iter()
                        .for_each(|target| go_to_target(route_state, trace_state, target.clone()))
                }>
                    <b>{format!("Step {}", depth + 1)}</b>
                    <span class="bar">
                        {render_bar("good", level.state_count - level.inconsistent_count)}
                        {render_bar("warn", level.inconsistent_count)}
                    </span>
                    <span>{format_number(level.state_count.into())}</span>
                </button>
                {violation_button}
            </div>
        }
    };
    let stride = levels.len().div_ceil(MAX_LEVELS).max(1);
    let legend = render_group(
        "legend",
        [render_legend_entry("good", "fine"), render_legend_entry("warn", "a disagreement")],
    );
    (levels.iter().enumerate().step_by(stride).map(render_level).collect_view(), legend).into_any()
}

//! Defines `GraphLayout`, a graph with coordinates, which each zoom level computes for the viewport
//! and the exports. The serialized field names are the keys of the released JSON export.

use explorer_schema::graph::GraphTarget;
use explorer_schema::trace::TraceLoop;
use leptos::prelude::*;
use serde::Serialize;

pub type Point = (f64, f64);

#[derive(Default, Serialize)]
pub struct GraphLayout {
    pub nodes: Vec<LayoutNode>,
    pub edges: Vec<LayoutEdge>,
    /// The node index of each state of the trace, if the graph includes that state.
    #[serde(rename = "run")]
    pub trace_nodes: Vec<Option<usize>>,
    #[serde(skip)]
    pub size: Point,
    /// Describes which explored states the layout omits.
    #[serde(skip)]
    pub omissions: String,
}

#[derive(Default, Serialize)]
pub struct LayoutNode {
    pub label: String,
    pub detail: String,
    /// The CSS class: `plain`, `good`, `warn` or `bad`.
    #[serde(rename = "tone")]
    pub status_class: &'static str,
    /// The names of the invariants and properties that the node's states violate.
    pub violations: Vec<String>,
    #[serde(skip)]
    pub center: Point,
    #[serde(skip)]
    pub half_size: Point,
    /// If set, the node is a dot that shows this text instead of `label`.
    #[serde(skip)]
    pub mark: Option<String>,
    /// Whether the node is a square, which indicates the highest severity without relying on color.
    #[serde(skip)]
    pub is_square: bool,
    #[serde(skip)]
    pub target: Option<GraphTarget>,
}

#[derive(Default, Serialize)]
pub struct LayoutEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// The names of the action properties that the step violates.
    pub violations: Vec<String>,
    #[serde(skip)]
    pub emphasis: EdgeEmphasis,
    /// The steps that `label` lists, for an edge of the quotient graph.
    #[serde(skip)]
    pub step_names: Vec<String>,
    /// The SVG path, or empty for a straight line.
    #[serde(skip)]
    pub path: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum EdgeEmphasis {
    /// The edge is drawn only if it is on the trace, or an endpoint is hovered or selected.
    Hidden,
    #[default]
    Dimmed,
    Plain,
    /// The edge is on a shortest path to a violation.
    ShortestPath,
}

impl GraphLayout {
    fn get_edge_path(&self, edge: &LayoutEdge) -> String {
        let ((x0, y0), (x1, y1)) = (self.nodes[edge.from].center, self.nodes[edge.to].center);
        if edge.path.is_empty() {
            format!("M{x0:.1} {y0:.1}L{x1:.1} {y1:.1}")
        } else {
            edge.path.clone()
        }
    }

    pub fn join_edge_paths(&self, predicate: impl Fn(&LayoutEdge) -> bool) -> String {
        self.edges
            .iter()
            .filter(|edge| predicate(edge))
            .map(|edge| self.get_edge_path(edge))
            .collect()
    }

    /// Returns the edges between consecutive `trace_nodes`, up to the state at `last_index`.
    pub fn list_trace_edges(&self, last_index: usize) -> Vec<&LayoutEdge> {
        let pairs =
            self.trace_nodes[..self.trace_nodes.len().min(last_index.saturating_add(1))].windows(2);
        let steps: Vec<(usize, usize)> = pairs.filter_map(|pair| pair[0].zip(pair[1])).collect();
        self.edges.iter().filter(|edge| steps.contains(&(edge.from, edge.to))).collect()
    }

    pub fn join_trace_paths(&self, last_index: usize) -> String {
        self.list_trace_edges(last_index).into_iter().map(|edge| self.get_edge_path(edge)).collect()
    }

    /// Returns the SVG path of the edges of `trace_loop` that are in this layout. A loop whose
    /// states all map to one node is drawn as an arc beside that node.
    pub fn join_loop_paths(&self, trace_loop: TraceLoop, state_count: usize) -> String {
        let start_index = match trace_loop {
            TraceLoop::Cycle { start_index } => start_index,
            TraceLoop::Stuttering => state_count.saturating_sub(1),
        };
        let loop_nodes = self.trace_nodes.get(start_index..).unwrap_or_default();
        if let [Some(node), other_nodes @ ..] = loop_nodes
            && start_index + loop_nodes.len() == state_count
            && other_nodes.iter().all(|other_node| *other_node == Some(*node))
        {
            let LayoutNode { center: (x, y), half_size: (half_width, _), .. } = self.nodes[*node];
            return format!("M{} {}c-15 9 -15 -21 0 -12", x - half_width - 1.0, y + 6.0);
        }
        let steps = Vec::from_iter(loop_nodes.windows(2).filter_map(|pair| pair[0].zip(pair[1])));
        self.join_edge_paths(|edge| steps.contains(&(edge.from, edge.to)))
    }

    pub fn render_edges(&self) -> AnyView {
        let render_layer =
            |class: &'static str, path: String| view! { <path class=class d=path /> };
        let join_by_emphasis = |emphasis| self.join_edge_paths(|edge| edge.emphasis == emphasis);
        [
            render_layer("edge dimmed", join_by_emphasis(EdgeEmphasis::Dimmed)),
            render_layer("edge", join_by_emphasis(EdgeEmphasis::Plain)),
            render_layer("edge shortest-path", join_by_emphasis(EdgeEmphasis::ShortestPath)),
            render_layer("edge full-trace", self.join_trace_paths(usize::MAX)),
            render_layer("edge violating", self.list_violating_paths()),
        ]
        .into_any()
    }

    pub fn list_violating_paths(&self) -> String {
        self.join_edge_paths(|edge| !edge.violations.is_empty())
    }

    pub fn render_nodes(&self) -> AnyView {
        self.nodes.iter().map(LayoutNode::render_node).collect_view().into_any()
    }
}

impl LayoutNode {
    fn render_node(&self) -> AnyView {
        let ((x, y), (half_width, half_height)) = (self.center, self.half_size);
        let render_text = |class: &'static str, y: f64, text: String, characters_per_unit: f64| {
            let max_characters = (characters_per_unit * half_width) as usize;
            // Font widths vary, so `textLength` is set if `text` exceeds 7/8 of `max_characters`.
            let needs_scaling =
                self.mark.is_none() && text.chars().count() * 8 > max_characters * 7;
            let truncated_text = if text.chars().count() > max_characters {
                text.chars().take(max_characters - 1).chain(['…']).collect()
            } else {
                text
            };
            view! {
                <text
                    class=class
                    y=y
                    textLength=needs_scaling.then_some(2.0 * half_width - 10.0)
                    lengthAdjust="spacingAndGlyphs"
                >
                    {truncated_text}
                </text>
            }
        };
        let texts = match (&self.mark, self.detail.is_empty() || half_height < 15.0) {
            (Some(mark), _) => vec![render_text("mark", 2.4, mark.clone(), 2.0)],
            (None, true) => vec![render_text("", 3.8, self.label.clone(), 0.36)],
            (None, false) => vec![
                render_text("", -1.5, self.label.clone(), 0.38),
                render_text("detail", 10.5, self.detail.clone(), 0.44),
            ],
        };
        view! {
            <g
                class=format!("node {}", self.status_class)
                class:pill=self.mark.is_none()
                transform=format!("translate({x:.1} {y:.1})")
            >
                {leptos::svg::title().child(format!("{}\n{}", self.label, self.detail))}
                <rect
                    x=-half_width
                    y=-half_height
                    width=2.0 * half_width
                    height=2.0 * half_height
                    rx=if self.is_square { 0.5 } else { half_height.min(13.0) }
                />
                {texts}
            </g>
        }
        .into_any()
    }

    pub fn render_outline(&self, class: &'static str) -> AnyView {
        let ((x, y), (half_width, half_height)) =
            (self.center, (self.half_size.0 + 2.0, self.half_size.1 + 2.0));
        view! {
            <rect
                class=class
                x=x - half_width
                y=y - half_height
                width=2.0 * half_width
                height=2.0 * half_height
                rx=half_height.min(15.0)
            />
        }
        .into_any()
    }

    /// Returns the distance from `(x, y)` to the node's bounding box, or 0 for a point inside the
    /// box.
    pub fn get_distance(&self, (x, y): Point) -> f64 {
        ((x - self.center.0).abs() - self.half_size.0)
            .max(0.0)
            .hypot(((y - self.center.1).abs() - self.half_size.1).max(0.0))
    }
}

//! The state graph at each zoom level: quotient graph, neighborhood and full graph.
//!
//! A state ID is the state's index in breadth-first order. Layouts use rows and columns, which the
//! page converts to pixels.

use serde::{Deserialize, Serialize};

use crate::frame::{ConsistencyStatus, Frame};
use crate::trace::TracePosition;

/// The bounds at which the expansion of the state graph stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExplorationLimit {
    /// The maximum trace length, in states.
    pub max_depth: Option<usize>,
    pub max_states: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QuotientGraph {
    pub groups: Vec<QuotientNode>,
    pub edges: Vec<QuotientEdge>,
    pub levels: Vec<StateSummary>,
    pub coverage: Coverage,
    /// The config's properties that have a liveness conjunct. The graphs do not show liveness
    /// violations.
    pub liveness_properties: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub state_count: usize,
    /// The graph contains every trace of up to `depth` states.
    pub depth: usize,
    /// Whether the graph contains every reachable state.
    pub is_complete: bool,
    pub is_growing: bool,
}

/// Statistics of a group or a level of the state graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateSummary {
    pub state_count: u32,
    pub inconsistent_count: u32,
    /// The smallest ID among the summarized states, which identifies a state of minimum depth.
    pub first_state: Option<u32>,
    /// Counts the violating states, and the violating steps into the summarized states.
    pub violations: Vec<ViolationCount>,
}

/// The states or steps that violate exactly the invariants or properties in `names`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViolationCount {
    pub names: Vec<String>,
    pub count: u32,
    pub first: GraphTarget,
    pub violation_set: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QuotientNode {
    pub name: String,
    pub summary: StateSummary,
    /// The number of groups merged into this node if it is the overflow node, and 0 otherwise.
    pub folded_group_count: usize,
    pub row: usize,
    /// The node's column index, in `0..4`.
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotientEdge {
    pub source: usize,
    pub target: usize,
    pub steps: Vec<String>,
    /// Whether the breadth-first search first reached `target` through this edge.
    pub is_tree_edge: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Neighborhood {
    pub nodes: Vec<NeighborhoodNode>,
    pub edges: Vec<NeighborhoodEdge>,
    /// The trace index of the first state in `trace_nodes`.
    pub first_index: usize,
    /// The index in `nodes` of each trace state in the requested `index_range`. The first and last
    /// states of a cycle share a node if both are in that range.
    pub trace_nodes: Vec<usize>,
    /// Whether `violation_distance` measures the distance to a violation of a reachability probe,
    /// which is the case if no other invariant or property is violated.
    pub are_distances_to_probes: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NeighborhoodNode {
    /// The name of the state's group.
    pub group: String,
    pub consistency: ConsistencyStatus,
    /// The names of the invariants that the state violates, and of the properties that the incoming
    /// step violates.
    pub violations: Vec<String>,
    /// The length of a shortest path to a violation, within the explored graph.
    pub violation_distance: Option<u32>,
    pub position: TracePosition,
    /// Whether the state is on the original trace (column 0) or on the branch (column 1).
    pub is_on_trace: bool,
    pub row: usize,
    /// The 0-based column index. Nodes with `is_on_trace` false are numbered separately.
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NeighborhoodEdge {
    pub source: usize,
    pub target: usize,
    /// The description of the step. `Some` only for the edges of trace states and expanded states.
    pub description: Option<String>,
    /// The action properties that the step violates.
    pub violations: Vec<String>,
}

/// The first levels of the state graph, plus the active trace and shortest paths to violations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FullGraph {
    /// The states, in breadth-first order.
    pub nodes: Vec<StateNode>,
    pub edges: Vec<StateEdge>,
    /// The group names that `StateNode::group` indexes. `actions` and `violation_sets` are the
    /// lookup tables for the other indices in `nodes` and `edges`.
    pub groups: Vec<String>,
    pub actions: Vec<String>,
    pub violation_sets: Vec<Vec<String>>,
    /// The index in `nodes` of each state of the active trace, or `None` for an unexplored state.
    pub trace: Vec<Option<usize>>,
    /// The number of breadth-first levels whose states are all in `nodes`.
    pub complete_depth: usize,
    pub omitted_state_count: usize,
    /// The number of violating states and steps that `nodes` and `edges` omit.
    pub omitted_violation_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateNode {
    /// The state's index in the breadth-first order of the explored state graph.
    pub id: u32,
    pub depth: usize,
    pub group: u16,
    pub is_inconsistent: bool,
    pub violation_set: u16,
}

/// An edge as `(source, target, action, violation_set)`: two indices into `nodes`, one into
/// `actions` and one into `violation_sets`. A tuple reduces the size of the worker's message.
pub type StateEdge = (usize, usize, usize, u16);

/// A reference to a state that is displayed in a graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphTarget {
    TracePosition(TracePosition),
    /// The state with this ID.
    GraphState(u32),
    /// The target state of the edge `(source ID, target ID)`, reached through that edge.
    GraphEdge(u32, u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatePreview {
    /// The previewed position. For a [`GraphTarget::GraphState`], the last position of a shortest
    /// trace to that state.
    pub position: TracePosition,
    pub frame: Frame,
}

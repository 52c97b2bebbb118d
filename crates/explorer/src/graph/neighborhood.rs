//! Builds the neighborhood of the active trace: the subgraph of the trace states and their
//! successors.
//!
//! The layout is layered: a successor is one row below its source. An off-trace state inherits the
//! column of an off-trace predecessor, so the targets of an action that stays enabled share a
//! column.

use std::ops::Range;

use checker_core::model::{State, TraceStep};
use explorer_schema::graph::{Neighborhood, NeighborhoodEdge, NeighborhoodNode};
use explorer_schema::trace::{TraceLoop, TracePosition};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;

use crate::Explorer;

const MAX_SUCCESSORS: usize = 60;
const MAX_PREDECESSORS: usize = 12;

#[derive(Default)]
struct NeighborhoodBuilder {
    /// The graph under construction. The weight of an edge is the description of its step.
    graph: DiGraph<(NeighborhoodNode, TraceStep), Option<String>>,
    nodes_by_state: FxHashMap<State, NodeIndex>,
    /// The `(row, column)` of each node that is not on a trace.
    occupied_cells: FxHashSet<(usize, usize)>,
    /// The number of leading nodes of `graph` whose columns are assigned.
    laid_out_count: usize,
}

impl Explorer {
    /// Returns the neighborhood of the trace states in `window`. Adds the successors and the
    /// predecessors of each of `expanded_positions`, without moving any other node. `probe_names`
    /// are the invariants whose violation shows that a desired state is reachable.
    pub fn get_neighborhood(
        &mut self,
        window: Range<usize>,
        expanded_positions: &[TracePosition],
        probe_names: &[String],
    ) -> Result<Neighborhood, Diagnostic> {
        self.state_graph.iter_mut().for_each(|graph| graph.update_distances(probe_names));
        self.with_diagnostic(|explorer| explorer.build_neighborhood(window, expanded_positions))
    }

    fn build_neighborhood(
        &mut self,
        window: Range<usize>,
        expanded_positions: &[TracePosition],
    ) -> Result<Neighborhood> {
        let distances = self.state_graph.as_ref().and_then(|graph| graph.distances.as_ref());
        let are_distances_to_probes = distances.is_some_and(|distances| distances.are_to_probes);
        let mut builder = NeighborhoodBuilder::default();
        let trace_nodes = self.add_traces(&mut builder, &window)?;
        for (index, node) in trace_nodes.iter().enumerate() {
            // The first node of a cycle occurs twice in `trace_nodes`, and is expanded only once.
            if !trace_nodes[..index].contains(node) {
                self.add_successors(&mut builder, *node, trace_nodes.get(index + 1).copied())?;
            }
        }
        self.add_off_trace_edges(&mut builder, &trace_nodes);
        builder.assign_columns();
        for position in expanded_positions {
            let mut nodes = builder.graph.node_indices();
            if let Some(node) = nodes.find(|node| builder.graph[*node].0.position == *position) {
                self.add_successors(&mut builder, node, None)?;
                self.add_predecessors(&mut builder, node)?;
                builder.assign_columns();
            }
        }
        let edges = builder.graph.edge_references().map(|edge| NeighborhoodEdge {
            source: edge.source().index(),
            target: edge.target().index(),
            description: edge.weight().clone(),
            violations: self.model.list_violated_properties(
                Some(builder.get_state(edge.source())),
                builder.get_state(edge.target()),
            ),
        });
        Ok(Neighborhood {
            nodes: builder.graph.node_weights().map(|(node, _)| node.clone()).collect(),
            edges: edges.collect(),
            first_index: window.start,
            are_distances_to_probes,
            trace_nodes: trace_nodes.iter().map(|node| node.index()).collect(),
        })
    }

    /// Adds the states of the original trace and of the branch whose indices are in `window` to
    /// `builder`. Returns the nodes of the displayed trace.
    fn add_traces(
        &mut self,
        builder: &mut NeighborhoodBuilder,
        window: &Range<usize>,
    ) -> Result<Vec<NodeIndex>> {
        let mut traces = vec![(self.trace.original_steps.clone(), None)];
        if self.trace.branch.is_some() {
            traces.push((self.trace.displayed_steps.clone(), self.trace.branch.clone()));
        }
        let mut trace_nodes: Vec<NodeIndex> = Vec::new();
        for (steps, branch) in traces {
            let start = branch.as_ref().map_or(0, |branch| branch.prefix_length).max(window.start);
            let column = usize::from(branch.is_some());
            trace_nodes.truncate(start - window.start);
            for (index, step) in steps.iter().enumerate().take(window.end).skip(start) {
                let source = steps[..index].last();
                let loop_start_node = match self.trace.original_loop {
                    Some(TraceLoop::Cycle { start_index })
                        if branch.is_none() && index + 1 == steps.len() =>
                    {
                        start_index.checked_sub(window.start).and_then(|row| trace_nodes.get(row))
                    }
                    _ => None,
                };
                let node = match loop_start_node {
                    Some(node) => *node,
                    None => {
                        let position = TracePosition { branch: branch.clone(), step: index + 1 };
                        let node = self.create_node(step, position, index - window.start)?;
                        let violations =
                            self.list_violations(source.map(|step| &step.state), &step.state);
                        let node =
                            NeighborhoodNode { violations, is_on_trace: true, column, ..node };
                        builder.add_node(node, step)
                    }
                };
                if let Some((source_node, source)) = trace_nodes.last().zip(source) {
                    let description = self.describe_step(source, step)?.description.0;
                    builder.graph.add_edge(*source_node, node, Some(description));
                }
                trace_nodes.push(node);
            }
        }
        Ok(trace_nodes)
    }

    /// Adds the successors of `source_node` to `builder`. A state can occur twice in a trace, so
    /// `next_trace_node` takes precedence over any other node with the same state.
    fn add_successors(
        &mut self,
        builder: &mut NeighborhoodBuilder,
        source_node: NodeIndex,
        next_trace_node: Option<NodeIndex>,
    ) -> Result<()> {
        let (NeighborhoodNode { position, row, .. }, source) = builder.graph[source_node].clone();
        let mut target_nodes = FxHashSet::default();
        for (step_name, target) in self.list_named_steps(Some(&source)).unwrap_or_default() {
            let existing_node = next_trace_node
                .filter(|node| *builder.get_state(*node) == target.state)
                .or(builder.nodes_by_state.get(&target.state).copied());
            let target_node = match existing_node {
                Some(node) => node,
                None if target_nodes.len() >= MAX_SUCCESSORS => continue,
                None => {
                    let violations = self.list_violations(Some(&source.state), &target.state);
                    let node =
                        self.create_node(&target, position.with_step(&step_name), row + 1)?;
                    builder.add_node(NeighborhoodNode { violations, ..node }, &target)
                }
            };
            if target_nodes.insert(target_node) {
                let description = self.describe_step(&source, &target)?.description.0;
                builder.graph.update_edge(source_node, target_node, Some(description));
            }
        }
        Ok(())
    }

    /// Adds the predecessors of `target_node` that are in the explored state graph.
    fn add_predecessors(
        &mut self,
        builder: &mut NeighborhoodBuilder,
        target_node: NodeIndex,
    ) -> Result<()> {
        let (NeighborhoodNode { row, .. }, target) = builder.graph[target_node].clone();
        let target_id = self.find_graph_state_id(&target.state);
        let source_ids = self
            .state_graph
            .as_ref()
            .zip(target_id)
            .map(|(graph, id)| graph.structure.list_predecessors(id));
        for source_id in source_ids.into_iter().flatten().take(MAX_PREDECESSORS) {
            let source = TraceStep { action: None, state: self.get_graph_state(source_id)? };
            let source_node = match builder.nodes_by_state.get(&source.state) {
                Some(node) => *node,
                None => {
                    let position = self.locate_graph_state(source_id)?;
                    let node = self.create_node(&source, position, row.saturating_sub(1))?;
                    builder.add_node(node, &source)
                }
            };
            let path = self.model.label_path(vec![source.state.clone(), target.state.clone()]);
            if let Some(step) = path.last() {
                let description = self.describe_step(&source, step)?.description.0;
                builder.graph.update_edge(source_node, target_node, Some(description));
            }
        }
        Ok(())
    }

    /// Adds the edges from each node outside `trace_nodes` to existing nodes in the next row.
    fn add_off_trace_edges(
        &mut self,
        builder: &mut NeighborhoodBuilder,
        trace_nodes: &[NodeIndex],
    ) {
        for source in builder.graph.node_indices().filter(|node| !trace_nodes.contains(node)) {
            // An action can fail to evaluate in a state that the check never expanded. The error is
            // ignored here, and is reported when the user executes the failing step.
            for step in self.model.get_successors(builder.get_state(source)).unwrap_or_default() {
                if let Some(&target) = builder.nodes_by_state.get(&step.state)
                    && builder.get_row(target) == builder.get_row(source) + 1
                    && !builder.graph.contains_edge(source, target)
                {
                    builder.graph.add_edge(source, target, None);
                }
            }
        }
    }

    fn create_node(
        &mut self,
        step: &TraceStep,
        position: TracePosition,
        row: usize,
    ) -> Result<NeighborhoodNode> {
        let state_id = self.find_graph_state_id(&step.state);
        Ok(NeighborhoodNode {
            group: self.get_group_name(&step.state)?,
            consistency: self.get_consistency(&step.state)?,
            violations: self.model.list_violated_invariants(&step.state),
            violation_distance: (self.state_graph.as_ref().zip(state_id))
                .and_then(|(graph, id)| graph.get_violation_distance(id)),
            position,
            is_on_trace: false,
            row,
            column: 0,
        })
    }
}

impl NeighborhoodBuilder {
    fn add_node(&mut self, node: NeighborhoodNode, step: &TraceStep) -> NodeIndex {
        let index = self.graph.add_node((node, step.clone()));
        self.nodes_by_state.insert(step.state.clone(), index);
        index
    }

    fn get_state(&self, node: NodeIndex) -> &State {
        &self.graph[node].1.state
    }

    fn get_row(&self, node: NodeIndex) -> usize {
        self.graph[node].0.row
    }

    /// Assigns a column to each off-trace node that was added since the last call: the column of an
    /// off-trace predecessor if that cell is unoccupied, or else the row's first unoccupied column.
    fn assign_columns(&mut self) {
        let first_new_index = std::mem::replace(&mut self.laid_out_count, self.graph.node_count());
        let new_nodes = self.graph.node_indices().skip(first_new_index);
        let off_trace_nodes: Vec<_> =
            new_nodes.filter(|node| !self.graph[*node].0.is_on_trace).collect();
        let rows: Vec<_> = off_trace_nodes
            .chunk_by(|left, right| self.get_row(*left) == self.get_row(*right))
            .collect();
        for row_nodes in rows {
            let (row, mut unassigned_nodes) = (self.get_row(row_nodes[0]), Vec::new());
            for &node in row_nodes {
                let inherited_column = (self.graph.neighbors_directed(node, Incoming))
                    .map(|predecessor| &self.graph[predecessor].0)
                    .filter(|predecessor| !predecessor.is_on_trace)
                    .map(|predecessor| predecessor.column)
                    .find(|column| self.occupied_cells.insert((row, *column)));
                match inherited_column {
                    Some(column) => self.graph[node].0.column = column,
                    None => unassigned_nodes.push(node),
                }
            }
            for node in unassigned_nodes {
                let free_column = (0..).find(|column| self.occupied_cells.insert((row, *column)));
                self.graph[node].0.column = free_column.unwrap_or(0);
            }
        }
    }
}

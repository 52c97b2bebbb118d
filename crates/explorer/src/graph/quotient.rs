//! Builds the quotient of the state graph by the view's groups, and a summary of each level.
//!
//! Nodes are laid out in discovery order, so a node's row and column are stable during expansion.

use checker_core::model::TraceStep;
use explorer_schema::graph::{
    Coverage, ExplorationLimit, GraphTarget, QuotientEdge, QuotientGraph, QuotientNode,
    StateSummary, ViolationCount,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;

use super::state_graph::{AnnotatedGraph, NodeAttributes};
use crate::Explorer;

/// The maximum number of groups with separate nodes. Additional groups are merged into one overflow
/// node, unless they occur in the active trace.
const MAX_GROUP_NODES: usize = 60;
const COLUMN_COUNT: usize = 4;
const MAX_STEP_NAMES_PER_EDGE: usize = 4;

impl Explorer {
    /// Returns the quotient graph of the explored states. Each group of the active trace has a
    /// node, even if the group has no explored state. `limit` determines `coverage.is_growing`.
    pub fn build_quotient_graph(
        &mut self,
        limit: ExplorationLimit,
    ) -> Result<QuotientGraph, Diagnostic> {
        let Some(graph) = &self.state_graph else { return Ok(QuotientGraph::default()) };
        let trace_groups: IndexSet<&String> =
            self.frames.iter().map(|frame| &frame.group).collect();
        let (mut nodes, node_indices) = create_nodes(graph, &trace_groups);
        let levels = summarize_states(graph, &mut nodes, &node_indices);
        let coverage = Coverage {
            state_count: graph.annotations.nodes.len(),
            depth: graph.structure.level_ends.len(),
            is_complete: graph.structure.is_complete(),
            is_growing: graph.can_expand(limit),
        };
        self.with_diagnostic(|explorer| {
            let edges = explorer.build_quotient_edges(&nodes, &node_indices)?;
            let original_steps = &explorer.trace.original_steps;
            let prefix = original_steps[..original_steps.len().min(MAX_GROUP_NODES)].to_vec();
            let mut first_column: IndexSet<String> = (prefix.iter())
                .map(|step| explorer.get_group_name(&step.state))
                .collect::<Result<_>>()?;
            first_column.retain(|name| nodes.iter().any(|node| node.name == *name));
            assign_cells(&mut nodes, &edges, &first_column);
            let liveness_properties = explorer.model.liveness_property_names().to_vec();
            Ok(QuotientGraph { groups: nodes, edges, levels, coverage, liveness_properties })
        })
    }

    /// Returns the edges between `nodes`. `node_indices` maps each group of the state graph to its
    /// index in `nodes`.
    fn build_quotient_edges(
        &mut self,
        nodes: &[QuotientNode],
        node_indices: &[usize],
    ) -> Result<Vec<QuotientEdge>> {
        let group_edges = self.state_graph.iter().flat_map(|graph| &graph.annotations.group_edges);
        let group_edges: Vec<_> = group_edges.map(|(groups, states)| (*groups, *states)).collect();
        let mut edges: IndexMap<(usize, usize), QuotientEdge> = IndexMap::new();
        for (edge_index, ((source_group, target_group, _), (_, target_id))) in
            group_edges.into_iter().enumerate()
        {
            let source = node_indices[usize::from(source_group)];
            let target = node_indices[usize::from(target_group)];
            if source == target {
                continue;
            }
            let new_edge = QuotientEdge { source, target, steps: Vec::new(), is_tree_edge: false };
            let edge = edges.entry((source, target)).or_insert(new_edge);
            edge.is_tree_edge |= nodes[target].summary.first_state == Some(target_id);
            if edge.steps.len() < MAX_STEP_NAMES_PER_EDGE {
                let name = self.get_group_edge_name(edge_index)?;
                edge.steps.extend((!edge.steps.contains(&name)).then_some(name));
            }
        }
        Ok(edges.into_values().collect())
    }

    /// Returns the step name of the group edge at `edge_index`, and caches the name in
    /// `group_edge_names`.
    fn get_group_edge_name(&mut self, edge_index: usize) -> Result<String> {
        let Some(graph) = &mut self.state_graph else { return Ok(String::new()) };
        graph.group_edge_names.resize(graph.annotations.group_edges.len(), String::new());
        let cached_name = graph.group_edge_names[edge_index].clone();
        let Some((&(.., action), &(source_id, target_id))) =
            graph.annotations.group_edges.get_index(edge_index).filter(|_| cached_name.is_empty())
        else {
            return Ok(cached_name);
        };
        let source = TraceStep { action: None, state: self.get_graph_state(source_id)? };
        let target = TraceStep { action: Some(action), state: self.get_graph_state(target_id)? };
        let name = self.describe_step(&source, &target)?.format_name();
        if let Some(graph) = &mut self.state_graph {
            graph.group_edge_names[edge_index].clone_from(&name);
        }
        Ok(name)
    }
}

/// Returns the quotient nodes for the groups of `graph` and for `trace_groups`, and a table that
/// maps each group index of `graph` to a node index.
fn create_nodes(
    graph: &AnnotatedGraph,
    trace_groups: &IndexSet<&String>,
) -> (Vec<QuotientNode>, Vec<usize>) {
    let create_node =
        |name: &String| QuotientNode { name: name.clone(), ..QuotientNode::default() };
    let trace_groups = &trace_groups[..trace_groups.len().min(MAX_GROUP_NODES)];
    let has_node = |(index, name): &(usize, &String)| {
        *index < MAX_GROUP_NODES || trace_groups.iter().any(|group| group == name)
    };
    let listed_groups = graph.annotations.groups.iter().enumerate().filter(has_node);
    let mut nodes: Vec<QuotientNode> = listed_groups.map(|(_, name)| create_node(name)).collect();
    let folded_group_count = graph.annotations.groups.len() - nodes.len();
    let unexplored_groups =
        trace_groups.iter().copied().filter(|name| !graph.annotations.groups.contains(*name));
    nodes.extend(unexplored_groups.map(create_node));
    let find_node_index =
        |name: &String| nodes.iter().position(|node| node.name == *name).unwrap_or(nodes.len());
    let node_indices = graph.annotations.groups.iter().map(find_node_index).collect();
    nodes.extend((folded_group_count > 0).then(|| QuotientNode {
        name: format!("{folded_group_count} more groups"),
        folded_group_count,
        ..QuotientNode::default()
    }));
    (nodes, node_indices)
}

/// Sets the `summary` of each of `nodes`, and returns a summary of each breadth-first level of
/// `graph`. `node_indices` maps a group index to an index in `nodes`.
fn summarize_states(
    graph: &AnnotatedGraph,
    nodes: &mut [QuotientNode],
    node_indices: &[usize],
) -> Vec<StateSummary> {
    let get_node_index =
        |id: u32| node_indices[usize::from(graph.annotations.nodes[id as usize].group)];
    let level_count =
        graph.structure.get_depth(graph.annotations.nodes.len().saturating_sub(1) as u32) + 1;
    let (mut levels, mut level) = (vec![StateSummary::default(); level_count], 0);
    for id in 0..graph.annotations.nodes.len() as u32 {
        level += usize::from(graph.structure.level_ends.get(level) == Some(&(id as usize)));
        add_state(&mut levels[level], graph, id);
        add_state(&mut nodes[get_node_index(id)].summary, graph, id);
    }
    for step in &graph.annotations.violating_steps {
        let level = graph.structure.get_depth(step.source) + 1;
        levels.resize(levels.len().max(level + 1), StateSummary::default());
        for summary in [&mut levels[level], &mut nodes[get_node_index(step.target)].summary] {
            let target = GraphTarget::GraphEdge(step.source, step.target);
            add_violation(summary, graph, step.violation_set, target);
        }
    }
    levels
}

fn add_state(summary: &mut StateSummary, graph: &AnnotatedGraph, id: u32) {
    let NodeAttributes { is_inconsistent, violation_set, .. } =
        graph.annotations.nodes[id as usize];
    summary.state_count += 1;
    summary.inconsistent_count += u32::from(is_inconsistent);
    summary.first_state.get_or_insert(id);
    if violation_set != 0 {
        add_violation(summary, graph, violation_set, GraphTarget::GraphState(id));
    }
}

fn add_violation(
    summary: &mut StateSummary,
    graph: &AnnotatedGraph,
    violation_set: u16,
    target: GraphTarget,
) {
    match summary.violations.iter_mut().find(|entry| entry.violation_set == violation_set) {
        Some(entry) => entry.count += 1,
        None => {
            let names = graph.annotations.violation_sets[usize::from(violation_set)].clone();
            summary.violations.push(ViolationCount {
                names,
                count: 1,
                first: target,
                violation_set,
            });
        }
    }
}

/// Assigns the groups named in `first_column` to consecutive rows of column 0. Assigns each other
/// node to the nearest free cell below its parent in the breadth-first tree.
fn assign_cells(
    nodes: &mut [QuotientNode],
    edges: &[QuotientEdge],
    first_column: &IndexSet<String>,
) {
    let (mut occupied_cells, mut unassigned_indices) = (FxHashSet::default(), Vec::new());
    for (index, node) in nodes.iter_mut().enumerate() {
        match first_column.get_index_of(&node.name) {
            Some(row) => {
                node.row = row;
                occupied_cells.insert((row, 0));
            }
            None => unassigned_indices.push(index),
        }
    }
    for index in unassigned_indices {
        let tree_edge = edges.iter().find(|edge| edge.is_tree_edge && edge.target == index);
        let tree_edge = tree_edge.filter(|_| nodes[index].folded_group_count == 0);
        let (first_row, preferred_column) = match tree_edge.map(|edge| &nodes[edge.source]) {
            Some(parent) => (parent.row + 1, parent.column),
            None => (occupied_cells.iter().map(|(row, _)| row + 1).max().unwrap_or(0), 1),
        };
        let mut columns: [usize; COLUMN_COUNT] = std::array::from_fn(|column| column);
        columns.sort_by_key(|column| column.abs_diff(preferred_column));
        let mut cells = (first_row..).flat_map(|row| columns.map(|column| (row, column)));
        (nodes[index].row, nodes[index].column) =
            cells.find(|cell| occupied_cells.insert(*cell)).unwrap_or_default();
    }
}

//! Builds the full graph: a bounded subgraph of the state graph, with one node for each state.

use std::collections::{BTreeSet, HashSet};

use explorer_schema::graph::{FullGraph, StateNode};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::state_graph::{AnnotatedGraph, NodeAttributes};
use crate::Explorer;

/// Optional paths to violations may add up to `max_states / VIOLATION_PATH_DIVISOR` states to the
/// full graph.
const VIOLATION_PATH_DIVISOR: usize = 10;

impl Explorer {
    /// Builds the full graph from the leading breadth-first levels that contain at most
    /// `max_states` states in total, plus the active trace and shortest paths to violations.
    pub fn build_full_graph(&mut self, max_states: usize) -> FullGraph {
        let trace_steps = self.trace.displayed_steps.clone();
        let trace: Vec<_> =
            trace_steps.iter().map(|step| self.find_graph_state_id(&step.state)).collect();
        let Some(graph) = &mut self.state_graph else { return FullGraph::default() };
        let complete_depth = graph.structure.level_ends.partition_point(|end| *end <= max_states);
        let complete_count =
            graph.structure.level_ends[..complete_depth].last().copied().unwrap_or(0);
        let mut ids: BTreeSet<u32> = (0..complete_count as u32).collect();
        add_violation_paths(graph, &mut ids, complete_count + max_states / VIOLATION_PATH_DIVISOR);
        ids.extend(trace.iter().flatten());
        let ids = IndexSet::<u32>::from_iter(ids);

        let step_violations: FxHashMap<(u32, u32), u16> =
            (graph.annotations.violating_steps.iter())
                .filter(|step| ids.contains(&step.source) && ids.contains(&step.target))
                .map(|step| ((step.source, step.target), step.violation_set))
                .collect();
        let mut edges = Vec::new();
        for (source, id) in ids.iter().enumerate() {
            let mut seen_targets = HashSet::new();
            for (action, target_id) in graph.list_labeled_edges(*id) {
                let violation_set = step_violations.get(&(*id, target_id)).copied().unwrap_or(0);
                let is_shown =
                    (target_id != *id || violation_set != 0) && seen_targets.insert(target_id);
                let target = ids.get_index_of(&target_id).filter(|_| is_shown);
                edges.extend(target.map(|target| (source, target, action, violation_set)));
            }
        }
        let create_node = |id: &u32| {
            let NodeAttributes { group, is_inconsistent, violation_set, .. } =
                graph.annotations.nodes[*id as usize];
            StateNode {
                id: *id,
                depth: graph.structure.get_depth(*id),
                group,
                is_inconsistent,
                violation_set,
            }
        };
        let omitted_violating_count =
            graph.list_violating_states().filter(|id| !ids.contains(id)).count();
        let actions = &self.model.compiled_model.actions;
        FullGraph {
            nodes: ids.iter().map(create_node).collect(),
            edges,
            groups: graph.annotations.groups.iter().cloned().collect(),
            actions: actions.iter().map(|action| action.label.to_string()).collect(),
            violation_sets: graph.annotations.violation_sets.iter().cloned().collect(),
            trace: trace.into_iter().map(|id| ids.get_index_of(&id?)).collect(),
            complete_depth,
            omitted_state_count: graph.annotations.nodes.len() - ids.len(),
            omitted_violation_count: omitted_violating_count
                + graph.annotations.violating_steps.len()
                - step_violations.len(),
        }
    }
}

/// Adds to `ids` the nodes of a shortest path in `graph` to the first violation of each violation
/// set. Adds paths to the other violations while `ids.len()` is less than `max_count`.
fn add_violation_paths(graph: &AnnotatedGraph, ids: &mut BTreeSet<u32>, max_count: usize) {
    let get_violation_set = |id: u32| graph.annotations.nodes[id as usize].violation_set;
    let states = graph.list_violating_states().map(|id| (id, id, get_violation_set(id)));
    let steps = graph.annotations.violating_steps.iter();
    let mut seen_sets = HashSet::new();
    for (source, target, set) in
        states.chain(steps.map(|step| (step.source, step.target, step.violation_set)))
    {
        if seen_sets.insert(set) || ids.len() < max_count {
            ids.extend(graph.structure.list_ancestors(source).chain([target]));
        }
    }
}

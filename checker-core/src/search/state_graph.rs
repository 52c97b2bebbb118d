//! An explicit state graph, built incrementally by breadth-first search.
//!
//! Nodes are numbered in discovery order, so each level is a range of ids and parent links give
//! shortest paths. Edges are stored in compressed sparse row (CSR) form, without their actions.
//!
//! A [`GraphVisitor`] selects the transitions to add, and attaches custom data to nodes and edges.
//! If the visitor adds a transition that the constraints exclude, a new target becomes an *excluded
//! node*, which is never expanded. An allowed transition to the same state creates a second node,
//! so that no path from an initial state continues through an excluded node.

use std::ops::Range;

use super::state_buffer::StateBuffer;
use super::state_set::StateSet;
use super::transition_system::TransitionSystem;

pub type NodeId = u32;

const NO_NODE: NodeId = NodeId::MAX;

/// A generated transition, or an initial state.
pub struct Transition<'a> {
    /// `None` for an initial state.
    pub source: Option<NodeId>,
    /// The action index, or 0 for an initial state.
    pub action: usize,
    pub target_state: &'a [u64],
    /// The node of `target_state`, or `None` if the graph has no such node yet.
    pub existing_target: Option<NodeId>,
    pub satisfies_constraints: bool,
}

/// The callbacks of a [`StateGraph`]'s expansion. An error aborts the expansion.
pub trait GraphVisitor<S: TransitionSystem> {
    type Error;

    /// Handles a `failure` of the transition system. If the result is `Ok`, the states generated
    /// before `failure` are still visited, and a constraint whose evaluation failed counts as
    /// false.
    fn handle_failure(&mut self, failure: S::Failure) -> Result<(), Self::Error>;

    /// Returns whether to add `transition` to `graph`. If an added transition has no
    /// `existing_target`, the target state gets the node id `graph.node_count()`.
    fn visit_transition(
        &mut self,
        system: &mut S,
        graph: &StateGraph,
        transition: &Transition,
    ) -> Result<bool, Self::Error>;

    /// Notifies the visitor that `transition` has been added as `edge`, a `(source, target)` pair.
    fn visit_edge(
        &mut self,
        system: &mut S,
        graph: &StateGraph,
        edge: (NodeId, NodeId),
        transition: &Transition,
    ) -> Result<(), Self::Error>;

    /// Returns whether to generate the next block of initial states. Called after each block.
    fn needs_more_initial_states(&self, _graph: &StateGraph) -> bool {
        true
    }
}

#[derive(Default)]
pub struct StateGraph {
    states: StateSet,
    parents: Vec<NodeId>,
    is_excluded: Vec<bool>,
    /// The node count at the end of each fully discovered level.
    pub level_ends: Vec<usize>,
    edge_targets: Vec<NodeId>,
    /// The end offset of each expanded node's edges in `edge_targets`.
    edge_ends: Vec<u32>,
}

impl StateGraph {
    /// Adds the initial states of `system` as the first level. Must succeed once before
    /// [`Self::expand_nodes`] is called.
    pub fn add_initial_states<S: TransitionSystem, V: GraphVisitor<S>>(
        &mut self,
        system: &mut S,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let mut visitor_result = Ok(());
        let stream_result = system.stream_initial_states(0)(&mut |block, _| {
            system.sync_encoding();
            visitor_result = (0..block.len()).try_for_each(|index| {
                self.add_transition(system, visitor, None, 0, block.get(index))
            });
            visitor_result.is_err() || !visitor.needs_more_initial_states(self)
        });
        visitor_result?;
        stream_result.or_else(|failure| visitor.handle_failure(failure))?;
        self.level_ends.push(self.node_count());
        Ok(())
    }

    /// Expands up to `max_node_count` queued nodes, all of one level.
    pub fn expand_nodes<S: TransitionSystem, V: GraphVisitor<S>>(
        &mut self,
        system: &mut S,
        visitor: &mut V,
        max_node_count: usize,
    ) -> Result<(), V::Error> {
        let level_end = self.level_ends.last().copied().unwrap_or(0);
        let batch_start = self.edge_ends.len();
        let batch_end = level_end.min(batch_start + max_node_count);
        let (mut successors, mut origins) = (StateBuffer::default(), Vec::new());
        for source in (batch_start..batch_end).filter(|source| !self.is_excluded[*source]) {
            let record_origin = |action, count| origins.resize(count, (source as NodeId, action));
            system
                .generate_successors(self.states.get(source), &mut successors, record_origin)
                .or_else(|failure| visitor.handle_failure(failure))?;
        }
        self.states.prefetch_buckets(&successors);
        for (index, (source, action)) in origins.into_iter().enumerate() {
            self.add_transition(system, visitor, Some(source), action, successors.get(index))?;
        }
        self.edge_ends.resize(batch_end, self.edge_targets.len() as u32);
        if batch_end == level_end && !self.is_complete() {
            self.level_ends.push(self.node_count());
        }
        Ok(())
    }

    fn add_transition<S: TransitionSystem, V: GraphVisitor<S>>(
        &mut self,
        system: &mut S,
        visitor: &mut V,
        source: Option<NodeId>,
        action: usize,
        target_state: &[u64],
    ) -> Result<(), V::Error> {
        let satisfies_constraints = system
            .satisfies_constraints(target_state, source.map(|source| self.get_state(source)))
            .or_else(|failure| visitor.handle_failure(failure).map(|()| false))?;
        let existing_target = match satisfies_constraints {
            true => self.find_included_node(target_state),
            false => self.find_node(target_state),
        };
        let transition =
            Transition { source, action, target_state, existing_target, satisfies_constraints };
        if !visitor.visit_transition(system, self, &transition)? {
            return Ok(());
        }
        let target = existing_target.unwrap_or_else(|| {
            self.parents.push(source.unwrap_or(NO_NODE));
            self.is_excluded.push(!satisfies_constraints);
            self.states.push(target_state)
        });
        let Some(source) = source else { return Ok(()) };
        self.edge_ends.resize(source as usize, self.edge_targets.len() as u32);
        self.edge_targets.push(target);
        visitor.visit_edge(system, self, (source, target), &transition)
    }

    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    /// Returns whether every discovered node has been expanded.
    pub fn is_complete(&self) -> bool {
        self.edge_ends.len() == self.node_count()
    }

    #[inline]
    pub fn get_state(&self, id: NodeId) -> &[u64] {
        self.states.get(id as usize)
    }

    /// Returns the node of `state`. Prefers a node that is not excluded.
    pub fn find_node(&self, state: &[u64]) -> Option<NodeId> {
        self.find_included_node(state).or_else(|| self.states.find(state, |_| true))
    }

    #[inline]
    fn find_included_node(&self, state: &[u64]) -> Option<NodeId> {
        self.states.find(state, |id| !self.is_excluded[id])
    }

    /// Returns the number of edges on a shortest path from an initial state to `id`.
    pub fn get_depth(&self, id: NodeId) -> usize {
        self.level_ends.partition_point(|level_end| *level_end <= id as usize)
    }

    /// Returns the nodes of a shortest path from an initial state to `id`, in reverse order.
    pub fn list_ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let get_parent = |id: &NodeId| Some(self.parents[*id as usize]).filter(|id| *id != NO_NODE);
        std::iter::successors(Some(id), get_parent)
    }

    /// Returns the indices of the edges from `source`. Edges are numbered in insertion order.
    pub fn get_edge_range(&self, source: NodeId) -> Range<usize> {
        let get_end = |id: NodeId| {
            self.edge_ends.get(id as usize).map_or(self.edge_targets.len(), |end| *end as usize)
        };
        source.checked_sub(1).map_or(0, get_end)..get_end(source)
    }

    /// Returns the target of each edge from `source`. Parallel edges repeat their target.
    pub fn get_successors(&self, source: NodeId) -> &[NodeId] {
        &self.edge_targets[self.get_edge_range(source)]
    }

    /// Returns the distinct sources of the edges to `target`. Scans all edges.
    pub fn list_predecessors(&self, target: NodeId) -> Vec<NodeId> {
        let sources = 0..self.edge_ends.len() as NodeId;
        sources.filter(|source| self.get_successors(*source).contains(&target)).collect()
    }

    /// Returns the action and the target of each edge from `source`, by regenerating the successors
    /// with `system`. Ignores a failure of `system`, which the visitor has already handled.
    pub fn list_labeled_edges(
        &self,
        system: &mut impl TransitionSystem,
        source: NodeId,
    ) -> Vec<(usize, NodeId)> {
        let targets = self.get_successors(source);
        let (mut successors, mut actions) = (StateBuffer::default(), Vec::new());
        if !targets.is_empty() {
            let record_action = |action, count| actions.resize(count, action);
            system.generate_successors(self.get_state(source), &mut successors, record_action).ok();
        }
        let is_target = |id| targets.contains(&(id as NodeId));
        let find_target = |index| self.states.find(successors.get(index), is_target);
        let edges = actions.into_iter().enumerate();
        edges.filter_map(|(index, action)| Some((action, find_target(index)?))).collect()
    }

    /// Returns each node's distance to the nearest node in `seeds`, or `u32::MAX` if no seed is
    /// reachable, by breadth-first search over the reversed edges. `seeds` yields
    /// `(node, start distance)` pairs in ascending order of distance, and each distance must be 0
    /// or 1.
    pub fn measure_distances(&self, seeds: impl Iterator<Item = (NodeId, u32)>) -> Vec<u32> {
        let (mut distances, mut queue) = (vec![u32::MAX; self.node_count()], Vec::new());
        for (id, distance) in seeds {
            if distances[id as usize] == u32::MAX {
                distances[id as usize] = distance;
                queue.push(id);
            }
        }
        if queue.is_empty() {
            return distances;
        }
        // The incoming edges of each node form a linked list of (source, previous edge index).
        let mut list_heads = vec![u32::MAX; self.node_count()];
        let mut incoming_edges = Vec::with_capacity(self.edge_targets.len());
        for source in 0..self.edge_ends.len() as NodeId {
            for &target in self.get_successors(source) {
                incoming_edges.push((source, list_heads[target as usize]));
                list_heads[target as usize] = incoming_edges.len() as u32 - 1;
            }
        }
        let mut queue_index = 0;
        while let Some(&target) = queue.get(queue_index) {
            let mut edge_index = list_heads[target as usize];
            while let Some(&(source, previous_index)) = incoming_edges.get(edge_index as usize) {
                if distances[source as usize] == u32::MAX {
                    distances[source as usize] = distances[target as usize] + 1;
                    queue.push(source);
                }
                edge_index = previous_index;
            }
            queue_index += 1;
        }
        distances
    }

    pub fn get_memory_usage(&self) -> usize {
        let id_count =
            self.parents.capacity() + self.edge_targets.capacity() + self.edge_ends.capacity();
        self.states.get_memory_usage()
            + id_count * size_of::<NodeId>()
            + self.is_excluded.capacity()
    }
}

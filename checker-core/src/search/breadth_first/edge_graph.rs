//! The edges of a breadth-first search, in compressed sparse row (CSR) form.
//!
//! Nodes are numbered in discovery order, so the graph is the same for any thread count. The first
//! edge of each node is the stuttering self-loop. The remaining edges are distinct, sorted by
//! target, and exclude the transitions that violate a constraint.

use std::hint::black_box;
use std::ops::Range;

use super::chunk::{Chunk, EXCLUDED_ID};
use super::visited_set::{StateId, VisitedSet, get_shard_index};
use super::{BreadthFirstSearch, StatePath};
use crate::search::state_buffer::{hash_state, reserve_incrementally};
use crate::search::{CheckableSystem, NodeId};

/// The number of lookups whose cache lines are prefetched together.
const PREFETCH_BLOCK_SIZE: usize = 256;

/// The two steps of recording edges. They are function pointers, so that a program which never calls
/// [`BreadthFirstSearch::enable_edge_recording`] does not link them.
pub struct EdgeRecorder<F> {
    pub find_edge_targets: fn(&mut Chunk<F>, &VisitedSet),
    pub append_chunk: fn(&mut EdgeList, &Chunk<F>),
}

#[derive(Default)]
pub struct EdgeList {
    initial_count: usize,
    /// The id of each node's state in the visited set, indexed by `NodeId`.
    state_ids: Vec<StateId>,
    /// The node of each visited state, indexed by [`StateId`].
    node_ids: Vec<NodeId>,
    targets: Vec<NodeId>,
    /// The end offset of each expanded node's edges in `targets`.
    edge_ends: Vec<u32>,
    constrained_nodes: Vec<NodeId>,
}

impl<F> Chunk<F> {
    /// Looks up the id of each successor that was visited before, and stores all ids in `targets`.
    fn find_edge_targets(&mut self, visited_set: &VisitedSet) {
        self.targets.clear();
        let get_shard = |hash| &visited_set.shards[get_shard_index(hash)];
        let mut lookups = Vec::with_capacity(PREFETCH_BLOCK_SIZE);
        for block in self.candidates.chunks(PREFETCH_BLOCK_SIZE) {
            for candidate in block {
                let index = self.targets.len();
                if candidate.id == StateId::NONE
                    && !self.is_self_loop(index, candidate.parent_index as usize)
                {
                    lookups.push((index, hash_state(self.successors.get(index))));
                }
                self.targets.push(candidate.id);
            }
            let iter_hashes = || lookups.iter().map(|(_, hash)| (get_shard(*hash), *hash));
            black_box(
                iter_hashes().fold(0, |bits, (shard, hash)| bits ^ shard.prefetch_bucket(hash)),
            );
            black_box(iter_hashes().fold(0, |bits, (shard, hash)| {
                bits ^ shard.prefetch_state(shard.find_first_candidate(hash))
            }));
            for (index, hash) in lookups.drain(..) {
                self.targets[index] = get_shard(hash).find(self.successors.get(index), hash);
            }
        }
    }
}

impl EdgeList {
    /// Adds the new states of `chunk`, and the edges of the states that it has expanded.
    fn append_chunk<F>(&mut self, chunk: &Chunk<F>) {
        reserve_incrementally(&mut self.state_ids, chunk.new_states.len());
        for &id in &chunk.new_states {
            let missing_count = (id.0 as usize + 1).saturating_sub(self.node_ids.len());
            reserve_incrementally(&mut self.node_ids, missing_count);
            self.node_ids.resize(self.node_ids.len() + missing_count, 0);
            self.node_ids[id.0 as usize] = self.state_ids.len() as NodeId;
            self.state_ids.push(id);
        }
        if chunk.source_ids == [StateId::NONE] {
            self.initial_count = self.state_ids.len();
            return;
        }
        let get_node = |id: &StateId| self.node_ids.get(id.0 as usize).copied().unwrap_or(id.0);
        // Maps the ids in a separate pass, so that the cache misses overlap. `EXCLUDED_ID` and
        // `StateId::NONE` are unchanged.
        let mut target_nodes: Vec<NodeId> = chunk.targets.iter().map(get_node).collect();
        let mut start = 0;
        for parent in 0..chunk.source_ids.len() as u32 {
            let candidates = chunk.candidates[start..].iter();
            let end =
                start + candidates.take_while(|candidate| candidate.parent_index == parent).count();
            let (source, targets) = (self.edge_ends.len() as NodeId, &mut target_nodes[start..end]);
            targets.sort_unstable();
            reserve_incrementally(&mut self.targets, targets.len() + 1);
            self.targets.push(source);
            for duplicates in targets.chunk_by(NodeId::eq) {
                match StateId(duplicates[0]) {
                    EXCLUDED_ID => self.constrained_nodes.push(source),
                    StateId::NONE => {}
                    _ => self.targets.push(duplicates[0]),
                }
            }
            reserve_incrementally(&mut self.edge_ends, 1);
            self.edge_ends.push(self.targets.len() as u32);
            start = end;
        }
    }

    /// Returns the memory usage in bytes, or `u64::MAX / 2` if one more batch could overflow the
    /// edge indices. In WebAssembly, `targets` counts twice, because reallocation copies the
    /// vector.
    pub fn get_memory_usage(&self) -> u64 {
        if self.targets.len() > (u32::MAX / 4 * 3) as usize {
            return u64::MAX / 2;
        }
        let copy_count = if cfg!(target_family = "wasm") { 2 } else { 1 };
        let node_lists = [&self.node_ids, &self.edge_ends, &self.constrained_nodes];
        let id_count =
            self.state_ids.capacity() + node_lists.map(Vec::capacity).iter().sum::<usize>();
        4 * (id_count as u64 + copy_count * self.targets.capacity() as u64)
    }
}

/// The expanded states of a search and their edges. An edge may lead to an unexpanded node, whose
/// id is at least [`Self::node_count`].
#[derive(Clone, Copy)]
pub struct EdgeGraph<'a> {
    edges: &'a EdgeList,
    visited_set: &'a VisitedSet,
}

impl<S: CheckableSystem> BreadthFirstSearch<S> {
    /// Makes the search fill [`Self::get_graph`]. The search must not have started, and must have no
    /// reduction.
    pub fn enable_edge_recording(&mut self) {
        let (find_edge_targets, append_chunk) = (Chunk::find_edge_targets, EdgeList::append_chunk);
        self.edge_recorder = Some(EdgeRecorder { find_edge_targets, append_chunk });
    }

    pub fn get_graph(&self) -> EdgeGraph<'_> {
        EdgeGraph { edges: &self.edges, visited_set: &self.visited_set }
    }

    pub fn split_graph_and_system(&mut self) -> (EdgeGraph<'_>, &mut S) {
        (EdgeGraph { edges: &self.edges, visited_set: &self.visited_set }, &mut self.systems[0])
    }

    pub fn get_free_bytes(&self) -> u64 {
        self.memory_budget.saturating_sub(self.get_memory_usage())
    }
}

impl<'a> EdgeGraph<'a> {
    pub fn node_count(self) -> usize {
        self.edges.edge_ends.len()
    }

    pub fn edge_count(self) -> usize {
        self.edges.targets.len()
    }

    pub fn get_initial_nodes(self) -> Range<NodeId> {
        0..self.edges.initial_count.min(self.node_count()) as NodeId
    }

    /// Returns the source nodes of the transitions that a constraint excludes.
    pub fn get_constrained_nodes(self) -> &'a [NodeId] {
        &self.edges.constrained_nodes
    }

    #[inline]
    pub fn get_edge_range(self, source: NodeId) -> Range<u32> {
        let edge_ends = &self.edges.edge_ends;
        source.checked_sub(1).map_or(0, |node| edge_ends[node as usize])..edge_ends[source as usize]
    }

    #[inline]
    pub fn get_target(self, edge: u32) -> NodeId {
        self.edges.targets[edge as usize]
    }

    #[inline]
    pub fn get_state(self, node: NodeId) -> &'a [u64] {
        self.visited_set.get(self.edges.state_ids[node as usize])
    }

    /// Returns the states of a shortest path from an initial state to `node`.
    pub fn reconstruct_path(self, node: NodeId) -> StatePath {
        self.visited_set.reconstruct_path(self.edges.state_ids[node as usize])
    }
}

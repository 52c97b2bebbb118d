//! Builds a short fair cycle in a fair component, and reduces the resulting lasso.
//!
//! Finding a shortest fair cycle is NP-hard. This greedy algorithm starts with the shortest cycle,
//! and repeatedly extends the cycle to the nearest edge that satisfies an unsatisfied acceptance
//! condition.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use tla_syntax::error::Error;

use super::automaton::SubformulaSet;
use super::failure::LivenessResult;
use super::fair_components::{ComponentSearch, Region};
use super::product::{ProductEdge, ProductId};
use crate::search::NodeId;

/// A path from an initial state, without stuttering steps.
pub struct Lasso {
    pub nodes: Vec<NodeId>,
    /// The index in `nodes` of the last node's successor. `None` if every continuation of the path
    /// violates the property.
    pub loop_start: Option<usize>,
}

impl Lasso {
    pub fn from_prefix(mut nodes: Vec<NodeId>) -> Lasso {
        nodes.dedup();
        Lasso { nodes, loop_start: None }
    }

    /// Returns the shortest lasso that is stuttering-equivalent to `prefix` followed by infinite
    /// repetitions of `cycle`. `prefix` and `cycle` must end with the same node.
    fn from_cycle(mut prefix: Vec<NodeId>, cycle: Vec<NodeId>) -> Lasso {
        let mut cycle = Vec::from_iter(prefix.last().copied().into_iter().chain(cycle));
        cycle.dedup();
        cycle.truncate((cycle.len() - 1).max(1));
        let is_period =
            |period: &usize| cycle.chunks(*period).all(|chunk| chunk == &cycle[..*period]);
        cycle.truncate((1..cycle.len()).find(is_period).unwrap_or(cycle.len()));
        prefix.dedup();
        prefix.pop();
        let mut cycle = VecDeque::from(cycle);
        while prefix.pop_if(|node| Some(&*node) == cycle.back()).is_some() {
            cycle.rotate_right(1);
        }
        let loop_start = Some(prefix.len());
        prefix.extend(cycle);
        Lasso { nodes: prefix, loop_start }
    }

    /// Returns a sort key that orders finite counterexamples first, then lassos by prefix length
    /// and loop length.
    pub fn get_rank(&self) -> (Option<usize>, usize) {
        (self.loop_start, self.nodes.len())
    }
}

type EdgePredicate<'e, S> = &'e dyn Fn(&mut S, ProductEdge) -> LivenessResult<bool>;

impl ComponentSearch<'_, '_, '_> {
    /// Returns a lasso that enters the fair `component` at `entry`.
    pub fn build_lasso(&mut self, entry: ProductId, component: &Region) -> LivenessResult<Lasso> {
        let mut predecessors = FxHashMap::default();
        self.labels.budget.reserve_bytes(component.nodes.len() * 48)?;
        predecessors.extend(component.nodes.iter().map(|id| (*id, None)));
        let mut path = Vec::<ProductEdge>::new();
        loop {
            let end = path.last().map_or(entry, |edge| edge.target);
            let mut cycle = path.clone();
            if path.is_empty() || end != entry {
                let closes_cycle = |_: &mut Self, edge: ProductEdge| Ok(edge.target == entry);
                cycle.extend(self.find_shortest_path(
                    component,
                    &mut predecessors,
                    end,
                    &closes_cycle,
                )?);
            }
            let pending_eventualities = cycle
                .iter()
                .fold(!0, |set, edge| set & self.get_pending_eventualities(edge.target));
            let mut missing_responses = Vec::new();
            for pair in self.pairs.clone() {
                let (mut has_trigger, mut has_response) = (false, false);
                for &edge in &cycle {
                    has_trigger = has_trigger || self.evaluate_on_edge(&pair.trigger, edge)?;
                    has_response = has_response || self.evaluate_on_edge(&pair.response, edge)?;
                }
                missing_responses.extend((has_trigger && !has_response).then_some(&pair.response));
            }
            if pending_eventualities == 0 && missing_responses.is_empty() {
                let get_graph_node =
                    |edge: &ProductEdge| self.product.nodes[edge.target as usize].graph_node;
                let cycle = cycle.iter().map(get_graph_node).collect();
                return Ok(Lasso::from_cycle(self.product.reconstruct_path(entry), cycle));
            }
            let meets_condition = |search: &mut Self, edge: ProductEdge| {
                let mut is_met =
                    pending_eventualities & !search.get_pending_eventualities(edge.target) != 0;
                for response in &missing_responses {
                    is_met = is_met || search.evaluate_on_edge(response, edge)?;
                }
                Ok(is_met)
            };
            path.extend(self.find_shortest_path(
                component,
                &mut predecessors,
                end,
                &meets_condition,
            )?);
        }
    }

    fn get_pending_eventualities(&self, id: ProductId) -> SubformulaSet {
        self.product
            .automaton
            .get_pending_eventualities(self.product.nodes[id as usize].automaton_state)
    }

    /// Returns a shortest path in `component` from `start` whose last edge satisfies `is_goal`.
    /// `predecessors` maps each node of `component` to `None`, before and after the call.
    fn find_shortest_path(
        &mut self,
        component: &Region,
        predecessors: &mut FxHashMap<ProductId, Option<ProductEdge>>,
        start: ProductId,
        is_goal: EdgePredicate<Self>,
    ) -> LivenessResult<Vec<ProductEdge>> {
        let (mut queue, mut queue_index) = (vec![start], 0);
        while let Some(&source) = queue.get(queue_index) {
            let cursor = &mut self.product.create_cursor(source);
            while let Some(edge) =
                self.product.find_next_edge(cursor, |id| predecessors.contains_key(&id))
            {
                if self.is_removed(component, edge)? {
                    continue;
                }
                if is_goal(self, edge)? {
                    let edges =
                        std::iter::successors(Some(edge), |edge| predecessors[&edge.source]);
                    let mut path: Vec<_> = edges.collect();
                    path.reverse();
                    predecessors.extend(queue.into_iter().map(|id| (id, None)));
                    return Ok(path);
                }
                if edge.target != start && predecessors[&edge.target].is_none() {
                    predecessors.insert(edge.target, Some(edge));
                    queue.push(edge.target);
                }
            }
            queue_index += 1;
        }
        Err(Error::limit_error("A fair component has no fair cycle. This is a bug in Diverge.")
            .into())
    }
}

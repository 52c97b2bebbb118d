//! Finds the fair strongly connected components (SCCs) of a [`Product`]: the emptiness check for
//! Streett automata of Emerson and Lei, on Gabow's path-based SCC algorithm.
//!
//! If an SCC contains a Streett pair's trigger but not the pair's response, no fair cycle in the
//! SCC contains the trigger. The edges that satisfy the trigger are removed, and the remaining
//! subgraph is decomposed again. With `k` pairs, a node is visited at most `k + 1` times.

use super::failure::LivenessResult;
use super::labeled_graph::LabeledGraph;
use super::normal_form::StreettPair;
use super::product::{EdgeCursor, Product, ProductEdge, ProductId};
use crate::runtime::TemporalFormula;

/// `OUTSIDE` and `UNVISITED` mark a node that is not on the stack. Any other mark is an index into
/// the stack.
const OUTSIDE: u32 = u32::MAX;
const UNVISITED: u32 = u32::MAX - 1;

/// A subgraph of the product.
#[derive(Clone, Default)]
pub struct Region<'p> {
    pub nodes: Vec<ProductId>,
    /// The region excludes each edge that satisfies any predicate in this list.
    pub removed_triggers: Vec<&'p TemporalFormula>,
}

pub struct ComponentSearch<'s, 'a, 'p> {
    pub labels: &'s mut LabeledGraph<'a>,
    pub product: &'s Product<'a>,
    /// The Streett pairs, in move-to-front order: the pair that last rejected a component is likely
    /// to reject the next component.
    pub pairs: Vec<&'p StreettPair>,
    marks: Vec<u32>,
    stack: Vec<ProductId>,
    worklist: Vec<Region<'p>>,
    /// The lowest node id in any fair component found so far, and the component that contains the
    /// node.
    nearest_component: Option<(ProductId, Region<'p>)>,
}

impl<'s, 'a, 'p> ComponentSearch<'s, 'a, 'p> {
    pub fn new(
        labels: &'s mut LabeledGraph<'a>,
        product: &'s Product<'a>,
        pairs: &'p [StreettPair],
    ) -> Self {
        let (marks, stack, worklist, nearest_component) = Default::default();
        let pairs = pairs.iter().collect();
        ComponentSearch { labels, product, pairs, marks, stack, worklist, nearest_component }
    }

    /// Returns the lowest node id of a fair component, and the component. If `needs_nearest` is
    /// true, no fair cycle has a node with a lower id.
    pub fn find_fair_component(
        &mut self,
        needs_nearest: bool,
    ) -> LivenessResult<Option<(ProductId, Region<'p>)>> {
        let (product, mut region) = (self.product, Region::default());
        self.labels.budget.grow_list(&mut self.marks, product.nodes.len(), OUTSIDE)?;
        for (id, node) in (0..).zip(&product.nodes) {
            if !product.automaton.is_transient(node.automaton_state) {
                self.labels.budget.push_item(&mut region.nodes, id)?;
            }
        }
        let persistence_pairs =
            self.pairs.iter().filter(|pair| pair.response == TemporalFormula::FALSE);
        self.enqueue_region(region, persistence_pairs.map(|pair| &pair.trigger).collect())?;
        self.pairs.retain(|pair| pair.response != TemporalFormula::FALSE);
        let (mut cursors, mut root_indices) = (Vec::new(), Vec::new());
        while let Some(region) = self.worklist.pop() {
            region.nodes.iter().for_each(|id| self.marks[*id as usize] = UNVISITED);
            for &id in &region.nodes {
                if self.marks[id as usize] == UNVISITED {
                    self.visit_from(id, &region, &mut cursors, &mut root_indices)?;
                }
                if !needs_nearest && self.nearest_component.is_some() {
                    return Ok(self.nearest_component.take());
                }
            }
            self.labels.budget.0 += size_of_val(&region.nodes[..]) as u64;
        }
        Ok(self.nearest_component.take())
    }

    /// Enqueues `region` without the edges that satisfy one of `triggers`.
    fn enqueue_region(
        &mut self,
        mut region: Region<'p>,
        triggers: Vec<&'p TemporalFormula>,
    ) -> LivenessResult<()> {
        for trigger in triggers {
            if self.labels.contains_action(trigger) {
                region.removed_triggers.push(trigger);
                continue;
            }
            let mut retained_count = 0;
            for index in 0..region.nodes.len() {
                let id = region.nodes[index];
                let graph_node = self.product.nodes[id as usize].graph_node;
                region.nodes[retained_count] = id;
                retained_count +=
                    usize::from(!self.labels.evaluate_predicate(trigger, graph_node, 0)?);
            }
            region.nodes.truncate(retained_count);
        }
        self.worklist.push(region);
        Ok(())
    }

    /// Runs a depth-first search of `region` from `start`, and calls `examine_component` for each
    /// completed SCC. `root_indices` holds the stack index of the root of each incomplete SCC.
    fn visit_from(
        &mut self,
        start: ProductId,
        region: &Region<'p>,
        cursors: &mut Vec<EdgeCursor>,
        root_indices: &mut Vec<u32>,
    ) -> LivenessResult<()> {
        let mut next_id = Some(start);
        loop {
            if let Some(id) = next_id.take() {
                self.marks[id as usize] = self.stack.len() as u32;
                self.labels.budget.push_item(root_indices, self.stack.len() as u32)?;
                self.labels.budget.push_item(&mut self.stack, id)?;
                self.labels.budget.push_item(cursors, self.product.create_cursor(id))?;
            }
            let (Some(cursor), Some(&root_index)) = (cursors.last_mut(), root_indices.last())
            else {
                return Ok(());
            };
            // Skips edges within the innermost incomplete SCC, which cannot merge components.
            let is_relevant = |id| {
                let mark = self.marks[id as usize];
                mark == UNVISITED || mark < root_index
            };
            match self.product.find_next_edge(cursor, is_relevant) {
                Some(edge) if self.is_removed(region, edge)? => {}
                Some(edge) => match self.marks[edge.target as usize] {
                    UNVISITED => next_id = Some(edge.target),
                    mark => {
                        root_indices.truncate(root_indices.partition_point(|index| *index <= mark))
                    }
                },
                None => {
                    let source = cursor.source;
                    cursors.pop();
                    if self.marks[source as usize] == root_index {
                        root_indices.pop();
                        self.examine_component(region, root_index as usize)?;
                        self.stack
                            .drain(root_index as usize..)
                            .for_each(|id| self.marks[id as usize] = OUTSIDE);
                    }
                }
            }
        }
    }

    /// Tests the SCC `self.stack[root_index..]` for fairness. Stores a fair SCC in
    /// `nearest_component`, or enqueues the SCC again without the triggers that have no response.
    fn examine_component(&mut self, region: &Region<'p>, root_index: usize) -> LivenessResult<()> {
        let (nodes, automaton) = (&self.stack[root_index..], &self.product.automaton);
        let get_eventualities = |id: &ProductId| {
            automaton.get_pending_eventualities(self.product.nodes[*id as usize].automaton_state)
        };
        let first_id = nodes.iter().copied().fold(ProductId::MAX, ProductId::min);
        if nodes.iter().map(get_eventualities).fold(!0, |left, right| left & right) != 0
            || self.nearest_component.as_ref().is_some_and(|(nearest_id, _)| *nearest_id < first_id)
            || !self.contains_edge(region, root_index, &TemporalFormula::TRUE)?
        {
            return Ok(());
        }
        let mut triggers = Vec::new();
        for index in 0..self.pairs.len() {
            let StreettPair { trigger, response, .. } = self.pairs[index];
            if self.contains_edge(region, root_index, trigger)?
                && !self.contains_edge(region, root_index, response)?
            {
                if *trigger == TemporalFormula::TRUE || root_index + 1 == self.stack.len() {
                    self.pairs[..=index].rotate_right(1);
                    return Ok(());
                }
                triggers.push(trigger);
            }
        }
        let nodes = &self.stack[root_index..];
        self.labels.budget.reserve_bytes(size_of_val(nodes))?;
        let component =
            Region { nodes: nodes.to_vec(), removed_triggers: region.removed_triggers.clone() };
        if !triggers.is_empty() {
            return self.enqueue_region(component, triggers);
        }
        self.nearest_component = Some((first_id, component));
        Ok(())
    }

    /// Returns whether an edge of `region` within the SCC `self.stack[root_index..]` satisfies
    /// `predicate`.
    fn contains_edge(
        &mut self,
        region: &Region,
        root_index: usize,
        predicate: &TemporalFormula,
    ) -> LivenessResult<bool> {
        if let [id] = self.stack[root_index..] {
            let Some(edge) = self.product.find_self_loop(id) else { return Ok(false) };
            return Ok(!self.is_removed(region, edge)? && self.evaluate_on_edge(predicate, edge)?);
        }
        let (member_marks, has_action) =
            (root_index as u32..UNVISITED, self.labels.contains_action(predicate));
        for index in root_index..self.stack.len() {
            let cursor = &mut self.product.create_cursor(self.stack[index]);
            while let Some(edge) = self
                .product
                .find_next_edge(cursor, |id| member_marks.contains(&self.marks[id as usize]))
            {
                if self.is_removed(region, edge)? {
                    continue;
                }
                if self.evaluate_on_edge(predicate, edge)? {
                    return Ok(true);
                }
                if !has_action {
                    break;
                }
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn is_removed(&mut self, region: &Region, edge: ProductEdge) -> LivenessResult<bool> {
        for trigger in &region.removed_triggers {
            if self.evaluate_on_edge(trigger, edge)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn evaluate_on_edge(
        &mut self,
        predicate: &TemporalFormula,
        edge: ProductEdge,
    ) -> LivenessResult<bool> {
        let source = self.product.nodes[edge.source as usize].graph_node;
        self.labels.evaluate_predicate(predicate, source, edge.graph_edge)
    }

    /// Returns whether infinite stuttering at node `id` is accepting, ignoring the elements of
    /// `pairs` that have `is_assumed` set.
    pub fn is_violating_without_fairness(
        &mut self,
        id: ProductId,
        pairs: &[StreettPair],
    ) -> LivenessResult<bool> {
        let automaton_state = self.product.nodes[id as usize].automaton_state;
        let is_accepting = self.product.automaton.get_pending_eventualities(automaton_state) == 0;
        let Some(edge) = self.product.find_self_loop(id).filter(|_| is_accepting) else {
            return Ok(false);
        };
        for pair in pairs.iter().filter(|pair| !pair.is_assumed) {
            if self.evaluate_on_edge(&pair.trigger, edge)?
                && !self.evaluate_on_edge(&pair.response, edge)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

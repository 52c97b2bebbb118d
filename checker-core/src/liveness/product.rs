//! The reachable part of the product of a state graph and an [`Automaton`]. Product edges are
//! computed on demand, not stored.
//!
//! A product node pairs a graph node with the automaton state after reading that node. Graph nodes
//! that agree on all of the automaton's atoms share a *letter* of the automaton's input alphabet,
//! and transitions are cached by letter.

use std::ops::Range;

use tla_syntax::error::Error;

use super::automaton::Automaton;
use super::failure::LivenessResult;
use super::labeled_graph::LabeledGraph;
use super::normal_form::Objective;
use crate::search::{EdgeGraph, NodeId};

/// An index into [`Product::nodes`]. Nodes are numbered in breadth-first order.
pub type ProductId = u32;
pub const NO_ID: ProductId = ProductId::MAX;

#[derive(Clone, Copy)]
pub struct ProductNode {
    pub graph_node: NodeId,
    pub automaton_state: u32,
    /// The predecessor on a shortest path, or [`NO_ID`] for an initial node.
    parent: ProductId,
}

/// An edge of the product, with the index of the corresponding edge of the state graph.
#[derive(Clone, Copy)]
pub struct ProductEdge {
    pub source: ProductId,
    pub target: ProductId,
    pub graph_edge: u32,
}

/// The position of an iteration over the edges of one product node.
pub struct EdgeCursor {
    pub source: ProductId,
    pub graph_edges: Range<u32>,
    /// The index of the next automaton transition on the first of `graph_edges`.
    transition_index: u32,
}

/// The product node ids and the cached transitions of one automaton state.
#[derive(Default)]
struct StateTable {
    /// The product node id, or [`NO_ID`], indexed by graph node.
    ids: Vec<ProductId>,
    /// The successor automaton states, indexed by letter. `None` until computed.
    transitions: Vec<Option<Box<[u32]>>>,
}

pub struct Product<'a> {
    graph: EdgeGraph<'a>,
    pub automaton: Automaton,
    pub nodes: Vec<ProductNode>,
    /// The input letter of the automaton, indexed by graph node.
    letters: Vec<u32>,
    letter_count: usize,
    state_tables: Vec<StateTable>,
}

impl<'a> Product<'a> {
    /// Explores the product of `labels` and the automaton of `objective` by breadth-first search.
    pub fn build(labels: &mut LabeledGraph<'a>, objective: &Objective) -> LivenessResult<Self> {
        let (graph, automaton) = (labels.graph, Automaton::new(objective)?);
        let (letters, letter_count) = assign_letters(labels, &automaton)?;
        let (nodes, state_tables) = Default::default();
        let mut product = Product { graph, automaton, nodes, letters, letter_count, state_tables };
        let mut initial_transitions = Vec::new();
        labels.budget.grow_list(&mut initial_transitions, letter_count, None)?;
        for node in graph.get_initial_nodes() {
            product.add_nodes(labels, &mut initial_transitions, NO_ID, node)?;
        }
        let mut source = 0;
        while let Some(&ProductNode { graph_node, automaton_state, .. }) = product.nodes.get(source)
        {
            let state_table = automaton_state as usize;
            let mut transitions =
                std::mem::take(&mut product.state_tables[state_table].transitions);
            for edge in graph.get_edge_range(graph_node) {
                product.add_nodes(
                    labels,
                    &mut transitions,
                    source as ProductId,
                    graph.get_target(edge),
                )?;
            }
            product.state_tables[state_table].transitions = transitions;
            source += 1;
        }
        Ok(product)
    }

    /// Adds each successor of the product node `parent` whose graph node is `graph_node`.
    /// `transitions` is the transition cache of the automaton state of `parent`.
    #[inline(always)]
    fn add_nodes(
        &mut self,
        labels: &mut LabeledGraph,
        transitions: &mut [Option<Box<[u32]>>],
        parent: ProductId,
        graph_node: NodeId,
    ) -> LivenessResult<()> {
        let Some(&letter) = self.letters.get(graph_node as usize) else { return Ok(()) };
        let successors = match &mut transitions[letter as usize] {
            Some(successors) => successors,
            entry => entry.insert(self.compute_transition(labels, parent, graph_node)?),
        };
        for &automaton_state in &**successors {
            let id = &mut self.state_tables[automaton_state as usize].ids[graph_node as usize];
            if *id == NO_ID {
                *id = ProductId::try_from(self.nodes.len() + 2)
                    .map_err(|_| Error::out_of_memory())?
                    - 2;
                labels.budget.push_item(
                    &mut self.nodes,
                    ProductNode { graph_node, automaton_state, parent },
                )?;
            }
        }
        Ok(())
    }

    #[cold]
    fn compute_transition(
        &mut self,
        labels: &mut LabeledGraph,
        parent: ProductId,
        graph_node: NodeId,
    ) -> LivenessResult<Box<[u32]>> {
        let source = self.nodes.get(parent as usize).map(|node| node.automaton_state);
        let evaluate_atom = &mut |atom| labels.evaluate_state_atom(atom, graph_node);
        let successors = self.automaton.compute_successors(source, evaluate_atom)?;
        labels.budget.reserve_bytes(size_of_val(&*successors) + size_of::<StateTable>())?;
        while successors.iter().any(|state| *state as usize >= self.state_tables.len()) {
            let mut state_table = StateTable::default();
            labels.budget.grow_list(&mut state_table.ids, self.letters.len(), NO_ID)?;
            labels.budget.grow_list(&mut state_table.transitions, self.letter_count, None)?;
            self.state_tables.push(state_table);
        }
        Ok(successors)
    }

    #[inline]
    pub fn create_cursor(&self, source: ProductId) -> EdgeCursor {
        let graph_edges = self.graph.get_edge_range(self.nodes[source as usize].graph_node);
        EdgeCursor { source, graph_edges, transition_index: 0 }
    }

    /// Advances `cursor` to the next edge whose target satisfies `accepts_target`, and returns the
    /// edge. Stuttering edges precede the other edges.
    #[inline]
    pub fn find_next_edge(
        &self,
        cursor: &mut EdgeCursor,
        accepts_target: impl Fn(ProductId) -> bool,
    ) -> Option<ProductEdge> {
        let source = cursor.source;
        let transitions =
            &self.state_tables[self.nodes[source as usize].automaton_state as usize].transitions;
        while let Some(graph_edge) = cursor.graph_edges.clone().next() {
            let graph_node = self.graph.get_target(graph_edge) as usize;
            let successors = self
                .letters
                .get(graph_node)
                .and_then(|letter| transitions[*letter as usize].as_deref());
            for &state in &successors.unwrap_or_default()[cursor.transition_index as usize..] {
                cursor.transition_index += 1;
                let target = self.state_tables[state as usize].ids[graph_node];
                if accepts_target(target) {
                    return Some(ProductEdge { source, target, graph_edge });
                }
            }
            (cursor.graph_edges.start, cursor.transition_index) = (graph_edge + 1, 0);
        }
        None
    }

    /// Returns the stuttering edge from `id` to `id`, if the automaton has a matching transition.
    #[inline]
    pub fn find_self_loop(&self, id: ProductId) -> Option<ProductEdge> {
        let ProductNode { graph_node, automaton_state, .. } = self.nodes[id as usize];
        let letter = self.letters[graph_node as usize] as usize;
        let successors =
            self.state_tables[automaton_state as usize].transitions[letter].as_ref()?;
        let graph_edge = self.graph.get_edge_range(graph_node).start;
        successors.contains(&automaton_state).then_some(ProductEdge {
            source: id,
            target: id,
            graph_edge,
        })
    }

    pub fn list_ids(&self, graph_node: NodeId) -> impl Iterator<Item = ProductId> {
        self.state_tables
            .iter()
            .map(move |state_table| state_table.ids[graph_node as usize])
            .filter(|id| *id != NO_ID)
    }

    /// Returns the graph nodes of a shortest path from an initial node to `id`.
    pub fn reconstruct_path(&self, id: ProductId) -> Vec<NodeId> {
        let get_node = |id: ProductId| self.nodes.get(id as usize);
        let ancestors = std::iter::successors(get_node(id), |node| get_node(node.parent));
        let mut path: Vec<NodeId> = ancestors.map(|node| node.graph_node).collect();
        path.reverse();
        path
    }
}

/// Returns the letter of each node of `labels.graph` and the number of letters, by partition
/// refinement. An evaluation error counts as a third truth value, and is reported only if
/// `automaton` later evaluates the failing atom.
fn assign_letters(
    labels: &mut LabeledGraph,
    automaton: &Automaton,
) -> LivenessResult<(Vec<u32>, usize)> {
    let (mut letters, mut letter_count) = (Vec::new(), 1);
    labels.budget.grow_list(&mut letters, labels.graph.node_count(), 0)?;
    for &atom in &automaton.atoms {
        let mut refined_letters = vec![[None; 3]; std::mem::take(&mut letter_count)];
        for (node, letter) in (0..).zip(&mut letters) {
            let value = labels.evaluate_state_atom(atom, node).map_or(2, usize::from);
            *letter = *refined_letters[*letter as usize][value].get_or_insert_with(|| {
                letter_count += 1;
                letter_count as u32 - 1
            });
        }
    }
    Ok((letters, letter_count))
}

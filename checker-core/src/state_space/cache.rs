//! Memoizes the results of actions and formulas, in decision trees keyed by the cells that each
//! evaluation reads.
//!
//! Evaluation is deterministic, so the codes of the cells read so far determine the next cell read.
//! An inner node stores the index of that cell, and has one child for each observed code. A leaf
//! stores the result. The design follows LTSmin's transition cache and Typst's comemo.

use super::cache_nodes::{NodeArena, NodeLink};
use super::word_edit::WordEdit;
use crate::runtime::{ALWAYS_CHANGED, get_cell_bit};

/// A tree's credit increases by `HIT_CREDIT` per hit and 1 per miss, and decreases by [`NODE_COST`]
/// per new node. Nodes are added only while the credit is nonnegative, which bounds the size of a
/// tree with a low hit rate.
const HIT_CREDIT: i64 = 32;
const NODE_COST: i64 = 32;
const INITIAL_CREDIT: i64 = 4096 * NODE_COST;
/// The maximum number of edits in a cached result, so that one result cannot exhaust the budget.
const MAX_CACHED_EDITS: usize = 1 << 20;

#[derive(Clone, Copy)]
struct DecisionTree {
    root: NodeLink,
    credit: i64,
    /// The link at which the last traversal ended. `read_cell_mask` has the [`get_cell_bit`] of
    /// each cell that the traversal read.
    cursor: NodeLink,
    read_cell_mask: u64,
}

const EMPTY_TREE: DecisionTree = DecisionTree {
    root: NodeLink::NONE,
    credit: INITIAL_CREDIT,
    cursor: NodeLink::NONE,
    read_cell_mask: ALWAYS_CHANGED,
};

pub struct TransitionCache {
    trees: Vec<DecisionTree>,
    nodes: NodeArena,
    /// Scratch space for the indices of the trees being traversed.
    active_trees: Vec<usize>,
    budget_bytes: usize,
}

impl TransitionCache {
    pub fn new(tree_count: usize, budget_bytes: usize) -> Self {
        TransitionCache {
            trees: vec![EMPTY_TREE; tree_count],
            nodes: NodeArena::new(),
            active_trees: vec![0; tree_count],
            budget_bytes,
        }
    }

    pub fn add_tree(&mut self) -> usize {
        self.trees.push(EMPTY_TREE);
        self.trees.len() - 1
    }

    #[inline(always)]
    pub fn get(&mut self, tree: usize, codes: &[u32]) -> Option<&[WordEdit]> {
        let mut link = self.trees[tree].root;
        while link.is_node() {
            link = self.nodes.get_child(link, codes);
        }
        let result = self.nodes.get_result(link)?;
        self.trees[tree].credit += HIT_CREDIT;
        Some(result)
    }

    /// Traverses the first `tree_count` trees with `codes`, for [`Self::get_traversal_result`].
    /// Skips a tree whose last traversal read no cell in `changed_cell_mask`, the cells that
    /// changed since the last call. Adjacent states in the queue differ in few cells, so most trees
    /// are skipped.
    ///
    /// The traversals are interleaved and branch-free, so that their cache misses overlap.
    #[inline(always)]
    pub fn traverse_all(&mut self, tree_count: usize, codes: &[u32], changed_cell_mask: u64) {
        let Self { trees, nodes, active_trees, .. } = self;
        let mut active_count = 0;
        for (tree_index, tree) in trees[..tree_count].iter().enumerate() {
            active_trees[active_count] = tree_index;
            active_count +=
                usize::from(tree.read_cell_mask & (changed_cell_mask | ALWAYS_CHANGED) != 0);
        }
        let stale_count = std::mem::take(&mut active_count);
        for index in 0..stale_count {
            let tree = &mut trees[active_trees[index]];
            (tree.cursor, tree.read_cell_mask) = (tree.root, 0);
            tree.credit += HIT_CREDIT;
            active_trees[active_count] = active_trees[index];
            active_count += usize::from(tree.cursor.is_node());
        }
        while active_count > 0 {
            for index in 0..std::mem::take(&mut active_count) {
                let tree = &mut trees[active_trees[index]];
                tree.read_cell_mask |= get_cell_bit(nodes.get_cell(tree.cursor));
                tree.cursor = nodes.get_child(tree.cursor, codes);
                active_trees[active_count] = active_trees[index];
                active_count += usize::from(tree.cursor.is_node());
            }
        }
    }

    #[inline(always)]
    pub fn get_traversal_result(&mut self, tree: usize) -> Option<&[WordEdit]> {
        let tree = &mut self.trees[tree];
        let result = self.nodes.get_result(tree.cursor);
        if result.is_none() {
            // Subtracts the `HIT_CREDIT` that `traverse_all` added speculatively.
            tree.credit -= HIT_CREDIT;
            tree.read_cell_mask = ALWAYS_CHANGED;
        }
        result
    }

    /// Caches `result` in `tree` after a miss, if the tree's credit is nonnegative. `reads` lists
    /// the cells that the evaluation read, in order. Clears all trees first if the nodes exceed
    /// `budget_bytes`.
    pub fn insert_result(
        &mut self,
        tree: usize,
        mut reads: &[usize],
        codes: &[u32],
        result: &[WordEdit],
    ) {
        self.trees[tree].credit += 1;
        if self.trees[tree].credit < 0 || result.len() > MAX_CACHED_EDITS {
            return;
        }
        if self.nodes.get_used_bytes() > self.budget_bytes {
            (0..self.trees.len()).for_each(|tree| self.clear_tree(tree));
            self.nodes.clear();
        }
        let (tree, nodes) = (&mut self.trees[tree], &mut self.nodes);
        let (mut grandparent, mut parent, mut link) = (NodeLink::NONE, NodeLink::NONE, tree.root);
        while link != NodeLink::NONE {
            debug_assert_eq!(nodes.get_cell(link), reads[0]);
            (grandparent, parent, link) = (parent, link, nodes.get_child(link, codes));
            reads = &reads[1..];
        }
        tree.credit -= NODE_COST * (1 + reads.len()) as i64;
        let mut updated_link = nodes.add_branch(reads, codes, result);
        if parent != NodeLink::NONE {
            updated_link = nodes.add_child(parent, codes, updated_link);
        }
        match grandparent {
            NodeLink::NONE => tree.root = updated_link,
            _ => nodes.replace_child(grandparent, codes, updated_link),
        }
    }

    /// Resets `tree`. The tree's nodes remain allocated in the arena until the whole cache is
    /// cleared.
    pub fn clear_tree(&mut self, tree: usize) {
        self.trees[tree] = DecisionTree { credit: self.trees[tree].credit, ..EMPTY_TREE };
    }

    pub fn get_memory_usage(&self) -> usize {
        self.nodes.get_memory_usage()
    }
}

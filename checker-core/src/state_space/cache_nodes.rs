//! Stores the cache's nodes and leaves in one array of words, so that a traversal touches few cache
//! lines.
//!
//! A node is a header followed by an open-addressing table of its children, keyed by code. A leaf
//! is a length followed by its edits. A new branch is contiguous, in traversal order.

use super::word_edit::WordEdit;

/// The offset of a node if positive, or the complement of the offset of a leaf if negative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NodeLink(i32);

impl NodeLink {
    pub const NONE: NodeLink = NodeLink(0);
    /// The link to the leaf with no edits. That leaf occupies no words in the arena.
    const EMPTY: NodeLink = NodeLink(!0);

    #[inline(always)]
    pub fn is_node(self) -> bool {
        self.0 > 0
    }
}

#[derive(Clone, Copy)]
struct NodeHeader {
    cell: u32,
    /// The table has `1 << log_slot_count` slots, and accepts `free_capacity` more children.
    log_slot_count: u32,
    free_capacity: u32,
}

impl NodeHeader {
    #[inline(always)]
    fn from_word(word: u64) -> NodeHeader {
        NodeHeader {
            cell: word as u32,
            log_slot_count: (word >> 32) as u32 & 31,
            free_capacity: (word >> 37) as u32,
        }
    }

    fn to_word(self) -> u64 {
        u64::from(self.cell)
            | u64::from(self.log_slot_count) << 32
            | u64::from(self.free_capacity) << 37
    }
}

/// Packs `child` with its `code`. Zero denotes a free slot.
fn pack_slot(code: u32, child: NodeLink) -> u64 {
    u64::from(code) | u64::from(child.0.cast_unsigned()) << 32
}

pub struct NodeArena {
    /// Word 0 is unused, so that offset 0 can mean [`NodeLink::NONE`].
    words: Vec<u64>,
}

impl NodeArena {
    pub fn new() -> Self {
        NodeArena { words: vec![0] }
    }

    pub fn clear(&mut self) {
        self.words.truncate(1);
    }

    #[inline(always)]
    pub fn get_cell(&self, node: NodeLink) -> usize {
        NodeHeader::from_word(self.words[node.0 as usize]).cell as usize
    }

    #[inline(always)]
    pub fn get_child(&self, node: NodeLink, codes: &[u32]) -> NodeLink {
        let offset = self.find_slot(node, codes[self.get_cell(node)]);
        offset.map_or(NodeLink::NONE, |offset| NodeLink((self.words[offset] >> 32) as i32))
    }

    #[inline(always)]
    pub fn get_result(&self, leaf: NodeLink) -> Option<&[WordEdit]> {
        match leaf {
            NodeLink::EMPTY => Some(&[]),
            NodeLink::NONE => None,
            _ => {
                let offset = !leaf.0 as usize;
                Some(bytemuck::cast_slice(&self.words[offset + 1..][..self.words[offset] as usize]))
            }
        }
    }

    /// Returns the offset of the slot for `code` in the table of `node`, or of a free slot if
    /// `code` is absent. Probes by double hashing.
    #[inline(always)]
    fn find_slot(&self, node: NodeLink, code: u32) -> Option<usize> {
        let table_start = node.0 as usize + 1;
        let mask = (1 << NodeHeader::from_word(self.words[table_start - 1]).log_slot_count) - 1;
        // Consecutive codes tend to be looked up together, so the first probe maps consecutive
        // codes to adjacent slots.
        let mut probe = code;
        for _ in 0..=mask {
            let offset = table_start + (probe & mask) as usize;
            if self.words[offset] as u32 == code || self.words[offset] == 0 {
                return Some(offset);
            }
            probe = probe.wrapping_add(code.wrapping_mul(0x9e37_79b9) >> 12 | 1);
        }
        None
    }

    /// Appends a chain with one node for each of `cells`, ending in a leaf with `result`.
    pub fn add_branch(&mut self, cells: &[usize], codes: &[u32], result: &[WordEdit]) -> NodeLink {
        let start = self.words.len();
        let get_link = |depth: usize| match (start + 2 * depth) as i32 {
            offset if depth < cells.len() => NodeLink(offset),
            _ if result.is_empty() => NodeLink::EMPTY,
            offset => NodeLink(!offset),
        };
        for (depth, &cell) in cells.iter().enumerate() {
            let header = NodeHeader { cell: cell as u32, log_slot_count: 0, free_capacity: 0 };
            self.words.extend([header.to_word(), pack_slot(codes[cell], get_link(depth + 1))]);
        }
        if !result.is_empty() {
            let words: &[u64] = bytemuck::cast_slice(result);
            self.words.push(words.len() as u64);
            self.words.extend_from_slice(words);
        }
        get_link(0)
    }

    /// Adds `child` to `node`. Returns the current link to `node`, because growing the child table
    /// relocates the node.
    pub fn add_child(&mut self, mut node: NodeLink, codes: &[u32], child: NodeLink) -> NodeLink {
        if NodeHeader::from_word(self.words[node.0 as usize]).free_capacity == 0 {
            node = self.grow_node(node);
        }
        self.fill_slot(node, pack_slot(codes[self.get_cell(node)], child));
        node
    }

    pub fn replace_child(&mut self, node: NodeLink, codes: &[u32], child: NodeLink) {
        let code = codes[self.get_cell(node)];
        let offset = self.find_slot(node, code).expect("`node` has a child for `code`");
        self.words[offset] = pack_slot(code, child);
    }

    fn fill_slot(&mut self, node: NodeLink, slot: u64) {
        let offset = self.find_slot(node, slot as u32).expect("`node` has a free slot");
        let header = NodeHeader::from_word(self.words[node.0 as usize]);
        self.words[node.0 as usize] =
            NodeHeader { free_capacity: header.free_capacity - 1, ..header }.to_word();
        self.words[offset] = slot;
    }

    fn grow_node(&mut self, old_node: NodeLink) -> NodeLink {
        let (NodeHeader { cell, log_slot_count: old_log_slot_count, .. }, start) =
            (NodeHeader::from_word(self.words[old_node.0 as usize]), self.words.len());
        let log_slot_count = old_log_slot_count + if old_log_slot_count < 4 { 2 } else { 1 };
        self.words.push(
            NodeHeader { cell, log_slot_count, free_capacity: 3 << (log_slot_count - 2) }.to_word(),
        );
        self.words.resize(start + 1 + (1 << log_slot_count), 0);
        for offset in 1..=1 << old_log_slot_count {
            match self.words[old_node.0 as usize + offset] {
                0 => {}
                slot => self.fill_slot(NodeLink(start as i32), slot),
            }
        }
        NodeLink(start as i32)
    }

    pub fn get_used_bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    pub fn get_memory_usage(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}

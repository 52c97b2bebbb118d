//! The set of visited states, with the parent of each state. Stores complete states, not
//! fingerprints.
//!
//! A state uses its packed words (usually 8 or 16 bytes), 4 bytes for its parent, and 6 to 9 bytes
//! in a hash table. The set is sharded by hash, so that threads insert without locks and no
//! allocation is large: in a browser, an allocation over 2 GiB fails.

use crate::search::index_table::IndexTable;
use crate::search::state_buffer::{StateBuffer, hash_state, reserve_incrementally};

pub const SHARD_COUNT: usize = 64;
const SHARD_CAPACITY: usize = (u32::MAX as usize / SHARD_COUNT) - (1 << 20);

/// Encodes a shard and an index in that shard. The id of a state may differ between executions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StateId(pub u32);

impl StateId {
    pub const NONE: StateId = StateId(u32::MAX);

    fn split_shard_and_index(self) -> (usize, usize) {
        (self.0 as usize % SHARD_COUNT, self.0 as usize / SHARD_COUNT)
    }
}

#[derive(Default)]
#[repr(align(128))]
pub struct Shard {
    pub index: usize,
    table: IndexTable,
    states: StateBuffer,
    /// Under a reduction, `states` holds keys and this buffer holds the first state with each key.
    pub representatives: StateBuffer,
    parents: Vec<StateId>,
}

pub struct VisitedSet {
    pub shards: Vec<Shard>,
}

/// Returns the shard index for `hash`, from bits that [`IndexTable`] does not use.
#[inline(always)]
pub fn get_shard_index(hash: u64) -> usize {
    (hash >> 40) as usize % SHARD_COUNT
}

/// Returns whether `left` equals `right`. Both slices must have the set's width. Faster than `==`,
/// which calls `memcmp`.
#[inline(always)]
fn are_states_equal(left: &[u64], right: &[u64]) -> bool {
    left.iter().zip(right).all(|(left, right)| left == right)
}

impl Shard {
    /// Inserts `state`, which must have the set's width. Returns the assigned id, or `None` if
    /// `state` is already present.
    #[inline(always)]
    pub fn insert(&mut self, state: &[u64], state_hash: u64, parent: StateId) -> Option<StateId> {
        let index = self.parents.len();
        if index == self.table.capacity() {
            self.grow_table();
        }
        let is_match = |other_index| are_states_equal(self.states.get(other_index), state);
        if !self.table.insert_if_absent(state_hash, index, is_match) {
            return None;
        }
        self.states.push(state);
        reserve_incrementally(&mut self.parents, 1);
        self.parents.push(parent);
        Some(StateId((index * SHARD_COUNT + self.index) as u32))
    }

    /// Returns the id of `state`, which must have the set's width, or [`StateId::NONE`].
    #[inline(always)]
    pub fn find(&self, state: &[u64], state_hash: u64) -> StateId {
        let index =
            self.table.find(state_hash, |index| are_states_equal(self.states.get(index), state));
        index.map_or(StateId::NONE, |index| StateId(index * SHARD_COUNT as u32 + self.index as u32))
    }

    #[cold]
    fn grow_table(&mut self) {
        // Frees the old table before allocating the new table, to reduce peak memory usage.
        self.table = IndexTable::default();
        self.table = IndexTable::from_hashes(
            (0..self.states.len()).map(|index| hash_state(self.states.get(index))),
        );
    }

    /// Prefetches the table buckets for `state_hash`. See [`IndexTable::prefetch_bucket`].
    #[inline(always)]
    pub fn prefetch_bucket(&self, state_hash: u64) -> u64 {
        self.table.prefetch_bucket(state_hash).into()
    }

    /// Returns the index of the first stored state whose tag matches `state_hash`, or 0 if the
    /// first two probed buckets have no match.
    #[inline(always)]
    pub fn find_first_candidate(&self, state_hash: u64) -> usize {
        self.table.find_first_candidate(state_hash)
    }

    /// Prefetches the state at `index`, if `index` is in bounds. The return value only prevents the
    /// load from being optimized away.
    #[inline(always)]
    pub fn prefetch_state(&self, index: usize) -> u64 {
        self.states.get_first_word(index)
    }

    #[inline(always)]
    pub fn contains_at(&self, index: usize, state: &[u64]) -> bool {
        self.states.try_get(index).is_some_and(|stored_state| are_states_equal(stored_state, state))
    }
}

impl VisitedSet {
    pub fn new() -> Self {
        VisitedSet {
            shards: (0..SHARD_COUNT)
                .map(|shard_index| Shard { index: shard_index, ..Shard::default() })
                .collect(),
        }
    }

    #[inline(always)]
    pub fn get(&self, id: StateId) -> &[u64] {
        let (shard_index, index) = id.split_shard_and_index();
        let shard = &self.shards[shard_index];
        shard.representatives.try_get(index).unwrap_or_else(|| shard.states.get(index))
    }

    /// Returns the states from an initial state to `last_id`, by following parent links.
    pub fn reconstruct_path(&self, last_id: StateId) -> Vec<Vec<u64>> {
        let to_option = |id: StateId| (id != StateId::NONE).then_some(id);
        let get_parent = |id: &StateId| {
            to_option(
                self.shards[id.split_shard_and_index().0].parents[id.split_shard_and_index().1],
            )
        };
        let ids: Vec<StateId> = std::iter::successors(to_option(last_id), get_parent).collect();
        ids.iter().rev().map(|id| self.get(*id).to_vec()).collect()
    }

    pub fn width(&self) -> usize {
        self.shards[0].states.width()
    }

    pub fn ensure_width(&mut self, width: usize) {
        self.shards.iter_mut().for_each(|shard| shard.states.ensure_width(width));
    }

    pub fn get_memory_usage(&self) -> usize {
        let get_shard_bytes = |shard: &Shard| {
            let state_bytes =
                shard.states.get_memory_usage() + shard.representatives.get_memory_usage();
            shard.table.get_memory_usage()
                + state_bytes
                + shard.parents.capacity() * size_of::<StateId>()
        };
        self.shards.iter().map(get_shard_bytes).sum()
    }

    /// Returns an upper estimate of the bytes that inserting `state_count` states of `width` words
    /// adds to [`Self::get_memory_usage`], or `None` if the state ids could overflow.
    pub fn estimate_growth(&self, state_count: usize, width: usize) -> Option<usize> {
        let (count_per_shard, added_width) =
            (2 * state_count / SHARD_COUNT, width.saturating_sub(self.width()));
        let estimate_shard_growth = |shard: &Shard| {
            let stored_count = shard.parents.len();
            let table_bytes = if stored_count + count_per_shard > shard.table.capacity() {
                shard.table.get_memory_usage() / 2
            } else {
                0
            };
            let stored_count = stored_count + shard.representatives.len();
            let word_count =
                stored_count * added_width + count_per_shard.max(stored_count / 8) * (width + 1);
            (shard.parents.len() + count_per_shard < SHARD_CAPACITY)
                .then_some(table_bytes + word_count * size_of::<u64>())
        };
        self.shards.iter().map(estimate_shard_growth).sum()
    }
}

//! A list of packed states with a hash index. A state's id is its index in the list.

use std::hint::black_box;

use super::index_table::IndexTable;
use super::state_buffer::{StateBuffer, get_word, hash_state};

#[derive(Default)]
pub struct StateSet {
    states: StateBuffer,
    table: IndexTable,
}

impl StateSet {
    #[inline]
    pub fn get(&self, id: usize) -> &[u64] {
        self.states.get(id)
    }

    /// Prefetches the cache lines for looking up each state in `queries`, so that the cache misses
    /// overlap.
    pub fn prefetch_buckets(&self, queries: &StateBuffer) {
        let iter_hashes = || (0..queries.len()).map(|index| hash_state(queries.get(index)));
        black_box(iter_hashes().fold(0, |bits, hash| bits ^ self.table.prefetch_bucket(hash)));
        let candidates = iter_hashes().map(|hash| self.table.find_first_candidate(hash));
        black_box(candidates.fold(0, |bits, id| bits ^ self.states.get_first_word(id)));
    }

    /// Returns an id of `state` for which `accepts_id` is true.
    #[inline]
    pub fn find(&self, state: &[u64], accepts_id: impl Fn(usize) -> bool) -> Option<u32> {
        let is_match = |id| {
            let stored_state = self.states.get(id);
            let mut word_indices = 0..stored_state.len().max(state.len());
            word_indices.all(|index| get_word(stored_state, index) == get_word(state, index))
                && accepts_id(id)
        };
        self.table.find(hash_state(state), is_match).ok()
    }

    /// Appends `state` and returns its id. Does not test for a duplicate.
    pub fn push(&mut self, state: &[u64]) -> u32 {
        let id = self.states.len();
        if id == self.table.capacity() {
            self.table = IndexTable::from_hashes((0..id).map(|id| hash_state(self.states.get(id))));
        }
        self.states.push(state);
        self.table.insert_if_absent(hash_state(state), id, |_| false);
        id as u32
    }

    pub fn get_memory_usage(&self) -> usize {
        self.states.get_memory_usage() + self.table.get_memory_usage()
    }
}

//! The successors of one chunk that hash to one range of shards, and their insertion into the
//! visited set.

use std::hint::black_box;
use std::iter::zip;

use super::visited_set::{SHARD_COUNT, Shard, StateId, get_shard_index};
use crate::search::state_buffer::StateBuffer;

/// The number of entries whose cache lines are prefetched together.
const PREFETCH_BLOCK_SIZE: usize = 256;

/// The successors of one chunk for one shard range. Aligned to 128 bytes to prevent false sharing.
#[derive(Default)]
#[repr(align(128))]
pub struct ShardBatch {
    pub pending_entries: Vec<PendingEntry>,
    /// The successor index and the assigned id of each entry that was new.
    pub new_states: Vec<(u32, StateId)>,
}

pub struct PendingEntry {
    pub hash: u64,
    /// The index in the chunk's successors.
    pub index: u32,
    pub parent: StateId,
}

/// Returns the index of the range that contains `shard_index`, when the shards are partitioned into
/// `batch_count` contiguous ranges.
#[inline(always)]
pub fn get_batch_index(shard_index: usize, batch_count: usize) -> usize {
    shard_index * batch_count / SHARD_COUNT
}

impl ShardBatch {
    /// Inserts `pending_entries` into `shards`, the shard range of this batch. `keys[entry.index]`
    /// identifies an entry. Under a reduction, also stores `representatives[entry.index]`.
    pub fn insert_entries(
        &mut self,
        shards: &mut [Shard],
        keys: &StateBuffer,
        representatives: Option<&StateBuffer>,
    ) {
        let first_shard_index = shards[0].index;
        let get_offset = |entry: &PendingEntry| get_shard_index(entry.hash) - first_shard_index;
        for block in self.pending_entries.chunks(PREFETCH_BLOCK_SIZE) {
            // Prefetches the buckets with independent loads, so that the cache misses overlap.
            black_box(block.iter().fold(0, |bits, entry| {
                bits ^ shards[get_offset(entry)].prefetch_bucket(entry.hash)
            }));
            let mut candidates = [0; PREFETCH_BLOCK_SIZE];
            for (entry, candidate) in zip(block, &mut candidates) {
                *candidate = shards[get_offset(entry)].find_first_candidate(entry.hash);
            }
            let iter_candidates = || zip(block, &candidates);
            black_box(iter_candidates().fold(0, |bits, (entry, index)| {
                bits ^ shards[get_offset(entry)].prefetch_state(*index)
            }));
            for (entry, candidate) in iter_candidates() {
                let (shard, index) = (&mut shards[get_offset(entry)], entry.index as usize);
                if shard.contains_at(*candidate, keys.get(index)) {
                    continue;
                }
                if let Some(id) = shard.insert(keys.get(index), entry.hash, entry.parent) {
                    self.new_states.push((entry.index, id));
                    if let Some(representatives) = representatives {
                        shard.representatives.push(representatives.get(index));
                    }
                }
            }
        }
        self.pending_entries.clear();
    }

    pub fn get_memory_usage(&self) -> usize {
        self.pending_entries.capacity() * size_of::<PendingEntry>()
            + self.new_states.capacity() * size_of::<u64>()
    }
}

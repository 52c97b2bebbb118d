//! A direct-mapped cache of recent successors. States that are adjacent in the queue share about
//! half of their successors, and each duplicate detected here saves a lookup in the visited set.

use crate::search::state_buffer::StateBuffer;

const SLOT_COUNT: usize = 2048;

/// The index of the most recently recorded state in each hash slot.
pub struct DuplicateFilter([u32; SLOT_COUNT]);

impl DuplicateFilter {
    pub fn new() -> Self {
        DuplicateFilter([u32::MAX; SLOT_COUNT])
    }

    /// Records the state at `index` in `states`. Returns true only if an earlier call recorded an
    /// equal state. False negatives are possible.
    #[inline(always)]
    pub fn check_and_insert(&mut self, states: &StateBuffer, index: usize, hash: u64) -> bool {
        let previous_index =
            std::mem::replace(&mut self.0[hash as usize % SLOT_COUNT], index as u32);
        states
            .try_get(previous_index as usize)
            .is_some_and(|previous_state| previous_state.iter().eq(states.get(index)))
    }
}

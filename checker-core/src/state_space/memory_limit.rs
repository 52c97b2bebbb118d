//! Stops the evaluation of one action before the action's successors exceed the memory budget. Only
//! a cache miss evaluates an action, so the limit adds no cost to a cache hit.

use tla_syntax::error::Result;

use super::encoding::StateEncoder;
use super::word_edit::WordEdit;
use crate::model::check_memory_use;
use crate::search::SUCCESSOR_OVERHEAD_BYTES;
use crate::value::Heap;

/// The growth in bytes of the heap and the action's edits that triggers a memory measurement.
const MEASUREMENT_INTERVAL_BYTES: usize = 1 << 16;

pub struct MemoryLimit {
    max_bytes: u64,
    measured_heap_bytes: usize,
    measured_edit_count: usize,
}

impl MemoryLimit {
    /// Creates a limit of `max_bytes` on the heap, the encoder, and the successors of one action.
    pub fn new(max_bytes: u64) -> Self {
        MemoryLimit { max_bytes, measured_heap_bytes: 0, measured_edit_count: 0 }
    }

    /// Fails if the measured memory usage exceeds `max_bytes`. `edits` encodes the
    /// `successor_count` successors that the action has generated so far.
    #[inline]
    pub fn check_usage(
        &mut self,
        heap: &Heap,
        encoder: &StateEncoder,
        edits: &[WordEdit],
        successor_count: usize,
    ) -> Result<()> {
        self.measured_edit_count = self.measured_edit_count.min(edits.len());
        let edit_growth = size_of_val(&edits[self.measured_edit_count..]);
        if heap.get_memory_usage() + edit_growth
            < self.measured_heap_bytes + MEASUREMENT_INTERVAL_BYTES
        {
            return Ok(());
        }
        (self.measured_heap_bytes, self.measured_edit_count) =
            (heap.get_memory_usage(), edits.len());
        let successor_bytes = encoder.width() * size_of::<u64>() + SUCCESSOR_OVERHEAD_BYTES;
        let pending_bytes = size_of_val(edits) + successor_count * successor_bytes;
        check_memory_use(
            heap.get_memory_usage() + encoder.get_memory_usage() + pending_bytes,
            self.max_bytes,
        )
    }
}

//! Memoization of pure functions of one interned value, in a direct-mapped cache: an insertion
//! evicts the previous entry at the same slot index.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Value;
use super::heap::Heap;

const SLOT_INDEX_BITS: u32 = 14;

/// Identifies a memoized function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoId(u32);

impl MemoId {
    pub fn allocate() -> MemoId {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        MemoId(NEXT_ID.fetch_add(1, Relaxed))
    }

    #[inline(always)]
    fn get_slot_index(self, argument: Value) -> usize {
        let hash = (argument.0 ^ u64::from(self.0) << 36).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> (64 - SLOT_INDEX_BITS)) as usize
    }
}

pub(super) type MemoEntry = (MemoId, Value, Value);

impl Heap {
    #[inline(always)]
    pub fn get_memoized(&self, memo_id: MemoId, argument: Value) -> Option<Value> {
        let &(cached_id, cached_argument, result) =
            self.memo_table.get(memo_id.get_slot_index(argument))?;
        ((cached_id, cached_argument) == (memo_id, argument)).then_some(result)
    }

    pub fn get_constant(&self, memo_id: MemoId) -> Option<Value> {
        self.constants.get(&memo_id).copied()
    }

    /// Interns `value`, stores the interned handle under `memo_id` for the heap's lifetime, and
    /// returns that handle.
    pub fn insert_constant(&mut self, memo_id: MemoId, value: Value) -> Value {
        let value = self.intern(value);
        self.constants.insert(memo_id, value);
        value
    }

    /// Caches `result` under `memo_id` and `argument`. Neither `argument` nor `result` may be a
    /// temporary.
    pub fn insert_memoized(&mut self, memo_id: MemoId, argument: Value, result: Value) {
        self.memo_table.resize(1 << SLOT_INDEX_BITS, (MemoId(0), Value::UNSET, Value::UNSET));
        self.memo_table[memo_id.get_slot_index(argument)] = (memo_id, argument, result);
    }
}

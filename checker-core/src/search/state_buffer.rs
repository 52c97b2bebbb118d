//! A contiguous list of packed states, and the hash function of a state.

/// A list of states of `width` words each. Pushing a wider state pads the stored states with zero
/// words, which do not affect state equality.
#[derive(Clone)]
pub struct StateBuffer {
    words: Vec<u64>,
    width: usize,
    len: usize,
}

impl Default for StateBuffer {
    fn default() -> Self {
        StateBuffer { words: Vec::new(), width: 1, len: 0 }
    }
}

impl StateBuffer {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn try_get(&self, index: usize) -> Option<&[u64]> {
        (index < self.len).then(|| self.get(index))
    }

    #[inline(always)]
    pub fn get_first_word(&self, index: usize) -> u64 {
        get_word(&self.words, index * self.width)
    }

    /// Appends a copy of `state`, and returns the copy for editing.
    #[inline(always)]
    pub fn push(&mut self, state: &[u64]) -> &mut [u64] {
        self.ensure_width(state.len());
        let start = self.words.len();
        reserve_incrementally(&mut self.words, self.width);
        self.words.extend((0..self.width).map(|index| get_word(state, index)));
        self.len += 1;
        &mut self.words[start..]
    }

    #[inline(always)]
    pub fn ensure_width(&mut self, width: usize) {
        if width > self.width {
            self.reallocate_with_width(width);
        }
    }

    #[cold]
    fn reallocate_with_width(&mut self, width: usize) {
        let mut words = vec![0; self.len * width];
        for (new_state, old_state) in words.chunks_mut(width).zip(self.words.chunks(self.width)) {
            new_state[..old_state.len()].copy_from_slice(old_state);
        }
        (self.words, self.width) = (words, width);
    }

    pub fn truncate(&mut self, len: usize) {
        self.words.truncate(len * self.width);
        self.len = self.len.min(len);
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    pub fn get_memory_usage(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}

/// Returns `state[index]`, or zero if `state` was encoded before the encoding had a word at
/// `index`.
#[inline(always)]
pub fn get_word(state: &[u64], index: usize) -> u64 {
    state.get(index).copied().unwrap_or(0)
}

/// Returns the hash of `state`. Ignores trailing zero words, so that zero padding does not change
/// the hash.
#[inline(always)]
pub fn hash_state(state: &[u64]) -> u64 {
    state.iter().rev().fold(0, |hash, word| {
        let mixed_hash = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed_hash = (mixed_hash ^ mixed_hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed_hash ^ mixed_hash >> 32
    })
}

/// Reserves capacity for `additional_count` more elements. Grows `items` by an eighth instead of
/// doubling the capacity, because unused capacity is committed memory in WebAssembly.
#[inline(always)]
pub fn reserve_incrementally<T>(items: &mut Vec<T>, additional_count: usize) {
    if items.capacity() - items.len() < additional_count {
        items.reserve_exact(items.len() / 8 + 16 * additional_count);
    }
}

//! Dictionary encoding and bit packing of states.
//!
//! The values of each cell are numbered in order of first occurrence. A packed state is the
//! concatenation of these numbers, called *codes*. When a code exceeds the cell's bit width,
//! another bit field for the cell is appended to the state. Previously packed states have zeros in
//! the new field, and so remain valid.
//!
//! Threads share the dictionary under a lock, which a thread acquires only for a value that is
//! missing from its local cache.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::word_edit::WordEdit;
use crate::runtime::get_cell_bit;
use crate::search::{StateBuffer, get_word};
use crate::value::{Heap, Value};

/// A contiguous range of the bits of one cell's code.
#[derive(Clone, Copy)]
struct BitField {
    cell: u32,
    word: u32,
    /// The bit offset in the word. `code_offset` is the bit offset in the code.
    word_offset: u8,
    code_offset: u8,
    mask: u32,
}

struct ValueDictionary {
    heap: Heap,
    values: Vec<IndexSet<Value, FxBuildHasher>>,
    code_bits: Vec<u8>,
    bit_fields: Vec<BitField>,
    state_bits: u32,
}

impl ValueDictionary {
    fn get_or_assign_code(&mut self, cell: usize, value: Value) -> u32 {
        let code = self.values[cell].insert_full(value).0 as u32;
        let code_offset = self.code_bits[cell];
        if u64::from(code) >> code_offset != 0 {
            // Wider fields waste bits, and narrower fields take longer to encode.
            let word_offset = (self.state_bits % 64) as u8;
            let bit_count = if code_offset < 4 { 1 } else { 2.min(64 - word_offset) };
            let (cell, word, mask) = (cell as u32, self.state_bits / 64, (1 << bit_count) - 1);
            self.bit_fields.push(BitField { cell, word, word_offset, code_offset, mask });
            self.code_bits[cell as usize] += bit_count;
            self.state_bits += u32::from(bit_count);
        }
        code
    }
}

/// One thread's cache of the shared dictionary. The cached values are handles into that thread's
/// heap.
#[derive(Clone)]
pub struct StateEncoder {
    shared_dictionary: Arc<Mutex<ValueDictionary>>,
    bit_fields: Vec<BitField>,
    cells: Vec<CellCodec>,
    /// The cell index and the bit's weight in the cell's code, indexed by bit offset in a packed
    /// state.
    bit_owners: Vec<(u32, u32)>,
}

#[derive(Clone, Default)]
struct CellCodec {
    bit_fields: Vec<BitField>,
    codes: FxHashMap<Value, u32>,
    values: Vec<Value>,
}

impl StateEncoder {
    pub fn new(heap: &Heap, cell_count: usize) -> Self {
        let dictionary = ValueDictionary {
            heap: heap.clone(),
            values: vec![IndexSet::default(); cell_count],
            code_bits: vec![0; cell_count],
            bit_fields: Vec::new(),
            state_bits: 0,
        };
        let shared_dictionary = Arc::new(Mutex::new(dictionary));
        StateEncoder {
            shared_dictionary,
            bit_fields: Vec::new(),
            bit_owners: Vec::new(),
            cells: vec![CellCodec::default(); cell_count],
        }
    }

    /// Returns an encoder that shares the dictionary, for values in a different heap.
    pub fn clone_for_new_heap(&self) -> Self {
        let (shared_dictionary, cells) =
            (self.shared_dictionary.clone(), vec![CellCodec::default(); self.cells.len()]);
        let mut encoder = StateEncoder {
            shared_dictionary,
            bit_fields: Vec::new(),
            bit_owners: Vec::new(),
            cells,
        };
        encoder.sync_encoding();
        encoder
    }

    fn lock_dictionary(&self) -> MutexGuard<'_, ValueDictionary> {
        self.shared_dictionary.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies the bit fields added to the dictionary since the last call.
    pub fn sync_encoding(&mut self) {
        let new_fields = self.lock_dictionary().bit_fields[self.bit_fields.len()..].to_vec();
        for bit_field in new_fields {
            self.bit_fields.push(bit_field);
            let bits = (0..bit_field.mask.count_ones())
                .map(|bit| 1 << (u32::from(bit_field.code_offset) + bit));
            self.bit_owners.extend(bits.map(|bit_weight| (bit_field.cell, bit_weight)));
            self.cells[bit_field.cell as usize].bit_fields.push(bit_field);
        }
    }

    /// Returns the number of words in a packed state.
    #[inline]
    pub fn width(&self) -> usize {
        self.bit_fields.last().map_or(1, |last_field| last_field.word as usize + 1)
    }

    #[inline]
    pub fn encode_value(&mut self, cell: usize, value: Value, heap: &Heap) -> u32 {
        if let Some(code) = self.cells[cell].codes.get(&value) {
            return *code;
        }
        let mut dictionary = self.lock_dictionary();
        let imported_value = dictionary.heap.import_value(heap, value);
        let code = dictionary.get_or_assign_code(cell, imported_value);
        drop(dictionary);
        self.sync_encoding();
        self.cache_code(cell, value, code);
        code
    }

    #[inline]
    pub fn decode_value(&mut self, cell: usize, code: u32, heap: &mut Heap) -> Value {
        if let Some(value) =
            self.cells[cell].values.get(code as usize).filter(|value| **value != Value::UNSET)
        {
            return *value;
        }
        let dictionary = self.lock_dictionary();
        let value = heap.import_value(&dictionary.heap, dictionary.values[cell][code as usize]);
        drop(dictionary);
        self.cache_code(cell, value, code);
        value
    }

    fn cache_code(&mut self, cell: usize, value: Value, code: u32) {
        let CellCodec { codes, values, .. } = &mut self.cells[cell];
        values.resize(values.len().max(code as usize + 1), Value::UNSET);
        values[code as usize] = value;
        codes.insert(value, code);
    }

    /// Decodes `state` into the source (`side` = 0) or the target (`side` = 1) of `step`. Returns
    /// whether that side changed. Processes only the changed bits, because adjacent states in the
    /// queue differ in few bits.
    #[inline]
    pub fn decode_state(&self, state: &[u64], step: &mut DecodedTransition, side: usize) -> bool {
        let (words, codes) = (&mut step.words[side], &mut step.codes[side * self.cells.len()..]);
        words.resize(self.width(), 0);
        let mut changed_cell_mask = 0;
        for (index, old_word) in words.iter_mut().enumerate() {
            let new_word = get_word(state, index);
            self.for_each_changed_bit(index, *old_word ^ new_word, |cell, bit_weight| {
                codes[cell] ^= bit_weight;
                changed_cell_mask |= get_cell_bit(cell);
            });
            *old_word = new_word;
        }
        step.changed_cell_mask |= changed_cell_mask;
        changed_cell_mask != 0
    }

    /// Packs `codes`, indexed by cell, and appends the state to `output`. Cells beyond
    /// `codes.len()` get code 0.
    pub fn encode_state(&self, codes: &[u32], output: &mut StateBuffer) {
        output.ensure_width(self.width());
        let words = output.push(&[]);
        for bit_field in &self.bit_fields {
            let code = codes.get(bit_field.cell as usize).unwrap_or(&0);
            words[bit_field.word as usize] |=
                u64::from(code >> bit_field.code_offset & bit_field.mask) << bit_field.word_offset;
        }
    }

    /// Returns the [`get_cell_bit`] mask of the cells in which `left` and `right` differ.
    #[inline]
    pub fn diff_cells(&self, left: &[u64], right: &[u64]) -> u64 {
        let mut cell_mask = 0;
        for index in 0..left.len().max(right.len()) {
            self.for_each_changed_bit(
                index,
                get_word(left, index) ^ get_word(right, index),
                |cell, _| cell_mask |= get_cell_bit(cell),
            );
        }
        cell_mask
    }

    #[inline(always)]
    fn for_each_changed_bit(
        &self,
        word: usize,
        mut bits: u64,
        mut visit_bit: impl FnMut(usize, u32),
    ) {
        while bits != 0 {
            let (cell, bit_weight) = self.bit_owners[word * 64 + bits.trailing_zeros() as usize];
            visit_bit(cell as usize, bit_weight);
            bits &= bits - 1;
        }
    }

    /// Appends to `edits` the word edits of one step that performs `writes`, a list of
    /// `(cell, code)` pairs. The edits are valid until a bit field is added to a written cell.
    pub fn append_step_edits(
        &self,
        writes: &[(usize, u32)],
        label_site: Option<NonZeroU32>,
        edits: &mut Vec<WordEdit>,
    ) {
        let start = edits.len();
        for &(cell, code) in writes {
            for bit_field in &self.cells[cell].bit_fields {
                let existing_index =
                    edits[start..].iter().position(|edit| edit.word == bit_field.word);
                let index = existing_index.map_or(edits.len(), |index| start + index);
                if existing_index.is_none() {
                    edits.push(WordEdit { word: bit_field.word, ..WordEdit::default() });
                }
                let mask = u64::from(bit_field.mask) << bit_field.word_offset;
                edits[index].mask |= mask;
                edits[index].bits = edits[index].bits & !mask
                    | u64::from(code >> bit_field.code_offset) << bit_field.word_offset & mask;
            }
        }
        edits.resize(edits.len().max(start + 1), WordEdit::default());
        edits[start].step_marker = 1 + label_site.map_or(0, NonZeroU32::get);
    }

    /// Returns the [`get_cell_bit`] mask of the cells that have a bit field in
    /// `self.bit_fields[field_count..]`.
    pub fn get_cells_widened_since(&self, field_count: usize) -> u64 {
        self.bit_fields[field_count..]
            .iter()
            .fold(0, |mask, field| mask | get_cell_bit(field.cell as usize))
    }

    pub fn bit_field_count(&self) -> usize {
        self.bit_fields.len()
    }

    /// Returns the size in bytes of this encoder's tables, plus the shared dictionary's size
    /// divided by the number of encoders.
    pub fn get_memory_usage(&self) -> usize {
        let local_bytes =
            self.cells.iter().map(|cell| cell.codes.capacity() * 20 + cell.values.capacity() * 8);
        let dictionary = self.lock_dictionary();
        let shared_bytes = dictionary.heap.get_memory_usage()
            + dictionary.values.iter().map(|values| values.capacity() * 26).sum::<usize>();
        local_bytes.sum::<usize>() + shared_bytes / Arc::strong_count(&self.shared_dictionary)
    }
}

/// A decoded source state and target state. `codes` holds the source's cell codes, followed by the
/// target's cell codes.
pub struct DecodedTransition {
    words: [Vec<u64>; 2],
    pub codes: Vec<u32>,
    /// The [`get_cell_bit`] mask of the cells that have changed since the mask was last cleared.
    pub changed_cell_mask: u64,
}

impl DecodedTransition {
    pub fn new(cell_count: usize) -> Self {
        DecodedTransition {
            words: Default::default(),
            codes: vec![0; 2 * cell_count],
            changed_cell_mask: 0,
        }
    }
}

//! The operators of module `Sequences`. As in TLC, `Len`, `\o`, `Tail` and `SubSeq` also accept
//! strings, which are indexed by UTF-16 code unit.

use tla_syntax::error::{Error, Result};

use super::heap::{Heap, check_element_count};
use super::{Value, ValueKind};

impl Heap {
    pub fn create_tuple(&mut self, items: &[Value]) -> Result<Value> {
        let start = self.begin_collection();
        self.builder_stack.extend_from_slice(items);
        self.end_tuple(start)
    }

    /// Returns the elements of `set` as a sequence, in ascending order.
    pub fn set_to_sequence(&mut self, set: Value) -> Result<Value> {
        let start = self.begin_collection();
        self.push_items(self.expect_set(set)?);
        self.end_tuple(start)
    }

    #[inline]
    pub fn get_length(&self, sequence: Value) -> Result<i32> {
        Ok(match sequence.kind() {
            ValueKind::String => self.get_text(sequence).encode_utf16().count(),
            _ => self.expect_sequence(sequence)?.len(),
        } as i32)
    }

    pub fn concatenate_sequences(&mut self, left: Value, right: Value) -> Result<Value> {
        if (left.kind(), right.kind()) == (ValueKind::String, ValueKind::String) {
            let text = [self.get_text(left), self.get_text(right)].concat();
            check_element_count(text.len() as u64)?;
            return Ok(self.intern_string(&text));
        }
        if left.kind() == ValueKind::String && right.is_atom() {
            return Err(self.create_type_error("a string", right));
        }
        let start = self.begin_collection();
        self.push_items(self.expect_sequence(left)?);
        self.push_items(self.expect_sequence(right)?);
        self.end_tuple(start)
    }

    pub fn append_item(&mut self, sequence: Value, item: Value) -> Result<Value> {
        let start = self.begin_collection();
        self.push_items(self.expect_sequence(sequence)?);
        self.push_item(item);
        self.end_tuple(start)
    }

    pub fn get_head(&self, sequence: Value) -> Result<Value> {
        let first_item = self.get_items(self.expect_sequence(sequence)?).first().copied();
        first_item.ok_or_else(|| {
            Error::evaluation_error("The empty sequence has no Head. Guard it with `s # <<>>`.")
        })
    }

    pub fn get_tail(&mut self, sequence: Value) -> Result<Value> {
        match self.get_length(sequence)? {
            0 => Err(Error::evaluation_error(
                "The empty sequence has no Tail. Guard it with `s # <<>>`.",
            )),
            length => self.get_subsequence(sequence, 2, length),
        }
    }

    pub fn get_subsequence(
        &mut self,
        sequence: Value,
        first_index: i32,
        last_index: i32,
    ) -> Result<Value> {
        let length = self.get_length(sequence)?;
        if first_index <= last_index && (first_index < 1 || last_index > length) {
            let sequence = self.format_value_truncated(sequence);
            return Err(Error::evaluation_error(format!(
                "{first_index}..{last_index} reaches outside {sequence}. Keep both indices within 1..Len(s)."
            )));
        }
        let range = if first_index <= last_index {
            first_index as usize - 1..last_index as usize
        } else {
            0..0
        };
        if sequence.kind() == ValueKind::String {
            let code_units: Vec<u16> = self.get_text(sequence).encode_utf16().collect();
            return Ok(self.intern_string(&String::from_utf16_lossy(&code_units[range])));
        }
        let start = self.begin_collection();
        for index in range {
            self.push_item(self.get_items(sequence)[index]);
        }
        self.end_tuple(start)
    }
}

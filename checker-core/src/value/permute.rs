//! Applies a permutation of model values to a value, for symmetry reduction.

use tla_syntax::error::Result;

use super::heap::Heap;
use super::{Value, ValueKind};

impl Heap {
    /// Returns `value` with each model value replaced by its image under `mapping`, a tuple of n
    /// model values followed by their n images.
    pub fn permute_value(&mut self, value: Value, mapping: Value) -> Result<Value> {
        match value.kind() {
            ValueKind::ModelValue => {
                let (sources, targets) = self.get_items(mapping).split_at(mapping.len() / 2);
                Ok(sources
                    .iter()
                    .position(|source| *source == value)
                    .map_or(value, |index| targets[index]))
            }
            ValueKind::Bool | ValueKind::Int | ValueKind::String | ValueKind::Unset => Ok(value),
            ValueKind::Set | ValueKind::Tuple | ValueKind::Function => {
                self.permute_collection(value, mapping)
            }
        }
    }

    fn permute_collection(&mut self, value: Value, mapping: Value) -> Result<Value> {
        let start = self.begin_collection();
        for index in 0..value.len() {
            let item = self.permute_value(self.get_items(value)[index], mapping)?;
            self.push_item(item);
        }
        let key_count = if value.kind() == ValueKind::Function { value.len() } else { 0 };
        let mut has_changed_key = false;
        for index in 0..key_count {
            let key = self.permute_value(self.get_key(value, index), mapping)?;
            has_changed_key |= key != self.get_key(value, index);
            self.push_item(key);
        }
        let (items, keys) = self.get_pushed_items(start).split_at(value.len());
        if has_changed_key {
            let pairs: Vec<_> = keys.iter().copied().zip(items.iter().copied()).collect();
            self.discard_collection(start);
            return self.create_function(&pairs);
        }
        if items == self.get_items(value) {
            self.discard_collection(start);
            return Ok(value);
        }
        self.builder_stack.truncate(start.0 + value.len());
        match value.kind() {
            ValueKind::Set => self.end_set(start),
            ValueKind::Tuple => self.end_tuple(start),
            _ => self.end_collection(start, ValueKind::Function, Some(self.get_storage(value)[0])),
        }
    }
}

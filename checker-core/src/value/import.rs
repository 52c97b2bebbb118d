//! Copies values between heaps, for example from one search thread to another.

use rustc_hash::FxHashMap;

use super::heap::Heap;
use super::{TEMPORARY_FLAG, Value, ValueKind};

/// The nesting depth at which imports are memoized, so that a shallow value allocates no table.
const MIN_MEMOIZED_IMPORT_DEPTH: usize = 4;

impl Heap {
    /// Copies `value` from `source_heap`, and returns the interned copy. `self` and `source_heap`
    /// must be clones of the same heap.
    pub fn import_value(&mut self, source_heap: &Heap, value: Value) -> Value {
        self.import_recursively(source_heap, value, 0, &mut FxHashMap::default())
    }

    /// Imports `value`, at nesting level `depth`, from `source_heap`. `imported_values` memoizes
    /// the values imported at `MIN_MEMOIZED_IMPORT_DEPTH` or deeper. Without memoization, importing
    /// shared substructure would take exponential time.
    fn import_recursively(
        &mut self,
        source_heap: &Heap,
        value: Value,
        depth: usize,
        imported_values: &mut FxHashMap<Value, Value>,
    ) -> Value {
        if let Some(unmarked_value) = value.strip_marker() {
            return self.import_value(source_heap, unmarked_value).with_marker();
        }
        match value.kind() {
            ValueKind::String if value.payload() >= self.source_string_count => {
                self.intern_string(source_heap.get_text(value))
            }
            ValueKind::ModelValue if value.payload() >= self.source_string_count => {
                self.intern_model_value(source_heap.get_text(value))
            }
            _ if value.is_atom() || value.len() == 0 => value,
            kind => {
                if let Some(imported_value) = imported_values.get(&value) {
                    return *imported_value;
                }
                let (start, offset) = (self.begin_collection(), self.temporaries.len());
                for handle in source_heap.get_storage(value) {
                    let handle =
                        self.import_recursively(source_heap, *handle, depth + 1, imported_values);
                    self.push_item(handle);
                }
                self.temporaries.extend(self.builder_stack.drain(start.0..));
                let imported_value = self
                    .intern(Value(Value::new(kind, value.len(), offset as u32).0 | TEMPORARY_FLAG));
                self.temporaries.truncate(offset);
                if depth >= MIN_MEMOIZED_IMPORT_DEPTH {
                    imported_values.insert(value, imported_value);
                }
                imported_value
            }
        }
    }
}

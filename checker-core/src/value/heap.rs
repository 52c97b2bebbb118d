//! Storage for collections and strings: a bump arena for temporaries, and a hash-consed arena for
//! interned values.
//!
//! A set or tuple is a contiguous slice of handles. Any other function is the handle of its domain,
//! followed by its values. An interned collection contains no temporary.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tla_syntax::error::{Error, Result};

use super::memo::{MemoEntry, MemoId};
use super::{TEMPORARY_FLAG, Value, ValueKind};

/// The maximum size of a set or function. The length field of a handle holds up to 16 million.
const MAX_ELEMENTS: usize = 10_000_000;
/// The capacity limit of the temporary arena: 512 MiB of handles.
const MAX_TEMPORARY_HANDLES: usize = 1 << 26;

/// The capacity limit of the interned arena: 16 GiB of handles, half the range of a 32-bit offset.
const MAX_INTERNED_HANDLES: usize = 1 << 31;

#[derive(Clone, Default)]
pub struct Heap {
    interned_arena: Vec<Value>,
    intern_table: HashTable<Value>,
    pub(super) temporaries: Vec<Value>,
    /// Collections under construction, innermost last.
    pub(super) builder_stack: Vec<Value>,
    strings: IndexSet<Box<str>, FxBuildHasher>,
    string_bytes: usize,
    pub(super) memo_table: Vec<MemoEntry>,
    /// The cached values of the constant expressions that exceeded the folding budget and were
    /// evaluated at run time.
    pub(super) constants: FxHashMap<MemoId, Value>,
    /// The remaining work budget while a constant is being folded. `None` means unlimited.
    pub fuel: Option<u64>,
    /// The number of leading `strings` that occur in the spec or its config.
    pub(super) source_string_count: u32,
}

/// The index in the builder stack at which a collection under construction starts.
#[derive(Clone, Copy)]
pub struct BuilderMark(pub(super) usize);

impl Heap {
    /// Creates a heap. The order of `source_strings` determines the order of strings and model
    /// values.
    pub fn new(source_strings: &[String]) -> Heap {
        let strings: IndexSet<_, _> =
            source_strings.iter().map(|text| text.as_str().into()).collect();
        Heap { source_string_count: strings.len() as u32, strings, ..Heap::default() }
    }

    pub fn intern_string(&mut self, text: &str) -> Value {
        let existing_index = self.strings.get_index_of(text);
        let index = existing_index.unwrap_or_else(|| {
            self.string_bytes += text.len() + 64;
            self.strings.insert_full(text.into()).0
        });
        Value::new(ValueKind::String, 0, index as u32)
    }

    pub fn intern_model_value(&mut self, name: &str) -> Value {
        let type_letter = match name.as_bytes() {
            [letter, b'_', _, ..] => usize::from(*letter),
            _ => 0,
        };
        Value::new(ValueKind::ModelValue, type_letter, self.intern_string(name).payload())
    }

    /// Returns the text of a string, or the name of a model value.
    pub fn get_text(&self, value: Value) -> &str {
        &self.strings[value.payload() as usize]
    }

    #[inline(always)]
    pub(super) fn get_storage(&self, value: Value) -> &[Value] {
        let arena = if value.is_temporary() { &self.temporaries } else { &self.interned_arena };
        get_arena_slice(arena, value)
    }

    /// Returns a set's elements, or a function's values in key order.
    #[inline(always)]
    pub fn get_items(&self, value: Value) -> &[Value] {
        &self.get_storage(value)[usize::from(value.kind() == ValueKind::Function)..]
    }

    #[inline(always)]
    pub fn begin_collection(&self) -> BuilderMark {
        BuilderMark(self.builder_stack.len())
    }

    #[inline(always)]
    pub fn push_item(&mut self, item: Value) {
        self.builder_stack.push(item);
    }

    /// Pushes `item`, and fails if the collection that begins at `start` has more than
    /// `MAX_ELEMENTS` items.
    #[inline(always)]
    pub fn push_within_limit(&mut self, start: BuilderMark, item: Value) -> Result<()> {
        self.push_item(item);
        check_element_count((self.builder_stack.len() - start.0) as u64)
    }

    pub fn get_pushed_items(&self, start: BuilderMark) -> &[Value] {
        &self.builder_stack[start.0..]
    }

    pub fn push_items(&mut self, collection: Value) {
        let domain_length = usize::from(collection.kind() == ValueKind::Function);
        let arena =
            if collection.is_temporary() { &self.temporaries } else { &self.interned_arena };
        self.builder_stack.extend_from_slice(&get_arena_slice(arena, collection)[domain_length..]);
    }

    pub fn discard_collection(&mut self, start: BuilderMark) {
        self.builder_stack.truncate(start.0);
    }

    pub fn end_tuple(&mut self, start: BuilderMark) -> Result<Value> {
        self.end_collection(start, ValueKind::Tuple, None)
    }

    /// Builds a set from the elements pushed since `start`, which must be in strictly ascending
    /// order.
    pub fn end_sorted_set(&mut self, start: BuilderMark) -> Result<Value> {
        self.end_collection(start, ValueKind::Set, None)
    }

    #[inline]
    pub(super) fn end_collection(
        &mut self,
        start: BuilderMark,
        kind: ValueKind,
        domain: Option<Value>,
    ) -> Result<Value> {
        let (length, offset) = (self.builder_stack.len() - start.0, self.temporaries.len());
        if length == 0 {
            return Ok(Value::new(kind, 0, 0));
        }
        check_element_count(length as u64)?;
        if offset > MAX_TEMPORARY_HANDLES {
            return Err(Error::limit_error(
                "This needs more than 512 MiB of values in one evaluation.",
            ));
        }
        if self.interned_arena.len() > MAX_INTERNED_HANDLES {
            return Err(Error::limit_error(
                "The states hold more than 16 GiB of different values.",
            ));
        }
        self.temporaries.extend(domain);
        self.temporaries.extend_from_slice(&self.builder_stack[start.0..]);
        self.discard_collection(start);
        Ok(Value(Value::new(kind, length, offset as u32).0 | TEMPORARY_FLAG))
    }

    /// Returns the canonical handle of `value`, which stays valid after [`Self::drop_temporaries`].
    #[inline]
    pub fn intern(&mut self, value: Value) -> Value {
        if value.is_temporary() { self.intern_temporary(value) } else { value }
    }

    fn intern_temporary(&mut self, value: Value) -> Value {
        let start = value.payload() as usize;
        for index in start..start + self.get_storage(value).len() {
            self.temporaries[index] = self.intern(self.temporaries[index]);
        }
        let Heap { interned_arena, intern_table, temporaries, .. } = self;
        let handles = get_arena_slice(temporaries, value);
        let hash = FxBuildHasher.hash_one(handles);
        let is_equal = |entry: &Value| {
            entry.kind() == value.kind() && get_arena_slice(interned_arena, *entry) == handles
        };
        if let Some(existing_value) = intern_table.find(hash, is_equal) {
            return *existing_value;
        }
        let offset =
            u32::try_from(interned_arena.len()).expect("end_collection limits the size of a heap");
        let interned_value = Value::new(value.kind(), value.len(), offset);
        interned_arena.extend_from_slice(handles);
        intern_table.insert_unique(hash, interned_value, |entry| {
            FxBuildHasher.hash_one(get_arena_slice(interned_arena, *entry))
        });
        interned_value
    }

    /// Subtracts `cost` from `fuel`, and fails if `fuel` reaches 0.
    #[inline(always)]
    pub fn consume_fuel(&mut self, cost: u64) -> Result<()> {
        if let Some(fuel) = &mut self.fuel {
            *fuel = fuel.saturating_sub(cost);
            if *fuel == 0 {
                return Err(Error::limit_error("The evaluation has run out of fuel."));
            }
        }
        Ok(())
    }

    /// Begins a set of `element_count` elements. Fails if `element_count` exceeds `MAX_ELEMENTS` or
    /// exhausts `fuel`.
    pub(super) fn begin_enumeration(&mut self, element_count: u64) -> Result<BuilderMark> {
        check_element_count(element_count)?;
        self.consume_fuel(element_count)?;
        Ok(self.begin_collection())
    }

    /// Frees the temporaries at the end of an evaluation, which invalidates every temporary handle.
    #[inline]
    pub fn drop_temporaries(&mut self) {
        self.temporaries.clear();
        self.builder_stack.clear();
    }

    pub fn get_memory_usage(&self) -> usize {
        let handle_count = self.interned_arena.capacity() + self.temporaries.capacity();
        handle_count * size_of::<Value>() + self.intern_table.allocation_size() + self.string_bytes
    }
}

#[inline(always)]
fn get_arena_slice(arena: &[Value], value: Value) -> &[Value] {
    let start = value.payload() as usize;
    &arena[start..start + value.len() + usize::from(value.kind() == ValueKind::Function)]
}

#[inline]
pub(super) fn check_element_count(element_count: u64) -> Result<()> {
    if element_count > MAX_ELEMENTS as u64 {
        return Err(Error::limit_error(
            "This has more than 10 million elements, too many to list.",
        ));
    }
    Ok(())
}

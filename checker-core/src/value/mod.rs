//! TLA+ values, as 64-bit handles into a [`Heap`].
//!
//! Each value has one canonical form: a tuple is the function on `1..n`, a record is a function on
//! strings, and a set is its elements sorted in TLC's order. A collection starts as a *temporary*,
//! which is bump-allocated and freed when the evaluation ends. A value that is stored in a state is
//! *interned* (hash consing), so two interned values are equal exactly when their handles are.

mod functions;
mod heap;
mod import;
mod memo;
mod order;
mod permute;
mod print;
mod sequences;
mod sets;
mod subsets;
mod type_checks;

pub use self::heap::{BuilderMark, Heap};
pub use self::memo::MemoId;
pub use self::print::Notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueKind {
    ModelValue,
    Bool,
    Int,
    String,
    Set,
    Tuple,
    /// A function that is not a tuple.
    Function,
    /// The content of a slot that has not been assigned.
    Unset,
}

/// A value handle. From the most significant bit: flags, the kind (3 bits), a length (24 bits) and
/// a payload (32 bits).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u64);

const KIND_SHIFT: u32 = 56;
const TEMPORARY_FLAG: u64 = 1 << 59;
const MARKER_FLAG: u64 = 1 << 60;

impl Value {
    pub const FALSE: Value = Value::from_bool(false);
    pub const TRUE: Value = Value::from_bool(true);
    pub const UNSET: Value = Value::new(ValueKind::Unset, 0, 0);

    const fn new(kind: ValueKind, len: usize, payload: u32) -> Value {
        Value((kind as u64) << KIND_SHIFT | (len as u64) << 32 | payload as u64)
    }

    pub const fn from_bool(value: bool) -> Value {
        Value::new(ValueKind::Bool, 0, value as u32)
    }

    pub const fn from_int(value: i32) -> Value {
        Value::new(ValueKind::Int, 0, value as u32)
    }

    /// Returns the placeholder that a slot holds for the evaluator's deferred error at `index`.
    pub const fn deferred_error(index: usize) -> Value {
        Value::new(ValueKind::Unset, 0, index as u32)
    }

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        match (self.0 >> KIND_SHIFT) & 7 {
            0 => ValueKind::ModelValue,
            1 => ValueKind::Bool,
            2 => ValueKind::Int,
            3 => ValueKind::String,
            4 => ValueKind::Set,
            5 => ValueKind::Tuple,
            6 => ValueKind::Function,
            _ => ValueKind::Unset,
        }
    }

    /// Returns the size of a set, or of a function's domain.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "a handle need not be a collection")]
    pub fn len(self) -> usize {
        (self.0 >> 32) as usize & 0xff_ffff
    }

    #[inline(always)]
    pub fn payload(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        (self.kind() == ValueKind::Int).then_some(self.0 as i32)
    }

    #[inline(always)]
    pub fn is_function(self) -> bool {
        matches!(self.kind(), ValueKind::Tuple | ValueKind::Function)
    }

    #[inline(always)]
    pub fn is_atom(self) -> bool {
        self.kind() < ValueKind::Set
    }

    /// Returns true for a model value without a type prefix (such as `A_` in `A_one`). An untyped
    /// model value is comparable with every value.
    pub fn is_untyped_model_value(self) -> bool {
        self.kind() == ValueKind::ModelValue && self.len() == 0
    }

    #[inline(always)]
    pub fn is_temporary(self) -> bool {
        self.0 & TEMPORARY_FLAG != 0
    }

    /// Returns the handle with the marker bit set, for use by the state layout. The result is not a
    /// valid value.
    pub const fn with_marker(self) -> Value {
        Value(self.0 | MARKER_FLAG)
    }

    /// Returns the handle without its marker bit, or `None` if that bit is not set.
    #[inline(always)]
    pub fn strip_marker(self) -> Option<Value> {
        (self.0 & MARKER_FLAG != 0).then_some(Value(self.0 & !MARKER_FLAG))
    }
}

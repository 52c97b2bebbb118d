//! Variable paths, and the read and write sets of a step.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::span::Span;

use crate::value::{Heap, Value};

/// A variable, or a subvalue of a variable such as `f[k].field`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariablePath {
    pub variable: usize,
    pub keys: Vec<Value>,
    /// Whether the path denotes the `Len` of the value at `keys`.
    pub is_length: bool,
}

type PathSet = IndexSet<VariablePath, FxBuildHasher>;

#[derive(Clone, Default)]
pub struct ReadWriteSet {
    pub reads: PathSet,
    /// The paths read by the step's guards and branch conditions.
    pub guard_reads: PathSet,
    /// The paths that the step assigns, even if the assigned value equals the old value. Excludes
    /// an identity assignment such as `x' = x`.
    pub writes: PathSet,
    /// The writes that are commutative updates, such as `n' = n + 1` or `s' = s \cup {m}`.
    pub accumulations: PathSet,
    /// The spans of the step's guards and branch conditions.
    pub guards: Vec<Span>,
    pub assignments: Vec<Span>,
}

impl ReadWriteSet {
    /// Returns whether the step writes `path`, or writes an enclosing path with a value that is not
    /// derived from the enclosing path's old value.
    pub fn overwrites_path(&self, path: &VariablePath) -> bool {
        let is_derived_from_old_value = |enclosing_path: &VariablePath| {
            self.reads.difference(&self.guard_reads).any(|read| read.overlaps_path(enclosing_path))
        };
        let contains_path = |enclosing_path: &VariablePath| {
            enclosing_path.keys.len() < path.keys.len() && enclosing_path.overlaps_path(path)
        };
        self.writes.iter().any(|write| {
            write == path || (contains_path(write) && !is_derived_from_old_value(write))
        })
    }
}

impl VariablePath {
    pub(super) fn from_variable(variable: usize) -> VariablePath {
        VariablePath { variable, keys: Vec::new(), is_length: false }
    }

    pub(super) fn with_keys(mut self, keys: impl IntoIterator<Item = Value>) -> VariablePath {
        self.keys.extend(keys);
        self
    }

    /// Returns the value at this path in `variables`, or `None` if a key is outside the domain of
    /// the indexed function.
    pub fn get_value(&self, variables: &[Value], heap: &Heap) -> Option<Value> {
        let value = self.get_subvalue(variables[self.variable], heap)?;
        if self.is_length { heap.get_length(value).ok().map(Value::from_int) } else { Some(value) }
    }

    /// Returns the subvalue of `variable_value` at `self.keys`, or `None` if a key is missing.
    pub(super) fn get_subvalue(&self, variable_value: Value, heap: &Heap) -> Option<Value> {
        self.keys
            .iter()
            .try_fold(variable_value, |function, key| heap.apply_function(function, *key).ok())
    }

    pub fn overlaps_path(&self, other: &VariablePath) -> bool {
        self.variable == other.variable
            && self.keys.iter().zip(&other.keys).all(|(key, other_key)| key == other_key)
    }
}

//! The dependency edges between steps, and the cache of the happens-before analysis.

use std::rc::Rc;

use checker_core::provenance::{AffectedRead, VariablePath};
use rustc_hash::FxHashMap;

/// The maximum distance, in steps, that is searched for races and for value-preserving writes.
pub const MAX_STEP_DISTANCE: usize = 40;

/// Caches the analysis results by step index. The entries are valid until the active trace changes.
#[derive(Default)]
pub struct CausalityCache {
    pub affected_reads: FxHashMap<usize, Rc<[AffectedRead]>>,
    pub dependencies: FxHashMap<usize, Rc<[Dependency]>>,
    pub operation_predecessors: FxHashMap<usize, Option<usize>>,
}

/// An edge from the earlier step `source` to the dependent step.
#[derive(Clone)]
pub struct Dependency {
    pub source: usize,
    pub kind: DependencyKind,
    pub path: VariablePath,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DependencyKind {
    /// A write by `source` enables the dependent step.
    Enabling,
    /// The effect of the dependent step depends on a value that `source` wrote.
    ReadAfterWrite,
    /// `source` and the dependent step both write `path`, whether or not the value changes.
    WriteAfterWrite,
    /// The dependent step changes a value that `source` read: an anti-dependency, which orders the
    /// steps without data flow.
    WriteAfterRead { is_guard: bool },
}

impl DependencyKind {
    pub fn is_causal(self) -> bool {
        !matches!(self, DependencyKind::WriteAfterRead { .. })
    }
}

/// Returns the lowest step index that is searched for dependencies of `step`.
pub fn get_window_start(step: usize) -> usize {
    step.saturating_sub(MAX_STEP_DISTANCE).max(1)
}

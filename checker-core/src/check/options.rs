//! The options of a check.

use serde::{Deserialize, Serialize};

use crate::state_space::CacheMode;

#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    /// The number of threads, each with a stack of [`crate::search::STACK_BYTES`]. Small batches
    /// run on the calling thread.
    pub worker_count: usize,
    /// The memory limit in bytes. The search stops with `Verdict::OutOfMemory` before exceeding
    /// the limit.
    pub memory_budget: u64,
    /// False disables the deadlock check, regardless of the config.
    pub checks_deadlock: bool,
    pub violation_policy: ViolationPolicy,
    /// Whether to collect [`super::Check::count_steps_per_action`].
    pub counts_steps: bool,
    /// Whether to skip the liveness conjuncts of properties.
    pub is_safety_only: bool,
    pub cache_mode: CacheMode,
    /// The total cache size in bytes for up to four threads. Each additional thread adds
    /// `cache_bytes / 4`.
    pub cache_bytes: usize,
}

impl Default for CheckOptions {
    fn default() -> Self {
        CheckOptions {
            worker_count: 1,
            memory_budget: 3 << 30,
            checks_deadlock: true,
            violation_policy: ViolationPolicy::Stop,
            counts_steps: false,
            is_safety_only: false,
            cache_mode: CacheMode::On,
            cache_bytes: 64 << 20,
        }
    }
}

/// How the search proceeds after a violation. A deadlock or an error always ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ViolationPolicy {
    #[default]
    Stop,
    /// Reports every violating state and transition, as TLC's `-continue` does.
    ReportAll,
    /// Reports one shortest counterexample for each invariant and property. Stops when every
    /// invariant and property has been violated.
    ReportOncePerInvariant,
}

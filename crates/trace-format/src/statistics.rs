//! The counters of a search.

use serde::{Deserialize, Serialize};

/// The counters of a search, which may still be running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchStatistics {
    /// The number of generated states, including duplicates.
    #[serde(rename = "generated")]
    pub generated_count: u64,
    #[serde(rename = "distinct")]
    pub distinct_count: u64,
    #[serde(rename = "queued")]
    pub queued_count: u64,
    /// The number of breadth-first levels reached.
    pub depth: u32,
    /// Every trace with at most `completed_depth` states has been checked.
    pub completed_depth: u32,
    #[serde(rename = "bytes")]
    pub memory_bytes: u64,
}

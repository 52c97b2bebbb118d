//! Parallel, level-synchronous breadth-first search.
//!
//! The queue is processed in batches, each within one level. A batch runs three parallel phases:
//! expand the states, insert the successors in order, and check the new states. The queue, the
//! statistics and the counterexample therefore match a sequential search, for any thread count and
//! batch size.

mod chunk;
mod duplicate_filter;
mod edge_graph;
mod phases;
mod shard_batch;
#[cfg_attr(target_family = "wasm", path = "single_thread.rs")]
mod threads;
mod visited_set;

use std::collections::VecDeque;
use std::ops::Range;

use trace_format::SearchStatistics;

use self::chunk::{Chunk, ChunkCounts};
pub use self::edge_graph::EdgeGraph;
use self::edge_graph::{EdgeList, EdgeRecorder};
use self::threads::{ThreadPool, create_thread_pool, run_on_pool};
use self::visited_set::{StateId, VisitedSet};
use super::transition_system::CheckableSystem;

/// The stack size for the deepest recursion that the evaluator allows. Only touched pages use
/// physical memory.
pub const STACK_BYTES: usize = 1 << 30;
/// The target number of successors in a batch, per thread.
const TARGET_SUCCESSORS_PER_THREAD: usize = 1 << 17;
/// A batch is truncated at this multiple of the target successor count, or at 1/8 of the memory
/// budget.
const MAX_BATCH_OVERSHOOT: usize = 4;
/// The size of a chunk's entries for one successor, excluding the packed state.
pub const SUCCESSOR_OVERHEAD_BYTES: usize = 40;
const CHUNKS_PER_THREAD: usize = 64;
/// The minimum number of states in a parallel batch. A smaller batch runs on the calling thread,
/// because waking the thread pool would take longer than the batch.
const MIN_PARALLEL_BATCH_SIZE: usize = 128;

/// Enables the optional parts of a search.
#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    pub checks_deadlock: bool,
    /// Whether to call the system's `satisfies_constraints`.
    pub has_constraints: bool,
    /// Whether to identify states by [`CheckableSystem::append_key`].
    pub has_reduction: bool,
    /// Whether to call [`CheckableSystem::check_transition`].
    pub checks_transitions: bool,
    /// Whether to fill [`BreadthFirstSearch::step_counts`].
    pub counts_steps: bool,
    /// Whether the search can be resumed after a check has failed.
    pub continues_after_violation: bool,
}

/// Packed states, starting with an initial state.
pub type StatePath = Vec<Vec<u64>>;

pub enum StopReason<F> {
    Complete,
    Failure(F),
    Deadlock,
    OutOfMemory,
}

pub struct BreadthFirstSearch<S: CheckableSystem> {
    /// One system for each thread.
    pub systems: Vec<S>,
    pub statistics: SearchStatistics,
    /// The number of transitions of each action. Trailing zeros are omitted.
    pub step_counts: Vec<u64>,
    /// The number of bytes that the caller has allocated, which count towards `memory_budget`.
    pub external_bytes: usize,
    pub options: SearchOptions,
    edges: EdgeList,
    edge_recorder: Option<EdgeRecorder<S::Failure>>,
    thread_pool: Option<ThreadPool>,
    visited_set: VisitedSet,
    queue: VecDeque<StateId>,
    /// The number of queued states that belong to the current level.
    level_remaining_count: usize,
    /// The maximum number of states that the next batch dequeues.
    batch_size: usize,
    /// The number of states that the current batch has expanded.
    expanded_count: usize,
    /// The number of initial states stored so far, or `None` after the last initial state.
    stored_initial_count: Option<usize>,
    /// The memory usage in bytes of the active initial-state stream, or 0 if no stream is active.
    stream_bytes: usize,
    chunks: Vec<Chunk<S::Failure>>,
    /// The chunks of the current batch whose results have not been merged.
    unmerged_chunks: Range<usize>,
    /// The statistics before the first unmerged chunk.
    merged_statistics: SearchStatistics,
    /// The number of the first unmerged chunk's transitions that `step_counts` includes.
    merged_step_count: usize,
    is_resumable: bool,
    memory_budget: u64,
    /// The memory usage of `systems` after the previous batch.
    system_bytes: u64,
}

impl<S: CheckableSystem> BreadthFirstSearch<S> {
    pub fn new(systems: Vec<S>, options: SearchOptions, memory_budget: u64) -> Self {
        let chunks = (0..systems.len() * CHUNKS_PER_THREAD)
            .map(|_| Chunk::new(options, systems.len()))
            .collect();
        BreadthFirstSearch {
            thread_pool: create_thread_pool(systems.len()),
            systems,
            statistics: SearchStatistics::default(),
            step_counts: Vec::new(),
            external_bytes: 0,
            options,
            edges: EdgeList::default(),
            edge_recorder: None,
            visited_set: VisitedSet::new(),
            queue: VecDeque::new(),
            level_remaining_count: 0,
            batch_size: 1,
            expanded_count: 0,
            stored_initial_count: Some(0),
            stream_bytes: 0,
            chunks,
            unmerged_chunks: 0..0,
            merged_statistics: SearchStatistics::default(),
            merged_step_count: 0,
            is_resumable: true,
            memory_budget,
            system_bytes: 0,
        }
    }

    /// Processes one batch, or the remainder of an interrupted batch. If the search stops, returns
    /// the stop reason and the path to the state that caused the stop.
    pub fn advance(&mut self) -> Option<(StopReason<S::Failure>, StatePath)> {
        if let Some(skipped_count) = self.stored_initial_count {
            return self
                .merge_chunk_results()
                .or_else(|| self.process_initial_states(skipped_count));
        }
        if self.unmerged_chunks.is_empty() {
            let batch_size = self.batch_size.min(self.level_remaining_count);
            let thread_pool = self.thread_pool.take();
            let is_parallel = batch_size >= MIN_PARALLEL_BATCH_SIZE;
            let is_within_budget =
                run_on_pool(thread_pool.as_ref().filter(|_| is_parallel), |thread_count| {
                    self.run_phases(batch_size, thread_count)
                });
            self.thread_pool = thread_pool;
            if !is_within_budget {
                return Some((StopReason::OutOfMemory, StatePath::new()));
            }
        }
        self.merge_chunk_results()
            .or_else(|| self.finish_batch().then_some((StopReason::Complete, StatePath::new())))
    }

    /// Returns whether the last stop event came from the check phase, so that
    /// [`SearchOptions::continues_after_violation`] applies.
    pub fn is_resumable(&self) -> bool {
        self.is_resumable
    }

    /// Stores and checks the initial states after the first `skipped_count`, block by block. A stop
    /// event ends the stream. A resumed search starts a new stream after the stored blocks.
    fn process_initial_states(
        &mut self,
        mut skipped_count: usize,
    ) -> Option<(StopReason<S::Failure>, StatePath)> {
        self.systems[0].enter_level(0);
        let (stream, mut stop_result) =
            (self.systems[0].stream_initial_states(skipped_count), None);
        let result = stream(&mut |block, stream_bytes| {
            skipped_count += block.len();
            self.stream_bytes = stream_bytes;
            self.systems[0].sync_encoding();
            self.chunks[0].load_initial_states(&mut self.systems[0], block);
            stop_result = if self.insert_successors(1, 1) {
                self.check_successors(1, 1);
                self.merge_chunk_results()
            } else {
                Some((StopReason::OutOfMemory, StatePath::new()))
            };
            stop_result.is_some()
        });
        (self.stored_initial_count, self.stream_bytes) = (Some(skipped_count), 0);
        if let Err(failure) = result {
            self.is_resumable = false;
            return Some((StopReason::Failure(failure), StatePath::new()));
        }
        stop_result.or_else(|| {
            self.stored_initial_count = None;
            self.system_bytes = self.measure_system_bytes();
            self.start_next_level();
            self.queue.is_empty().then_some((StopReason::Complete, StatePath::new()))
        })
    }

    fn start_next_level(&mut self) {
        self.level_remaining_count = self.statistics.queued_count as usize;
        self.statistics.completed_depth = self.statistics.depth;
    }

    /// Returns the number of successors at which a batch is truncated. The result is at least 1.
    fn get_max_batch_successors(&self) -> usize {
        let successor_bytes =
            self.visited_set.width() * size_of::<u64>() + SUCCESSOR_OVERHEAD_BYTES;
        let max_count = MAX_BATCH_OVERSHOOT * TARGET_SUCCESSORS_PER_THREAD * self.systems.len();
        (self.memory_budget / 8 / successor_bytes as u64).clamp(1, max_count as u64) as usize
    }

    /// Updates the statistics and enqueues the new states in chunk order, until the next stop
    /// event.
    fn merge_chunk_results(&mut self) -> Option<(StopReason<S::Failure>, StatePath)> {
        for chunk in &mut self.chunks[self.unmerged_chunks.clone()] {
            let stop_event = chunk.stop_events.pop_front();
            let counts = stop_event.as_ref().map_or(chunk.get_counts(), |event| event.counts);
            self.statistics = add_chunk_counts(self.merged_statistics, counts);
            let actions = chunk.actions.iter().take(counts.generated_count);
            for &action in actions.skip(self.merged_step_count) {
                if action as usize >= self.step_counts.len() {
                    self.step_counts.resize(action as usize + 1, 0);
                }
                self.step_counts[action as usize] += 1;
            }
            if let Some(event) = stop_event {
                self.merged_step_count = counts.generated_count;
                self.is_resumable = event.is_from_check;
                let path = chunk.reconstruct_path(&event, &self.visited_set);
                return Some((event.reason, path));
            }
            self.queue.extend(&chunk.new_states);
            if let Some(recorder) = &self.edge_recorder {
                (recorder.append_chunk)(&mut self.edges, chunk);
            }
            (self.merged_statistics, self.merged_step_count) = (self.statistics, 0);
            self.unmerged_chunks.start += 1;
        }
        None
    }

    /// Computes `batch_size` for the next batch. Returns true if the queue is empty.
    fn finish_batch(&mut self) -> bool {
        let expanded_count = self.expanded_count;
        let chunks = &self.chunks[..self.unmerged_chunks.end];
        let generated_count: usize = chunks.iter().map(|chunk| chunk.successors.len()).sum();
        let target_count = (TARGET_SUCCESSORS_PER_THREAD * self.systems.len())
            .min(self.get_max_batch_successors() / 2);
        let target_size = target_count / (generated_count / expanded_count).max(2);
        // `memory_budget` is tested only between batches, so the growth of one batch is limited to
        // about 1/32 of the budget.
        let system_bytes = self.measure_system_bytes();
        let growth_bytes = system_bytes.saturating_sub(self.system_bytes);
        self.system_bytes = system_bytes;
        let budgeted_size = self.memory_budget / 32 / (growth_bytes / expanded_count as u64).max(1);
        let max_size = 2 * expanded_count.max(self.batch_size / 2) as u64;
        self.batch_size = (target_size as u64).min(budgeted_size).clamp(1, max_size) as usize;
        self.level_remaining_count -= expanded_count;
        if self.level_remaining_count == 0 {
            self.start_next_level();
        }
        self.queue.is_empty()
    }

    fn measure_system_bytes(&self) -> u64 {
        self.systems.iter().map(|system| system.get_memory_usage() as u64).sum()
    }

    /// Returns the memory usage in bytes, as `u64` because the sum can overflow a 32-bit `usize`.
    fn get_memory_usage(&self) -> u64 {
        let queue_bytes = self.queue.capacity() * size_of::<StateId>();
        let byte_counts = (self.chunks.iter().map(Chunk::get_memory_usage)).chain([
            self.visited_set.get_memory_usage(),
            self.stream_bytes,
            self.external_bytes,
            queue_bytes,
        ]);
        self.measure_system_bytes()
            + self.edges.get_memory_usage()
            + byte_counts.map(|bytes| bytes as u64).sum::<u64>()
    }
}

fn add_chunk_counts(mut statistics: SearchStatistics, counts: ChunkCounts) -> SearchStatistics {
    statistics.generated_count += counts.generated_count as u64;
    statistics.distinct_count += counts.new_state_count as u64;
    statistics.queued_count =
        statistics.queued_count + counts.new_state_count as u64 - counts.dequeued_count as u64;
    if counts.new_state_count > 0 {
        statistics.depth = statistics.completed_depth + 1;
    }
    statistics
}

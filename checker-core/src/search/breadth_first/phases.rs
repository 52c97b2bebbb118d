//! Runs the three phases of a batch on the thread pool. Each phase ends before the next starts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::BreadthFirstSearch;
use super::chunk::Chunk;
use super::shard_batch::get_batch_index;
use super::threads::run_in_parallel;
use crate::search::CheckableSystem;

const MIN_CHUNK_SIZE: usize = 8;

impl<S: CheckableSystem> BreadthFirstSearch<S> {
    /// Processes up to `batch_size` queued states on `thread_count` threads. Returns false if the
    /// successors might exceed `memory_budget`.
    pub(super) fn run_phases(&mut self, batch_size: usize, thread_count: usize) -> bool {
        let level = self.statistics.completed_depth;
        self.systems.iter_mut().for_each(|system| system.enter_level(level));
        let free_bytes = self.memory_budget.saturating_sub(self.statistics.memory_bytes);
        self.systems[..thread_count].iter_mut().for_each(|system| system.limit_growth(free_bytes));
        let filled_count = self.partition_batch(batch_size);
        let chunk_count = self.expand_chunks(filled_count, thread_count);
        let is_within_budget = self.insert_successors(chunk_count, thread_count);
        if is_within_budget {
            self.check_successors(chunk_count, thread_count);
        }
        is_within_budget
    }

    /// Moves `batch_size` states from the queue to chunks. Returns the number of chunks filled.
    fn partition_batch(&mut self, batch_size: usize) -> usize {
        let chunk_size = batch_size.div_ceil(self.chunks.len()).max(MIN_CHUNK_SIZE);
        let filled_count = batch_size.div_ceil(chunk_size);
        for (index, chunk) in self.chunks[..filled_count].iter_mut().enumerate() {
            let state_count = chunk_size.min(batch_size - index * chunk_size);
            chunk.source_ids.clear();
            chunk.source_ids.extend(self.queue.drain(..state_count));
        }
        filled_count
    }

    /// Runs phase 1 (expansion) on the first `filled_count` chunks. Returns the number of chunks
    /// that remain in the batch, which ends with the first chunk that has a stop event or deferred
    /// states. Requeues all other states at the front of the queue.
    fn expand_chunks(&mut self, filled_count: usize, thread_count: usize) -> usize {
        let (max_count, total_count) = (self.get_max_batch_successors(), AtomicUsize::new(0));
        let (chunks, visited_set) = (&mut self.chunks[..filled_count], &self.visited_set);
        let jobs = chunks.iter_mut().enumerate();
        run_in_parallel(&mut self.systems[..thread_count], jobs, |system, (index, chunk)| {
            // The first chunk always expands a state, so that every batch makes progress.
            let generated_count = if index == 0 { 0 } else { total_count.load(Relaxed) };
            system.sync_encoding();
            chunk.expand_states(system, visited_set, max_count.saturating_sub(generated_count));
            total_count.fetch_add(chunk.successors.len(), Relaxed);
        });
        let is_last_in_batch =
            |chunk: &Chunk<_>| !chunk.stop_events.is_empty() || !chunk.deferred_ids.is_empty();
        let chunk_count =
            chunks.iter().position(is_last_in_batch).map_or(filled_count, |index| index + 1);
        chunks[chunk_count..].iter_mut().for_each(Chunk::defer_all);
        for chunk in chunks[chunk_count - 1..].iter_mut().rev() {
            chunk.deferred_ids.drain(..).rev().for_each(|id| self.queue.push_front(id));
        }
        self.expanded_count =
            chunks[..chunk_count].iter().map(|chunk| chunk.source_ids.len()).sum();
        chunk_count
    }

    /// Runs phase 2 (insertion) on the first `chunk_count` chunks: each job inserts successors into
    /// a separate shard range, in chunk order. Returns false, and inserts nothing, if the
    /// successors might exceed `memory_budget`.
    pub(super) fn insert_successors(&mut self, chunk_count: usize, thread_count: usize) -> bool {
        self.statistics.memory_bytes = self.get_memory_usage();
        let chunks = &mut self.chunks[..chunk_count];
        let widths = chunks.iter().map(|chunk| chunk.successors.width().max(chunk.keys.width()));
        let width = widths.fold(self.visited_set.width(), usize::max);
        let state_count =
            chunks.iter().map(|chunk| chunk.successors.len() + chunk.keys.len()).sum();
        let growth_bytes = self.visited_set.estimate_growth(state_count, width);
        if growth_bytes
            .is_none_or(|bytes| self.statistics.memory_bytes + bytes as u64 > self.memory_budget)
        {
            return false;
        }
        self.visited_set.ensure_width(width);
        for chunk in &mut *chunks {
            chunk.successors.ensure_width(width);
            chunk.keys.ensure_width(width);
        }
        let batch_count = chunks[0].shard_batches.len();
        let shard_ranges = self.visited_set.shards.chunk_by_mut(|left, right| {
            get_batch_index(left.index, batch_count) == get_batch_index(right.index, batch_count)
        });
        let mut jobs: Vec<_> = shard_ranges.map(|shards| (shards, Vec::new())).collect();
        for chunk in chunks {
            for ((_, batches), batch) in jobs.iter_mut().zip(chunk.iter_shard_batches()) {
                batches.push(batch);
            }
        }
        let systems = &mut self.systems[..thread_count];
        run_in_parallel(systems, jobs.into_iter(), |_, (shards, batches)| {
            for (batch, keys, representatives) in batches {
                batch.insert_entries(shards, keys, representatives);
            }
        });
        true
    }

    /// Runs phase 3 (checking) on the first `chunk_count` chunks, and sets `unmerged_chunks` to
    /// `0..chunk_count`.
    pub(super) fn check_successors(&mut self, chunk_count: usize, thread_count: usize) {
        let (chunks, visited_set) = (&mut self.chunks[..chunk_count], &self.visited_set);
        run_in_parallel(&mut self.systems[..thread_count], chunks.iter_mut(), |system, chunk| {
            system.sync_encoding();
            chunk.check_successors(system);
            if let Some(recorder) = &self.edge_recorder {
                (recorder.find_edge_targets)(chunk, visited_set);
            }
        });
        let new_state_count = chunks.iter().map(|chunk| chunk.new_states.len()).sum();
        if self.queue.capacity() - self.queue.len() < new_state_count {
            self.queue.reserve_exact(new_state_count + self.queue.len() / 4);
        }
        (self.unmerged_chunks, self.merged_statistics) = (0..chunk_count, self.statistics);
    }
}

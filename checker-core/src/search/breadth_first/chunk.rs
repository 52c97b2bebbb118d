//! A contiguous range of queued states and their successors: the unit of work in the three phases
//! of a batch.

use std::collections::VecDeque;

use super::duplicate_filter::DuplicateFilter;
use super::shard_batch::{PendingEntry, ShardBatch, get_batch_index};
use super::visited_set::{SHARD_COUNT, StateId, VisitedSet, get_shard_index};
use super::{SearchOptions, StatePath, StopReason};
use crate::search::CheckableSystem;
use crate::search::state_buffer::{StateBuffer, hash_state};

/// The states and results of one parallel job. Aligned to 128 bytes to prevent false sharing.
#[repr(align(128))]
pub struct Chunk<F> {
    options: SearchOptions,
    /// The states to expand. [`StateId::NONE`] is a virtual root whose successors are the initial
    /// states.
    pub source_ids: Vec<StateId>,
    /// The source states that exceeded this batch's limits and are requeued.
    pub deferred_ids: Vec<StateId>,
    source_states: StateBuffer,
    pub successors: StateBuffer,
    /// The key of each successor, if the search has a reduction.
    pub keys: StateBuffer,
    /// The action index of each successor, if `options.counts_steps` is set.
    pub actions: Vec<u32>,
    pub candidates: Vec<Candidate>,
    /// The id of each successor, [`EXCLUDED_ID`], or [`StateId::NONE`] for a self-loop. Filled only
    /// if `options.records_edges` is set.
    pub targets: Vec<StateId>,
    /// One batch for each range of shards.
    pub shard_batches: Vec<ShardBatch>,
    /// The ids of the new states, in generation order.
    pub new_states: Vec<StateId>,
    pub stop_events: VecDeque<StopEvent<F>>,
}

pub struct Candidate {
    /// An index into `source_ids`.
    pub parent_index: u32,
    /// The id of a new state, [`EXCLUDED_ID`], or [`StateId::NONE`] for a visited state.
    pub id: StateId,
}

/// The sentinel id of a successor that the constraints exclude.
pub const EXCLUDED_ID: StateId = StateId(StateId::NONE.0 - 1);

/// The numbers of dequeued states, generated states and new states in a chunk.
#[derive(Clone, Copy)]
pub struct ChunkCounts {
    pub dequeued_count: usize,
    pub generated_count: usize,
    pub new_state_count: usize,
}

/// A failure or a deadlock, with the counts that a sequential search would have at that point.
pub struct StopEvent<F> {
    pub reason: StopReason<F>,
    pub counts: ChunkCounts,
    /// False if the event ended the expansion phase, which discards the rest of the batch.
    pub is_from_check: bool,
    /// An index into `source_ids`.
    parent_index: usize,
    /// True if the event occurred at the last generated successor, false if at the parent state.
    is_at_successor: bool,
}

impl<F> Chunk<F> {
    pub fn new(options: SearchOptions, thread_count: usize) -> Self {
        let batch_count = thread_count.min(SHARD_COUNT);
        Chunk {
            options,
            source_ids: Vec::new(),
            deferred_ids: Vec::new(),
            source_states: StateBuffer::default(),
            successors: StateBuffer::default(),
            keys: StateBuffer::default(),
            actions: Vec::new(),
            candidates: Vec::new(),
            targets: Vec::new(),
            shard_batches: std::iter::repeat_with(ShardBatch::default).take(batch_count).collect(),
            new_states: Vec::new(),
            stop_events: VecDeque::new(),
        }
    }

    fn clear_results(&mut self) {
        self.source_states.clear();
        self.successors.clear();
        self.keys.clear();
        self.actions.clear();
        self.candidates.clear();
    }

    /// Runs phase 1 (expansion) for initial states: loads `block` as the successors of the virtual
    /// root.
    pub fn load_initial_states(
        &mut self,
        system: &mut impl CheckableSystem<Failure = F>,
        block: StateBuffer,
    ) {
        self.clear_results();
        (self.source_ids, self.successors) = (vec![StateId::NONE], block);
        self.add_candidates(system, 0, &mut DuplicateFilter::new());
    }

    /// Moves all of `source_ids` to `deferred_ids`, and discards the pending entries and stop
    /// events.
    pub fn defer_all(&mut self) {
        self.deferred_ids.splice(..0, self.source_ids.drain(..));
        self.shard_batches.iter_mut().for_each(|batch| batch.pending_entries.clear());
        self.stop_events.clear();
    }

    /// Runs phase 1 (expansion): generates the successors of `source_ids`. Moves the remaining ids
    /// to `deferred_ids` when the successor count reaches `max_successor_count`.
    pub fn expand_states(
        &mut self,
        system: &mut impl CheckableSystem<Failure = F>,
        visited_set: &VisitedSet,
        max_successor_count: usize,
    ) {
        self.clear_results();
        let duplicate_filter = &mut DuplicateFilter::new();
        for id in &self.source_ids {
            self.source_states.push(visited_set.get(*id));
        }
        for parent_index in 0..self.source_ids.len() {
            if self.successors.len() >= max_successor_count {
                self.source_states.truncate(parent_index);
                self.deferred_ids = self.source_ids.split_off(parent_index);
                return;
            }
            let Self { options, source_states, successors, actions, .. } = self;
            let previous_count = successors.len();
            let result = system.generate_successors(
                source_states.get(parent_index),
                successors,
                |action, end| {
                    if options.counts_steps && end > actions.len() {
                        actions.resize(end, action as u32);
                    }
                },
            );
            self.add_candidates(system, parent_index, duplicate_filter);
            match result {
                _ if !self.stop_events.is_empty() => {}
                Err(failure) => self.record_stop(StopReason::Failure(failure), parent_index, false),
                Ok(())
                    if self.options.checks_deadlock && self.successors.len() == previous_count =>
                {
                    self.record_stop(StopReason::Deadlock, parent_index, false)
                }
                Ok(()) => continue,
            }
            return;
        }
    }

    #[inline(always)]
    fn add_candidates(
        &mut self,
        system: &mut impl CheckableSystem<Failure = F>,
        parent_index: usize,
        duplicate_filter: &mut DuplicateFilter,
    ) {
        for index in self.candidates.len()..self.successors.len() {
            let is_filtered = self.options.has_constraints || self.options.has_reduction;
            let id = match if is_filtered {
                self.apply_constraints_and_reduction(system, index, parent_index)
            } else {
                Ok(true)
            } {
                Ok(true)
                    if !self.options.has_reduction && self.is_self_loop(index, parent_index) =>
                {
                    StateId::NONE
                }
                Ok(true) => {
                    self.enqueue_insertion(index, parent_index, duplicate_filter);
                    StateId::NONE
                }
                Ok(false) => EXCLUDED_ID,
                Err(failure) => {
                    return self.record_stop(StopReason::Failure(failure), parent_index, true);
                }
            };
            self.candidates.push(Candidate { parent_index: parent_index as u32, id });
        }
    }

    #[inline(always)]
    fn enqueue_insertion(
        &mut self,
        index: usize,
        parent_index: usize,
        duplicate_filter: &mut DuplicateFilter,
    ) {
        let keys = if self.options.has_reduction { &self.keys } else { &self.successors };
        let hash = hash_state(keys.get(index));
        if !duplicate_filter.check_and_insert(keys, index, hash) {
            let batch_index = get_batch_index(get_shard_index(hash), self.shard_batches.len());
            let entry =
                PendingEntry { hash, index: index as u32, parent: self.source_ids[parent_index] };
            self.shard_batches[batch_index].pending_entries.push(entry);
        }
    }

    #[inline(always)]
    pub fn is_self_loop(&self, index: usize, parent_index: usize) -> bool {
        self.source_states
            .try_get(parent_index)
            .is_some_and(|source| source.iter().eq(self.successors.get(index)))
    }

    /// Returns whether the constraints allow the successor at `index`. If `options.has_reduction`
    /// is set, appends the successor's key to `keys`, or a placeholder for an excluded successor.
    #[inline(never)]
    fn apply_constraints_and_reduction(
        &mut self,
        system: &mut impl CheckableSystem<Failure = F>,
        index: usize,
        parent_index: usize,
    ) -> Result<bool, F> {
        let state = self.successors.get(index);
        let is_allowed =
            system.satisfies_constraints(state, self.source_states.try_get(parent_index))?;
        match (self.options.has_reduction, is_allowed) {
            (true, true) => system.append_key(state, &mut self.keys)?,
            (true, false) => _ = self.keys.push(&[]),
            (false, _) => {}
        }
        Ok(is_allowed)
    }

    #[cold]
    fn record_stop(&mut self, reason: StopReason<F>, parent_index: usize, is_at_successor: bool) {
        let dequeued_count = self.source_states.len().min(parent_index + 1);
        let generated_count = self.candidates.len() + usize::from(is_at_successor);
        let counts = ChunkCounts { dequeued_count, generated_count, new_state_count: 0 };
        self.stop_events.push_back(StopEvent {
            reason,
            counts,
            is_from_check: false,
            parent_index,
            is_at_successor,
        });
    }

    /// Yields the inputs of phase 2 (insertion): each shard batch, the keys of the successors and,
    /// under a reduction, the successor states. Without a reduction, the key equals the state.
    pub fn iter_shard_batches(
        &mut self,
    ) -> impl Iterator<Item = (&mut ShardBatch, &StateBuffer, Option<&StateBuffer>)> {
        let (keys, representatives) = match self.options.has_reduction {
            true => (&self.keys, Some(&self.successors)),
            false => (&self.successors, None),
        };
        self.shard_batches.iter_mut().map(move |batch| (batch, keys, representatives))
    }

    /// Runs phase 3 (checking): collects `new_states`, and checks each successor with `system` in
    /// generation order.
    pub fn check_successors(&mut self, system: &mut impl CheckableSystem<Failure = F>) {
        self.new_states.clear();
        for (index, id) in
            self.shard_batches.iter_mut().flat_map(|batch| batch.new_states.drain(..))
        {
            self.candidates[index as usize].id = id;
        }
        let expansion_stop = self.stop_events.pop_back();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let (id, parent_index) = (candidate.id, candidate.parent_index as usize);
            if id == StateId::NONE && !self.options.checks_transitions {
                continue;
            }
            let is_new = id != StateId::NONE && id != EXCLUDED_ID;
            self.new_states.extend(is_new.then_some(id));
            let (state, source_state) =
                (self.successors.get(index), self.source_states.try_get(parent_index));
            let result = match id == StateId::NONE {
                true => source_state
                    .map_or(Ok(()), |source_state| system.check_transition(state, source_state)),
                false => system.check_state(state, source_state),
            };
            if let Err(failure) = result {
                // As in TLC, the violating state counts as distinct, but not as queued.
                let dequeued_count =
                    parent_index + usize::from(source_state.is_some()) + usize::from(is_new);
                let counts = ChunkCounts {
                    dequeued_count,
                    generated_count: index + 1,
                    new_state_count: self.new_states.len(),
                };
                let reason = StopReason::Failure(failure);
                self.stop_events.push_back(StopEvent {
                    reason,
                    counts,
                    is_from_check: true,
                    parent_index,
                    is_at_successor: true,
                });
                if !self.options.continues_after_violation {
                    return;
                }
            }
        }
        if let Some(mut event) = expansion_stop {
            event.counts.new_state_count = self.new_states.len();
            self.stop_events.push_back(event);
        }
    }

    pub fn get_counts(&self) -> ChunkCounts {
        let (dequeued_count, generated_count) = (self.source_states.len(), self.candidates.len());
        ChunkCounts { dequeued_count, generated_count, new_state_count: self.new_states.len() }
    }

    pub fn reconstruct_path(&self, event: &StopEvent<F>, visited_set: &VisitedSet) -> StatePath {
        let mut path = visited_set.reconstruct_path(self.source_ids[event.parent_index]);
        if event.is_at_successor {
            path.push(self.successors.get(event.counts.generated_count - 1).to_vec());
        }
        path
    }

    pub fn get_memory_usage(&self) -> usize {
        let id_count = self.source_ids.capacity()
            + self.new_states.capacity()
            + self.actions.capacity()
            + self.targets.capacity();
        let list_bytes = self.candidates.capacity() * size_of::<Candidate>()
            + self.stop_events.capacity() * size_of::<StopEvent<F>>()
            + self.shard_batches.iter().map(ShardBatch::get_memory_usage).sum::<usize>()
            + id_count * size_of::<u32>();
        self.source_states.get_memory_usage()
            + self.successors.get_memory_usage()
            + self.keys.get_memory_usage()
            + list_bytes
    }
}

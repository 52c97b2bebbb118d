//! The interface between a model and the algorithms that explore it.
//!
//! A state is a slice of words. Trailing zero words do not affect its identity.

use super::state_buffer::StateBuffer;

/// A function that calls a callback with each block of initial states and the stream's memory usage
/// in bytes, until the callback returns true.
pub type InitialStateStream<F> =
    Box<dyn FnOnce(&mut dyn FnMut(StateBuffer, usize) -> bool) -> Result<(), F>>;

/// A labeled transition system. An implementation must generate states in the same order on every
/// call and thread.
pub trait TransitionSystem {
    type Failure;

    /// Updates the local copy of the state encoding. Called before the system receives states that
    /// an initial-state stream or another thread has encoded.
    fn sync_encoding(&mut self) {}

    /// Returns a stream of the initial states that omits the first `skipped_count` states.
    fn stream_initial_states(&mut self, skipped_count: usize) -> InitialStateStream<Self::Failure>;

    /// Appends the successors of `state` to `successors`, including the successors generated before
    /// a failure. After each action that has a successor, calls `report_action` with the action's
    /// index and `successors.len()`.
    fn generate_successors(
        &mut self,
        state: &[u64],
        successors: &mut StateBuffer,
        report_action: impl FnMut(usize, usize),
    ) -> Result<(), Self::Failure>;

    /// Returns false if the transition from `parent` to `state` is excluded: `state` is then checked
    /// but not expanded. `parent` satisfies the constraints, or is `None` for an initial state.
    fn satisfies_constraints(
        &mut self,
        state: &[u64],
        parent: Option<&[u64]>,
    ) -> Result<bool, Self::Failure>;
}

/// One thread's instance of a transition system with safety properties.
pub trait CheckableSystem: TransitionSystem<Failure: Send + Sync> + Send {
    /// Sets the current search level to `level`, before the states of that level are expanded. The
    /// initial states are at level 1, and are generated at level 0.
    fn enter_level(&mut self, level: u32);

    /// Makes [`TransitionSystem::generate_successors`] fail when the system's memory usage has
    /// grown by more than `byte_count` bytes since this call.
    fn limit_growth(&mut self, byte_count: u64);

    /// Appends the key of `state` to `keys`. Only the first state with each key is checked and
    /// expanded.
    fn append_key(&mut self, state: &[u64], keys: &mut StateBuffer) -> Result<(), Self::Failure>;

    /// Checks `state` and the transition from `parent` to `state`. `parent` has passed this check,
    /// or is `None` for an initial state.
    fn check_state(&mut self, state: &[u64], parent: Option<&[u64]>) -> Result<(), Self::Failure>;

    /// Checks only the transition from `parent` to `state`, which has been visited before.
    fn check_transition(&mut self, state: &[u64], parent: &[u64]) -> Result<(), Self::Failure>;

    fn get_memory_usage(&self) -> usize;
}

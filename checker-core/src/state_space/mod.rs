//! Implements [`TransitionSystem`] for a [`Model`]: states are bit-packed, and most transitions
//! come from a cache.
//!
//! Each thread has its own heap and cache. Threads share only the value dictionary, so a packed
//! state decodes to the same values on every thread.

mod cache;
mod cache_nodes;
mod checks;
mod encoding;
mod evaluator;
mod initial_states;
mod memory_limit;
mod reduction;
mod word_edit;

use std::mem::{swap, take};
use std::sync::Arc;

use tla_syntax::error::Result;
use trace_format::counterexample::Counterexample;

use self::cache::TransitionCache;
use self::checks::CachedChecks;
use self::encoding::{DecodedTransition, StateEncoder};
pub use self::evaluator::CachedFormula;
use self::initial_states::StreamOutput;
use self::memory_limit::MemoryLimit;
use self::reduction::Reduction;
use self::word_edit::{WordEdit, apply_edits, report_label_sites};
use crate::model::checks::{
    check_invariants_and_properties, check_properties, evaluate_constraints,
};
use crate::model::{
    CheckFailure, CompiledModel, InitialStateGenerator, Model, State, capture_counterexample,
};
use crate::runtime::{EvalContext, WithPhase};
use crate::search::{CheckableSystem, InitialStateStream, StateBuffer, TransitionSystem};
use crate::value::Value;

/// Whether evaluation results are cached. The mode affects only performance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheMode {
    On,
    Off,
    /// Re-evaluates every cache hit, and fails if the cached result and the evaluated result
    /// differ.
    Verify,
}

/// One thread's transition system for a model. Aligned to 128 bytes to prevent false sharing.
#[repr(align(128))]
pub struct StateSpace {
    compiled_model: Arc<CompiledModel>,
    initial_states: Arc<[State]>,
    initial_state_generator: Option<Arc<InitialStateGenerator>>,
    pub(crate) initial_output: StreamOutput,
    memory_limit: MemoryLimit,
    pub context: EvalContext,
    encoder: StateEncoder,
    /// One decision tree for each action, followed by one tree for each formula in `checks` and
    /// `reduction`.
    cache: TransitionCache,
    /// The encoder's number of bit fields when the cached edits were last validated.
    cached_bit_field_count: usize,
    /// The [`crate::runtime::get_cell_bit`] mask of the cells that each action has written, indexed
    /// by action.
    written_cell_masks: Vec<u64>,
    cache_mode: CacheMode,
    /// Whether [`TransitionSystem::generate_successors`] reports label sites instead of actions.
    pub(crate) reports_label_sites: bool,
    checks: CachedChecks,
    reduction: Reduction,
    /// The current transition. The cell values are loaded into `context` only on a cache miss.
    step: DecodedTransition,
    /// The search level of the states being expanded, or `None` if `enter_level` has not set a
    /// level.
    level: Option<u32>,
    /// The result of the last evaluation. `writes` holds the `(cell, code)` pairs of the last
    /// generated step.
    edits: Vec<WordEdit>,
    writes: Vec<(usize, u32)>,
}

impl StateSpace {
    pub fn new(model: &Model, cache_mode: CacheMode, cache_bytes: usize) -> Self {
        Self::create_per_thread(model, 1, cache_mode, cache_bytes).remove(0)
    }

    /// Creates `thread_count` state spaces that share one dictionary, each with a cache budget of
    /// `cache_bytes`.
    pub(crate) fn create_per_thread(
        model: &Model,
        thread_count: usize,
        cache_mode: CacheMode,
        cache_bytes: usize,
    ) -> Vec<Self> {
        let compiled_model = &model.compiled_model;
        let mut tree_indices = compiled_model.actions.len()..;
        let checks = CachedChecks::new(model, &mut tree_indices);
        let reduction = Reduction::new(model, &mut tree_indices);
        let cell_count = compiled_model.layout.cell_count() + reduction.extra_cell_count();
        let encoder = StateEncoder::new(&model.context.heap, cell_count);
        let create_space = |_| {
            let mut context = model.context.clone();
            context.load_state(&vec![Value::UNSET; 2 * cell_count], None);
            context.printed_lines.clear();
            StateSpace {
                compiled_model: compiled_model.clone(),
                initial_states: model.initial_states.clone(),
                initial_state_generator: model.initial_state_generator.clone(),
                initial_output: StreamOutput::default(),
                memory_limit: MemoryLimit::new(model.memory_budget),
                context,
                encoder: encoder.clone(),
                cache: TransitionCache::new(tree_indices.start, cache_bytes),
                cached_bit_field_count: 0,
                written_cell_masks: vec![0; compiled_model.actions.len()],
                cache_mode,
                reports_label_sites: false,
                checks: checks.clone(),
                reduction: reduction.clone(),
                step: DecodedTransition::new(cell_count),
                level: None,
                edits: Vec::new(),
                writes: Vec::new(),
            }
        };
        (0..thread_count).map(create_space).collect()
    }

    /// Converts `path` to a counterexample: decodes the states, labels the steps, and copies the
    /// values out of the heap. `model` must be the model that `self` was created from.
    pub(crate) fn capture_path(
        &mut self,
        model: &mut Model,
        path: &[Vec<u64>],
    ) -> Result<Counterexample> {
        self.with_decoded_path(model, path, |model, states| {
            let trace = model.label_path(states);
            capture_counterexample(model, &trace)
        })
    }

    /// Calls `use_states` with the decoded states of `path`. The decoded values are handles into
    /// `self.context.heap`, which is swapped into `model` for the duration of the call.
    pub(crate) fn with_decoded_path<T>(
        &mut self,
        model: &mut Model,
        path: &[Vec<u64>],
        use_states: impl FnOnce(&mut Model, Vec<State>) -> T,
    ) -> T {
        let states = path.iter().map(|state| self.decode_cells(state)).collect();
        swap(&mut model.context.heap, &mut self.context.heap);
        let result = use_states(model, states);
        swap(&mut model.context.heap, &mut self.context.heap);
        result
    }

    /// Calls `report_action` for the steps that `action` generated before an error. `end` is the
    /// successor count.
    #[cold]
    fn report_partial_steps(
        &self,
        action: usize,
        end: usize,
        report_action: &mut impl FnMut(usize, usize),
    ) {
        match self.reports_label_sites {
            true => report_label_sites(&self.edits, action, end, report_action),
            false => report_action(action, end),
        }
    }

    /// Returns the cells of `state`, as values in the heap of `self.context`.
    pub fn decode_cells(&mut self, state: &[u64]) -> Vec<Value> {
        self.sync_encoding();
        self.decode_state(0, state);
        self.load_cells(0);
        self.context.cells[..self.compiled_model.layout.cell_count()].to_vec()
    }

    /// Packs `cells` and appends the state to `output`. The values must be in the heap of
    /// `self.context`.
    pub fn encode_cells(&mut self, cells: &[Value], output: &mut StateBuffer) {
        let Self { context, encoder, .. } = self;
        let encode_cell =
            |(cell, value): (usize, &Value)| encoder.encode_value(cell, *value, &context.heap);
        let codes: Vec<_> = cells.iter().enumerate().map(encode_cell).collect();
        encoder.encode_state(&codes, output);
    }
}

impl TransitionSystem for StateSpace {
    type Failure = CheckFailure;

    fn sync_encoding(&mut self) {
        self.encoder.sync_encoding();
        self.invalidate_outdated_edits();
    }

    fn stream_initial_states(&mut self, skipped_count: usize) -> InitialStateStream<CheckFailure> {
        self.create_initial_stream(skipped_count)
    }

    #[inline(always)]
    fn generate_successors(
        &mut self,
        state: &[u64],
        output: &mut StateBuffer,
        mut report_action: impl FnMut(usize, usize),
    ) -> Result<(), CheckFailure> {
        self.decode_state(0, state);
        output.ensure_width(self.encoder.width());
        let (action_count, changed_cell_mask) =
            (self.compiled_model.actions.len(), take(&mut self.step.changed_cell_mask));
        self.cache.traverse_all(action_count, &self.step.codes, changed_cell_mask);
        for action in 0..action_count {
            let edits = if self.cache_mode == CacheMode::On
                && let Some(edits) = self.cache.get_traversal_result(action)
            {
                if edits.is_empty() {
                    continue;
                }
                apply_edits(edits, state, output);
                edits
            } else {
                self.verify_traversal(action)?;
                // As in TLC, the steps generated before an error are kept.
                let result = self.evaluate_action(action);
                output.ensure_width(self.encoder.width());
                apply_edits(&self.edits, state, output);
                if let Err(error) = result {
                    self.report_partial_steps(action, output.len(), &mut report_action);
                    return Err(error.into());
                }
                &self.edits
            };
            match self.reports_label_sites {
                true => report_label_sites(edits, action, output.len(), &mut report_action),
                false => report_action(action, output.len()),
            }
        }
        Ok(())
    }

    fn satisfies_constraints(
        &mut self,
        state: &[u64],
        parent: Option<&[u64]>,
    ) -> Result<bool, CheckFailure> {
        Ok(evaluate_constraints(self, parent, state)?)
    }
}

impl CheckableSystem for StateSpace {
    fn enter_level(&mut self, level: u32) {
        self.level = Some(level);
    }

    fn limit_growth(&mut self, byte_count: u64) {
        let current_bytes = self.context.heap.get_memory_usage() + self.encoder.get_memory_usage();
        self.memory_limit = MemoryLimit::new(byte_count.saturating_add(current_bytes as u64));
    }

    fn append_key(&mut self, state: &[u64], output: &mut StateBuffer) -> Result<(), CheckFailure> {
        Ok(self
            .append_reduced_key(state, output)
            .map_err(|error| error.in_state_check(self.level == Some(0)))?)
    }

    fn check_state(&mut self, state: &[u64], parent: Option<&[u64]>) -> Result<(), CheckFailure> {
        check_invariants_and_properties(self, parent, state)
    }

    fn check_transition(&mut self, state: &[u64], parent: &[u64]) -> Result<(), CheckFailure> {
        check_properties(self, Some(parent), state)
    }

    fn get_memory_usage(&self) -> usize {
        self.context.heap.get_memory_usage()
            + self.encoder.get_memory_usage()
            + self.cache.get_memory_usage()
            + self.reduction.get_memory_usage()
    }
}

//! Evaluates actions and formulas on the current transition after a cache miss, and caches the
//! results. A result is cached only if its evaluation succeeded and had no side effect.

use std::ops::RangeFrom;

use tla_syntax::error::{Error, Result};

use super::word_edit::WordEdit;
use super::{CacheMode, StateSpace};
use crate::runtime::{EvalContext, Formula, get_cell_bit};
use crate::search::TransitionSystem;
use crate::value::{Heap, Value};

/// A formula, and the index of its decision tree in the cache.
#[derive(Clone)]
pub struct CachedFormula {
    pub formula: Formula,
    scope: FormulaScope,
    tree: usize,
}

/// Whether a formula reads a single state or both the source and the target of the current
/// transition. A single state is decoded as the source (`side` = 0).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormulaScope {
    State,
    Step,
}

impl CachedFormula {
    pub fn new(
        formula: &Formula,
        scope: FormulaScope,
        tree_indices: &mut RangeFrom<usize>,
    ) -> Self {
        tree_indices.start += 1;
        CachedFormula { formula: formula.clone(), scope, tree: tree_indices.start - 1 }
    }
}

impl StateSpace {
    /// Allocates a decision tree for `formula`, for use with [`Self::classify_state`].
    pub fn create_cached_formula(&mut self, formula: Formula) -> CachedFormula {
        CachedFormula { formula, scope: FormulaScope::State, tree: self.cache.add_tree() }
    }

    /// Allocates a decision tree for `formula`, which reads the source and the target of a
    /// transition.
    pub(crate) fn create_cached_step_formula(&mut self, formula: Formula) -> CachedFormula {
        CachedFormula { scope: FormulaScope::Step, ..self.create_cached_formula(formula) }
    }

    /// Synchronizes the encoding and clears `self.level`, because the evaluated states may be at
    /// any level. Must be called between a batch and [`Self::evaluate_predicate`].
    pub(crate) fn prepare_for_predicates(&mut self) {
        self.sync_encoding();
        self.level = None;
    }

    /// Evaluates `predicate` in `source`, or on the transition to `target`.
    pub(crate) fn evaluate_predicate(
        &mut self,
        predicate: &CachedFormula,
        source: &[u64],
        target: Option<&[u64]>,
    ) -> Result<bool> {
        self.decode_state(0, source);
        if let Some(target) = target {
            self.decode_state(1, target);
        }
        self.evaluate_cached_bool(predicate)
    }

    /// Evaluates `cached_formula` in `state`, and returns the result of `get_class` for the value.
    /// The result is cached, so `get_class` must be the same function on every call.
    #[inline]
    pub fn classify_state(
        &mut self,
        cached_formula: &CachedFormula,
        state: &[u64],
        get_class: impl FnOnce(&Heap, Value) -> Result<u32>,
    ) -> Result<u32> {
        self.decode_state(0, state);
        self.evaluate_cached(cached_formula, |Self { context, .. }| {
            context.load_next_state(None);
            let value = cached_formula.formula.evaluate(context)?;
            get_class(&context.heap, value)
        })
    }

    /// Decodes `state` into the source (`side` = 0) or target (`side` = 1) of the current
    /// transition.
    #[inline]
    pub(super) fn decode_state(&mut self, side: usize, state: &[u64]) {
        self.context.is_half_loaded[side] &=
            !self.encoder.decode_state(state, &mut self.step, side);
    }

    pub(super) fn load_cells(&mut self, side: usize) {
        if !std::mem::replace(&mut self.context.is_half_loaded[side], true) {
            let EvalContext { cells, heap, .. } = &mut self.context;
            let offset = side * cells.len() / 2;
            for cell in 0..self.compiled_model.layout.cell_count() {
                cells[offset + cell] =
                    self.encoder.decode_value(cell, self.step.codes[offset + cell], heap);
            }
        }
    }

    /// Compares the incremental traversal of `tree` with a full traversal, in [`CacheMode::Verify`]
    /// only. [`Self::evaluate_and_cache`] then compares the full traversal with the evaluator.
    pub(super) fn verify_traversal(&mut self, tree: usize) -> Result<()> {
        if self.cache_mode == CacheMode::Verify
            && let Some(traversal_result) =
                self.cache.get_traversal_result(tree).map(<[WordEdit]>::to_vec)
            && self.cache.get(tree, &self.step.codes) != Some(&traversal_result)
        {
            return Err(create_cache_mismatch_error());
        }
        Ok(())
    }

    /// Evaluates the action at `action_index`, and stores its steps in `edits`.
    pub(super) fn evaluate_action(&mut self, action_index: usize) -> Result<()> {
        self.evaluate_and_cache(action_index, |space| {
            let Self {
                compiled_model,
                context,
                encoder,
                edits,
                writes,
                written_cell_masks,
                memory_limit,
                ..
            } = space;
            let mut successor_count = 0;
            context.search_level = space.level;
            compiled_model.actions[action_index].generate_successors(
                &compiled_model.layout,
                context,
                |values, EvalContext { heap, label_site, .. }| {
                    writes.clear();
                    writes.extend(
                        (values.iter())
                            .map(|&(cell, value)| (cell, encoder.encode_value(cell, value, heap))),
                    );
                    for (cell, _) in &*writes {
                        written_cell_masks[action_index] |= get_cell_bit(*cell);
                    }
                    encoder.append_step_edits(writes, *label_site, edits);
                    successor_count += 1;
                    memory_limit.check_usage(heap, encoder, edits, successor_count).map(|()| false)
                },
            )
        })
    }

    #[inline]
    pub(super) fn evaluate_cached_bool(&mut self, cached_formula: &CachedFormula) -> Result<bool> {
        let evaluate_is_false = |space: &mut Self| {
            Ok(u32::from(!cached_formula.formula.evaluate_bool(&mut space.context)?))
        };
        Ok(self.evaluate_cached(cached_formula, evaluate_is_false)? == 0)
    }

    /// Returns the cached result for `cached_formula`, or calls `compute_number` on a cache miss. A
    /// result of zero needs no leaf storage in the cache.
    #[inline(always)]
    pub(super) fn evaluate_cached(
        &mut self,
        cached_formula: &CachedFormula,
        compute_number: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if self.cache_mode == CacheMode::On
            && let Some(edits) = self.cache.get(cached_formula.tree, &self.step.codes)
        {
            return Ok(WordEdit::as_number(edits));
        }
        self.evaluate_and_cache(cached_formula.tree, |space| {
            space.context.search_level = space
                .level
                .map(|level| level + u32::from(cached_formula.scope == FormulaScope::State));
            if cached_formula.scope == FormulaScope::Step {
                space.load_cells(1);
                space.context.use_second_half_as_next();
            }
            let number = compute_number(space)?;
            space.edits.extend(WordEdit::from_number(number));
            Ok(())
        })?;
        Ok(WordEdit::as_number(&self.edits))
    }

    #[inline(never)]
    fn evaluate_and_cache(
        &mut self,
        tree: usize,
        compute_edits: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.load_cells(0);
        self.edits.clear();
        let bit_field_count = self.encoder.bit_field_count();
        let result = compute_edits(self);
        self.invalidate_outdated_edits();
        if self.cache_mode == CacheMode::Verify
            && let Some(cached_edits) = self.cache.get(tree, &self.step.codes)
        {
            let is_consistent = result.is_ok() && cached_edits == self.edits;
            return if is_consistent { Ok(()) } else { Err(create_cache_mismatch_error()) };
        }
        // If a later step has added a bit field, the edits of earlier steps do not write the new
        // field, and must not be cached.
        let is_cacheable =
            self.context.is_cacheable && bit_field_count == self.encoder.bit_field_count();
        if result.is_ok() && is_cacheable && self.cache_mode != CacheMode::Off {
            self.cache.insert_result(tree, &self.context.reads, &self.step.codes, &self.edits);
        }
        result
    }

    /// Clears the tree of each action that writes a cell with a newly added bit field, because the
    /// action's cached edits do not cover that field.
    pub(super) fn invalidate_outdated_edits(&mut self) {
        if self.cached_bit_field_count != self.encoder.bit_field_count() {
            let widened_cell_mask =
                self.encoder.get_cells_widened_since(self.cached_bit_field_count);
            self.cached_bit_field_count = self.encoder.bit_field_count();
            let outdated_actions = self
                .written_cell_masks
                .iter()
                .enumerate()
                .filter(|(_, cell_mask)| *cell_mask & widened_cell_mask != 0);
            outdated_actions.for_each(|(action, _)| self.cache.clear_tree(action));
        }
    }
}

pub fn create_cache_mismatch_error() -> Error {
    Error::limit_error("The cache and the evaluator disagree. This is a bug in Diverge.")
}

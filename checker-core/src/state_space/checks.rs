//! Evaluates the conjuncts of constraints, invariants and properties on packed states, through the
//! cache. `model::checks` defines which conjuncts apply.
//!
//! The *unchanged-cell skip* is an optimization: a state-level conjunct that holds in the parent
//! state is not re-evaluated if no cell that the conjunct references has changed.

use std::mem::{replace, take};
use std::ops::RangeFrom;

use tla_syntax::error::Result;

use super::evaluator::{CachedFormula, FormulaScope, create_cache_mismatch_error};
use super::{CacheMode, StateSpace};
use crate::model::checks::{CheckKind, ConjunctEvaluator, list_false_invariants};
use crate::model::{CheckFailure, Model};
use crate::runtime::ALWAYS_CHANGED;

/// The kinds of checks that can be violated.
const PROPERTY_KINDS: [CheckKind; 3] =
    [CheckKind::Invariant, CheckKind::InitialProperty, CheckKind::ActionProperty];

/// An ordered list of conjuncts, each paired with the index of the enclosing formula.
type Conjuncts = Vec<(usize, CachedFormula)>;

#[derive(Clone)]
pub struct CachedChecks {
    /// The conjuncts of each check kind, indexed by [`CheckKind`]. Omits conjuncts that are the
    /// constant `TRUE`.
    conjuncts: [Conjuncts; CheckKind::ALL.len()],
    /// False once the search has continued from a state that violates an invariant.
    parents_satisfy_invariants: bool,
}

impl CachedChecks {
    pub fn new(model: &Model, tree_indices: &mut RangeFrom<usize>) -> Self {
        let conjuncts = CheckKind::ALL.map(|kind| {
            let scope =
                if kind.is_action_level() { FormulaScope::Step } else { FormulaScope::State };
            (model.compiled_model.get_conjuncts(kind, model.has_spec_initial_states).iter())
                .filter(|(_, conjunct)| !conjunct.is_always_true())
                .map(|(index, conjunct)| {
                    (*index, CachedFormula::new(conjunct, scope, tree_indices))
                })
                .collect()
        });
        CachedChecks { conjuncts, parents_satisfy_invariants: true }
    }
}

impl ConjunctEvaluator for StateSpace {
    type State = [u64];

    #[inline(always)]
    fn evaluate_conjuncts<T>(
        &mut self,
        kind: CheckKind,
        source: Option<&[u64]>,
        target: &[u64],
        on_failure: impl FnMut(Result<usize>) -> Option<T>,
    ) -> Option<T> {
        if self.checks.conjuncts[kind as usize].is_empty() {
            return None;
        }
        // Moves `conjuncts` out of `self`, so that the evaluation can borrow `self` mutably.
        let conjuncts = take(&mut self.checks.conjuncts[kind as usize]);
        let result = match source.filter(|_| kind.is_action_level()) {
            Some(source) => self.evaluate_on_transition(&conjuncts, source, target, on_failure),
            None => {
                let can_skip =
                    kind != CheckKind::Invariant || self.checks.parents_satisfy_invariants;
                self.evaluate_on_state(&conjuncts, source.filter(|_| can_skip), target, on_failure)
            }
        };
        self.checks.conjuncts[kind as usize] = conjuncts;
        result
    }
}

impl StateSpace {
    /// Returns the name of every invariant that `state` violates, `[]P` properties included.
    pub fn list_violated_invariants(&mut self, state: &[u64]) -> Vec<String> {
        let compiled_model = self.compiled_model.clone();
        list_false_invariants(self, &compiled_model, state)
    }

    /// Stops checking the invariant or property that `failure` names.
    pub(crate) fn disable_check(&mut self, failure: &CheckFailure) {
        let (kinds, violated_index): (&[CheckKind], _) = match failure {
            CheckFailure::InvariantViolated(index) => (&[CheckKind::Invariant], index),
            CheckFailure::PropertyViolated(index) => {
                (&[CheckKind::InitialProperty, CheckKind::ActionProperty], index)
            }
            CheckFailure::Error(_) => return,
        };
        for kind in kinds {
            self.checks.conjuncts[*kind as usize].retain(|(index, _)| index != violated_index);
        }
    }

    /// Stops checking all invariants and properties. The constraints still apply.
    pub(crate) fn disable_all_checks(&mut self) {
        PROPERTY_KINDS.iter().for_each(|kind| self.checks.conjuncts[*kind as usize].clear());
    }

    /// Returns whether any invariant or property remains to be checked.
    pub(crate) fn has_enabled_checks(&self) -> bool {
        PROPERTY_KINDS.iter().any(|kind| !self.checks.conjuncts[*kind as usize].is_empty())
    }

    /// Forces the evaluation of invariant conjuncts whose cells are unchanged from the parent
    /// state. Must be called before checking the successors of a state that violates an invariant.
    pub(crate) fn disable_unchanged_cell_skip(&mut self) {
        self.checks.parents_satisfy_invariants = false;
    }

    /// Evaluates `conjuncts` in `state`, and calls `on_failure` for each false or failing conjunct.
    /// Precondition: every conjunct holds in `parent`.
    #[inline(always)]
    fn evaluate_on_state<T>(
        &mut self,
        conjuncts: &Conjuncts,
        parent: Option<&[u64]>,
        state: &[u64],
        mut on_failure: impl FnMut(Result<usize>) -> Option<T>,
    ) -> Option<T> {
        let changed_cells =
            parent.map(|parent| self.encoder.diff_cells(state, parent) | ALWAYS_CHANGED);
        let mut is_decoded = false;
        for (formula_index, conjunct) in conjuncts {
            let must_hold =
                changed_cells.is_some_and(|mask| mask & conjunct.formula.cell_mask == 0);
            if must_hold && self.cache_mode == CacheMode::On {
                continue;
            }
            if !replace(&mut is_decoded, true) {
                self.decode_state(0, state);
            }
            let failure = match self.evaluate_cached_bool(conjunct) {
                Ok(true) => continue,
                _ if must_hold && self.cache_mode == CacheMode::Verify => {
                    Err(create_cache_mismatch_error())
                }
                result => result.map(|_| *formula_index),
            };
            if let Some(result) = on_failure(failure) {
                return Some(result);
            }
        }
        None
    }

    #[inline(always)]
    fn evaluate_on_transition<T>(
        &mut self,
        conjuncts: &Conjuncts,
        source: &[u64],
        target: &[u64],
        mut on_failure: impl FnMut(Result<usize>) -> Option<T>,
    ) -> Option<T> {
        self.decode_state(0, source);
        self.decode_state(1, target);
        conjuncts.iter().find_map(|(formula_index, conjunct)| {
            match self.evaluate_cached_bool(conjunct) {
                Ok(true) => None,
                result => on_failure(result.map(|_| *formula_index)),
            }
        })
    }
}

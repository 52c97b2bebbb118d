//! Defines the checks of a config: which formulas apply to a state or a transition, in which order,
//! and which phase an evaluation error is attributed to.
//!
//! The definitions are generic over a [`ConjunctEvaluator`]. [`Model`] evaluates conjuncts directly,
//! and `StateSpace` through its cache. Throughout, `source` is `None` if `target` is an initial
//! state.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::error::{ErrorKind, Result};
use trace_format::{SearchStatistics, Verdict};

use super::check_failure::CheckFailure;
use super::{CompiledModel, Model};
use crate::runtime::{Formula, WithPhase};
use crate::value::Value;

/// Selects one of a model's lists of conjuncts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CheckKind {
    Constraint,
    ActionConstraint,
    Invariant,
    InitialProperty,
    ActionProperty,
}

impl CheckKind {
    /// All kinds, in discriminant order.
    pub const ALL: [CheckKind; 5] = [
        CheckKind::Constraint,
        CheckKind::ActionConstraint,
        CheckKind::Invariant,
        CheckKind::InitialProperty,
        CheckKind::ActionProperty,
    ];

    /// Returns whether conjuncts of this kind are evaluated on both states of a transition, rather
    /// than on the target state alone.
    #[inline(always)]
    pub fn is_action_level(self) -> bool {
        matches!(self, CheckKind::ActionConstraint | CheckKind::ActionProperty)
    }

    #[inline(always)]
    fn select_property_kind(is_initial: bool) -> CheckKind {
        if is_initial { CheckKind::InitialProperty } else { CheckKind::ActionProperty }
    }
}

/// Evaluates conjuncts on states whose representation is `Self::State`.
pub(crate) trait ConjunctEvaluator {
    type State: ?Sized;

    /// Evaluates the conjuncts of `kind` in order on the transition from `source` to `target`,
    /// until `on_failure` returns `Some`. `on_failure` receives the index of the enclosing formula
    /// for a false conjunct, and the error for a conjunct that cannot be evaluated.
    fn evaluate_conjuncts<T>(
        &mut self,
        kind: CheckKind,
        source: Option<&Self::State>,
        target: &Self::State,
        on_failure: impl FnMut(Result<usize>) -> Option<T>,
    ) -> Option<T>;
}

/// Returns whether the transition from `source` to `target` satisfies every CONSTRAINT, and then
/// every ACTION_CONSTRAINT.
#[inline(always)]
pub(crate) fn evaluate_constraints<E: ConjunctEvaluator>(
    evaluator: &mut E,
    source: Option<&E::State>,
    target: &E::State,
) -> Result<bool> {
    Ok(find_false_formula(evaluator, CheckKind::Constraint, source, target)?.is_none()
        && (source.is_none()
            || find_false_formula(evaluator, CheckKind::ActionConstraint, source, target)?
                .is_none()))
}

/// Checks the invariants in `target`, and then the properties on the transition from `source` to
/// `target`.
#[inline(always)]
pub(crate) fn check_invariants_and_properties<E: ConjunctEvaluator>(
    evaluator: &mut E,
    source: Option<&E::State>,
    target: &E::State,
) -> Result<(), CheckFailure> {
    match find_false_formula(evaluator, CheckKind::Invariant, source, target)? {
        Some(invariant) => Err(CheckFailure::InvariantViolated(invariant)),
        None => check_properties(evaluator, source, target),
    }
}

/// Checks the properties' action conjuncts on the transition from `source` to `target`, or the
/// properties' initial conjuncts in `target` if `source` is `None`.
#[inline(always)]
pub(crate) fn check_properties<E: ConjunctEvaluator>(
    evaluator: &mut E,
    source: Option<&E::State>,
    target: &E::State,
) -> Result<(), CheckFailure> {
    let kind = CheckKind::select_property_kind(source.is_none());
    let property = find_false_formula(evaluator, kind, source, target)?;
    property.map_or(Ok(()), |property| Err(CheckFailure::PropertyViolated(property)))
}

/// Returns the index of the first formula of `kind` that is false for `source` and `target`. Tags
/// an evaluation error with a `Phase`, which determines TLC's message and exit code.
#[inline(always)]
fn find_false_formula<E: ConjunctEvaluator>(
    evaluator: &mut E,
    kind: CheckKind,
    source: Option<&E::State>,
    target: &E::State,
) -> Result<Option<usize>> {
    let failure = evaluator.evaluate_conjuncts(kind, source, target, Some);
    failure.transpose().map_err(|error| match kind {
        CheckKind::Invariant => error.in_invariant(source.is_none()),
        CheckKind::Constraint | CheckKind::InitialProperty => {
            error.in_state_check(source.is_none())
        }
        CheckKind::ActionConstraint | CheckKind::ActionProperty => error,
    })
}

/// Returns the name of every invariant that is false in `state`, `[]P` properties included.
pub(crate) fn list_false_invariants<E: ConjunctEvaluator>(
    evaluator: &mut E,
    compiled_model: &CompiledModel,
    state: &E::State,
) -> Vec<String> {
    list_false_formulas(
        evaluator,
        CheckKind::Invariant,
        &compiled_model.invariant_names,
        None,
        state,
    )
}

/// Returns the distinct `names` of the false formulas of `kind`. Ignores evaluation errors.
fn list_false_formulas<E: ConjunctEvaluator>(
    evaluator: &mut E,
    kind: CheckKind,
    names: &[String],
    source: Option<&E::State>,
    target: &E::State,
) -> Vec<String> {
    let mut false_names = IndexSet::<&String, FxBuildHasher>::default();
    evaluator.evaluate_conjuncts::<()>(kind, source, target, |failure| {
        false_names.extend(failure.map(|formula_index| &names[formula_index]));
        None
    });
    false_names.into_iter().cloned().collect()
}

impl CompiledModel {
    /// Returns the conjuncts of `kind`, each with the index of the enclosing formula. The initial
    /// conjuncts of properties apply only if `has_spec_initial_states` is true.
    pub(crate) fn get_conjuncts(
        &self,
        kind: CheckKind,
        has_spec_initial_states: bool,
    ) -> &[(usize, Formula)] {
        match kind {
            CheckKind::Constraint => &self.constraints,
            CheckKind::ActionConstraint => &self.action_constraints,
            CheckKind::Invariant => &self.invariant_conjuncts,
            CheckKind::InitialProperty if !has_spec_initial_states => &[],
            CheckKind::InitialProperty => &self.properties.initial_conjuncts,
            CheckKind::ActionProperty => &self.properties.action_conjuncts,
        }
    }

    /// Returns whether the config has a SYMMETRY or a VIEW.
    pub(crate) fn has_reduction(&self) -> bool {
        self.view.is_some() || !self.symmetry.is_empty()
    }
}

impl ConjunctEvaluator for Model {
    type State = [Value];

    fn evaluate_conjuncts<T>(
        &mut self,
        kind: CheckKind,
        source: Option<&[Value]>,
        target: &[Value],
        mut on_failure: impl FnMut(Result<usize>) -> Option<T>,
    ) -> Option<T> {
        match source.filter(|_| kind.is_action_level()) {
            Some(source) => self.context.load_state(source, Some(target)),
            None => self.context.load_state(target, None),
        }
        let conjuncts = self.compiled_model.get_conjuncts(kind, self.has_spec_initial_states);
        conjuncts.iter().find_map(|(formula_index, conjunct)| {
            match conjunct.evaluate_bool(&mut self.context) {
                Ok(true) => None,
                result => on_failure(result.map(|_| *formula_index)),
            }
        })
    }
}

impl Model {
    /// Returns whether the transition from `source` to `target` satisfies every CONSTRAINT and
    /// ACTION_CONSTRAINT.
    pub fn satisfies_constraints(
        &mut self,
        source: Option<&[Value]>,
        target: &[Value],
    ) -> Result<bool> {
        evaluate_constraints(self, source, target)
    }

    /// Returns the name of every invariant that `state` violates, `[]P` properties included.
    pub fn list_violated_invariants(&mut self, state: &[Value]) -> Vec<String> {
        let compiled_model = self.compiled_model.clone();
        list_false_invariants(self, &compiled_model, state)
    }

    /// Returns the name of every property that the transition from `source` to `target` violates.
    pub fn list_violated_properties(
        &mut self,
        source: Option<&[Value]>,
        target: &[Value],
    ) -> Vec<String> {
        let compiled_model = self.compiled_model.clone();
        let kind = CheckKind::select_property_kind(source.is_none());
        list_false_formulas(self, kind, &compiled_model.properties.names, source, target)
    }

    /// Evaluates the postconditions and returns the verdict, for a search that completed with
    /// `statistics` and without a failure.
    pub(crate) fn check_postconditions(&mut self, statistics: SearchStatistics) -> Verdict {
        let Model { compiled_model, context, .. } = self;
        let SearchStatistics { generated_count, distinct_count, depth, queued_count, .. } =
            statistics;
        context.final_statistics =
            Some([generated_count, distinct_count, depth.into(), queued_count]);
        let result = (compiled_model.postconditions.iter())
            .filter(|_| self.has_spec_initial_states)
            .try_for_each(|(_, formula)| formula.check_assumption(context, "postcondition"));
        match result {
            Err(error) => self.create_verdict(&error.into()),
            // A spec without variables has only assumptions, which `Model::load` has checked.
            Ok(()) if distinct_count == 0 && !compiled_model.layout.variables.is_empty() => {
                Verdict::NoInitialState
            }
            Ok(()) => Verdict::Holds,
        }
    }

    /// Converts `failure` to a `Verdict`, resolving a formula index to a name and an error to a
    /// diagnostic.
    pub(crate) fn create_verdict(&self, failure: &CheckFailure) -> Verdict {
        let compiled_model = &self.compiled_model;
        match failure {
            CheckFailure::InvariantViolated(index) => {
                Verdict::Violated(compiled_model.invariant_names[*index].clone())
            }
            CheckFailure::PropertyViolated(index) => {
                Verdict::PropertyViolated(compiled_model.properties.names[*index].clone())
            }
            CheckFailure::Error(error) if error.kind() == ErrorKind::OutOfMemory => {
                Verdict::OutOfMemory
            }
            CheckFailure::Error(error) => {
                Verdict::Failed(compiled_model.source_map.create_diagnostic(error))
            }
        }
    }
}

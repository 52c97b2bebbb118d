//! Explains one lasso: the cause of each property violation, the status of each fairness condition,
//! and the additional fairness conditions that would exclude the lasso.
//!
//! An index refers to the lasso's path, whose last state repeats the loop's first state unless the
//! lasso stutters. The index of a step is the index of the step's target state.

mod causes;
mod fairness;

use std::ops::Range;

use tla_syntax::error::Result;
use tla_syntax::span::Span;
use trace_format::lasso_explanation::{FairnessEntry, TemporalFact};

use self::causes::CauseFinder;
pub use self::fairness::MissingFairness;
use super::{LassoEvaluator, TruthValues};
use crate::model::{Model, State};
use crate::runtime::TemporalFormula;

pub struct LassoAnalysis {
    /// The first violated conjunct of each violated property, in the config's order.
    pub violations: Vec<ConjunctViolation>,
    /// The properties that are not violated, but have a conjunct that cannot be evaluated.
    pub unknown_properties: Vec<String>,
    /// The conjuncts of the SPECIFICATION that are false, other than single fairness conditions.
    pub violated_assumptions: Vec<Span>,
    /// Whether the lasso satisfies all assumptions, or `None` if an assumption cannot be evaluated.
    pub is_fair: Option<bool>,
    pub fairness_entries: Vec<FairnessEntry>,
    pub missing_fairness: Vec<MissingFairness>,
}

pub struct ConjunctViolation {
    pub property_name: String,
    pub span: Span,
    /// Facts that together make the conjunct false, each with the index of its atom.
    pub facts: Vec<(usize, TemporalFact)>,
}

/// The values of a spec's atoms on one lasso.
struct EvaluatedLasso {
    evaluator: LassoEvaluator,
    /// The indices of the loop's distinct states. The state at `start` follows the state at
    /// `end - 1`.
    loop_range: Range<usize>,
}

impl EvaluatedLasso {
    fn evaluate_atom(&self, atom: usize) -> TruthValues {
        self.evaluator.evaluate_suffixes(&TemporalFormula::Atom(atom))
    }

    /// Returns the path index of the target of the step from the state at `source_index`.
    fn get_step_index(&self, source_index: usize) -> usize {
        let is_stuttering = self.loop_range == (source_index..source_index + 1);
        source_index + usize::from(!is_stuttering)
    }

    /// Returns the path index of the first step of the loop for which `values` has
    /// `expected_value`. Tests the value on the step if `is_action`, and otherwise in the step's
    /// target state.
    fn find_in_loop(
        &self,
        values: &TruthValues,
        is_action: bool,
        expected_value: bool,
    ) -> Option<usize> {
        let Range { start, end } = self.loop_range;
        let source_index = (start..end).find(|&index| {
            let target_index = if index + 1 == end { start } else { index + 1 };
            values[if is_action { index } else { target_index }] == Some(expected_value)
        })?;
        Some(self.get_step_index(source_index))
    }
}

/// Analyzes the behavior in which `states[loop_start]` follows the last element of `states`. The
/// heap of `model` must contain the values of `states`.
pub fn analyze_lasso(model: &Model, states: &[State], loop_start: usize) -> Result<LassoAnalysis> {
    let model = &mut model.clone();
    let mut spec = model.compile_declared_formulas()?;
    let declared_conditions = model.list_declared_conditions(&spec);
    let added_labels = model.add_fairness_conditions(&mut spec)?;
    let action_conditions = model.compile_action_conditions(&mut spec, &|_| true)?;
    let evaluator = LassoEvaluator::new(model, &spec, states, loop_start);
    let lasso = EvaluatedLasso { evaluator, loop_range: loop_start..states.len() };

    let (mut violations, mut unknown_properties) = (Vec::new(), Vec::new());
    for conjuncts in
        spec.properties.chunk_by(|left, right| left.property_name == right.property_name)
    {
        let find_conjunct = |value| {
            conjuncts
                .iter()
                .find(|conjunct| lasso.evaluator.evaluate_formula(&conjunct.formula) == value)
        };
        let property_name = conjuncts[0].property_name.clone();
        if let Some(conjunct) = find_conjunct(Some(false)) {
            let facts = CauseFinder::list_facts(model, &spec, &lasso, &conjunct.formula);
            violations.push(ConjunctViolation { property_name, span: conjunct.span, facts });
        } else if find_conjunct(None).is_some() {
            unknown_properties.push(property_name);
        }
    }

    let condition_formulas =
        Vec::from_iter(spec.fairness_conditions.iter().map(|condition| condition.to_formula()));
    let violated_assumptions = spec.assumptions.iter().filter(|(_, formula)| {
        lasso.evaluator.evaluate_formula(formula) == Some(false)
            && !condition_formulas.contains(formula)
    });
    let assumptions = spec.assumptions.iter().map(|(_, formula)| formula.clone());
    let added_conditions = &spec.fairness_conditions[declared_conditions.len()..];
    let added_conditions =
        Vec::from_iter(added_labels.into_iter().zip(added_conditions.iter().copied()));
    Ok(LassoAnalysis {
        violations,
        unknown_properties,
        violated_assumptions: violated_assumptions.map(|(span, _)| *span).collect(),
        is_fair: lasso.evaluator.evaluate_formula(&TemporalFormula::from_conjuncts(assumptions)),
        fairness_entries: lasso.list_fairness_entries(&declared_conditions, &added_conditions),
        missing_fairness: lasso.list_missing_fairness(
            &declared_conditions,
            &added_conditions,
            &action_conditions,
        ),
    })
}

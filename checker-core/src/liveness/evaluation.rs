//! Evaluates temporal formulas on one lasso, directly by the semantics of LTL.
//!
//! The evaluator uses no automaton, graph or cache, and so confirms a counterexample independently
//! of the search. An atom that cannot be evaluated is unknown, as in Kleene's three-valued logic.

use crate::model::{Model, State};
use crate::runtime::{TemporalFormula, TemporalSpec};

/// The value of a formula at each index of a lasso. `None` denotes an unknown value.
pub type TruthValues = Vec<Option<bool>>;

pub struct LassoEvaluator {
    /// The truth values, indexed by atom and then by state. An action atom is evaluated on the step
    /// from the state.
    atom_values: Vec<TruthValues>,
    state_count: usize,
    loop_start: usize,
}

impl LassoEvaluator {
    /// Evaluates the atoms of `spec` on the lasso in which `states[loop_start]` follows the last
    /// element of `states`. `spec` must be compiled for `model`.
    pub fn new(
        model: &mut Model,
        spec: &TemporalSpec,
        states: &[State],
        loop_start: usize,
    ) -> Self {
        let mut atom_values = vec![TruthValues::new(); spec.atoms.len()];
        for (index, state) in states.iter().enumerate() {
            let next_state = states.get(index + 1).unwrap_or(&states[loop_start]);
            model.context.load_state(state, Some(next_state));
            for (atom, values) in spec.atoms.iter().zip(&mut atom_values) {
                values.push(atom.formula.evaluate_bool(&mut model.context).ok());
            }
        }
        LassoEvaluator { atom_values, state_count: states.len(), loop_start }
    }

    /// Returns the value of `formula` on the whole behavior.
    pub fn evaluate_formula(&self, formula: &TemporalFormula) -> Option<bool> {
        self.evaluate_suffixes(formula)[0]
    }

    /// Returns the value of `formula` on the suffix that starts at each index.
    pub fn evaluate_suffixes(&self, formula: &TemporalFormula) -> TruthValues {
        use TemporalFormula::*;
        let dominant_value = matches!(formula, Or(_) | Eventually(_));
        let combine_values = |left: Option<bool>, right: Option<bool>| {
            let is_dominated = [left, right].contains(&Some(dominant_value));
            if is_dominated { Some(dominant_value) } else { left.and(right) }
        };
        match formula {
            Atom(atom) => self.atom_values[*atom].clone(),
            Not(operand) => self
                .evaluate_suffixes(operand)
                .into_iter()
                .map(|value| value.map(|value| !value))
                .collect(),
            And(operands) | Or(operands) => operands.iter().fold(
                vec![Some(!dominant_value); self.state_count],
                |values, operand| {
                    let pairs = values.into_iter().zip(self.evaluate_suffixes(operand));
                    pairs.map(|(left, right)| combine_values(left, right)).collect()
                },
            ),
            Always(operand) | Eventually(operand) => {
                let mut values = self.evaluate_suffixes(operand);
                let loop_values = values[self.loop_start..].iter().copied();
                let mut suffix_value = loop_values.fold(Some(!dominant_value), combine_values);
                for value in values.iter_mut().rev() {
                    suffix_value = combine_values(*value, suffix_value);
                    *value = suffix_value;
                }
                values
            }
        }
    }
}

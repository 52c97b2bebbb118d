//! Traverses a violated formula to find the atoms that make the formula false, and records each
//! atom's value and index on the lasso.

use trace_format::lasso_explanation::{FactExtent, FactKind, TemporalFact};

use super::EvaluatedLasso;
use crate::liveness::TruthValues;
use crate::model::Model;
use crate::runtime::{AtomKind, TemporalFormula, TemporalSpec};

/// The maximum number of facts for one formula. Each disjunct yields at least one fact.
const MAX_FACTS: usize = 6;

pub(super) struct CauseFinder<'a> {
    model: &'a Model,
    spec: &'a TemporalSpec,
    lasso: &'a EvaluatedLasso,
    facts: Vec<(usize, TemporalFact)>,
}

impl<'a> CauseFinder<'a> {
    /// Returns the facts that make `formula` false on `lasso`, each with the index of its atom in
    /// `spec`. `formula` must be false on `lasso`.
    pub fn list_facts(
        model: &'a Model,
        spec: &'a TemporalSpec,
        lasso: &'a EvaluatedLasso,
        formula: &TemporalFormula,
    ) -> Vec<(usize, TemporalFact)> {
        let mut finder = CauseFinder { model, spec, lasso, facts: Vec::new() };
        finder.explain_value(formula, false, FactExtent::At, 0);
        finder.facts
    }

    /// Adds the facts that make `formula` evaluate to `value`. `extent` selects where: at `index`,
    /// on the suffix from `index`, or in each iteration of the loop.
    fn explain_value(
        &mut self,
        formula: &TemporalFormula,
        value: bool,
        extent: FactExtent,
        index: usize,
    ) {
        use TemporalFormula::*;
        let loop_range = self.lasso.loop_range.clone();
        let evaluate_formula = |formula| self.lasso.evaluator.evaluate_suffixes(formula);
        match (formula, value) {
            _ if self.facts.len() == MAX_FACTS => {}
            (Atom(atom), _) => self.add_fact(*atom, value, extent, index),
            (Not(operand), _) => self.explain_value(operand, !value, extent, index),
            (And(operands), true) | (Or(operands), false) => operands
                .iter()
                .for_each(|operand| self.explain_value(operand, value, extent, index)),
            (And(operands), false) | (Or(operands), true) => {
                let find_operand = |extent, index| {
                    let operand = operands.iter().find(|operand| {
                        has_value(&evaluate_formula(operand), value, extent, index)
                    });
                    Some((operand?, extent, index))
                };
                // The operand that determines `value` can vary along a suffix. If no single operand
                // does, falls back to the first state of the loop.
                let deciding_operand = find_operand(extent, index)
                    .or_else(|| find_operand(FactExtent::Recurring, loop_range.start));
                if let Some((operand, extent, index)) = deciding_operand {
                    self.explain_value(operand, value, extent, index);
                }
            }
            (Always(operand), true) | (Eventually(operand), false) => {
                self.explain_value(operand, value, FactExtent::From, index.min(loop_range.start))
            }
            (Always(operand), false) | (Eventually(operand), true) => {
                let (extent, start) = match extent {
                    FactExtent::At => (FactExtent::At, index),
                    FactExtent::From | FactExtent::Recurring => {
                        (FactExtent::Recurring, loop_range.start)
                    }
                };
                let values = evaluate_formula(operand);
                let mut indices = (start..loop_range.end).chain(loop_range);
                if let Some(index) = indices.find(|index| values[*index] == Some(value)) {
                    self.explain_value(operand, value, extent, index);
                }
            }
        }
    }

    fn add_fact(&mut self, atom: usize, value: bool, mut extent: FactExtent, mut index: usize) {
        let (values, source) = (self.lasso.evaluate_atom(atom), &self.spec.atoms[atom].source);
        let is_action = self.spec.atoms[atom].is_action;
        if extent == FactExtent::Recurring {
            let last_exception = values.iter().rposition(|other| *other != Some(value));
            let suffix_start = last_exception.map_or(0, |index| index + 1);
            if suffix_start <= self.lasso.loop_range.start {
                (extent, index) = (FactExtent::From, suffix_start);
            }
        }
        let index = match extent {
            FactExtent::Recurring => {
                self.lasso.find_in_loop(&values, is_action, value).unwrap_or(index)
            }
            FactExtent::At if is_action => self.lasso.get_step_index(index),
            FactExtent::At | FactExtent::From => index,
        };
        let kind = match source.kind {
            AtomKind::Predicate => FactKind::Predicate,
            AtomKind::Enabled => FactKind::Enabled,
            AtomKind::Step => FactKind::Step,
            AtomKind::OtherStep => FactKind::OtherStep,
        };
        let fact = TemporalFact {
            kind,
            subject: self.model.format_source_term(source),
            value,
            extent,
            index,
        };
        if self.facts.iter().all(|(_, other)| *other != fact) {
            self.facts.push((atom, fact));
        }
    }
}

/// Returns whether `values[index]` equals `value`. If `extent` is `From`, every later element must
/// also equal `value`.
fn has_value(values: &TruthValues, value: bool, extent: FactExtent, index: usize) -> bool {
    let end = if extent == FactExtent::From { values.len() } else { index + 1 };
    values[index..end].iter().all(|other| *other == Some(value))
}

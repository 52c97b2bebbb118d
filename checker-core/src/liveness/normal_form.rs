//! Converts the conjunction of the assumptions and a negated property to a disjunction of
//! [`Objective`]s.
//!
//! Fairness conditions, `[]<>` and `<>[]` become Streett pairs, which are acceptance conditions on
//! the cycles of the state graph. Streett pairs therefore add no automaton states and no disjuncts.

use tla_syntax::error::Result;
use tla_syntax::span::Span;

use crate::compile::create_temporal_error;
use crate::runtime::TemporalFormula::{self, Always, And, Eventually, Not, Or};
use crate::runtime::{Atom, TemporalSpec};

const MAX_OBJECTIVES: usize = 4096;

/// The condition `[]<>trigger => []<>response`. `trigger` and `response` are predicates on an edge,
/// without temporal operators. A state predicate applies to the edge's source.
#[derive(Clone)]
pub struct StreettPair {
    pub trigger: TemporalFormula,
    pub response: TemporalFormula,
    /// Whether the pair comes from the SPECIFICATION, not from a negated property.
    pub is_assumed: bool,
}

/// A conjunction that a behavior must satisfy.
#[derive(Clone, Default)]
pub struct Objective {
    /// Formulas in negation normal form that contain no action.
    pub automaton_formulas: Vec<TemporalFormula>,
    pub pairs: Vec<StreettPair>,
    pub span: Span,
}

pub struct Objectives {
    /// The disjuncts of the assumptions. A behavior is fair if any of these objectives holds.
    pub fair_behaviors: Vec<Objective>,
    /// Pairs of an index into [`TemporalSpec::properties`] and an objective. A behavior that
    /// satisfies the objective is fair and violates the conjunct at the index.
    pub violations: Vec<(usize, Objective)>,
}

impl Objectives {
    pub fn new(spec: &TemporalSpec) -> Result<Objectives> {
        let mut fair_behaviors = vec![Objective::default()];
        for (span, formula) in &spec.assumptions {
            let converter = Converter { atoms: &spec.atoms, span: *span, is_assumed: true };
            let objectives = converter.convert_formula(&to_negation_normal_form(formula, false))?;
            fair_behaviors = converter.conjoin_objectives(&fair_behaviors, &objectives)?;
        }
        let mut violations = Vec::new();
        for (index, conjunct) in spec.properties.iter().enumerate() {
            let converter =
                Converter { atoms: &spec.atoms, span: conjunct.span, is_assumed: false };
            // Separate automata for the disjuncts are smaller than one automaton for the
            // disjunction.
            let disjuncts = match to_negation_normal_form(&conjunct.formula, true) {
                Or(disjuncts) => disjuncts,
                formula => vec![formula],
            };
            for disjunct in &disjuncts {
                let objectives = converter.convert_formula(disjunct)?;
                let objectives = converter.conjoin_objectives(&objectives, &fair_behaviors)?;
                violations.extend(objectives.into_iter().map(|objective| (index, objective)));
            }
        }
        Ok(Objectives { fair_behaviors, violations })
    }
}

/// Returns the negation normal form of `formula`, or of `~formula` if `is_negated`. In the result,
/// `Not` applies only to atoms.
fn to_negation_normal_form(formula: &TemporalFormula, is_negated: bool) -> TemporalFormula {
    let operands = formula.operands().iter();
    let mut operands = operands.map(|operand| to_negation_normal_form(operand, is_negated));
    match (formula, is_negated) {
        (TemporalFormula::Atom(_), false) => formula.clone(),
        (TemporalFormula::Atom(_), true) => formula.clone().into_negation(),
        (Not(operand), _) => to_negation_normal_form(operand, !is_negated),
        (And(_), false) | (Or(_), true) => TemporalFormula::from_conjuncts(operands),
        (Or(_), false) | (And(_), true) => TemporalFormula::from_disjuncts(operands),
        (Always(_) | Eventually(_), _) => {
            let is_always = matches!(formula, Always(_)) != is_negated;
            match (TemporalFormula::from_conjuncts(&mut operands), is_always) {
                (operand @ Always(_), true) | (operand @ Eventually(_), false) => operand,
                (operand, _) if is_prefix_independent(&operand) => operand,
                (operand, true) => operand.into_always(),
                (operand, false) => operand.into_eventually(),
            }
        }
    }
}

/// Returns whether `formula` has the same value on a behavior and on every suffix of the behavior.
fn is_prefix_independent(formula: &TemporalFormula) -> bool {
    match formula {
        Always(operand) => matches!(**operand, Eventually(_)),
        Eventually(operand) => matches!(**operand, Always(_)),
        And(operands) | Or(operands) => operands.iter().all(is_prefix_independent),
        TemporalFormula::Atom(_) | Not(_) => false,
    }
}

struct Converter<'a> {
    atoms: &'a [Atom],
    /// The span of the conjunct being converted.
    span: Span,
    is_assumed: bool,
}

impl Converter<'_> {
    /// Returns the disjunctive normal form of `formula`, which is in negation normal form.
    fn convert_formula(&self, formula: &TemporalFormula) -> Result<Vec<Objective>> {
        if let Some(pair) = self.match_streett_pair(formula) {
            return Ok(vec![Objective { pairs: vec![pair], ..Objective::default() }]);
        }
        match formula {
            And(operands) => {
                operands.iter().try_fold(vec![Objective::default()], |left, operand| {
                    self.conjoin_objectives(&left, &self.convert_formula(operand)?)
                })
            }
            _ if !formula.contains_action(self.atoms) => Ok(vec![Objective {
                automaton_formulas: vec![formula.clone()],
                ..Objective::default()
            }]),
            Or(operands) => {
                let disjuncts = operands.iter().map(|operand| self.convert_formula(operand));
                Ok(disjuncts.collect::<Result<Vec<_>>>()?.concat())
            }
            _ => Err(create_temporal_error(
                "an action in a temporal formula, except in Boolean combinations of `[]<><<A>>_v`, \
                 `<>[][A]_v`, WF and SF",
                self.span,
            )),
        }
    }

    /// Converts `formula` to a Streett pair if `formula` is `[]<>p`, `<>[]p`, or a disjunction of
    /// these forms with at most one `<>[]p`. Otherwise returns `None`.
    fn match_streett_pair(&self, formula: &TemporalFormula) -> Option<StreettPair> {
        let disjuncts = match formula {
            Or(disjuncts) => &disjuncts[..],
            _ => std::slice::from_ref(formula),
        };
        let (mut trigger, mut responses) = (None, Vec::new());
        for disjunct in disjuncts {
            let inner_formula = disjunct.operands().first()?;
            let predicate = inner_formula.operands().first()?;
            match (disjunct, inner_formula) {
                _ if predicate.contains(&|part| matches!(part, Always(_) | Eventually(_))) => {
                    return None;
                }
                (Always(_), Eventually(_)) => responses.push(predicate.clone()),
                (Eventually(_), Always(_)) if trigger.is_none() => {
                    trigger = Some(predicate.clone().into_negation())
                }
                _ => return None,
            }
        }
        Some(StreettPair {
            trigger: trigger.unwrap_or(TemporalFormula::TRUE),
            response: TemporalFormula::from_disjuncts(responses),
            is_assumed: self.is_assumed,
        })
    }

    fn conjoin_objectives(
        &self,
        left: &[Objective],
        right: &[Objective],
    ) -> Result<Vec<Objective>> {
        if left.len() * right.len() > MAX_OBJECTIVES {
            let feature = "a Boolean combination of fairness conditions with over 4,096 cases";
            return Err(create_temporal_error(feature, self.span));
        }
        let conjoin_pair = |left: &Objective, right: &Objective| Objective {
            automaton_formulas: [&left.automaton_formulas[..], &right.automaton_formulas].concat(),
            pairs: [&left.pairs[..], &right.pairs].concat(),
            span: self.span,
        };
        Ok(left
            .iter()
            .flat_map(|left| right.iter().map(move |right| conjoin_pair(left, right)))
            .collect())
    }
}

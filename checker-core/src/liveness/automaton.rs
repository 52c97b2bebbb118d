//! A generalized Büchi automaton for an LTL formula, built on demand by the tableau rules of Gerth,
//! Peled, Vardi and Wolper.
//!
//! A state is the set of `[]` and `<>` subformulas that must hold from the next step on. A state
//! contains a `<>` subformula only while the subformula is pending, so a cycle is accepting if no
//! `<>` subformula is in every state of the cycle. A transition is computed for a known valuation
//! of the atoms, and leads only to minimal sets.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::span::Span;

use super::failure::LivenessResult;
use super::normal_form::Objective;
use crate::compile::create_temporal_error;
use crate::runtime::TemporalFormula::{self, Always, And, Atom, Eventually, Not, Or};

/// A set of indices into [`Automaton::subformulas`].
pub type SubformulaSet = u128;
/// Evaluates an atom in the state that the automaton reads.
pub type AtomEvaluator<'a> = &'a mut dyn FnMut(usize) -> LivenessResult<bool>;

const MAX_SUCCESSORS: usize = 1024;

pub struct Automaton {
    root: TemporalFormula,
    span: Span,
    pub atoms: IndexSet<usize, FxBuildHasher>,
    subformulas: IndexSet<TemporalFormula, FxBuildHasher>,
    eventualities: SubformulaSet,
    /// The subformulas that occur under a `[]`. Any other `<>` subformula cannot become pending
    /// again after being satisfied.
    recurring_subformulas: SubformulaSet,
    states: IndexSet<SubformulaSet, FxBuildHasher>,
}

impl Automaton {
    pub fn new(objective: &Objective) -> LivenessResult<Automaton> {
        let root = And(objective.automaton_formulas.clone());
        let mut automaton = Automaton {
            root: root.clone(),
            span: objective.span,
            atoms: IndexSet::default(),
            subformulas: IndexSet::default(),
            eventualities: 0,
            recurring_subformulas: 0,
            states: IndexSet::default(),
        };
        automaton.register_subformulas(&root, false)?;
        Ok(automaton)
    }

    fn register_subformulas(
        &mut self,
        formula: &TemporalFormula,
        is_recurring: bool,
    ) -> LivenessResult<()> {
        if let Atom(atom) = formula {
            self.atoms.insert(*atom);
        } else if matches!(formula, Always(_) | Eventually(_)) {
            let index = self.subformulas.insert_full(formula.clone()).0;
            let Some(bit) = SubformulaSet::checked_shl(1, index as u32) else {
                let feature =
                    "a disjunct of a negated property with over 128 `[]` and `<>` operators";
                return Err(create_temporal_error(feature, self.span).into());
            };
            self.eventualities |= if matches!(formula, Eventually(_)) { bit } else { 0 };
            self.recurring_subformulas |= if is_recurring { bit } else { 0 };
        }
        let is_recurring = is_recurring || matches!(formula, Always(_));
        formula
            .operands()
            .iter()
            .try_for_each(|operand| self.register_subformulas(operand, is_recurring))
    }

    /// Returns the successors of the automaton state `source` for the valuation `evaluate_atom`. If
    /// `source` is `None`, returns the initial states for that valuation.
    pub fn compute_successors(
        &mut self,
        source: Option<u32>,
        evaluate_atom: AtomEvaluator,
    ) -> LivenessResult<Box<[u32]>> {
        let sets = match source.map(|state| self.states[state as usize]) {
            None => self.expand_formula(&self.root, evaluate_atom)?,
            Some(set) => {
                let members =
                    self.subformulas.iter().enumerate().filter(|(index, _)| set >> index & 1 != 0);
                self.expand_conjunction(&mut members.map(|(_, formula)| formula), evaluate_atom)?
            }
        };
        Ok(sets.into_iter().map(|set| self.states.insert_full(set).0 as u32).collect())
    }

    /// Returns the set of `<>` subformulas that are pending in `state`.
    pub fn get_pending_eventualities(&self, state: u32) -> SubformulaSet {
        self.states[state as usize] & self.eventualities
    }

    /// Returns whether `state` has a pending `<>` subformula that cannot recur, and is therefore on
    /// no accepting cycle.
    pub fn is_transient(&self, state: u32) -> bool {
        self.get_pending_eventualities(state) & !self.recurring_subformulas != 0
    }

    /// Returns whether `state` accepts every continuation.
    pub fn is_universal(&self, state: u32) -> bool {
        self.states[state as usize] == 0
    }

    /// Returns each minimal set of subformulas whose truth at the next step makes `formula` true.
    /// Calls `evaluate_atom` only if the preceding operands do not determine the result.
    fn expand_formula(
        &self,
        formula: &TemporalFormula,
        evaluate_atom: AtomEvaluator,
    ) -> LivenessResult<Vec<SubformulaSet>> {
        let get_bit = || self.subformulas.get_index_of(formula).map_or(0, |index| 1 << index);
        let mut sets = Vec::new();
        match formula {
            Atom(atom) => sets.extend(evaluate_atom(*atom)?.then_some(0)),
            Not(atom) => {
                sets.extend(self.expand_formula(atom, evaluate_atom)?.is_empty().then_some(0))
            }
            And(operands) => return self.expand_conjunction(&mut operands.iter(), evaluate_atom),
            Or(operands) => {
                for operand in operands {
                    sets.extend(self.expand_formula(operand, evaluate_atom)?);
                    if sets.contains(&0) {
                        break;
                    }
                }
            }
            Always(operand) => sets.extend(
                self.expand_formula(operand, evaluate_atom)?.iter().map(|set| set | get_bit()),
            ),
            Eventually(operand) => {
                sets = self.expand_formula(operand, evaluate_atom)?;
                sets.push(get_bit());
            }
        }
        self.retain_minimal_sets(sets)
    }

    fn expand_conjunction(
        &self,
        conjuncts: &mut dyn Iterator<Item = &TemporalFormula>,
        evaluate_atom: AtomEvaluator,
    ) -> LivenessResult<Vec<SubformulaSet>> {
        let mut sets = vec![0];
        for conjunct in conjuncts {
            let conjunct_sets = self.expand_formula(conjunct, evaluate_atom)?;
            let unions =
                sets.iter().flat_map(|left| conjunct_sets.iter().map(move |right| left | right));
            sets = self.retain_minimal_sets(unions.collect())?;
            if sets.is_empty() {
                break;
            }
        }
        Ok(sets)
    }

    fn retain_minimal_sets(&self, sets: Vec<SubformulaSet>) -> LivenessResult<Vec<SubformulaSet>> {
        let mut minimal_sets: Vec<SubformulaSet> = Vec::new();
        for set in sets {
            if minimal_sets.iter().all(|other| other & !set != 0) {
                minimal_sets.retain(|other| set & !other != 0);
                minimal_sets.push(set);
            }
            if minimal_sets.len() > MAX_SUCCESSORS {
                let feature =
                    "a temporal formula whose automaton has over 1,024 choices in one step";
                return Err(create_temporal_error(feature, self.span).into());
            }
        }
        Ok(minimal_sets)
    }
}

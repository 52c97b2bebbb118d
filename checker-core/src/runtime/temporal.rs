//! Compiled temporal formulas: linear temporal logic (LTL) over state predicates and actions.

use tla_syntax::span::Span;

use super::formula::Formula;
use crate::value::Value;

/// An LTL formula without "next" and "until", which TLA+ does not have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemporalFormula {
    /// An index into [`TemporalSpec::atoms`].
    Atom(usize),
    Not(Box<TemporalFormula>),
    And(Vec<TemporalFormula>),
    Or(Vec<TemporalFormula>),
    Always(Box<TemporalFormula>),
    Eventually(Box<TemporalFormula>),
}

/// A state predicate, or an action of the form `<<A>>_v`, which is false on a stuttering step.
#[derive(Clone)]
pub struct Atom {
    pub formula: Formula,
    pub is_action: bool,
    pub source: SourceTerm,
}

/// How an atom is derived from its source term, which is a predicate `P` or an action `A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomKind {
    /// `P`
    Predicate,
    /// `ENABLED <<A>>_v`
    Enabled,
    /// `<<A>>_v`
    Step,
    /// `<<~A>>_v`
    OtherStep,
}

/// The source text of a term, with the values of the bound names that occur in it.
#[derive(Clone)]
pub struct SourceTerm {
    pub kind: AtomKind,
    pub span: Span,
    /// The span and the interned value of each occurrence of a bound name, in source order.
    pub bound_values: Vec<(Span, Value)>,
}

/// `WF_v(A)` or `SF_v(A)`. Both fields that end in `_atom` index [`TemporalSpec::atoms`].
#[derive(Clone, Copy)]
pub struct FairnessCondition {
    pub is_strong: bool,
    /// The atom index of `ENABLED <<A>>_v`.
    pub enabled_atom: usize,
    /// The atom index of `<<A>>_v`.
    pub taken_atom: usize,
}

/// The temporal formulas of a spec and its config.
#[derive(Clone, Default)]
pub struct TemporalSpec {
    pub atoms: Vec<Atom>,
    /// The conjuncts of the SPECIFICATION other than its initial predicate and `[][Next]_v`.
    pub assumptions: Vec<(Span, TemporalFormula)>,
    /// The fairness conditions that occur in `assumptions`.
    pub fairness_conditions: Vec<FairnessCondition>,
    pub properties: Vec<LivenessConjunct>,
}

/// A conjunct of a PROPERTY that the safety search cannot check.
#[derive(Clone)]
pub struct LivenessConjunct {
    pub property_name: String,
    pub span: Span,
    pub formula: TemporalFormula,
}

/// The constructors flatten nested junctions and fold constants.
impl TemporalFormula {
    pub const TRUE: Self = Self::And(Vec::new());
    pub const FALSE: Self = Self::Or(Vec::new());

    pub fn from_conjuncts(conjuncts: impl IntoIterator<Item = Self>) -> Self {
        Self::from_operands(true, conjuncts.into_iter().collect())
    }

    pub fn from_disjuncts(disjuncts: impl IntoIterator<Item = Self>) -> Self {
        Self::from_operands(false, disjuncts.into_iter().collect())
    }

    fn from_operands(is_conjunction: bool, operands: Vec<Self>) -> Self {
        let mut flat_operands = Vec::new();
        for operand in operands {
            match (operand, is_conjunction) {
                (Self::And(items), true) | (Self::Or(items), false) => flat_operands.extend(items),
                (operand, _) if operand.is_constant() => return operand,
                (operand, _) => flat_operands.push(operand),
            }
        }
        match flat_operands.len() {
            1 => flat_operands.remove(0),
            _ if is_conjunction => Self::And(flat_operands),
            _ => Self::Or(flat_operands),
        }
    }

    pub fn into_negation(self) -> Self {
        match self {
            Self::Not(operand) => *operand,
            _ if self == Self::TRUE => Self::FALSE,
            _ if self == Self::FALSE => Self::TRUE,
            _ => Self::Not(Box::new(self)),
        }
    }

    pub fn into_always(self) -> Self {
        if self.is_constant() { self } else { Self::Always(Box::new(self)) }
    }

    pub fn into_eventually(self) -> Self {
        if self.is_constant() { self } else { Self::Eventually(Box::new(self)) }
    }

    fn is_constant(&self) -> bool {
        self.operands().is_empty() && !matches!(self, Self::Atom(_))
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::And(operands) | Self::Or(operands) => operands,
            Self::Not(operand) | Self::Always(operand) | Self::Eventually(operand) => {
                std::slice::from_ref(operand)
            }
        }
    }

    /// Returns whether `predicate` is true for this formula or for any subformula.
    pub fn contains(&self, predicate: &dyn Fn(&Self) -> bool) -> bool {
        predicate(self) || self.operands().iter().any(|operand| operand.contains(predicate))
    }

    pub fn contains_action(&self, atoms: &[Atom]) -> bool {
        self.contains(&|formula| matches!(formula, Self::Atom(atom) if atoms[*atom].is_action))
    }
}

impl FairnessCondition {
    /// Returns the LTL formula that defines the fairness condition. The conjunct `ENABLED` in the
    /// strong form is logically redundant, but avoids evaluating the action on edges from a state
    /// where the action is disabled.
    pub fn to_formula(self) -> TemporalFormula {
        let [is_enabled, is_taken] =
            [self.enabled_atom, self.taken_atom].map(TemporalFormula::Atom);
        let is_disabled = is_enabled.clone().into_negation();
        if !self.is_strong {
            let step = TemporalFormula::from_disjuncts([is_disabled, is_taken]);
            return step.into_eventually().into_always();
        }
        let step = TemporalFormula::from_conjuncts([is_enabled, is_taken]);
        TemporalFormula::from_disjuncts([
            is_disabled.into_always().into_eventually(),
            step.into_eventually().into_always(),
        ])
    }
}

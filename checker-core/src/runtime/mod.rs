//! The run-time representation of a compiled spec, and its evaluation.
//!
//! Compiled code is immutable and `Send + Sync`. All mutable state is in an [`EvalContext`], of
//! which each thread has one. This module inspects no terms and generates no code.
//!
//! - A *cell* is one element of the state vector. [`StateLayout`] maps variables to cells.
//! - A *slot* is a register that holds the value of a bound name.
//! - A *memo* is a register that caches the value of a lazy argument or of a LET definition.

mod action;
mod action_node;
mod assignment;
mod cases;
mod context;
mod effects;
mod error_phase;
mod expression;
mod formula;
mod labels;
mod lambda;
mod layout;
mod loops;
pub(crate) mod membership;
mod memoization;
mod recursion;
mod reduction;
mod shared_call;
mod temporal;
mod update;

pub(crate) use self::action::{Action, INITIAL_PREDICATE};
pub(crate) use self::action_node::{ActionNode, SharedAction};
pub(crate) use self::assignment::{AssignedValue, Assignment};
pub(crate) use self::cases::Cases;
pub use self::context::EvalContext;
pub(crate) use self::context::Registers;
pub(crate) use self::effects::Effects;
pub(crate) use self::error_phase::WithPhase;
pub(crate) use self::expression::{CompiledExpression, CompiledPredicate};
pub use self::formula::Formula;
pub(crate) use self::labels::{LabelSite, LabelTable};
pub(crate) use self::lambda::CompiledLambda;
pub use self::layout::StateLayout;
pub(crate) use self::layout::{
    ALWAYS_CHANGED, MAX_VARIABLES, Variable, VariableShape, get_cell_bit,
};
pub(crate) use self::loops::{
    Bindings, BoundPattern, DomainElements, IterationDomain, QuantifierLoop, expect_components,
};
pub(crate) use self::recursion::{RecursiveBody, call_recursive_body, read_eager_slot};
pub(crate) use self::reduction::{Permutation, StateView, generate_symmetry_group};
pub(crate) use self::shared_call::{SharedCall, SharedRoutine, evaluate_shared_argument};
pub use self::temporal::{
    Atom, AtomKind, FairnessCondition, LivenessConjunct, SourceTerm, TemporalFormula, TemporalSpec,
};
pub(crate) use self::update::CompiledUpdate;

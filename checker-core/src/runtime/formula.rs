//! Top-level expressions, such as invariants and assumptions. Evaluating a `Formula` resets the
//! `EvalContext`, so the result is independent of earlier evaluations.

use std::ops::Range;
use std::sync::Arc;

use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::span::Span;

use super::context::EvalContext;
use super::effects::Effects;
use super::error_phase::{Phase, WithPhase};
use super::expression::{CompiledExpression, CompiledPredicate};
use super::layout::Variable;
use crate::resolve::levels::Level;
use crate::value::Value;

/// A top-level expression and its dependencies.
#[derive(Clone)]
pub struct Formula {
    pub(crate) root: CompiledPredicate,
    /// The memos to clear before each evaluation.
    pub(crate) memos: Vec<Range<usize>>,
    pub level: Level,
    /// The bit mask of the cells that the formula may read, with bit `cell % 64` for each cell. All
    /// bits are set if the formula has a side effect, which forces evaluation in every state.
    pub cell_mask: u64,
    pub(crate) effects: Effects,
}

impl Formula {
    /// Returns a formula that evaluates to the value of `variable`, or to FALSE if `variable` is
    /// `None`.
    pub fn from_variable(variable: Option<&Arc<Variable>>) -> Formula {
        let expression = variable
            .cloned()
            .map_or(CompiledExpression::Constant(Value::FALSE), CompiledExpression::SplitVariable);
        Formula {
            root: CompiledPredicate { expression, span: Span::default() },
            memos: Vec::new(),
            level: Level::State,
            cell_mask: u64::MAX,
            effects: Effects::NONE,
        }
    }

    /// Evaluates the formula. The result may be a temporary, which is valid until the next
    /// evaluation in `context`.
    pub fn evaluate(&self, context: &mut EvalContext) -> Result<Value> {
        context.begin_evaluation(&self.memos);
        self.root.expression.evaluate(context)
    }

    pub fn evaluate_bool(&self, context: &mut EvalContext) -> Result<bool> {
        context.begin_evaluation(&self.memos);
        self.root.evaluate_bool(context)
    }

    pub fn is_always_true(&self) -> bool {
        self.root.is_constant_equal_to(true)
    }

    /// Fails unless the formula is true in `context`. `role` is the noun for the formula in the
    /// error message, such as "assumption".
    pub fn check_assumption(&self, context: &mut EvalContext, role: &str) -> Result<()> {
        match self.evaluate_bool(context) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Error::new(ErrorKind::Assumption, format!("This {role} is false."))
                .with_span(self.span())),
            Err(error) => Err(error.in_phase(Phase::Assumption)),
        }
    }

    pub fn span(&self) -> Span {
        self.root.span
    }
}

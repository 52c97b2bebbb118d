//! Compiled expressions: trees of closures over an [`EvalContext`].

use std::sync::Arc;

use tla_syntax::error::{Error, Result, WithSpan};
use tla_syntax::span::Span;

use super::context::EvalContext;
use super::layout::Variable;
use crate::value::Value;

type Evaluator = dyn Fn(&mut EvalContext) -> Result<Value> + Send + Sync;

/// An executable expression. The most frequent leaves are enum variants instead of closures, which
/// avoids an indirect call and allows pattern matching during compilation.
#[derive(Clone)]
pub enum CompiledExpression {
    Constant(Value),
    Slot(usize),
    /// An unprimed variable that occupies one cell.
    Cell(usize),
    /// An unprimed variable that occupies several cells.
    SplitVariable(Arc<Variable>),
    PrimedVariable(Arc<Variable>, Span),
    Closure(Arc<Evaluator>),
}

impl CompiledExpression {
    /// Wraps `evaluate_closure` in an expression that attaches `span` to each error without a span.
    pub fn new(
        span: Span,
        evaluate_closure: impl Fn(&mut EvalContext) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self::from_closure(move |context| evaluate_closure(context).with_span(span))
    }

    /// Wraps `evaluate_closure` in an expression that propagates errors unchanged.
    pub fn from_closure(
        evaluate_closure: impl Fn(&mut EvalContext) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self::Closure(Arc::new(evaluate_closure))
    }

    /// Returns an expression whose evaluation raises `error` at `span`.
    pub fn from_error(span: Span, error: Error) -> Self {
        Self::new(span, move |_| Err(error.clone()))
    }

    #[inline(always)]
    pub fn evaluate(&self, context: &mut EvalContext) -> Result<Value> {
        match self {
            Self::Closure(evaluate_closure) => evaluate_closure(context),
            Self::Constant(value) => Ok(*value),
            Self::Slot(slot) => Ok(context.slots[*slot]),
            _ => self.evaluate_variable(context),
        }
    }

    fn evaluate_variable(&self, context: &mut EvalContext) -> Result<Value> {
        match self {
            Self::Cell(cell) => Ok(context.read_cell(*cell)),
            Self::SplitVariable(variable) => variable.read_current(context),
            Self::PrimedVariable(variable, span) => variable.read_next(context).with_span(*span),
            _ => self.evaluate(context),
        }
    }

    /// Evaluates the expression with at most `fuel` loop iterations, recursive calls and enumerated
    /// elements. Returns the result, and whether `fuel` was exhausted.
    pub fn evaluate_with_fuel(
        &self,
        context: &mut EvalContext,
        fuel: u64,
    ) -> (Result<Value>, bool) {
        context.heap.fuel = Some(fuel);
        let result = self.evaluate(context);
        (result, context.heap.fuel.take() == Some(0))
    }

    pub fn as_constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }
}

/// An expression that must evaluate to a Boolean.
#[derive(Clone)]
pub struct CompiledPredicate {
    pub expression: CompiledExpression,
    pub span: Span,
}

impl CompiledPredicate {
    pub fn new(
        span: Span,
        evaluate_closure: impl Fn(&mut EvalContext) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self { expression: CompiledExpression::new(span, evaluate_closure), span }
    }

    #[inline(always)]
    pub fn evaluate_bool(&self, context: &mut EvalContext) -> Result<bool> {
        match self.expression.evaluate(context)? {
            Value::TRUE => Ok(true),
            Value::FALSE => Ok(false),
            other => {
                Err(context.heap.create_type_error("TRUE or FALSE", other).with_span(self.span))
            }
        }
    }

    pub fn is_constant_equal_to(&self, expected: bool) -> bool {
        self.expression.as_constant() == Some(Value::from_bool(expected))
    }
}

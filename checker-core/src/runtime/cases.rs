//! Compiled IF and CASE. Conditions are evaluated in source order, and the arm of the first true
//! condition is selected.

use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use super::context::EvalContext;
use super::expression::CompiledPredicate;

/// An IF or a CASE whose arms are compiled to `T`: an expression, an action or a membership test.
pub struct Cases<T> {
    pub arms: Vec<(CompiledPredicate, T)>,
    pub default_arm: Option<T>,
    pub span: Span,
}

impl<T> Cases<T> {
    pub fn from_if_else(condition: CompiledPredicate, then_arm: T, else_arm: T) -> Self {
        Cases {
            span: condition.span,
            arms: vec![(condition, then_arm)],
            default_arm: Some(else_arm),
        }
    }

    #[inline(always)]
    pub fn select_arm(&self, context: &mut EvalContext) -> Result<&T> {
        for (condition, arm) in &self.arms {
            if condition.evaluate_bool(context)? {
                return Ok(arm);
            }
        }
        let create_error = || {
            let message =
                "No arm of this CASE applies. Add an arm for this state, or `[] OTHER -> ...`.";
            Error::evaluation_error(message).with_span(self.span)
        };
        self.default_arm.as_ref().ok_or_else(create_error)
    }

    /// Returns the default arm if constant folding has left no other arm, else `wrap_cases(self)`.
    pub fn simplify_or_else(self, wrap_cases: impl FnOnce(Self) -> T) -> T {
        match self {
            Cases { arms, default_arm: Some(default_arm), .. } if arms.is_empty() => default_arm,
            cases => wrap_cases(cases),
        }
    }
}

//! Call-by-need evaluation: wrappers that cache the value of an expression.
//!
//! A value is cached only if `EvalContext::is_level_stable` is true for the expression's level, so
//! an action-level value is recomputed during backtracking. An error is never cached. A leaf
//! expression is not wrapped.

use std::ops::Range;

use super::context::EvalContext;
use super::expression::CompiledExpression;
use crate::resolve::levels::Level;
use crate::value::{MemoId, Value};

impl CompiledExpression {
    /// Returns an expression that clears `inner_memos`, the memos allocated for `self`, before each
    /// evaluation. The returned expression can be evaluated from several call sites.
    pub fn with_memo_reset(self, inner_memos: Range<usize>) -> Self {
        match self {
            Self::Closure(evaluate_closure) if !inner_memos.is_empty() => {
                Self::from_closure(move |context| {
                    context.clear_memos(&inner_memos);
                    evaluate_closure(context)
                })
            }
            expression => expression,
        }
    }

    /// Returns an expression that clears `inner_memos` like [`Self::with_memo_reset`], and caches
    /// the value in the memo at index `memo` until that memo is cleared.
    pub fn with_memo(self, inner_memos: Range<usize>, memo: usize, level: Level) -> Self {
        let Self::Closure(evaluate_closure) = self else { return self };
        Self::from_closure(move |context| {
            if context.is_level_stable(level) && context.memos[memo] != Value::UNSET {
                return Ok(context.memos[memo]);
            }
            context.clear_memos(&inner_memos);
            let value = evaluate_closure(context)?;
            if context.is_level_stable(level) {
                context.memos[memo] = value;
            }
            Ok(value)
        })
    }

    /// Returns an expression that caches the value in a new entry of `context.definition_values`
    /// until the next top-level evaluation.
    pub fn with_definition_cache(self, level: Level, context: &mut EvalContext) -> Self {
        let Self::Closure(evaluate_closure) = self else { return self };
        let index = context.definition_values.len();
        context.definition_values.push(Value::UNSET);
        Self::from_closure(move |context| {
            if !context.is_level_stable(level) {
                return evaluate_closure(context);
            }
            if context.definition_values[index] == Value::UNSET {
                context.definition_values[index] = evaluate_closure(context)?;
                context.cached_definitions.push(index);
            }
            Ok(context.definition_values[index])
        })
    }

    /// Returns an expression that caches the value of the constant `self` in the heap after the
    /// first successful evaluation.
    pub fn with_constant_cache(self) -> Self {
        let memo_id = MemoId::allocate();
        Self::from_closure(move |context| {
            if let Some(value) = context.heap.get_constant(memo_id) {
                return Ok(value);
            }
            let value = self.evaluate(context)?;
            Ok(context.heap.insert_constant(memo_id, value))
        })
    }
}

//! Compiles the operators of modules `Naturals` and `Integers`. As in TLC, integers have 32 bits
//! and overflow is an error.

use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use crate::compile::compiler::Compiler;
use crate::compile::environment::Environment;
use crate::resolve::program::Term;
use crate::runtime::CompiledExpression;
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_minus(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        self.compile_unary(arguments, environment, span, |heap, operand| {
            let operand = heap.expect_int(operand)?;
            check_overflow(operand.checked_neg(), 0, "-", operand)
        })
    }

    pub(super) fn compile_range(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        self.compile_binary(arguments, environment, span, |heap, left, right| {
            heap.create_interval(heap.expect_int(left)?, heap.expect_int(right)?)
        })
    }

    pub(super) fn compile_comparison(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
        compare_integers: impl Fn(&i32, &i32) -> bool + Send + Sync + 'static,
    ) -> CompiledExpression {
        self.compile_arithmetic(arguments, environment, span, move |left, right| {
            Ok(Value::from_bool(compare_integers(&left, &right)))
        })
    }

    pub(super) fn compile_arithmetic(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
        operation: impl Fn(i32, i32) -> Result<Value> + Send + Sync + 'static,
    ) -> CompiledExpression {
        self.compile_binary(arguments, environment, span, move |heap, left, right| {
            operation(heap.expect_int(left)?, heap.expect_int(right)?)
        })
    }
}

/// Converts `result`, the checked value of `left operator right`, to a `Value`. Returns an overflow
/// error if `result` is `None`.
#[inline(always)]
fn check_overflow(result: Option<i32>, left: i32, operator: &str, right: i32) -> Result<Value> {
    result.map(Value::from_int).ok_or_else(|| create_overflow_error(left, operator, right))
}

#[cold]
fn create_overflow_error(left: i32, operator: &str, right: i32) -> Error {
    Error::evaluation_error(format!(
        "The result does not fit in 32 bits: {left} {operator} {right}. \
         Use smaller constants, or bound the value with a guard or a CONSTRAINT."
    ))
}

#[inline(always)]
pub(super) fn compute_sum(left: i32, right: i32) -> Result<Value> {
    check_overflow(left.checked_add(right), left, "+", right)
}

#[inline(always)]
pub(super) fn compute_difference(left: i32, right: i32) -> Result<Value> {
    check_overflow(left.checked_sub(right), left, "-", right)
}

#[inline(always)]
pub(super) fn compute_product(left: i32, right: i32) -> Result<Value> {
    check_overflow(left.checked_mul(right), left, "*", right)
}

pub(super) fn compute_quotient(left: i32, right: i32) -> Result<Value> {
    if right == 0 {
        return Err(Error::evaluation_error(format!(
            r"Division by zero: {left} \div 0. Guard it with a test that the divisor is not 0."
        )));
    }
    let is_rounded_up = |quotient: i32| quotient * right != left && (left < 0) != (right < 0);
    check_overflow(
        left.checked_div(right).map(|quotient| quotient - i32::from(is_rounded_up(quotient))),
        left,
        r"\div",
        right,
    )
}

pub(super) fn compute_remainder(left: i32, right: i32) -> Result<Value> {
    if right <= 0 {
        return Err(Error::evaluation_error(format!(
            "`%` needs a positive divisor, not {right}: {left} % {right} is undefined."
        )));
    }
    Ok(Value::from_int(left.rem_euclid(right)))
}

pub(super) fn compute_power(base: i32, exponent: i32) -> Result<Value> {
    if exponent < 0 || (base, exponent) == (0, 0) {
        return Err(Error::evaluation_error(format!(
            "{base}^{exponent} is undefined. The exponent must be positive, or 0 with a nonzero base."
        )));
    }
    check_overflow(base.checked_pow(exponent as u32), base, "^", exponent)
}

//! Call frames of recursive operators and functions.
//!
//! A recursive body has one set of registers, which each call saves and restores. Arguments are
//! evaluated eagerly. TLA+ arguments are lazy, so an argument's error is deferred until the
//! argument is used.

use std::sync::OnceLock;

use tla_syntax::error::{Error, ErrorKind, Result};

use super::context::{EvalContext, Registers};
use super::expression::CompiledExpression;
use crate::value::{Value, ValueKind};

/// A compiled body and its registers, whose first slots hold the arguments. The `OnceLock` is
/// initialized after compilation, because the recursive calls in the body refer to the lock.
pub type RecursiveBody = OnceLock<(CompiledExpression, Registers)>;

#[inline]
pub fn call_recursive_body(
    body: &RecursiveBody,
    arguments: &[CompiledExpression],
    context: &mut EvalContext,
) -> Result<Value> {
    let Some((expression, registers)) = body.get() else {
        return Err(Error::evaluation_error(
            "This definition depends on itself. Give the recursion a base case.",
        ));
    };
    let mark = context.heap.begin_collection();
    for argument in arguments {
        let value = evaluate_or_defer_error(argument, context)?;
        context.heap.push_item(value);
    }
    context.with_saved_registers(registers, |context| {
        let slots = &mut context.slots[registers.slots.start..][..arguments.len()];
        slots.copy_from_slice(context.heap.get_pushed_items(mark));
        context.heap.discard_collection(mark);
        context.clear_memos(&registers.memos);
        expression.evaluate(context)
    })
}

/// Returns the value of `argument`, or a placeholder that indexes the error in
/// `context.deferred_errors`. An `Unsupported` error is returned immediately.
#[inline]
fn evaluate_or_defer_error(
    argument: &CompiledExpression,
    context: &mut EvalContext,
) -> Result<Value> {
    let mark = context.heap.begin_collection();
    argument.evaluate(context).or_else(|error| {
        if error.kind() == ErrorKind::Unsupported {
            return Err(error);
        }
        context.heap.discard_collection(mark);
        context.deferred_errors.push(error);
        Ok(Value::deferred_error(context.deferred_errors.len() - 1))
    })
}

/// Returns the value in `slot`, or the deferred error if `slot` holds an error placeholder.
#[inline(always)]
pub fn read_eager_slot(context: &EvalContext, slot: usize) -> Result<Value> {
    match context.slots[slot] {
        value if value.kind() != ValueKind::Unset => Ok(value),
        placeholder => Err(context.deferred_errors[placeholder.payload() as usize].clone()),
    }
}

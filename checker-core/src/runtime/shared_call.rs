//! Calls of shared routines: definitions that are compiled once instead of being inlined.
//!
//! Arguments are evaluated lazily. A call pushes the argument expressions onto
//! `EvalContext::argument_stack`, and the routine evaluates each argument at the first use.

use std::sync::Arc;

use tla_syntax::error::Result;

use super::context::{EvalContext, Registers};
use super::expression::CompiledExpression;
use crate::value::Value;

/// The two variants of each argument of one call: unmodified (0) and primed (1).
pub type SharedArguments = Arc<[[CompiledExpression; 2]]>;

pub struct SharedRoutine<T> {
    pub body: T,
    /// The registers of `body`. The first slot holds the call's index in the argument stack, and
    /// the second slot holds the key of a function application.
    pub registers: Registers,
}

pub struct SharedCall<T> {
    pub routine: Arc<SharedRoutine<T>>,
    pub arguments: SharedArguments,
}

impl<T> SharedCall<T> {
    /// Calls `evaluate_body` on the routine's body. `key` is read only by a function application.
    pub fn call_routine<R>(
        &self,
        context: &mut EvalContext,
        key: Value,
        evaluate_body: impl FnOnce(&T, &mut EvalContext) -> R,
    ) -> R {
        let SharedRoutine { body, registers } = &*self.routine;
        // `registers` is saved because an argument or a continuation may re-enter the routine.
        context.with_saved_registers(registers, |context| {
            context.slots[registers.slots.start] =
                Value::from_int(context.argument_stack.len() as i32);
            context.slots[registers.slots.start + 1] = key;
            context.clear_memos(&registers.memos);
            context.argument_stack.push(self.arguments.clone());
            let result = evaluate_body(body, context);
            context.argument_stack.pop();
            result
        })
    }
}

/// Evaluates `variant` of argument `index` of the call whose stack index is in `frame_slot`.
#[inline(always)]
pub fn evaluate_shared_argument(
    context: &mut EvalContext,
    frame_slot: usize,
    index: usize,
    variant: usize,
) -> Result<Value> {
    let arguments = context.argument_stack[context.slots[frame_slot].payload() as usize].clone();
    arguments[index][variant].evaluate(context)
}

//! Compiled operator arguments of built-ins, such as the predicate of `SelectSeq`.

use tla_syntax::error::Result;

use super::context::{EvalContext, Registers};
use super::expression::CompiledPredicate;
use crate::value::Value;

pub struct CompiledLambda {
    pub body: CompiledPredicate,
    /// The registers of `body`. The first slots hold the arguments.
    pub registers: Registers,
}

impl CompiledLambda {
    pub fn evaluate(&self, context: &mut EvalContext, arguments: &[Value]) -> Result<Value> {
        self.bind_arguments(context, arguments);
        self.body.expression.evaluate(context)
    }

    pub fn evaluate_bool(&self, context: &mut EvalContext, arguments: &[Value]) -> Result<bool> {
        self.bind_arguments(context, arguments);
        self.body.evaluate_bool(context)
    }

    #[inline(always)]
    fn bind_arguments(&self, context: &mut EvalContext, arguments: &[Value]) {
        context.slots[self.registers.slots.start..][..arguments.len()].copy_from_slice(arguments);
        context.clear_memos(&self.registers.memos);
    }
}

//! Compiled updates of an EXCEPT.

use tla_syntax::error::Result;

use super::context::{EvalContext, Registers};
use super::expression::CompiledExpression;
use crate::value::Value;

/// One `![k1][k2] = value` of an EXCEPT.
pub struct CompiledUpdate {
    pub keys: Vec<CompiledExpression>,
    pub value: CompiledExpression,
    /// The registers of `value`. The first slot holds `@`.
    pub registers: Registers,
}

impl CompiledUpdate {
    /// Returns `old_value` with the value at the path `keys[depth..]` replaced. A key outside the
    /// domain leaves `old_value` unchanged.
    pub fn apply_to_value(
        &self,
        old_value: Value,
        depth: usize,
        context: &mut EvalContext,
    ) -> Result<Value> {
        let Some(key) = self.keys.get(depth) else {
            context.slots[self.registers.slots.start] = old_value;
            context.clear_memos(&self.registers.memos);
            return self.value.evaluate(context);
        };
        let key = key.evaluate(context)?;
        let Some(index) = context.heap.find_key_index(old_value, key)? else {
            return Ok(old_value);
        };
        let new_item =
            self.apply_to_value(context.heap.get_items(old_value)[index], depth + 1, context)?;
        context.heap.replace_value_at(old_value, index, new_item)
    }
}

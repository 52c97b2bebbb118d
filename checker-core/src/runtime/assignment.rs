//! Assignments to primed variables.
//!
//! An assignment writes only the changed cells, and does not add a copied cell to the read set. An
//! assignment to a variable that is already assigned is an equality test, as in TLC.

use std::sync::Arc;

use tla_syntax::error::Result;
use tla_syntax::span::Span;

use super::cases::Cases;
use super::context::EvalContext;
use super::expression::CompiledExpression;
use super::layout::Variable;
use super::update::CompiledUpdate;
use crate::value::Value;

/// A compiled conjunct of the form `variable' = expression`.
pub struct Assignment {
    pub variable: Arc<Variable>,
    pub value: AssignedValue,
    /// The whole right side, which is evaluated if `variable` is already assigned, or if `value`
    /// cannot be written cell by cell.
    pub expression: CompiledExpression,
    pub span: Span,
}

/// The right side of `x' = e`, classified by which cells of `x` the assignment writes.
pub enum AssignedValue {
    Whole(CompiledExpression),
    Unchanged,
    /// The updates of `[x EXCEPT ...]`, where `x` is a split variable.
    Except(Vec<CompiledUpdate>),
    /// The `item` of `Append(x, item)`, where `x` has the shape `VariableShape::Sequence`.
    Append(CompiledExpression),
    Case(Box<Cases<AssignedValue>>),
}

impl Assignment {
    /// Assigns the primed variable in `context`. Returns `false` if the variable is already
    /// assigned a different value.
    #[inline]
    pub(super) fn execute(&self, context: &mut EvalContext) -> Result<bool> {
        let (variable, expression) = (&*self.variable, &self.expression);
        if context.assigned_mask & variable.bit != 0 {
            let (next_value, value) = (variable.read_next(context)?, expression.evaluate(context)?);
            return context.heap.are_equal(next_value, value);
        }
        let mut assigned_value = &self.value;
        let unsplit_value = loop {
            match assigned_value {
                AssignedValue::Case(cases) => assigned_value = cases.select_arm(context)?,
                AssignedValue::Whole(arm) => break Some(arm),
                AssignedValue::Except(updates)
                    if !try_update_cells(variable, updates, context)? =>
                {
                    break Some(expression);
                }
                AssignedValue::Append(item) if !try_append_cell(variable, item, context)? => {
                    break Some(expression);
                }
                AssignedValue::Unchanged | AssignedValue::Except(_) | AssignedValue::Append(_) => {
                    break None;
                }
            }
        };
        if let Some(unsplit_value) = unsplit_value {
            let value = unsplit_value.evaluate(context)?;
            variable.write_cells(value, &mut context.heap, &mut context.writes);
        }
        context.assigned_mask |= variable.bit;
        Ok(true)
    }
}

/// Executes `UNCHANGED variables`, where `mask` is the union of the variables' bits. Returns
/// `false` if one of `variables` is already assigned a value that differs from its current value.
#[inline]
pub(super) fn assign_unchanged(
    variables: &[Arc<Variable>],
    mask: u128,
    context: &mut EvalContext,
) -> Result<bool> {
    if context.assigned_mask & mask != 0 {
        for variable in variables {
            if context.assigned_mask & variable.bit != 0 {
                let (current_value, next_value) =
                    (variable.read_current(context)?, variable.read_next(context)?);
                if !context.heap.are_equal(current_value, next_value)? {
                    return Ok(false);
                }
            }
        }
    }
    context.assigned_mask |= mask;
    Ok(true)
}

/// Writes the cell of `variable` that the first key of each of `updates` selects. Returns `false`,
/// and writes nothing, if a key has no cell or the current value does not match `variable.shape`.
#[inline]
fn try_update_cells(
    variable: &Variable,
    updates: &[CompiledUpdate],
    context: &mut EvalContext,
) -> Result<bool> {
    let write_count = context.writes.len();
    for update in updates {
        let key = update.keys[0].evaluate(context)?;
        let entry =
            variable.find_cell(&context.heap, key).map(|cell| (cell, context.read_next_cell(cell)));
        let Some((cell, old_value)) = entry.filter(|(_, value)| value.strip_marker().is_none())
        else {
            context.writes.truncate(write_count);
            return Ok(false);
        };
        let new_value = update.apply_to_value(old_value, 1, context)?;
        context.writes.push((cell, new_value));
    }
    Ok(true)
}

/// Writes the length cell and the cell of the appended `item`. Returns `false`, and writes nothing,
/// if the resulting sequence cannot be stored in the variable's split representation.
#[inline]
fn try_append_cell(
    variable: &Variable,
    item: &CompiledExpression,
    context: &mut EvalContext,
) -> Result<bool> {
    let Some(new_length) = variable.read_length(context).map(|length| Value::from_int(length + 1))
    else {
        return Ok(false);
    };
    let Some(cell) = variable.find_cell(&context.heap, new_length) else { return Ok(false) };
    let item = item.evaluate(context)?;
    context.writes.extend([(variable.cells.start, new_length), (cell, item)]);
    Ok(true)
}

//! The mapping from variables to the cells of the state vector.
//!
//! A variable is *split* over several cells if that lets `f[k]` or `Len(s)` depend on a single
//! cell. Its shape is inferred from the initial states. A value that does not match the shape is
//! stored unsplit, with a marker bit, in the first cell, and the variable's other cells are
//! [`VACANT`].
//!
//! Two invariants follow. An unmarked cell is valid without reading any other cell, and each state
//! has exactly one representation.

use std::iter::{once, repeat};
use std::ops::Range;
use std::sync::Arc;

use tla_syntax::error::{Error, Result};

use super::context::{CellWrite, EvalContext};
use crate::value::{Heap, Value, ValueKind};

/// The maximum number of variables in a spec, because each variable has one bit of a `u128` mask.
pub const MAX_VARIABLES: usize = 128;
/// The domain sizes for which a function is split.
const SPLIT_DOMAIN_SIZES: Range<usize> = 2..65;
const MAX_SPLIT_SEQUENCE_LENGTH: usize = 8;
const VACANT: Value = Value::UNSET.with_marker();

/// Returns the bit of `cell` in a cell mask. Cells share bits modulo 64, so a mask is an
/// over-approximation.
pub fn get_cell_bit(cell: usize) -> u64 {
    1 << (cell % 64)
}

/// A bit that is set in every mask of changed cells, so a formula whose `cell_mask` has this bit is
/// never skipped.
pub const ALWAYS_CHANGED: u64 = 1 << 63;

#[derive(Clone, Default)]
pub struct StateLayout {
    pub variables: Vec<Arc<Variable>>,
}

pub struct Variable {
    pub name: String,
    /// The variable's bit in a mask of assigned variables.
    pub bit: u128,
    pub cells: Range<usize>,
    pub shape: VariableShape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableShape {
    Whole,
    /// One cell for each key of `domain`. `sample` is any function with that domain.
    Function {
        domain: Value,
        sample: Value,
    },
    /// One cell for the length, then one cell for each of up to `MAX_SPLIT_SEQUENCE_LENGTH` items.
    Sequence,
}

impl VariableShape {
    fn from_samples(
        mut values: impl Iterator<Item = Value> + Clone,
        symmetry: &[Value],
        heap: &mut Heap,
    ) -> Result<Self> {
        let Some(sample) = values.clone().next().filter(|value| value.is_function()) else {
            return Ok(Self::Whole);
        };
        if SPLIT_DOMAIN_SIZES.contains(&sample.len())
            && values.clone().all(|value| have_same_domain(heap, sample, value))
        {
            let domain = heap.get_domain(sample)?;
            let domain = heap.intern(domain);
            for mapping in symmetry {
                let image = heap.permute_value(domain, *mapping)?;
                if heap.intern(image) != domain {
                    return Ok(Self::Whole);
                }
            }
            return Ok(Self::Function { domain, sample });
        }
        Ok(if values.all(is_short_sequence) { Self::Sequence } else { Self::Whole })
    }

    fn cell_count(self) -> usize {
        match self {
            Self::Whole => 1,
            Self::Function { domain, .. } => domain.len(),
            Self::Sequence => 1 + MAX_SPLIT_SEQUENCE_LENGTH,
        }
    }
}

impl StateLayout {
    /// Infers the layout of the variables `names` from `samples`, a concatenation of states with
    /// one interned value for each variable. If `samples` is empty, no variable is split. A
    /// function is not split if a mapping in `symmetry` changes the function's domain.
    pub fn new(
        names: &[String],
        samples: &[Value],
        symmetry: &[Value],
        heap: &mut Heap,
    ) -> Result<StateLayout> {
        let mut layout = StateLayout::default();
        for (index, name) in names.iter().enumerate() {
            let values = samples.iter().copied().skip(index).step_by(names.len());
            let shape = VariableShape::from_samples(values, symmetry, heap)?;
            let cells = layout.cell_count()..layout.cell_count() + shape.cell_count();
            let variable = Variable { name: name.clone(), bit: 1 << index, cells, shape };
            layout.variables.push(Arc::new(variable));
        }
        Ok(layout)
    }

    pub fn cell_count(&self) -> usize {
        self.variables.last().map_or(0, |variable| variable.cells.end)
    }

    /// Converts `values`, one for each variable, to the cells of a state.
    pub fn split_into_cells(&self, values: &[Value], heap: &mut Heap) -> Vec<Value> {
        let mut writes = Vec::new();
        for (variable, value) in self.variables.iter().zip(values) {
            variable.write_cells(*value, heap, &mut writes);
        }
        writes.into_iter().map(|(_, value)| value).collect()
    }

    /// Converts the `cells` of a state to one interned value for each variable.
    pub fn join_into_values(
        &self,
        cells: &[Value],
        context: &mut EvalContext,
    ) -> Result<Vec<Value>> {
        let join_variable = |variable: &Arc<Variable>| {
            let value = variable.join_cells(context, |_, cell| cells[cell])?;
            Ok(context.heap.intern(value))
        };
        self.variables.iter().map(join_variable).collect()
    }
}

impl Variable {
    pub(crate) fn read_current(&self, context: &mut EvalContext) -> Result<Value> {
        self.join_cells(context, EvalContext::read_cell)
    }

    pub(crate) fn read_next(&self, context: &mut EvalContext) -> Result<Value> {
        if context.assigned_mask & self.bit == 0 {
            // An initial predicate has no current state, and assigns the unprimed variables.
            let name = format!("{}{}", self.name, if context.cells.is_empty() { "" } else { "'" });
            return Err(Error::evaluation_error(format!(
                "`{name}` is used before it has been given a value. Conjuncts are evaluated in order, so \
                 move `{name} = ...` before this one."
            )));
        }
        self.join_cells(context, EvalContext::read_next_cell)
    }

    /// Returns whether the primed variable is unassigned in `context` or differs from the unprimed
    /// variable. If `context.next_offset` is 0, reads only the cells in `context.writes`.
    pub(crate) fn can_change(&self, context: &mut EvalContext) -> bool {
        context.assigned_mask & self.bit == 0
            || self.cells.clone().any(|cell| {
                let is_written =
                    context.writes.iter().any(|(written_cell, _)| *written_cell == cell);
                (is_written || context.next_offset > 0) && {
                    let next_value = context.read_next_cell(cell);
                    context.heap.intern(next_value) != context.read_cell(cell)
                }
            })
    }

    fn join_cells(
        &self,
        context: &mut EvalContext,
        read_cell: impl Fn(&mut EvalContext, usize) -> Value,
    ) -> Result<Value> {
        let first_value = read_cell(context, self.cells.start);
        let item_cells = match (self.shape, first_value.strip_marker()) {
            (_, Some(unsplit_value)) => return Ok(unsplit_value),
            (VariableShape::Whole, _) => return Ok(first_value),
            (VariableShape::Function { .. }, _) => self.cells.clone(),
            (VariableShape::Sequence, _) => {
                self.cells.start + 1..self.cells.start + 1 + first_value.payload() as usize
            }
        };
        let mark = context.heap.begin_collection();
        for cell in item_cells {
            let item = read_cell(context, cell);
            context.heap.push_item(item);
        }
        match self.shape {
            VariableShape::Function { domain, .. } => context.heap.end_function(mark, domain),
            _ => context.heap.end_tuple(mark),
        }
    }

    /// Returns the index of the cell that holds the value at `key` when the variable's value
    /// matches `self.shape`, or `None` if `key` has no cell.
    #[inline]
    pub(crate) fn find_cell(&self, heap: &Heap, key: Value) -> Option<usize> {
        let offset = match self.shape {
            VariableShape::Whole => None,
            VariableShape::Function { sample, .. } => heap.find_key_index(sample, key).ok()?,
            VariableShape::Sequence => Some(key.as_int()? as usize)
                .filter(|index| (1..=MAX_SPLIT_SEQUENCE_LENGTH).contains(index)),
        };
        Some(self.cells.start + offset?)
    }

    /// Returns the cell mask for a read of `cell`. The mask includes the variable's first cell,
    /// which is read if `cell` holds `VACANT`.
    pub(crate) fn get_dependency_mask(&self, cell: usize) -> u64 {
        get_cell_bit(cell) | get_cell_bit(self.cells.start)
    }

    /// Returns the sequence length, if the variable is split as a sequence and its current value
    /// matches that shape.
    #[inline]
    pub(crate) fn read_length(&self, context: &mut EvalContext) -> Option<i32> {
        let first_value =
            (self.shape == VariableShape::Sequence).then(|| context.read_cell(self.cells.start))?;
        first_value.as_int().filter(|_| first_value.strip_marker().is_none())
    }

    /// Splits `value` according to `self.shape`, and appends one write for each of the variable's
    /// cells to `writes`.
    pub(crate) fn write_cells(&self, value: Value, heap: &mut Heap, writes: &mut Vec<CellWrite>) {
        let cells = self.cells.clone();
        match self.shape {
            VariableShape::Whole => writes.push((cells.start, value)),
            VariableShape::Function { sample, .. } if have_same_domain(heap, sample, value) => {
                writes.extend(cells.zip(heap.get_items(value).iter().copied()));
            }
            VariableShape::Sequence if is_short_sequence(value) => {
                let items = heap.get_items(value).iter().copied().chain(repeat(VACANT));
                writes.extend(cells.zip(once(Value::from_int(value.len() as i32)).chain(items)));
            }
            _ => {
                let marked_value = heap.intern(value).with_marker();
                writes.extend(cells.zip(once(marked_value).chain(repeat(VACANT))));
            }
        }
    }
}

fn is_short_sequence(value: Value) -> bool {
    value.kind() == ValueKind::Tuple && value.len() <= MAX_SPLIT_SEQUENCE_LENGTH
}

fn have_same_domain(heap: &mut Heap, function: Value, other: Value) -> bool {
    (function.kind(), function.len()) == (other.kind(), other.len())
        && (function.kind() == ValueKind::Tuple
            || matches!((heap.get_domain(function), heap.get_domain(other)),
                (Ok(domain), Ok(other_domain)) if heap.intern(domain) == heap.intern(other_domain)))
}

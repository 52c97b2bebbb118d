//! The mutable state of an evaluation: the heap, the loaded state, the registers and the call
//! stack.
//!
//! Every read of a cell calls `EvalContext::read_cell`, so [`EvalContext::reads`] is the exact read
//! set of the evaluation. The transition cache uses that set as its key.

use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tla_syntax::error::{Error, Result};

use super::shared_call::SharedArguments;
use crate::resolve::levels::Level;
use crate::resolve::program::DefinitionId;
use crate::value::{Heap, Value};

const MAX_RECURSION_DEPTH: u32 = 20_000;
/// The native stack limit for recursion: half the stack size of a search thread.
const MAX_RECURSION_BYTES: usize = 512 << 20;

/// A cell's index and its value in the next state.
pub type CellWrite = (usize, Value);

#[derive(Clone, Default)]
pub struct EvalContext {
    pub heap: Heap,
    /// The cells of the current state. During a search, a second half holds the next state.
    pub cells: Vec<Value>,
    /// For each half of `cells`, whether that half holds the decoded source or target state of the
    /// search's current transition.
    pub is_half_loaded: [bool; 2],
    /// The indices of the cells that the current evaluation has read, in first-read order.
    pub reads: Vec<usize>,
    /// For each cell index, whether `reads` contains the index.
    is_cell_read: Vec<bool>,
    /// The bit mask of the primed variables that are assigned.
    pub(crate) assigned_mask: u128,
    /// The pending writes. The last write to a cell takes precedence.
    pub(crate) writes: Vec<CellWrite>,
    /// The offset of the next state in `cells`. The primed value of a cell that is not in `writes`
    /// is `cells[cell + next_offset]`.
    pub(crate) next_offset: usize,
    pub(crate) slots: Vec<Value>,
    pub(crate) memos: Vec<Value>,
    /// The values of the module-level definitions in this evaluation, or `UNSET`.
    pub(crate) definition_values: Vec<Value>,
    /// The indices of the `definition_values` that are set.
    pub(crate) cached_definitions: Vec<usize>,
    /// The values of the module-level constant definitions, shared by all compilations of a model.
    pub(crate) constants: FxHashMap<DefinitionId, Value>,
    /// The arguments of the shared calls in progress, outermost first.
    pub(crate) argument_stack: Vec<SharedArguments>,
    /// The label site of the step being generated. `None` denotes the action's root site.
    pub label_site: Option<NonZeroU32>,
    /// The saved registers of the calls in progress.
    register_stack: Vec<Value>,
    recursion_depth: u32,
    /// The native stack address at the outermost recursive call.
    stack_base_address: usize,
    /// Whether a recursive call in progress has computed an argument from primed variables. ENABLED
    /// rebinds the primed variables, and would not recompute the argument.
    pub(crate) has_primed_arguments: bool,
    /// The errors from evaluating the arguments of recursive calls. An error is raised only if the
    /// corresponding argument is used.
    pub(crate) deferred_errors: Vec<Error>,
    /// The output of `Print` and `PrintT`.
    pub printed_lines: Vec<String>,
    /// Whether the result may be cached: `false` if the evaluation has called `Print`, or has read
    /// an input other than `cells`.
    pub is_cacheable: bool,
    /// The value of `TLCGet("level")`: the length of a shortest trace to the current state.
    pub search_level: Option<u32>,
    /// The generated, distinct, depth and queued counts of a finished search.
    pub final_statistics: Option<[u64; 4]>,
}

/// The slots and memos that were allocated while compiling one term.
#[derive(Clone)]
pub struct Registers {
    pub slots: Range<usize>,
    pub memos: Range<usize>,
}

impl EvalContext {
    pub fn new(heap: Heap) -> Self {
        Self { heap, ..Self::default() }
    }

    /// Binds the unprimed variables to `cells`, and the primed variables to `next_cells`.
    pub fn load_state(&mut self, cells: &[Value], next_cells: Option<&[Value]>) {
        self.cells.resize(self.cells.len().max(cells.len()), Value::UNSET);
        self.cells[..cells.len()].copy_from_slice(cells);
        self.is_cell_read.resize(self.cells.len(), false);
        self.is_half_loaded = [false; 2];
        self.load_next_state(next_cells);
    }

    /// Binds the primed variables to `cells`, or marks the primed variables as unassigned if
    /// `cells` is `None`.
    pub fn load_next_state(&mut self, cells: Option<&[Value]>) {
        self.assigned_mask = if cells.is_some() { u128::MAX } else { 0 };
        self.writes.clear();
        self.writes.extend(cells.into_iter().flatten().copied().enumerate());
        self.next_offset = 0;
    }

    /// Binds the primed variables to the second half of [`Self::cells`]. Unlike after
    /// [`Self::load_next_state`], reads of the next state are recorded in [`Self::reads`].
    pub fn use_second_half_as_next(&mut self) {
        (self.assigned_mask, self.next_offset) = (u128::MAX, self.cells.len() / 2);
        self.writes.clear();
    }

    /// Discards the temporaries, the read set and the cached values of the previous evaluation, and
    /// clears the memos in `memo_ranges`.
    #[inline]
    pub(crate) fn begin_evaluation(&mut self, memo_ranges: &[Range<usize>]) {
        self.heap.drop_temporaries();
        self.deferred_errors.clear();
        self.is_cacheable = true;
        for index in self.cached_definitions.drain(..) {
            self.definition_values[index] = Value::UNSET;
        }
        for cell in self.reads.drain(..) {
            self.is_cell_read[cell] = false;
        }
        memo_ranges.iter().for_each(|memos| self.clear_memos(memos));
    }

    #[inline(always)]
    pub(crate) fn read_cell(&mut self, cell: usize) -> Value {
        if !self.is_cell_read[cell] {
            self.is_cell_read[cell] = true;
            self.reads.push(cell);
        }
        self.cells[cell]
    }

    pub(crate) fn read_next_cell(&mut self, cell: usize) -> Value {
        match self.writes.iter().rfind(|(written_cell, _)| *written_cell == cell) {
            Some((_, value)) => *value,
            None => self.read_cell(cell + self.next_offset),
        }
    }

    /// Returns whether an expression of `level` has a fixed value for the rest of the evaluation.
    /// Backtracking reassigns primed variables, so an action-level value is fixed only if
    /// `next_offset > 0`, which means that `cells` holds the complete next state.
    #[inline(always)]
    pub(crate) fn is_level_stable(&self, level: Level) -> bool {
        level < Level::Action || self.next_offset > 0
    }

    #[inline(always)]
    pub(crate) fn clear_memos(&mut self, memos: &Range<usize>) {
        if memos.start < memos.end {
            self.memos[memos.clone()].fill(Value::UNSET);
        }
    }

    /// Runs `body` with `recursion_depth` incremented. Fails at `MAX_RECURSION_DEPTH` or
    /// `MAX_RECURSION_BYTES`, so that a recursion in the spec cannot overflow the native stack.
    pub(crate) fn with_recursion_limit<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.recursion_depth == MAX_RECURSION_DEPTH {
            return Err(Error::limit_error(
                "This recursion is more than 20,000 deep. Check that it reaches its base case.",
            ));
        }
        let stack_address = (&raw const body).addr();
        if self.recursion_depth == 0 {
            self.stack_base_address = stack_address;
        } else if self.stack_base_address.abs_diff(stack_address) > MAX_RECURSION_BYTES {
            return Err(Error::limit_error(
                "This recursion needs over 512 MiB of stack. Check that it reaches its base case.",
            ));
        }
        self.heap.consume_fuel(1)?;
        self.recursion_depth += 1;
        let result = body(self);
        self.recursion_depth -= 1;
        result
    }

    /// Saves the registers in `slots` and `memos`, runs `body`, and restores the saved values, so
    /// that `body` may re-enter the code that uses those registers.
    pub(crate) fn with_saved_registers<T>(
        &mut self,
        Registers { slots, memos }: &Registers,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame_start = self.register_stack.len();
        self.register_stack.extend_from_slice(&self.slots[slots.clone()]);
        self.register_stack.extend_from_slice(&self.memos[memos.clone()]);
        let result = body(self);
        let (saved_slots, saved_memos) = self.register_stack[frame_start..].split_at(slots.len());
        self.slots[slots.clone()].copy_from_slice(saved_slots);
        self.memos[memos.clone()].copy_from_slice(saved_memos);
        self.register_stack.truncate(frame_start);
        result
    }
}

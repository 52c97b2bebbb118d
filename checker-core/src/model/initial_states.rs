//! Enumerates a model's initial states. A prefix of the states is stored when the model is loaded.
//! To stream the remaining states, each consumer evaluates the initial predicate again.

use std::sync::Arc;

use tla_syntax::error::{Error, Result};

use super::{Model, State, TraceStep};
use crate::runtime::{Action, EvalContext, StateLayout};
use crate::value::Value;

/// The maximum number of stored initial states, and the maximum total number of variable values in
/// those states.
const MAX_STORED_STATES: usize = 1 << 14;
const MAX_STORED_VALUES: usize = 1 << 18;
/// The maximum heap growth in bytes while initial states are stored. The limit is needed because
/// loading has no memory budget.
const MAX_STORED_HEAP_BYTES: usize = 1 << 20;
const MAX_COLLECTED_STATES: usize = 1_000_000;

/// A prefix of the initial states, evaluated before the state layout is chosen.
#[derive(Default)]
pub(crate) struct InitialSample {
    /// The variable values of all states, concatenated.
    pub values: Vec<Value>,
    /// Whether the evaluation stopped before the initial predicate was fully enumerated.
    pub is_truncated: bool,
}

impl InitialSample {
    pub fn evaluate_predicate(
        predicate: &Action,
        unsplit_layout: &StateLayout,
        context: &mut EvalContext,
    ) -> Result<Self> {
        let (mut sample, mut state_count) = (InitialSample::default(), 0);
        let mut max_heap_bytes = None;
        predicate.generate_successors(unsplit_layout, context, |writes, context| {
            append_values(writes, &mut sample.values);
            state_count += 1;
            let heap_bytes = context.heap.get_memory_usage();
            sample.is_truncated = state_count == MAX_STORED_STATES
                || sample.values.len() >= MAX_STORED_VALUES
                || heap_bytes > *max_heap_bytes.get_or_insert(heap_bytes + MAX_STORED_HEAP_BYTES);
            Ok(sample.is_truncated)
        })?;
        Ok(sample)
    }
}

/// Appends the variables' values to `values` in declaration order. `writes` has one entry for each
/// variable.
fn append_values(writes: &[(usize, Value)], values: &mut Vec<Value>) {
    let start = values.len();
    values.resize(start + writes.len(), Value::UNSET);
    writes.iter().for_each(|(variable, value)| values[start + variable] = *value);
}

/// Fails if `state_count` exceeds `MAX_COLLECTED_STATES`, the limit for a consumer that holds all
/// initial states in memory.
pub(crate) fn check_collected_count(state_count: usize) -> Result<()> {
    match state_count {
        0..=MAX_COLLECTED_STATES => Ok(()),
        _ => Err(Error::limit_error(
            "The spec has more than 1,000,000 initial states, too many to list.",
        )),
    }
}

/// Generates the initial states that follow the prefix stored in `Model::initial_states`.
pub(crate) struct InitialStateGenerator {
    pub predicate: Action,
    /// The layout that `predicate` was compiled for, with one cell for each variable.
    pub unsplit_layout: StateLayout,
    /// The model's state layout, to which each generated state is converted.
    pub layout: StateLayout,
    /// Holds the registers of `predicate`, and the values that `layout` refers to.
    pub context: EvalContext,
}

impl InitialStateGenerator {
    /// Calls `visit_state` with the cells of each initial state after the first `skipped_count`,
    /// until `visit_state` returns true. The cells are handles into the context passed to
    /// `visit_state`, a copy of `self.context`. `trailing_output` receives the output of `Print`
    /// that `visit_state` has not consumed.
    pub fn generate_states(
        &self,
        mut skipped_count: usize,
        trailing_output: &mut Vec<String>,
        mut visit_state: impl FnMut(&[Value], &mut EvalContext) -> Result<bool>,
    ) -> Result<()> {
        let (mut values, mut context) = (Vec::new(), self.context.clone());
        let result = self.predicate.generate_successors(
            &self.unsplit_layout,
            &mut context,
            |writes, context| {
                if skipped_count > 0 {
                    skipped_count -= 1;
                    context.printed_lines.clear();
                    return Ok(false);
                }
                values.clear();
                append_values(writes, &mut values);
                visit_state(&self.layout.split_into_cells(&values, &mut context.heap), context)
            },
        );
        trailing_output.append(&mut context.printed_lines);
        result
    }
}

impl Model {
    /// Calls `visit_state` with each initial state in TLC's order, duplicates included, until
    /// `visit_state` returns true. Fails if `memory_budget` is exceeded.
    pub(crate) fn for_each_initial_state(
        &mut self,
        mut visit_state: impl FnMut(&mut Model, TraceStep) -> Result<bool>,
    ) -> Result<()> {
        let stored_states: Arc<[State]> = self.initial_states.clone();
        for state in stored_states.iter() {
            if visit_state(self, TraceStep::initial(state.clone()))? {
                return Ok(());
            }
        }
        let Some(generator) = self.initial_state_generator.clone() else { return Ok(()) };
        let mut trailing_output = Vec::new();
        let result = generator.generate_states(
            stored_states.len(),
            &mut trailing_output,
            |cells, context| {
                self.context.printed_lines.append(&mut context.printed_lines);
                self.context.heap.drop_temporaries();
                self.check_memory_budget(context.heap.get_memory_usage())?;
                let heap = &mut self.context.heap;
                let state =
                    cells.iter().map(|cell| heap.import_value(&context.heap, *cell)).collect();
                visit_state(self, TraceStep::initial(state))
            },
        );
        self.context.printed_lines.append(&mut trailing_output);
        result
    }

    /// Returns all initial states in one vector, for a consumer that cannot use
    /// `for_each_initial_state`.
    pub fn collect_initial_states(&mut self) -> Result<Vec<TraceStep>> {
        let mut states = Vec::new();
        self.for_each_initial_state(|model, step| {
            check_collected_count(states.len() + 1)?;
            model.check_memory_budget(states.len() * model.get_state_bytes())?;
            states.push(step);
            Ok(false)
        })?;
        Ok(states)
    }
}

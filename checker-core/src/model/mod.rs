//! A compiled spec and config, with successor generation for individual states.
//!
//! Successors are generated in the same order as in the search: by action, then in evaluation
//! order.

mod capture;
mod check_failure;
pub(crate) mod checks;
mod initial_states;
mod labels;
mod resolved_spec;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::error::{Error, Result};
use tla_syntax::source::SourceMap;

pub use self::capture::record_trace;
pub(crate) use self::capture::{capture_counterexample, list_variable_names};
pub use self::check_failure::CheckFailure;
pub(crate) use self::initial_states::{
    InitialSample, InitialStateGenerator, check_collected_count,
};
pub use self::resolved_spec::ResolvedSpec;
use crate::runtime::{
    Action, EvalContext, Formula, LabelTable, Permutation, StateLayout, StateView,
};
use crate::value::{Heap, Value};

/// The default of [`Model::memory_budget`].
pub(crate) const DEFAULT_MEMORY_BUDGET: u64 = 1 << 30;
/// The estimated overhead of one state in a collection, excluding its cells.
const STATE_OVERHEAD_BYTES: usize = 96;

/// The cells of a state. Each cell holds an interned value.
pub type State = Vec<Value>;

/// A spec with the constants of one config. See [`Model::load`].
#[derive(Clone)]
pub struct Model {
    pub compiled_model: Arc<CompiledModel>,
    /// All initial states, or a prefix of the initial states if `initial_state_generator` is set.
    pub initial_states: Arc<[State]>,
    pub(crate) initial_state_generator: Option<Arc<InitialStateGenerator>>,
    /// The maximum size in bytes of the heap and the collected states outside a search. A search
    /// has a separate budget.
    pub(crate) memory_budget: u64,
    /// False if [`Self::with_initial_state`] has replaced the spec's initial states.
    pub(crate) has_spec_initial_states: bool,
    /// Fairness conditions to assume in addition to the spec's, such as `SF(Send(a))`. See
    /// [`Self::compile_temporal_spec`].
    pub added_fairness: Vec<String>,
    pub context: EvalContext,
}

/// The immutable data of a model, shared between threads.
pub struct CompiledModel {
    pub source_map: SourceMap,
    pub resolved_spec: Arc<ResolvedSpec>,
    pub module_name: String,
    pub layout: StateLayout,
    pub actions: Vec<Action>,
    pub labels: LabelTable,
    /// The names of the config's invariants, and of its properties of the form `[]P`.
    pub invariant_names: Vec<String>,
    /// The conjuncts of all invariants in order, each with an index into `invariant_names`.
    pub invariant_conjuncts: Vec<(usize, Formula)>,
    pub properties: Properties,
    pub constraints: Vec<(usize, Formula)>,
    pub action_constraints: Vec<(usize, Formula)>,
    /// The symmetry group, without the identity.
    pub symmetry: Vec<Permutation>,
    pub view: Option<StateView>,
    pub alias: Option<Formula>,
    pub postconditions: Vec<(usize, Formula)>,
    pub checks_deadlock: bool,
}

/// The config's properties. Each conjunct is paired with an index into `names`.
#[derive(Default)]
pub struct Properties {
    pub names: Vec<String>,
    pub initial_conjuncts: Vec<(usize, Formula)>,
    pub action_conjuncts: Vec<(usize, Formula)>,
    /// The names of the properties that have a liveness conjunct.
    pub liveness_names: Vec<String>,
}

/// A state, and the index of the action that generated the state.
#[derive(Clone)]
pub struct TraceStep {
    pub action: Option<usize>,
    pub state: State,
}

impl TraceStep {
    pub fn initial(state: State) -> TraceStep {
        TraceStep { action: None, state }
    }
}

impl Model {
    /// Returns a copy of the model with `state` as its only initial state.
    pub fn with_initial_state(&self, state: &State) -> Model {
        Model {
            initial_states: [state.clone()].into(),
            initial_state_generator: None,
            has_spec_initial_states: false,
            ..self.clone()
        }
    }

    /// Returns the distinct steps from `state`, in search order.
    pub fn get_successors(&mut self, state: &[Value]) -> Result<Vec<TraceStep>> {
        let (steps, error) = self.get_successors_until_error(state);
        error.map_or(Ok(steps), Err)
    }

    /// Returns the steps from `state` that are generated before the first error, and that error. A
    /// search also explores those steps.
    pub(crate) fn get_successors_until_error(
        &mut self,
        state: &[Value],
    ) -> (Vec<TraceStep>, Option<Error>) {
        let mut successors = IndexSet::<_, FxBuildHasher>::default();
        let (state_bytes, memory_budget) = (self.get_state_bytes(), self.memory_budget);
        let result = self.for_each_successor(state, |action, successor, heap| {
            successors.insert((action, successor));
            check_memory_use(
                heap.get_memory_usage() + successors.len() * state_bytes,
                memory_budget,
            )
        });
        let create_step = |(action, state)| TraceStep { action: Some(action), state };
        (successors.into_iter().map(create_step).collect(), result.err())
    }

    /// Returns the approximate size in bytes of one state in a collection of states.
    pub(crate) fn get_state_bytes(&self) -> usize {
        self.compiled_model.layout.cell_count() * size_of::<Value>() + STATE_OVERHEAD_BYTES
    }

    /// Fails if the heap's memory usage plus `other_bytes` exceeds `memory_budget`.
    pub(crate) fn check_memory_budget(&self, other_bytes: usize) -> Result<()> {
        check_memory_use(self.context.heap.get_memory_usage() + other_bytes, self.memory_budget)
    }

    fn for_each_successor(
        &mut self,
        state: &[Value],
        mut visit_successor: impl FnMut(usize, State, &Heap) -> Result<()>,
    ) -> Result<()> {
        self.context.load_state(state, None);
        for (index, action) in self.compiled_model.actions.iter().enumerate() {
            action.generate_successors(
                &self.compiled_model.layout,
                &mut self.context,
                |writes, context| {
                    let mut successor = state.to_vec();
                    writes.iter().for_each(|(cell, value)| successor[*cell] = *value);
                    visit_successor(index, successor, &context.heap).map(|()| false)
                },
            )?;
        }
        Ok(())
    }

    /// Labels each state of `path` with the first action that generates that state from the
    /// preceding state.
    pub fn label_path(&mut self, path: Vec<State>) -> Vec<TraceStep> {
        let mut steps: Vec<TraceStep> = Vec::new();
        for state in path {
            let mut action = None;
            self.context.search_level = Some(steps.len() as u32);
            if let Some(previous_step) = steps.last() {
                // `match_successor` returns an error to stop the enumeration at the first match,
                // because the search may not have evaluated later actions.
                let match_successor = |index, successor, _: &Heap| {
                    action = (successor == state).then_some(index);
                    action.map_or(Ok(()), |_| Err(Error::evaluation_error("The step is found.")))
                };
                self.for_each_successor(&previous_step.state, match_successor).ok();
            }
            steps.push(TraceStep { action, state });
        }
        self.context.search_level = None;
        steps
    }

    pub fn get_action_label(&self, step: &TraceStep) -> Option<&str> {
        step.action.map(|action| self.compiled_model.actions[action].label.as_str())
    }

    /// Returns the name and value of each variable in `state`.
    pub fn get_variable_values(&mut self, state: &[Value]) -> Result<Vec<(String, Value)>> {
        let layout = &self.compiled_model.layout;
        let names = layout.variables.iter().map(|variable| variable.name.clone());
        Ok(names.zip(layout.join_into_values(state, &mut self.context)?).collect())
    }

    /// Returns the fields of the config's ALIAS in the state `path[index]`, or `None` unless the
    /// ALIAS evaluates to a record. The last state of `path` is treated as its own successor.
    pub(crate) fn evaluate_alias(
        &mut self,
        path: &[TraceStep],
        index: usize,
    ) -> Option<Vec<(String, Value)>> {
        let Model { compiled_model, context, .. } = self;
        let alias = compiled_model.alias.as_ref()?;
        context.load_state(
            &path[index].state,
            Some(&path.get(index + 1).unwrap_or(&path[index]).state),
        );
        context.search_level = Some(index as u32 + 1);
        let result = alias.evaluate(context);
        context.search_level = None;
        let heap = &mut context.heap;
        let record = Some(heap.intern(result.ok()?)).filter(|value| heap.is_record(*value))?;
        Some(
            heap.iter_entries(record)
                .map(|(name, value)| (heap.get_text(name).to_owned(), value))
                .collect(),
        )
    }

    /// Returns the names of the config's properties that have a liveness conjunct.
    pub fn liveness_property_names(&self) -> &[String] {
        &self.compiled_model.properties.liveness_names
    }

    /// Returns the lines that `Print` wrote while the model was loaded.
    pub fn printed_lines(&self) -> &[String] {
        &self.context.printed_lines
    }
}

pub(crate) fn check_memory_use(byte_count: usize, memory_budget: u64) -> Result<()> {
    if byte_count as u64 > memory_budget { Err(Error::out_of_memory()) } else { Ok(()) }
}

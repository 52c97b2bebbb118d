//! Explores every schedule of a fixed tap sequence, as the product of the model with an automaton
//! that counts the executed taps. System steps and faults are always allowed. A tap is allowed only
//! if its key equals `tap_keys[tap_count]`.

use checker_core::model::State;
use checker_core::search::{
    GraphVisitor, InitialStateStream, NodeId, StateBuffer, StateGraph, Transition, TransitionSystem,
};
use explorer_schema::frame::InvariantStatus;
use explorer_schema::screen::StepDescription;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::error::{Error, Result};
use trace_format::itf::create_trace_error;

use crate::Explorer;

const MAX_NODES: usize = 200_000;

/// The explored subgraph of the product of the model and the tap automaton.
pub struct ScheduleGraph {
    pub structure: StateGraph,
    model_states: IndexSet<State, FxBuildHasher>,
    /// The action of each edge of `structure`.
    edge_actions: Vec<usize>,
    pub violation: Option<ClaimViolation>,
    pub is_complete: bool,
}

/// The index in `claims` of the highest-priority violated invariant or property, and a shortest
/// path to the violation.
pub struct ClaimViolation {
    pub claim_index: usize,
    pub path: Vec<State>,
}

/// The product of the model and the tap automaton. A product state is encoded as an index into
/// `model_states`, followed by the tap count.
struct ProductSystem<'a> {
    explorer: &'a mut Explorer,
    tap_keys: Vec<&'a str>,
    model_states: IndexSet<State, FxBuildHasher>,
}

struct ClaimChecker<'a> {
    claims: &'a [String],
    edge_actions: Vec<usize>,
    violation: Option<ClaimViolation>,
}

impl ScheduleGraph {
    /// Explores the schedules of the taps in `original_steps`, and checks the invariants and
    /// properties named in `claims`, which is in descending priority order. Stops at [`MAX_NODES`]
    /// nodes, or when `claims[0]` is violated.
    pub fn explore_schedules(
        explorer: &mut Explorer,
        original_steps: &[StepDescription],
        claims: &[String],
    ) -> Result<ScheduleGraph> {
        let taps = original_steps.iter().filter(|step| step.kind.is_tap());
        let tap_keys = taps.map(|step| &*step.key.0).collect();
        let mut system = ProductSystem { explorer, tap_keys, model_states: IndexSet::default() };
        let mut checker = ClaimChecker { claims, edge_actions: Vec::new(), violation: None };
        let mut structure = StateGraph::default();
        structure.add_initial_states(&mut system, &mut checker)?;
        while !structure.is_complete()
            && structure.node_count() <= MAX_NODES
            && checker.violation.as_ref().is_none_or(|violation| violation.claim_index > 0)
        {
            structure.expand_nodes(&mut system, &mut checker, 1)?;
        }
        Ok(ScheduleGraph {
            is_complete: structure.is_complete(),
            structure,
            model_states: system.model_states,
            edge_actions: checker.edge_actions,
            violation: checker.violation,
        })
    }

    pub fn get_model_state(&self, id: NodeId) -> &State {
        &self.model_states[self.structure.get_state(id)[0] as usize]
    }

    pub fn get_tap_count(&self, id: NodeId) -> usize {
        self.structure.get_state(id)[1] as usize
    }

    pub fn get_max_tap_count(&self) -> usize {
        let ids = 0..self.structure.node_count() as NodeId;
        ids.map(|id| self.get_tap_count(id)).max().unwrap_or(0)
    }

    /// Yields the action and the target of each edge from `source`.
    pub fn iter_edges(&self, source: NodeId) -> impl Iterator<Item = (&usize, &NodeId)> {
        let actions = &self.edge_actions[self.structure.get_edge_range(source)];
        actions.iter().zip(self.structure.get_successors(source))
    }
}

impl ProductSystem<'_> {
    fn encode_state(&mut self, state: State, tap_count: usize, output: &mut StateBuffer) {
        output.push(&[self.model_states.insert_full(state).0 as u64, tap_count as u64]);
    }

    fn decode_model_state(&self, state: &[u64]) -> State {
        self.model_states[state[0] as usize].clone()
    }
}

impl TransitionSystem for ProductSystem<'_> {
    type Failure = Error;

    fn stream_initial_states(&mut self, skipped_count: usize) -> InitialStateStream<Error> {
        let mut block = StateBuffer::default();
        let result = self.explorer.model.collect_initial_states().map(|steps| {
            for step in steps.into_iter().skip(skipped_count) {
                self.encode_state(step.state, 0, &mut block);
            }
        });
        Box::new(|consume_block| result.map(|()| _ = consume_block(block, 0)))
    }

    fn generate_successors(
        &mut self,
        state: &[u64],
        successors: &mut StateBuffer,
        mut report_action: impl FnMut(usize, usize),
    ) -> Result<()> {
        let (source, tap_count) = (self.decode_model_state(state), state[1] as usize);
        for step in self.explorer.model.get_successors(&source)? {
            let is_tap = self.explorer.get_step_kind(&source, &step.state)?.is_tap();
            let is_allowed = !is_tap
                || (tap_count < self.tap_keys.len()
                    && self.explorer.get_step_key(&source, &step)? == self.tap_keys[tap_count]);
            if is_allowed {
                self.encode_state(step.state, tap_count + usize::from(is_tap), successors);
                report_action(step.action.unwrap_or_default(), successors.len());
            }
        }
        Ok(())
    }

    fn satisfies_constraints(&mut self, state: &[u64], parent: Option<&[u64]>) -> Result<bool> {
        let get_cells = |state: &[u64]| self.model_states[state[0] as usize].as_slice();
        self.explorer.model.satisfies_constraints(parent.map(get_cells), get_cells(state))
    }
}

impl GraphVisitor<ProductSystem<'_>> for ClaimChecker<'_> {
    type Error = Error;

    fn handle_failure(&mut self, error: Error) -> Result<()> {
        Err(error)
    }

    /// Checks `transition` against `claims`, and returns whether `transition` satisfies the
    /// constraints. As in a model check, an excluded target state is checked but not expanded.
    fn visit_transition(
        &mut self,
        system: &mut ProductSystem,
        graph: &StateGraph,
        transition: &Transition,
    ) -> Result<bool> {
        let properties = &system.explorer.model.compiled_model.properties;
        if transition.existing_target.is_none() || !properties.action_conjuncts.is_empty() {
            self.check_claims(system, graph, transition)?;
        }
        Ok(transition.satisfies_constraints)
    }

    fn visit_edge(
        &mut self,
        _: &mut ProductSystem,
        _: &StateGraph,
        _: (NodeId, NodeId),
        transition: &Transition,
    ) -> Result<()> {
        self.edge_actions.push(transition.action);
        Ok(())
    }
}

impl ClaimChecker<'_> {
    /// Stores the path that ends with `transition` in `self.violation`, if `transition` violates an
    /// entry of `self.claims` with a higher priority than the stored violation. Returns an error if
    /// such an entry fails to evaluate.
    fn check_claims(
        &mut self,
        system: &mut ProductSystem,
        graph: &StateGraph,
        transition: &Transition,
    ) -> Result<()> {
        let unviolated_count =
            self.violation.as_ref().map_or(self.claims.len(), |violation| violation.claim_index);
        let source = transition.source.map(|id| system.decode_model_state(graph.get_state(id)));
        let target = system.decode_model_state(transition.target_state);
        let statuses = system.explorer.evaluate_invariants(&target);
        let violated_names = system.explorer.list_violations(source.as_ref(), &target);
        for (claim_index, name) in self.claims[..unviolated_count].iter().enumerate() {
            let status = statuses.get(name).copied();
            if status == Some(InvariantStatus::Violated) || violated_names.contains(name) {
                let ancestors = (transition.source.into_iter())
                    .flat_map(|id| graph.list_ancestors(id))
                    .map(|id| system.decode_model_state(graph.get_state(id)));
                let mut path: Vec<State> = [target].into_iter().chain(ancestors).collect();
                path.reverse();
                self.violation = Some(ClaimViolation { claim_index, path });
                break;
            }
            if status != Some(InvariantStatus::Holds)
                && !system.explorer.list_safety_properties().contains(name)
            {
                let message = format!("{name} cannot be evaluated under this design.");
                return Err(create_trace_error(message));
            }
        }
        Ok(())
    }
}

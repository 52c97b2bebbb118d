//! Computes the groups and the violations of nodes and edges while the state graph is expanded.
//!
//! A check also reports a violation on a transition that a CONSTRAINT or an ACTION_CONSTRAINT
//! excludes. The graph therefore includes an excluded transition if and only if `is_violating`
//! returns true.

use checker_core::model::{CheckFailure, Model};
use checker_core::search::{CheckableSystem, GraphVisitor, NodeId, StateGraph, Transition};
use checker_core::state_space::{CachedFormula, StateSpace};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use tla_syntax::error::{Error, Result};

use crate::view::{ViewOperator, ViewRenderer, has_items};

/// The maximum number of distinct groups, which bounds the cost of a fine-grained grouping.
/// Additional groups are merged into the group "others".
const MAX_GROUPS: usize = 1_000;

#[derive(Clone, Copy)]
pub struct NodeAttributes {
    /// An index into [`Annotations::groups`].
    pub group: u16,
    pub is_inconsistent: bool,
    /// An index into [`Annotations::violation_sets`].
    pub violation_set: u16,
}

/// An edge that violates an action property.
pub struct ViolatingStep {
    pub source: NodeId,
    pub target: NodeId,
    pub violation_set: u16,
}

pub struct Annotations {
    /// The attributes of each node, indexed by node ID.
    pub nodes: Vec<NodeAttributes>,
    pub groups: IndexSet<String, FxBuildHasher>,
    /// Maps `(source group, target group, action)` to the first such edge. The two groups differ.
    pub group_edges: IndexMap<(u16, u16, usize), (NodeId, NodeId), FxBuildHasher>,
    /// The interned sets of names of invariants and properties that are violated together. The set
    /// at index 0 is empty.
    pub violation_sets: IndexSet<Vec<String>, FxBuildHasher>,
    pub violating_steps: Vec<ViolatingStep>,
    group_formula: CachedFormula,
    disagreements_formula: Option<CachedFormula>,
    /// The last pair of groups that each action connected. Avoids most lookups in `group_edges`.
    last_group_pairs: Vec<(u16, u16)>,
}

pub struct Annotator<'a> {
    pub annotations: &'a mut Annotations,
    pub model: &'a Model,
    pub renderer: &'a ViewRenderer,
}

impl Annotations {
    pub fn new(model: &Model, renderer: &ViewRenderer, space: &mut StateSpace) -> Self {
        let group_formula = renderer.get_group_formula(&model.compiled_model.layout);
        Annotations {
            nodes: Vec::new(),
            groups: IndexSet::default(),
            group_edges: IndexMap::default(),
            violation_sets: IndexSet::from_iter([Vec::new()]),
            violating_steps: Vec::new(),
            group_formula: space.create_cached_formula(group_formula),
            disagreements_formula: (renderer.view.get_formula(ViewOperator::Disagreements))
                .map(|formula| space.create_cached_formula(formula.clone())),
            last_group_pairs: vec![(0, 0); model.compiled_model.actions.len()],
        }
    }

    fn intern_violation_set(&mut self, names: Vec<String>) -> u16 {
        u16::try_from(self.violation_sets.insert_full(names).0).unwrap_or(u16::MAX)
    }
}

impl GraphVisitor<StateSpace> for Annotator<'_> {
    type Error = Error;

    /// Ignores the `CheckFailure`, because the model check is responsible for reporting failures.
    fn handle_failure(&mut self, _: CheckFailure) -> Result<()> {
        Ok(())
    }

    fn visit_transition(
        &mut self,
        space: &mut StateSpace,
        graph: &StateGraph,
        transition: &Transition,
    ) -> Result<bool> {
        if !transition.satisfies_constraints && !is_violating(space, graph, transition) {
            return Ok(false);
        }
        if transition.existing_target.is_none() {
            let attributes = self.evaluate_attributes(space, graph, transition)?;
            self.annotations.nodes.push(attributes);
        }
        Ok(true)
    }

    fn visit_edge(
        &mut self,
        space: &mut StateSpace,
        graph: &StateGraph,
        (source, target): (NodeId, NodeId),
        transition: &Transition,
    ) -> Result<()> {
        let Annotations { nodes, group_edges, last_group_pairs, violating_steps, .. } =
            self.annotations;
        let pair = (nodes[source as usize].group, nodes[target as usize].group);
        let action = transition.action;
        if pair.0 != pair.1 && std::mem::replace(&mut last_group_pairs[action], pair) != pair {
            group_edges.entry((pair.0, pair.1, action)).or_insert((source, target));
        }
        let is_recorded = (violating_steps.iter().rev())
            .take_while(|step| step.source == source)
            .any(|step| step.target == target);
        if !is_recorded
            && let Err(CheckFailure::PropertyViolated(property)) =
                space.check_transition(transition.target_state, graph.get_state(source))
        {
            let violation_set = self.intern_property(property);
            self.annotations.violating_steps.push(ViolatingStep { source, target, violation_set });
        }
        Ok(())
    }
}

impl Annotator<'_> {
    fn evaluate_attributes(
        &mut self,
        space: &mut StateSpace,
        graph: &StateGraph,
        &Transition { source, target_state: state, .. }: &Transition,
    ) -> Result<NodeAttributes> {
        let Annotations { nodes, groups, group_formula, disagreements_formula, .. } =
            self.annotations;
        let group = space.classify_state(group_formula, state, |heap, value| {
            let name = self.renderer.format_group_name(heap, value)?;
            let has_capacity = groups.len() < MAX_GROUPS || groups.contains(&name);
            Ok(groups.insert_full(if has_capacity { name } else { "others".to_owned() }).0 as u32)
        })? as u16;
        let is_inconsistent = match disagreements_formula {
            Some(formula) => {
                space
                    .classify_state(formula, state, |heap, list| Ok(has_items(heap, list).into()))?
                    > 0
            }
            None => false,
        };
        // `check_state` skips unchanged conjuncts, so `parent` must have no violations.
        let parent = source.filter(|source| nodes[*source as usize].violation_set == 0);
        let violation_set = match space.check_state(state, parent.map(|id| graph.get_state(id))) {
            Err(CheckFailure::InvariantViolated(_)) => {
                self.annotations.intern_violation_set(space.list_violated_invariants(state))
            }
            Err(CheckFailure::PropertyViolated(property)) if source.is_none() => {
                self.intern_property(property)
            }
            _ => 0,
        };
        Ok(NodeAttributes { group, is_inconsistent, violation_set })
    }

    /// Interns the violation set that contains only the property at `index`, and returns the set's
    /// index in `violation_sets`.
    fn intern_property(&mut self, index: usize) -> u16 {
        let name = self.model.compiled_model.properties.names[index].clone();
        self.annotations.intern_violation_set(vec![name])
    }
}

/// Returns whether `transition` violates a property, or its target state violates an invariant.
fn is_violating(space: &mut StateSpace, graph: &StateGraph, transition: &Transition) -> bool {
    let state = transition.target_state;
    let result = match (space.check_state(state, None), transition.source) {
        (Err(CheckFailure::InvariantViolated(_)), _) => return true,
        (_, Some(source)) => space.check_transition(state, graph.get_state(source)),
        (initial_result, None) => initial_result,
    };
    matches!(result, Err(CheckFailure::PropertyViolated(_)))
}

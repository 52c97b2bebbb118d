//! The model's state graph, annotated with the view's groups and with violations.
//!
//! Unlike a check, the expansion continues after violations and stores every edge, so fewer states
//! fit in memory. A node uses about 60 bytes.

mod annotations;
mod queries;

use checker_core::model::Model;
use checker_core::search::{self, CheckableSystem, NodeId};
use checker_core::state_space::{CacheMode, StateSpace};
use explorer_schema::graph::ExplorationLimit;
use tla_syntax::error::Result;

pub use self::annotations::NodeAttributes;
use self::annotations::{Annotations, Annotator};
use crate::view::ViewRenderer;

const NODES_PER_BATCH: usize = 256;
const CACHE_BYTES: usize = 8 << 20;

/// The number of steps from each node to the nearest violation.
pub struct Distances {
    probes: Vec<String>,
    /// Whether the distances are to violations of `probes`, because no other invariant or property
    /// is violated in the graph.
    pub are_to_probes: bool,
    node_distances: Vec<u32>,
}

pub struct AnnotatedGraph {
    space: StateSpace,
    pub structure: search::StateGraph,
    pub annotations: Annotations,
    /// The cached step name of each entry of [`Annotations::group_edges`]. Empty until computed.
    pub group_edge_names: Vec<String>,
    is_growing: bool,
    pub distances: Option<Distances>,
}

impl AnnotatedGraph {
    fn new(model: &Model, renderer: &ViewRenderer) -> AnnotatedGraph {
        let mut space = StateSpace::new(model, CacheMode::On, CACHE_BYTES);
        AnnotatedGraph {
            annotations: Annotations::new(model, renderer, &mut space),
            space,
            structure: search::StateGraph::default(),
            group_edge_names: Vec::new(),
            is_growing: true,
            distances: None,
        }
    }

    fn expand_batch(&mut self, model: &Model, renderer: &ViewRenderer) -> Result<()> {
        let AnnotatedGraph { space, structure, annotations, .. } = self;
        self.distances = None;
        let mut annotator = Annotator { annotations, model, renderer };
        space.enter_level(structure.level_ends.len() as u32);
        if structure.level_ends.is_empty() {
            space.check_initial_state_count()?;
            structure.add_initial_states(space, &mut annotator)
        } else {
            structure.expand_nodes(space, &mut annotator, NODES_PER_BATCH)
        }
    }

    pub fn can_expand(&self, limit: ExplorationLimit) -> bool {
        !self.structure.is_complete()
            && self.structure.node_count() < limit.max_states
            && limit.max_depth.is_none_or(|depth| self.structure.level_ends.len() < depth)
    }

    /// Returns the action and the target of each edge from `source`.
    pub fn list_labeled_edges(&mut self, source: NodeId) -> Vec<(usize, NodeId)> {
        self.space.enter_level(self.structure.get_depth(source) as u32 + 1);
        self.structure.list_labeled_edges(&mut self.space, source)
    }

    pub fn list_violating_states(&self) -> impl Iterator<Item = NodeId> {
        let nodes = &self.annotations.nodes;
        (0..nodes.len() as NodeId).filter(|id| nodes[*id as usize].violation_set != 0)
    }

    pub fn get_violation_distance(&self, id: NodeId) -> Option<u32> {
        let distance = *self.distances.as_ref()?.node_distances.get(id as usize)?;
        (distance != u32::MAX).then_some(distance)
    }

    /// Computes each node's distance to a violation of an invariant or property that is not in
    /// `probes`. If there is no such violation, computes the distance to a violation of `probes`.
    /// Does nothing while `is_growing` is set.
    pub fn update_distances(&mut self, probes: &[String]) {
        let is_current = self
            .distances
            .as_ref()
            .is_some_and(|cached_distances| cached_distances.probes == probes);
        if self.is_growing || is_current {
            return;
        }
        let Annotations { nodes, violation_sets, violating_steps, .. } = &self.annotations;
        let has_non_probe = |names: &Vec<String>| names.iter().any(|name| !probes.contains(name));
        let are_to_probes = !violation_sets.iter().any(has_non_probe);
        let is_target_set: Vec<bool> = (violation_sets.iter())
            .map(|names| if are_to_probes { !names.is_empty() } else { has_non_probe(names) })
            .collect();
        let state_seeds =
            self.list_violating_states().map(|id| (id, 0, nodes[id as usize].violation_set));
        let step_seeds = violating_steps.iter().map(|step| (step.source, 1, step.violation_set));
        let seeds = (state_seeds.chain(step_seeds))
            .filter(|(.., violation_set)| is_target_set[usize::from(*violation_set)])
            .map(|(id, distance, _)| (id, distance));
        let node_distances = self.structure.measure_distances(seeds);
        self.distances = Some(Distances { probes: probes.to_vec(), are_to_probes, node_distances });
    }
}

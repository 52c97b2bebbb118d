//! Expands the state graph, and converts between graph nodes and the explorer's states, which use
//! different heaps.

use checker_core::model::State;
use checker_core::search::{NodeId, StateBuffer, TransitionSystem};
use checker_core::value::{Heap, Value};
use explorer_schema::graph::ExplorationLimit;
use explorer_schema::trace::TracePosition;
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;
use trace_format::itf::create_trace_error;

use super::AnnotatedGraph;
use crate::Explorer;

impl Explorer {
    /// Expands one batch of nodes. Returns false if the graph is complete or has reached `limit`.
    pub fn expand_state_graph(&mut self, limit: ExplorationLimit) -> Result<bool, Diagnostic> {
        self.with_diagnostic(|Explorer { state_graph, model, renderer, .. }| {
            let graph = state_graph.get_or_insert_with(|| AnnotatedGraph::new(model, renderer));
            graph.is_growing = graph.structure.level_ends.is_empty() || graph.can_expand(limit);
            if graph.is_growing {
                graph.expand_batch(model, renderer)?;
            }
            Ok(graph.is_growing)
        })
    }

    pub(crate) fn get_graph_state(&mut self, id: NodeId) -> Result<State> {
        let AnnotatedGraph { space, structure, .. } = require_node(&mut self.state_graph, id)?;
        let cells = space.decode_cells(structure.get_state(id));
        Ok(import_cells(&cells, &space.context.heap, &mut self.model.context.heap))
    }

    pub(crate) fn find_graph_state_id(&mut self, state: &State) -> Option<NodeId> {
        let AnnotatedGraph { space, structure, .. } = self.state_graph.as_mut()?;
        let cells = import_cells(state, &self.model.context.heap, &mut space.context.heap);
        let mut packed_states = StateBuffer::default();
        space.encode_cells(&cells, &mut packed_states);
        space.sync_encoding();
        structure.find_node(packed_states.get(0))
    }

    /// Returns the last position of the path that [`Self::find_shortest_path`] returns for `id`.
    pub(crate) fn locate_graph_state(&mut self, id: NodeId) -> Result<TracePosition> {
        let path = self.find_shortest_path(id)?;
        self.find_position_after(&path)
    }

    /// Returns a shortest path to the node `id`. If the path and the original trace have the same
    /// state at the same depth, the result starts with the original trace's prefix up to that
    /// state.
    pub(crate) fn find_shortest_path(&mut self, id: NodeId) -> Result<Vec<State>> {
        let structure = &require_node(&mut self.state_graph, id)?.structure;
        let ancestors: Vec<NodeId> = structure.list_ancestors(id).collect();
        let mut path = Vec::new();
        for (depth, ancestor) in ancestors.into_iter().rev().enumerate().rev() {
            let state = self.get_graph_state(ancestor)?;
            let original_steps = &self.trace.original_steps;
            if original_steps.get(depth).is_some_and(|step| step.state == state) {
                path.extend(original_steps[..=depth].iter().rev().map(|step| step.state.clone()));
                break;
            }
            path.push(state);
        }
        path.reverse();
        Ok(path)
    }
}

/// Returns the contents of `graph`. Fails if `graph` is `None` or does not contain the node `id`.
fn require_node(graph: &mut Option<AnnotatedGraph>, id: NodeId) -> Result<&mut AnnotatedGraph> {
    (graph.as_mut().filter(|graph| (id as usize) < graph.structure.node_count()))
        .ok_or_else(|| create_trace_error(format!("The state graph has no state with id {id}.")))
}

fn import_cells(cells: &[Value], source_heap: &Heap, target_heap: &mut Heap) -> State {
    cells.iter().map(|value| target_heap.import_value(source_heap, *value)).collect()
}

//! Finds the schedule whose event sequence has the minimum alignment cost against the original
//! trace. Runs Dijkstra's algorithm over pairs of a node ID and an index into the original events.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use checker_core::model::TraceStep;
use checker_core::search::NodeId;
use explorer_schema::screen::{StepDescription, StepKind};
use rustc_hash::FxHashMap;
use tla_syntax::error::Result;

use super::schedules::ScheduleGraph;
use crate::Explorer;

const STEP_COST: u32 = 1;
const UNMATCHED_FINISH_COST: u32 = 100;
const UNMATCHED_TAP_OR_FAULT_COST: u32 = 10_000;

/// An element of the aligned sequences: a tap, a fault, or the last step of an operation.
#[derive(PartialEq)]
enum Event {
    Tap {
        is_faulty: bool,
    },
    /// A fault, identified by its step key.
    Fault(String),
    /// The last step of an operation, identified by `lane_title`, because the lane's key depends on
    /// the slot that the design assigns.
    Finish(String),
}

impl Event {
    fn from_step(step: &StepDescription) -> Option<Event> {
        match step.kind {
            StepKind::Tap | StepKind::FaultyTap => {
                Some(Event::Tap { is_faulty: step.kind.is_fault() })
            }
            StepKind::Fault => Some(Event::Fault(step.key.0.clone())),
            StepKind::System => {
                step.remaining_steps.is_empty().then(|| Event::Finish(step.lane_title.0.clone()))
            }
        }
    }

    /// Returns the cost of inserting or deleting this event.
    fn get_unmatched_cost(&self) -> u32 {
        match self {
            Event::Finish(_) => UNMATCHED_FINISH_COST,
            _ => UNMATCHED_TAP_OR_FAULT_COST,
        }
    }
}

impl Explorer {
    /// Returns the schedule with the minimum alignment cost against `original_steps`, among the
    /// schedules in `graph` that have the maximum tap count.
    pub(super) fn find_closest_schedule(
        &mut self,
        graph: &ScheduleGraph,
        original_steps: &[StepDescription],
    ) -> Result<Vec<TraceStep>> {
        let events: Vec<Event> = original_steps.iter().filter_map(Event::from_step).collect();
        let max_tap_count = graph.get_max_tap_count();
        let initial_ids = 0..graph.structure.level_ends[0] as NodeId;
        let mut queue = BinaryHeap::from_iter(initial_ids.map(|id| Reverse((0, (id, 0), None))));
        let (mut predecessors, mut goal) = (FxHashMap::default(), None);
        while let Some(Reverse((cost, vertex @ (id, event_index), predecessor))) = queue.pop() {
            let Entry::Vacant(entry) = predecessors.entry(vertex) else { continue };
            entry.insert(predecessor);
            if (event_index, graph.get_tap_count(id)) == (events.len(), max_tap_count) {
                goal = Some(vertex);
                break;
            }
            let mut enqueue_vertex = |edge_cost, next_vertex| {
                queue.push(Reverse((cost + edge_cost, next_vertex, Some(vertex))));
            };
            let expected_event = events.get(event_index);
            if let Some(event) = expected_event {
                enqueue_vertex(event.get_unmatched_cost(), (id, event_index + 1));
            }
            let source = TraceStep::initial(graph.get_model_state(id).clone());
            for (&action, &target_id) in graph.iter_edges(id) {
                let state = graph.get_model_state(target_id).clone();
                let step =
                    self.describe_step(&source, &TraceStep { action: Some(action), state })?;
                match Event::from_step(&step) {
                    Some(event) if Some(&event) == expected_event => {
                        enqueue_vertex(STEP_COST, (target_id, event_index + 1));
                    }
                    event => {
                        let penalty = event.as_ref().map_or(0, Event::get_unmatched_cost);
                        enqueue_vertex(STEP_COST + penalty, (target_id, event_index));
                    }
                }
            }
        }
        let vertices = std::iter::successors(goal, |vertex| predecessors[vertex]);
        let mut ids: Vec<NodeId> = vertices.map(|(id, _)| id).collect();
        ids.dedup();
        let path = ids.iter().rev().map(|id| graph.get_model_state(*id).clone()).collect();
        let trace = self.model.label_path(path);
        self.finish_lanes(trace)
    }

    /// Extends `trace` with the remaining system steps of each unfinished lane, because the
    /// original trace may end before an operation completes.
    fn finish_lanes(&mut self, mut trace: Vec<TraceStep>) -> Result<Vec<TraceStep>> {
        let mut is_lane_unfinished = FxHashMap::default();
        let mut index = 1;
        while index <= trace.len() {
            let continues_lane = |step: &StepDescription| {
                step.kind == StepKind::System && is_lane_unfinished.get(&step.lane) == Some(&true)
            };
            if index == trace.len() && !self.extend_trace(&mut trace, &continues_lane)? {
                break;
            }
            let step = self.describe_step(&trace[index - 1], &trace[index])?;
            is_lane_unfinished.insert(step.lane, !step.remaining_steps.is_empty());
            index += 1;
        }
        Ok(trace)
    }
}

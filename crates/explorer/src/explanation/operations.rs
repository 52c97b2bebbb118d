//! Groups the steps of a trace into operations: sequences of steps by one process, whose
//! interleavings are analyzed for races.

use std::cmp::Reverse;

use checker_core::value::ValueKind;
use explorer_schema::screen::{StepDescription, StepKind};
use tla_syntax::error::Result;

use super::causality::get_window_start;
use crate::Explorer;
use crate::view::ViewOperator;

impl Explorer {
    pub(crate) fn get_step_description(&self, index: usize) -> Option<&StepDescription> {
        self.frames.get(index)?.step.as_ref()
    }

    fn is_same_lane(&self, first_step: usize, second_step: usize) -> bool {
        self.get_step_description(first_step).map(|step| &step.lane)
            == self.get_step_description(second_step).map(|step| &step.lane)
    }

    /// Returns `step` and the earlier steps of the same operation, in descending order. A step with
    /// the same guards and assignments as an earlier step starts a new loop iteration, and the
    /// previous iteration is omitted.
    pub(crate) fn list_operation_steps(&mut self, step: usize) -> Result<Vec<usize>> {
        let mut chain = vec![step];
        while let Some(predecessor) = self.get_operation_predecessor(chain[chain.len() - 1])?
            && predecessor >= get_window_start(step)
        {
            chain.push(predecessor);
        }
        let mut steps: Vec<usize> = Vec::new();
        for current_step in chain.into_iter().rev() {
            let access = self.get_read_write_set(current_step);
            let is_same_code = |other: &usize| {
                let other = self.get_read_write_set(*other);
                (&other.guards, &other.assignments) == (&access.guards, &access.assignments)
            };
            steps.truncate(steps.iter().position(is_same_code).unwrap_or(steps.len()));
            steps.push(current_step);
        }
        steps.reverse();
        Ok(steps)
    }

    /// Returns the step that precedes `step` in its operation, if any.
    pub(crate) fn get_operation_predecessor(&mut self, step: usize) -> Result<Option<usize>> {
        if let Some(cached_predecessor) = self.causality.operation_predecessors.get(&step) {
            return Ok(*cached_predecessor);
        }
        let predecessor = match self.renderer.defines_operator(ViewOperator::Step) {
            true => self.find_lane_predecessor(step),
            false => self.infer_predecessor(step)?,
        };
        self.causality.operation_predecessors.insert(step, predecessor);
        Ok(predecessor)
    }

    /// Returns the previous step in the lane of `step`. Returns `None` unless `step` is a system
    /// step and the previous step is not a fault: a tap starts an operation, and a fault belongs to
    /// none.
    fn find_lane_predecessor(&self, step: usize) -> Option<usize> {
        let get_kind = |index| self.get_step_description(index).map(|step| step.kind);
        let previous_step =
            (get_window_start(step)..step).rfind(|other| self.is_same_lane(*other, step));
        previous_step.filter(|previous_step| {
            get_kind(step) == Some(StepKind::System)
                && get_kind(*previous_step) != Some(StepKind::Fault)
        })
    }

    /// Infers the predecessor of `step` if the view defines no lanes: the last writer of the
    /// process-local state that `step` reads. Prefers a program counter, which is a variable path
    /// that `step` both reads in a guard and overwrites.
    fn infer_predecessor(&mut self, step: usize) -> Result<Option<usize>> {
        let (access, window) = (self.get_read_write_set(step), get_window_start(step)..step);
        let earlier_accesses: Vec<_> =
            window.map(|index| (index, self.get_read_write_set(index))).collect();
        let mut candidates = Vec::new();
        for path in &access.reads {
            let writers: Vec<usize> = earlier_accesses
                .iter()
                .filter(|(_, other)| other.writes.iter().any(|write| write.overlaps_path(path)))
                .map(|(index, _)| *index)
                .collect();
            let is_program_counter = access.guard_reads.contains(path)
                && access.writes.iter().any(|write| write.overlaps_path(path))
                && self
                    .get_path_value(path, step)?
                    .is_some_and(|value| value.kind() != ValueKind::Set);
            let is_same_lane =
                writers.last().is_some_and(|last_writer| self.is_same_lane(*last_writer, step));
            let is_private = earlier_accesses.iter().all(|(index, other)| {
                self.trace.displayed_steps[*index].action == self.trace.displayed_steps[step].action
                    || !other.reads.iter().any(|read| read.overlaps_path(path))
            });
            if is_program_counter || is_same_lane || (is_private && !writers.is_empty()) {
                let is_named_pc =
                    self.model.compiled_model.layout.variables[path.variable].name == "pc";
                let is_indexed_counter = is_program_counter && !path.keys.is_empty();
                let rank = (
                    is_named_pc && is_program_counter,
                    is_indexed_counter,
                    is_same_lane,
                    is_program_counter,
                    is_private,
                );
                candidates.push((rank, Reverse(writers.len()), writers.last().copied()));
            }
        }
        Ok(candidates.into_iter().max().and_then(|(.., writer)| writer))
    }
}

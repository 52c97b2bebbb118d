//! Builds traces from step selectors, and runs system steps until the system is quiescent.

use checker_core::model::TraceStep;
use explorer_schema::catalogue::StepSelector;
use explorer_schema::screen::{StepDescription, StepKind};
use tla_syntax::error::Result;
use trace_format::itf::create_trace_error;

use crate::Explorer;
use crate::navigation::PartialTrace;

/// The maximum number of steps that [`Explorer::run_until_quiescent`] executes, which guarantees
/// termination if the system never becomes quiescent.
const MAX_CONSECUTIVE_SYSTEM_STEPS: usize = 50;

impl Explorer {
    /// Builds a trace from `groups`, and runs system steps until quiescence after each group. Skips
    /// a selector that matches no enabled step, so that one example works for every design.
    pub(crate) fn play_example(&mut self, groups: &[Vec<StepSelector>]) -> Result<Vec<TraceStep>> {
        let mut trace = self.create_initial_trace();
        for group in groups {
            for selector in group {
                self.extend_trace(&mut trace, &|step| selector.matches_step(step))?;
            }
            self.run_until_quiescent(&mut trace)?;
        }
        Ok(trace)
    }

    /// Builds a trace with one step for each of `selectors`. Stops at the first selector that
    /// matches no enabled step.
    pub(crate) fn play_script(&mut self, selectors: &[StepSelector]) -> Result<PartialTrace> {
        let mut trace = self.create_initial_trace();
        for selector in selectors {
            if !self.extend_trace(&mut trace, &|step| selector.matches_step(step))? {
                let message = format!("After state {}, “{selector}” is not possible.", trace.len());
                return Ok((trace, Some(create_trace_error(message))));
            }
        }
        Ok((trace, None))
    }

    /// Returns a trace that contains only the first initial state, or an empty trace if the model
    /// has no initial state.
    fn create_initial_trace(&self) -> Vec<TraceStep> {
        Vec::from_iter(self.model.initial_states.first().cloned().map(TraceStep::initial))
    }

    pub(crate) fn run_until_quiescent(&mut self, trace: &mut Vec<TraceStep>) -> Result<()> {
        for _ in 0..MAX_CONSECUTIVE_SYSTEM_STEPS {
            if !self.extend_trace(trace, &|step| step.kind == StepKind::System)? {
                break;
            }
        }
        Ok(())
    }

    /// Appends to `trace` the first successor of the last state whose step description satisfies
    /// `predicate`, and returns whether a successor was appended. Skips a system step whose target
    /// state is already in `trace`.
    pub(crate) fn extend_trace(
        &mut self,
        trace: &mut Vec<TraceStep>,
        predicate: &dyn Fn(&StepDescription) -> bool,
    ) -> Result<bool> {
        let Some(last_step) = trace.last().cloned() else { return Ok(false) };
        for successor in self.model.get_successors(&last_step.state)? {
            let description = self.describe_step(&last_step, &successor)?;
            let closes_cycle = description.kind == StepKind::System
                && trace.iter().any(|step| step.state == successor.state);
            if predicate(&description) && !closes_cycle {
                trace.push(successor);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

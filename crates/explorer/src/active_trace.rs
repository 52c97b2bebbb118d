//! The states of the trace that the explorer displays.

use checker_core::model::TraceStep;
use explorer_schema::trace::{TraceBranch, TraceLoop, TraceSource};
use tla_syntax::error::{Error, Result};
use trace_format::itf::{Trace, create_trace_error};

#[derive(Default)]
pub struct ActiveTrace {
    pub source: Option<TraceSource>,
    /// The longest prefix of `source` that the spec allows.
    pub original_steps: Vec<TraceStep>,
    /// The loop of `original_steps`. The last step of a cycle returns to the state at
    /// `start_index`.
    pub original_loop: Option<TraceLoop>,
    /// The error at which the replay of `source` stopped.
    pub original_error: Option<Error>,
    /// The longest prefix of the requested branch that the spec allows.
    pub branch: Option<TraceBranch>,
    /// The error at which the replay of the requested branch stopped.
    pub branch_error: Option<Error>,
    /// The steps of the original prefix and `branch`, or `original_steps` if `branch` is `None`.
    pub displayed_steps: Vec<TraceStep>,
}

impl ActiveTrace {
    /// Returns the error that truncated `displayed_steps`. Ignores `original_error` if `branch` is
    /// set, because a branch diverges from the original trace before the failing step.
    pub fn get_error(&self) -> Option<&Error> {
        let original_error = self.original_error.as_ref().filter(|_| self.branch.is_none());
        original_error.or(self.branch_error.as_ref())
    }

    /// Returns the loop of `displayed_steps`, or `None` if `branch` is set, because a branch is
    /// finite.
    pub fn get_loop(&self) -> Option<TraceLoop> {
        self.original_loop.filter(|_| self.branch.is_none())
    }

    /// Returns the trace of `source` if `source` is [`TraceSource::Unchecked`]. In that case, the
    /// `action` of a step is an index into the trace's `states`, not into the model's actions, and
    /// equals `states.len()` for the step that closes a loop.
    pub fn as_unchecked(&self) -> Option<&Trace> {
        if let Some(TraceSource::Unchecked(trace)) = &self.source { Some(trace) } else { None }
    }

    pub fn get_step(&self, index: usize) -> Result<TraceStep> {
        self.displayed_steps.get(index).cloned().ok_or_else(|| {
            let (step_number, step_count) = (index + 1, self.displayed_steps.len());
            create_trace_error(format!(
                "There is no step {step_number}: the trace has {step_count}."
            ))
        })
    }
}

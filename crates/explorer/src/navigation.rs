//! Sets the active trace, and converts between paths of states and trace positions.
//!
//! Every source except `TraceSource::Unchecked` is replayed against the spec. A replay stops at the
//! first disabled step, and keeps the preceding states.

use checker_core::model::{State, TraceStep};
use checker_core::replay::{self, decode_trace, replay_prefix};
use checker_core::{Check, CheckOptions};
use explorer_schema::trace::{TraceBranch, TracePosition, TraceSource};
use tla_syntax::error::{Error, Result};
use tla_syntax::source::Diagnostic;
use trace_format::itf::{Trace, create_trace_error};

use crate::Explorer;
use crate::active_trace::ActiveTrace;
use crate::lasso::{close_loop, find_loop, record_lasso};
use crate::view::AutomaticView;

/// The replayed steps, and the error that stopped the replay, if any.
pub(crate) type PartialTrace = (Vec<TraceStep>, Option<Error>);

impl Explorer {
    /// Sets the active trace from `source` and `branch` without rendering frames. Returns the
    /// number of replayed states.
    pub fn replay_trace(
        &mut self,
        source: &TraceSource,
        branch: Option<&TraceBranch>,
    ) -> Result<usize, Diagnostic> {
        self.with_diagnostic(|explorer| explorer.set_active_trace(source, branch))?;
        Ok(self.trace.displayed_steps.len())
    }

    /// Replays `source` and `branch` into the active trace. Keeps the cached frames and read-write
    /// sets of the prefix that does not change.
    pub(crate) fn set_active_trace(
        &mut self,
        source: &TraceSource,
        branch: Option<&TraceBranch>,
    ) -> Result<()> {
        if self.trace.source.as_ref() != Some(source) {
            self.trace = ActiveTrace::default();
            let (original_steps, original_error) = match self.replay_source(source)? {
                (steps, Some(error)) if steps.is_empty() => return Err(error),
                partial_trace => partial_trace,
            };
            self.trace = ActiveTrace {
                source: Some(source.clone()),
                original_loop: find_loop(source, &original_steps)
                    .filter(|_| original_error.is_none()),
                original_steps,
                original_error,
                ..ActiveTrace::default()
            };
        }
        let ((displayed_steps, branch_error), branch) = self.replay_branch(branch)?;
        let step_pairs = displayed_steps.iter().zip(&self.trace.displayed_steps);
        let shared_length =
            step_pairs.take_while(|(new_step, old_step)| is_same_step(new_step, old_step)).count();
        self.frames.truncate(shared_length);
        self.read_write_sets.retain(|index, _| *index < shared_length);
        self.causality = Default::default();
        self.trace.displayed_steps = displayed_steps;
        self.trace.branch = branch;
        self.trace.branch_error = branch_error;
        Ok(())
    }

    fn replay_source(&mut self, source: &TraceSource) -> Result<PartialTrace> {
        Ok(match source {
            TraceSource::Trace(trace) => replay_prefix(&mut self.model, trace),
            TraceSource::Unchecked(trace) => {
                let mut steps = decode_trace(&mut self.model, trace)?;
                close_loop(trace, &mut steps);
                for (index, step) in steps.iter_mut().enumerate().skip(1) {
                    step.action = Some(index);
                }
                let first_state = steps.first().map(|step| &step.state);
                let phone_set = self.model_files.phone_set.as_deref();
                self.renderer.automatic_view =
                    AutomaticView::infer_from_state(&mut self.model, first_state, phone_set)?;
                (steps, None)
            }
            TraceSource::Example(groups) => (self.play_example(groups)?, None),
            TraceSource::Script(selectors) => self.play_script(selectors)?,
        })
    }

    /// Replays `branch`, and returns the resulting trace and the valid prefix of `branch`. If no
    /// step of `branch` is valid, returns the original trace and `None`.
    fn replay_branch(
        &mut self,
        branch: Option<&TraceBranch>,
    ) -> Result<(PartialTrace, Option<TraceBranch>)> {
        let Some(&TraceBranch { prefix_length, steps: ref step_names }) = branch else {
            return Ok(((self.trace.original_steps.clone(), None), None));
        };
        let create_error = |state_number: usize, step_name: &str| {
            Some(create_trace_error(format!(
                "The step after state {state_number}, {step_name}, is not possible here."
            )))
        };
        let Some(mut steps) = self.trace.original_steps.get(..prefix_length).map(<[_]>::to_vec)
        else {
            let error = create_error(prefix_length, step_names.first().map_or("", String::as_str));
            return Ok(((self.trace.original_steps.clone(), error), None));
        };
        let mut error = None;
        for step_name in step_names {
            let mut successors = self.list_named_steps(steps.last())?.into_iter();
            let Some((_, step)) = successors.find(|(name, _)| name == step_name) else {
                error = create_error(steps.len(), step_name);
                break;
            };
            steps.push(step);
        }
        Ok(match &step_names[..steps.len() - prefix_length] {
            [] => ((self.trace.original_steps.clone(), error), None),
            names => ((steps, error), Some(TraceBranch { prefix_length, steps: names.to_vec() })),
        })
    }

    /// Returns the trace that ends at `position`.
    pub(crate) fn get_trace_to(&mut self, position: &TracePosition) -> Result<Vec<TraceStep>> {
        let ((mut steps, error), _) = self.replay_branch(position.branch.as_ref())?;
        steps.truncate(position.step);
        error.map_or(Ok(steps), Err)
    }

    /// Returns the position of the last state of `path`. The position's branch shares the longest
    /// possible prefix with the original trace.
    pub(crate) fn find_position_after(&mut self, path: &[State]) -> Result<TracePosition> {
        let pairs = path.iter().zip(&self.trace.original_steps);
        let prefix_length = pairs.take_while(|(state, step)| **state == step.state).count();
        let mut position = TracePosition { branch: None, step: prefix_length };
        let mut last_step = self.trace.original_steps[..prefix_length].last().cloned();
        for state in &path[prefix_length..] {
            let mut successors = self.list_named_steps(last_step.as_ref())?.into_iter();
            let Some((step_name, step)) = successors.find(|(_, step)| step.state == *state) else {
                let message = format!("No step leads to state {} of the path.", position.step + 1);
                return Err(create_trace_error(message));
            };
            (position, last_step) = (position.with_step(&step_name), Some(step));
        }
        Ok(position)
    }

    /// Returns the position that system steps alone reach from the state at `index`.
    pub fn find_quiescent_position(&mut self, index: usize) -> Result<TracePosition, Diagnostic> {
        self.with_diagnostic(|explorer| {
            let mut suffix = vec![explorer.trace.get_step(index)?];
            explorer.run_until_quiescent(&mut suffix)?;
            explorer.locate_suffix(index, suffix)
        })
    }

    /// Creates a check whose only initial state is the state at `index`.
    pub fn start_check_from_state(
        &mut self,
        index: usize,
        options: CheckOptions,
    ) -> Result<Check, Diagnostic> {
        let step = self.with_diagnostic(|explorer| explorer.trace.get_step(index))?;
        Ok(Check::new(&self.model.with_initial_state(&step.state), options))
    }

    /// Returns the position at the end of `counterexample`, which the check from
    /// [`Self::start_check_from_state`] found for the same `index`.
    pub fn locate_counterexample(
        &mut self,
        index: usize,
        counterexample: &Trace,
    ) -> Result<TracePosition, Diagnostic> {
        self.with_diagnostic(|explorer| {
            let start = explorer.trace.get_step(index)?;
            let mut model = explorer.model.with_initial_state(&start.state);
            let suffix = replay::replay_trace(&mut model, counterexample)?;
            // The states of `suffix` refer to the heap of `model`.
            explorer.model.context = model.context;
            explorer.locate_suffix(index, suffix)
        })
    }

    /// Returns the position at the end of `suffix`, which starts with the state at `index`.
    fn locate_suffix(&mut self, index: usize, suffix: Vec<TraceStep>) -> Result<TracePosition> {
        let steps = self.trace.displayed_steps[..index].iter().cloned().chain(suffix);
        self.find_position_after(&steps.map(|step| step.state).collect::<Vec<_>>())
    }

    /// Returns the displayed trace as ITF if `follows_branch` is set, or else the original trace.
    pub fn export_trace(&mut self, follows_branch: bool) -> Result<Trace, Diagnostic> {
        self.with_diagnostic(|Explorer { trace, model, .. }| match trace.as_unchecked() {
            Some(unchecked_trace) => Ok(unchecked_trace.clone()),
            None if follows_branch => record_lasso(model, &trace.displayed_steps, trace.get_loop()),
            None => record_lasso(model, &trace.original_steps, trace.original_loop),
        })
    }
}

pub(crate) fn is_same_step(left: &TraceStep, right: &TraceStep) -> bool {
    (left.action, &left.state) == (right.action, &right.state)
}

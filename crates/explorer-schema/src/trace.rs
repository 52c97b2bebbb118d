//! The active trace: its source, its branches, and its rendered frames.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tla_syntax::source::Diagnostic;
use trace_format::itf::{RawJson, Trace};

use crate::catalogue::StepSelector;
use crate::frame::Frame;
use crate::screen::ViewLabels;

/// The input from which the explorer computes the states of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TraceSource {
    /// A trace that is replayed against the spec.
    Trace(Box<Trace>),
    /// A trace that is not replayed, because its spec is unavailable.
    Unchecked(Box<Trace>),
    /// Groups of step selectors. After each group, system steps are executed until quiescence.
    Example(Vec<Vec<StepSelector>>),
    /// The exact sequence of steps, with no system steps added.
    Script(Vec<StepSelector>),
}

/// The first `prefix_length` states of the original trace, followed by the steps named in `steps`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceBranch {
    pub prefix_length: usize,
    pub steps: Vec<String>,
}

/// A state of the original trace, or of `branch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracePosition {
    pub branch: Option<TraceBranch>,
    /// The 1-based number of the state.
    pub step: usize,
}

impl TracePosition {
    /// Returns the position that results from executing the step `step_name` at `self`.
    pub fn with_step(&self, step_name: &str) -> TracePosition {
        let mut branch = match &self.branch {
            Some(branch) if branch.prefix_length < self.step => branch.clone(),
            _ => TraceBranch { prefix_length: self.step, steps: Vec::new() },
        };
        branch.steps.truncate(self.step - branch.prefix_length);
        branch.steps.push(step_name.to_owned());
        TracePosition { branch: Some(branch), step: self.step + 1 }
    }
}

/// The infinitely repeated suffix of a lasso.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceLoop {
    /// The last state equals the state at `start_index`, so the steps after `start_index` repeat.
    Cycle { start_index: usize },
    /// The last state repeats infinitely through stuttering steps.
    Stuttering,
}

impl TraceLoop {
    /// Returns the loop that `trace` declares, without validating the loop against `trace.states`.
    pub fn from_trace(trace: &Trace) -> Option<TraceLoop> {
        match trace.loop_index {
            _ if trace.metadata.diverge.is_stuttering => Some(TraceLoop::Stuttering),
            Some(index) if index.checked_add(1) == Some(trace.states.len()) => {
                Some(TraceLoop::Stuttering)
            }
            loop_index => loop_index.map(|start_index| TraceLoop::Cycle { start_index }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RenderedTrace {
    /// One frame for each state. In a [`TraceLoop::Cycle`], the last frame renders the step back to
    /// the state at `start_index`.
    pub frames: Vec<Frame>,
    /// The loop of a lasso. `None` for a finite trace, a branch, or a trace whose replay failed.
    pub trace_loop: Option<TraceLoop>,
    pub view_labels: ViewLabels,
    /// The candidate sets for whose elements the automatic view can render phones. `phone_sets[0]`
    /// is the selected set.
    pub phone_sets: Vec<String>,
    /// The error in the model's view that caused the fallback to the automatic view.
    pub view_error: Option<Diagnostic>,
    /// The error at which the replay stopped before the end of the trace.
    pub truncation_error: Option<Diagnostic>,
}

impl RenderedTrace {
    /// Removes the recorded frames and view labels from `trace`, and returns them deserialized.
    /// `frames` or `view_labels` has its default value if its JSON is malformed.
    pub fn take_from_trace(trace: &mut Trace) -> RenderedTrace {
        let trace_loop = TraceLoop::from_trace(trace);
        let metadata = &mut trace.metadata.diverge;
        let frames: Option<_> =
            std::mem::take(&mut metadata.frames).iter().map(RawJson::parse).collect();
        RenderedTrace {
            frames: frames.unwrap_or_default(),
            trace_loop,
            view_labels: metadata
                .view_labels
                .take()
                .and_then(|json| json.parse())
                .unwrap_or_default(),
            ..RenderedTrace::default()
        }
    }

    /// Stores the frames and the view labels in `trace`, for [`Self::take_from_trace`].
    pub fn store_in_trace(&self, trace: &mut Trace) {
        let metadata = &mut trace.metadata.diverge;
        metadata.frames = self.frames.iter().map(RawJson::new).collect();
        metadata.view_labels = Some(RawJson::new(&self.view_labels));
    }

    /// Returns the index of the first frame that repeats, if the trace ends in a cycle.
    pub fn get_first_repeated_index(&self) -> Option<usize> {
        let Some(TraceLoop::Cycle { start_index }) = self.trace_loop else { return None };
        Some(start_index + 1)
    }

    /// Returns the index range of the frames that repeat infinitely, which is empty for a finite
    /// trace.
    pub fn get_repeated_range(&self) -> Range<usize> {
        let frame_count = self.frames.len();
        let stuttering_count = usize::from(self.trace_loop == Some(TraceLoop::Stuttering));
        let first_index = self.get_first_repeated_index();
        first_index.unwrap_or(frame_count.saturating_sub(stuttering_count))..frame_count
    }

    /// Returns the index of the frame after `index`. In a cycle, the successor of the last frame is
    /// the first repeated frame.
    pub fn get_next_index(&self, index: usize) -> Option<usize> {
        Some(index + 1)
            .filter(|index| *index < self.frames.len())
            .or(self.get_first_repeated_index())
    }

    /// Returns `self`, or fails with `view_error` or `truncation_error` if either field is set.
    pub fn require_complete(self) -> Result<RenderedTrace, Diagnostic> {
        self.view_error.clone().or(self.truncation_error.clone()).map_or(Ok(self), Err)
    }
}

/// A value in TLC's format, or the message of an evaluation error. `None` represents a primed
/// expression in the initial state.
pub type ExpressionValue = Option<Result<String, String>>;

//! Renders the states of a trace as frames.
//!
//! A frame depends only on its state and on the previous state, so the frames of an unchanged
//! prefix are reused when the branch changes.

use checker_core::model::{State, TraceStep};
use explorer_schema::frame::{Frame, InvariantStatus};
use explorer_schema::screen::{Screen, StepDescription, StepKind};
use explorer_schema::trace::{RenderedTrace, TraceBranch, TraceSource};
use indexmap::IndexMap;
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;

use crate::Explorer;
use crate::navigation::is_same_step;
use crate::step_names::NamedStep;
use crate::view::{mark_annotations, mark_changes};

/// The data of a rendered state that the next frame depends on.
struct PreviousState {
    step: TraceStep,
    unmarked_screen: Screen,
    successors: Vec<NamedStep>,
}

impl Explorer {
    /// Sets the active trace to the longest valid prefix of `source` and `branch`, and renders the
    /// frames. If the view fails to evaluate, switches permanently to the automatic view.
    pub fn render_trace(
        &mut self,
        source: &TraceSource,
        branch: Option<&TraceBranch>,
    ) -> Result<RenderedTrace, Diagnostic> {
        let render_with_explorer =
            |explorer: &mut Explorer| explorer.replay_and_render(source, branch);
        match self.with_diagnostic(render_with_explorer) {
            Err(view_error) if !self.renderer.view.is_empty() => {
                let mut fallback_explorer =
                    Explorer::load_model(&self.model_files, Some(view_error))?;
                let rendered_trace = fallback_explorer.with_diagnostic(render_with_explorer)?;
                *self = fallback_explorer;
                Ok(rendered_trace)
            }
            result => result,
        }
    }

    fn replay_and_render(
        &mut self,
        source: &TraceSource,
        branch: Option<&TraceBranch>,
    ) -> Result<RenderedTrace> {
        self.set_active_trace(source, branch)?;
        self.render_pending_frames()?;
        Ok(RenderedTrace {
            frames: self.frames.clone(),
            trace_loop: self.trace.get_loop(),
            view_labels: self.get_view_labels()?,
            phone_sets: self.renderer.list_phone_sets(),
            view_error: self.view_error.clone(),
            truncation_error: self.trace.get_error().map(|error| self.create_diagnostic(error)),
        })
    }

    /// Extends `frames` to the length of the active trace.
    pub(crate) fn render_pending_frames(&mut self) -> Result<()> {
        // The last rendered state is rendered again, as the predecessor of the first new frame.
        let overlap_count = self.frames.len().min(1);
        let steps = self.trace.displayed_steps[self.frames.len() - overlap_count..].to_vec();
        let frames = self.render_frames(&steps)?;
        self.frames.extend(frames.into_iter().skip(overlap_count));
        Ok(())
    }

    /// Renders one frame for each of `steps`. Renders `steps[0]` as an initial state, with no step
    /// description and no change marks.
    pub(crate) fn render_frames(&mut self, steps: &[TraceStep]) -> Result<Vec<Frame>> {
        let mut previous_state = None;
        steps.iter().map(|step| self.render_frame(step, &mut previous_state)).collect()
    }

    /// Renders the target state of `step`, and stores that state in `previous_state`.
    fn render_frame(
        &mut self,
        step: &TraceStep,
        previous_state: &mut Option<PreviousState>,
    ) -> Result<Frame> {
        // An action can fail to evaluate in the last state of a trace. The error is ignored here,
        // because the check's verdict reports the error.
        let successors = self.list_named_steps(Some(step)).unwrap_or_default();
        let mut unmarked_screen = self.render_unmarked_screen(&step.state)?;
        let system_step = self.bind_buttons(&mut unmarked_screen, &step.state, &successors)?;
        let mut screen = unmarked_screen.clone();
        let (mut description, mut step_name, mut label) = (None, None, None);
        if let Some(previous_state) = previous_state {
            let step_description = self.describe_step(&previous_state.step, step)?;
            let is_stale = is_stale_tap(&step_description, &previous_state.unmarked_screen);
            description = Some(StepDescription { is_stale, ..step_description });
            mark_changes(&mut screen, &previous_state.unmarked_screen);
            let matching_successor =
                previous_state.successors.iter().find(|(_, other)| is_same_step(other, step));
            step_name = matching_successor.map(|(name, _)| name.clone());
            label = self.get_action_label(&previous_state.step, step);
        }
        mark_annotations(&mut screen);
        *previous_state = Some(PreviousState { step: step.clone(), unmarked_screen, successors });
        Ok(Frame {
            action: label.or_else(|| self.get_tlc_label(step)).map(|label| label.to_string()),
            step: description,
            step_name: step_name.unwrap_or_default(),
            system_step,
            group: self.get_group_name(&step.state)?,
            screen,
            consistency: self.get_consistency(&step.state)?,
            invariants: self.evaluate_invariants(&step.state),
        })
    }

    /// Binds each button of `screen` to the first of `successors` that has the button's tap key.
    /// Returns the name of the first system step. Ignores stuttering steps.
    fn bind_buttons(
        &mut self,
        screen: &mut Screen,
        state: &State,
        successors: &[NamedStep],
    ) -> Result<Option<String>> {
        let mut system_step = None;
        for (name, successor) in successors.iter().filter(|(_, step)| step.state != *state) {
            let kind = self.get_step_kind(state, &successor.state)?;
            if kind == StepKind::System {
                system_step.get_or_insert_with(|| name.clone());
            } else if kind.is_tap() {
                let key = self.get_step_key(state, successor)?;
                let rows = screen.iter_sections_mut().flat_map(|section| &mut section.rows);
                let buttons = rows.flat_map(|row| &mut row.buttons);
                for button in buttons.filter(|button| button.tap.0 == key) {
                    button.step.get_or_insert_with(|| name.clone());
                }
            }
        }
        Ok(system_step)
    }

    pub(crate) fn evaluate_invariants(
        &mut self,
        state: &State,
    ) -> IndexMap<String, InvariantStatus> {
        let context = &mut self.model.context;
        context.load_state(state, None);
        let statuses = self.invariants.iter().map(|(name, formula)| {
            let status = match formula.as_ref().map(|formula| formula.evaluate_bool(context)) {
                Some(Ok(true)) => InvariantStatus::Holds,
                Some(Ok(false)) => InvariantStatus::Violated,
                _ => InvariantStatus::Unknown,
            };
            (name.clone(), status)
        });
        statuses.collect()
    }
}

/// Returns whether `step` is a tap that requires a button, and `screen` has no button whose `tap`
/// equals `step.key`.
pub(crate) fn is_stale_tap(step: &StepDescription, screen: &Screen) -> bool {
    let rows = screen.iter_sections().flat_map(|section| &section.rows);
    let mut buttons = rows.flat_map(|row| &row.buttons);
    step.kind.is_tap() && !step.is_always_offered && !buttons.any(|button| button.tap == step.key)
}

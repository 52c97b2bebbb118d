//! A challenge of the tour: the user takes steps until the goal expression is true.

use explorer_schema::tour::{Challenge, ChallengeStatus};
use leptos::prelude::*;

use super::{TourCard, render_marked_text};
use crate::components::elements::{render_group, render_paragraph, render_reactive};
use crate::platform::tasks::spawn_reactive_task;
use crate::route::LAST_STEP;
use crate::state::use_trace_state;
use crate::widgets::enabled_steps::{render_enabled_steps, render_undo_button};
use crate::widgets::expressions::ExpressionEvaluator;
use crate::widgets::navigation::render_route_button;

impl TourCard {
    pub(super) fn render_challenge(&self, challenge: &Challenge) -> AnyView {
        let progress = track_progress(challenge.clone(), self.is_complete);
        let success_message = challenge.success_message.clone();
        let status_text = render_reactive(move || {
            let (class, text) = match progress.get() {
                (ChallengeStatus::Pending, _) => ("feedback plain", "Not yet.".to_owned()),
                (ChallengeStatus::ForbiddenFault(index), _) => (
                    "feedback warn",
                    format!("Step {} is a fault that the challenge rules out. Undo it.", index + 1),
                ),
                (ChallengeStatus::Completed, is_completed_by_user) => {
                    let attribution =
                        if is_completed_by_user { "You did it." } else { "This is one way." };
                    ("feedback good", format!("✓ {attribution} {success_message}"))
                }
            };
            Some(render_paragraph(class, text))
        });
        let solution = self.create_route(self.step_number, &challenge.solution, LAST_STEP);
        let solution_button =
            render_route_button(self.route_state, "button", "Show me", move |route| {
                *route = solution.clone()
            });
        let buttons = [render_undo_button()]
            .into_iter()
            .chain(self.render_step_button("Start over", self.step_number))
            .chain([solution_button]);
        view! {
            {status_text}
            {render_group("actions", buttons)}
            <details>
                <summary>"A hint"</summary>
                {render_marked_text(&challenge.hint)}
            </details>
            {render_enabled_steps()}
        }
        .into_any()
    }
}

/// Returns a signal of the status of `challenge` on the displayed trace, paired with a flag that is
/// true if the trace has a branch whose prefix does not complete `challenge`. Also sets
/// `is_complete`.
fn track_progress(
    challenge: Challenge,
    is_complete: RwSignal<bool>,
) -> RwSignal<(ChallengeStatus, bool)> {
    let (trace_state, evaluator) = (use_trace_state(), ExpressionEvaluator::default());
    let progress = RwSignal::new((ChallengeStatus::Pending, false));
    spawn_reactive_task(move || {
        let (trace, challenge) = (trace_state.get_replayed_trace()?, challenge.clone());
        let context = untrack(|| trace_state.get_trace_context())?;
        Some(async move {
            let evaluation = evaluator.evaluate_expression(context, challenge.goal.clone());
            let (goal_values, frames) =
                (evaluation.await.unwrap_or_default(), &trace.rendered_trace.frames);
            let status = challenge.evaluate_status(frames, &goal_values);
            let is_completed_by_user = trace.branch.as_ref().is_some_and(|branch| {
                let prefix = &frames[..branch.prefix_length.min(frames.len())];
                challenge.evaluate_status(prefix, &goal_values) != ChallengeStatus::Completed
            });
            is_complete.set(status == ChallengeStatus::Completed);
            progress.set((status, is_completed_by_user));
        })
    });
    progress
}

//! Renders a tour question. The URL stores the user's answer, and the engine evaluates which answer
//! is correct.

use explorer_schema::protocol::TraceContext;
use explorer_schema::tour::{TourQuestion, is_true};
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use super::render_marked_text;
use crate::components::elements::{render_diagnostic, render_paragraph, render_reactive};
use crate::platform::tasks::spawn_reactive_task;
use crate::platform::worker_client::create_error;
use crate::state::{HistoryMode, use_route_state, use_trace_state};
use crate::widgets::expressions::ExpressionEvaluator;

pub fn render_question(question: TourQuestion) -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let (answer_count, reveal_step) = (question.answers.len(), question.reveal_step);
    let selected_index = Memo::new(move |_| {
        let answer_number = route_state.current_route.read().tour_answer?;
        answer_number.checked_sub(1).filter(|index| *index < answer_count)
    });
    let correct_index = RwSignal::new(None::<Result<usize, Diagnostic>>);
    let labels = Vec::from_iter(question.answers.keys().cloned());
    let (prompt, explanation) =
        (render_marked_text(&question.prompt), question.explanation.clone());
    let evaluator = ExpressionEvaluator::default();
    spawn_reactive_task(move || {
        if selected_index.read().is_none() || correct_index.read_untracked().is_some() {
            return None;
        }
        let (context, question) = (trace_state.get_trace_context()?, question.clone());
        Some(async move {
            correct_index.set(Some(find_correct_answer(evaluator, context, &question).await))
        })
    });
    let get_indexes = move || Some((selected_index.get()?, correct_index.get()?.ok()?));
    let render_answer = |(index, label): (usize, String)| {
        let choose_answer = move |_| {
            route_state.update_route(HistoryMode::Push, |route| {
                (route.branch, route.step) = (None, Some(reveal_step));
                route.tour_answer = Some(index + 1);
            })
        };
        let get_class = move || match get_indexes() {
            Some((_, correct_answer)) if correct_answer == index => "button answer good",
            Some((selected_answer, _)) if selected_answer == index => "button answer bad",
            _ => "button answer",
        };
        let is_disabled = move || trace_state.get_replayed_trace().is_none();
        view! {
            <button class=get_class disabled=is_disabled on:click=choose_answer>
                {label}
            </button>
        }
    };
    let feedback = render_reactive(move || {
        Some(match (selected_index.get()?, correct_index.get()?) {
            (_, Err(error)) => render_diagnostic(&error, Vec::new()),
            (selected_answer, Ok(correct_answer)) if selected_answer == correct_answer => {
                render_paragraph("feedback good", format!("✓ Right. {explanation}"))
            }
            _ => render_paragraph("feedback warn", format!("Not quite. {explanation}")),
        })
    });
    view! {
        <div class="tour-question" class:unanswered=move || selected_index.read().is_none()>
            {prompt}
            {labels.into_iter().enumerate().map(render_answer).collect_view()}
            {feedback}
        </div>
    }
    .into_any()
}

/// Returns the index of the first answer whose expression is true at `question.reveal_step`.
/// Ignores `context.branch`, so that the result does not depend on the user's steps.
async fn find_correct_answer(
    evaluator: ExpressionEvaluator,
    context: TraceContext,
    question: &TourQuestion,
) -> Result<usize, Diagnostic> {
    let (context, step) = (TraceContext { branch: None, ..context }, question.reveal_step);
    for (index, expression) in question.answers.values().enumerate() {
        let values = evaluator.evaluate_expression(context.clone(), expression.clone()).await?;
        if values.get(step.wrapping_sub(1)).is_some_and(is_true) {
            return Ok(index);
        }
    }
    Err(create_error(&format!("No answer to this question is true at step {step}.")))
}

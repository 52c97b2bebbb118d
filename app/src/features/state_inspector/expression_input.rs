//! Evaluates a user-entered TLA+ expression in the current state, and pins it to the timeline.

use explorer_schema::trace::ExpressionValue;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use crate::components::elements::{render_button, render_group, render_paragraph, render_reactive};
use crate::platform::tasks::TaskSlot;
use crate::state::{HistoryMode, use_route_state, use_trace_state};
use crate::widgets::expressions::ExpressionEvaluator;
use crate::widgets::navigation::render_route_button;

#[derive(Clone)]
enum EvaluationStatus {
    Empty,
    Pending,
    Cancelled,
    Done(Result<Vec<ExpressionValue>, Diagnostic>),
}

pub fn render_expression_input() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let (input_text, status) =
        (RwSignal::new(String::new()), RwSignal::new(EvaluationStatus::Empty));
    let (evaluator, task) = (ExpressionEvaluator::default(), TaskSlot::default());
    let retry_trigger = Trigger::new();
    Effect::new(move || {
        retry_trigger.track();
        let expression = input_text.get();
        let trace = trace_state.get_replayed_trace().filter(|_| !expression.trim().is_empty());
        let Some(context) = trace.and_then(|_| trace_state.get_trace_context()) else {
            task.cancel_task();
            return status.set(EvaluationStatus::Empty);
        };
        status.set(EvaluationStatus::Pending);
        task.start_task(async move {
            let result = evaluator.evaluate_expression(context, expression).await;
            status.set(EvaluationStatus::Done(result));
        });
    });
    let cancel_evaluation = move || {
        task.cancel_task();
        status.set(EvaluationStatus::Cancelled);
    };
    let pin_expression = move || {
        let expression = input_text.get_untracked().trim().to_owned();
        route_state.update_route(HistoryMode::Replace, |route| {
            if !route.pinned_expressions.contains(&expression) {
                route.pinned_expressions.push(expression);
            }
        });
    };
    let result = render_reactive(move || {
        let render_pin_button =
            || Some(render_button("tap", "Pin to the timeline", pin_expression));
        let (class, text, button) = match &*status.read() {
            EvaluationStatus::Empty => return None,
            EvaluationStatus::Pending => {
                let cancel_button = render_button("tap", "Cancel", cancel_evaluation);
                ("value empty", "Evaluating…".into(), Some(cancel_button))
            }
            EvaluationStatus::Cancelled => {
                let retry_button =
                    render_button("tap", "Try again", move || retry_trigger.notify());
                ("value empty", "Cancelled.".into(), Some(retry_button))
            }
            EvaluationStatus::Done(Err(error)) => {
                ("value error-text", error.format_message(), None)
            }
            EvaluationStatus::Done(Ok(values)) => {
                match values.get(trace_state.cursor.get())?.clone() {
                    Some(Ok(value)) => ("value", value, render_pin_button()),
                    Some(Err(message)) => ("value error-text", message, render_pin_button()),
                    None => {
                        let message = "It has primes, and no step leads to the first state.";
                        ("value empty", message.into(), render_pin_button())
                    }
                }
            }
        };
        Some((render_paragraph(class, text), button).into_any())
    });
    let pinned_expressions = route_state.select_field(|route| route.pinned_expressions.clone());
    let render_unpin_button = move |expression: String| {
        render_route_button(route_state, "tap", format!("Unpin {expression}"), move |route| {
            route.pinned_expressions.retain(|pinned_expression| *pinned_expression != expression)
        })
    };
    let unpin_buttons = render_reactive(move || {
        Some(render_group("actions", pinned_expressions.get().into_iter().map(render_unpin_button)))
    });
    view! {
        <div class="expression-input">
            <input
                aria-label="Expression"
                placeholder="Any TLA+ expression. Primes mean after this step"
                spellcheck="false"
                autocapitalize="off"
                on:input=move |event| input_text.set(event_target_value(&event))
            />
            <div class="result" aria-live="polite">
                {result}
            </div>
            {unpin_buttons}
        </div>
    }
    .into_any()
}

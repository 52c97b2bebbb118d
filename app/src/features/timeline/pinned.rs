//! Evaluates the route's pinned expressions in every state of the displayed trace.

use explorer_schema::trace::ExpressionValue;
use futures::StreamExt;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use crate::platform::tasks::spawn_reactive_task;
use crate::state::{RouteState, TraceState};
use crate::widgets::expressions::ExpressionEvaluator;

const MAX_CONCURRENT_EVALUATIONS: usize = 4;

/// An expression, and its value in each state.
pub type PinnedRow = (String, Vec<ExpressionValue>);

/// Returns a signal with one `PinnedRow` for each of the route's `pinned_expressions`. A row
/// contains placeholder values until its expression is evaluated.
pub fn track_pinned_rows(
    route_state: RouteState,
    trace_state: TraceState,
) -> RwSignal<Vec<PinnedRow>> {
    let expressions = route_state.select_field(|route| route.pinned_expressions.clone());
    let (rows, evaluator) = (RwSignal::new(Vec::new()), ExpressionEvaluator::default());
    spawn_reactive_task(move || {
        let (expressions, state_count) = (expressions.get(), trace_state.get_frame_count());
        let create_placeholder_row =
            |expression: &String| (expression.clone(), vec![Some(Ok("…".to_owned())); state_count]);
        if !expressions.is_empty() || !rows.read_untracked().is_empty() {
            rows.set(expressions.iter().map(create_placeholder_row).collect());
        }
        trace_state.get_replayed_trace().filter(|_| !expressions.is_empty())?;
        let context = trace_state.get_trace_context()?;
        let evaluate_row = move |(index, expression): (usize, String)| {
            let evaluation = evaluator.evaluate_expression(context.clone(), expression);
            async move {
                let repeat_error =
                    |error: Diagnostic| vec![Some(Err(error.format_message())); state_count];
                let values = evaluation.await.unwrap_or_else(repeat_error);
                rows.write()[index].1 = values;
            }
        };
        let stream = futures::stream::iter(expressions.into_iter().enumerate());
        Some(stream.for_each_concurrent(MAX_CONCURRENT_EVALUATIONS, evaluate_row))
    });
    rows
}

//! Evaluates a TLA+ expression in every state of a trace.
//!
//! An evaluation can take arbitrarily long or overflow the stack, so expressions are evaluated in a
//! separate worker from stepping requests.

use explorer_schema::protocol::{EvaluateExpression, ReplayTrace, TraceContext};
use explorer_schema::trace::ExpressionValue;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use crate::platform::worker_client::WorkerClient;

/// Holds an idle worker between evaluations.
#[derive(Clone, Copy)]
pub struct ExpressionEvaluator(StoredValue<Option<WorkerClient>, LocalStorage>);

impl Default for ExpressionEvaluator {
    fn default() -> ExpressionEvaluator {
        ExpressionEvaluator(StoredValue::new_local(None))
    }
}

impl ExpressionEvaluator {
    /// Evaluates `expression` in every state of the trace of `context`. The future owns the worker,
    /// so dropping the future terminates the evaluation.
    pub async fn evaluate_expression(
        self,
        context: TraceContext,
        expression: String,
    ) -> Result<Vec<ExpressionValue>, Diagnostic> {
        let idle_worker = self.0.try_update_value(Option::take).flatten();
        let worker = idle_worker.map_or_else(WorkerClient::start_worker, Ok)?;
        worker.send_request(ReplayTrace { context }).await?;
        let values = worker.send_request(EvaluateExpression { expression }).await;
        if !worker.has_crashed() {
            self.0.try_set_value(Some(worker));
        }
        values
    }
}

//! Checks one property, including liveness, under one design.

use explorer_schema::model_files::ModelFiles;
use explorer_schema::protocol::{CheckModel, CheckReport, SearchProgress};
use futures::channel::oneshot;
use futures::future::{Either, select};
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;

use crate::platform::worker_client::{WorkerClient, get_memory_budget};
use crate::route::overrides::isolate_property;

pub enum PropertyResult {
    Finished(Box<CheckReport>),
    AtStateLimit,
    Failed(Diagnostic),
}

impl PropertyResult {
    /// Describes the error that prevented a verdict on the property `name`.
    pub fn describe_error(&self, name: &str) -> Option<String> {
        let message = match self {
            PropertyResult::Failed(error) => error.to_string(),
            PropertyResult::Finished(report) => match &report.verdict {
                Verdict::Failed(error) => error.to_string(),
                Verdict::OutOfMemory => "The search reached its memory budget.".to_owned(),
                _ => return None,
            },
            PropertyResult::AtStateLimit => return None,
        };
        Some(format!("{name}: {message}"))
    }
}

/// Checks only the property `name` of `model_files`, ignoring deadlock. Stops when the distinct
/// state count exceeds `max_states`.
pub async fn check_property(
    model_files: &ModelFiles,
    name: &String,
    max_states: u64,
) -> PropertyResult {
    run_check(model_files, name, max_states).await.unwrap_or_else(PropertyResult::Failed)
}

async fn run_check(
    model_files: &ModelFiles,
    name: &String,
    max_states: u64,
) -> Result<PropertyResult, Diagnostic> {
    let config = isolate_property(&model_files.config, name)?;
    let request = CheckModel {
        model_files: ModelFiles { config, ..model_files.clone() },
        memory_budget: get_memory_budget(),
        safety_only: false,
        ignores_deadlock: true,
    };
    let (limit_sender, limit_receiver) = oneshot::channel::<()>();
    let limit_sender = std::cell::Cell::new(Some(limit_sender));
    // Dropping `limit_sender` resolves `limit_receiver`, which ends the `select` below.
    let on_progress = |progress: SearchProgress| {
        if progress.statistics.distinct_count > max_states {
            limit_sender.take();
        }
    };
    let worker = WorkerClient::start_worker()?;
    let response = std::pin::pin!(worker.send_request_with_progress(request, on_progress));
    Ok(match select(response, limit_receiver).await {
        Either::Left((report, _)) => PropertyResult::Finished(Box::new(report?)),
        Either::Right(_) => PropertyResult::AtStateLimit,
    })
}

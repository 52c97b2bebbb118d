//! Sends the worker requests for loading a project: module outlines, trace import and trace replay.

use explorer_schema::protocol::{ImportTraces, OutlineModules, ReplayTrace, TraceContext};
use explorer_schema::trace::TraceSource;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;
use trace_format::readers::ImportedTraces;

use super::Project;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::scenario::file_kind::is_module;
use crate::scenario::loaded_scenario::LoadedScenario;

pub async fn outline_project(
    files: &[SourceFile],
    worker: &WorkerClient,
) -> Result<Project, Diagnostic> {
    let modules = files.iter().filter(|file| is_module(&file.name)).cloned().collect();
    Ok(Project::new(files, worker.send_request(OutlineModules { modules }).await?))
}

/// Parses the traces in `file` with `worker`. Returns an error if `file` contains no trace.
pub async fn import_traces(
    file: SourceFile,
    worker: &WorkerClient,
) -> Result<ImportedTraces, Diagnostic> {
    let name = file.name.clone();
    let ImportedTraces { mut traces, summary } = worker.send_request(ImportTraces { file }).await?;
    traces.iter_mut().for_each(discard_frames);
    match traces.is_empty() {
        true => {
            Err(create_error(&format!("{name} holds no trace. {}", summary.unwrap_or_default())))
        }
        false => Ok(ImportedTraces { traces, summary }),
    }
}

/// Returns the number of states of the provided trace that the spec and config of `scenario` allow.
pub async fn count_replayed_states(scenario: &LoadedScenario, worker: &WorkerClient) -> usize {
    let Some(trace_source @ TraceSource::Trace(_)) = scenario.get_provided_trace() else {
        return 0;
    };
    let context =
        TraceContext { model_files: scenario.model_files.clone(), trace_source, branch: None };
    worker.send_request(ReplayTrace { context }).await.unwrap_or(0)
}

/// Removes the frames embedded in an imported `trace`. Only engine-rendered frames are trusted.
pub fn discard_frames(trace: &mut Trace) {
    (trace.metadata.diverge.frames, trace.metadata.diverge.view_labels) = Default::default();
}

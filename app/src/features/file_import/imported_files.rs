//! Classifies the files of one import as sources or traces, and parses both in a worker.

use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;
use trace_format::readers::ImportedTraces;

use crate::platform::worker_client::WorkerClient;
use crate::scenario::file_kind::{is_source, is_trace};
use crate::scenario::project::Project;
use crate::scenario::project::loader::{import_traces, outline_project, parse_catalogue};
use crate::scenario::project::merge::{assign_paths, is_toolbox_log};

pub struct ImportedFiles {
    pub sources: Vec<SourceFile>,
    /// The module outlines and the configs of `sources`.
    pub project: Project,
    /// The traces parsed from the non-source files, and the first summary or error message.
    pub log: ImportedTraces,
    pub is_directory: bool,
}

impl ImportedFiles {
    /// Partitions `files` into sources and traces, and parses both in `worker`. A trace that does
    /// not parse is an error only if `files` contains no source file.
    pub async fn parse(
        files: Vec<SourceFile>,
        worker: &WorkerClient,
    ) -> Result<ImportedFiles, Diagnostic> {
        let is_directory = files.iter().any(|file| file.name.contains('/'));
        let (sources, mut trace_files): (Vec<SourceFile>, Vec<SourceFile>) =
            assign_paths(files).into_iter().partition(|file| is_source(&file.name));
        trace_files.retain(|file| sources.is_empty() || !is_toolbox_log(&file.name));
        parse_catalogue(&sources, "")?;
        let project = outline_project(&sources, worker).await?;
        let mut log = ImportedTraces { traces: Vec::new(), summary: None };
        for file in trace_files {
            let (path, specs) = (file.name.clone(), project.list_specs());
            let is_unrelated = |trace: &Trace| {
                !specs.is_empty()
                    && !specs.iter().any(|spec| spec.has_variables(&trace.variable_names))
            };
            let summary = match import_traces(file, worker).await {
                Ok(parsed_log) if is_directory && parsed_log.traces.iter().all(is_unrelated) => {
                    Some(format!("{path} has the variables of no spec here. Open it on its own."))
                }
                Ok(parsed_log) => {
                    log.traces.extend(parsed_log.traces);
                    parsed_log.summary
                }
                Err(error) if sources.is_empty() => return Err(error),
                // A directory can contain unrelated files, so `error` is reported only if
                // `is_trace(&path)`.
                Err(error) => is_trace(&path).then(|| error.format_message()),
            };
            log.summary = log.summary.or(summary);
        }
        Ok(ImportedFiles { sources, project, log, is_directory })
    }
}

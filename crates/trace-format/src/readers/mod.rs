//! Reads the traces that other programs write: TLC's logs and JSON dumps, and ITF.

mod itf;
mod log_lines;
mod tlc_error;
mod tlc_json;
mod tlc_listing;
mod tlc_log;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tla_syntax::error::{Error, Result};
use tla_syntax::source::{Diagnostic, SourceFile, SourceMap};

use self::tlc_json::LOSSY_DUMP_WARNING;
use crate::itf::values::check_value_count;
use crate::itf::{Trace, create_trace_error};

const MAX_FILE_BYTES: usize = 256 << 20;
const MAX_VARIABLES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportedTraces {
    pub traces: Vec<Trace>,
    /// The result of a log that has no trace, or a warning about the traces.
    pub summary: Option<String>,
}

/// Reads every trace in `file`. Detects the format from `file.text` and ignores the file extension.
pub fn import_traces(file: &SourceFile) -> Result<ImportedTraces, Diagnostic> {
    let text = file.text.trim_start_matches('\u{feff}');
    let json = strip_code_fence(text);
    let import_result = match text.len() {
        0 => Err(create_trace_error("The file is empty.")),
        size if size > MAX_FILE_BYTES => {
            Err(Error::limit_error("The file is over the limit of 256 MiB."))
        }
        _ if is_json(json) => read_json(json),
        _ => tlc_log::read_log(text),
    };
    import_result
        .map_err(|error| SourceMap::default().create_diagnostic(&add_context(&file.name, error)))
}

/// Returns `text` without the enclosing Markdown code fence, if any.
fn strip_code_fence(text: &str) -> &str {
    let fenced_text =
        text.trim().strip_prefix("```").and_then(|content| content.strip_suffix("```"));
    fenced_text.map_or(text, |content| content.trim_start_matches(char::is_alphabetic))
}

/// Returns whether `text` is in a JSON trace format. A leading `[` is not sufficient, because a log
/// may start with a bracketed timestamp.
fn is_json(text: &str) -> bool {
    text.trim_start_matches(|character: char| character == '[' || character.is_whitespace())
        .starts_with('{')
        || text.trim_start().starts_with("[[")
}

fn read_json(text: &str) -> Result<ImportedTraces> {
    check_value_count(text.matches(',').count())?;
    let json = serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => create_trace_error(format!("The JSON is cut off at line {}.", error.line())),
        false => create_trace_error(format!("Invalid JSON: {error}.")),
    })?;
    let trace = match json {
        Json::Object(fields) if fields.contains_key("states") => itf::read_trace(fields)?,
        other => tlc_json::read_dump(other)?,
    };
    let summary = trace.metadata.diverge.is_lossy.then(|| LOSSY_DUMP_WARNING.to_owned());
    Ok(ImportedTraces { traces: vec![trace], summary })
}

/// Fails unless `values` has an entry for each of `variable_names`.
fn check_variables_present(variable_names: &[String], values: &Map<String, Json>) -> Result<()> {
    match variable_names.iter().find(|name| !values.contains_key(*name)) {
        Some(name) => Err(create_trace_error(format!("There is no value for {name}."))),
        None => Ok(()),
    }
}

fn check_variable_count(count: usize) -> Result<()> {
    match count {
        0 => Err(create_trace_error("The trace has no variables.")),
        1..=MAX_VARIABLES => Ok(()),
        _ => Err(Error::limit_error(format!("The trace has more than {MAX_VARIABLES} variables."))),
    }
}

/// Prefixes the message of `error` with `context`, such as a file name or line number.
fn add_context(context: &str, error: Error) -> Error {
    Error::new(error.kind(), format!("{context}: {}", error.format_message()))
}

/// Creates the error for the JSON value `actual` at `path`, in a file of the format `format_name`.
fn create_format_error(format_name: &str, path: &str, expected: &str, actual: &Json) -> Error {
    let actual = actual.to_string();
    create_trace_error(format!(
        "Invalid {format_name}: expected {expected} at `{path}`, found `{actual:.80}`."
    ))
}

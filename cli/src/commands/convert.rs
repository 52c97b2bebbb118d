//! `diverge convert`: prints a trace file of any supported format as ITF.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use trace_format::readers::import_traces;

use crate::console::{print_error, print_json, print_line, reserve_stdout_for_json};
use crate::exit_code::{OTHER_ERROR, SUCCESS, TRACE_NOT_FOUND, from_diagnostic};
use crate::file_host::read_file;
use crate::output_file::is_standard_stream;

#[derive(clap::Args)]
pub struct ConvertArguments {
    /// A TLC log, a TLC JSON dump, or an ITF file
    #[arg(value_name = "FILE")]
    input_path: PathBuf,
    /// The number of the trace to print, if the log has several
    #[arg(long = "trace", value_name = "N", default_value = "1")]
    trace_number: NonZeroUsize,
}

pub fn run_command(arguments: &ConvertArguments) -> u8 {
    reserve_stdout_for_json();
    convert_trace(arguments).map_or_else(
        |(message, exit_code)| {
            print_error(message);
            exit_code
        },
        |()| SUCCESS,
    )
}

/// Prints trace number `arguments.trace_number` of `arguments.input_path` as ITF. On failure,
/// returns the error message and the exit code.
fn convert_trace(arguments: &ConvertArguments) -> Result<(), (String, u8)> {
    let create_other_error = |message| (message, OTHER_ERROR);
    let path = &arguments.input_path;
    if is_standard_stream(path) {
        let message = format!("The output is redirected to the input file {}.", path.display());
        return Err(create_other_error(message));
    }
    let file =
        read_file(path).map_err(|error| create_other_error(format!("Cannot read {error}")))?;
    let imported_traces = import_traces(&file)
        .map_err(|diagnostic| (diagnostic.to_string(), from_diagnostic(&diagnostic)))?;
    imported_traces.summary.iter().for_each(print_line);
    let (trace_number, trace_count) = (arguments.trace_number.get(), imported_traces.traces.len());
    let trace = imported_traces.traces.get(trace_number - 1).ok_or_else(|| {
        (format!("There is no trace {trace_number}: the file has {trace_count}."), TRACE_NOT_FOUND)
    })?;
    if trace_count > 1 {
        print_line(format_args!(
            "This is trace {trace_number} of {trace_count}. -trace N selects another."
        ));
    }
    print_json(trace).map_err(create_other_error)
}

//! Writes text and JSON to standard output and standard error.

use std::fmt::Display;
use std::io;
use std::io::{BufWriter, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;

static IS_STDOUT_RESERVED: AtomicBool = AtomicBool::new(false);

/// Redirects all later `print_line` output to standard error, so that standard output contains only
/// JSON.
pub fn reserve_stdout_for_json() {
    IS_STDOUT_RESERVED.store(true, Relaxed);
}

/// Writes `text` and a newline to standard output, or to standard error if `IS_STDOUT_RESERVED` is
/// set. Ignores write errors, so that a closed pipe does not change the exit code.
pub fn print_line(text: impl Display) {
    let stream: &mut dyn Write =
        if IS_STDOUT_RESERVED.load(Relaxed) { &mut io::stderr() } else { &mut io::stdout() };
    let mut writer = BufWriter::new(stream);
    writeln!(writer, "{text}").and_then(|()| writer.flush()).ok();
}

pub fn print_error(message: impl Display) {
    print_line(format_args!("Error: {message}"));
}

pub fn print_warning(message: impl Display) {
    print_line(format_args!("Warning: {message}"));
}

/// Prints `value` as one line of JSON on standard output.
pub fn print_json(value: &impl Serialize) -> Result<(), String> {
    let mut writer = BufWriter::new(io::stdout().lock());
    write_json_line(&mut writer, value)
        .and_then(|()| writer.flush())
        .map_err(|error| format!("Cannot write the result: {error}"))
}

pub fn write_json_line(writer: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, value)?;
    writeln!(writer)
}

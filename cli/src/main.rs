//! `diverge`: the command-line interface of the model checker.
//!
//! The module layers, from lowest to highest: `exit_code`, `console`, `file_host`, `output_file` <
//! `summary` < `report`, `progress`, `watchdog` < `commands`, `tlc_flags` < `main`. A module must
//! not import from a higher layer.

mod commands;
mod console;
mod exit_code;
mod file_host;
mod output_file;
mod progress;
mod report;
mod summary;
mod tlc_flags;
mod watchdog;

use std::process::ExitCode;

use checker_core::search::STACK_BYTES;
use clap::Parser;

use self::commands::Command;
use self::console::print_error;
use self::exit_code::{OTHER_ERROR, SUCCESS};
use self::tlc_flags::translate_arguments;

/// A fast TLA+ model checker that answers as TLC does.
///
/// Options take one dash, as TLC's do, or two. The default command is `check`.
#[derive(Parser)]
#[command(name = "diverge", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    ExitCode::from(parse_arguments().map_or_else(std::convert::identity, run_on_large_stack))
}

/// Parses the process arguments into a `Command`. After printing a usage error, the help text or
/// the version, returns `Err` with the exit code.
fn parse_arguments() -> Result<Command, u8> {
    let arguments = translate_arguments(std::env::args_os()).map_err(|message| {
        eprintln!("Error: {message}");
        OTHER_ERROR
    })?;
    Arguments::try_parse_from(arguments).map(|arguments| arguments.command).map_err(|error| {
        error.print().ok();
        if error.use_stderr() { OTHER_ERROR } else { SUCCESS }
    })
}

/// Runs `command` on a new thread, because the main thread's stack is too small for the evaluator's
/// maximum recursion depth.
fn run_on_large_stack(command: Command) -> u8 {
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    match builder.spawn(move || command.run()) {
        Ok(thread) => thread.join().unwrap_or(OTHER_ERROR),
        Err(error) => {
            print_error(format_args!("Cannot start a thread: {error}"));
            OTHER_ERROR
        }
    }
}

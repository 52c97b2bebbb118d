//! The subcommands. Command names, flags and flag values are a stable public interface, so each is
//! declared explicitly instead of being derived from a Rust identifier.

mod check;
mod convert;
mod search;
mod simulate;
mod verify;

use self::check::CheckArguments;
use self::convert::ConvertArguments;
use self::verify::VerifyArguments;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a spec's invariants, and that it cannot deadlock
    #[command(name = "check")]
    Check(Box<CheckArguments>),
    /// Print a trace from TLC, Apalache or Quint as ITF
    #[command(name = "convert")]
    Convert(ConvertArguments),
    /// Check that each scenario in a model directory has the result in its catalogue
    #[command(name = "verify")]
    Verify(VerifyArguments),
}

impl Command {
    /// Runs the subcommand and returns the process exit code.
    pub fn run(&self) -> u8 {
        match self {
            Command::Check(arguments) => check::run_command(arguments),
            Command::Convert(arguments) => convert::run_command(arguments),
            Command::Verify(arguments) => verify::run_command(arguments),
        }
    }
}

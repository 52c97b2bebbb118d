//! Process exit codes. `check` uses the same codes as TLC.

use checker_core::CheckResult;
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;

pub const SUCCESS: u8 = 0;
/// `convert` found no trace with the requested number.
pub const TRACE_NOT_FOUND: u8 = 1;
/// `verify` found a scenario or tour that does not match its catalogue.
pub const VERIFICATION_FAILED: u8 = 1;
const ASSUMPTION_FAILED: u8 = 10;
const DEADLOCK: u8 = 11;
const INVARIANT_VIOLATED: u8 = 12;
const PROPERTY_VIOLATED: u8 = 13;
const ASSERTION_FAILED: u8 = 14;
const EVALUATION_ERROR: u8 = 75;
const INVARIANT_EVALUATION_ERROR: u8 = 76;
const MODULE_ERROR: u8 = 150;
const CONFIG_ERROR: u8 = 151;
/// The memory budget or Ctrl-C stopped the check. TLC uses exit code 152 for a state space that is
/// too large.
pub const NO_VERDICT: u8 = 152;
pub const OTHER_ERROR: u8 = 255;

pub fn from_diagnostic(diagnostic: &Diagnostic) -> u8 {
    match diagnostic.code {
        ErrorKind::Assumption => ASSUMPTION_FAILED,
        ErrorKind::Assert => ASSERTION_FAILED,
        ErrorKind::Evaluation => EVALUATION_ERROR,
        ErrorKind::Invariant => INVARIANT_EVALUATION_ERROR,
        ErrorKind::Module => MODULE_ERROR,
        ErrorKind::Config => CONFIG_ERROR,
        ErrorKind::OutOfMemory => NO_VERDICT,
        ErrorKind::ConfigSyntax
        | ErrorKind::Unsupported
        | ErrorKind::Liveness
        | ErrorKind::Trace => OTHER_ERROR,
    }
}

pub fn from_result(CheckResult { verdict, trace, .. }: &CheckResult) -> u8 {
    match verdict {
        // As in TLC, a finite counterexample of a temporal property counts as a safety violation.
        Verdict::LivenessViolated(_) if trace.loop_start.is_none() => INVARIANT_VIOLATED,
        Verdict::Holds | Verdict::NoInitialState => SUCCESS,
        Verdict::Violated(_) => INVARIANT_VIOLATED,
        Verdict::PropertyViolated(_) | Verdict::LivenessViolated(_) => PROPERTY_VIOLATED,
        Verdict::Deadlock => DEADLOCK,
        Verdict::Failed(diagnostic) => from_diagnostic(diagnostic),
        Verdict::OutOfMemory => NO_VERDICT,
    }
}

//! Formats a [`crate::summary::CheckSummary`]: as TLC's text, as `--json`, and as files and links.

pub mod artifacts;
pub mod json;
pub mod text;

use checker_core::CheckResult;
use trace_format::itf::Trace;
use trace_format::writers::ITF_MEMORY_FACTOR;

/// Converts the counterexample of `check_result` to ITF. Fails if the conversion would exceed
/// `memory_budget`.
fn create_itf(check_result: &CheckResult, memory_budget: u64) -> Result<Trace, String> {
    let size_check = check_result.trace.check_itf_size(memory_budget / ITF_MEMORY_FACTOR);
    size_check.map_err(|error| format!("{error} Use a larger -memory."))?;
    Ok(check_result.to_itf())
}

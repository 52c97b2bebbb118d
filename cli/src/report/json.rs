//! The `--json` report. The JSON keys are a stable public format, so each key is declared
//! explicitly.

use indexmap::IndexMap;
use serde::Serialize;
use trace_format::Verdict;
use trace_format::itf::Trace;

use super::create_itf;
use crate::console::{print_error, print_json};
use crate::exit_code::{OTHER_ERROR, SUCCESS};
use crate::summary::CheckSummary;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(rename = "version")]
    version: u32,
    #[serde(rename = "verdict")]
    verdict: &'static str,
    #[serde(rename = "exit_code")]
    exit_code: u8,
    #[serde(rename = "violated")]
    violated_name: Option<&'a str>,
    #[serde(rename = "violations")]
    violation_counts: &'a IndexMap<String, u64>,
    #[serde(rename = "error")]
    error: Option<String>,
    #[serde(rename = "unchecked")]
    unchecked_properties: &'a [String],
    #[serde(rename = "complete")]
    is_complete: bool,
    #[serde(rename = "generated")]
    generated_count: u64,
    #[serde(rename = "distinct")]
    distinct_count: Option<u64>,
    #[serde(rename = "queued")]
    queued_count: Option<u64>,
    #[serde(rename = "depth")]
    depth: Option<u32>,
    #[serde(rename = "simulation")]
    simulation: Option<JsonSimulation>,
    #[serde(rename = "steps")]
    step_counts: &'a IndexMap<String, u64>,
    #[serde(rename = "never_fired")]
    never_fired_actions: Vec<&'a str>,
    #[serde(rename = "link")]
    link: Option<&'a str>,
    #[serde(rename = "trace")]
    trace: Option<Trace>,
    #[serde(rename = "no_initial_state")]
    has_no_initial_state: bool,
    #[serde(rename = "vacuous")]
    vacuous_properties: Vec<&'a str>,
    #[serde(rename = "unreduced")]
    unreduced_state_count: Option<u64>,
    #[serde(rename = "stale_translations")]
    stale_translations: &'a [String],
}

#[derive(Serialize)]
struct JsonSimulation {
    #[serde(rename = "runs")]
    trace_count: u64,
    /// The seed as a decimal string, because JavaScript numbers lose the low bits of a 64-bit
    /// integer.
    #[serde(rename = "seed")]
    seed: String,
}

/// Prints `summary` as JSON and returns the process exit code. Omits a trace whose ITF encoding
/// would exceed `memory_budget`.
pub fn print_report(summary: &CheckSummary, memory_budget: u64) -> u8 {
    let mut report = create_report(summary);
    match summary.get_counterexample().map(|check_result| create_itf(check_result, memory_budget)) {
        Some(Ok(trace)) => report.trace = Some(trace),
        Some(Err(message)) => {
            print_error(format_args!("--json omits the trace. {message}"));
            report.error.get_or_insert(message);
        }
        None => {}
    }
    let result = print_json(&report).inspect_err(|message| print_error(message));
    match (summary.exit_code, result) {
        (SUCCESS, Err(_)) => OTHER_ERROR,
        (exit_code, _) => exit_code,
    }
}

fn create_report(summary: &CheckSummary) -> JsonReport<'_> {
    let failure = summary.first_failure.as_ref().map(|check_result| &check_result.verdict);
    let (verdict, violated_name, evaluation_error) = match failure {
        Some(
            Verdict::Violated(name)
            | Verdict::PropertyViolated(name)
            | Verdict::LivenessViolated(name),
        ) => ("violated", Some(name.as_str()), None),
        Some(Verdict::Deadlock) => ("deadlock", None, None),
        Some(Verdict::Failed(diagnostic)) => ("error", None, Some(diagnostic.to_string())),
        _ if summary.has_no_initial_state => ("none", None, None),
        _ if summary.is_complete => ("holds", None, None),
        _ if summary.error.is_some() && summary.stop_reason.is_none() => ("error", None, None),
        _ => ("none", None, None),
    };
    let search_statistics = summary.simulation.is_none().then_some(&summary.statistics);
    JsonReport {
        version: FORMAT_VERSION,
        verdict,
        exit_code: summary.exit_code,
        violated_name,
        violation_counts: &summary.violation_counts,
        error: evaluation_error.or_else(|| summary.error.clone()),
        unchecked_properties: &summary.unchecked_properties,
        is_complete: summary.is_complete,
        has_no_initial_state: summary.has_no_initial_state,
        generated_count: summary.statistics.generated_count,
        distinct_count: search_statistics.map(|statistics| statistics.distinct_count),
        queued_count: search_statistics.map(|statistics| statistics.queued_count),
        depth: search_statistics.map(|statistics| statistics.depth),
        simulation: summary.simulation.map(|simulation| JsonSimulation {
            trace_count: simulation.trace_count,
            seed: simulation.seed.to_string(),
        }),
        step_counts: &summary.step_counts,
        never_fired_actions: summary.get_never_fired_actions(),
        link: summary.link.as_deref(),
        trace: None,
        stale_translations: &summary.stale_translations,
        vacuous_properties: summary
            .liveness
            .vacuous_properties
            .iter()
            .map(|(name, _)| name.as_str())
            .collect(),
        unreduced_state_count: summary.liveness.unreduced_state_count,
    }
}

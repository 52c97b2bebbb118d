//! Describes the check status and the displayed trace, for the heading and the exports.

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::protocol::{CheckReport, SearchProgress};
use explorer_schema::trace::TraceSource;
use leptos::prelude::*;
use trace_format::Verdict;
use trace_format::itf::{ReportedVerdict, Trace};

use crate::components::format::{format_duration, format_number, format_state_count};
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::{
    Claim, ClaimDescription, LASSO_REPLAY_SCOPE, describe_check_report, describe_liveness_trace,
    describe_search, list_liveness_caveats, list_violation_caveats,
};
use crate::state::{CheckState, CheckStatus, RouteState, TraceOrigin, TraceState};

const RECORDED_PROVENANCE: &str = "recorded earlier";

pub struct VerdictSummary {
    pub class: &'static str,
    pub headline: String,
    /// The name of the violated invariant or property, if the name differs from the title.
    pub violated_name: Option<String>,
    /// The caveats of the verdict, each without a final period.
    pub caveats: Vec<String>,
    /// The origin of the verdict, such as "recorded earlier", or an empty string.
    pub provenance: String,
}

impl VerdictSummary {
    fn new(
        ClaimDescription { class, headline, .. }: ClaimDescription,
        provenance: String,
    ) -> VerdictSummary {
        VerdictSummary { class, headline, violated_name: None, caveats: Vec::new(), provenance }
    }
}

/// Summarizes `check_state.status` for `scenario`. Until the check has finished, uses the verdict
/// of the recorded trace, if there is one.
pub fn summarize_verdict(
    trace_state: TraceState,
    check_state: CheckState,
    scenario: &LoadedScenario,
) -> VerdictSummary {
    let summarize_status = |class, text| {
        VerdictSummary::new(ClaimDescription::without_claim(class, text), String::new())
    };
    let recorded_summary = match (trace_state.origin.get(), trace_state.source.get().as_deref()) {
        (TraceOrigin::Recorded, Some(TraceSource::Trace(trace))) => {
            summarize_recording(scenario, trace)
        }
        _ => None,
    };
    match (check_state.status.get(), recorded_summary) {
        _ if scenario.source.is_unchecked => {
            summarize_status("warn", "Unchecked: there is no spec to replay it on")
        }
        (CheckStatus::Done(report), Some(summary)) if report.verdict == Verdict::OutOfMemory => {
            summary
        }
        (CheckStatus::Done(report), _) => {
            let mut summary = summarize_report(scenario, &report);
            let has_added_fairness = !scenario.selection.added_fairness.is_empty();
            summary.caveats.splice(..0, list_liveness_caveats(&report, has_added_fairness));
            if report.unchecked_properties.is_empty() {
                summary.headline += &format_added_fairness(scenario);
            }
            summary
        }
        (_, Some(summary)) => summary,
        (CheckStatus::Stopped(statistics, _), _) => {
            let statement = describe_search(scenario, Claim::Incomplete, statistics.distinct_count);
            VerdictSummary::new(statement, String::new())
        }
        (CheckStatus::Running(_), _) => summarize_status("plain", "Checking: no verdict yet"),
        (CheckStatus::NotStarted(_), _) => summarize_status("plain", "Not checked here"),
    }
}

/// Formats `scenario.selection.added_fairness` as a headline suffix, which is empty if there are no
/// conditions.
pub fn format_added_fairness(scenario: &LoadedScenario) -> String {
    match scenario.selection.added_fairness.join(", ") {
        conditions if conditions.is_empty() => conditions,
        conditions => format!(", with the added fairness {conditions}"),
    }
}

fn summarize_recording(scenario: &LoadedScenario, trace: &Trace) -> Option<VerdictSummary> {
    let metadata = &trace.metadata.diverge;
    let name = metadata.violated_name.as_ref()?;
    if metadata.verdict != Some(ReportedVerdict::Liveness) {
        return Some(summarize_safety_violation(scenario, name, RECORDED_PROVENANCE));
    }
    let mut summary = summarize_violation(scenario, name, RECORDED_PROVENANCE.to_owned());
    summary.caveats.insert(0, describe_liveness_trace(trace));
    Some(summary)
}

fn summarize_report(scenario: &LoadedScenario, report: &CheckReport) -> VerdictSummary {
    let state_count_text = format_state_count(report.progress.statistics.distinct_count);
    let duration = format_duration(report.progress.elapsed_seconds);
    let local_provenance = format!("found in this tab, among {state_count_text} in {duration}");
    let provenance = match &report.verdict {
        Verdict::Violated(name) | Verdict::PropertyViolated(name) => {
            return summarize_safety_violation(scenario, name, &local_provenance);
        }
        // A lasso is not necessarily the shortest counterexample, so the provenance omits
        // "shortest".
        Verdict::LivenessViolated(name) => {
            return summarize_violation(scenario, name, local_provenance);
        }
        Verdict::Holds | Verdict::NoInitialState => format!("checked in this tab in {duration}"),
        Verdict::Deadlock => format!("shortest run to it · {local_provenance}"),
        Verdict::Failed(_) | Verdict::OutOfMemory => String::new(),
    };
    VerdictSummary::new(describe_check_report(scenario, report), provenance)
}

fn summarize_safety_violation(
    scenario: &LoadedScenario,
    name: &str,
    provenance: &str,
) -> VerdictSummary {
    let is_probe = scenario.describe_invariant(name).violation == ViolationKind::Success;
    let trace_noun = if is_probe { "way there" } else { "counterexample" };
    summarize_violation(scenario, name, format!("shortest {trace_noun} · {provenance}"))
}

fn summarize_violation(
    scenario: &LoadedScenario,
    name: &str,
    provenance: String,
) -> VerdictSummary {
    let invariant = scenario.describe_invariant(name);
    let ClaimDescription { class, headline, .. } =
        describe_search(scenario, Claim::Violated(&invariant), 0);
    VerdictSummary {
        class,
        headline,
        violated_name: (invariant.title != name).then(|| name.to_owned()),
        caveats: list_violation_caveats(scenario, name),
        provenance,
    }
}

/// Describes the origin of the displayed trace. Returns `None` if no trace is displayed, or if the
/// trace is the counterexample of the verdict.
pub fn describe_displayed_trace(
    route_state: RouteState,
    trace_state: TraceState,
    check_state: CheckState,
    scenario: &LoadedScenario,
) -> Option<String> {
    let prefix_length =
        route_state.current_route.read().branch.as_ref().map(|branch| branch.prefix_length);
    let description = match (prefix_length, trace_state.origin.get()) {
        (Some(0), _) => "a run from another start".to_owned(),
        (Some(step), _) => format!("your own detour, from step {step}"),
        _ if trace_state.get_frame_count() == 0 => return None,
        (_, TraceOrigin::Example) => "an example run".to_owned(),
        (_, TraceOrigin::Tour) => "a run from the tour".to_owned(),
        (_, TraceOrigin::UserProvided) if scenario.source.is_unchecked => {
            return scenario.source.trace.as_ref()?.describe_ending();
        }
        (_, TraceOrigin::UserProvided)
            if trace_state.with_trace(|trace| trace.truncation_error.is_some())? =>
        {
            "an earlier run, as far as this spec allows it".to_owned()
        }
        (_, TraceOrigin::UserProvided) => {
            // A violation that the trace reports for another spec would contradict `Holds`.
            let is_verified = check_state.status.read().get_verdict() == Some(&Verdict::Holds);
            let trace = scenario.source.trace.as_ref().filter(|_| !is_verified);
            let ending_description =
                trace.and_then(|trace| trace.describe_ending()).unwrap_or_default();
            let has_loop = trace_state.with_trace(|trace| trace.trace_loop.is_some())?;
            let sentences = [
                "a given run, replayed on the spec.",
                &ending_description,
                if has_loop { LASSO_REPLAY_SCOPE } else { "" },
            ];
            Vec::from_iter(sentences.into_iter().filter(|sentence| !sentence.is_empty())).join(" ")
        }
        (_, TraceOrigin::Recorded | TraceOrigin::LocalCheck) => return None,
    };
    Some(format!("shown below: {description}"))
}

pub fn format_progress(SearchProgress { statistics, elapsed_seconds }: SearchProgress) -> String {
    let state_count_text = format_state_count(statistics.distinct_count);
    let rate =
        format_number((statistics.distinct_count as f64 / elapsed_seconds.max(0.001)) as u64);
    let megabytes = format_number(statistics.memory_bytes / 1_000_000);
    format!("{state_count_text} · depth {} · {rate}/s · {megabytes} MB", statistics.depth)
}

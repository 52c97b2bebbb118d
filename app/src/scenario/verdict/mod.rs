//! Formats every verdict and claim with its scope. The page, the player and the exports all call
//! [`describe_claim`], so that no output reports more than was checked.

use explorer_schema::catalogue::{Invariant, ViolationKind};
use explorer_schema::protocol::CheckReport;
use explorer_schema::trace::TraceLoop;
use trace_format::Verdict;
use trace_format::itf::Trace;

use super::loaded_scenario::LoadedScenario;
use crate::components::format::{format_count, format_state_count};

/// The caveat of a lasso that was replayed, but not found by a check.
pub const LASSO_REPLAY_SCOPE: &str =
    "Replay checks its steps, not its fairness or any liveness property.";

/// The result of a search or an evaluation.
#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    /// The given invariant or property is false. For a probe, the target state was reached.
    Violated(&'a Invariant),
    /// No invariant or property in the slice is false. The slice contains all checked formulas.
    NotViolated(&'a [Invariant]),
    /// No violation was found, but the named liveness properties hold only vacuously.
    Vacuous(&'a [String]),
    Deadlock,
    /// The spec could not be evaluated.
    Error,
    /// The search was cancelled, or reached a limit.
    Incomplete,
}

/// The states that a [`Claim`] covers. `unchecked_properties` names the properties whose liveness
/// check was skipped.
#[derive(Clone, Copy, Debug)]
pub enum ClaimScope<'a> {
    /// The displayed state.
    State,
    /// Every state that is reachable from the displayed state.
    FromState { state_count: u64, unchecked_properties: &'a [String] },
    /// Every schedule of one sequence of taps.
    Taps { state_count: u64, unchecked_properties: &'a [String] },
    /// Every reachable state, within the config's bounds.
    Bounds { state_count: u64, checks_deadlock: bool, unchecked_properties: &'a [String] },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClaimDescription {
    /// The CSS class: `good`, `warn`, `bad` or `plain`.
    pub class: &'static str,
    /// A symbol and a short text, for a row or cell whose headers name the invariant and the
    /// bounds.
    pub label: String,
    /// `label` with the invariant and the scope, and no final period, for use outside a table.
    pub headline: String,
}

impl ClaimDescription {
    /// Creates a description whose `headline` is `label` followed by `suffix`.
    fn new(class: &'static str, label: &str, suffix: &str) -> ClaimDescription {
        ClaimDescription { class, label: label.to_owned(), headline: format!("{label}{suffix}") }
    }

    /// Creates the description of a check that has not produced a [`Claim`].
    pub fn without_claim(class: &'static str, headline: &str) -> ClaimDescription {
        ClaimDescription::new(class, headline, "")
    }
}

impl ClaimScope<'_> {
    fn get_state_count(self) -> u64 {
        match self {
            ClaimScope::State => 1,
            ClaimScope::FromState { state_count, .. }
            | ClaimScope::Taps { state_count, .. }
            | ClaimScope::Bounds { state_count, .. } => state_count,
        }
    }

    /// Formats the scope as a phrase that follows a claim, such as "in this state".
    fn format_extent(self) -> String {
        let state_count_text = format_state_count(self.get_state_count());
        match self {
            ClaimScope::State => "in this state".to_owned(),
            ClaimScope::FromState { .. } => {
                format!("in the {state_count_text} reachable from here")
            }
            ClaimScope::Taps { .. } => format!("in any schedule of these taps, {state_count_text}"),
            ClaimScope::Bounds { .. } => format!("in {state_count_text}, within these bounds"),
        }
    }
}

pub fn describe_claim(claim: Claim, scope: ClaimScope) -> ClaimDescription {
    match claim {
        Claim::Violated(invariant) => describe_violation(invariant, scope),
        Claim::NotViolated(invariants) => describe_no_violation(invariants, scope),
        Claim::Vacuous(names) => {
            let suffix = format!(": {}. No violation {}", names.join(", "), scope.format_extent());
            ClaimDescription::new("warn", "! Holds vacuously", &suffix)
        }
        Claim::Deadlock => ClaimDescription::new("bad", "✕ Deadlock", ""),
        Claim::Error => ClaimDescription::new("bad", "Error: no verdict", ""),
        Claim::Incomplete if matches!(scope, ClaimScope::State) => {
            ClaimDescription::new("plain", "? Cannot be evaluated", " in this state")
        }
        Claim::Incomplete => ClaimDescription {
            class: "warn",
            label: "No verdict".to_owned(),
            headline: format!(
                "Stopped at {}: no verdict",
                format_state_count(scope.get_state_count())
            ),
        },
    }
}

/// Returns the CSS class, sign and label for `kind`. A probe's violation is styled as a success.
pub fn get_violation_style(kind: ViolationKind) -> (&'static str, &'static str, &'static str) {
    match kind {
        ViolationKind::Bug => ("bad", "✕", "Violated"),
        ViolationKind::Success => ("good", "✓", "Reached"),
        ViolationKind::Expected => ("warn", "!", "Violated, as expected"),
    }
}

fn describe_violation(invariant: &Invariant, scope: ClaimScope) -> ClaimDescription {
    let (class, sign, kind_label) = get_violation_style(invariant.violation);
    let (label, title) = (format!("{sign} {kind_label}"), &invariant.title);
    let verb = if invariant.violation == ViolationKind::Success { "shows" } else { "breaks" };
    let headline = match scope {
        ClaimScope::State => format!("{sign} This state {verb} “{title}”"),
        _ => format!("{label}: {title}"),
    };
    ClaimDescription { class, label, headline }
}

fn describe_no_violation(invariants: &[Invariant], scope: ClaimScope) -> ClaimDescription {
    let (extent, state_count_text) =
        (scope.format_extent(), format_state_count(scope.get_state_count()));
    let probe = invariants.iter().find(|invariant| invariant.violation == ViolationKind::Success);
    let unchecked_suffix = match scope {
        ClaimScope::FromState { unchecked_properties: names @ [_, ..], .. }
        | ClaimScope::Taps { unchecked_properties: names @ [_, ..], .. }
        | ClaimScope::Bounds { unchecked_properties: names @ [_, ..], .. } => {
            format!(". Not checked: {}", names.join(", "))
        }
        _ => String::new(),
    };
    match (scope, probe) {
        _ if scope.get_state_count() == 0 => {
            ClaimDescription::new("warn", "! No initial state", ", so nothing was checked")
        }
        (ClaimScope::Bounds { checks_deadlock: true, .. }, _) if invariants.is_empty() => {
            let suffix = format!(". No deadlock {extent}{unchecked_suffix}");
            ClaimDescription::new("warn", "! No invariant was checked", &suffix)
        }
        _ if invariants.is_empty() => ClaimDescription::new(
            "warn",
            "! No invariant was checked",
            &format!(" {extent}{unchecked_suffix}"),
        ),
        (ClaimScope::State, Some(_)) => {
            ClaimDescription::new("plain", "Not reached in this state", "")
        }
        (ClaimScope::State, None) => ClaimDescription::new("plain", "True in this state", ""),
        (_, Some(probe)) => {
            let suffix = format!(": “{}”, {extent}{unchecked_suffix}", probe.title);
            ClaimDescription::new("warn", "! Never reached", &suffix)
        }
        (ClaimScope::Bounds { .. }, None) => {
            let (class, label) = if unchecked_suffix.is_empty() {
                ("good", "✓ Holds")
            } else {
                ("warn", "✓ Safety holds")
            };
            ClaimDescription::new(
                class,
                label,
                &format!(", {state_count_text}, within these bounds{unchecked_suffix}"),
            )
        }
        (ClaimScope::FromState { .. } | ClaimScope::Taps { .. }, None) => {
            let suffix = format!(" of {} {extent}{unchecked_suffix}", format_titles(invariants));
            let class = if unchecked_suffix.is_empty() { "good" } else { "warn" };
            ClaimDescription::new(class, "✓ No violation", &suffix)
        }
    }
}

/// Formats the quoted titles of `invariants`, or only the count if `invariants.len() > 3`.
fn format_titles(invariants: &[Invariant]) -> String {
    if invariants.len() > 3 {
        return format!("the {} checked invariants", invariants.len());
    }
    let titles = invariants.iter().map(|invariant| format!("“{}”", invariant.title));
    titles.collect::<Vec<_>>().join(" or ")
}

/// Returns the invariants and properties in the config of `scenario`, excluding
/// `unchecked_properties`.
pub fn list_checked_invariants(
    scenario: &LoadedScenario,
    unchecked_properties: &[String],
) -> Vec<Invariant> {
    let names =
        scenario.config_entries.invariants.iter().chain(&scenario.config_entries.properties);
    let checked_names = names.filter(|name| !unchecked_properties.contains(name));
    checked_names.map(|name| scenario.describe_invariant(name)).collect()
}

/// Describes `claim` for a search of `scenario` that has visited `state_count` states.
pub fn describe_search(
    scenario: &LoadedScenario,
    claim: Claim,
    state_count: u64,
) -> ClaimDescription {
    describe_claim(claim, create_bounds_scope(scenario, state_count, &[]))
}

/// Describes the verdict in `report`, the result of a finished check of `scenario`.
pub fn describe_check_report(scenario: &LoadedScenario, report: &CheckReport) -> ClaimDescription {
    let scope = create_bounds_scope(
        scenario,
        report.progress.statistics.distinct_count,
        &report.unchecked_properties,
    );
    let format_claim = |claim: Claim| describe_claim(claim, scope);
    match &report.verdict {
        Verdict::Violated(name)
        | Verdict::PropertyViolated(name)
        | Verdict::LivenessViolated(name) => {
            format_claim(Claim::Violated(&scenario.describe_invariant(name)))
        }
        Verdict::Holds if !report.vacuous_properties.is_empty() => {
            format_claim(Claim::Vacuous(&report.vacuous_properties))
        }
        Verdict::Holds | Verdict::NoInitialState => format_claim(Claim::NotViolated(
            &list_checked_invariants(scenario, &report.unchecked_properties),
        )),
        Verdict::Deadlock => format_claim(Claim::Deadlock),
        Verdict::Failed(_) => format_claim(Claim::Error),
        Verdict::OutOfMemory => format_claim(Claim::Incomplete),
    }
}

fn create_bounds_scope<'a>(
    scenario: &LoadedScenario,
    state_count: u64,
    unchecked_properties: &'a [String],
) -> ClaimScope<'a> {
    let checks_deadlock = scenario.config_entries.checks_deadlock;
    ClaimScope::Bounds { state_count, checks_deadlock, unchecked_properties }
}

/// Returns the caveats for a violation of the invariant `name`: the catalogue status, and, unless
/// the kind is `Bug`, a notice that the other invariants of `scenario` have no verdict.
pub fn list_violation_caveats(scenario: &LoadedScenario, name: &str) -> Vec<String> {
    let invariant = scenario.describe_invariant(name);
    let has_other_invariants = list_checked_invariants(scenario, &[]).len() > 1;
    let has_status = invariant.violation != ViolationKind::Success && !invariant.status.is_empty();
    let status_caveat = has_status.then(|| format!("Promise: {}", invariant.status));
    let coverage_caveat = (has_other_invariants && invariant.violation != ViolationKind::Bug)
        .then(|| "The search ends there: no verdict on the other invariants".to_owned());
    status_caveat.into_iter().chain(coverage_caveat).collect()
}

/// The caveats on the liveness part of `report`, each without a final period.
pub fn list_liveness_caveats(report: &CheckReport, has_added_fairness: bool) -> Vec<String> {
    let mut caveats = Vec::new();
    match &report.verdict {
        Verdict::LivenessViolated(_) => caveats.push(describe_liveness_trace(&report.trace)),
        Verdict::Holds if !report.liveness_properties.is_empty() => caveats.push(format!(
            "Liveness checked, assuming the spec's fairness{}: {}",
            if has_added_fairness { " and yours" } else { "" },
            report.liveness_properties.join(", ")
        )),
        _ => {}
    }
    for sentence in &report.liveness_caveats {
        caveats.push(sentence.strip_suffix('.').unwrap_or(sentence).to_owned());
    }
    caveats
}

/// Describes the prefix length and the loop of `trace`, which is a liveness counterexample.
pub fn describe_liveness_trace(trace: &Trace) -> String {
    let state_count = trace.states.len();
    let (prefix_length, ending) = match TraceLoop::from_trace(trace) {
        Some(TraceLoop::Cycle { start_index }) => {
            (start_index + 1, format!("then a loop of {}", state_count.saturating_sub(start_index)))
        }
        Some(TraceLoop::Stuttering) => (state_count, "then stops for ever".to_owned()),
        None => (state_count, "then violated whatever follows".to_owned()),
    };
    format!("Counterexample: {}, {ending}", format_count(prefix_length as u64, "step"))
}

#[cfg(test)]
mod tests;

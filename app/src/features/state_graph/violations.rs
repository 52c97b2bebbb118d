//! The graph markers for each violation kind: bug, expected failure and probe.

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::graph::{GraphTarget, StateSummary};
use leptos::prelude::*;

use super::node_card::render_legend_entry;
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::{
    Claim, describe_search, get_violation_style, list_checked_invariants,
};
use crate::stage::style::{VIOLATION_KINDS_BY_SEVERITY, find_most_severe_violation_kind};

/// The violations of the most severe kind in a [`StateSummary`].
pub struct ViolationSummary {
    pub kind: ViolationKind,
    pub count: u32,
    pub first_target: GraphTarget,
}

pub fn summarize_violations(
    scenario: &LoadedScenario,
    summary: &StateSummary,
) -> Option<ViolationSummary> {
    let names = summary.violations.iter().flat_map(|violation| &violation.names);
    let kind = find_most_severe_violation_kind(scenario, names)?;
    let highest_severity_violations: Vec<_> = (summary.violations.iter())
        .filter(|violation| {
            find_most_severe_violation_kind(scenario, &violation.names) == Some(kind)
        })
        .collect();
    let count = highest_severity_violations.iter().map(|violation| violation.count).sum();
    Some(ViolationSummary {
        kind,
        count,
        first_target: highest_severity_violations.first()?.first.clone(),
    })
}

/// Returns a headline such as "✕ Violated: We always agree" for each invariant in `names`.
pub fn describe_violations(scenario: &LoadedScenario, names: &[String]) -> Vec<String> {
    let describe_violation = |name: &String| {
        let invariant = scenario.describe_invariant(name);
        describe_search(scenario, Claim::Violated(&invariant), 0).headline
    };
    names.iter().map(describe_violation).collect()
}

/// Returns the names of the invariants and properties of `scenario` with `ViolationKind::Success`.
pub fn list_probes(scenario: &LoadedScenario) -> Vec<String> {
    let names =
        scenario.config_entries.invariants.iter().chain(&scenario.config_entries.properties);
    names
        .filter(|name| scenario.describe_invariant(name).violation == ViolationKind::Success)
        .cloned()
        .collect()
}

/// Renders a legend entry for each `ViolationKind` among the checked invariants of `scenario`.
pub fn render_violation_keys(scenario: &LoadedScenario, shape_class: &str) -> AnyView {
    let checked_invariants = list_checked_invariants(scenario, &[]);
    let render_entry = |kind: ViolationKind| {
        let (class, sign, kind_label) = get_violation_style(kind);
        let is_checked = checked_invariants.iter().any(|invariant| invariant.violation == kind);
        is_checked.then(|| {
            render_legend_entry(
                &format!("{class} {shape_class}"),
                format!("{sign} {}", kind_label.to_lowercase()),
            )
        })
    };
    VIOLATION_KINDS_BY_SEVERITY.map(render_entry).into_any()
}

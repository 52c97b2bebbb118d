//! Maps changes, consistency statuses and violations to CSS classes, symbols and phrases.

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::frame::ConsistencyStatus;
use explorer_schema::screen::{Change, Phrase, ViewLabels};
use explorer_schema::text::Text;
use explorer_schema::trace::RenderedTrace;

use super::lasso::has_permanent_disagreement;
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::get_violation_style;

pub fn get_change_class(change: Change) -> &'static str {
    match change {
        Change::Same => "",
        Change::Added => "added",
        Change::Changed => "changed",
        Change::Removed => "removed",
    }
}

/// Returns the CSS class of `status`, and a symbol that identifies `status` without color.
pub fn get_consistency_style(status: ConsistencyStatus) -> (&'static str, &'static str) {
    match status {
        ConsistencyStatus::Consistent => ("good", "="),
        ConsistencyStatus::Recoverable => ("warn", "≠"),
        ConsistencyStatus::Unrecoverable => ("bad", "≠"),
        ConsistencyStatus::Unknown => ("plain", "?"),
    }
}

pub const VIOLATION_KINDS_BY_SEVERITY: [ViolationKind; 3] =
    [ViolationKind::Bug, ViolationKind::Expected, ViolationKind::Success];

/// Returns the most severe kind among the violations of the invariants `names`.
pub fn find_most_severe_violation_kind<'a>(
    scenario: &LoadedScenario,
    names: impl IntoIterator<Item = &'a String>,
) -> Option<ViolationKind> {
    let kinds: Vec<_> =
        names.into_iter().map(|name| scenario.describe_invariant(name).violation).collect();
    VIOLATION_KINDS_BY_SEVERITY.into_iter().find(|kind| kinds.contains(kind))
}

/// Returns the CSS class and symbol of the most severe of `violations`, or the class of `status` if
/// `violations` is empty.
pub fn get_state_style<'a>(
    scenario: &LoadedScenario,
    status: ConsistencyStatus,
    violations: impl IntoIterator<Item = &'a String>,
) -> (&'static str, &'static str) {
    find_most_severe_violation_kind(scenario, violations).map_or(
        (get_consistency_style(status).0, ""),
        |kind| {
            let (class, sign, _) = get_violation_style(kind);
            (class, sign)
        },
    )
}

/// Returns the status and the phrase to display for the frame at `index`. `Recoverable` becomes
/// `Unrecoverable` if the frame is in a loop of `trace` whose frames all have a disagreement.
pub fn describe_consistency(trace: &RenderedTrace, index: usize) -> (ConsistencyStatus, Phrase) {
    let status = trace.frames[index].consistency;
    if status != ConsistencyStatus::Recoverable || !has_permanent_disagreement(trace, index) {
        return (status, get_consistency_phrase(&trace.view_labels, status));
    }
    let phrase = Phrase {
        short_label: Text("never heals".into()),
        headline: trace.view_labels.unrecoverable.headline.clone(),
        note: Text("Other steps could mend it, but this run never takes them.".into()),
        ..Phrase::default()
    };
    (ConsistencyStatus::Unrecoverable, phrase)
}

pub fn get_consistency_phrase(view_labels: &ViewLabels, status: ConsistencyStatus) -> Phrase {
    let create_text = |text: &str| Text(text.to_owned());
    match status {
        ConsistencyStatus::Consistent => view_labels.consistent.clone(),
        ConsistencyStatus::Recoverable => view_labels.recoverable.clone(),
        ConsistencyStatus::Unrecoverable => view_labels.unrecoverable.clone(),
        ConsistencyStatus::Unknown => Phrase {
            short_label: create_text("unknown"),
            headline: create_text("There is a disagreement"),
            note: create_text("Whether it can heal is unknown: there are too many ways to go on."),
            ..Phrase::default()
        },
    }
}

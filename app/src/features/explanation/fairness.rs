//! Renders the status of each fairness condition on a lasso's loop, and suggests additional
//! conditions that exclude the loop.

use explorer_schema::explanation::{FairnessSuggestion, LassoExplanation};
use explorer_schema::screen::StepKind;
use leptos::prelude::*;
use trace_format::lasso_explanation::{FairnessEntry, FairnessStatus};

use crate::components::elements::{render_button, render_chip, render_code, render_paragraph};
use crate::scenario::LoadedScenario;
use crate::state::{HistoryMode, RouteState, TraceState};
use crate::widgets::navigation::{format_step_name, render_step_link};

/// The maximum numbers of fairness entries and suggestions shown outside the collapsed list.
const MAX_VISIBLE_ENTRIES: usize = 5;
const MAX_VISIBLE_SUGGESTIONS: usize = 2;

pub struct FairnessSection<'a> {
    pub route_state: RouteState,
    pub trace_state: TraceState,
    pub scenario: &'a LoadedScenario,
    pub is_stuttering: bool,
}

impl FairnessSection<'_> {
    pub fn render_section(&self, explanation: &LassoExplanation) -> AnyView {
        let subject = if self.is_stuttering { "stopping here" } else { "the loop" };
        let title = match explanation.is_fair {
            Some(true) => format!("Why {subject} is fair"),
            Some(false) => format!("Why {subject} is not fair"),
            None => format!("Whether {subject} is fair cannot be evaluated"),
        };
        let unfairness_notice = (explanation.is_fair == Some(false)).then(|| {
            render_paragraph(
                "notice",
                "The spec's fairness excludes this run, so it is not a counterexample.",
            )
        });
        let violated_assumptions = explanation.violated_assumptions.iter().map(|text| {
            view! { <p>"The spec assumes " {render_code(text)} ", which is false on this run."</p> }
        });
        view! {
            <h2>{title}</h2>
            {unfairness_notice}
            {violated_assumptions.collect_view()}
            {render_paragraph("legend", describe_fairness_kinds(&explanation.fairness_entries))}
            {render_entries(explanation)}
            {self.render_suggestions(&explanation.suggestions)}
        }
        .into_any()
    }

    fn render_suggestions(&self, suggestions: &[FairnessSuggestion]) -> AnyView {
        let system_count =
            suggestions.partition_point(|suggestion| suggestion.step_kind == StepKind::System);
        // If `weak_count > 0`, only the suggestions that strengthen a weak fairness condition are
        // visible, because the other suggestions often name subactions of the same action.
        let weak_count =
            suggestions.partition_point(|suggestion| suggestion.weak_condition.is_some());
        let visible_count =
            if weak_count > 0 { weak_count } else { system_count }.min(MAX_VISIBLE_SUGGESTIONS);
        let note = (system_count == 0 && !suggestions.is_empty()).then(|| {
            render_paragraph(
                "",
                "No system action lacks fairness here. Only taps or faults are never taken, and nobody owes those.",
            )
        });
        let items =
            suggestions.iter().map(|suggestion| self.render_suggestion(suggestion)).collect();
        let summary = if system_count == 0 {
            "Assume that one happens anyway"
        } else {
            "Other conditions that exclude it"
        };
        (note, render_collapsible_list(items, visible_count, summary)).into_any()
    }

    fn render_suggestion(&self, suggestion: &FairnessSuggestion) -> AnyView {
        let FairnessSuggestion { condition, action_label, weak_condition, .. } = suggestion;
        let title = match (weak_condition, suggestion.step_kind) {
            (Some(_), _) => "Strong fairness would exclude this loop",
            (None, StepKind::System) => "Fairness is missing for this action",
            (None, StepKind::Tap) => "A tap that nobody owes",
            (None, StepKind::Fault | StepKind::FaultyTap) => "A fault that nobody owes",
        };
        let step_link = render_step_link(self.trace_state, suggestion.enabled_index);
        let description = match (self.is_stuttering, suggestion.is_strong) {
            (true, _) => (" is enabled at ", step_link, ", where the run just stops.").into_any(),
            (false, true) => {
                (" is enabled at ", step_link, " on every pass, and is never taken.").into_any()
            }
            (false, false) => {
                " is enabled at every step of the loop, and is never taken.".into_any()
            }
        };
        let current_selection = &self.scenario.selection;
        let mut selection = current_selection
            .with_config(&current_selection.config, current_selection.design.as_deref());
        selection.is_safety_only = false;
        selection.added_fairness.retain(|other| Some(other) != weak_condition.as_ref());
        selection.added_fairness.push(condition.clone());
        let route_state = self.route_state;
        let start_check = move || {
            route_state.navigate_to(route_state.create_route(selection.clone()), HistoryMode::Push)
        };
        let class = if suggestion.step_kind == StepKind::System { "warn" } else { "plain" };
        view! {
            <section class=format!("fairness-suggestion {class}")>
                <h2>{title}</h2>
                <p>{render_code(action_label)} {description}</p>
                {render_button("button", format!("Check with {condition}"), start_check)}
            </section>
        }
        .into_any()
    }
}

/// Returns the definition of each fairness kind (weak or strong) that occurs in `entries`.
fn describe_fairness_kinds(entries: &[FairnessEntry]) -> String {
    if entries.is_empty() {
        return "The spec has no fairness condition (WF or SF), which would force a step."
            .to_owned();
    }
    let definitions = [
        (
            false,
            "Weak fairness (WF) forces a step only if it is enabled (possible) at every step of the loop.",
        ),
        (
            true,
            "Strong fairness (SF) forces a step if it is enabled (possible) anywhere in the loop.",
        ),
    ];
    let occurs_in_entries = |is_strong| entries.iter().any(|entry| entry.is_strong == is_strong);
    let sentences = definitions
        .into_iter()
        .filter_map(|(is_strong, text)| occurs_in_entries(is_strong).then_some(text));
    Vec::from_iter(sentences).join(" ")
}

/// Renders `explanation.fairness_entries`. In a long list, entries with a `Disabled` or
/// `NeverEnabled` status are collapsed first.
fn render_entries(explanation: &LassoExplanation) -> AnyView {
    let is_cause = |entry: &FairnessEntry| {
        let mut suggestions = explanation.suggestions.iter();
        suggestions.any(|suggestion| suggestion.weak_condition.as_ref() == Some(&entry.condition))
    };
    let mut entries = Vec::from_iter(&explanation.fairness_entries);
    entries.sort_by_cached_key(|entry| match entry.status {
        FairnessStatus::Violated(_) | FairnessStatus::Unknown => 0,
        _ if entry.is_added || is_cause(entry) => 1,
        FairnessStatus::Taken(_) => 2,
        FairnessStatus::Disabled(_) | FairnessStatus::NeverEnabled => 3,
    });
    let render_entry = |entry: &FairnessEntry| {
        let (class, text) = match entry.status {
            FairnessStatus::Taken(index) => {
                ("good", format!("✓ taken at {}", format_step_name(index)))
            }
            FairnessStatus::Disabled(index) => {
                let class = if is_cause(entry) { "warn" } else { "plain" };
                (class, format!("not enabled at {}", format_step_name(index)))
            }
            FairnessStatus::NeverEnabled => ("plain", "not enabled in the loop".to_owned()),
            FairnessStatus::Violated(_) => ("bad", "✕ enabled, never taken".to_owned()),
            FairnessStatus::Unknown => ("warn", "? cannot be evaluated".to_owned()),
        };
        view! {
            <div class="fairness-entry">
                <span>{render_code(&entry.condition)} {entry.is_added.then_some(" (added)")}</span>
                {render_chip(class, text)}
            </div>
        }
        .into_any()
    };
    // Collapsing a single entry would save no space.
    let visible_count =
        if entries.len() > MAX_VISIBLE_ENTRIES + 1 { MAX_VISIBLE_ENTRIES } else { entries.len() };
    render_collapsible_list(
        entries.into_iter().map(render_entry).collect(),
        visible_count,
        "More conditions",
    )
}

/// Renders the first `visible_count` of `items`, and the remainder in a `<details>` element labeled
/// `summary`.
fn render_collapsible_list(
    mut items: Vec<AnyView>,
    visible_count: usize,
    summary: &str,
) -> AnyView {
    let collapsed_items = items.split_off(visible_count);
    let details = (!collapsed_items.is_empty()).then(|| {
        view! {
            <details>
                <summary>{format!("{summary} ({})", collapsed_items.len())}</summary>
                {collapsed_items}
            </details>
        }
    });
    (items, details).into_any()
}

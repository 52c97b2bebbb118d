//! The controls that extend or shorten a branch: the list of enabled steps, and the Undo button.

use explorer_schema::screen::StepKind;
use explorer_schema::state_detail::{EnabledStep, StateDetail};
use indexmap::IndexMap;
use leptos::prelude::*;

use super::outdated::track_outdated_detail;
use crate::components::elements::{render_chip, render_paragraph, render_reactive, render_section};
use crate::scenario::LoadedScenario;
use crate::stage::style::get_state_style;
use crate::state::{TraceState, use_route_state, use_scenario_state, use_trace_state};

pub fn render_undo_button() -> AnyView {
    let trace_state = use_trace_state();
    let has_branch = use_route_state().select_field(|route| route.branch.is_some());
    view! {
        <button
            class="button"
            aria-disabled=move || (!has_branch.get()).to_string()
            on:click=move |_| trace_state.undo_step()
        >
            "Undo"
        </button>
    }
    .into_any()
}

/// Renders a button for each step that is enabled in the current state, with the group name of the
/// successor state.
pub fn render_enabled_steps() -> AnyView {
    let (scenario, trace_state) = (use_scenario_state().loaded_scenario, use_trace_state());
    let sections = render_reactive(move || {
        Some(render_step_sections(trace_state, &*scenario.get()?, &*trace_state.detail.get()?))
    });
    let is_outdated = track_outdated_detail(trace_state);
    view! {
        <div class="next-steps" class:outdated=is_outdated>
            {sections}
        </div>
    }
    .into_any()
}

fn render_step_sections(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    detail: &StateDetail,
) -> AnyView {
    let index = detail.index;
    let taken_name = trace_state
        .with_trace(|trace| Some(trace.frames.get(index + 1)?.step_name.clone()))
        .flatten();
    let is_taken = |step: &EnabledStep| Some(&step.name) == taken_name.as_ref();
    // Deduplicates the steps by `(description, group)`, preferring the step that the trace takes.
    let mut distinct_steps: IndexMap<_, &EnabledStep> = IndexMap::new();
    for step in &detail.next_steps {
        let representative = distinct_steps.entry((&step.description, &step.group)).or_insert(step);
        if is_taken(step) {
            *representative = step;
        }
    }
    let render_step = |step: &&EnabledStep| {
        let (class, sign) = get_state_style(scenario, step.consistency, &step.violations);
        let name = step.name.clone();
        view! {
            <button class:executed=is_taken(step) on:click=move |_| trace_state.take_step(index, &name)>
                <span>{step.description.clone()}</span>
                {render_chip(class, format!("{sign} {}", step.group))}
            </button>
        }
        .into_any()
    };
    let render_steps = |title: &str, predicate: fn(&EnabledStep) -> bool| {
        let steps = distinct_steps.values().filter(|step| predicate(step));
        render_section(title, steps.map(render_step).collect())
    };
    let footnote = match (distinct_steps.is_empty(), detail.unlisted_step_count) {
        (true, _) => Some("Nothing can happen next, within these bounds.".to_owned()),
        (false, 0) => None,
        (false, unlisted_count) => Some(format!("There are {unlisted_count} more.")),
    };
    let sections = [
        render_steps("The system's next steps", |step| step.kind == StepKind::System),
        render_steps("Taps", |step| step.kind == StepKind::Tap && !step.is_stale),
        render_steps("Faults", |step| step.kind.is_fault()),
        render_steps("Taps from a stale screen, and retries", |step| {
            step.kind == StepKind::Tap && step.is_stale
        }),
    ];
    (sections, footnote.map(|text| render_paragraph("empty", text))).into_any()
}

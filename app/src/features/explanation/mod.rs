//! The Why panel: the explanation of the trace's loop and of each violation in the current state,
//! the current step's dependencies, reads and writes, and the status of each invariant.

mod fairness;
mod lasso;

use explorer_schema::catalogue::ViolationKind;
use explorer_schema::explanation::{
    FlagCause, ObservedValue, StepDependency, StepDependencyKind, ViolationExplanation,
};
use explorer_schema::frame::{Frame, InvariantStatus};
use explorer_schema::state_detail::StateDetail;
use leptos::prelude::*;

use self::lasso::render_lasso_explanation;
use crate::components::elements::{
    render_chip, render_code, render_invariant_label, render_paragraph, render_reactive,
    render_section,
};
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::get_violation_style;
use crate::scenario::verdict::{Claim, ClaimScope, describe_claim};
use crate::state::{TraceState, use_scenario_state, use_trace_state};
use crate::widgets::explanation_lines::{
    format_summary, render_explanation_lines, render_observed_value,
};
use crate::widgets::navigation::render_step_link;
use crate::widgets::outdated::track_outdated_detail;

pub fn render_explanation_panel() -> AnyView {
    let scenario_state = use_scenario_state();
    let trace_state = use_trace_state();
    let content = render_reactive(move || {
        let (scenario, detail) = (scenario_state.loaded_scenario.get()?, trace_state.detail.get()?);
        trace_state.with_trace(|trace| {
            Some(render_content(trace_state, &scenario, &detail, trace.frames.get(detail.index)?))
        })?
    });
    view! {
        <div class="panel explanation-panel" class:outdated=track_outdated_detail(trace_state) tabindex="0">
            {render_lasso_explanation()}
            {content}
        </div>
    }
    .into_any()
}

fn render_content(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    detail: &StateDetail,
    frame: &Frame,
) -> AnyView {
    let is_checked = |name: &String| scenario.config_entries.invariants.contains(name);
    let render_values = |values: &[ObservedValue]| {
        values.iter().map(|value| render_observed_value(trace_state, value)).collect()
    };
    let render_race = |dependency| render_dependency(trace_state, dependency, detail.index);
    let step_sections = [
        render_section("The race", detail.dependencies.iter().map(render_race).collect()),
        render_section("This step wrote", render_values(&detail.writes)),
        render_section("This step read", render_values(&detail.reads)),
    ];
    // The trace was generated from a stale PlusCal translation, so violations are not rendered:
    // they may not apply to the current algorithm.
    if let Some(error) = &scenario.model_files.stale_translation {
        return (render_paragraph("legend", error.format_message()), step_sections).into_any();
    }
    let violations: Vec<AnyView> = detail
        .violations
        .iter()
        .filter(|violation| is_checked(&violation.invariant))
        .map(|violation| render_violation(trace_state, scenario, violation))
        .chain(
            detail.violated_properties.iter().map(|name| render_property_violation(scenario, name)),
        )
        .collect();
    let first_violation_index = trace_state
        .with_trace(|trace| {
            trace
                .frames
                .iter()
                .position(|frame| scenario.list_violated_invariants(frame).next().is_some())
        })
        .flatten();
    let violation_link = first_violation_index.filter(|_| violations.is_empty()).map(|index| {
        view! {
            <p class="legend">
                "Nothing that is checked is broken here. See " {render_step_link(trace_state, index)} "."
            </p>
        }
    });
    let render_invariants = |is_in_config: bool| {
        // A catalogue may list a temporal property as an invariant. A name in `file_properties` has
        // no truth value in a single state, so it is excluded.
        let members = frame.invariants.iter().filter(|(name, _)| {
            is_checked(name) == is_in_config
                && (is_in_config || !scenario.file_properties.contains(name))
        });
        let find_explanation = |name: &String| {
            detail.violations.iter().find(|violation| violation.invariant == *name && !is_in_config)
        };
        members
            .map(|(name, status)| {
                render_invariant_status(
                    trace_state,
                    scenario,
                    name,
                    *status,
                    find_explanation(name),
                )
            })
            .collect()
    };
    view! {
        {violations}
        {violation_link}
        {step_sections}
        {render_section("This scenario's promises, in this state", render_invariants(true))}
        {render_section("The model's other promises, in this state", render_invariants(false))}
    }
    .into_any()
}

fn render_violation(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    violation: &ViolationExplanation,
) -> AnyView {
    let invariant = scenario.describe_invariant(&violation.invariant);
    let (class, sign, _) = get_violation_style(invariant.violation);
    let verb = if invariant.violation == ViolationKind::Success { "is reached" } else { "fails" };
    view! {
        <section class=format!("violation {class}")>
            <h2>{format!("{sign} Why “{}” {verb}", invariant.title)}</h2>
            {(violation.lines.len() > 1).then(|| render_paragraph("explanation-summary", format_summary(&violation.lines)))}
            {render_explanation(trace_state, violation)}
        </section>
    }
    .into_any()
}

fn render_property_violation(scenario: &LoadedScenario, name: &str) -> AnyView {
    let property = scenario.describe_invariant(name);
    let (class, sign, _) = get_violation_style(property.violation);
    view! {
        <section class=format!("violation {class}")>
            <h2>{format!("{sign} The property “{}” is false at this step", property.title)}</h2>
        </section>
    }
    .into_any()
}

fn render_explanation(trace_state: TraceState, violation: &ViolationExplanation) -> AnyView {
    let render_cause = |FlagCause { flag, lines }: &FlagCause| {
        view! {
            <p class="flag-cause">
                {render_code(&flag.name)} {format!(" became {} in ", flag.value)}
                {flag.writer_index.map(|index| render_step_link(trace_state, index))} ", because:"
            </p>
            {render_explanation_lines(trace_state, lines)}
        }
    };
    let causes = violation.flag_causes.iter().map(render_cause).collect_view();
    (render_explanation_lines(trace_state, &violation.lines), causes).into_any()
}

fn render_dependency(
    trace_state: TraceState,
    dependency: &StepDependency,
    index: usize,
) -> AnyView {
    let (class, name) = match dependency.kind {
        StepDependencyKind::StaleRead => ("bad", "Stale read"),
        StepDependencyKind::Interleaved => ("bad", "Interleaved"),
        StepDependencyKind::WriteConflict => ("warn", "Same cell"),
        StepDependencyKind::ViewLink => ("bad", "Linked"),
    };
    let other_step_link = render_step_link(
        trace_state,
        if dependency.target == index { dependency.source } else { dependency.target },
    );
    view! {
        <p class="race">
            {render_chip(class, name.into())} " " {dependency.description.clone()} " Go to " {other_step_link} "."
        </p>
    }
    .into_any()
}

fn render_invariant_status(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    name: &str,
    status: InvariantStatus,
    explanation: Option<&ViolationExplanation>,
) -> AnyView {
    let invariant = scenario.describe_invariant(name);
    let claim = match status {
        InvariantStatus::Violated => Claim::Violated(&invariant),
        InvariantStatus::Holds => Claim::NotViolated(std::slice::from_ref(&invariant)),
        InvariantStatus::Unknown => Claim::Incomplete,
    };
    let statement = describe_claim(claim, ClaimScope::State);
    let details = explanation.map(|violation| {
        view! {
            <details>
                <summary>"Why"</summary>
                {render_explanation(trace_state, violation)}
            </details>
        }
    });
    view! {
        <div class="invariant" data-name=name.to_owned()>
            <span>{render_invariant_label(name, &invariant)}</span>
            {render_chip(statement.class, statement.label)}
            {details}
        </div>
    }
    .into_any()
}

//! Renders the consistency, notice and violation banners of the current state.

use explorer_schema::catalogue::Invariant;
use explorer_schema::frame::ConsistencyStatus;
use explorer_schema::screen::Annotation;
use explorer_schema::trace::RenderedTrace;
use leptos::prelude::*;

use super::context::StageContext;
use super::lasso::find_recurring_disagreement;
use super::rows::render_chips;
use super::style::{describe_consistency, get_consistency_style};
use crate::components::elements::{render_group, render_paragraph};
use crate::scenario::verdict::{Claim, ClaimScope, describe_claim};

pub fn render_banners(StageContext { scenario, trace, index }: &StageContext) -> AnyView {
    let frame = &trace.frames[*index];
    let (screen, violations): (_, Vec<AnyView>) =
        (&frame.screen, scenario.list_violated_invariants(frame).map(render_violation).collect());
    // The banner of a consistent state would contradict a notice or a violation.
    let has_no_findings = frame.consistency == ConsistencyStatus::Consistent
        && screen.notices.is_empty()
        && violations.is_empty();
    let consistency_banner = (has_no_findings || !screen.disagreements.is_empty())
        .then(|| render_consistency(trace, *index));
    let description = (*index == 0)
        .then(|| render_paragraph("model-description", &scenario.catalogue.description));
    render_group(
        "banners",
        description
            .into_iter()
            .chain(consistency_banner)
            .chain(screen.notices.iter().map(render_notice))
            .chain(violations),
    )
}

fn render_consistency(trace: &RenderedTrace, index: usize) -> AnyView {
    let (frame, (status, mut phrase)) = (&trace.frames[index], describe_consistency(trace, index));
    let (mut class, sign) = get_consistency_style(status);
    if status == ConsistencyStatus::Consistent
        && let Some(disagreement_index) = find_recurring_disagreement(trace, index)
    {
        let step = disagreement_index + 1;
        phrase.note.0 =
            format!("Only for now: it goes wrong at step {step}, on every pass of the loop.");
        phrase.note_at_rest.0.clear();
        class = "warn";
    }
    let is_quiescent = frame.system_step.is_none() && !phrase.note_at_rest.is_empty();
    let note = if is_quiescent { &phrase.note_at_rest } else { &phrase.note };
    view! {
        <div class=format!("banner consistency {class}")>
            <b>{format!("{sign} {}", phrase.headline)}</b>
            {frame.screen.disagreements.iter().map(render_annotation).collect_view()}
            <p>{note.to_string()}</p>
        </div>
    }
    .into_any()
}

fn render_notice(notice: &Annotation) -> AnyView {
    view! {
        <div class="banner secondary" class:warn=notice.is_harmless class:bad=!notice.is_harmless>
            <b>{format!("! {}", notice.title)}</b>
            {render_annotation(notice)}
        </div>
    }
    .into_any()
}

fn render_annotation(annotation: &Annotation) -> AnyView {
    let render_chip_row = |name: &'static str, chips: &[_]| {
        view! {
            <dt>{name}</dt>
            <dd>{render_chips(chips)} {chips.is_empty().then_some("nothing")}</dd>
        }
    };
    let has_chips = !annotation.observed_chips.is_empty() || !annotation.previous_chips.is_empty();
    view! {
        <p>{annotation.description.to_string()}</p>
        {has_chips
            .then(|| {
                view! {
                    <dl class="value-comparison">{render_chip_row("saw", &annotation.observed_chips)} {render_chip_row("was", &annotation.previous_chips)}</dl>
                }
            })}
    }
    .into_any()
}

fn render_violation(invariant: Invariant) -> AnyView {
    let statement = describe_claim(Claim::Violated(&invariant), ClaimScope::State);
    view! { <p class=format!("violation-message {}", statement.class)>{statement.headline}</p> }
        .into_any()
}

//! Explains a lasso trace: the liveness properties that are violated, and the fairness of the loop.

use explorer_schema::explanation::{LassoExplanation, LivenessViolation};
use explorer_schema::protocol::ExplainLasso;
use explorer_schema::trace::{TraceLoop, TraceSource};
use leptos::prelude::*;
use trace_format::Verdict;
use trace_format::lasso_explanation::{FactExtent, FactKind, TemporalFact};

use super::fairness::FairnessSection;
use crate::components::elements::{render_code, render_group, render_paragraph, render_reactive};
use crate::platform::tasks::spawn_reactive_task;
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::get_violation_style;
use crate::state::{
    CheckState, CheckStatus, TraceState, use_check_state, use_route_state, use_scenario_state,
    use_trace_state,
};
use crate::widgets::explanation_lines::{format_summary, render_explanation_lines};
use crate::widgets::navigation::render_step_link;

/// Renders the liveness explanation of the displayed trace. The view is empty unless the trace has
/// a loop or is a liveness counterexample.
pub fn render_lasso_explanation() -> AnyView {
    let (scenario_state, route_state) = (use_scenario_state(), use_route_state());
    let (trace_state, check_state) = (use_trace_state(), use_check_state());
    let is_counterexample =
        Memo::new(move |_| is_liveness_counterexample(trace_state, check_state));
    let response = RwSignal::new(None);
    spawn_reactive_task(move || {
        response.set(None);
        let (scenario, trace) =
            (scenario_state.loaded_scenario.get()?, trace_state.get_replayed_trace()?);
        let trace_loop = trace.rendered_trace.trace_loop;
        let is_original = trace.branch.is_none() && trace.rendered_trace.truncation_error.is_none();
        let has_spec =
            !scenario.source.is_unchecked && scenario.model_files.stale_translation.is_none();
        (has_spec && is_original && (trace_loop.is_some() || is_counterexample.get())).then_some(
            async move {
                response.set(Some((
                    scenario,
                    trace_loop,
                    trace_state.send_request(ExplainLasso {}).await,
                )));
            },
        )
    });
    render_reactive(move || {
        let (scenario, trace_loop, result) = response.get()?;
        let sections = match (result, trace_loop) {
            (Err(error), _) => {
                let message = format!("This run cannot be explained. {}", error.format_message());
                vec![render_paragraph("legend", message)]
            }
            (Ok(explanation), None) => {
                render_finite_violations(trace_state, &scenario, &explanation)
            }
            (Ok(explanation), Some(trace_loop)) => {
                let is_stuttering = trace_loop == TraceLoop::Stuttering;
                let section = FairnessSection {
                    route_state,
                    trace_state,
                    scenario: &scenario,
                    is_stuttering,
                };
                vec![
                    render_violations(trace_state, &scenario, &explanation),
                    section.render_section(&explanation),
                ]
            }
        };
        Some(render_group("lasso-explanation", sections))
    })
}

/// Returns whether `trace_state.source` is the liveness counterexample reported in `check_state`.
fn is_liveness_counterexample(trace_state: TraceState, check_state: CheckState) -> bool {
    match (trace_state.source.get().as_deref(), &*check_state.status.read()) {
        (Some(TraceSource::Trace(trace)), CheckStatus::Done(report)) => {
            matches!(report.verdict, Verdict::LivenessViolated(_))
                && report.trace.states == trace.states
        }
        _ => false,
    }
}

/// Renders the violations in `explanation` whose facts all have `FactExtent::At`. `explanation`
/// assumes final stuttering, so only single-state facts hold for every continuation of the trace.
fn render_finite_violations(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    explanation: &LassoExplanation,
) -> Vec<AnyView> {
    let is_finite = |violation: &&LivenessViolation| {
        violation.facts.iter().all(|fact| fact.extent == FactExtent::At)
    };
    let violations = explanation.violations.iter().filter(is_finite);
    let note =
        render_paragraph("legend", "The run needs no loop: no later step can undo the violation.");
    violations
        .map(|violation| render_violation(trace_state, scenario, violation))
        .chain([note])
        .collect()
}

fn render_violations(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    explanation: &LassoExplanation,
) -> AnyView {
    let LassoExplanation { violations, unknown_properties, liveness_property_count, .. } =
        explanation;
    let config_name = &scenario.model_files.config.name;
    let note = if !unknown_properties.is_empty() {
        Some(format!("Cannot be evaluated on this run: {}.", unknown_properties.join(", ")))
    } else if *liveness_property_count == 0 {
        Some(format!("{config_name} has no liveness property for this run to violate."))
    } else {
        violations
            .is_empty()
            .then(|| format!("This run violates no liveness property of {config_name}."))
    };
    let sections =
        violations.iter().map(|violation| render_violation(trace_state, scenario, violation));
    Vec::from_iter(sections.chain(note.map(|note| render_paragraph("notice", note)))).into_any()
}

fn render_violation(
    trace_state: TraceState,
    scenario: &LoadedScenario,
    violation: &LivenessViolation,
) -> AnyView {
    let property = scenario.describe_invariant(&violation.property_name);
    let (class, sign, _) = get_violation_style(property.violation);
    let main_fact = violation.main_fact.map(|index| &violation.facts[index]);
    let headline = main_fact.and_then(|fact| {
        let summary = summarize_fact(fact)?;
        Some(view! { <p class="main-fact">{render_subject(fact)} " " {summary}</p> })
    });
    let title = match headline {
        Some(_) => format!("{sign} What never happens"),
        None => format!("{sign} Why “{}” fails", property.title),
    };
    let sentences = violation.facts.iter().map(|fact| render_fact(trace_state, fact));
    let details = violation.predicate_explanation.as_ref().map(|(index, lines)| {
        let summary = format_summary(lines);
        (!summary.is_empty()).then(|| {
            view! {
                <p>"At " {render_step_link(trace_state, *index)} ": " {render_code(summary)}</p>
                <details>
                    <summary>"Line by line"</summary>
                    {render_explanation_lines(trace_state, lines)}
                </details>
            }
        })
    });
    view! {
        <section class=format!("violation {class}")>
            <h2>{title}</h2>
            {headline}
            <p>{sentences.collect_view()}</p>
            {details}
            <p class="legend">
                {format!("“{}” asks for ", property.title)} {render_code(&violation.conjunct)}
                ", which is false on this run."
            </p>
        </section>
    }
    .into_any()
}

/// Returns a summary phrase for `fact`, such as "never holds", or `None` if its `kind`, `value` and
/// `extent` have no such phrase.
fn summarize_fact(fact: &TemporalFact) -> Option<&'static str> {
    use {FactExtent::*, FactKind::*};
    Some(match (fact.kind, fact.value, fact.extent) {
        (Predicate, false, From) if fact.index == 0 => "never holds",
        (Predicate, false, From) => "never holds again",
        (Predicate, false, Recurring) => "never holds for good",
        (Predicate, true, From) => "never stops holding",
        (Predicate, true, Recurring) => "never stops holding for good",
        (Step, false, From) if fact.index == 0 => "is never taken",
        (Step, false, From) => "is never taken again",
        (Step, true, From | Recurring) => "never stops being taken",
        (OtherStep, true, From | Recurring) => "never becomes the only kind of step",
        _ => return None,
    })
}

/// Renders `fact.subject` as code, without an enclosing pair of parentheses.
fn render_subject(fact: &TemporalFact) -> AnyView {
    let is_balanced = |text: &&str| {
        let final_depth = text.chars().try_fold(0_usize, |depth, character| match character {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            _ => Some(depth),
        });
        final_depth == Some(0)
    };
    let inner_text = fact.subject.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    render_code(inner_text.filter(is_balanced).unwrap_or(&fact.subject))
}

fn render_fact(trace_state: TraceState, fact: &TemporalFact) -> AnyView {
    use {FactExtent::*, FactKind::*};
    let predicate = match (fact.kind, fact.value) {
        (Predicate, true) => "is true",
        (Predicate, false) => "is false",
        (Enabled, true) => "is enabled",
        (Enabled, false) => "is not enabled",
        (Step, true) => "is taken",
        (Step, false) => "is not taken",
        (OtherStep, true) => "does not allow the step",
        (OtherStep, false) => "allows what happens",
    };
    let (preposition, suffix) = match (fact.extent, fact.kind) {
        (At, _) => ("at", ". "),
        (From, Step | OtherStep) => ("after", ". "),
        (From, Predicate | Enabled) => ("from", " on. "),
        (Recurring, _) => ("at", ", on every pass. "),
    };
    let link = render_step_link(trace_state, fact.index);
    (render_subject(fact), format!(" {predicate} {preposition} "), link, suffix).into_any()
}

//! Replays the taps of the displayed trace under another design, and renders both traces in
//! adjacent columns.

use std::ops::Range;
use std::sync::Arc;

use explorer_schema::catalogue::{Design, ViolationKind};
use explorer_schema::comparison::{DesignComparison, ScheduleVerdict};
use explorer_schema::frame::{Frame, InvariantStatus};
use explorer_schema::protocol::CompareDesigns;
use explorer_schema::screen::StepDescription;
use explorer_schema::trace::RenderedTrace;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use crate::components::elements::{
    render_chip, render_diagnostic, render_group, render_paragraph, render_reactive, render_toggle,
};
use crate::platform::tasks::spawn_reactive_task;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::PageMode;
use crate::scenario::LoadedScenario;
use crate::scenario::verdict::{Claim, ClaimScope, describe_claim};
use crate::stage::render_thumbnail;
use crate::stage::style::get_state_style;
use crate::state::{
    DisplayedTrace, HistoryMode, RouteState, use_route_state, use_scenario_state, use_trace_state,
};
use crate::widgets::navigation::{render_route_button, render_route_link};

/// The displayed trace, and the result of searching `design` for traces with the same tap sequence.
struct ComparedTraces {
    scenario: Arc<LoadedScenario>,
    original_trace: Arc<DisplayedTrace>,
    design: Design,
    invariants: Vec<String>,
    comparison: DesignComparison,
}

pub fn render_design_comparison(design_id: String) -> AnyView {
    let scenario_state = use_scenario_state();
    let route_state = use_route_state();
    let trace_state = use_trace_state();
    let (compared_traces, selected_id) =
        (RwSignal::new(None::<Result<Arc<ComparedTraces>, Diagnostic>>), design_id.clone());
    spawn_reactive_task(move || {
        compared_traces.set(None);
        let (scenario, original_trace, design_id) = (
            scenario_state.loaded_scenario.get()?,
            trace_state.get_replayed_trace()?,
            design_id.clone(),
        );
        Some(async move {
            compared_traces
                .set(Some(run_comparison(scenario, original_trace, &design_id).await.map(Arc::new)))
        })
    });
    let designs = render_reactive(move || {
        let render_design_toggle = |design: &Design| {
            let (design_id, is_selected) = (design.id.clone(), design.id == selected_id);
            let select_design = move || {
                route_state.update_route(HistoryMode::Replace, |route| {
                    route.mode = PageMode::DesignComparison(design_id.clone())
                })
            };
            render_toggle(
                format!("{} ({})", design.title, design.status),
                move || is_selected,
                select_design,
            )
        };
        Some(render_group(
            "toggle-group",
            scenario_state
                .loaded_scenario
                .get()?
                .catalogue
                .designs
                .iter()
                .map(render_design_toggle),
        ))
    });
    let content = render_reactive(move || {
        Some(match scenario_state.load_error.get().map(Err).or(compared_traces.get()) {
            None => {
                render_paragraph("empty", "Trying every order of the system's steps and faults…")
            }
            Some(Err(error)) => render_diagnostic(&error, Vec::new()),
            Some(Ok(compared_traces)) => {
                (render_verdict(route_state, &compared_traces), render_table(compared_traces))
                    .into_any()
            }
        })
    });
    let description = "The same taps in the same order, and no others, with every timing of the system's steps and faults.";
    view! {
        <div class="heading">
            <div>
                <h1>"Same taps on another design"</h1>
                <p class="verdict">{description}</p>
            </div>
            {render_route_button(route_state, "button", "Back to the run", |route| route.mode = PageMode::Trace)}
        </div>
        {designs}
        {content}
    }
    .into_any()
}

/// Returns the names of the invariants to check under `design`, in priority order: invariants
/// violated in `frames`, the config's other invariants, and the model's other `Bug` invariants.
fn prioritize_invariants(
    scenario: &LoadedScenario,
    design: &Design,
    frames: &[Frame],
) -> Vec<String> {
    let has_status = |name: &String, status| {
        frames.iter().any(|frame| frame.invariants.get(name) == Some(&status))
    };
    let get_priority = |name: &String| {
        let kind = scenario.catalogue.describe_invariant(name, Some(design)).violation;
        let is_checked = scenario.config_entries.invariants.contains(name);
        match (kind, is_checked, has_status(name, InvariantStatus::Violated)) {
            (ViolationKind::Bug, true, true) => Some(0),
            (ViolationKind::Bug, false, true) => Some(1),
            (ViolationKind::Bug, true, false) => Some(2),
            (_, true, _) => Some(3),
            (ViolationKind::Bug, false, false) if !has_status(name, InvariantStatus::Unknown) => {
                Some(4)
            }
            _ => None,
        }
    };
    let names = frames.first().into_iter().flat_map(|frame| frame.invariants.keys());
    let mut names: Vec<String> =
        names.filter(|name| get_priority(name).is_some()).cloned().collect();
    names.sort_by_cached_key(get_priority);
    names
}

async fn run_comparison(
    scenario: Arc<LoadedScenario>,
    original_trace: Arc<DisplayedTrace>,
    design_id: &str,
) -> Result<ComparedTraces, Diagnostic> {
    let design = scenario
        .catalogue
        .find_design(design_id)
        .cloned()
        .ok_or_else(|| create_error(&format!("There is no design called “{design_id}”.")))?;
    let frames = &original_trace.rendered_trace.frames;
    let invariants = prioritize_invariants(&scenario, &design, frames);
    let mut model_files = scenario.model_files.clone();
    model_files.config = model_files.config.with_constants(&design.constants)?;
    let steps: Vec<StepDescription> =
        frames.iter().filter_map(|frame| frame.step.clone()).collect();
    let comparison = WorkerClient::start_worker()?
        .send_request(CompareDesigns { model_files, steps, invariants: invariants.clone() })
        .await?;
    Ok(ComparedTraces { scenario, original_trace, design, invariants, comparison })
}

fn render_verdict(
    route_state: RouteState,
    ComparedTraces { scenario, original_trace, design, comparison, .. }: &ComparedTraces,
) -> AnyView {
    let describe_invariant =
        |name: &String| scenario.catalogue.describe_invariant(name, Some(design));
    let unviolated_invariants: Vec<_> =
        comparison.unviolated_names.iter().map(describe_invariant).collect();
    let scope = ClaimScope::Taps {
        state_count: comparison.state_count as u64,
        unchecked_properties: &comparison.unchecked_properties,
    };
    let unviolated_statement = describe_claim(Claim::NotViolated(&unviolated_invariants), scope);
    let (statement, mut details) = match &comparison.verdict {
        ScheduleVerdict::AllSafe => {
            (unviolated_statement, "The schedule shown is the closest to the original.".to_owned())
        }
        ScheduleVerdict::Violated(name) => {
            let mut details = "The schedule shown is a shortest one that does it.".to_owned();
            let mut checked_names = scenario
                .config_entries
                .invariants
                .iter()
                .chain(&scenario.config_entries.properties);
            if !checked_names.any(|checked_names| checked_names == name) {
                details += " The scenario itself does not check that.";
            }
            if !unviolated_invariants.is_empty() {
                details += &format!(" {}.", unviolated_statement.headline);
            }
            (describe_claim(Claim::Violated(&describe_invariant(name)), scope), details)
        }
        ScheduleVerdict::LimitReached => {
            (describe_claim(Claim::Incomplete, scope), "There are too many schedules.".to_owned())
        }
    };
    let tap_count = split_at_taps(&original_trace.rendered_trace).len() - 1;
    if comparison.verdict == ScheduleVerdict::AllSafe && comparison.possible_tap_count < tap_count {
        details += &format!(
            " This design allows only the first {} of the {tap_count} taps.",
            comparison.possible_tap_count
        );
    }
    if !scenario.list_edited_files().is_empty() {
        details += &format!(" Edited: {}.", scenario.list_edited_files().join(", "));
    }
    if let Some(error) = &comparison.rendered_trace.view_error {
        details += &format!(
            " The view does not work for it, so it has an automatic one. {}",
            error.format_message()
        );
    }
    let config = scenario
        .entry
        .small_variant
        .as_ref()
        .filter(|_| scenario.list_edited_files().is_empty())
        .unwrap_or(&scenario.selection.config);
    let bounds_suffix =
        if *config == scenario.selection.config { "" } else { ", in smaller bounds" };
    let check_all_link = render_route_link(
        "button",
        format!("Check all taps{bounds_suffix}"),
        &route_state.create_route(scenario.selection.with_config(config, Some(&design.id))),
    );
    let mut selection =
        scenario.selection.with_config(&scenario.selection.config, Some(&design.id));
    selection.payload =
        selection.payload.with_change(|payload| payload.trace = Some(comparison.trace.clone()));
    let open_link =
        render_route_link("button", "Open this schedule", &route_state.create_route(selection));
    view! {
        <div class=format!("notice comparison-verdict {}", statement.class) role="status">
            <p>
                <b>{statement.headline} "."</b>
                " "
                {details}
            </p>
            {open_link}
            {check_all_link}
        </div>
    }
    .into_any()
}

/// Splits the frame indexes of `trace` into ranges. Each range but the first starts with a tap
/// step.
fn split_at_taps(trace: &RenderedTrace) -> Vec<Range<usize>> {
    let is_tap =
        |index: &usize| trace.frames[*index].step.as_ref().is_some_and(|step| step.kind.is_tap());
    let start_indexes: Vec<usize> = [0]
        .into_iter()
        .chain((0..trace.frames.len()).filter(is_tap))
        .chain([trace.frames.len()])
        .collect();
    start_indexes.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn render_table(compared_traces: Arc<ComparedTraces>) -> AnyView {
    let traces = [
        &compared_traces.original_trace.rendered_trace,
        &compared_traces.comparison.rendered_trace,
    ];
    let (segments, cursors) = (
        traces.map(split_at_taps),
        RwSignal::new(traces.map(|trace| trace.frames.len().saturating_sub(1))),
    );
    let designs = [compared_traces.scenario.get_design(), Some(&compared_traces.design)];
    let render_header = |column: usize| {
        let title = designs[column].map_or("This run".to_owned(), |design| {
            format!("{} ({})", design.title, design.status)
        });
        let compared_traces = compared_traces.clone();
        let thumbnail = render_reactive(move || {
            [
                &compared_traces.original_trace.rendered_trace,
                &compared_traces.comparison.rendered_trace,
            ][column]
                .frames
                .get(cursors.get()[column])
                .map(render_thumbnail)
        });
        view! {
            <div class="comparison-header">
                <h2>{title}</h2>
                {thumbnail}
            </div>
        }
        .into_any()
    };
    let render_cell = |column: usize, row: usize| {
        // Selecting a step moves the other column's cursor to `aligned_index`, its last frame in
        // `row`.
        let aligned_index = segments[1 - column]
            .get(row)
            .or(segments[1 - column].last())
            .map_or(0, |segment| segment.end.saturating_sub(1));
        let render_step = |index: usize| {
            let frame = &traces[column].frames[index];
            let is_violated =
                |name: &&String| frame.invariants.get(*name) == Some(&InvariantStatus::Violated);
            let violated_names = compared_traces.invariants.iter().filter(is_violated);
            let (class, sign) =
                get_state_style(&compared_traces.scenario, frame.consistency, violated_names);
            view! {
                <button
                    class:tap-step=frame.step.as_ref().is_some_and(|step| step.kind.is_tap())
                    aria-current=move || (cursors.get()[column] == index).then_some("step")
                    on:click=move |_| {
                        cursors.set(match column {
                            0 => [index, aligned_index],
                            _ => [aligned_index, index],
                        })
                    }
                >
                    <span>
                        {format!(
                            "{}. {}",
                            index + 1,
                            frame.step.as_ref().map_or("The start.", |step| &step.description),
                        )}
                    </span>
                    {render_chip(class, format!("{sign} {}", frame.group))}
                </button>
            }
            .into_any()
        };
        render_group(
            "next-steps",
            segments[column].get(row).cloned().into_iter().flatten().map(render_step),
        )
    };
    let rows = (0..segments[0].len().max(segments[1].len()))
        .map(|row| render_group("tap-row", [render_cell(0, row), render_cell(1, row)]));
    render_group(
        "card design-comparison",
        [render_group("comparison-headers", [render_header(0), render_header(1)])]
            .into_iter()
            .chain(rows),
    )
}

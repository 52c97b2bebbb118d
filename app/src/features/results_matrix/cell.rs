//! One cell of the results matrix: the verdict on an invariant or a property under one design.

use explorer_schema::trace::TraceLoop;
use leptos::prelude::*;
use trace_format::Verdict;

use super::column::Column;
use super::property::PropertyResult;
use crate::components::elements::render_chip;
use crate::route::overrides::Overrides;
use crate::scenario::verdict::{Claim, ClaimScope, describe_claim};
use crate::state::{HistoryMode, RouteState};

enum CellResult {
    /// Contains the location of the violation as text, such as "at step 3".
    Violated(String),
    NotViolated {
        state_count: u64,
    },
    Vacuous,
    Incomplete,
}

/// Returns the result of the invariant `name` in `column`, or `None` while the search is pending.
fn get_invariant_result(column: &Column, name: &String) -> Option<CellResult> {
    let (report, is_final) = column.report.get()?;
    match report.violations.iter().find(|(violated_name, _)| violated_name == name) {
        Some((_, trace_length)) => Some(CellResult::Violated(format!("at step {trace_length}"))),
        None if report.is_complete => {
            Some(CellResult::NotViolated { state_count: report.state_count })
        }
        None => is_final.then_some(CellResult::Incomplete),
    }
}

/// Returns the result of the property `name` in `column`, or `None` while the search is pending.
fn get_property_result(column: &Column, name: &String) -> Option<CellResult> {
    let results = column.property_results.read();
    let report = match results.get(name) {
        Some(PropertyResult::Finished(report)) => report,
        Some(_) => return Some(CellResult::Incomplete),
        None => return column.report.get()?.1.then_some(CellResult::Incomplete),
    };
    let trace_length = report.trace.states.len();
    Some(match report.verdict {
        Verdict::Violated(_) | Verdict::PropertyViolated(_) | Verdict::LivenessViolated(_) => {
            CellResult::Violated(match TraceLoop::from_trace(&report.trace) {
                Some(TraceLoop::Cycle { .. }) => "by a loop".to_owned(),
                Some(TraceLoop::Stuttering) => format!("by stopping at step {trace_length}"),
                None => format!("at step {trace_length}"),
            })
        }
        Verdict::Holds if !report.vacuous_properties.is_empty() => CellResult::Vacuous,
        Verdict::Holds | Verdict::NoInitialState => {
            CellResult::NotViolated { state_count: report.progress.statistics.distinct_count }
        }
        Verdict::Deadlock | Verdict::Failed(_) | Verdict::OutOfMemory => CellResult::Incomplete,
    })
}

pub fn render_cell(route_state: RouteState, column: &Column, name: &String) -> AnyView {
    let Column { scenario, design, .. } = column;
    let invariant = scenario.catalogue.describe_invariant(name, design.as_ref());
    let is_property = scenario.file_properties.contains(name);
    let get_result = if is_property { get_property_result } else { get_invariant_result };
    let describe_result = |claim, state_count| {
        let scope =
            ClaimScope::Bounds { state_count, checks_deadlock: false, unchecked_properties: &[] };
        describe_claim(claim, scope)
    };
    let render_claim = |claim, state_count| {
        let statement = describe_result(claim, state_count);
        render_chip(statement.class, statement.label)
    };
    let location = match get_result(column, name) {
        None => return "…".into_any(),
        Some(CellResult::Incomplete) => return render_claim(Claim::Incomplete, 0),
        Some(CellResult::Vacuous) => {
            return render_claim(Claim::Vacuous(std::slice::from_ref(name)), 0);
        }
        Some(CellResult::NotViolated { state_count }) => {
            return render_claim(Claim::NotViolated(std::slice::from_ref(&invariant)), state_count);
        }
        Some(CellResult::Violated(location)) => location,
    };
    let statement = describe_result(Claim::Violated(&invariant), 0);
    let design_id = design.as_ref().map(|design| &*design.id);
    let mut selection = scenario.selection.with_config(&scenario.selection.config, design_id);
    let constants = column.bounds.get().map(|bounds| bounds.overrides).unwrap_or_default();
    selection.overrides = Overrides { invariant: Some(name.clone()), constants };
    selection.is_safety_only &= !is_property;
    let open_counterexample = move |_| {
        route_state.navigate_to(route_state.create_route(selection.clone()), HistoryMode::Push)
    };
    view! {
        <button class=format!("chip link {}", statement.class) on:click=open_counterexample>
            {format!("{} {location}", statement.label)}
        </button>
    }
    .into_any()
}

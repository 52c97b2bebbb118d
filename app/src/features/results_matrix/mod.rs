//! The results matrix, with a row for each invariant or property and a column for each design.

mod cell;
mod column;
mod property;

use std::sync::Arc;

use explorer_schema::catalogue::Design;
use leptos::prelude::*;

use self::cell::render_cell;
use self::column::{Column, ColumnBounds, list_invariant_names};
use crate::components::elements::{
    render_button, render_code, render_diagnostic, render_group, render_invariant_label,
    render_paragraph, render_reactive,
};
use crate::components::format::format_state_count;
use crate::platform::site_client::SiteClient;
use crate::platform::tasks::{TaskSlot, spawn_reactive_task};
use crate::route::overrides::format_constants;
use crate::route::{MatrixBounds, PageMode};
use crate::scenario::LoadedScenario;
use crate::state::{HistoryMode, RouteState, use_route_state, use_scenario_state};
use crate::widgets::navigation::render_route_button;
use crate::widgets::verdict_summary::format_added_fairness;

pub fn render_results_matrix() -> AnyView {
    let (scenario_state, route_state) = (use_scenario_state(), use_route_state());
    let back_button = render_route_button(route_state, "button", "Back to the run", |route| {
        (route.mode, route.matrix_bounds) = (PageMode::Trace, MatrixBounds::default())
    });
    let format_description = move || {
        let scenario = scenario_state.loaded_scenario.get();
        let bounds = scenario.as_deref().map(describe_base_bounds);
        let property_scope = scenario.as_deref().and_then(describe_property_scope);
        format!(
            "One search for each design finds the shortest counterexample of every invariant, \
             within {}. {}Choose one to watch it. Deadlock is not checked here.",
            bounds.as_deref().unwrap_or(PANEL_BOUNDS),
            property_scope.unwrap_or_default()
        )
    };
    let content = render_reactive(move || {
        Some(match scenario_state.loaded_scenario.get() {
            Some(scenario) => render_table(route_state, scenario_state.site, scenario),
            None => render_diagnostic(&scenario_state.load_error.get()?, Vec::new()),
        })
    });
    view! {
        <div class="heading">
            <div>
                <h1>"All results"</h1>
                <p class="verdict">{format_description}</p>
            </div>
            {back_button}
        </div>
        {content}
    }
    .into_any()
}

const PANEL_BOUNDS: &str = "the Config panel's bounds";

/// Returns a phrase for the bounds of the config file of `scenario`, which are each column's
/// default. The Config panel displays different bounds if `overrides.constants` is not empty.
fn describe_base_bounds(scenario: &LoadedScenario) -> String {
    match scenario.selection.overrides.constants.is_empty() {
        true => PANEL_BOUNDS.to_owned(),
        false => format!("the bounds of {}", scenario.model_files.config.name),
    }
}

/// Returns a sentence, with a trailing space, stating that each property is searched separately.
/// Returns `None` if `scenario.file_properties` is empty.
fn describe_property_scope(scenario: &LoadedScenario) -> Option<String> {
    let config_name = &scenario.model_files.config.name;
    let suffix = format_added_fairness(scenario);
    (!scenario.file_properties.is_empty())
        .then(|| format!("Each property of {config_name} has a search of its own{suffix}. "))
}

fn render_table(
    route_state: RouteState,
    site: RwSignal<SiteClient>,
    scenario: Arc<LoadedScenario>,
) -> AnyView {
    let row_names = [scenario.file_properties.clone(), list_invariant_names(&scenario)].concat();
    if scenario.source.is_unchecked || scenario.source.is_draft || row_names.is_empty() {
        return render_paragraph("empty", "There are no results: no invariant is being checked.");
    }
    let mut designs: Vec<Option<Design>> =
        scenario.catalogue.designs.iter().cloned().map(Some).collect();
    // A config that matches no design gets a separate column.
    designs.extend(scenario.default_design.is_none().then_some(None));
    let matrix_bounds = route_state.current_route.get_untracked().matrix_bounds;
    let columns: Vec<Column> = designs
        .into_iter()
        .map(|design| Column::new(scenario.clone(), design, site, &matrix_bounds))
        .collect();
    let pending_columns = columns.clone();
    spawn_reactive_task(move || {
        let pending_columns = pending_columns.clone();
        Some(async move {
            for column in pending_columns {
                column.update_report().await;
            }
        })
    });
    let render_row = |name: &String| {
        let invariant = scenario.describe_invariant(name);
        let cells = columns.iter().map(|column| {
            let (column, name) = (column.clone(), name.clone());
            let cell = render_reactive(move || Some(render_cell(route_state, &column, &name)));
            view! { <td>{cell}</td> }
        });
        view! {
            <tr data-name=name.clone()>
                <th scope="row">{render_invariant_label(name, &invariant)}</th>
                {cells.collect_view()}
            </tr>
        }
    };
    view! {
        <div
            class="card results scrollable"
            tabindex="0"
            role="region"
            aria-label="Designs against invariants"
        >
            <table>
                <thead>
                    <tr>
                        <td></td>
                        {columns.iter().map(render_header).collect_view()}
                    </tr>
                </thead>
                <tbody>{row_names.iter().map(render_row).collect_view()}</tbody>
                <tfoot>
                    <tr>
                        <th scope="row">"Within these bounds"</th>
                        {columns.iter().map(|column| render_footer(route_state, column)).collect_view()}
                    </tr>
                </tfoot>
            </table>
        </div>
    }
    .into_any()
}

fn render_header(column: &Column) -> AnyView {
    let Column { report, bounds, uses_design_bounds, .. } = *column;
    let (title, status) = match column.design.clone() {
        Some(design) => (design.title, design.status),
        None => (column.scenario.selection.config.clone(), String::new()),
    };
    let format_progress = move || match report.get() {
        None => "waiting".to_owned(),
        Some((report, true)) if report.is_at_state_limit && report.state_count == 0 => {
            "not searched".to_owned()
        }
        Some((report, true)) => format_state_count(report.state_count),
        Some((report, false)) => format!("{} so far", format_state_count(report.state_count)),
    };
    let base_bounds = describe_base_bounds(&column.scenario);
    let format_bounds = move || {
        let ColumnBounds { overrides, is_reduced, .. } = bounds.get()?;
        let kind = if is_reduced && !uses_design_bounds.get() { "smaller" } else { "other" };
        Some(match overrides.is_empty() {
            true => format!("in {base_bounds}"),
            false => format!("in {kind} bounds: {}", format_constants(&overrides)),
        })
    };
    view! {
        <th scope="col">
            {title} <small>{status}</small> <small class="search-progress">{format_progress}</small>
            <small class="column-bounds">{format_bounds}</small>
        </th>
    }
    .into_any()
}

/// Renders the constants of `column`, and the buttons that restart its search with other options.
fn render_footer(route_state: RouteState, column: &Column) -> AnyView {
    let (column, report, task_slot) = (column.clone(), column.report, TaskSlot::default());
    let final_report =
        Memo::new(move |_| report.get().and_then(|(report, is_final)| is_final.then_some(report)));
    let content = render_reactive(move || {
        let report = final_report.get();
        let error = report
            .as_ref()
            .and_then(|report| Some(render_paragraph("error-text", report.error.as_ref()?)));
        let Some(bounds) = column.bounds.get() else { return error };
        let render_option = |label: String, option: RwSignal<bool>| {
            let column = column.clone();
            render_button("tap", label, move || {
                option.update(|is_enabled| *is_enabled = !*is_enabled);
                route_state.update_route(HistoryMode::Replace, |route| {
                    column.save_bounds(&mut route.matrix_bounds)
                });
                // A click explicitly requests the search, so the automatic state limit does not
                // apply.
                column.allows_large_search.set(true);
                task_slot.start_task(column.clone().update_report());
            })
        };
        let mut buttons = Vec::new();
        if let Some(report) = report {
            if report.is_at_state_limit {
                buttons
                    .push(render_option("Run the large search".into(), column.allows_large_search));
            }
            if bounds.is_reduced {
                buttons.push(render_option(
                    "Try the full bounds".into(),
                    column.allows_reduced_bounds,
                ));
            }
            let bounds_scenario =
                column.design.as_ref().and_then(|design| design.bounds_scenario.as_ref());
            if let Some(bounds_scenario) = bounds_scenario.filter(|_| bounds.has_design_bounds) {
                let label = match column.uses_design_bounds.get() {
                    true => format!("Use {}", describe_base_bounds(&column.scenario)),
                    false => format!("Use the bounds of {bounds_scenario}"),
                };
                buttons.push(render_option(label, column.uses_design_bounds));
            }
        }
        let constants = render_code(column.scenario.format_bounds_for(&bounds.entries).join("\n"));
        Some((constants, error, render_group("actions", buttons)).into_any())
    });
    view! { <td>{content}</td> }.into_any()
}

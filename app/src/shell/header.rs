//! The page header: the model, scenario and design pickers, and the toolbar.

use explorer_schema::catalogue::{Design, ExpectedResult, Scenario, ViolationKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::components::elements::{
    render_button, render_paragraph, render_reactive, render_section,
};
use crate::components::format::format_state_count;
use crate::components::picker::render_picker;
use crate::features::playback::start_presenting;
use crate::route::overrides::{Overrides, format_constants};
use crate::route::{PageMode, ScenarioSelection};
use crate::scenario::LoadedScenario;
use crate::state::storage::load_tour_step;
use crate::state::{
    Dialog, RouteState, ScenarioState, use_dialog_state, use_route_state, use_scenario_state,
};
use crate::widgets::navigation::render_route_button;

pub fn render_header() -> AnyView {
    let (scenario_state, route_state) = (use_scenario_state(), use_route_state());
    let (dialog_state, scenario) = (use_dialog_state(), scenario_state.loaded_scenario);
    let menus = Menus { scenario_state, route_state };
    let derive_label = move |format_label: fn(&LoadedScenario) -> String| {
        Signal::derive(move || scenario.get().map(|scenario| format_label(&scenario)))
    };
    let render_menu = move |render_items: fn(Menus, &LoadedScenario) -> AnyView| {
        render_reactive(move || Some(render_items(menus, &*scenario.get()?)))
    };
    let has_designs =
        move || scenario.get().is_none_or(|scenario| !scenario.catalogue.designs.is_empty());
    let render_dialog_button = move |class, label, dialog| {
        render_button(class, label, move || dialog_state.open_dialog(dialog))
    };
    let tour_button = render_reactive(move || {
        let scenario = scenario.get().filter(|scenario| scenario.catalogue.tour.is_some())?;
        let model = scenario.selection.model.clone();
        Some(render_route_button(route_state, "button", "Tour", move |route| {
            (route.tour_step, route.mode) = (load_tour_step(&model).or(Some(1)), PageMode::Trace);
        }))
    });
    let results_button = render_route_button(route_state, "button", "All results", |route| {
        route.mode = PageMode::ResultsMatrix
    });
    view! {
        <header>
            <a class="brand" href="#/">
                "Diverge"
            </a>
            {render_picker(
                "Model",
                derive_label(|scenario| scenario.catalogue.title.clone()),
                render_reactive(move || Some(menus.render_models())),
            )}
            <div
                class="contents"
                on:click=move |_| spawn_local(scenario_state.load_all_config_entries())
            >
                {render_picker(
                    "Scenario",
                    derive_label(format_scenario_label),
                    render_menu(Menus::render_scenarios),
                )}
            </div>
            <div class="contents" hidden=move || !has_designs()>
                {render_picker(
                    "Design",
                    derive_label(format_design_label),
                    render_menu(Menus::render_designs),
                )}
            </div>
            <div class="toolbar">
                {tour_button}
                {results_button}
                {render_dialog_button("button", "Open files", Dialog::FileImport)}
                {render_button("button present-button", "Present", move || start_presenting(route_state))}
                {render_dialog_button("button primary", "Share", Dialog::Share)}
                <button
                    class="button shortcut-help"
                    aria-label="Keys"
                    title="Keys"
                    on:click=move |_| dialog_state.open_dialog(Dialog::ShortcutHelp)
                >
                    "?"
                </button>
            </div>
        </header>
    }
    .into_any()
}

/// Formats the picker label of `scenario`. A bundled `entry.title` states the expected result, so
/// the title is used only if `matches_catalogue_entry()` is true.
fn format_scenario_label(scenario: &LoadedScenario) -> String {
    if scenario.is_user_provided() || scenario.matches_catalogue_entry() {
        return scenario.entry.title.clone();
    }
    let suffix = if scenario.list_edited_files().is_empty() { "" } else { ", edited" };
    format!("{}{suffix}", scenario.selection.config)
}

fn format_design_label(scenario: &LoadedScenario) -> String {
    match scenario.get_design() {
        Some(design) => format!("Design: {} ({})", design.title, design.status),
        None => "Design".to_owned(),
    }
}

/// Renders the menus of the three pickers.
#[derive(Clone, Copy)]
struct Menus {
    scenario_state: ScenarioState,
    route_state: RouteState,
}

impl Menus {
    /// Renders a menu link to `selection` with `overrides` cleared. The `href` tracks the current
    /// route's `panel` and `zoom`.
    fn render_item(
        self,
        mut selection: ScenarioSelection,
        is_current: bool,
        title: String,
        tag: String,
        detail: AnyView,
    ) -> AnyView {
        selection.overrides = Overrides::default();
        let route_state = self.route_state;
        let panel_and_zoom = route_state.select_field(|route| (route.panel, route.zoom));
        let href = Signal::derive(move || {
            panel_and_zoom.with(|_| route_state.create_route(selection.clone()).to_string())
        });
        view! {
            <a href=href aria-current=is_current.then_some("true")>
                <b>{title}</b>
                <span class="tag">{tag}</span>
                <small>{detail}</small>
            </a>
        }
        .into_any()
    }

    fn render_models(self) -> AnyView {
        let scenario = self.scenario_state.loaded_scenario.get();
        let items = self.scenario_state.site.get().models.into_iter().map(|(model, catalogue)| {
            self.render_item(
                ScenarioSelection::new(&model, &catalogue.scenarios[0].config),
                scenario.as_ref().is_some_and(|scenario| scenario.selection.model == model),
                catalogue.title.clone(),
                String::new(),
                catalogue.description.clone().into_any(),
            )
        });
        items.collect_view().into_any()
    }

    /// Renders the entries of `scenario.catalogue`, grouped by expected `ViolationKind`.
    fn render_scenarios(self, scenario: &LoadedScenario) -> AnyView {
        let catalogue = &scenario.catalogue;
        let get_violation_kind = |entry: &Scenario| match &entry.expected {
            ExpectedResult::Violated { invariant, .. } => {
                let configs = self.scenario_state.all_config_entries.read();
                let design = configs.get(&entry.config).and_then(|config| {
                    catalogue.designs.iter().find(|design| design.matches_config(config))
                });
                Some(catalogue.describe_invariant(invariant, design).violation)
            }
            ExpectedResult::Deadlock { .. } => Some(ViolationKind::Bug),
            ExpectedResult::Holds { .. } | ExpectedResult::Unknown => None,
        };
        let groups = [
            (Some(ViolationKind::Bug), "What goes wrong"),
            (Some(ViolationKind::Expected), "What looks wrong, and is not"),
            (None, if scenario.is_user_provided() { "Configs" } else { "What holds" }),
            (Some(ViolationKind::Success), "What can still happen"),
        ];
        let has_edits =
            !scenario.is_user_provided() && !scenario.selection.payload.content.files.is_empty();
        let caveat = has_edits.then(|| {
            let text = "These titles and results are those of the files before your edits.";
            render_paragraph("legend", text)
        });
        let sections = groups.map(|(kind, heading)| {
            let entries =
                catalogue.scenarios.iter().filter(|entry| get_violation_kind(entry) == kind);
            let items = entries.map(|entry| self.render_scenario_item(scenario, entry));
            render_section(heading, items.collect())
        });
        (caveat, sections).into_any()
    }

    fn render_scenario_item(self, scenario: &LoadedScenario, entry: &Scenario) -> AnyView {
        let config = &entry.config;
        let (tag, checked_names) = match &entry.expected {
            ExpectedResult::Violated { invariant, trace_states, loop_start } => {
                let tag = match loop_start {
                    None => format!("{trace_states} steps"),
                    Some(state_number) if state_number == trace_states => "stops for ever".into(),
                    Some(_) => "loops for ever".into(),
                };
                (tag, invariant.clone())
            }
            ExpectedResult::Deadlock { trace_states } => {
                (format!("{trace_states} steps"), "Deadlock".to_owned())
            }
            expected => {
                let configs = self.scenario_state.all_config_entries.read();
                let checked_names = (configs.get(config))
                    .map(|entries| [&*entries.invariants, &entries.properties].concat().join(", "));
                let state_count_text = expected.distinct_state_count().map(format_state_count);
                (state_count_text.unwrap_or_default(), checked_names.unwrap_or_default())
            }
        };
        let detail = view! {
            {(!entry.description.is_empty()).then(|| (entry.description.clone(), view! { <br /> }))}
            <code>{format!("{config} · {checked_names}")}</code>
        };
        self.render_item(
            scenario.selection.with_config(config, None),
            *config == scenario.selection.config,
            entry.title.clone(),
            tag,
            detail.into_any(),
        )
    }

    fn render_designs(self, scenario: &LoadedScenario) -> AnyView {
        let render_design = |design: &Design| {
            let override_id =
                (scenario.default_design.as_ref() != Some(design)).then_some(&*design.id);
            let detail = view! {
                {design.description.clone()}
                <br />
                <code>{format_constants(&design.constants)}</code>
            };
            self.render_item(
                scenario.selection.with_config(&scenario.selection.config, override_id),
                scenario.get_design() == Some(design),
                design.title.clone(),
                design.status.clone(),
                detail.into_any(),
            )
        };
        let items = scenario.catalogue.designs.iter().map(render_design).collect();
        render_section("Check this scenario under", items)
    }
}

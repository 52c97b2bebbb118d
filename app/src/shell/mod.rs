//! The root component and the page layout. Only the shell composes features.

mod dialogs;
mod header;
mod heading;
mod notices;

use leptos::prelude::*;

use self::dialogs::render_dialog;
use self::header::render_header;
use self::heading::render_heading;
use self::notices::render_notices;
use crate::components::elements::{render_reactive, render_toggle};
use crate::features::about::render_about_panel;
use crate::features::config_form::render_config_panel;
use crate::features::design_comparison::render_design_comparison;
use crate::features::explanation::render_explanation_panel;
use crate::features::playback::render_playback_controls;
use crate::features::results_matrix::render_results_matrix;
use crate::features::source_editor::render_spec_panel;
use crate::features::state_graph::render_graph_panel;
use crate::features::state_inspector::render_state_panel;
use crate::features::timeline::render_timeline;
use crate::features::tour::render_tour_card;
use crate::features::trace_branching::render_steps_panel;
use crate::platform::layout::auto_scale_stage;
use crate::route::{PageMode, PanelTab};
use crate::stage::context::StageContext;
use crate::stage::render_stage;
use crate::state::{
    HistoryMode, provide_page_state, use_route_state, use_scenario_state, use_trace_state,
};

#[component]
pub fn App() -> impl IntoView {
    provide_page_state();
    let (scenario, route_state) = (use_scenario_state().loaded_scenario, use_route_state());
    Effect::new(move || {
        let prefix = scenario.get().map(|scenario| format!("{} · ", scenario.format_title()));
        document().set_title(&format!("{}Diverge", prefix.unwrap_or_default()));
    });
    // `PageMode::Presentation` differs from `Trace` only in CSS, so both map to `Trace` to avoid a
    // remount.
    let mode = route_state.select_field(|route| match &route.mode {
        PageMode::Presentation => PageMode::Trace,
        mode => mode.clone(),
    });
    let is_presenting = route_state.select_field(|route| route.mode == PageMode::Presentation);
    let is_tour_active = route_state.select_field(|route| route.tour_step.is_some());
    let render_main = move || match mode.get() {
        PageMode::DesignComparison(design_id) => render_design_comparison(design_id),
        PageMode::ResultsMatrix => render_results_matrix(),
        PageMode::Trace | PageMode::Presentation => render_trace_screen(),
    };
    let main_element = NodeRef::<leptos::html::Main>::new();
    main_element.on_load(|element| auto_scale_stage(&element));
    let render_sidebar = move || match (mode.get(), is_tour_active.get()) {
        (PageMode::Trace, true) => Some(render_tour_card()),
        (PageMode::Trace, false) => Some(render_panels()),
        _ => None,
    };
    view! {
        <div class="page" class:presenting=is_presenting class:tour-active=is_tour_active>
            {render_header()}
            <main node_ref=main_element>{render_main}</main>
            {render_sidebar}
        </div>
        {render_dialog()}
    }
}

fn render_trace_screen() -> AnyView {
    let (scenario, trace_state) = (use_scenario_state().loaded_scenario, use_trace_state());
    let on_tap = Callback::new(move |step_name: String| {
        trace_state.take_step(trace_state.cursor.get_untracked(), &step_name)
    });
    let render_current_stage = move || {
        let (scenario, index) = (scenario.get()?, trace_state.cursor.get());
        trace_state.with_frame(|_, trace| {
            render_stage(&StageContext { scenario: &scenario, trace, index }, Some(on_tap))
        })
    };
    view! {
        <div class="scenario-header">{render_heading()} {render_notices()}</div>
        {render_phone_set_picker()}
        {render_current_stage}
        {render_playback_controls()}
        {render_timeline()}
    }
    .into_any()
}

/// Renders a select element for `selection.phone_set`, if the trace has more than one of
/// `phone_sets`.
fn render_phone_set_picker() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    render_reactive(move || {
        let phone_sets = trace_state.with_trace(|trace| trace.phone_sets.clone());
        let options = (phone_sets.filter(|sets| sets.len() > 1)?.into_iter().enumerate())
            .map(|(index, set)| view! { <option selected=index == 0>{set}</option> });
        let on_change = move |event| {
            route_state.update_route(HistoryMode::Push, |route| {
                route.selection.phone_set = Some(event_target_value(&event))
            })
        };
        let picker = view! {
            <label class="legend phone-sets">
                "One phone for each of " <select on:change=on_change>{options.collect_view()}</select>
            </label>
        };
        Some(picker.into_any())
    })
}

fn get_panel_label(panel: PanelTab) -> &'static str {
    match panel {
        PanelTab::Graph => "Graph",
        PanelTab::Explanation => "Why",
        PanelTab::Steps => "Steps",
        PanelTab::State => "State",
        PanelTab::Spec => "Spec",
        PanelTab::Config => "Config",
        PanelTab::About => "About",
    }
}

fn render_panels() -> AnyView {
    let (scenario, route_state) = (use_scenario_state().loaded_scenario, use_route_state());
    let active_panel = route_state.select_field(|route| route.panel);
    let render_tab = move |panel: PanelTab| {
        render_toggle(
            get_panel_label(panel),
            move || active_panel.get() == panel,
            move || route_state.show_panel(panel),
        )
    };
    let render_active_panel = move || match active_panel.get() {
        PanelTab::Graph => render_graph_panel(),
        PanelTab::Explanation => render_explanation_panel(),
        PanelTab::Steps => render_steps_panel(),
        PanelTab::State => render_state_panel(),
        PanelTab::Spec => render_spec_panel(),
        PanelTab::Config => render_config_panel(),
        PanelTab::About => render_about_panel(),
    };
    let is_wide = RwSignal::new(false);
    view! {
        <aside class:wide=is_wide>
            <nav class="tabs" aria-label="Panels">
                {PanelTab::ALL.map(render_tab)}
                <button
                    class="width-toggle"
                    title="Widen the panel"
                    aria-label="Widen the panel"
                    aria-pressed=move || is_wide.get().to_string()
                    on:click=move |_| is_wide.set(!is_wide.get())
                >
                    "↔"
                </button>
            </nav>
            {render_active_panel}
            <p class="credit">
                {move || scenario.get().map(|scenario| scenario.catalogue.credit.clone())}
            </p>
        </aside>
    }
    .into_any()
}

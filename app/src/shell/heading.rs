//! Renders the scenario's title, verdict, check progress and action buttons.

use leptos::prelude::*;
use trace_format::Verdict;

use crate::components::elements::{
    render_button, render_chip, render_code, render_group, render_reactive,
};
use crate::route::overrides::{Overrides, format_constants};
use crate::route::{PageMode, PanelTab, ScenarioSelection};
use crate::scenario::LoadedScenario;
use crate::state::{
    CheckState, HistoryMode, RouteState, TraceState, use_check_state, use_route_state,
    use_scenario_state, use_trace_state,
};
use crate::widgets::navigation::{render_route_button, render_route_link};
use crate::widgets::verdict_summary::{
    VerdictSummary, describe_displayed_trace, format_progress, summarize_verdict,
};

pub fn render_heading() -> AnyView {
    let (scenario_state, route_state) = (use_scenario_state(), use_route_state());
    let (trace_state, check_state) = (use_trace_state(), use_check_state());
    render_reactive(move || {
        let Some(scenario) = scenario_state.loaded_scenario.get() else {
            let title = if scenario_state.load_error.read().is_some() {
                "This could not be opened"
            } else if scenario_state.prompt.read().is_some() {
                "Before this can be checked"
            } else {
                "Opening…"
            };
            return Some(view! { <h1>{title}</h1> }.into_any());
        };
        let branch_button = (!scenario.source.is_unchecked).then(|| {
            let show_steps = move || route_state.show_panel(PanelTab::Steps);
            render_button("button", "Take over here", show_steps)
        });
        let design_button = render_fairness_button(route_state, &scenario)
            .or_else(|| render_design_button(route_state, &scenario));
        let actions = render_group("actions", branch_button.into_iter().chain(design_button));
        let title = scenario.format_title();
        let verdict = render_reactive(move || {
            Some(render_verdict(route_state, trace_state, check_state, &scenario))
        });
        let heading = view! {
            <div class="heading">
                <div>
                    <h1>{title}</h1>
                    <div class="verdict">{verdict} {render_progress(check_state)}</div>
                </div>
                {actions}
            </div>
        };
        Some(heading.into_any())
    })
}

/// Renders a button that repeats the check of `scenario` without `added_fairness`. Returns `None`
/// if `added_fairness` is empty.
fn render_fairness_button(route_state: RouteState, scenario: &LoadedScenario) -> Option<AnyView> {
    let ScenarioSelection { config, design, added_fairness, .. } = &scenario.selection;
    added_fairness.first()?;
    let selection = ScenarioSelection {
        added_fairness: Vec::new(),
        ..scenario.selection.with_config(config, design.as_deref())
    };
    Some(render_button("button", "Remove the added fairness", move || {
        route_state.navigate_to(route_state.create_route(selection.clone()), HistoryMode::Push)
    }))
}

/// Renders a link that clears the design and overrides of `scenario` if either is set, or else a
/// button that opens the design comparison.
fn render_design_button(route_state: RouteState, scenario: &LoadedScenario) -> Option<AnyView> {
    let has_overrides = !scenario.selection.overrides.is_empty();
    if scenario.get_design_override().is_some() || has_overrides {
        let mut selection = scenario.selection.with_config(&scenario.selection.config, None);
        selection.overrides = Overrides::default();
        let label = if has_overrides { "Back to the scenario" } else { "Back to its own design" };
        return Some(render_route_link("button", label, &route_state.create_route(selection)));
    }
    let (class, label, design_id) = match &scenario.entry.fix_design {
        Some(design_id) => ("button primary", "Same taps on the fix", design_id.clone()),
        None => {
            let mut designs = scenario.catalogue.designs.iter();
            let design = designs.rfind(|design| Some(*design) != scenario.get_design())?;
            ("button", "Same taps on another design", design.id.clone())
        }
    };
    Some(render_route_button(route_state, class, label, move |route| {
        route.mode = PageMode::DesignComparison(design_id.clone())
    }))
}

fn render_verdict(
    route_state: RouteState,
    trace_state: TraceState,
    check_state: CheckState,
    scenario: &LoadedScenario,
) -> AnyView {
    let VerdictSummary { class, headline, violated_name, caveats, provenance } =
        summarize_verdict(trace_state, check_state, scenario);
    let is_verified = check_state.status.read().get_verdict() == Some(&Verdict::Holds);
    let render_list_chip = |class, label, list: String| {
        (!list.is_empty()).then(|| render_chip(class, format!("{label}: {list}")))
    };
    let overridden_constants = format_constants(&scenario.selection.overrides.constants);
    let details = caveats
        .into_iter()
        .chain([provenance])
        .chain(describe_displayed_trace(route_state, trace_state, check_state, scenario))
        .filter(|detail| !detail.is_empty());
    view! {
        {render_chip(class, headline)}
        {render_list_chip("warn edited", "Edited", scenario.list_edited_files().join(", "))}
        {render_list_chip("warn overridden", "In other bounds", overridden_constants)}
        {violated_name.map(render_code)}
        {(!scenario.source.is_unchecked).then(|| render_code(&scenario.selection.config))}
        {is_verified
            .then(|| view! { <code class="bounds">{scenario.format_bounds().join(", ")}</code> })}
        <span class="line-break"></span>
        <span>{details.collect::<Vec<_>>().join(" · ")}</span>
    }
    .into_any()
}

fn render_progress(check_state: CheckState) -> AnyView {
    let progress_text =
        Memo::new(move |_| check_state.status.read().get_progress().map(format_progress));
    let is_running = Memo::new(move |_| progress_text.read().is_some());
    render_reactive(move || {
        is_running.get().then(|| {
            view! {
                <span class="progress">{progress_text}</span>
                {render_button("tap", "Cancel", move || check_state.stop_check(None))}
            }
            .into_any()
        })
    })
}

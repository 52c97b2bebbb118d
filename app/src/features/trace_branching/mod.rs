//! The Steps panel, in which the user selects the next step to create a branch of the trace.

mod search;

use explorer_schema::explanation::DisabledAction;
use explorer_schema::protocol::ExplainDisabledActions;
use explorer_schema::trace::{TraceBranch, TracePosition};
use leptos::prelude::*;

use self::search::render_search_controls;
use crate::components::elements::{
    render_button, render_code, render_group, render_paragraph, render_reactive, render_section,
};
use crate::components::format::format_count;
use crate::platform::tasks::spawn_reactive_task;
use crate::state::{
    HistoryMode, RouteState, TraceState, use_route_state, use_scenario_state, use_trace_state,
};
use crate::widgets::enabled_steps::render_enabled_steps;
use crate::widgets::explanation_lines::{format_summary, render_explanation_lines};
use crate::widgets::outdated::track_outdated_detail;

pub fn render_steps_panel() -> AnyView {
    let (route_state, trace_state) = (use_route_state(), use_trace_state());
    let scenario = use_scenario_state().loaded_scenario;
    // An unchecked trace uses a placeholder spec with no steps, so a search would find a deadlock.
    let is_unchecked =
        Memo::new(move |_| scenario.get().is_some_and(|scenario| scenario.source.is_unchecked));
    render_reactive(move || {
        if is_unchecked.get() {
            let message = "Without its spec, nothing is known of the steps that this trace did not \
                take. Open the spec to take over.";
            return Some(render_group("panel steps-panel", [render_paragraph("legend", message)]));
        }
        let panel = view! {
            <div class="panel steps-panel" tabindex="0">
                <p class="legend">
                    "You decide what happens next: tap a phone, or choose a step. The original run is kept."
                </p>
                {render_search_controls()}
                {render_enabled_steps()}
                {render_visited_branches(route_state)}
                {render_disabled_actions(trace_state)}
            </div>
        };
        Some(panel.into_any())
    })
}

fn render_visited_branches(route_state: RouteState) -> AnyView {
    let render_branch = move |branch: TraceBranch| {
        let step_count = format_count(branch.steps.len() as u64, "more step");
        let label = format!("From step {}, {step_count}", branch.prefix_length.max(1));
        let step = branch.prefix_length + branch.steps.len();
        let position = TracePosition { step, branch: Some(branch) };
        render_button("branch link", label, move || {
            route_state.go_to_position(position.clone(), HistoryMode::Push)
        })
    };
    render_reactive(move || {
        let buttons = route_state.visited_branches.get().into_iter().map(render_branch);
        Some(render_section("Branches that you have left", buttons.collect()))
    })
}

fn render_disabled_actions(trace_state: TraceState) -> AnyView {
    let (actions, is_loading) = (RwSignal::new(Vec::<DisabledAction>::new()), RwSignal::new(true));
    let is_outdated = track_outdated_detail(trace_state);
    spawn_reactive_task(move || {
        is_loading.set(true);
        // Tracking `detail` instead of `cursor` queues this request after the `GetStateDetail`
        // request.
        let Some(index) = trace_state.detail.get().map(|detail| detail.index) else {
            actions.set(Vec::new());
            return None;
        };
        Some(async move {
            let response = trace_state.send_request(ExplainDisabledActions { index }).await;
            actions.set(response.unwrap_or_default());
            is_loading.set(false);
        })
    });
    let render_action = move |disabled_action: &DisabledAction| {
        view! {
            <details class="disabled-action">
                <summary>
                    {render_code(disabled_action.actions.join(", "))}
                    <small>{format_summary(&disabled_action.lines)}</small>
                </summary>
                {render_explanation_lines(trace_state, &disabled_action.lines)}
            </details>
        }
        .into_any()
    };
    let section = render_reactive(move || {
        let rows = actions.read().iter().map(render_action).collect();
        Some(render_section("Not possible now, and why", rows))
    });
    view! { <div class:outdated=move || is_outdated.get() || is_loading.get()>{section}</div> }
        .into_any()
}

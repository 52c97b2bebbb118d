//! The notices under the heading. Each notice reports an error or a limit, with recovery actions.

mod check;
mod errors;
mod files;
mod trace;

use leptos::prelude::*;

use crate::components::elements::{render_group, render_paragraph, render_reactive};
use crate::scenario::LoadedScenario;
use crate::state::{
    CheckState, CheckStatus, DialogState, RouteState, ScenarioState, TraceState, use_check_state,
    use_dialog_state, use_route_state, use_scenario_state, use_trace_state,
};

#[derive(Clone, Copy)]
struct Notices {
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    check_state: CheckState,
    dialog_state: DialogState,
}

/// A function that renders a notice for a scenario. The `CheckStatus` is `None` while the check
/// runs.
type ScenarioNotice = fn(Notices, &LoadedScenario, Option<CheckStatus>) -> Option<AnyView>;

pub fn render_notices() -> AnyView {
    let (scenario_state, check_state) = (use_scenario_state(), use_check_state());
    let notices = Notices {
        scenario_state,
        route_state: use_route_state(),
        trace_state: use_trace_state(),
        check_state,
        dialog_state: use_dialog_state(),
    };
    // Progress updates do not change `idle_status`, so the notices are not re-rendered during a
    // check.
    let idle_status =
        Memo::new(move |_| Some(check_state.status.get()).filter(|status| !status.is_running()));
    let render_for_scenario = move |create_notice: ScenarioNotice| {
        render_reactive(move || {
            create_notice(notices, &*scenario_state.loaded_scenario.get()?, idle_status.get())
        })
    };
    [
        render_reactive(move || Some(notices.render_prompt(scenario_state.prompt.get()?))),
        render_reactive(move || Some(notices.render_error(scenario_state.load_error.get()?))),
        render_for_scenario(Notices::render_check_notice),
        render_for_scenario(Notices::render_trace_notices),
        [notices.render_truncated_notes(), notices.render_hidden_notes()].into_any(),
        render_for_scenario(|notices, scenario, _| Some(notices.render_file_notices(scenario))),
    ]
    .into_any()
}

fn render_notice(message: String, actions: impl IntoIterator<Item = AnyView>) -> AnyView {
    render_group("notice", [render_paragraph("", message)].into_iter().chain(actions))
}

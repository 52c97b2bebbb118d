//! The page state: five groups of signals. The URL is the source of truth, and the other groups are
//! loaded for it or derived from it.
//!
//! Each group is `Copy`. The entry point of a feature reads the required groups from the Leptos
//! context, and passes them to helpers and closures. Context is unavailable in timers and after an
//! `await`, and a deeply nested view can rerun once after an ancestor's owner was dropped. So the
//! `use_*` functions are called only at the top of a component that is at most three reactive
//! closures below the root.
//!
//! Each group depends only on lower layers: scenario < route < trace < check.

mod check;
mod check_status;
mod dialog;
mod editing;
mod history;
mod loading;
mod note_linking;
mod note_store;
mod note_table;
mod notes;
mod route;
mod scenario;
mod stepping;
pub mod storage;
mod trace;

use leptos::prelude::*;

pub use self::check::CheckState;
pub use self::check_status::CheckStatus;
pub use self::dialog::{Dialog, DialogState};
pub use self::editing::ProjectEditor;
pub use self::history::{HistoryMode, write_url};
use self::loading::ScenarioLoader;
pub use self::route::RouteState;
pub use self::scenario::ScenarioState;
pub use self::stepping::STEPS_PER_PAGE;
pub use self::trace::{DisplayedTrace, TraceOrigin, TraceState};

/// One context value for all groups, so that the generic lookup is compiled once.
#[derive(Clone, Copy)]
struct PageState {
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    check_state: CheckState,
    dialog_state: DialogState,
}

/// Creates the `PageState` from the current URL, provides it as Leptos context, and starts loading
/// the scenario.
pub fn provide_page_state() {
    let scenario_state = ScenarioState::default();
    let route_state = RouteState::from_current_url(scenario_state);
    let check_status = RwSignal::new(CheckStatus::default());
    let trace_state = TraceState::new(scenario_state, route_state, check_status);
    let check_state = CheckState::new(scenario_state, trace_state, check_status);
    let dialog_state = DialogState::default();
    provide_context(PageState {
        scenario_state,
        route_state,
        trace_state,
        check_state,
        dialog_state,
    });
    ScenarioLoader { scenario_state, route_state, trace_state, check_state }.start_loading();
    note_linking::start_linking_notes(trace_state);
}

fn use_page_state() -> PageState {
    use_context().expect("the root component calls `provide_page_state`")
}

pub fn use_scenario_state() -> ScenarioState {
    use_page_state().scenario_state
}

pub fn use_route_state() -> RouteState {
    use_page_state().route_state
}

pub fn use_trace_state() -> TraceState {
    use_page_state().trace_state
}

pub fn use_check_state() -> CheckState {
    use_page_state().check_state
}

pub fn use_dialog_state() -> DialogState {
    use_page_state().dialog_state
}

pub fn use_project_editor() -> ProjectEditor {
    ProjectEditor::new(use_scenario_state(), use_route_state(), use_trace_state())
}

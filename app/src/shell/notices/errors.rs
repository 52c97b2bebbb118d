//! Renders a `Diagnostic` with the action buttons for its `ErrorKind`.

use leptos::prelude::*;
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;

use super::Notices;
use crate::components::elements::{render_button, render_diagnostic};
use crate::route::{PanelTab, Route};
use crate::scenario::LoadedScenario;
use crate::state::Dialog;
use crate::widgets::navigation::{render_route_button, render_route_link};

impl Notices {
    pub(super) fn render_error(self, mut error: Diagnostic) -> AnyView {
        let Notices { scenario_state, route_state, .. } = self;
        let scenario = scenario_state.loaded_scenario.get();
        let outline = scenario.as_ref().and_then(|scenario| scenario.source.outline.as_ref());
        if let Some(name) = outline.and_then(|outline| outline.missing_module.as_ref()) {
            error.message =
                format!("The spec needs the module {name}. Add {name}.tla, or drop it here.");
            error.hints.clear();
            let import_button = self.render_import_button(format!("Add {name}.tla"));
            return render_diagnostic(&error, vec![import_button]);
        }
        let render_files_button =
            || self.render_panel_button("button", "Open the files", PanelTab::Spec);
        let reload_trigger = scenario_state.reload_trigger;
        let render_retry_button =
            || render_button("button", "Try again", move || reload_trigger.notify());
        let actions = match (error.code, &scenario) {
            (ErrorKind::Liveness, _) => {
                let label = "Check the safety part alone";
                vec![render_route_button(route_state, "button primary", label, |route| {
                    route.selection.is_safety_only = true
                })]
            }
            (ErrorKind::Assumption, Some(scenario)) => {
                error.message = describe_failed_assumption(scenario, &error);
                vec![self.render_panel_button("button", "Change the constants", PanelTab::Config)]
            }
            (ErrorKind::Trace, Some(scenario)) if scenario.source.trace.is_some() => {
                vec![self.render_discard_trace_link(scenario, "Leave this trace")]
            }
            (kind, Some(_)) if kind == ErrorKind::Module || error.location.is_some() => {
                vec![render_files_button()]
            }
            (_, None)
                if !route_state.current_route.read().selection.payload.content.files.is_empty() =>
            {
                vec![render_files_button(), render_retry_button()]
            }
            _ => vec![
                render_retry_button(),
                render_route_link("button", "Open the first scenario", &Route::default()),
            ],
        };
        render_diagnostic(&error, actions)
    }

    pub(super) fn render_import_button(self, label: String) -> AnyView {
        let dialog_state = self.dialog_state;
        render_button("button primary", label, move || dialog_state.open_dialog(Dialog::FileImport))
    }

    pub(super) fn render_panel_button(
        self,
        class: &'static str,
        label: &str,
        panel: PanelTab,
    ) -> AnyView {
        let route_state = self.route_state;
        render_button(class, label, move || route_state.show_panel(panel))
    }

    /// Renders a link with `label` to the check of `scenario` without the user-provided trace.
    pub(super) fn render_discard_trace_link(
        self,
        scenario: &LoadedScenario,
        label: &str,
    ) -> AnyView {
        let current_selection = &scenario.selection;
        let selection = current_selection
            .with_config(&current_selection.config, current_selection.design.as_deref());
        render_route_link("button", label, &self.route_state.create_route(selection))
    }
}

/// Formats the message of the failed assumption `error`, with the value of each constant of
/// `scenario` that occurs in the error's source lines.
fn describe_failed_assumption(scenario: &LoadedScenario, error: &Diagnostic) -> String {
    let source_lines = error.location.as_ref().map_or("", |location| &location.source_lines);
    let identifiers: Vec<&str> = source_lines
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .collect();
    let assignments: Vec<String> = (scenario.config_entries.constants.iter())
        .filter(|(name, _)| identifiers.contains(&name.as_str()))
        .map(|(name, setting)| format!("{name} {setting}"))
        .collect();
    let suffix = match assignments.is_empty() {
        true => String::new(),
        false => format!(" Here, {}.", assignments.join(" and ")),
    };
    format!("The spec rules these constants out, so nothing was checked. {}{suffix}", error.message)
}

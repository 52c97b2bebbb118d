//! Notices about the user's files: an ambiguous pairing, a missing config, a size limit, a possibly
//! stale PlusCal translation, and the other traces of an imported log.

use leptos::prelude::*;

use super::{Notices, render_notice};
use crate::components::elements::{render_group, render_paragraph};
use crate::route::{PanelTab, ScenarioSelection};
use crate::scenario::LoadedScenario;
use crate::scenario::project::prompt::{ProjectPrompt, PromptChoice};
use crate::widgets::navigation::render_route_button;

impl Notices {
    pub(super) fn render_prompt(self, ProjectPrompt { text, choices }: ProjectPrompt) -> AnyView {
        let import_button =
            choices.is_empty().then(|| self.render_import_button("Add the spec".into()));
        let render_choice = |choice: PromptChoice| {
            render_route_button(self.route_state, "button", choice.label.clone(), move |route| {
                let selection = &mut route.selection;
                selection.payload =
                    selection.payload.with_change(|payload| choice.apply_to_payload(payload));
                selection.config.clone_from(&choice.config);
            })
        };
        let actions = choices.into_iter().map(render_choice).chain(import_button);
        render_group(
            "notice project-prompt",
            [render_paragraph("", text)].into_iter().chain(actions),
        )
    }

    pub(super) fn render_file_notices(self, scenario: &LoadedScenario) -> AnyView {
        let size_notice = scenario.selection.payload.is_too_large().then(|| {
            let message = "This is too large for a link, so it will not survive a reload. \
                Download what you change.";
            render_notice(message.into(), [])
        });
        let translation_notice = scenario.doubtful_translation.as_ref().map(|name| {
            let message = format!(
                "The PlusCal translation in {name} may not match its algorithm. The verdict \
                    is about that translation, not about the algorithm."
            );
            render_notice(message, [])
        });
        let draft_notice = scenario.source.is_draft.then(|| self.render_draft_notice(scenario));
        [size_notice, translation_notice, draft_notice, self.render_log_notice(scenario)].into_any()
    }

    fn render_draft_notice(self, scenario: &LoadedScenario) -> AnyView {
        if let Some(error) =
            scenario.source.outline.as_ref().and_then(|outline| outline.error.clone())
        {
            return self.render_error(error);
        }
        let message = format!(
            "{} has no config. Give its constants values, and choose what to check.",
            scenario.model_files.spec.name
        );
        let button =
            self.render_panel_button("button primary", "Fill in a config", PanelTab::Config);
        render_notice(message, [button])
    }

    /// Renders the summary of `imported_traces` and a button for each trace, if that log contains
    /// the provided trace of `scenario`.
    fn render_log_notice(self, scenario: &LoadedScenario) -> Option<AnyView> {
        let (route_state, log) = (self.route_state, self.scenario_state.imported_traces.get()?);
        let is_current_log = match scenario.source.trace.as_deref() {
            Some(trace) => log.traces.contains(trace),
            None => log.traces.is_empty() && scenario.is_user_provided(),
        };
        let render_trace_button = |index: usize| {
            let (log, label) = (log.clone(), format!("Trace {}", index + 1));
            render_route_button(route_state, "button", label, move |route| {
                let payload = (route.selection.payload)
                    .with_change(|payload| payload.trace = Some(log.traces[index].clone()));
                let selection = ScenarioSelection { payload, ..route.selection.clone() };
                *route = route_state.create_route(selection);
            })
        };
        let summary = log.summary.clone().unwrap_or_default();
        let (message, button_count) = match log.traces.len() {
            0 | 1 => (summary, 0),
            trace_count => (format!("The log has {trace_count} traces. {summary}"), trace_count),
        };
        is_current_log.then(|| render_notice(message, (0..button_count).map(render_trace_button)))
    }
}

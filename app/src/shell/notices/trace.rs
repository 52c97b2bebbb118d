//! Notices about the displayed trace, and about notes on steps that are not displayed.

use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use super::{Notices, render_notice};
use crate::components::elements::{
    render_button, render_diagnostic, render_group, render_paragraph, render_reactive,
};
use crate::route::{LAST_STEP, PanelTab, Route};
use crate::scenario::LoadedScenario;
use crate::state::{CheckStatus, HistoryMode, TraceOrigin};
use crate::widgets::navigation::render_route_button;

const MAX_QUOTED_CHARACTERS: usize = 80;

impl Notices {
    /// Renders notices for the displayed trace's `truncation_error` and `view_error`, and for a
    /// counterexample in `status` if the displayed trace is user-provided.
    pub(super) fn render_trace_notices(
        self,
        scenario: &LoadedScenario,
        status: Option<CheckStatus>,
    ) -> Option<AnyView> {
        let (origin, trace) =
            (self.trace_state.origin.get(), self.trace_state.displayed_trace.get()?);
        // While the check runs, the branch may refer to a counterexample that is not found yet.
        let is_placeholder = status.is_none() && origin == TraceOrigin::Example;
        let truncation_error =
            trace.rendered_trace.truncation_error.clone().filter(|_| !is_placeholder);
        let has_other_counterexample = origin == TraceOrigin::UserProvided
            && matches!(status, Some(CheckStatus::Done(report)) if !report.trace.states.is_empty());
        let counterexample_link = has_other_counterexample
            .then(|| self.render_discard_trace_link(scenario, "Show the check's own run"));
        let trace_notice = match truncation_error {
            Some(error) => {
                let explain_button =
                    render_route_button(self.route_state, "button", "Why not?", |route| {
                        (route.step, route.panel) = (Some(LAST_STEP), PanelTab::Steps)
                    });
                let error = prefix_message("The run is shown as far as it fits.", error);
                let actions = [explain_button].into_iter().chain(counterexample_link).collect();
                Some(render_diagnostic(&error, actions))
            }
            None => counterexample_link
                .map(|link| render_notice("The check has found another run.".into(), [link])),
        };
        let view_notice = trace.rendered_trace.view_error.clone().map(|error| {
            let prefix = "The view does not work, so this is an automatic one.";
            self.render_error(prefix_message(prefix, error))
        });
        Some([trace_notice, view_notice].into_any())
    }

    /// Renders the notes whose step number exceeds the frame count of a truncated trace, or all
    /// notes if `load_error` is set and no trace is displayed.
    pub(super) fn render_truncated_notes(self) -> AnyView {
        let notes = self.route_state.select_field(|route| route.notes.clone());
        let (trace_state, load_error) = (self.trace_state, self.scenario_state.load_error);
        render_reactive(move || {
            let frame_count = match trace_state.displayed_trace.get() {
                Some(trace)
                    if trace.is_replayed && trace.rendered_trace.truncation_error.is_some() =>
                {
                    trace.rendered_trace.frames.len()
                }
                None if load_error.read().is_some() => 0,
                _ => return None,
            };
            let truncated_notes = notes.get().split_off(&(frame_count + 1));
            let render_note = |(step, note)| {
                render_paragraph("note", format!("On step {step}, now gone: {note}"))
            };
            Some(truncated_notes.into_iter().map(render_note).collect_view().into_any())
        })
    }

    /// Renders the first note of `annotated_route` that the current route lacks, with a button that
    /// navigates to `annotated_route`.
    pub(super) fn render_hidden_notes(self) -> AnyView {
        let route_state = self.route_state;
        let visible_notes = route_state.select_field(|route| route.notes.clone());
        render_reactive(move || {
            let route = route_state.annotated_route.get()?;
            let mut notes = route.notes.clone();
            notes.retain(|step, text| visible_notes.read().get(step) != Some(text));
            let (step, text) = notes.first_key_value()?;
            let quotation: String = text.chars().take(MAX_QUOTED_CHARACTERS).collect();
            let ellipsis = if quotation.len() < text.len() { "…" } else { "" };
            let suffix = match notes.len() - 1 {
                0 => String::new(),
                other_count => format!(", and {other_count} more"),
            };
            let message = format!(
                "Kept with the run that you left: “{quotation}{ellipsis}” on step {step}{suffix}."
            );
            let route = Route { step: Some(*step), notes: Default::default(), ..route };
            let back_button = render_button("button", "Back to that run", move || {
                route_state.navigate_to(route.clone(), HistoryMode::Push)
            });
            let dismiss_button =
                render_button("button", "Dismiss", move || route_state.annotated_route.set(None));
            let children = [render_paragraph("", message), back_button, dismiss_button];
            Some(render_group("notice hidden-notes", children))
        })
    }
}

fn prefix_message(prefix: &str, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{prefix} {}", error.message), ..error }
}

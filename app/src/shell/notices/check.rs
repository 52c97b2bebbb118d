//! The notice for a check that is too large to start automatically, or that ended without a
//! verdict.

use leptos::prelude::*;
use trace_format::{SearchStatistics, Verdict};

use super::{Notices, render_notice};
use crate::components::elements::{render_button, render_paragraph};
use crate::components::format::format_state_count;
use crate::platform::browser::download_content;
use crate::scenario::file_kind::is_override;
use crate::scenario::{LoadedScenario, SearchSize};
use crate::state::CheckStatus;
use crate::widgets::navigation::render_route_link;

impl Notices {
    pub(super) fn render_check_notice(
        self,
        scenario: &LoadedScenario,
        status: Option<CheckStatus>,
    ) -> Option<AnyView> {
        let load_error = self.scenario_state.load_error;
        let is_exact = scenario.entry.expected.distinct_state_count().is_some()
            && scenario.matches_catalogue_entry();
        let format_size = |state_count| {
            format!("{}{}", if is_exact { "" } else { "roughly " }, format_state_count(state_count))
        };
        let (message, start_label) = match status? {
            CheckStatus::NotStarted(SearchSize::Large(state_count)) => {
                let message = format!(
                    "This is a large check: {}. A tab can do it, in some minutes at most and with up to 3 GB.",
                    format_size(state_count)
                );
                (message, Some("Check it here"))
            }
            CheckStatus::NotStarted(SearchSize::TooLarge(state_count)) => {
                let size = format_size(state_count);
                // An edit may introduce a violation that ends the search early.
                let start_label = scenario.has_estimated_size().then_some("Try it here");
                (format!("This check is too big for a tab: {size}."), start_label)
            }
            // The notice for `load_error` already shows `message`.
            CheckStatus::Stopped(_, Some(message))
                if load_error.read().as_ref().is_some_and(|error| error.message == message) =>
            {
                return None;
            }
            CheckStatus::Stopped(statistics, message) => {
                let message = message.unwrap_or_else(|| "The check was cancelled.".into());
                (format!("{message} {}", describe_depth(statistics)), Some("Check again"))
            }
            CheckStatus::Done(report) => match &report.verdict {
                Verdict::OutOfMemory => {
                    let depth = describe_depth(report.progress.statistics);
                    (
                        format!("The check has used all the memory that a tab can spare. {depth}"),
                        None,
                    )
                }
                Verdict::Failed(error) if load_error.read().as_ref() != Some(error) => {
                    return Some(self.render_error(error.clone()));
                }
                _ => return None,
            },
            CheckStatus::NotStarted(SearchSize::Quick) | CheckStatus::Running(_) => return None,
        };
        let check_state = self.check_state;
        let start_button = start_label
            .map(|label| render_button("button primary", label, move || check_state.start_check()));
        let actions = start_button.into_iter().chain(self.render_alternatives(scenario));
        Some(render_notice(message, actions))
    }

    /// Renders a link to the `small_variant` config, the download buttons for the model files, and
    /// the CLI command for checking `scenario` locally.
    fn render_alternatives(self, scenario: &LoadedScenario) -> Vec<AnyView> {
        let small_variant_link = scenario.entry.small_variant.as_ref().map(|config| {
            let design = scenario.selection.design.as_deref();
            let route =
                self.route_state.create_route(scenario.selection.with_config(config, design));
            render_route_link("button", format!("Smaller bounds: {config}"), &route)
        });
        let model_files = &scenario.model_files;
        let files =
            [&model_files.spec, &model_files.config].into_iter().chain(&model_files.modules);
        let files =
            files.filter(|file| !scenario.matches_catalogue_entry() && !is_override(&file.name));
        let download_buttons = files.cloned().map(|file| {
            let label = format!("Download {}", file.name);
            render_button("button", label, move || download_content(&file.name, &file.text))
        });
        let added_fairness = scenario.selection.added_fairness.join(", ");
        let fairness_note = (!added_fairness.is_empty()).then(|| {
            let note = format!("The command omits the added fairness {added_fairness}. Write that into the spec first.");
            render_paragraph("command", note)
        });
        let command = view! {
            <p class="command">
                "In a terminal: " <code>{scenario.format_terminal_command()}</code>
            </p>
            {fairness_note}
        };
        small_variant_link.into_iter().chain(download_buttons).chain([command.into_any()]).collect()
    }
}

fn describe_depth(statistics: SearchStatistics) -> String {
    let depth = format_state_count(statistics.completed_depth.into());
    format!("It got through all runs of up to {depth}.")
}

//! The player's caption: the verdict, and the origin of the displayed trace.

use app::components::format::format_state_count;
use app::scenario::LoadedScenario;
use app::scenario::verdict::{
    Claim, LASSO_REPLAY_SCOPE, describe_check_report, describe_search, list_liveness_caveats,
    list_violation_caveats,
};
use explorer_schema::protocol::CheckReport;
use explorer_schema::trace::RenderedTrace;
use leptos::prelude::*;
use trace_format::Verdict;

const EXAMPLE_NOTICE: &str = "Below is an example run.";

#[derive(Clone)]
pub struct Caption {
    class: &'static str,
    headline: String,
    source: String,
    /// Whether the worker has yet to confirm the verdict in `headline`.
    is_pending: bool,
}

impl Caption {
    fn new(class: &'static str, headline: &str, source: &str) -> Caption {
        Caption { class, headline: headline.into(), source: source.into(), is_pending: false }
    }

    pub fn for_recording() -> Caption {
        let caption = Caption::new("plain", "A recorded run", "Replaying it on the spec…");
        Caption { is_pending: true, ..caption }
    }

    pub fn for_running_check() -> Caption {
        Caption {
            is_pending: true,
            ..Caption::new("plain", "Checking: no verdict yet", EXAMPLE_NOTICE)
        }
    }

    pub fn into_unconfirmed(self) -> Caption {
        let fallback_caption = Caption::new("warn", "No verdict", "The checker did not finish.");
        if self.is_pending { fallback_caption } else { self }
    }

    /// Returns the caption with `EXAMPLE_NOTICE` replaced by the text for a single-state trace. An
    /// example trace has a single state if every enabled step is a tap.
    pub fn without_steps(self) -> Caption {
        Caption {
            source: self.source.replace(EXAMPLE_NOTICE, "Below is where a run starts."),
            ..self
        }
    }

    pub fn for_skipped_check() -> Caption {
        Caption::new("plain", "Too large to check here", EXAMPLE_NOTICE)
    }

    pub fn for_tour_script(title: &str) -> Caption {
        Caption::new("plain", title, "A run from the tour, played on the spec.")
    }

    pub fn for_unchecked_trace() -> Caption {
        Caption::new("warn", "Unchecked trace", "There is no spec to replay it on.")
    }

    pub fn for_provided_trace(trace: &RenderedTrace) -> Caption {
        match trace.truncation_error {
            Some(_) => {
                Caption::new("warn", "Does not fit the spec", "Below is the part that does.")
            }
            None if trace.trace_loop.is_some() => {
                Caption::new("plain", "A given run", LASSO_REPLAY_SCOPE)
            }
            None => Caption::new("plain", "A given run", "Replayed on the spec."),
        }
    }

    /// Returns the caption for the invariant that the last state of `trace` violates. Returns
    /// `None` if `trace` has a `truncation_error`, or if that state satisfies the invariants of
    /// `scenario`.
    pub fn for_replayed_violation(
        scenario: &LoadedScenario,
        trace: &RenderedTrace,
    ) -> Option<Caption> {
        let last_frame = trace.frames.last().filter(|_| trace.truncation_error.is_none())?;
        Some(describe_violation(
            scenario,
            scenario.list_violated_names(last_frame).next()?,
            "Replayed on the spec.",
        ))
    }

    pub fn from_check_report(scenario: &LoadedScenario, report: &CheckReport) -> Caption {
        let state_count_text = format_state_count(report.progress.statistics.distinct_count);
        let search_summary = format!("A shortest run, found here among {state_count_text}.");
        let liveness_caveats = join_caveats(&list_liveness_caveats(report, false));
        let source = match &report.verdict {
            Verdict::Violated(name) | Verdict::PropertyViolated(name) => {
                return describe_violation(scenario, name, &search_summary);
            }
            Verdict::LivenessViolated(name) => {
                let source = format!("{liveness_caveats}Found here among {state_count_text}.");
                return describe_violation(scenario, name, &source);
            }
            Verdict::Deadlock => search_summary,
            Verdict::Holds | Verdict::NoInitialState => {
                let bounds = scenario.format_bounds().join(", ");
                let separator = if bounds.is_empty() { "" } else { ": " };
                let example_notice =
                    if report.progress.statistics.distinct_count > 0 { EXAMPLE_NOTICE } else { "" };
                format!("Checked here{separator}{bounds}. {liveness_caveats}{example_notice}")
            }
            Verdict::OutOfMemory => EXAMPLE_NOTICE.to_owned(),
            Verdict::Failed(_) => String::new(),
        };
        let statement = describe_check_report(scenario, report);
        Caption::new(statement.class, &statement.headline, &source)
    }
}

fn describe_violation(scenario: &LoadedScenario, name: &str, source: &str) -> Caption {
    let statement =
        describe_search(scenario, Claim::Violated(&scenario.describe_invariant(name)), 0);
    let caveats = join_caveats(&list_violation_caveats(scenario, name));
    Caption::new(statement.class, &statement.headline, &format!("{caveats}{source}"))
}

fn join_caveats(caveats: &[String]) -> String {
    caveats.iter().map(|caveat| format!("{caveat}. ")).collect()
}

pub fn render_caption(Caption { class, headline, source, .. }: Caption) -> impl IntoView {
    view! {
        <span class=format!("chip {class}")>{headline}</span>
        " "
        {source}
    }
}

//! Collects the page state into a share link, an ITF file, or a [`TraceReport`].

use explorer_schema::frame::{Frame, InvariantStatus};
use explorer_schema::protocol::ExportTrace;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;
use trace_format::itf::ReportedVerdict;

use super::{TraceReport, describe_loop};
use crate::platform::worker_client::create_error;
use crate::route::MAX_URL_LENGTH;
use crate::scenario::LoadedScenario;
use crate::stage::context::StageContext;
use crate::state::{
    CheckState, DisplayedTrace, RouteState, ScenarioState, TraceOrigin, TraceState,
    use_check_state, use_route_state, use_scenario_state, use_trace_state,
};
use crate::widgets::verdict_summary::{
    VerdictSummary, describe_displayed_trace, summarize_verdict,
};

#[derive(Clone, Copy)]
pub struct Exporter {
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    check_state: CheckState,
}

impl Exporter {
    pub fn from_context() -> Exporter {
        Exporter {
            scenario_state: use_scenario_state(),
            route_state: use_route_state(),
            trace_state: use_trace_state(),
            check_state: use_check_state(),
        }
    }

    /// Returns the config name followed by `suffix`.
    pub fn format_file_name(self, suffix: &str) -> String {
        let scenario = self.scenario_state.loaded_scenario.get_untracked();
        let config = scenario.as_ref().map_or("", |scenario| &scenario.selection.config);
        format!("{config}{suffix}")
    }

    /// Creates a link that embeds the trace, because a later version of the spec may yield a
    /// different trace.
    pub async fn create_share_link(self) -> Result<String, Diagnostic> {
        let trace_state = self.trace_state;
        let mut route = self.route_state.current_route.get_untracked();
        if let Some(scenario) = self.scenario_state.loaded_scenario.get_untracked()
            && untrack(|| trace_state.get_replayed_trace()).is_some()
        {
            route.step = Some(trace_state.cursor.get_untracked() + 1);
            route.selection = scenario.selection.clone();
            if scenario.source.trace.is_none() && route.tour_step.is_none() {
                let trace =
                    trace_state.send_request(ExportTrace { includes_branch: false }).await?;
                route.selection.embed_trace(trace);
            }
        }
        let (page_url, hash) = (window().location().href().unwrap_or_default(), route.to_string());
        if route.selection.payload.is_too_large() || hash.len() > MAX_URL_LENGTH {
            return Err(create_error(
                "This is too large for a link. Download the trace, and share that with the files.",
            ));
        }
        Ok(format!("{}{hash}", page_url.split('#').next().unwrap_or_default()))
    }

    /// Serializes the displayed trace as ITF, including the branch, notes and source files.
    pub async fn export_itf(self) -> Result<String, Diagnostic> {
        let mut trace =
            self.trace_state.send_request(ExportTrace { includes_branch: true }).await?;
        if let Some(scenario) = self.scenario_state.loaded_scenario.get_untracked() {
            scenario.attach_files(&mut trace);
            if let Some(displayed_trace) = self.trace_state.displayed_trace.get_untracked()
                && let Some(last_frame) = displayed_trace.rendered_trace.frames.last()
                && let Some(name) = scenario.list_violated_names(last_frame).next()
            {
                trace.metadata.diverge.violated_name = Some(name.clone());
            }
        }
        if let Some(name) = untrack(|| self.get_violated_liveness_name()) {
            let metadata = &mut trace.metadata.diverge;
            metadata.checker = Some("Diverge".to_owned());
            (metadata.verdict, metadata.violated_name) =
                (Some(ReportedVerdict::Liveness), Some(name));
        }
        trace.metadata.diverge.notes = self.route_state.current_route.get_untracked().notes;
        serde_json::to_string_pretty(&trace).map_err(|error| create_error(&error.to_string()))
    }

    /// Returns the name of the violated liveness property if the displayed trace is the local
    /// check's counterexample. Returns `None` if a branch is displayed.
    fn get_violated_liveness_name(self) -> Option<String> {
        let is_counterexample = self.trace_state.origin.get() == TraceOrigin::LocalCheck
            && self.trace_state.displayed_trace.get()?.branch.is_none();
        match self.check_state.status.read().get_verdict()? {
            Verdict::LivenessViolated(name) if is_counterexample => Some(name.clone()),
            _ => None,
        }
    }

    /// Calls `export_report` with the `TraceReport` and `StageContext` of the displayed trace.
    /// Returns `None` if no trace is displayed.
    pub(super) fn with_report<T>(
        self,
        export_report: impl FnOnce(&TraceReport, &StageContext) -> T,
    ) -> Option<T> {
        untrack(|| {
            let scenario = self.scenario_state.loaded_scenario.get()?;
            let displayed_trace = self.trace_state.displayed_trace.get()?;
            let (trace, index) = (&displayed_trace.rendered_trace, self.trace_state.cursor.get());
            let report = TraceReport {
                title: scenario.format_title(),
                summary_lines: self.list_summary_lines(&scenario, &displayed_trace),
                trace,
                notes: &self.route_state.current_route.get().notes,
                list_violated_titles: &|frame: &Frame| {
                    scenario
                        .list_violated_invariants(frame)
                        .map(|invariant| invariant.title)
                        .collect()
                },
            };
            let stage_context = StageContext { scenario: &scenario, trace, index };
            (index < trace.frames.len()).then(|| export_report(&report, &stage_context))
        })
    }

    fn list_summary_lines(self, scenario: &LoadedScenario, trace: &DisplayedTrace) -> Vec<String> {
        let Exporter { route_state, trace_state, check_state, .. } = self;
        let invariants = &scenario.config_entries.invariants;
        let satisfies_invariants = |frame: &Frame| {
            invariants
                .iter()
                .all(|name| frame.invariants.get(name) == Some(&InvariantStatus::Holds))
        };
        let is_safe_branch = trace.branch.is_some()
            && !invariants.is_empty()
            && trace.rendered_trace.frames.iter().all(satisfies_invariants);
        let VerdictSummary { headline, caveats, .. } =
            summarize_verdict(trace_state, check_state, scenario);
        let format_list =
            |label: &str, list: String| (!list.is_empty()).then(|| format!("{label}: {list}."));
        let lines = [
            Some(format!("{headline}.")),
            (!caveats.is_empty()).then(|| format!("{}.", caveats.join(". "))),
            describe_displayed_trace(route_state, trace_state, check_state, scenario).map(|text| {
                format!("{}.", text.replacen("shown", "Shown", 1).trim_end_matches(['.', ' ']))
            }),
            describe_loop(&trace.rendered_trace),
            is_safe_branch.then(|| "The run below breaks none of the config's invariants.".into()),
            (scenario.get_design())
                .map(|design| format!("Design: {} ({}).", design.title, design.status)),
            format_list("Edited", scenario.list_edited_files().join(", ")),
            format_list("Bounds", scenario.format_bounds().join(", ")),
        ];
        lines.into_iter().flatten().collect()
    }
}

//! Loads the trace to show. A verdict is shown only after the worker has replayed or found it.

use std::sync::Arc;

use app::platform::site_client::{RecordedTrace, SiteClient};
use app::platform::worker_client::WorkerClient;
use app::scenario::LoadedScenario;
use explorer_schema::protocol::{
    CheckModel, CheckReport, RenderTrace, SearchProgress, TraceContext,
};
use explorer_schema::trace::{RenderedTrace, TraceSource};
use leptos::prelude::*;
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;
use trace_format::itf::Trace;

use crate::Player;
use crate::caption::Caption;
use crate::options::Options;

/// The memory budget of a check, in bytes. The player shares the tab with the host page, so large
/// checks run only in the explorer.
const MEMORY_BUDGET: u64 = 256 << 20;
const MAX_EXPECTED_STATES: u64 = 500_000;
/// The timeout after which an example trace is displayed while the check continues.
const PLACEHOLDER_TIMEOUT_SECONDS: f64 = 1.0;

const FIRST_STEP: usize = 1;
const LAST_STEP: usize = usize::MAX;

pub struct DisplayedTrace {
    pub scenario: Arc<LoadedScenario>,
    pub trace: RenderedTrace,
    /// The step to show if the `step` attribute is absent.
    pub initial_step: usize,
}

/// Loads the trace of `scenario` into `player`. Dropping the loader terminates `worker`.
struct TraceLoader {
    player: Player,
    scenario: Arc<LoadedScenario>,
    worker: WorkerClient,
    full_worker_url: String,
}

impl Player {
    pub async fn load_trace(self, options: Options) {
        if let Err(error) = self.try_load_trace(options).await {
            self.caption.update(|caption| *caption = caption.take().map(Caption::into_unconfirmed));
            self.failure.set(Some(error));
        }
    }

    async fn try_load_trace(self, options: Options) -> Result<(), Diagnostic> {
        let worker = WorkerClient::from_script(&options.worker())?;
        let site = SiteClient::load(&options.site()).await?;
        let scenario = Arc::new(options.load_scenario(&site, &worker).await?);
        let loader = TraceLoader {
            player: self,
            scenario: scenario.clone(),
            worker,
            full_worker_url: options.get_full_worker_url(),
        };
        if let Some(error) = &scenario.model_files.stale_translation {
            if let Some(trace) = scenario.get_provided_trace() {
                let rendered_trace = loader.render_trace(trace).await?;
                let caption = Caption::for_provided_trace(&rendered_trace);
                loader.show_trace(rendered_trace, LAST_STEP, caption);
            }
            return Err(error.clone());
        }
        let Some(trace) = scenario.get_provided_trace() else {
            return loader.replay_recording_or_check(&site).await;
        };
        let rendered_trace = loader.render_trace(trace).await?;
        let (step, caption) = match &scenario.source.tour_script {
            Some(script) => (FIRST_STEP, Caption::for_tour_script(&script.title)),
            None if scenario.source.is_unchecked => (LAST_STEP, Caption::for_unchecked_trace()),
            None => (
                LAST_STEP,
                Caption::for_replayed_violation(&scenario, &rendered_trace)
                    .unwrap_or_else(|| Caption::for_provided_trace(&rendered_trace)),
            ),
        };
        loader.show_provided_trace(rendered_trace, step, caption)
    }
}

impl TraceLoader {
    async fn replay_recording_or_check(&self, site: &SiteClient) -> Result<(), Diagnostic> {
        let LoadedScenario { selection, entry, .. } = &*self.scenario;
        if !entry.expected.has_counterexample() {
            return self.check_model().await;
        }
        let trace = match site.fetch_recorded_trace(&selection.model, &selection.config).await {
            RecordedTrace::Finished(trace) => trace,
            // The check is too large to run, so an example is displayed until `download` completes.
            RecordedTrace::Pending(download) if self.is_too_large() => {
                self.check_model().await?;
                download.await
            }
            RecordedTrace::Pending(_) => None,
        };
        if let Some(trace) = trace
            && self.replay_recording(*trace).await?
        {
            return Ok(());
        }
        self.check_model().await
    }

    fn is_too_large(&self) -> bool {
        self.scenario.entry.get_state_count().is_some_and(|count| count > MAX_EXPECTED_STATES)
    }

    /// Displays the frames embedded in `trace`, and then replays `trace`. Returns false if the
    /// caller must run a check, because the replay does not prove that `trace` is a counterexample.
    async fn replay_recording(&self, mut trace: Trace) -> Result<bool, Diagnostic> {
        self.show_trace(
            RenderedTrace::take_from_trace(&mut trace),
            LAST_STEP,
            Caption::for_recording(),
        );
        let rendered_trace = match self.render_trace(TraceSource::Trace(trace.into())).await {
            Err(error) if self.worker.has_crashed() => return Err(error),
            rendered_trace => rendered_trace.unwrap_or_default(),
        };
        if rendered_trace.trace_loop.is_some() {
            let caption = Caption::for_provided_trace(&rendered_trace);
            self.show_trace(rendered_trace, LAST_STEP, caption);
            return Ok(self.is_too_large());
        }
        let Some(caption) = Caption::for_replayed_violation(&self.scenario, &rendered_trace) else {
            self.player.displayed_trace.set(None);
            self.player.caption.set(None);
            return Ok(false);
        };
        self.show_trace(rendered_trace, LAST_STEP, caption);
        Ok(true)
    }

    async fn check_model(&self) -> Result<(), Diagnostic> {
        let scenario = &self.scenario;
        let example_trace = self.render_trace(scenario.get_example_trace()).await?;
        if self.is_too_large() {
            self.show_trace(example_trace, FIRST_STEP, Caption::for_skipped_check());
            return Ok(());
        }
        let show_example = |caption| self.show_trace(example_trace.clone(), FIRST_STEP, caption);
        let on_progress = |progress: SearchProgress| {
            if progress.elapsed_seconds > PLACEHOLDER_TIMEOUT_SECONDS
                && self.player.displayed_trace.read_untracked().is_none()
            {
                show_example(Caption::for_running_check());
            }
        };
        let report = self.run_check(&on_progress).await?;
        self.player.is_safety_only.set(!report.unchecked_properties.is_empty());
        let caption = Caption::from_check_report(scenario, &report);
        match report.trace {
            trace if trace.states.is_empty() => show_example(caption),
            trace => self.show_trace(
                self.render_trace(TraceSource::Trace(trace.into())).await?,
                LAST_STEP,
                caption,
            ),
        }
        if let Verdict::Failed(error) = report.verdict { Err(error) } else { Ok(()) }
    }

    /// Checks the model in `self.worker`. After an `ErrorKind::Liveness` error, retries in the full
    /// worker, and after a second such error, retries with `safety_only` set.
    async fn run_check(
        &self,
        on_progress: &dyn Fn(SearchProgress),
    ) -> Result<CheckReport, Diagnostic> {
        let (mut full_worker, mut safety_only) = (None, false);
        loop {
            let (model_files, memory_budget) = (self.scenario.model_files.clone(), MEMORY_BUDGET);
            let request =
                CheckModel { model_files, memory_budget, safety_only, ignores_deadlock: false };
            let worker = full_worker.as_ref().unwrap_or(&self.worker);
            let result = worker.send_request_with_progress(request, on_progress).await;
            match &result {
                Err(error) | Ok(CheckReport { verdict: Verdict::Failed(error), .. })
                    if error.code == ErrorKind::Liveness && !safety_only => {}
                _ => return result,
            }
            match full_worker {
                None => full_worker = Some(WorkerClient::from_script(&self.full_worker_url)?),
                Some(_) => safety_only = true,
            }
        }
    }

    async fn render_trace(&self, trace: TraceSource) -> Result<RenderedTrace, Diagnostic> {
        let context = TraceContext {
            model_files: self.scenario.model_files.clone(),
            trace_source: trace,
            branch: None,
        };
        self.worker.send_request(RenderTrace { context }).await
    }

    /// Displays the prefix of `trace` that the spec allows. Returns `trace.truncation_error` as the
    /// error, if set.
    fn show_provided_trace(
        &self,
        trace: RenderedTrace,
        step: usize,
        caption: Caption,
    ) -> Result<(), Diagnostic> {
        let truncation_error = trace.truncation_error.clone();
        self.show_trace(trace, step, caption);
        truncation_error.map_or(Ok(()), Err)
    }

    fn show_trace(&self, mut trace: RenderedTrace, initial_step: usize, caption: Caption) {
        self.scenario.discard_bundled_view_error(&mut trace);
        let caption = if trace.frames.len() == 1 { caption.without_steps() } else { caption };
        let has_frames = !trace.frames.is_empty();
        self.player.failure.set(trace.view_error.clone());
        let displayed_trace =
            DisplayedTrace { scenario: self.scenario.clone(), trace, initial_step };
        self.player.displayed_trace.set(has_frames.then(|| Arc::new(displayed_trace)));
        self.player.caption.set(Some(caption));
    }
}

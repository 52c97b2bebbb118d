//! The handlers of the requests that run a search and report its progress.

use checker_core::model::Model;
use checker_core::{Check, CheckOptions, CheckResult, ViolationPolicy};
use explorer::model_host::load_checkable_model;
use explorer_schema::protocol::{
    BranchCheckReport, CheckEachInvariant, CheckFromState, CheckModel, CheckReport,
    InvariantReport, SearchProgress,
};
use js_sys::Date;
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use trace_format::counterexample::Counterexample;
use trace_format::itf::Trace;
use trace_format::writers::ITF_REPLAY_MEMORY_FACTOR;
use trace_format::{LivenessReport, Verdict};

use crate::session::{Handler, Session};

const PROGRESS_INTERVAL_MILLISECONDS: f64 = 80.0;

impl Handler for CheckModel {
    fn create_response(self, session: &mut Session) -> Result<CheckReport, Diagnostic> {
        let model = load_checkable_model(&self.model_files)?;
        let (mut report, liveness) = run_check(&self, &model, Check::new, session)?;
        if !self.safety_only {
            report.liveness_properties = model.liveness_property_names().to_vec();
        }
        report.liveness_caveats =
            liveness.describe_vacuity().chain(liveness.describe_reduction()).collect();
        report.vacuous_properties =
            liveness.vacuous_properties.into_iter().map(|(name, _)| name).collect();
        Ok(report)
    }
}

/// Checks the model of `request` without linking the liveness checker. Fails with
/// [`ErrorKind::Liveness`] if `request` requires a liveness check, so that the player can send
/// `request` to the page's worker.
pub fn check_safety(request: &CheckModel, session: &Session) -> Result<CheckReport, Diagnostic> {
    let model = load_checkable_model(&request.model_files)?;
    if !request.safety_only && !model.liveness_property_names().is_empty() {
        return Err(Diagnostic::new(ErrorKind::Liveness, "This worker checks safety only."));
    }
    Ok(run_check(request, &model, Check::for_safety, session)?.0)
}

/// Checks `model` with the options of `request`, using the `Check` that `create_check` returns, and
/// reports progress through `session`. Leaves the liveness fields of the `CheckReport` empty.
fn run_check(
    request: &CheckModel,
    model: &Model,
    create_check: fn(&Model, CheckOptions) -> Check,
    session: &Session,
) -> Result<(CheckReport, LivenessReport), Diagnostic> {
    let &CheckModel { memory_budget, safety_only, ignores_deadlock, .. } = request;
    let start_time = Date::now();
    let mut options =
        CheckOptions { memory_budget, is_safety_only: safety_only, ..CheckOptions::default() };
    options.checks_deadlock &= !ignores_deadlock;
    let mut check = create_check(model, options);
    loop {
        if let Some(result) = advance_one_interval(&mut check, u64::MAX) {
            let report = CheckReport {
                trace: convert_counterexample(&result.trace, &result.verdict, memory_budget)?,
                verdict: result.verdict,
                progress: measure_progress(&check, start_time),
                unchecked_properties: result.unchecked_properties,
                liveness_properties: Vec::new(),
                vacuous_properties: Vec::new(),
                liveness_caveats: Vec::new(),
            };
            return Ok((report, result.liveness));
        }
        CheckModel::report_progress(session, &measure_progress(&check, start_time));
    }
}

impl Handler for CheckFromState {
    fn create_response(self, session: &mut Session) -> Result<BranchCheckReport, Diagnostic> {
        let CheckFromState { index, max_states, memory_budget } = self;
        let options =
            CheckOptions { memory_budget, is_safety_only: true, ..CheckOptions::default() };
        let mut check = session.get_explorer()?.start_check_from_state(index, options)?;
        let start_time = Date::now();
        while check.get_statistics().distinct_count < max_states {
            if let Some(CheckResult { verdict, statistics, trace, unchecked_properties, .. }) =
                advance_one_interval(&mut check, max_states)
            {
                let trace = convert_counterexample(&trace, &verdict, memory_budget)?;
                let position = match trace.states.is_empty() {
                    true => None,
                    false => Some(session.get_explorer()?.locate_counterexample(index, &trace)?),
                };
                return Ok(BranchCheckReport {
                    verdict: Some(verdict),
                    statistics,
                    position,
                    unchecked_properties,
                });
            }
            Self::report_progress(session, &measure_progress(&check, start_time));
        }
        Ok(BranchCheckReport { statistics: check.get_statistics(), ..BranchCheckReport::default() })
    }
}

impl Handler for CheckEachInvariant {
    fn create_response(self, session: &mut Session) -> Result<InvariantReport, Diagnostic> {
        let options = CheckOptions {
            memory_budget: self.memory_budget,
            violation_policy: ViolationPolicy::ReportOncePerInvariant,
            checks_deadlock: false,
            is_safety_only: true,
            ..CheckOptions::default()
        };
        let mut check = Check::new(&load_checkable_model(&self.model_files)?, options);
        let mut report = InvariantReport::default();
        loop {
            let result = advance_one_interval(&mut check, self.max_states);
            for CheckResult { verdict, trace, .. } in check.take_violations() {
                if let Verdict::Violated(name)
                | Verdict::PropertyViolated(name)
                | Verdict::LivenessViolated(name) = verdict
                {
                    report.violations.push((name, trace.states.len()));
                }
            }
            report.state_count = check.get_statistics().distinct_count;
            match result.map(|result| result.verdict) {
                None if report.state_count < self.max_states => {
                    Self::report_progress(session, &report);
                    continue;
                }
                None => report.is_at_state_limit = true,
                Some(Verdict::Failed(error)) => report.error = Some(error.to_string()),
                Some(Verdict::OutOfMemory) => {
                    report.error = Some("The search reached its memory budget.".into());
                }
                Some(_) => report.is_complete = check.is_complete(),
            }
            return Ok(report);
        }
    }
}

/// Converts `counterexample` to ITF. Returns an error that describes `verdict` if replaying the
/// trace would exceed `memory_budget`.
fn convert_counterexample(
    counterexample: &Counterexample,
    verdict: &Verdict,
    memory_budget: u64,
) -> Result<Trace, Diagnostic> {
    let Err(error) = counterexample.check_itf_size(memory_budget / ITF_REPLAY_MEMORY_FACTOR) else {
        return Ok(counterexample.to_itf());
    };
    let summary = match verdict {
        Verdict::Violated(name)
        | Verdict::PropertyViolated(name)
        | Verdict::LivenessViolated(name) => format!("{name} is violated"),
        Verdict::Failed(failure) => return Err(failure.clone()),
        _ => "A deadlock is reached".to_owned(),
    };
    let state_count = counterexample.states.len();
    let message = format!(
        "{summary} in {state_count} steps, but their values are too large to show here. \
         The diverge command can print them."
    );
    Err(Diagnostic::new(error.code, message))
}

/// Advances `check` until there is a result, the distinct state count reaches `max_states`, or
/// `PROGRESS_INTERVAL_MILLISECONDS` have elapsed.
fn advance_one_interval(check: &mut Check, max_states: u64) -> Option<CheckResult> {
    let deadline = Date::now() + PROGRESS_INTERVAL_MILLISECONDS;
    loop {
        let result = check.advance();
        // Discards the `Print` output, which the page does not display and which would accumulate.
        check.take_printed_lines();
        if result.is_some()
            || Date::now() > deadline
            || check.get_statistics().distinct_count >= max_states
        {
            return result;
        }
    }
}

fn measure_progress(check: &Check, start_time: f64) -> SearchProgress {
    let elapsed_seconds = (Date::now() - start_time) / 1000.0;
    SearchProgress { statistics: check.get_statistics(), elapsed_seconds }
}

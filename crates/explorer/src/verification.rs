//! Verifies a catalogue's expected results and a tour's assertions with the model checker.

use checker_core::{Check, CheckOptions, CheckResult};
use explorer_schema::catalogue::ExpectedResult;
use explorer_schema::frame::Frame;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::tour::{ChallengeStatus, Tour, TourQuestion, TourScript, TourStep, is_true};
use explorer_schema::trace::{RenderedTrace, TraceSource};
use trace_format::Verdict;

use crate::Explorer;
use crate::model_host::load_checkable_model;

/// Returns whether `result` matches `expected`. A result with a vacuous property does not match
/// `Holds`.
pub fn is_expected_result(expected: &ExpectedResult, result: &CheckResult) -> bool {
    let statistics = &result.statistics;
    match (expected, &result.verdict) {
        (ExpectedResult::Holds { distinct_count, generated_count, depth }, Verdict::Holds) => {
            *distinct_count == statistics.distinct_count
                && generated_count
                    .is_none_or(|generated_count| generated_count == statistics.generated_count)
                && depth.is_none_or(|depth| depth == statistics.depth)
                && result.liveness.vacuous_properties.is_empty()
        }
        (
            ExpectedResult::Violated { invariant, trace_states, loop_start },
            Verdict::Violated(name)
            | Verdict::PropertyViolated(name)
            | Verdict::LivenessViolated(name),
        ) => {
            invariant == name
                && *trace_states == result.trace.states.len()
                && (loop_start.is_none() || *loop_start == get_loop_start_number(result))
        }
        (ExpectedResult::Deadlock { trace_states }, Verdict::Deadlock) => {
            *trace_states == result.trace.states.len()
        }
        _ => false,
    }
}

/// Returns the 1-based number of the loop's first state, or `None` if `result.trace` is not a
/// lasso.
pub fn get_loop_start_number(result: &CheckResult) -> Option<usize> {
    result.trace.loop_start.map(|index| index + 1)
}

/// Returns a trace source for `script.selectors`. If `script.selectors` is `None`, checks
/// `model_files` and returns the counterexample.
fn create_trace_source(
    script: &TourScript,
    model_files: &ModelFiles,
) -> Result<TraceSource, String> {
    if let Some(selectors) = &script.selectors {
        return Ok(TraceSource::Script(selectors.clone()));
    }
    let model = load_checkable_model(model_files).map_err(|error| error.to_string())?;
    let result = Check::new(&model, CheckOptions::default()).run_to_completion();
    if result.trace.states.is_empty() {
        return Err(format!("its run has no `moves`, and {} has no counterexample", script.config));
    }
    Ok(TraceSource::Trace(result.to_itf().into()))
}

/// Replays the script of `tour_step`, and verifies the `assertion`, `question` and `challenge` of
/// `tour_step`. `read_model_files` maps a config name to the model files.
pub fn verify_tour_step(
    tour: &Tour,
    tour_step: &TourStep,
    read_model_files: &mut dyn FnMut(&str) -> Result<ModelFiles, String>,
) -> Result<(), String> {
    let mut play_script = |script_name: &String| {
        let script = &tour.scripts[script_name];
        let model_files = read_model_files(&script.config)?;
        let mut explorer = Explorer::open(&model_files).map_err(|error| error.to_string())?;
        let rendered_trace = explorer
            .render_trace(&create_trace_source(script, &model_files)?, None)
            .and_then(RenderedTrace::require_complete)
            .map_err(|error| error.to_string())?;
        Ok::<_, String>((explorer, rendered_trace.frames))
    };
    let (mut explorer, frames) = play_script(&tour_step.script)?;
    let mut is_true_at = |expression: &str, state_number: usize| {
        let values = explorer.evaluate_expression(expression).map_err(|error| error.to_string())?;
        match values.get(state_number.wrapping_sub(1)) {
            Some(Some(Err(message))) => Err(message.clone()),
            Some(value) => Ok(is_true(value)),
            None => Err(format!("its run has no state {state_number}, only {}", values.len())),
        }
    };
    let assertion = tour_step.assertion.as_deref().unwrap_or("TRUE");
    if !is_true_at(assertion, tour_step.step)? {
        return Err(format!(
            "its state is not the one that it describes: `{assertion}` is not TRUE in state {}",
            tour_step.step
        ));
    }
    if let Some(TourQuestion { answers, reveal_step, .. }) = &tour_step.question {
        let mut correct_count = 0;
        for expression in answers.values() {
            correct_count += usize::from(is_true_at(expression, *reveal_step)?);
        }
        if correct_count != 1 {
            return Err(format!(
                "its question does not have just one right answer: {correct_count} of `answers` \
                 are TRUE in state {reveal_step}"
            ));
        }
    }
    let Some(challenge) = &tour_step.challenge else { return Ok(()) };
    let evaluate_challenge = |explorer: &mut Explorer, frames: &[Frame]| {
        explorer
            .evaluate_expression(&challenge.goal)
            .map(|goal_values| challenge.evaluate_status(frames, &goal_values))
            .map_err(|error| error.to_string())
    };
    let (mut solution_explorer, solution_frames) = play_script(&challenge.solution)?;
    let initial_status = evaluate_challenge(&mut explorer, &frames)?;
    match (initial_status, evaluate_challenge(&mut solution_explorer, &solution_frames)?) {
        (ChallengeStatus::Pending, ChallengeStatus::Completed) => Ok(()),
        (_, solution_status) => Err(format!(
            "its challenge must be open at its start, and met by its solution: it is \
             {initial_status:?} after `{}`, and {solution_status:?} after `{}`",
            tour_step.script, challenge.solution
        )),
    }
}

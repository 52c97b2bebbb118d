//! Replays a trace against a model. Steps are matched by value, so a trace remains valid after any
//! edit of the spec that still allows the trace's steps.
//!
//! An ambiguous trace is replayed by subset construction: at most `MAX_CANDIDATES` matching states
//! are tracked at each index.

mod decode;
mod matcher;

use tla_syntax::error::{Error, Result};
use tla_syntax::source::Diagnostic;
use trace_format::itf::{DivergeMetadata, Trace, TraceState, create_trace_error};

pub use self::decode::decode_trace;
use self::decode::decode_value;
use self::matcher::ValueMatcher;
use crate::model::{Model, TraceStep, list_variable_names};
use crate::value::Value;

/// The maximum number of model states that are tracked for one state of an ambiguous trace.
const MAX_CANDIDATES: usize = 256;

/// Fails unless `model` allows each step of `trace`.
pub fn validate_trace(trace: &Trace, model: &Model) -> Result<(), Diagnostic> {
    let result = replay_trace(&mut model.clone(), trace);
    result.map(drop).map_err(|error| model.compiled_model.source_map.create_diagnostic(&error))
}

/// Returns the steps of `model` that match the states of `trace`.
pub fn replay_trace(model: &mut Model, trace: &Trace) -> Result<Vec<TraceStep>> {
    let (steps, error) = replay_prefix(model, trace);
    error.map_or(Ok(steps), Err)
}

/// Returns the longest prefix of `trace` that `model` allows, and the error that ended the replay,
/// if any. For a lasso, the last step is the back edge to the first state of the loop.
pub fn replay_prefix(model: &mut Model, trace: &Trace) -> (Vec<TraceStep>, Option<Error>) {
    let mut levels = Vec::new();
    let result = match_states(model, trace, &mut levels);
    let mut path = extract_path(levels);
    let error = result.and_then(|()| append_loop_step(model, trace, &mut path)).err();
    model.context.search_level = None;
    (path, error)
}

/// A state of the model that matches a state of the trace.
struct Candidate {
    step: TraceStep,
    /// An index into the candidates for the preceding state of the trace.
    parent_index: usize,
}

/// Appends the candidates for each state of `trace` to `levels`. If `trace` does not distinguish
/// `a` from `"a"`, or `{}` from `<<>>`, a state can have several candidates, and some candidates
/// may have no matching successor.
fn match_states(model: &mut Model, trace: &Trace, levels: &mut Vec<Vec<Candidate>>) -> Result<()> {
    trace.check_version()?;
    check_variables(&list_variable_names(model), &trace.variable_names)?;
    let metadata = &trace.metadata.diverge;
    for (index, expected) in trace.states.iter().enumerate() {
        let describe_step = || format!("state {} of this trace", index + 1);
        let action = expected.parse_action();
        model.context.search_level = Some(index as u32);
        let sources: Vec<Option<&TraceStep>> = match levels.last() {
            Some(level) => level.iter().map(|candidate| Some(&candidate.step)).collect(),
            None => vec![None],
        };
        let (mut level, mut first_error) = (Vec::<Candidate>::new(), None);
        for (parent_index, source) in sources.into_iter().enumerate() {
            match match_step(model, source, expected, action.as_deref(), metadata, &describe_step) {
                Ok(steps) => {
                    for step in steps {
                        let is_new = level.iter().all(|other| other.step.state != step.state);
                        if is_new && level.len() < MAX_CANDIDATES {
                            level.push(Candidate { step, parent_index });
                        }
                    }
                }
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        match first_error {
            Some(error) if level.is_empty() => return Err(error),
            _ => levels.push(level),
        }
    }
    Ok(())
}

/// Returns the path that ends with the first candidate of the last of `levels`.
fn extract_path(levels: Vec<Vec<Candidate>>) -> Vec<TraceStep> {
    let (mut path, mut index) = (Vec::new(), 0);
    for mut level in levels.into_iter().rev() {
        let Candidate { step, parent_index } = level.swap_remove(index);
        path.push(step);
        index = parent_index;
    }
    path.reverse();
    path
}

/// Appends the step from the last state of `path` to the state at `trace.loop_index`, if `trace` is
/// a lasso.
fn append_loop_step(model: &mut Model, trace: &Trace, path: &mut Vec<TraceStep>) -> Result<()> {
    let Some(index) = trace.loop_index.filter(|index| *index < path.len()) else { return Ok(()) };
    // Apalache repeats the loop's first state as the last state of the trace, in which case no step
    // is appended.
    if path[index].state != path[path.len() - 1].state {
        let describe_step = || format!("this trace's step back to state {}", index + 1);
        let (metadata, expected) = (&trace.metadata.diverge, &trace.states[index]);
        let action = metadata.loop_action.as_deref();
        let steps = match_step(model, path.last(), expected, action, metadata, &describe_step)?;
        path.extend(steps.into_iter().find(|step| step.state == path[index].state));
    }
    Ok(())
}

fn check_variables(spec_variables: &[String], trace_variables: &[String]) -> Result<()> {
    let format_difference = |candidate_names: &[String], excluded_names: &[String]| {
        let names: Vec<_> =
            candidate_names.iter().filter(|name| !excluded_names.contains(name)).cloned().collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let message = match (
        format_difference(trace_variables, spec_variables),
        format_difference(spec_variables, trace_variables),
    ) {
        (Some(names), _) => format!("The trace has {names}, which the spec does not declare."),
        (None, Some(names)) => format!("The trace lacks the spec's {names}."),
        (None, None) => return Ok(()),
    };
    Err(create_trace_error(
        message + " It comes from another spec, or from a config with an ALIAS.",
    ))
}

/// Returns the steps from `source` (or the initial states, if `source` is `None`) that match
/// `expected`. Steps labeled `action` are listed first. Fails if no step matches.
fn match_step(
    model: &mut Model,
    source: Option<&TraceStep>,
    expected: &TraceState,
    action: Option<&str>,
    metadata: &DivergeMetadata,
    describe_step: &dyn Fn() -> String,
) -> Result<Vec<TraceStep>> {
    let create_error = |reason: &str| {
        let action = action.map(|label| format!(", the step {label}")).unwrap_or_default();
        create_trace_error(format!("The spec does not allow {}{action}. {reason}", describe_step()))
    };
    let expected = expected.parse_values();
    let max_match_count =
        if metadata.model_values.is_some() && !metadata.is_lossy { 1 } else { MAX_CANDIDATES };
    let mut matches = Vec::new();
    let mut nearest_mismatch: Option<(TraceStep, Vec<(String, Value)>)> = None;
    let mut compare_step = |model: &mut Model, step: TraceStep| -> Result<bool> {
        let mut differences = model.get_variable_values(&step.state)?;
        let matcher = ValueMatcher { heap: &model.context.heap, metadata };
        differences.retain(|(name, value)| {
            !expected.get(name).is_some_and(|json| matcher.matches_value(*value, json))
        });
        let get_distance = |step, count: usize| (model.get_action_label(step) != action, count);
        if differences.is_empty() {
            matches.push(step);
        } else if nearest_mismatch.as_ref().is_none_or(|(nearest_step, nearest_differences)| {
            get_distance(&step, differences.len())
                < get_distance(nearest_step, nearest_differences.len())
        }) {
            nearest_mismatch = Some((step, differences));
        }
        Ok(matches.len() == max_match_count)
    };
    let error = match source {
        Some(source) => {
            let (steps, error) = model.get_successors_until_error(&source.state);
            let (same_action_steps, other_action_steps): (Vec<_>, Vec<_>) =
                steps.into_iter().partition(|step| model.get_action_label(step) == action);
            for step in same_action_steps.into_iter().chain(other_action_steps) {
                if compare_step(model, step)? {
                    break;
                }
            }
            error
        }
        None => model.for_each_initial_state(compare_step).err(),
    };
    if !matches.is_empty() {
        return Ok(matches);
    }
    error.map_or(Ok(()), Err)?;
    let Some((step, differences)) = nearest_mismatch else {
        return Err(create_error(if source.is_some() {
            "It has no step there."
        } else {
            "It has no initial state."
        }));
    };
    let is_model_action =
        |label| model.compiled_model.actions.iter().any(|candidate| candidate.label == label);
    let nearest_description = match model.get_action_label(&step) {
        label if label != action && source.is_some() && action.is_some_and(is_model_action) => {
            return Err(create_error("That step is not possible there."));
        }
        Some(label) => format!("Its nearest step, {label},"),
        None => "Its nearest initial state".to_owned(),
    };
    let ((variable, value), heap) = (&differences[0], &mut model.context.heap);
    let trace_value =
        expected.get(variable).and_then(|json| decode_value(heap, json, metadata).ok());
    let trace_value =
        trace_value.map_or("no value".to_owned(), |value| heap.format_value_truncated(value));
    let value = heap.format_value_truncated(*value);
    Err(create_error(&format!(
        "{nearest_description} gives {variable} = {value}, where the trace has {trace_value}."
    )))
}

//! Converts between the ITF representation of a lasso, which omits the back edge to the loop's
//! first state, and the active trace's representation, which ends with the back edge.

use checker_core::model::{Model, TraceStep, record_trace};
use explorer_schema::trace::{TraceLoop, TraceSource};
use tla_syntax::error::Result;
use trace_format::itf::Trace;

/// Appends the loop's first state to `steps`, which are the decoded states of `trace`. Does nothing
/// if `steps` already ends with that state, as in Apalache's traces.
pub(crate) fn close_loop(trace: &Trace, steps: &mut Vec<TraceStep>) {
    if let Some(start_step) = trace.loop_index.and_then(|index| steps.get(index))
        && steps.last().is_some_and(|last_step| last_step.state != start_step.state)
    {
        steps.push(start_step.clone());
    }
}

/// Returns the loop that `source` declares. Returns `None` for a cycle if `steps` does not end with
/// the state at `start_index`, and `Stuttering` for a cycle that changes no variable.
pub(crate) fn find_loop(source: &TraceSource, steps: &[TraceStep]) -> Option<TraceLoop> {
    let (TraceSource::Trace(trace) | TraceSource::Unchecked(trace)) = source else { return None };
    let trace_loop = TraceLoop::from_trace(trace)?;
    let TraceLoop::Cycle { start_index } = trace_loop else { return Some(trace_loop) };
    let (start_step, loop_steps) = steps.get(start_index..)?.split_first()?;
    let is_start_state = |step: &TraceStep| step.state == start_step.state;
    if loop_steps.iter().all(is_start_state) {
        return Some(TraceLoop::Stuttering);
    }
    loop_steps.last().is_some_and(is_start_state).then_some(trace_loop)
}

/// Converts `steps` and `trace_loop` to an ITF trace of `model`.
pub(crate) fn record_lasso(
    model: &mut Model,
    steps: &[TraceStep],
    trace_loop: Option<TraceLoop>,
) -> Result<Trace> {
    let mut trace = record_trace(model, steps)?;
    match (trace_loop, steps) {
        (Some(TraceLoop::Cycle { start_index }), [.., previous_step, last_step]) => {
            trace.loop_index = Some(start_index);
            // A stuttering back edge stays in `trace.states`, because `close_loop` would not
            // restore it.
            if previous_step.state != last_step.state {
                trace.metadata.diverge.loop_action =
                    trace.states.pop().and_then(|state| state.parse_action());
            }
        }
        (Some(TraceLoop::Stuttering), _) => {
            trace.loop_index = steps.len().checked_sub(1);
            trace.metadata.diverge.is_stuttering = true;
        }
        _ => {}
    }
    Ok(trace)
}

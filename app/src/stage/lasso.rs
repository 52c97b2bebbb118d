//! Describes the loop of a lasso trace.

use explorer_schema::trace::{RenderedTrace, TraceLoop};
use leptos::prelude::*;

use crate::components::elements::render_chip;

pub const STUTTERING_LABEL: &str = "■ stops here for ever";

/// Returns the text to append to the step description if the frame at `index` closes the cycle of
/// `trace`.
pub fn describe_closing_step(trace: &RenderedTrace, index: usize) -> Option<String> {
    let start_step =
        trace.get_first_repeated_index().filter(|_| index + 1 == trace.frames.len())?;
    let next_step = start_step + 1;
    Some(format!(
        "This returns to the state at step {start_step}. Step {next_step} comes next, again."
    ))
}

/// Renders a chip if the frame at `index` is in the loop of `trace`.
pub(super) fn render_loop_chip(trace: &RenderedTrace, index: usize) -> Option<AnyView> {
    let label = match trace.trace_loop? {
        TraceLoop::Cycle { .. } => "↻ In the loop",
        TraceLoop::Stuttering => STUTTERING_LABEL,
    };
    trace.get_repeated_range().contains(&index).then(|| render_chip("bad loop-chip", label.into()))
}

/// Returns the index of the first frame in the loop of `trace` that has a disagreement. Returns
/// `None` if `index` is outside the loop.
pub(super) fn find_recurring_disagreement(trace: &RenderedTrace, index: usize) -> Option<usize> {
    let mut repeated_range =
        Some(trace.get_repeated_range()).filter(|range| range.contains(&index))?;
    repeated_range.find(|index| !trace.frames[*index].screen.disagreements.is_empty())
}

/// Returns whether `index` is in the loop of `trace`, and every frame in the loop has a
/// disagreement.
pub(super) fn has_permanent_disagreement(trace: &RenderedTrace, index: usize) -> bool {
    let mut repeated_range = trace.get_repeated_range();
    repeated_range.contains(&index)
        && repeated_range.all(|index| !trace.frames[index].screen.disagreements.is_empty())
}

//! The methods of [`TraceState`] that move the cursor, and extend or shorten a branch.
//!
//! An `index` is a 0-based frame index. A `step` is a 1-based frame number, as in the URL and the
//! page.

use std::ops::Range;

use explorer_schema::trace::TracePosition;
use leptos::prelude::*;

use super::history::HistoryMode;
use super::trace::{TraceOrigin, TraceState};
use crate::route::LAST_STEP;

/// The number of frames per page in the timeline and in the neighborhood graph.
pub const STEPS_PER_PAGE: usize = 60;
/// The check duration after which navigation in the placeholder example is enabled.
const PLACEHOLDER_TIMEOUT_SECONDS: f64 = 3.0;

impl TraceState {
    fn get_position(self, index: usize) -> TracePosition {
        let branch = self.displayed_trace.get().and_then(|trace| trace.branch.clone());
        TracePosition { branch, step: index + 1 }
    }

    /// Returns whether the route's `step` is not rendered yet, in which case moving the cursor
    /// would overwrite that `step`.
    pub fn is_step_pending(self) -> bool {
        let is_placeholder = self.origin.get() == TraceOrigin::Example
            && (self.check_status.read().get_progress())
                .is_some_and(|progress| progress.elapsed_seconds < PLACEHOLDER_TIMEOUT_SECONDS);
        let is_beyond_end = |step| step > self.get_frame_count() && step != LAST_STEP;
        self.get_frame_count() == 0
            || (is_placeholder
                && self.route_state.current_route.read().step.is_some_and(is_beyond_end))
    }

    /// Moves the cursor to `index`, clamped to the index of the last frame.
    pub fn move_cursor(self, index: usize, mode: HistoryMode) {
        if untrack(|| self.is_step_pending()) {
            return;
        }
        let step = Some(index.saturating_add(1).min(self.get_frame_count()).max(1));
        self.route_state.update_route(mode, |route| route.step = step);
    }

    /// Returns the position of the next frame, wrapping around in a cycle. At the end of a branch,
    /// returns the branch extended by the frame's `system_step`.
    pub fn get_next_position(self) -> Option<TracePosition> {
        let position = self.get_position(self.cursor.get());
        if let Some(next_index) =
            self.with_trace(|trace| trace.get_next_index(position.step - 1))?
        {
            return Some(TracePosition { step: next_index + 1, ..position });
        }
        let step_name = self.with_frame(|frame, _| frame.system_step.clone())??;
        position.branch.is_some().then(|| position.with_step(&step_name))
    }

    pub fn step_forward(self, mode: HistoryMode) {
        if let Some(position) = self.get_next_position() {
            self.route_state.go_to_position(position, mode);
        }
    }

    /// Takes the step `name` from the frame at `index`. Creates a branch unless `name` is the next
    /// step of the trace.
    pub fn take_step(self, index: usize, name: &str) {
        let matching_index = self.with_trace(|trace| {
            let next_index = trace.get_next_index(index)?;
            (trace.frames.get(next_index)?.step_name == name).then_some(next_index)
        });
        // In a tour, the user's first step always creates a branch, so that a challenge can
        // attribute the step to the user.
        let must_branch = (self.route_state.current_route)
            .with_untracked(|route| route.tour_step.is_some() && route.branch.is_none());
        if let Some(next_index) = matching_index.flatten().filter(|_| !must_branch) {
            self.move_cursor(next_index, HistoryMode::Push);
        } else {
            let position = self.get_position(index).with_step(name);
            self.route_state.go_to_position(position, HistoryMode::Push);
        }
    }

    /// Removes the last step of the route's branch, and clamps the cursor to the shortened trace.
    pub fn undo_step(self) {
        let route = self.route_state.current_route.get_untracked();
        let Some(mut branch) = route.branch else { return };
        branch.steps.pop();
        let current_step = route.step.unwrap_or_else(|| self.cursor.get_untracked() + 1);
        let step = (branch.prefix_length + branch.steps.len()).min(current_step).max(1);
        let branch = Some(branch).filter(|branch| !branch.steps.is_empty());
        self.route_state.go_to_position(TracePosition { step, branch }, HistoryMode::Push);
    }

    /// Returns a memo of the frame index range of the page that contains `cursor`.
    pub fn track_visible_range(self) -> Memo<Range<usize>> {
        Memo::new(move |_| {
            let start = self.cursor.get() / STEPS_PER_PAGE * STEPS_PER_PAGE;
            start..self.get_frame_count().min(start + STEPS_PER_PAGE).max(start)
        })
    }
}

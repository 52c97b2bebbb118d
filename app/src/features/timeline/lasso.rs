//! Marks the prefix and the loop of a lasso on the timeline.

use std::ops::Range;

use explorer_schema::trace::{RenderedTrace, TraceLoop};
use leptos::prelude::*;

use super::format_grid_area;
use crate::stage::lasso::STUTTERING_LABEL;

const BRACKET_ROW: usize = 1;

/// The grid rows above the lanes, and the grid columns, for the visible range of a trace.
pub struct LassoLayout {
    trace_loop: Option<TraceLoop>,
    /// The indexes of the visible frames.
    visible_range: Range<usize>,
    /// The indexes of the loop's columns. Stuttering has one column after the last frame.
    loop_range: Range<usize>,
    pub column_count: usize,
    /// The row of the step numbers.
    pub number_row: usize,
    pub first_lane_row: usize,
}

impl LassoLayout {
    pub fn new(trace: &RenderedTrace, visible_range: Range<usize>) -> LassoLayout {
        let (trace_loop, frame_count) = (trace.trace_loop, trace.frames.len());
        let is_stuttering = trace_loop == Some(TraceLoop::Stuttering);
        let has_stuttering_column = is_stuttering && visible_range.end == frame_count;
        let number_row = BRACKET_ROW + usize::from(trace_loop.is_some());
        let has_arrow_row = trace.get_first_repeated_index().is_some();
        LassoLayout {
            trace_loop,
            loop_range: if is_stuttering {
                frame_count..frame_count + 1
            } else {
                trace.get_repeated_range()
            },
            column_count: visible_range.len() + usize::from(has_stuttering_column),
            visible_range,
            number_row,
            first_lane_row: number_row + 1 + usize::from(has_arrow_row),
        }
    }

    /// Renders the brackets, the loop's background down to `end_row`, and the arrow or the
    /// stuttering label.
    pub fn render_marks(&self, end_row: usize) -> Vec<AnyView> {
        let Some(trace_loop) = self.trace_loop else { return Vec::new() };
        let (bracket_rows, loop_range) = (BRACKET_ROW..BRACKET_ROW + 1, self.loop_range.clone());
        let (number_row, Range { start, end }) = (self.number_row, loop_range.clone());
        let loop_label =
            if trace_loop == TraceLoop::Stuttering { "for ever" } else { "↻ repeats for ever" };
        let mut marks = vec![
            ("prefix-bracket", bracket_rows.clone(), 0..start, "happens once"),
            ("loop-bracket", bracket_rows, loop_range.clone(), loop_label),
            ("loop-background", number_row..end_row, loop_range.clone(), ""),
        ];
        let arrow_rows = number_row + 1..self.first_lane_row;
        match trace_loop {
            TraceLoop::Cycle { .. } => marks.extend([
                ("loop-arrow head", arrow_rows.clone(), start..start + 1, ""),
                ("loop-arrow", arrow_rows.clone(), start + 1..end.saturating_sub(1), ""),
                ("loop-arrow tail", arrow_rows, end.saturating_sub(1)..end, ""),
            ]),
            TraceLoop::Stuttering => {
                marks.push(("stuttering-step", number_row..end_row, loop_range, STUTTERING_LABEL))
            }
        }
        let render_mark = |(class, rows, indexes, label): (&'static str, _, _, &'static str)| {
            let area = format_grid_area(rows, self.find_visible_offsets(indexes)?);
            Some(view! { <span class=class style=area>{label}</span> }.into_any())
        };
        marks.into_iter().filter_map(render_mark).collect()
    }

    /// Returns the column offsets of the visible part of `indexes`, or `None` if no part is
    /// visible.
    fn find_visible_offsets(&self, indexes: Range<usize>) -> Option<Range<usize>> {
        let to_offset =
            |index: usize| index.saturating_sub(self.visible_range.start).min(self.column_count);
        Some(to_offset(indexes.start)..to_offset(indexes.end)).filter(|offsets| !offsets.is_empty())
    }
}

//! Lays out the visible frames as a CSS grid. An `index` is relative to the start of the trace, and
//! an `offset` is relative to the start of the visible range.

use std::ops::Range;

use explorer_schema::frame::Frame;
use explorer_schema::trace::{ExpressionValue, RenderedTrace};
use leptos::prelude::*;

use super::connectors::render_connectors;
use super::format_grid_area;
use super::lasso::LassoLayout;
use super::pinned::PinnedRow;
use crate::scenario::verdict::get_violation_style;
use crate::stage::lanes::{Lane, group_into_lanes};
use crate::stage::style::{describe_consistency, get_consistency_style};
use crate::state::{HistoryMode, RouteState, ScenarioState, TraceState};

pub struct TimelineGrid {
    pub scenario_state: ScenarioState,
    pub route_state: RouteState,
    pub trace_state: TraceState,
    /// The indexes of the visible frames.
    pub range: Range<usize>,
}

impl TimelineGrid {
    pub fn render_grid(&self, trace: &RenderedTrace, pinned_rows: &[PinnedRow]) -> AnyView {
        let frames = trace.frames.get(self.range.clone()).unwrap_or_default();
        let lanes = group_into_lanes(frames);
        let layout = LassoLayout::new(trace, self.range.clone());
        let (ribbon_row, has_ribbon) =
            (layout.first_lane_row + lanes.len(), !trace.view_labels.ribbon_title.is_empty());
        let first_pinned_row = ribbon_row + usize::from(has_ribbon);
        let end_row = first_pinned_row + pinned_rows.len();
        let mut cells = layout.render_marks(end_row);
        for (offset, frame) in frames.iter().enumerate() {
            cells.push(self.render_column(frame, offset, layout.number_row..end_row));
        }
        let mut row_by_offset = vec![0; frames.len()];
        for (row, lane) in (layout.first_lane_row..).zip(&lanes) {
            cells.push(self.render_lane(lane, row));
            lane.steps.iter().for_each(|(offset, _)| row_by_offset[*offset] = row);
        }
        if has_ribbon {
            let title = trace.view_labels.ribbon_title.to_string();
            cells.push(render_row_title("lane-title ribbon", ribbon_row, title));
            cells.extend(self.render_ribbon(trace, frames, ribbon_row));
        }
        for (row, (expression, values)) in (first_pinned_row..).zip(pinned_rows) {
            cells.push(self.render_pinned_row(expression, values, row));
        }
        let first_index = self.range.start;
        cells.push(render_connectors(
            self.route_state,
            self.trace_state,
            first_index,
            row_by_offset,
        ));
        let LassoLayout { column_count, first_lane_row, .. } = layout;
        let style = format!("--step-count: {column_count}; --first-lane-row: {first_lane_row}");
        view! {
            <div class="lanes" class:lasso=trace.trace_loop.is_some() style=style>
                {cells}
            </div>
        }
        .into_any()
    }

    fn render_column(&self, frame: &Frame, offset: usize, rows: Range<usize>) -> AnyView {
        let (trace_state, index) = (self.trace_state, self.range.start + offset);
        let (route, cursor) = (self.route_state.current_route, trace_state.cursor);
        let scenario = self.scenario_state.loaded_scenario.get();
        let violated_invariant =
            scenario.and_then(|scenario| scenario.list_violated_invariants(frame).next());
        let violation_sign = violated_invariant.map(|invariant| {
            let (class, sign, _) = get_violation_style(invariant.violation);
            view! { <b class=class>{sign}</b> }
        });
        view! {
            <button
                class="column"
                class:annotated=move || route.read().notes.contains_key(&(index + 1))
                style=format_grid_area(rows, offset..offset + 1)
                title=frame.step.as_ref().map(|step| step.description.to_string())
                aria-label=format!("Step {}", index + 1)
                aria-current=move || (cursor.get() == index).then_some("step")
                on:click=move |_| trace_state.move_cursor(index, HistoryMode::Push)
            >
                {index + 1}
                {violation_sign}
            </button>
        }
        .into_any()
    }

    fn render_lane(&self, lane: &Lane, row: usize) -> AnyView {
        let cursor = self.trace_state.cursor;
        let steps = lane.steps.iter().map(|&(offset, step)| {
            let index = self.range.start + offset;
            view! {
                <span
                    class="lane-step"
                    class:current=move || cursor.get() == index
                    class:after-cursor=move || cursor.get() < index
                    class:fault=step.kind.is_fault()
                    data-tint=step.kind.is_tap().then_some(step.tint)
                    style=format_grid_area(row..row + 1, offset..offset + 1)
                >
                    {step.label.to_string()}
                </span>
            }
        });
        let line_area = format_grid_area(row..row + 1, lane.get_frame_range());
        let line = view! { <span class="lane-line" style=line_area></span> };
        let title = render_row_title("lane-title", row, lane.title.clone());
        (title, line, steps.collect_view()).into_any()
    }

    /// Renders one cell in `row` for each group of consecutive `frames` with the same consistency
    /// label.
    fn render_ribbon(&self, trace: &RenderedTrace, frames: &[Frame], row: usize) -> Vec<AnyView> {
        let cursor = self.trace_state.cursor;
        let describe_frame = |offset| describe_consistency(trace, self.range.start + offset);
        let descriptions: Vec<_> = (0..frames.len()).map(describe_frame).collect();
        let mut end_offset = 0;
        let cells = descriptions.chunk_by(|left, right| left == right).map(|chunk| {
            let offsets = end_offset..end_offset + chunk.len();
            end_offset = offsets.end;
            let ((class, sign), label) =
                (get_consistency_style(chunk[0].0), chunk[0].1.short_label.to_string());
            let start_index = self.range.start + offsets.start;
            view! {
                <span
                    class=format!("ribbon-segment {class}")
                    class:after-cursor=move || { cursor.get() < start_index }
                    style=format_grid_area(row..row + 1, offsets)
                >
                    {format!("{sign} {label}")}
                </span>
            }
            .into_any()
        });
        cells.collect()
    }

    /// Renders `expression` as the title of `row`, and one cell for each group of consecutive equal
    /// `values`.
    fn render_pinned_row(
        &self,
        expression: &str,
        values: &[ExpressionValue],
        row: usize,
    ) -> AnyView {
        let visible_values = values.get(self.range.clone()).unwrap_or_default();
        let mut end_offset = 0;
        let cells = visible_values.chunk_by(|left, right| left == right).map(|chunk| {
            let offsets = end_offset..end_offset + chunk.len();
            end_offset = offsets.end;
            let (label, tooltip) = match &chunk[0] {
                Some(Ok(value)) => (value.clone(), value.clone()),
                Some(Err(message)) => ("error".to_owned(), message.clone()),
                None => Default::default(),
            };
            view! {
                <code class="pinned-value" title=tooltip style=format_grid_area(row..row + 1, offsets)>
                    {label}
                </code>
            }
        });
        let title = render_row_title("lane-title pinned-expression", row, expression.to_owned());
        (title, cells.collect_view()).into_any()
    }
}

fn render_row_title(class: &'static str, row: usize, text: String) -> AnyView {
    view! {
        <span class=class title=text.clone() style=format!("grid-row: {row}")>
            {text.clone()}
        </span>
    }
    .into_any()
}

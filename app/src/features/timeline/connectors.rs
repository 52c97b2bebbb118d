//! Renders the timeline connectors for the current step's races and read dependencies.

use explorer_schema::explanation::StepDependencyKind;
use indexmap::IndexSet;
use leptos::prelude::*;

use super::format_grid_area;
use crate::components::elements::render_reactive;
use crate::route::PanelTab;
use crate::state::{RouteState, TraceState};

/// Renders the connectors of the current step. `row_by_offset` is the grid row of each visible
/// frame, starting at `first_index`. Read dependencies are drawn only in `PanelTab::Explanation`.
pub fn render_connectors(
    route_state: RouteState,
    trace_state: TraceState,
    first_index: usize,
    row_by_offset: Vec<usize>,
) -> AnyView {
    let (route, TraceState { detail, cursor, .. }) = (route_state.current_route, trace_state);
    render_reactive(move || {
        let detail = detail.get().filter(|detail| detail.index == cursor.get())?;
        let locate_cell = |index: usize| {
            let offset = index.checked_sub(first_index)?;
            Some(GridCell { offset, row: *row_by_offset.get(offset)? })
        };
        let connect_steps = |class, source, target, label| {
            Some(render_connector(class, locate_cell(source)?, locate_cell(target)?, label))
        };
        let shows_reads = route.read().panel == PanelTab::Explanation;
        let writer_indexes: IndexSet<usize> = (detail.reads.iter())
            .filter_map(|read| read.writer_index)
            .filter(|index| shows_reads && *index > 0)
            .collect();
        let reads = writer_indexes.into_iter().map(|index| {
            let label = format!("Step {} wrote what step {} read.", index + 1, detail.index + 1);
            connect_steps("plain", index, detail.index, label)
        });
        let races = detail.dependencies.iter().map(|race| {
            let class = if race.kind == StepDependencyKind::WriteConflict { "warn" } else { "bad" };
            connect_steps(class, race.source, race.target, race.description.clone())
        });
        Some(reads.chain(races).collect_view().into_any())
    })
}

#[derive(Clone, Copy)]
struct GridCell {
    offset: usize,
    row: usize,
}

/// Renders a line between the centers of `source` and `target`, and an outline on both cells.
/// Requires `source.offset <= target.offset`.
fn render_connector(class: &str, source: GridCell, target: GridCell, label: String) -> AnyView {
    let (top_row, height) = (source.row.min(target.row), source.row.abs_diff(target.row) + 1);
    let width = target.offset - source.offset + 1;
    let format_center =
        |index: usize, count: usize| format!("{}%", (index as f64 + 0.5) / count as f64 * 100.0);
    let render_outline = |GridCell { offset, row }| {
        let area = format_grid_area(row..row + 1, offset..offset + 1);
        view! { <span class=format!("connector-endpoint {class}") style=area></span> }
    };
    let area = format_grid_area(top_row..top_row + height, source.offset..target.offset + 1);
    view! {
        <span class=format!("connector {class}") style=area>
            <svg role="img" aria-label=label>
                <line
                    x1=format_center(0, width)
                    y1=format_center(source.row - top_row, height)
                    x2=format_center(width - 1, width)
                    y2=format_center(target.row - top_row, height)
                />
            </svg>
        </span>
        {render_outline(source)}
        {render_outline(target)}
    }
    .into_any()
}

//! A read-only, highlighted listing that marks and scrolls to the lines of the current step.

use explorer_schema::protocol::HighlightSource;
use leptos::html::Pre;
use leptos::prelude::*;
use tla_syntax::highlight::{HighlightKind, HighlightedSource};
use tla_syntax::source::SourceFile;
use web_sys::Element;

use crate::platform::tasks::spawn_reactive_task;
use crate::state::TraceState;

pub fn render_listing(trace_state: TraceState, file: Memo<Option<SourceFile>>) -> AnyView {
    let (source, element) = (RwSignal::new(HighlightedSource::new()), NodeRef::<Pre>::new());
    let rendered_trigger = Trigger::new();
    spawn_reactive_task(move || {
        let file = file.get()?;
        Some(async move {
            source
                .set(trace_state.send_request(HighlightSource { file }).await.unwrap_or_default());
            leptos::task::tick().await;
            rendered_trigger.notify();
        })
    });
    // Sets the `executed` class directly on the DOM, so that stepping does not re-render the
    // listing.
    Effect::new(move |marked_lines: Option<Option<Vec<Element>>>| {
        marked_lines.flatten().iter().flatten().for_each(|line| line.set_class_name(""));
        rendered_trigger.track();
        let (element, detail, path) = (element.get()?, trace_state.detail.get()?, file.get()?.name);
        let find_line =
            |number| element.query_selector(&format!(":scope > :nth-child({number})")).ok()?;
        let ranges = detail.source_ranges.iter().filter(|range| range.file == path);
        let lines: Vec<_> =
            ranges.flat_map(|range| range.lines.clone()).filter_map(find_line).collect();
        lines.iter().for_each(|line| line.set_class_name("executed"));
        let scroll_delta = lines.first().map_or(0, |line| {
            let offset =
                line.get_bounding_client_rect().y() - element.get_bounding_client_rect().y();
            offset as i32 - element.client_height() / 3
        });
        element.set_scroll_top(element.scroll_top() + scroll_delta);
        Some(lines)
    });
    let render_lines = move || {
        (source.read().iter())
            .map(|line| view! { <div>{line.iter().map(render_token).collect_view()}</div> })
            .collect_view()
    };
    view! {
        <pre class="listing" tabindex="0" node_ref=element>
            {render_lines}
        </pre>
    }
    .into_any()
}

fn render_token((kind, text): &(HighlightKind, String)) -> AnyView {
    let class = match kind {
        HighlightKind::Plain => return text.clone().into_any(),
        HighlightKind::Keyword => "tla-keyword",
        HighlightKind::Comment => "tla-comment",
        HighlightKind::String => "tla-string",
        HighlightKind::Number => "tla-number",
    };
    view! { <span class=class>{text.clone()}</span> }.into_any()
}

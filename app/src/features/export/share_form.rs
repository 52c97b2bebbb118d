//! The content of the Share dialog: the link, and a row for each export format.

use leptos::ev::FocusEvent;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

use super::TraceReport;
use super::exporter::Exporter;
use crate::components::elements::{render_button, render_group, render_paragraph, render_section};
use crate::platform::browser::download_content;
use crate::platform::tasks::{TaskSlot, spawn_reactive_task};
use crate::stage::context::StageContext;
use crate::state::use_trace_state;

const COPY_ERROR_MESSAGE: &str = "This browser would not copy it. Select it, or download it.";

type TextFormatter = fn(&TraceReport, &StageContext) -> String;

pub fn render_share_form() -> AnyView {
    let (exporter, trace_state) = (Exporter::from_context(), use_trace_state());
    let (link, status) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let task = TaskSlot::default();
    spawn_reactive_task(move || {
        trace_state.displayed_trace.track();
        Some(async move {
            match exporter.create_share_link().await {
                Ok(url) => link.set(url),
                Err(error) => status.set(error.format_message()),
            }
        })
    });
    let copy_text = move |text: String, success_message: &'static str| {
        // The Clipboard API is undefined in an insecure context.
        let clipboard = window().navigator().clipboard();
        task.start_task(async move {
            let is_copied = !clipboard.is_undefined()
                && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
            status.set(if is_copied { success_message } else { COPY_ERROR_MESSAGE }.into());
        });
    };
    let render_text_row =
        move |title, extension: &'static str, formatter: TextFormatter, can_copy: bool| {
            let format_text = move || exporter.with_report(formatter).unwrap_or_default();
            let copy_button = can_copy.then(|| {
                render_button("button", "Copy", move || copy_text(format_text(), "Copied."))
            });
            let download_export =
                move || download_content(&exporter.format_file_name(extension), &format_text());
            render_export_row(title, copy_button, download_export)
        };
    let download_png = move || {
        let step = trace_state.cursor.get_untracked() + 1;
        let file_name = exporter.format_file_name(&format!("-step-{step}.png"));
        let png_export = exporter
            .with_report(|report, stage_context| report.export_png(file_name, stage_context));
        let Some(png_export) = png_export else { return };
        task.start_task(async move {
            if png_export.await.is_err() {
                status.set("This browser could not draw the picture.".into());
            }
        });
    };
    let download_itf = move || {
        task.start_task(async move {
            match exporter.export_itf().await {
                Ok(json) => download_content(&exporter.format_file_name(".itf.json"), &json),
                Err(error) => status.set(error.format_message()),
            }
        });
    };
    let select_link = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let rows = vec![
        render_text_row(
            "Markdown steps, for a ticket",
            ".md",
            |report, _| report.to_markdown(),
            true,
        ),
        render_text_row(
            "A Mermaid sequence diagram",
            ".mmd",
            |report, _| report.to_mermaid(),
            true,
        ),
        render_export_row("A picture of this step", None, download_png),
        render_text_row(
            "One HTML file that steps through it offline",
            ".html",
            |report, stage_context| report.to_html(stage_context).unwrap_or_default(),
            false,
        ),
        render_export_row("The trace with its notes, as ITF", None, download_itf),
    ];
    view! {
        <p>
            "The link holds this run with its notes, the step and your changes. No server keeps anything."
        </p>
        <div class="actions">
            <input aria-label="Link" readonly prop:value=link on:focus=select_link />
            <button
                class="button primary"
                disabled=move || link.read().is_empty()
                on:click=move |_| copy_text(link.get_untracked(), "The link is copied.")
            >
                "Copy the link"
            </button>
        </div>
        <p class="legend" role="status">
            {status}
        </p>
        {render_section("Export", rows)}
    }
    .into_any()
}

fn render_export_row(
    title: &'static str,
    copy_button: Option<AnyView>,
    on_download: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let download_button = render_button("button", "Download", on_download);
    let children = [render_paragraph("", title)].into_iter().chain(copy_button);
    render_group("field export", children.chain([download_button]))
}

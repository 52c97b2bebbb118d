//! The page's single modal dialog, and the window's listeners for dropped files.

use leptos::ev::{self, DragEvent};
use leptos::html;
use leptos::prelude::*;

use crate::components::elements::{render_button, render_reactive};
use crate::features::export::render_share_form;
use crate::features::file_import::FileImporter;
use crate::features::playback::render_shortcut_help;
use crate::state::{Dialog, use_dialog_state};

pub fn render_dialog() -> AnyView {
    let (dialog_state, importer) = (use_dialog_state(), FileImporter::from_context());
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (element.get(), dialog_state.current_dialog.get()) {
        (Some(element), Some(_)) if !element.open() => drop(element.show_modal()),
        (Some(element), None) => element.close(),
        _ => {}
    });
    listen_for_dropped_files(importer);
    let get_title = move || match dialog_state.current_dialog.get() {
        Some(Dialog::FileImport) => "Open your own files",
        Some(Dialog::Share) => "Share this run",
        Some(Dialog::ShortcutHelp) | None => "Keys",
    };
    let content = render_reactive(move || {
        Some(match dialog_state.current_dialog.get()? {
            Dialog::FileImport => importer.render_form(),
            Dialog::Share => render_share_form(),
            Dialog::ShortcutHelp => render_shortcut_help(),
        })
    });
    view! {
        <dialog
            node_ref=element
            aria-labelledby="dialog-title"
            on:close=move |_: ev::Event| dialog_state.close_dialog()
        >
            <div class="heading">
                <div>
                    <h2 id="dialog-title">{get_title}</h2>
                </div>
                {render_button("button", "Close", move || dialog_state.close_dialog())}
            </div>
            {content}
        </dialog>
    }
    .into_any()
}

fn listen_for_dropped_files(importer: FileImporter) {
    let get_file_transfer = |event: &DragEvent| {
        event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if get_file_transfer(&event).is_some() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        if let Some(transfer) = get_file_transfer(&event) {
            event.prevent_default();
            importer.import_dropped_files(&transfer);
        }
    });
}

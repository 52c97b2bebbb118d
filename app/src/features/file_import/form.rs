//! The content of the import dialog: the inputs, the status, and the list of saved work.

use leptos::prelude::*;
use tla_syntax::source::Diagnostic;
use web_sys::HtmlInputElement;

use super::FileImporter;
use super::reading::create_pasted_file;
use crate::components::elements::{
    render_button, render_diagnostic, render_group, render_paragraph, render_reactive,
    render_section,
};
use crate::route::Route;
use crate::state::storage::{delete_work, list_saved_work};

impl FileImporter {
    pub fn render_form(self) -> AnyView {
        let (pasted_text, urls) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
        let on_choose = move |event: leptos::ev::Event| {
            let input = event_target::<HtmlInputElement>(&event);
            let files = input.files().map(|files| js_sys::Array::from(&files)).unwrap_or_default();
            input.set_value("");
            self.start_import(self.import_browser_files(files));
        };
        let import_pasted_text = move || {
            let file = create_pasted_file(pasted_text.get_untracked());
            self.start_import(self.import_files(vec![file]))
        };
        let import_urls = move || self.start_import(self.import_urls(urls.get_untracked()));
        let status = render_reactive(move || match self.error.get() {
            Some(error) => Some(self.render_error(&error)),
            None => self.is_busy.get().then(|| render_paragraph("empty", "Reading…")),
        });
        view! {
            <p>
                "A spec with its modules, configs and view, or a trace: a log from TLC, its JSON dump, or ITF. Nothing leaves this browser."
            </p>
            <div class="drop-zone">
                "Drop files or a folder anywhere, or "
                <label class="button">
                    "Choose files" <input type="file" multiple on:change=on_choose />
                </label>
                <label class="button">
                    "Choose a folder"
                    <input type="file" on:change=on_choose prop:webkitdirectory=true />
                </label>
            </div>
            {status}
            <label class="label" for="pasted">
                "Or paste a module, a config or a log"
            </label>
            <div class="actions">
                <textarea
                    id="pasted"
                    rows="4"
                    spellcheck="false"
                    on:input=move |event| pasted_text.set(event_target_value(&event))
                ></textarea>
                {render_button("button", "Open the text", import_pasted_text)}
            </div>
            <label class="label" for="urls">
                "Or name files by URL, with spaces between"
            </label>
            <div class="actions">
                <input
                    id="urls"
                    spellcheck="false"
                    on:input=move |event| urls.set(event_target_value(&event))
                />
                {render_button("button", "Fetch", import_urls)}
            </div>
            {self.render_saved_work()}
        }
        .into_any()
    }

    fn render_error(self, error: &Diagnostic) -> AnyView {
        let is_editable = error.location.is_some() && !self.last_sources.read_value().is_empty();
        let open_button = render_button("button", "Open it, to mend it here", move || {
            self.start_import(self.open_files(self.last_sources.get_value(), true))
        });
        render_diagnostic(error, Vec::from_iter(is_editable.then_some(open_button)))
    }

    fn render_saved_work(self) -> AnyView {
        let entries = RwSignal::new(list_saved_work());
        let render_entry = move |(title, url): (String, String)| {
            let open_button = render_button("link", &title, move || {
                self.route_state.open_saved_route(Route::parse(&url));
                self.dialog_state.close_dialog();
            });
            let delete_button = render_button("tap", "Forget", move || {
                delete_work(&title);
                entries.set(list_saved_work());
            });
            render_group("field", [open_button, delete_button])
        };
        render_reactive(move || {
            let rows = entries.get().into_iter().map(render_entry).collect();
            Some(render_section("Earlier work in this browser", rows))
        })
    }
}

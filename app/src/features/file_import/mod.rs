//! Opens the user's files, from a file chooser, a drop, pasted text or URLs.
//!
//! `reading` converts the input to source files, `imported_files` parses the files, and `routing`
//! builds the route that embeds them. A failed import leaves the current route unchanged.

mod form;
mod imported_files;
mod reading;
mod routing;

use std::sync::Arc;

use leptos::prelude::*;
use tla_syntax::source::{Diagnostic, SourceFile};
use wasm_bindgen_futures::JsFuture;
use web_sys::DataTransfer;

use self::imported_files::ImportedFiles;
use self::reading::read_browser_files;
use crate::platform::browser::read_dropped_files;
use crate::platform::tasks::TaskSlot;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::{PanelTab, ScenarioSelection, USER_MODEL_ID};
use crate::scenario::file_kind::is_source;
use crate::scenario::project::loader::load_user_scenario;
use crate::scenario::project::prompt::LoadError;
use crate::state::storage::save_work;
use crate::state::{
    Dialog, DialogState, HistoryMode, RouteState, ScenarioState, TraceState, use_dialog_state,
    use_route_state, use_scenario_state, use_trace_state,
};

#[derive(Clone, Copy)]
pub struct FileImporter {
    scenario_state: ScenarioState,
    route_state: RouteState,
    trace_state: TraceState,
    dialog_state: DialogState,
    task: TaskSlot,
    is_busy: RwSignal<bool>,
    error: RwSignal<Option<Diagnostic>>,
    /// The source files of the last import, which the user may open despite `error`.
    last_sources: StoredValue<Vec<SourceFile>>,
}

impl FileImporter {
    pub fn from_context() -> FileImporter {
        FileImporter {
            scenario_state: use_scenario_state(),
            route_state: use_route_state(),
            trace_state: use_trace_state(),
            dialog_state: use_dialog_state(),
            task: TaskSlot::default(),
            is_busy: RwSignal::default(),
            error: RwSignal::default(),
            last_sources: StoredValue::default(),
        }
    }

    pub fn import_dropped_files(self, transfer: &DataTransfer) {
        let files = JsFuture::from(read_dropped_files(transfer));
        self.start_import(async move {
            let message = "The dropped items could not be read. Use “Choose files” instead.";
            let files = files.await.map_err(|_| create_error(message))?;
            self.import_browser_files(js_sys::Array::from(&files)).await
        });
    }

    /// Opens the import dialog and runs `import_task`. Closes the dialog on success, and sets
    /// `self.error` on failure.
    fn start_import(self, import_task: impl Future<Output = Result<(), Diagnostic>> + 'static) {
        self.error.set(None);
        self.last_sources.set_value(Vec::new());
        self.is_busy.set(true);
        self.dialog_state.open_dialog(Dialog::FileImport);
        self.task.start_task(async move {
            let result = import_task.await;
            self.is_busy.set(false);
            match result {
                Ok(()) => self.dialog_state.close_dialog(),
                Err(error) => self.error.set(Some(error)),
            }
        });
    }

    async fn import_browser_files(self, files: js_sys::Array) -> Result<(), Diagnostic> {
        self.import_files(read_browser_files(files).await?).await
    }

    async fn import_files(self, files: Vec<SourceFile>) -> Result<(), Diagnostic> {
        let sources = files.iter().filter(|file| is_source(&file.name));
        self.last_sources.set_value(sources.cloned().collect());
        self.open_files(files, false).await
    }

    /// Navigates to a route that embeds `files`. If the only module has an error, returns that
    /// error unless `allows_errors` is true.
    async fn open_files(
        self,
        files: Vec<SourceFile>,
        allows_errors: bool,
    ) -> Result<(), Diagnostic> {
        let worker = WorkerClient::start_worker()?;
        let imported_files = ImportedFiles::parse(files, &worker).await?;
        if let [module] = &imported_files.project.modules[..]
            && let Some(error) = &module.outline.error
            && module.outline.missing_module.is_none()
            && !allows_errors
        {
            return Err(error.clone());
        }
        let mut route = self.choose_route(&imported_files, &worker).await?;
        if allows_errors {
            route.panel = PanelTab::Spec;
        }
        let specs = imported_files.project.list_specs();
        let title = match (specs.first(), imported_files.sources.first()) {
            (Some(spec), _) => spec.path(),
            (None, Some(file)) => &file.name,
            (None, None) => "A trace",
        };
        save_work(title, &route, None);
        let has_notice =
            imported_files.log.traces.len() > 1 || imported_files.log.summary.is_some();
        self.scenario_state.imported_traces.set(has_notice.then(|| Arc::new(imported_files.log)));
        self.route_state.navigate_to(route, HistoryMode::Push);
        Ok(())
    }

    /// Opens the whitespace-separated `urls`. The route stores the URLs instead of the file
    /// contents, so a link always loads the latest files.
    async fn import_urls(self, urls: String) -> Result<(), Diagnostic> {
        let selection = ScenarioSelection {
            urls: urls.split_whitespace().map(str::to_owned).collect(),
            ..ScenarioSelection::new(USER_MODEL_ID, "")
        };
        let (site, worker) =
            (self.scenario_state.site.get_untracked(), WorkerClient::start_worker()?);
        if let Err(LoadError::Failed(error)) =
            load_user_scenario(selection.clone(), &site, &worker).await
        {
            return Err(error);
        }
        self.route_state.navigate_to(self.route_state.create_route(selection), HistoryMode::Push);
        Ok(())
    }
}

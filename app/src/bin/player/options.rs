//! Loads the scenario that the element's attributes select.

use std::rc::Rc;

use app::platform::site_client::SiteClient;
use app::platform::worker_client::{WorkerClient, create_error};
use app::route::{ScenarioSelection, USER_MODEL_ID};
use app::scenario::LoadedScenario;

use app::scenario::project::explicit::load_explicit_scenario;
use tla_syntax::source::Diagnostic;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The parsed attributes of the element. An absent attribute is an empty string.
    pub type Options;

    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Options) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn worker(this: &Options) -> String;
    #[wasm_bindgen(method, getter)]
    fn model(this: &Options) -> String;
    /// Returns the config name, which is the file stem if the `config` attribute is a URL.
    #[wasm_bindgen(method, getter)]
    fn config(this: &Options) -> String;
    #[wasm_bindgen(method, getter)]
    fn run(this: &Options) -> String;
    /// Returns the absolute URL of the `spec` attribute.
    #[wasm_bindgen(method, getter)]
    fn spec(this: &Options) -> String;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Options) -> Vec<String>;
}

impl Options {
    /// Returns the URL of the full worker: `self.worker()` without the `player-` query prefix,
    /// which makes `start-worker.js` load the player's worker.
    pub fn get_full_worker_url(&self) -> String {
        self.worker().replace("?player-", "?")
    }

    pub async fn load_scenario(
        &self,
        site: &SiteClient,
        worker: &WorkerClient,
    ) -> Result<LoadedScenario, Diagnostic> {
        let (mut selection, urls) =
            (ScenarioSelection::new(&self.model(), &self.config()), self.list_urls(site));
        selection.tour_script = get_non_empty(self.run());
        if urls.is_empty() {
            if selection.config.is_empty() {
                selection.config = find_default_config(&selection, site).await.unwrap_or_default();
            }
            return LoadedScenario::load_bundled(selection, site).await;
        }
        if selection.tour_script.is_some() {
            return Err(create_error(
                "A tour's run goes with a bundled model, not with other files.",
            ));
        }
        let selection = ScenarioSelection { model: USER_MODEL_ID.to_owned(), urls, ..selection };
        let full_worker_url = self.get_full_worker_url();
        let mut scenario =
            load_explicit_scenario(selection, site, worker, &full_worker_url).await?;
        let start_full_worker = || WorkerClient::from_script(&full_worker_url).map(Rc::new);
        scenario.check_translations(start_full_worker).await?;
        Ok(scenario)
    }

    /// Returns the URLs of the project files, with the spec first. If `spec` is empty and `files`
    /// is not, the spec URL is that of the bundled `model`.
    fn list_urls(&self, site: &SiteClient) -> Vec<String> {
        let (model, files) = (self.model(), self.files());
        let bundled_spec = site.models.get(&model).filter(|_| !files.is_empty());
        let bundled_spec =
            bundled_spec.map(|catalogue| site.layout.locate_model_file(&model, &catalogue.spec));
        get_non_empty(self.spec()).or(bundled_spec).into_iter().chain(files).collect()
    }
}

/// Returns the config of `tour_script`, or else the first config of `model`. Returns `None` for an
/// unknown name, which loading the scenario then reports.
async fn find_default_config(
    ScenarioSelection { model, tour_script, .. }: &ScenarioSelection,
    site: &SiteClient,
) -> Option<String> {
    Some(match tour_script {
        Some(name) => site.fetch_tour(model).await.ok()?.scripts.get(name)?.config.clone(),
        None => site.models.get(model)?.scenarios[0].config.clone(),
    })
}

fn get_non_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

//! The site's models, and the scenario that is loaded for the current route.

use std::sync::Arc;

use futures::future::join_all;
use leptos::prelude::*;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::readers::ImportedTraces;

use crate::platform::site_client::{ConfigEntriesByName, SiteClient};
use crate::scenario::LoadedScenario;
use crate::scenario::project::prompt::ProjectPrompt;

#[derive(Clone, Copy, Default)]
pub struct ScenarioState {
    pub site: RwSignal<SiteClient>,
    pub loaded_scenario: RwSignal<Option<Arc<LoadedScenario>>>,
    /// The entries of each config of the loaded model. Empty until
    /// [`ScenarioState::load_all_config_entries`] has finished.
    pub all_config_entries: RwSignal<ConfigEntriesByName>,
    /// The error that prevented the site, the scenario or its trace from loading.
    pub load_error: RwSignal<Option<Diagnostic>>,
    /// An ambiguity that the user must resolve before a scenario can load.
    pub prompt: RwSignal<Option<ProjectPrompt>>,
    /// The last imported log, stored only if the log has several traces or a summary.
    pub imported_traces: RwSignal<Option<Arc<ImportedTraces>>>,
    /// The unsubmitted draft config of a spec without a config file.
    pub draft_config: RwSignal<Option<SourceFile>>,
    /// The trigger that retries a failed load.
    pub reload_trigger: Trigger,
}

impl ScenarioState {
    /// Parses every config of the loaded model into `all_config_entries`, skipping unreadable or
    /// invalid files.
    pub async fn load_all_config_entries(self) {
        let Some(scenario) = self.loaded_scenario.get_untracked() else { return };
        if !self.all_config_entries.read_untracked().is_empty() {
            return;
        }
        let site = self.site.get_untracked();
        let read_config = async |name: &String| {
            let file = scenario.source.read_file(&format!("{name}.cfg"), &site).await.ok()?;
            Some((name.clone(), ConfigEntries::parse(&file).ok()?))
        };
        let entries = scenario.catalogue.scenarios.iter();
        let configs = join_all(entries.map(|entry| read_config(&entry.config))).await;
        if self
            .loaded_scenario
            .get_untracked()
            .is_some_and(|current_scenario| Arc::ptr_eq(&current_scenario, &scenario))
        {
            self.all_config_entries.set(configs.into_iter().flatten().collect());
        }
    }

    pub(super) fn discard_draft_config(self) {
        self.draft_config.maybe_update(|draft_config| draft_config.take().is_some());
    }
}

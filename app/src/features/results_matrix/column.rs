//! Selects the bounds and runs the searches for one design's column. One search checks all
//! invariants, and each property is checked in a separate search.

use std::sync::Arc;

use explorer_schema::catalogue::Design;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::protocol::{CheckEachInvariant, InvariantReport};
use indexmap::{IndexMap, IndexSet};
use leptos::prelude::*;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::{Diagnostic, SourceFile};

use super::property::{PropertyResult, check_property};
use crate::platform::site_client::SiteClient;
use crate::platform::worker_client::{WorkerClient, get_memory_budget};
use crate::route::MatrixBounds;
use crate::route::overrides::{Constants, diff_bounds, select_smaller_bounds};
use crate::scenario::search_size::estimate_state_count;
use crate::scenario::{LoadedScenario, MAX_AUTOMATIC_STATES};

#[derive(Clone)]
pub struct Column {
    pub scenario: Arc<LoadedScenario>,
    /// The column's design, or `None` for a config that matches no design.
    pub design: Option<Design>,
    site: RwSignal<SiteClient>,
    /// Whether the design's `reduced_bounds` may apply.
    pub allows_reduced_bounds: RwSignal<bool>,
    /// Whether the design's `bounds_scenario` replaces the bounds of the config file.
    pub uses_design_bounds: RwSignal<bool>,
    /// Whether the user has allowed a search of more than [`MAX_AUTOMATIC_STATES`] states.
    pub allows_large_search: RwSignal<bool>,
    pub bounds: RwSignal<Option<ColumnBounds>>,
    /// The latest report, and whether it is final. `None` until the search has started.
    pub report: RwSignal<Option<(InvariantReport, bool)>>,
    /// The result of each property whose search has ended.
    pub property_results: RwSignal<IndexMap<String, PropertyResult>>,
}

#[derive(Clone)]
pub struct ColumnBounds {
    pub entries: ConfigEntries,
    /// The constants that differ from the config file.
    pub overrides: Constants,
    pub is_reduced: bool,
    /// Whether the design's `bounds_scenario` differs from the config file.
    pub has_design_bounds: bool,
}

/// Returns the distinct invariant names of `scenario.catalogue` and then of the config. Excludes
/// `scenario.file_properties`, which a catalogue may also list as invariants.
pub fn list_invariant_names(scenario: &LoadedScenario) -> Vec<String> {
    let names = scenario.catalogue.invariants.keys().chain(&scenario.config_entries.invariants);
    let names = names.filter(|name| !scenario.file_properties.contains(name));
    names.cloned().collect::<IndexSet<_>>().into_iter().collect()
}

impl Column {
    pub fn new(
        scenario: Arc<LoadedScenario>,
        design: Option<Design>,
        site: RwSignal<SiteClient>,
        matrix_bounds: &MatrixBounds,
    ) -> Column {
        let design_id = design.as_ref().map_or("", |design| &design.id);
        Column {
            allows_reduced_bounds: RwSignal::new(
                !matrix_bounds.unreduced_design_ids.contains(design_id),
            ),
            uses_design_bounds: RwSignal::new(matrix_bounds.design_bounds_ids.contains(design_id)),
            scenario,
            design,
            site,
            allows_large_search: RwSignal::new(false),
            bounds: RwSignal::new(None),
            report: RwSignal::new(None),
            property_results: RwSignal::default(),
        }
    }

    /// Stores `uses_design_bounds` and `allows_reduced_bounds` in `matrix_bounds`, which the URL
    /// persists.
    pub fn save_bounds(&self, matrix_bounds: &mut MatrixBounds) {
        let Some(design) = &self.design else { return };
        for (design_ids, is_member) in [
            (&mut matrix_bounds.design_bounds_ids, self.uses_design_bounds.get_untracked()),
            (&mut matrix_bounds.unreduced_design_ids, !self.allows_reduced_bounds.get_untracked()),
        ] {
            design_ids.remove(&design.id);
            design_ids.extend(is_member.then(|| design.id.clone()));
        }
    }

    /// Replaces `report` and `property_results` with the results of new searches.
    pub async fn update_report(self) {
        self.report.set(None);
        self.property_results.set(IndexMap::new());
        let report = self.run_search().await.unwrap_or_else(|error| InvariantReport {
            error: Some(error.to_string()),
            ..InvariantReport::default()
        });
        self.report.set(Some((report, true)));
    }

    async fn run_search(&self) -> Result<InvariantReport, Diagnostic> {
        let (scenario, site) = (&self.scenario, self.site.get_untracked());
        let (config, bounds) = self.create_config(&site).await?;
        // The search continues after a violation, so its state count is estimated with `invariants`
        // empty.
        let exhaustive_entries = ConfigEntries { invariants: Vec::new(), ..bounds.entries.clone() };
        self.bounds.set(Some(bounds));
        let mut max_states = u64::MAX;
        if let Some(model) = &scenario.source.bundled_model
            && !self.allows_large_search.get_untracked()
        {
            let bundled_entries = site.load_config_entries(model).await;
            let estimated_count =
                estimate_state_count(&exhaustive_entries, &site.models[model], &bundled_entries);
            if estimated_count.is_some_and(|state_count| state_count > MAX_AUTOMATIC_STATES) {
                return Ok(InvariantReport {
                    is_at_state_limit: true,
                    ..InvariantReport::default()
                });
            }
            max_states = MAX_AUTOMATIC_STATES;
        }
        let model_files = ModelFiles { config, ..scenario.model_files.clone() };
        let config = model_files.config.with_invariants(&list_invariant_names(scenario))?;
        let request = CheckEachInvariant {
            model_files: ModelFiles { config, ..model_files.clone() },
            max_states,
            memory_budget: get_memory_budget(),
        };
        let on_progress = |report| self.report.set(Some((report, false)));
        let mut report =
            WorkerClient::start_worker()?.send_request_with_progress(request, on_progress).await?;
        for name in &scenario.file_properties {
            self.report.set(Some((report.clone(), false)));
            let result = check_property(&model_files, name, max_states).await;
            report.is_at_state_limit |= matches!(result, PropertyResult::AtStateLimit);
            report.error = report.error.or_else(|| result.describe_error(name));
            self.property_results.write().insert(name.clone(), result);
        }
        Ok(report)
    }

    /// Returns the config file with the constants and bounds of `self.design` applied. Rereads the
    /// file, because `model_files.config` may include `selection.overrides`.
    async fn create_config(
        &self,
        site: &SiteClient,
    ) -> Result<(SourceFile, ColumnBounds), Diagnostic> {
        let LoadedScenario { source, catalogue, model_files, .. } = &*self.scenario;
        let file_name = &model_files.config.name;
        let mut config = source.read_file(file_name, site).await?;
        let file_entries = ConfigEntries::parse(&config)?;
        let (mut overrides, mut is_reduced, mut has_design_bounds) = Default::default();
        if let Some(design) = &self.design {
            let mut current_entries = file_entries.clone();
            let mut unedited_entries =
                match source.bundled_model.as_ref().filter(|_| !self.scenario.is_user_provided()) {
                    Some(model) => {
                        ConfigEntries::parse(&site.fetch_model_file(model, file_name).await?)?
                    }
                    None => file_entries.clone(),
                };
            if let Some(bounds_scenario) = &design.bounds_scenario {
                let file = source.read_file(&format!("{bounds_scenario}.cfg"), site).await?;
                let entries = ConfigEntries::parse(&file)?;
                let differences = diff_bounds(&entries, &file_entries, &catalogue.designs);
                has_design_bounds = !differences.is_empty();
                if self.uses_design_bounds.get_untracked() {
                    (overrides, current_entries, unedited_entries) =
                        (differences, entries.clone(), entries);
                }
            }
            if self.allows_reduced_bounds.get_untracked() {
                let reduced_bounds =
                    select_smaller_bounds(design, &current_entries, &unedited_entries);
                is_reduced = !reduced_bounds.is_empty();
                Constants::extend(&mut overrides, reduced_bounds);
            }
            config = config.with_constants(&design.constants)?.with_constants(&overrides)?;
        }
        let entries = ConfigEntries::parse(&config)?;
        Ok((config, ColumnBounds { entries, overrides, is_reduced, has_design_bounds }))
    }
}

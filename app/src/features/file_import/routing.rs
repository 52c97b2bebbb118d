//! Builds the route for imported files, which either extend the open project or start a new one.

use explorer_schema::share_link::SharePayload;
use leptos::prelude::*;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use super::FileImporter;
use super::imported_files::ImportedFiles;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::{EncodedPayload, Route, ScenarioSelection, USER_MODEL_ID};
use crate::scenario::project::Module;
use crate::scenario::project::loader::{
    NO_SPEC, count_replayed_states, load_user_scenario, outline_project,
};
use crate::scenario::project::merge::{OpenProject, get_duplicated_path};
use crate::scenario::translation::record_translation;

impl FileImporter {
    /// Returns a route that merges `imported_files` into the open project if the files belong to
    /// that project, or else a route for a new project.
    pub(super) async fn choose_route(
        self,
        imported_files: &ImportedFiles,
        worker: &WorkerClient,
    ) -> Result<Route, Diagnostic> {
        let scenario = self.scenario_state.loaded_scenario.get_untracked();
        let selection = self.route_state.current_route.get_untracked().selection;
        let is_user_provided = selection.model == USER_MODEL_ID;
        let open_files = match &scenario {
            Some(scenario) => scenario.list_project_files(),
            None => selection.payload.content.files.clone(),
        };
        let project = outline_project(&open_files, worker).await?;
        let spec = match &scenario {
            Some(scenario) => project.find_module(&scenario.model_files.spec.name),
            None => project.list_specs().first().copied(),
        };
        let open_project = OpenProject { project: &project, spec, is_user_provided };
        let trace = imported_files.log.traces.first();
        let extends_project = match trace {
            _ if spec.is_none() => is_user_provided,
            _ if imported_files.is_directory => false,
            // A trace that embeds its source files opens as a new project.
            Some(trace) if !trace.metadata.diverge.files.is_empty() => false,
            Some(trace) if imported_files.project.list_specs().is_empty() => {
                project.modules.iter().any(|module| module.has_variables(&trace.variable_names))
            }
            _ => open_project.can_merge(&imported_files.project),
        };
        if extends_project {
            let route = self.create_merged_route(&open_project, open_files, imported_files);
            let is_trace_only = trace.is_some() && imported_files.sources.is_empty();
            if !is_trace_only || self.can_replay_trace(&route.selection, worker).await {
                return Ok(route);
            }
        }
        let has_config = !imported_files.project.configs.is_empty();
        if trace.is_none() && imported_files.project.modules.is_empty() && !has_config {
            return Err(create_error(NO_SPEC));
        }
        let mut files = imported_files.sources.clone();
        if !imported_files.is_directory && !has_config {
            files.extend(open_project.list_configs_for(&imported_files.project));
        }
        Ok(self.create_project_route(SharePayload { files, ..SharePayload::default() }, "", trace))
    }

    fn create_project_route(
        self,
        mut payload: SharePayload,
        config: &str,
        trace: Option<&Trace>,
    ) -> Route {
        payload.asks_when_ambiguous = true;
        if let Some(trace) = trace {
            payload.import_trace(trace.clone());
        }
        let selection = ScenarioSelection {
            payload: EncodedPayload::new(payload),
            ..ScenarioSelection::new(USER_MODEL_ID, config)
        };
        let notes = trace.map(|trace| trace.metadata.diverge.notes.clone()).unwrap_or_default();
        Route { notes, ..self.route_state.create_route(selection) }
    }

    /// Creates the route for the union of `open_files` and `imported_files`. Preserves the current
    /// trace, notes and check options where they remain valid for the merged project.
    fn create_merged_route(
        self,
        open_project: &OpenProject,
        open_files: Vec<SourceFile>,
        imported_files: &ImportedFiles,
    ) -> Route {
        let scenario = self.scenario_state.loaded_scenario.get_untracked();
        let current_route = self.trace_state.create_pinned_route();
        let current_payload = &current_route.selection.payload.content;
        let project_merge = ProjectMerge { open_project, imported_files };
        let mut payload = project_merge.create_payload(current_payload, open_files);
        if let Some(trace) = imported_files.log.traces.first() {
            payload.config = None;
            return self.create_project_route(payload, "", Some(trace));
        }
        let open_config = scenario.as_ref().map(|scenario| &scenario.model_files.config.name);
        let is_config_replaced = (imported_files.project.configs.iter())
            .any(|config| Some(&project_merge.get_target_path(config)) == open_config);
        let config = match open_project.spec {
            None => None,
            Some(_) if is_config_replaced => open_config.cloned(),
            Some(open_spec) => {
                project_merge.find_new_config(open_spec).or_else(|| open_config.cloned())
            }
        };
        let is_same_check = config.is_some() && config.as_ref() == open_config;
        let provided_trace =
            scenario.as_ref().and_then(|scenario| scenario.source.trace.as_deref());
        let is_user_trace = open_project.is_user_provided && provided_trace.is_some();
        payload.trace = (current_payload.trace.as_ref().or(provided_trace))
            .filter(|trace| {
                is_same_check || (is_user_trace && project_merge.is_related_trace(trace))
            })
            .cloned();
        let keeps_trace = is_same_check || payload.trace.is_some();
        let config_name = config.as_deref().and_then(|path| path.strip_suffix(".cfg"));
        let mut route = self.create_project_route(payload, config_name.unwrap_or_default(), None);
        if keeps_trace {
            Route { notes: route.notes, branch: route.branch, step: route.step, .. } =
                current_route;
        }
        if is_same_check {
            let ScenarioSelection {
                phone_set,
                is_safety_only,
                design,
                overrides,
                added_fairness,
                ..
            } = current_route.selection;
            (route.selection.phone_set, route.selection.is_safety_only) =
                (phone_set, is_safety_only);
            route.selection.added_fairness = added_fairness;
            if !is_config_replaced {
                (route.selection.design, route.selection.overrides) = (design, overrides);
            }
        }
        route
    }

    /// Returns whether the spec of `selection` allows the first two states of the provided trace.
    /// Also returns true if the scenario is unchecked, or is a valid spec with a draft config.
    async fn can_replay_trace(self, selection: &ScenarioSelection, worker: &WorkerClient) -> bool {
        let site = self.scenario_state.site.get_untracked();
        let Ok(scenario) = load_user_scenario(selection.clone(), &site, worker).await else {
            return false;
        };
        let source = &scenario.source;
        let required_count = source.trace.as_ref().map_or(0, |trace| trace.states.len().min(2));
        let is_valid = source.outline.as_ref().is_none_or(|outline| outline.error.is_none());
        source.is_unchecked
            || (source.is_draft && is_valid)
            || count_replayed_states(&scenario, worker).await >= required_count
    }
}

struct ProjectMerge<'a> {
    open_project: &'a OpenProject<'a>,
    imported_files: &'a ImportedFiles,
}

impl ProjectMerge<'_> {
    fn get_target_path(&self, file: &SourceFile) -> String {
        match self.imported_files.is_directory {
            true => file.name.clone(),
            false => self.open_project.get_target_path(&file.name),
        }
    }

    /// Returns a copy of `current_payload` without `trace`, whose files are `open_files` plus the
    /// imported sources. An imported file replaces an open file with the same path.
    fn create_payload(
        &self,
        current_payload: &SharePayload,
        open_files: Vec<SourceFile>,
    ) -> SharePayload {
        let relocate_file = |file: &SourceFile| SourceFile {
            name: self.get_target_path(file),
            text: file.text.clone(),
        };
        let files = self.imported_files.sources.iter().map(relocate_file).collect();
        let mut payload = SharePayload { trace: None, files, ..current_payload.clone() };
        if payload.files.iter().any(|file| get_duplicated_path(&file.name).is_some()) {
            payload.pairings.clear();
        }
        for file in open_files {
            if payload.find_file(&file.name).is_none() {
                payload.files.push(file);
            } else {
                record_translation(&mut payload, &file);
            }
        }
        let view = self.imported_files.project.modules.iter().find(|module| module.is_view());
        payload.view = view.map(|view| self.get_target_path(&view.file)).or(payload.view);
        payload
    }

    /// Returns the path of the first imported config, or else the default config path of a new
    /// spec. An imported module is not a new spec while `open_spec` has a `missing_module`.
    fn find_new_config(&self, open_spec: &Module) -> Option<String> {
        if let Some(config) = self.imported_files.project.configs.first() {
            return Some(self.get_target_path(config));
        }
        let specs = self.imported_files.project.list_specs();
        let is_new = |spec: &&Module| {
            self.open_project.project.find_module(&self.get_target_path(&spec.file)).is_none()
        };
        (specs.iter().any(is_new) && open_spec.outline.missing_module.is_none())
            .then(|| self.get_target_path(&specs[0].file).replace(".tla", ".cfg"))
    }

    /// Returns whether `trace` may apply to the imported files: they contain no spec, or a spec
    /// that has an error or declares more than half of `trace.variable_names`.
    fn is_related_trace(&self, trace: &Trace) -> bool {
        let shares_variables = |spec: &&Module| {
            let declared_names =
                trace.variable_names.iter().filter(|name| spec.declares_name(name));
            2 * declared_names.count() > trace.variable_names.len() || spec.has_error()
        };
        let specs = self.imported_files.project.list_specs();
        specs.is_empty() || specs.iter().any(shares_variables)
    }
}

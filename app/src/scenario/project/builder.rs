//! Builds a [`LoadedScenario`] from a project's selected spec, config and view. A bundled model
//! that matches the spec supplies the view, the catalogue and additional configs.

use std::sync::Arc;

use explorer_schema::catalogue::{Catalogue, ExpectedResult, Scenario};
use explorer_schema::protocol::OutlineModules;
use explorer_schema::share_link::SharePayload;
use tla_syntax::outline::ModuleOutline;
use tla_syntax::paths::{get_directory, get_stem};
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use super::requests::{count_replayed_states, outline_project};
use super::{Module, Project};
use crate::platform::site_client::SiteClient;
use crate::platform::tasks::join_all;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::ScenarioSelection;
use crate::scenario::file_kind::{is_catalogue, is_override};
use crate::scenario::loaded_scenario::{LoadedScenario, ScenarioSource};

pub const NO_SPEC: &str = "There is no spec among these files. Add a .tla file, or a trace.";

pub struct ScenarioBuilder<'a> {
    pub selection: ScenarioSelection,
    pub payload: SharePayload,
    pub project: Project,
    /// The result of [`outline_bundled_views`].
    pub bundled_views: Vec<(String, ModuleOutline)>,
    pub site: &'a SiteClient,
    pub worker: &'a WorkerClient,
}

impl ScenarioBuilder<'_> {
    /// Returns the `Catalogue` and `ScenarioSource` for checking `spec`. If `spec` is `None`, uses
    /// the spec of the bundled model `trace_model`.
    pub fn assemble_sources(
        &self,
        spec: Option<&Module>,
        view: Option<&Module>,
        bundled_config: Option<&str>,
        trace_model: Option<&str>,
    ) -> Result<(Catalogue, ScenarioSource), Diagnostic> {
        let config_model = bundled_config.and_then(|config| self.find_model_with_config(config));
        let view_model = spec.map_or(trace_model, |spec| self.find_model_for_spec(spec));
        let model = config_model.or(view_model);
        let mut catalogue = model.map(|name| (*self.site.models[name]).clone()).unwrap_or_default();
        catalogue.view.take_if(|_| view_model != model);
        let mut source = self.create_source();
        source.bundled_model = model.map(str::to_owned);
        if let Some(spec) = spec {
            catalogue.spec = spec.path().to_owned();
            catalogue.title = get_stem(spec.path()).to_owned();
            catalogue.credit = format!("From your own {}.", spec.path());
            source.outline = Some(spec.outline.clone());
        }
        Ok((self.complete_catalogue(catalogue, spec, view)?, source))
    }

    pub async fn load_config(
        &self,
        config: &str,
        catalogue: Catalogue,
        source: ScenarioSource,
    ) -> Result<LoadedScenario, Diagnostic> {
        let selection = ScenarioSelection { config: config.to_owned(), ..self.selection.clone() };
        LoadedScenario::load(selection, Arc::new(catalogue), source, self.site).await
    }

    /// Creates a scenario whose spec and config only declare the variables of `trace`.
    pub async fn create_unchecked_scenario(
        &self,
        trace: &Trace,
    ) -> Result<LoadedScenario, Diagnostic> {
        let (spec, config_file) = trace.create_placeholder_model();
        let config = get_stem(&config_file.name).to_owned();
        let catalogue =
            Catalogue { spec: spec.name.clone(), title: "A trace".into(), ..Catalogue::default() };
        let view = self.project.modules.iter().find(|module| module.is_view());
        let mut catalogue = self.complete_catalogue(catalogue, None, view)?;
        catalogue.scenarios = vec![create_entry(&config)];
        let mut source = ScenarioSource { is_unchecked: true, ..self.create_source() };
        source.files.insert(0, config_file);
        source.files.insert(0, spec);
        self.load_config(&config, catalogue, source).await
    }

    /// Returns the element of `scenarios` that replays the most states of `trace`. Ties prefer
    /// user-provided configs, and then configs that check the invariant or property that `trace`
    /// violates.
    pub async fn choose_best_replay(
        &self,
        mut scenarios: Vec<LoadedScenario>,
        trace: &Trace,
    ) -> Result<LoadedScenario, Diagnostic> {
        let violated_name = trace.metadata.diverge.violated_name.as_ref();
        let get_rank = |scenario: &LoadedScenario| {
            let entries = &scenario.config_entries;
            let mut checked_names = entries.invariants.iter().chain(&entries.properties);
            let is_bundled = self.payload.find_file(&scenario.model_files.config.name).is_none();
            (is_bundled, !checked_names.any(|name| Some(name) == violated_name))
        };
        let mut best_replay: Option<(LoadedScenario, usize)> = None;
        // Selects the minimum repeatedly, because a sort would add kilobytes to the player's
        // binary.
        while let Some(index) =
            (0..scenarios.len()).min_by_key(|&index| get_rank(&scenarios[index]))
        {
            let scenario = scenarios.remove(index);
            let state_count = count_replayed_states(&scenario, self.worker).await;
            if best_replay.as_ref().is_none_or(|(_, best_count)| state_count > *best_count) {
                best_replay = Some((scenario, state_count));
            }
            if state_count == trace.states.len() {
                break;
            }
        }
        match best_replay {
            // If `state_count` is 0 for a bundled spec, only the variable names match, so `trace`
            // is loaded unchecked.
            Some((scenario, state_count)) if state_count > 0 || !self.payload.files.is_empty() => {
                Ok(scenario)
            }
            _ => self.create_unchecked_scenario(trace).await,
        }
    }

    /// Returns the bundled model whose view `spec` supports. Skips a view if `spec` adds variables
    /// to a base module that supports the view, because the view would omit the added variables.
    pub fn find_model_for_spec(&self, spec: &Module) -> Option<&str> {
        let adds_variables = |view: &ModuleOutline| {
            let base_modules =
                spec.outline.dependencies.iter().filter_map(|path| self.project.find_module(path));
            base_modules.filter(|base_module| base_module.supports_view(view)).any(|base_module| {
                base_module.outline.variables.len() < spec.outline.variables.len()
            })
        };
        let mut views = self.bundled_views.iter();
        let (model, _) =
            views.find(|(_, view)| spec.supports_view(view) && !adds_variables(view))?;
        Some(model)
    }

    /// Returns the name of the bundled model whose spec declares exactly `trace.variable_names`.
    pub async fn find_model_for_trace(&self, trace: &Trace) -> Result<Option<&str>, Diagnostic> {
        for (model, view) in &self.bundled_views {
            if view.variables.iter().all(|name| trace.variable_names.contains(name)) {
                let catalogue = &self.site.models[model];
                let names = [&catalogue.spec].into_iter().chain(&catalogue.modules);
                let files =
                    join_all(names.map(|name| self.site.fetch_model_file(model, name))).await;
                let files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
                if outline_project(&files, self.worker).await?.modules[0]
                    .has_variables(&trace.variable_names)
                {
                    return Ok(Some(model));
                }
            }
        }
        Ok(None)
    }

    pub fn find_model_with_config(&self, config: &str) -> Option<&str> {
        let mut models = self.site.models.iter();
        models
            .find(|(_, catalogue)| catalogue.find_scenario(config).is_some())
            .map(|(name, _)| &**name)
    }

    fn create_source(&self) -> ScenarioSource {
        let SharePayload { files, trace, .. } = &self.payload;
        ScenarioSource {
            files: files.clone(),
            trace: trace.clone().map(Arc::new),
            ..ScenarioSource::default()
        }
    }

    /// Returns `default_catalogue` with `view` and the dependencies of `spec` added. If the project
    /// has a `catalogue.json`, that file supplies the other fields.
    fn complete_catalogue(
        &self,
        default_catalogue: Catalogue,
        spec: Option<&Module>,
        view: Option<&Module>,
    ) -> Result<Catalogue, Diagnostic> {
        let mut modules = self.project.list_dependencies(spec, view);
        let has_override = |path: &&String| {
            is_override(path) && get_directory(path) == get_directory(&default_catalogue.spec)
        };
        modules
            .extend(self.payload.files.iter().map(|file| &file.name).filter(has_override).cloned());
        modules.extend(default_catalogue.modules.iter().cloned());
        let view = view.map(|view| view.path().to_owned()).or(default_catalogue.view.clone());
        let spec = default_catalogue.spec.clone();
        let base_catalogue =
            parse_catalogue(&self.payload.files, &spec)?.unwrap_or(default_catalogue);
        Ok(Catalogue { spec, view, modules, tour: None, ..base_catalogue })
    }
}

/// Creates a catalogue entry for `config` with `ExpectedResult::Unknown`.
pub fn create_entry(config: &str) -> Scenario {
    Scenario {
        title: config.to_owned(),
        description: String::new(),
        required_definitions: Vec::new(),
        config: config.to_owned(),
        expected: ExpectedResult::Unknown,
        small_variant: None,
        fix_design: None,
        states_searched: None,
    }
}

/// Parses the `catalogue.json` in `files` that is in the nearest ancestor directory of `spec_path`.
pub fn parse_catalogue(
    files: &[SourceFile],
    spec_path: &str,
) -> Result<Option<Catalogue>, Diagnostic> {
    let is_applicable = |file: &&SourceFile| {
        is_catalogue(&file.name) && spec_path.starts_with(get_directory(&file.name))
    };
    let file = files.iter().filter(is_applicable).max_by_key(|file| file.name.len());
    file.map(|file| Catalogue::parse(&file.text)).transpose().map_err(|error| create_error(&error))
}

/// Returns the model name and view outline of each bundled model of `site` whose view can be
/// fetched.
pub async fn outline_bundled_views(
    site: &SiteClient,
    worker: &WorkerClient,
) -> Result<Vec<(String, ModuleOutline)>, Diagnostic> {
    let fetch_view = async |(model, catalogue): (&String, &Arc<Catalogue>)| {
        Some((model.clone(), site.fetch_model_file(model, catalogue.view.as_ref()?).await.ok()?))
    };
    let (models, views): (Vec<String>, Vec<SourceFile>) =
        join_all(site.models.iter().map(fetch_view)).await.into_iter().flatten().unzip();
    let outlines: Vec<ModuleOutline> =
        worker.send_request(OutlineModules { modules: views }).await?;
    Ok(models.into_iter().zip(outlines).filter(|(_, view)| !view.variables.is_empty()).collect())
}

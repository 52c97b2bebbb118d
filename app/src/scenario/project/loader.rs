//! Loads the scenario of a selection that embeds or references a user's files. Infers the config
//! and the view of each spec, and returns a prompt if the pairing is ambiguous.

use explorer_schema::catalogue::{Catalogue, Scenario};
use tla_syntax::outline::ModuleOutline;
use tla_syntax::paths::{get_directory, get_file_name};
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use super::Module;
pub use super::builder::{NO_SPEC, parse_catalogue};
use super::builder::{ScenarioBuilder, create_entry, outline_bundled_views};
use super::pairing::Pairing;
use super::prompt::LoadError;
use super::remote::{assign_url_paths, fetch_project};
pub use super::requests::{count_replayed_states, import_traces, outline_project};
use crate::platform::site_client::SiteClient;
use crate::platform::tasks::join_all;
use crate::platform::worker_client::{WorkerClient, create_error};
use crate::route::ScenarioSelection;
use crate::scenario::loaded_scenario::LoadedScenario;

pub async fn load_user_scenario(
    selection: ScenarioSelection,
    site: &SiteClient,
    worker: &WorkerClient,
) -> Result<LoadedScenario, LoadError> {
    let mut payload = (*selection.payload.content).clone();
    let import_trace = async |file| Ok(import_traces(file, worker).await?.traces.swap_remove(0));
    let project = fetch_project(&mut payload, &selection.urls, worker, import_trace).await?;
    // Only URLs with colliding file names get a directory in their path. The order of
    // `selection.urls` defines no precedence among such files, so the user is prompted.
    payload.asks_when_ambiguous |=
        assign_url_paths(&selection.urls).iter().any(|candidate| candidate.contains('/'));
    let bundled_views = outline_bundled_views(site, worker).await?;
    ScenarioBuilder { selection, payload, project, bundled_views, site, worker }
        .infer_scenario()
        .await
}

impl ScenarioBuilder<'_> {
    async fn infer_scenario(&self) -> Result<LoadedScenario, LoadError> {
        let has_spec = !self.project.list_specs().is_empty();
        let trace = self.payload.trace.as_ref();
        let trace_model = match trace {
            _ if has_spec => None,
            Some(trace) => self.find_model_for_trace(trace).await?,
            // The user has left a trace that was replayed on a bundled spec. A config that was
            // opened before its spec has no selection yet, so it does not match.
            None => self.find_model_with_config(&self.selection.config),
        };
        if !has_spec && trace_model.is_none() {
            let Some(trace) = trace else {
                let prompt = self.project.create_missing_spec_prompt();
                return Err(prompt.map_or(create_error(NO_SPEC).into(), LoadError::InputRequired));
            };
            return Ok(self.create_unchecked_scenario(trace).await?);
        }
        let mut pairings = self.list_pairings(trace_model)?;
        let requested_index = self.find_requested_index(&mut pairings)?;
        let create_scenario = |pairing| self.create_scenario(pairing, &pairings, trace_model);
        let Some(trace) = trace.filter(|_| requested_index.is_none() || !has_spec) else {
            return create_scenario(&pairings[requested_index.unwrap_or(0)]).await;
        };
        let candidates = match requested_index {
            Some(index) => vec![&pairings[index]],
            None => self.list_candidates(&pairings, trace),
        };
        let scenarios = join_all(candidates.into_iter().map(create_scenario)).await;
        Ok(self.choose_best_replay(scenarios.into_iter().collect::<Result<_, _>>()?, trace).await?)
    }

    async fn create_scenario(
        &self,
        pairing: &Pairing<'_>,
        all_pairings: &[Pairing<'_>],
        trace_model: Option<&str>,
    ) -> Result<LoadedScenario, LoadError> {
        if let Some(prompt) = self.project.find_prompt(pairing, &self.payload) {
            return Err(LoadError::InputRequired(prompt));
        }
        let (spec, config_path) =
            (pairing.specs.first().copied(), format!("{}.cfg", pairing.config));
        let is_bundled = !pairing.is_draft && self.project.find_config(&config_path).is_none();
        let bundled_config = is_bundled.then_some(&*pairing.config);
        let view = self.project.find_view(spec, self.payload.view.as_deref());
        let (mut catalogue, mut source) =
            self.assemble_sources(spec, view, bundled_config, trace_model)?;
        if let Some(spec) = spec.filter(|_| pairing.is_draft) {
            source.is_draft = true;
            source
                .files
                .push(SourceFile { name: config_path, text: create_draft_config(&spec.outline) });
        }
        let has_several_specs = self.project.list_specs().len() > 1;
        let create_catalogue_entry =
            |pairing| describe_pairing(pairing, has_several_specs, &catalogue);
        catalogue.scenarios = all_pairings.iter().map(create_catalogue_entry).collect();
        Ok(self.load_config(&pairing.config, catalogue, source).await?)
    }

    /// Returns the project's pairings, plus a pairing for each config of `trace_model` and of each
    /// bundled model that matches a project spec.
    fn list_pairings(&self, trace_model: Option<&str>) -> Result<Vec<Pairing<'_>>, Diagnostic> {
        let mut pairings = self.project.list_pairings(&self.payload);
        let default_spec = pairings.first().and_then(|pairing| pairing.specs.first());
        let spec_path = default_spec.map_or("", |spec| spec.path());
        if let Some(catalogue) = parse_catalogue(&self.payload.files, spec_path)? {
            pairings.sort_by_key(|pairing| {
                let config = pairing.config.strip_prefix(get_directory(spec_path));
                let mut configs = catalogue.scenarios.iter().map(|scenario| &*scenario.config);
                configs.position(|name| Some(name) == config).unwrap_or(usize::MAX)
            });
        }
        let mut model_matches = Vec::from_iter(trace_model.map(|model| (None, model)));
        for spec in pairings.iter().flat_map(|pairing| &pairing.specs) {
            let model = self.find_model_for_spec(spec);
            if let Some(model) =
                model.filter(|new_model| model_matches.iter().all(|(_, other)| other != new_model))
            {
                model_matches.push((Some(*spec), model));
            }
        }
        for (spec, model) in model_matches {
            let scenarios = self.site.models[model].scenarios.iter();
            let is_defined =
                |name: &String| spec.is_none_or(|spec| spec.outline.scope_names.contains(name));
            let bundled_pairings: Vec<Pairing> = scenarios
                .filter(|scenario| scenario.required_definitions.iter().all(is_defined))
                .filter(|scenario| pairings.iter().all(|pairing| pairing.config != scenario.config))
                .map(|scenario| Pairing {
                    config: scenario.config.clone(),
                    specs: Vec::from_iter(spec),
                    is_draft: false,
                })
                .collect();
            // `bundled_pairings` replaces the draft pairing of `spec`, if there is one.
            let draft_index = pairings.iter().position(|pairing| {
                pairing.is_draft && Some(pairing.specs[0].path()) == spec.map(Module::path)
            });
            let range =
                draft_index.map_or(pairings.len()..pairings.len(), |index| index..index + 1);
            pairings.splice(range, bundled_pairings);
        }
        Ok(pairings)
    }

    /// Returns the index of the selected config in `pairings`. Appends a pairing if the selected
    /// config is a draft or bundled config that an edit has removed from `pairings`.
    fn find_requested_index<'a>(
        &'a self,
        pairings: &mut Vec<Pairing<'a>>,
    ) -> Result<Option<usize>, Diagnostic> {
        let payload_config =
            self.payload.config.as_deref().and_then(|path| path.strip_suffix(".cfg"));
        let Some(config) =
            Some(&*self.selection.config).filter(|name| !name.is_empty()).or(payload_config)
        else {
            return Ok(None);
        };
        let find_index = |is_match: &dyn Fn(&str) -> bool| {
            pairings.iter().position(|candidate| is_match(&candidate.config))
        };
        if let Some(index) = find_index(&|path| path == config) {
            return Ok(Some(index));
        }
        let specs = self.project.list_specs();
        let paired_spec = self.payload.get_spec_for(&format!("{config}.cfg"));
        let paired_spec = paired_spec.and_then(|path| self.project.find_module(path));
        let (spec, is_draft) = match specs.iter().find(|spec| spec.get_default_config() == config) {
            Some(spec) => (Some(*spec), true),
            None if self.find_model_with_config(config).is_some() => {
                (paired_spec.or(pairings[0].specs.first().copied()), false)
            }
            None => {
                let create_missing_error =
                    || create_error(&format!("{config}.cfg is not among the files."));
                return find_index(&|path| get_file_name(path) == config)
                    .map(Some)
                    .ok_or_else(create_missing_error);
            }
        };
        pairings.push(Pairing { config: config.to_owned(), specs: Vec::from_iter(spec), is_draft });
        Ok(Some(pairings.len() - 1))
    }

    /// Returns the entries of `pairings` under which to replay `trace`. The result is never empty.
    fn list_candidates<'a>(
        &self,
        pairings: &'a [Pairing<'a>],
        trace: &Trace,
    ) -> Vec<&'a Pairing<'a>> {
        let has_variables = |pairing: &&Pairing| {
            pairing.specs.first().is_none_or(|spec| spec.has_variables(&trace.variable_names))
        };
        let mut candidates: Vec<&Pairing> = pairings.iter().filter(has_variables).collect();
        let Some(&first_candidate) = candidates.first() else { return vec![&pairings[0]] };
        // Excludes copies of the spec in subdirectories, even if they match an old trace better.
        candidates.retain(|pairing| {
            !pairing.is_draft
                && pairing.get_spec_depth() == first_candidate.get_spec_depth()
                && self.project.find_prompt(pairing, &self.payload).is_none()
        });
        if candidates.is_empty() { vec![first_candidate] } else { candidates }
    }
}

/// Creates the catalogue entry of `pairing`. The title and expected result in `catalogue` may not
/// apply to the user's files, so only `fix_design` is copied.
fn describe_pairing(pairing: &Pairing, names_spec: bool, catalogue: &Catalogue) -> Scenario {
    let config = pairing.config.clone();
    let title = match pairing.specs[..] {
        [spec] if names_spec && pairing.is_draft => format!("{} (no config)", spec.path()),
        [spec] if names_spec && spec.get_default_config() != config => {
            format!("{config} ({})", spec.path())
        }
        _ => config.clone(),
    };
    let fix_design =
        catalogue.find_scenario(get_file_name(&config)).and_then(|entry| entry.fix_design.clone());
    Scenario { title, fix_design, ..create_entry(&config) }
}

/// Generates a draft config from the constants and conventional definition names (`Init`, `Next`,
/// `Spec`, `TypeOK`) in `outline`.
fn create_draft_config(outline: &ModuleOutline) -> String {
    let is_defined =
        |name: &str| outline.definitions.iter().any(|defined_name| defined_name == name);
    let find_by_suffix = |suffix: &'static str| {
        outline.definitions.iter().find(|name| name.ends_with(suffix)).map_or(suffix, |name| name)
    };
    let [init_name, next_name, specification, type_invariant] =
        ["Init", "Next", "Spec", "TypeOK"].map(find_by_suffix);
    let mut text = match (is_defined("Spec"), is_defined(next_name)) {
        (false, true) => format!("INIT {init_name}\nNEXT {next_name}\n\n"),
        (true, _) => "SPECIFICATION Spec\n\n".to_owned(),
        (false, false) => format!("SPECIFICATION {specification}\n\n"),
    };
    text.extend(outline.constants.iter().map(|name| format!("CONSTANT {name} = {name}\n")));
    if is_defined(type_invariant) {
        text += &format!("\nINVARIANTS\n    {type_invariant}\n");
    }
    text
}

//! Defines `LoadedScenario`: the files, config entries and catalogue of a scenario under one
//! design.

use std::sync::Arc;

use explorer_schema::catalogue::{Catalogue, Design, ExpectedResult, Invariant, Scenario};
use explorer_schema::frame::{Frame, InvariantStatus};
use explorer_schema::model_files::ModelFiles;
use explorer_schema::tour::TourScript;
use explorer_schema::trace::{RenderedTrace, TraceSource};
use indexmap::IndexMap;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::outline::ModuleOutline;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use crate::platform::site_client::SiteClient;
use crate::platform::tasks::join_all;
use crate::platform::worker_client::create_error;
use crate::route::{ScenarioSelection, USER_MODEL_ID};

pub struct LoadedScenario {
    /// The selection with default values resolved. `selection.design` is set only if it differs
    /// from `default_design`.
    pub selection: ScenarioSelection,
    pub catalogue: Arc<Catalogue>,
    pub entry: Scenario,
    pub model_files: ModelFiles,
    pub config_entries: ConfigEntries,
    /// The properties of the config file, before `selection.overrides` applies.
    pub file_properties: Vec<String>,
    /// The design that matches the config's unmodified constants.
    pub default_design: Option<Design>,
    pub source: ScenarioSource,
    /// The path of a module whose PlusCal translation may not match the algorithm. Unlike
    /// `model_files.stale_translation`, the mismatch is unconfirmed, so the verdict is still
    /// reported.
    pub doubtful_translation: Option<String>,
}

/// The origin of a scenario's files.
#[derive(Clone, Default)]
pub struct ScenarioSource {
    /// The bundled model that supplies the files which the user has not provided.
    pub bundled_model: Option<String>,
    pub files: Vec<SourceFile>,
    /// The trace to display instead of the counterexample.
    pub trace: Option<Arc<Trace>>,
    /// The tour script to display instead of the counterexample.
    pub tour_script: Option<TourScript>,
    /// The outline of a user-provided spec, or `None` for a bundled spec.
    pub outline: Option<ModuleOutline>,
    /// Whether the config is a generated draft that the user must complete.
    pub is_draft: bool,
    /// Whether the user provided only a trace, in which case the spec is a generated placeholder.
    pub is_unchecked: bool,
}

impl ScenarioSource {
    pub async fn read_file(&self, name: &str, site: &SiteClient) -> Result<SourceFile, Diagnostic> {
        match (self.files.iter().find(|file| file.name == name), &self.bundled_model) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(model)) => site.fetch_model_file(model, name).await,
            (None, None) => Err(create_error(&format!("{name} is not among the files."))),
        }
    }
}

impl LoadedScenario {
    /// Loads a scenario of a bundled model, with the edits in the payload of `selection`.
    pub async fn load_bundled(
        selection: ScenarioSelection,
        site: &SiteClient,
    ) -> Result<LoadedScenario, Diagnostic> {
        let catalogue = site.models.get(&selection.model).cloned();
        let catalogue = catalogue.ok_or_else(|| {
            let model_names = Vec::from_iter(site.models.keys().map(String::as_str)).join(", ");
            create_error(&format!(
                "There is no model called “{}”. There are: {model_names}.",
                selection.model
            ))
        })?;
        let payload = &selection.payload.content;
        let (files, trace) = (payload.files.clone(), payload.trace.clone().map(Arc::new));
        let mut source = ScenarioSource {
            bundled_model: Some(selection.model.clone()),
            files,
            trace,
            ..ScenarioSource::default()
        };
        if let Some(name) = &selection.tour_script {
            let script = site.fetch_tour(&selection.model).await?.scripts.shift_remove(name);
            source.tour_script =
                Some(script.ok_or_else(|| {
                    create_error(&format!("The tour has no run called “{name}”."))
                })?);
        }
        LoadedScenario::load(selection, catalogue, source, site).await
    }

    pub async fn load(
        mut selection: ScenarioSelection,
        catalogue: Arc<Catalogue>,
        source: ScenarioSource,
        site: &SiteClient,
    ) -> Result<LoadedScenario, Diagnostic> {
        let create_missing_error = |category: &str, name: &str| {
            create_error(&format!("{} has no {category} called “{name}”.", catalogue.title))
        };
        let entry = catalogue
            .find_scenario(&selection.config)
            .cloned()
            .ok_or_else(|| create_missing_error("scenario", &selection.config))?;
        let names = catalogue.list_file_names(&entry);
        let files = join_all(names.iter().map(|name| source.read_file(name, site))).await;
        let files = files.into_iter().collect::<Result<_, _>>()?;
        let mut model_files = catalogue
            .assemble_model_files(files)
            .ok_or_else(|| create_error("A file is missing."))?;
        model_files.phone_set.clone_from(&selection.phone_set);
        model_files.added_fairness = selection.added_fairness.clone();
        // If the config does not parse, the design and overrides are not applied. The worker
        // reports the parse error, which the user can fix in the editor.
        let parsed_entries = ConfigEntries::parse(&model_files.config);
        let (is_config_valid, file_entries) =
            (parsed_entries.is_ok(), parsed_entries.unwrap_or_default());
        let default_design =
            catalogue.designs.iter().find(|design| design.matches_config(&file_entries)).cloned();
        selection
            .design
            .take_if(|id| default_design.as_ref().is_some_and(|design| design.id == *id));
        if let Some(id) = &selection.design {
            let design =
                catalogue.find_design(id).ok_or_else(|| create_missing_error("design", id))?;
            if is_config_valid {
                model_files.config = model_files.config.with_constants(&design.constants)?;
            }
        }
        if is_config_valid {
            model_files.config = selection.overrides.apply_to_config(model_files.config)?;
        }
        let config_entries = ConfigEntries::parse(&model_files.config).unwrap_or_default();
        Ok(LoadedScenario {
            selection,
            catalogue,
            entry,
            model_files,
            config_entries,
            file_properties: file_entries.properties,
            default_design,
            source,
            doubtful_translation: None,
        })
    }

    /// Returns whether `overrides.invariant` is set, as it is for a results matrix cell. The matrix
    /// search ignores deadlock, and a shorter deadlock trace would hide the cell's violation.
    pub fn ignores_deadlock(&self) -> bool {
        self.selection.overrides.invariant.is_some()
    }

    pub fn is_user_provided(&self) -> bool {
        self.selection.model == USER_MODEL_ID
    }

    /// Returns the names of the bundled `model_files` that the user has edited.
    pub fn list_edited_files(&self) -> Vec<&str> {
        let names = self
            .model_files
            .list_files()
            .map(|file| &*file.name)
            .filter(|_| !self.is_user_provided());
        names
            .filter(|name| self.source.files.iter().any(|edited_file| edited_file.name == *name))
            .collect()
    }

    /// Returns whether this is an unmodified bundled scenario, to which `entry.expected` and the
    /// recorded trace apply.
    pub fn matches_catalogue_entry(&self) -> bool {
        !self.is_user_provided()
            && self.get_design_override().is_none()
            && self.list_edited_files().is_empty()
            && self.selection.overrides.is_empty()
            && self.selection.added_fairness.is_empty()
    }

    /// Returns `source.trace`, or else `source.tour_script`, as a `TraceSource`.
    pub fn get_provided_trace(&self) -> Option<TraceSource> {
        let trace = self.source.trace.as_deref().cloned().map(Box::new);
        let get_script =
            || Some(TraceSource::Script(self.source.tour_script.as_ref()?.selectors.clone()?));
        trace
            .map(if self.source.is_unchecked { TraceSource::Unchecked } else { TraceSource::Trace })
            .or_else(get_script)
    }

    /// Returns the trace source for `catalogue.example`. If that list is empty, the trace takes
    /// only system steps.
    pub fn get_example_trace(&self) -> TraceSource {
        let step_selectors = &self.catalogue.example;
        TraceSource::Example(if step_selectors.is_empty() {
            vec![Vec::new()]
        } else {
            step_selectors.clone()
        })
    }

    pub fn get_design(&self) -> Option<&Design> {
        self.get_design_override().or(self.default_design.as_ref())
    }

    pub fn get_design_override(&self) -> Option<&Design> {
        self.catalogue.find_design(self.selection.design.as_ref()?)
    }

    /// Formats the page title. `entry.title` states the expected result, so a modified scenario
    /// gets a generated title.
    pub fn format_title(&self) -> String {
        if self.source.is_unchecked {
            return "A trace without its spec".to_owned();
        }
        if !self.list_edited_files().is_empty() {
            return format!("What if: {}, edited", self.selection.config);
        }
        if !self.selection.added_fairness.is_empty() {
            return format!("What if: {}, with more fairness", self.selection.config);
        }
        if !self.selection.overrides.is_empty() {
            let ConfigEntries { invariants, properties, .. } = &self.config_entries;
            let names = if invariants.is_empty() { properties } else { invariants };
            let titles = names.iter().map(|name| self.describe_invariant(name).title);
            let prefix = self.get_design().map_or(&self.selection.config, |design| &design.title);
            return format!("{prefix}: “{}”", titles.collect::<Vec<_>>().join("”, “"));
        }
        let Some(design) = self.get_design_override() else {
            return self
                .source
                .tour_script
                .as_ref()
                .map_or(&self.entry.title, |script| &script.title)
                .clone();
        };
        match &self.entry.expected {
            ExpectedResult::Violated { invariant, .. } => {
                format!("{}: “{}”", design.title, self.describe_invariant(invariant).title)
            }
            ExpectedResult::Deadlock { .. } => format!("{}: deadlock", design.title),
            ExpectedResult::Unknown => format!("{}: {}", design.title, self.entry.title),
            ExpectedResult::Holds { .. } => match &self.config_entries.properties[..] {
                [name] => format!("{}: “{}”", design.title, self.describe_invariant(name).title),
                properties => {
                    let count = self.config_entries.invariants.len() + properties.len();
                    let noun = if properties.is_empty() { "invariants" } else { "properties" };
                    format!("{}: {count} {noun}", design.title)
                }
            },
        }
    }

    pub fn describe_invariant(&self, name: &str) -> Invariant {
        self.catalogue.describe_invariant(name, self.get_design())
    }

    /// Returns the config's invariants that `frame` violates.
    pub fn list_violated_invariants(&self, frame: &Frame) -> impl Iterator<Item = Invariant> {
        self.list_violated_names(frame).map(|name| self.describe_invariant(name))
    }

    /// Returns the names of the config's invariants that `frame` violates. Returns no names if
    /// `stale_translation` is set, because `frame` is then a state of the outdated algorithm.
    pub fn list_violated_names(&self, frame: &Frame) -> impl Iterator<Item = &String> {
        let is_violated =
            move |name: &&String| frame.invariants.get(*name) == Some(&InvariantStatus::Violated);
        let is_current = self.model_files.stale_translation.is_none();
        self.config_entries.invariants.iter().filter(move |name| is_current && is_violated(name))
    }

    /// Formats each constant of `config_entries` that no design sets, in config syntax.
    pub fn format_bounds(&self) -> Vec<String> {
        self.format_bounds_for(&self.config_entries)
    }

    pub fn format_bounds_for(&self, config_entries: &ConfigEntries) -> Vec<String> {
        self.select_bounds(config_entries)
            .into_iter()
            .map(|(name, value)| format!("{name} {value}"))
            .collect()
    }

    fn select_bounds<'a>(
        &self,
        config_entries: &'a ConfigEntries,
    ) -> IndexMap<&'a String, &'a String> {
        let is_design_constant = |name: &str| {
            self.catalogue.designs.iter().any(|design| design.constants.contains_key(name))
        };
        config_entries.constants.iter().filter(|(name, _)| !is_design_constant(name)).collect()
    }

    pub(super) fn is_user_file(&self, path: &str) -> bool {
        self.source.files.iter().any(|file| file.name == path)
    }

    /// Clears `rendered_trace.view_error` if a bundled view failed on a user-provided spec. The
    /// user did not request the bundled view, and the automatic view replaces it.
    pub fn discard_bundled_view_error(&self, rendered_trace: &mut RenderedTrace) {
        let is_bundled =
            self.model_files.view.as_ref().is_some_and(|view| !self.is_user_file(&view.name));
        rendered_trace.view_error.take_if(|_| is_bundled && self.source.outline.is_some());
    }
}

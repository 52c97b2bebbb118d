//! The Config panel: the config as a form or as text. The form edits the text, and each edit starts
//! a check.

mod fields;
mod stepper;

use indexmap::IndexSet;
use leptos::prelude::*;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::{Diagnostic, SourceFile};

use crate::components::elements::{
    render_button, render_diagnostic, render_group, render_paragraph, render_reactive,
    render_section, render_toggle,
};
use crate::scenario::LoadedScenario;
use crate::state::{ProjectEditor, ScenarioState, use_project_editor, use_scenario_state};
use crate::widgets::editor::render_editor;

/// By convention, a definition whose name has one of these suffixes is not an invariant.
const NON_INVARIANT_SUFFIXES: [&str; 4] = ["Init", "Next", "Spec", "vars"];

#[derive(Clone, Copy)]
struct ConfigForm {
    scenario_state: ScenarioState,
    project_editor: ProjectEditor,
    /// The parse error of the last edit, if the edit was rejected.
    parse_error: RwSignal<Option<Diagnostic>>,
    /// The config file name, and every property name listed in that file since the form was
    /// mounted, so that a deselected property keeps its checkbox.
    property_names: StoredValue<(String, IndexSet<String>)>,
}

pub fn render_config_panel() -> AnyView {
    let (scenario_state, project_editor) = (use_scenario_state(), use_project_editor());
    let (parse_error, property_names) = Default::default();
    let form = ConfigForm { scenario_state, project_editor, parse_error, property_names };
    let (scenario, is_text_mode) = (scenario_state.loaded_scenario, RwSignal::new(false));
    let file = Memo::new(move |_| form.get_config());
    Effect::watch(move || scenario.track(), move |(), _, _| form.parse_error.set(None), false);
    let content = render_reactive(move || match is_text_mode.get() {
        true => Some(render_editor(file)),
        false => Some(render_reactive(move || form.render_fields(&*scenario.get()?))),
    });
    let revert_button = render_reactive(move || {
        let scenario = scenario.get()?;
        let path = scenario.model_files.config.name.clone();
        scenario.list_edited_files().contains(&path.as_str()).then(|| {
            render_button("button", "Revert", move || project_editor.edit_file(&path, None))
        })
    });
    let render_mode_toggle = move |label, is_text| {
        render_toggle(
            label,
            move || is_text_mode.get() == is_text,
            move || is_text_mode.set(is_text),
        )
    };
    let toggles = [render_mode_toggle("Form", false), render_mode_toggle("Text", true)];
    let actions =
        render_group("actions", [render_group("segmented-control", toggles), revert_button]);
    render_group("panel source", [actions, content])
}

impl ConfigForm {
    fn get_config(self) -> Option<SourceFile> {
        let scenario = self.scenario_state.loaded_scenario.get()?;
        let draft_config =
            self.scenario_state.draft_config.get().filter(|_| scenario.source.is_draft);
        draft_config.or(Some(scenario.model_files.config.clone()))
    }

    /// Applies `update_file` to the config, and sets `parse_error` if the result does not parse. A
    /// valid result starts a check, unless the config is a draft.
    fn update_config(self, update_file: &dyn Fn(&SourceFile) -> Result<SourceFile, Diagnostic>) {
        let Some(scenario) = self.scenario_state.loaded_scenario.get_untracked() else { return };
        let Some(config) = untrack(|| self.get_config()) else { return };
        let result =
            update_file(&config).and_then(|file| ConfigEntries::parse(&file).map(|_| file));
        self.parse_error.set(result.clone().err());
        match result {
            Ok(file) if scenario.source.is_draft => {
                self.scenario_state.draft_config.set(Some(file))
            }
            Ok(file) => self.project_editor.edit_file(&file.name, Some(file.text)),
            Err(_) => {}
        }
    }

    fn submit_draft(self) {
        if let Some(config) = untrack(|| self.get_config()) {
            self.project_editor.edit_file(&config.name, Some(config.text));
        }
    }

    /// Adds `properties` to `self.property_names`, and returns all names recorded for `config`.
    fn record_properties(self, config: &SourceFile, properties: &[String]) -> IndexSet<String> {
        let (config_name, names) = &mut *self.property_names.write_value();
        if std::mem::replace(config_name, config.name.clone()) != config.name {
            names.clear();
        }
        names.extend(properties.iter().cloned());
        names.clone()
    }

    fn render_fields(self, scenario: &LoadedScenario) -> Option<AnyView> {
        let config = self.get_config().filter(|_| !scenario.source.is_unchecked)?;
        let Ok(ConfigEntries { mut constants, invariants, properties, .. }) =
            ConfigEntries::parse(&config)
        else {
            return Some(render_paragraph("legend", "The config does not parse. Mend it as text."));
        };
        let outline = scenario.source.outline.clone().unwrap_or_default();
        for name in &outline.constants {
            constants.entry(name.clone()).or_default();
        }
        let constant_fields = constants.iter().map(|(name, setting)| {
            self.render_constant_field(scenario, name, setting.trim_start_matches("= "))
        });
        let catalogue_invariants = &scenario.catalogue.invariants;
        let definitions = outline.definitions.iter().filter(|name| {
            catalogue_invariants.is_empty()
                && !NON_INVARIANT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        });
        let property_names = self.record_properties(&config, &properties);
        let candidates: IndexSet<&String> = (catalogue_invariants.keys().chain(definitions))
            .filter(|name| !property_names.contains(*name))
            .filter(|name| !scenario.catalogue.properties.contains_key(*name))
            .chain(&invariants)
            .collect();
        let invariant_fields = (candidates.into_iter()).map(|name| {
            self.render_formula_field(scenario, name, &invariants, SourceFile::with_invariants)
        });
        let property_fields = (property_names.iter()).map(|name| {
            self.render_formula_field(scenario, name, &properties, SourceFile::with_properties)
        });
        let submit_button = (scenario.source.is_draft)
            .then(|| render_button("button primary", "Check", move || self.submit_draft()));
        let sections = [
            render_section("Constants", constant_fields.collect()),
            render_reactive(move || Some(render_diagnostic(&self.parse_error.get()?, Vec::new()))),
            render_section("Properties to check", property_fields.collect()),
            render_section("Invariants to check", invariant_fields.collect()),
        ];
        Some(render_group("form", submit_button.into_iter().chain(sections)))
    }
}

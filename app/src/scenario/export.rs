//! Exports the source files and the CLI command that reproduce a `LoadedScenario`.

use explorer_schema::model_files::ModelFiles;
use explorer_schema::site_layout::SiteLayout;
use tla_syntax::paths::get_file_name;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;

use super::file_kind::is_catalogue;
use super::loaded_scenario::LoadedScenario;
use super::terminal::{format_command, format_project_command};

impl LoadedScenario {
    /// Formats the CLI command that checks this scenario. The command uses repository paths if
    /// `matches_catalogue_entry()` is true, and the paths of the downloaded project files
    /// otherwise.
    pub fn format_terminal_command(&self) -> String {
        let (spec, config) = (&self.model_files.spec.name, &self.model_files.config.name);
        if !self.matches_catalogue_entry() {
            let flags = if self.ignores_deadlock() { " -deadlock" } else { "" };
            return format_project_command(spec, config) + flags;
        }
        let locate_file =
            |name| SiteLayout::for_repository().locate_model_file(&self.selection.model, name);
        format_command(&locate_file(spec), &locate_file(config))
    }

    /// Returns the user's non-generated files and the spec, for loading this scenario as a user
    /// project.
    pub fn list_project_files(&self) -> Vec<SourceFile> {
        let ModelFiles { spec, config, .. } = &self.model_files;
        let is_generated = |file: &&SourceFile| {
            (self.source.is_unchecked && file.name == spec.name)
                || ((self.source.is_unchecked || self.source.is_draft) && file.name == config.name)
        };
        let bundled_spec = Some(spec).filter(|spec| !self.is_user_file(&spec.name));
        self.source
            .files
            .iter()
            .filter(|file| !is_generated(file))
            .chain(bundled_spec)
            .cloned()
            .collect()
    }

    /// Embeds the config and each non-bundled source file in `trace.metadata`, so that `trace` can
    /// be imported again.
    pub fn attach_files(&self, trace: &mut Trace) {
        if self.source.is_unchecked {
            return;
        }
        let ModelFiles { spec, config, .. } = &self.model_files;
        let catalogue = self.source.files.iter().find(|file| is_catalogue(&file.name));
        let files = self.model_files.list_files().chain(catalogue);
        let files = files.filter(|file| file.name == config.name || self.is_user_file(&file.name));
        let strip_directory = |file: &SourceFile| SourceFile {
            name: get_file_name(&file.name).into(),
            text: file.text.clone(),
        };
        trace.metadata.diverge.files = files.map(strip_directory).collect();
        trace.metadata.diverge.spec = Some(get_file_name(&spec.name).to_owned());
    }

    /// Returns the title under which this scenario's URL is saved in local storage.
    pub fn get_work_title(&self) -> String {
        match self.is_user_provided() {
            true => self.model_files.spec.name.clone(),
            false => format!("{}, edited", self.selection.config),
        }
    }
}

//! Prompts for the ambiguities in a project that the user must resolve, and applies the selected
//! choice to the payload.

use explorer_schema::share_link::SharePayload;
use tla_syntax::paths::{get_directory, get_file_name};
use tla_syntax::source::{Diagnostic, SourceFile};

use super::merge::get_duplicated_path;
use super::pairing::Pairing;
use super::toolbox::get_original_path;
use super::{Module, Project};

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectPrompt {
    pub text: String,
    /// The selectable choices. Empty if the user must add a file instead.
    pub choices: Vec<PromptChoice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PromptChoice {
    pub label: String,
    /// The config's path without `.cfg`.
    pub config: String,
    /// The spec path to record for `config` in `SharePayload::pairings`, if any.
    spec: Option<String>,
    /// The files to add to the payload, each replacing any existing file with the same path.
    replacements: Vec<SourceFile>,
}

/// The reason that no scenario was loaded.
#[derive(Clone, Debug)]
pub enum LoadError {
    Failed(Diagnostic),
    InputRequired(ProjectPrompt),
}

impl From<Diagnostic> for LoadError {
    fn from(error: Diagnostic) -> LoadError {
        LoadError::Failed(error)
    }
}

impl PromptChoice {
    pub fn apply_to_payload(&self, payload: &mut SharePayload) {
        self.replacements.iter().cloned().for_each(|file| payload.upsert_file(file));
        if let Some(spec) = &self.spec {
            payload.pairings.insert(format!("{}.cfg", self.config), spec.clone());
        }
    }
}

impl Project {
    /// Returns the prompt that the user must resolve before `pairing` is checked, if any.
    pub fn find_prompt(&self, pairing: &Pairing, payload: &SharePayload) -> Option<ProjectPrompt> {
        let config_path = format!("{}.cfg", pairing.config);
        let create_choice = |label: String, spec: Option<&Module>, replacements| PromptChoice {
            label,
            config: pairing.config.clone(),
            spec: spec.map(|spec| spec.path().to_owned()),
            replacements,
        };
        let [spec] = pairing.specs[..] else {
            let create_spec_choice =
                |spec: &&Module| create_choice(spec.path().to_owned(), Some(spec), Vec::new());
            return (!pairing.specs.is_empty()).then(|| ProjectPrompt {
                text: format!("Which spec is {config_path} for?"),
                choices: pairing.specs.iter().map(create_spec_choice).collect(),
            });
        };
        if payload.asks_when_ambiguous && !payload.pairings.contains_key(&config_path) {
            let dependencies =
                spec.outline.dependencies.iter().filter_map(|path| self.find_module(path));
            let modules = [spec].into_iter().chain(dependencies).map(|module| &module.file);
            let files: Vec<&SourceFile> = modules.chain(self.find_config(&config_path)).collect();
            let alternatives =
                find_duplicates(self, &files).or_else(|| find_toolbox_originals(self, &files));
            if let Some((text, options)) = alternatives {
                let choices = options
                    .into_iter()
                    .map(|(label, replacements)| create_choice(label, Some(spec), replacements));
                return Some(ProjectPrompt { text, choices: choices.collect() });
            }
        }
        let file_name = format!("{}.tla", spec.outline.missing_module.as_ref()?);
        let expected_path = format!("{}{file_name}", get_directory(spec.path()));
        let other_copies =
            self.modules.iter().filter(|other| get_file_name(other.path()) == file_name);
        let create_copy_choice = |module: &Module| {
            create_choice(
                format!("Use {}", module.path()),
                None,
                vec![copy_file_to(&module.file, &expected_path)],
            )
        };
        let choices: Vec<PromptChoice> = other_copies.map(create_copy_choice).collect();
        (!choices.is_empty()).then(|| ProjectPrompt {
            text: format!("{} needs {file_name}, which is not in its directory.", spec.path()),
            choices,
        })
    }

    /// Creates the prompt for a project that has configs or views but no spec.
    pub fn create_missing_spec_prompt(&self) -> Option<ProjectPrompt> {
        let files = self.configs.iter().chain(self.modules.iter().map(|module| &module.file));
        let paths: Vec<&str> = files.map(|file| &*file.name).collect();
        (!paths.is_empty()).then(|| ProjectPrompt {
            text: format!("There is no spec for {} yet. Add its .tla file.", paths.join(", ")),
            choices: Vec::new(),
        })
    }
}

/// A prompt's text, and the label and replacement files of each choice.
type Alternatives = (String, Vec<(String, Vec<SourceFile>)>);

/// Returns a prompt text and a choice for each `duplicate-N/` directory of `project` that
/// duplicates a path in `files`.
fn find_duplicates(project: &Project, files: &[&SourceFile]) -> Option<Alternatives> {
    let all_files = project.modules.iter().map(|module| &module.file).chain(&project.configs);
    let find_original = |duplicate_file: &SourceFile| {
        let path = get_duplicated_path(&duplicate_file.name)?;
        files.iter().copied().find(|file| file.name == path)
    };
    let pairs: Vec<(&SourceFile, &SourceFile)> = all_files
        .filter_map(|duplicate_file| Some((find_original(duplicate_file)?, duplicate_file)))
        .collect();
    let (first_file, first_duplicate) = *pairs.first()?;
    let mut options = vec![(describe_difference(first_file, first_duplicate), Vec::new())];
    for (_, duplicate_file) in pairs.iter().filter(|(file, _)| file.name == first_file.name) {
        let directory = get_directory(&duplicate_file.name);
        let sibling_pairs =
            pairs.iter().filter(|(_, other)| get_directory(&other.name) == directory);
        let swapped_files = sibling_pairs.flat_map(|(file, other)| {
            [copy_file_to(other, &file.name), copy_file_to(file, &other.name)]
        });
        options.push((describe_difference(duplicate_file, first_file), swapped_files.collect()));
    }
    let mut names: Vec<&str> = pairs.iter().map(|(file, _)| &*file.name).collect();
    names.dedup();
    let names = names.join(", ");
    Some((
        format!("Different files are named {names}. All are kept. Which is to be checked?"),
        options,
    ))
}

/// Returns the choices between the Toolbox copies in `files` and the original modules in `project`,
/// or `None` if the contents are equal.
fn find_toolbox_originals(project: &Project, files: &[&SourceFile]) -> Option<Alternatives> {
    let find_original = |copied_file: &&SourceFile| {
        let original_file = &project.find_module(&get_original_path(&copied_file.name)?)?.file;
        (!original_file.text.lines().eq(copied_file.text.lines()))
            .then(|| copy_file_to(original_file, &copied_file.name))
    };
    // Skips `files[0]`, the generated MC.tla, which has no original.
    let original_files: Vec<SourceFile> = files[1..].iter().filter_map(find_original).collect();
    let directory = get_directory(&original_files.first()?.name).to_owned();
    let names: Vec<&str> = original_files.iter().map(|file| get_file_name(&file.name)).collect();
    let names = names.join(", ");
    Some((
        format!(
            "The Toolbox's copy of {names} in {directory} differs from yours. Which is to be checked?"
        ),
        vec![
            (format!("My {names}"), original_files),
            ("The Toolbox's copy".to_owned(), Vec::new()),
        ],
    ))
}

fn copy_file_to(file: &SourceFile, path: &str) -> SourceFile {
    SourceFile { name: path.to_owned(), text: file.text.clone() }
}

/// Returns a label for `file` that quotes the first line that differs from `other`.
fn describe_difference(file: &SourceFile, other: &SourceFile) -> String {
    const MAX_QUOTED_CHARACTERS: usize = 60;
    let common_lines = file
        .text
        .lines()
        .zip(other.text.lines())
        .take_while(|(line, other_line)| line == other_line);
    let index = common_lines.count();
    let line = file.text.lines().nth(index).unwrap_or_default().trim();
    let quotation: String = line.chars().take(MAX_QUOTED_CHARACTERS).collect();
    format!("The one with “{quotation}” on line {}", index + 1)
}

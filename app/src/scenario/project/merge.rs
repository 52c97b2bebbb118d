//! Assigns paths to imported files, and determines whether to merge the files into the open
//! project.

use tla_syntax::outline::ConfigOutline;
use tla_syntax::paths::{get_directory, get_file_name, get_stem};
use tla_syntax::source::SourceFile;

use super::pairing::count_mismatches;
use super::toolbox::get_spec_directory;
use super::{Module, Project};

const DUPLICATE_DIRECTORY_PREFIX: &str = "duplicate-";

/// Strips the common root directory of `files`, if there is one, and moves each file whose path
/// collides with a file of different content to `duplicate-N/`.
pub fn assign_paths(files: Vec<SourceFile>) -> Vec<SourceFile> {
    let root = files.first().and_then(|file| file.name.split_once('/'));
    let root = root.map(|(directory, _)| format!("{directory}/")).unwrap_or_default();
    let has_one_root = files.iter().all(|file| file.name.starts_with(&root));
    let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
    let mut assigned_files: Vec<SourceFile> = Vec::new();
    for SourceFile { name, text } in files {
        let name =
            strip_copy_number(&name).filter(|base_name| names.contains(base_name)).unwrap_or(name);
        let path = if has_one_root { &name[root.len()..] } else { &name };
        let alternatives =
            (2..).map(|number| format!("{DUPLICATE_DIRECTORY_PREFIX}{number}/{path}"));
        for name in [path.to_owned()].into_iter().chain(alternatives) {
            match assigned_files.iter().find(|file| file.name == name) {
                Some(existing_file) if existing_file.text.lines().eq(text.lines()) => break,
                Some(_) => {}
                None => {
                    assigned_files.push(SourceFile { name, text });
                    break;
                }
            }
        }
    }
    assigned_files
}

/// Maps `Lock (1).tla` to `Lock.tla`. Chromium adds that suffix to a duplicate dropped file name.
fn strip_copy_number(name: &str) -> Option<String> {
    let (stem, suffix) = name.rsplit_once(" (").filter(|_| !name.contains('/'))?;
    let (number, extension) = suffix.split_once(").")?;
    number.parse::<usize>().ok().map(|_| format!("{stem}.{extension}"))
}

/// Returns `path` without the `duplicate-N/` prefix that [`assign_paths`] adds, or `None` if `path`
/// has no such prefix.
pub fn get_duplicated_path(path: &str) -> Option<&str> {
    let (number, original_path) = path.strip_prefix(DUPLICATE_DIRECTORY_PREFIX)?.split_once('/')?;
    number.parse::<usize>().ok().map(|_| original_path)
}

/// Returns whether the log at `path` is in a `.toolbox` directory, and thus from an earlier check.
pub fn is_toolbox_log(path: &str) -> bool {
    get_spec_directory(path).is_some()
}

/// The currently loaded project.
pub struct OpenProject<'a> {
    pub project: &'a Project,
    /// The currently loaded spec.
    pub spec: Option<&'a Module>,
    /// Whether the user provided the spec. False for a bundled model, with or without edits.
    pub is_user_provided: bool,
}

impl OpenProject<'_> {
    /// Returns whether the individually selected files of `added_project` belong to this project.
    pub fn can_merge(&self, added_project: &Project) -> bool {
        let Some(spec) = self.spec else { return self.is_user_provided };
        let is_missing = |module: &Module| {
            spec.outline.missing_module.as_deref() == Some(get_stem(module.path()))
        };
        let is_known =
            |path: &str| self.is_user_provided && self.find_same_name_path(path).is_some();
        let needs_known_module = |module: &Module| {
            module
                .outline
                .missing_module
                .as_ref()
                .is_some_and(|name| is_known(&format!("{name}.tla")))
        };
        let mut modules =
            added_project.modules.iter().filter(|module| !module.is_view()).peekable();
        if modules.peek().is_some() {
            return modules.any(|module| {
                is_missing(module) || is_known(module.path()) || needs_known_module(module)
            });
        }
        let specs = self.project.list_specs();
        let is_named_after_spec =
            |path: &str| specs.iter().any(|spec| get_stem(path).starts_with(get_stem(spec.path())));
        let accepts_config = |config: &SourceFile| {
            // A `config` that does not parse is merged only into a user-provided project, which
            // then reports the parse error.
            let Some(outline) = ConfigOutline::parse(config) else { return self.is_user_provided };
            let sets_only_constants_of = |spec: &Module| {
                !outline.assigned_names.is_empty()
                    && outline.assigned_names.iter().all(|name| spec.declares_name(name))
            };
            specs.iter().any(|spec| {
                count_mismatches(&outline, spec) == 0
                    || sets_only_constants_of(spec)
                    || (spec.has_error() && self.is_user_provided)
            })
        };
        let accepts_view = |view: &Module| {
            self.is_user_provided || view.has_error() || spec.supports_view(&view.outline)
        };
        let is_related = |path: &str| is_known(path) || is_named_after_spec(path);
        added_project
            .configs
            .iter()
            .all(|config| is_related(&config.name) || accepts_config(config))
            && added_project
                .modules
                .iter()
                .all(|view| is_related(view.path()) || accepts_view(view))
    }

    /// Returns the project path for the imported file `path`: the path of the existing file with
    /// the same name, or else `path` in the directory of `self.spec`.
    pub fn get_target_path(&self, path: &str) -> String {
        let directory = self.spec.map_or("", |spec| get_directory(spec.path()));
        let is_missing = self
            .spec
            .is_some_and(|spec| spec.outline.missing_module.as_deref() == Some(get_stem(path)));
        match self.find_same_name_path(path).filter(|_| !is_missing) {
            _ if get_duplicated_path(path).is_some() => {
                path.replacen('/', &format!("/{directory}"), 1)
            }
            Some(same_name_path) => same_name_path.to_owned(),
            None => format!("{directory}{path}"),
        }
    }

    /// Returns the configs of `self.project` that are named after a spec in `added_project`.
    pub fn list_configs_for(&self, added_project: &Project) -> Vec<SourceFile> {
        let specs = added_project.list_specs();
        let is_for_added_spec = |config: &&SourceFile| {
            self.is_user_provided
                && added_project.find_config(&config.name).is_none()
                && specs.iter().any(|spec| config.name.starts_with(spec.get_default_config()))
        };
        self.project.configs.iter().filter(is_for_added_spec).cloned().collect()
    }

    /// Finds the file with the same base name as `path` in the directory of `self.spec`, or else
    /// the only file with that base name.
    fn find_same_name_path(&self, path: &str) -> Option<&str> {
        let Project { modules, configs } = self.project;
        let paths = modules.iter().map(Module::path).chain(configs.iter().map(|file| &*file.name));
        let same_name_paths: Vec<&str> =
            paths.filter(|other| get_file_name(other) == get_file_name(path)).collect();
        let directory = self.spec.map_or("", |spec| get_directory(spec.path()));
        let sibling_path = same_name_paths.iter().find(|other| get_directory(other) == directory);
        sibling_path.or(same_name_paths.first().filter(|_| same_name_paths.len() == 1)).copied()
    }
}

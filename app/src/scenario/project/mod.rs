//! Defines `Project`: a user's files by relative path, with the declarations of each module.
//! `loader` infers the pairing of the files. `explicit` is for callers that specify each file's
//! role.

mod builder;
pub mod explicit;
pub mod loader;
pub mod merge;
pub mod pairing;
pub mod prompt;
mod remote;
mod requests;
#[cfg(test)]
mod tests;
mod toolbox;

use tla_syntax::outline::ModuleOutline;
use tla_syntax::paths::{get_directory, get_file_name};
use tla_syntax::source::SourceFile;

use crate::scenario::file_kind::{is_config, is_module};

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub modules: Vec<Module>,
    pub configs: Vec<SourceFile>,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub file: SourceFile,
    pub outline: ModuleOutline,
}

impl Project {
    /// Creates a project from `files`. `outlines` must have one entry for each module in `files`,
    /// in order.
    pub fn new(files: &[SourceFile], outlines: Vec<ModuleOutline>) -> Project {
        let modules = files.iter().filter(|file| is_module(&file.name)).cloned().zip(outlines);
        Project {
            modules: modules.map(|(file, outline)| Module { file, outline }).collect(),
            configs: files.iter().filter(|file| is_config(&file.name)).cloned().collect(),
        }
    }

    pub fn find_module(&self, path: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.path() == path)
    }

    pub fn find_config(&self, path: &str) -> Option<&SourceFile> {
        self.configs.iter().find(|config| config.name == path)
    }

    /// Returns the modules that can be checked. A module without variables is included only if a
    /// config has the same stem, or if no module has variables.
    pub fn list_specs(&self) -> Vec<&Module> {
        let list_candidates = || self.modules.iter().filter(|module| !module.is_view());
        let is_spec = |module: &&Module| {
            !module.outline.variables.is_empty()
                || module.has_error()
                || self.find_config(&format!("{}.cfg", module.get_default_config())).is_some()
        };
        let specs: Vec<&Module> = list_candidates().filter(is_spec).collect();
        if specs.is_empty() { list_candidates().collect() } else { specs }
    }

    /// Returns whether no other non-view module extends or instantiates `module`.
    pub fn is_root(&self, module: &Module) -> bool {
        let mut other_modules = self.modules.iter().filter(|other| !other.is_view());
        !other_modules.any(|other| other.outline.dependencies.contains(&module.file.name))
    }

    /// Returns the paths of the dependencies of `spec` and `view`, deduplicated by file name.
    pub fn list_dependencies(&self, spec: Option<&Module>, view: Option<&Module>) -> Vec<String> {
        let mut paths: Vec<&str> = Vec::new();
        paths.extend(
            spec.iter()
                .chain(&view)
                .flat_map(|root| &root.outline.dependencies)
                .map(|path| &**path),
        );
        // A view in another directory may extend a module in the spec's directory.
        if view.is_some_and(Module::has_error) {
            let directory = spec.map_or("", |spec| get_directory(spec.path()));
            let all_paths = self.modules.iter().map(Module::path);
            paths.extend(all_paths.filter(|path| get_directory(path) == directory));
        }
        let mut file_names: Vec<&str> =
            spec.iter().chain(&view).map(|root| get_file_name(root.path())).collect();
        paths.retain(|path| {
            let is_new = !file_names.contains(&get_file_name(path));
            file_names.push(get_file_name(path));
            is_new && self.find_module(path).is_some()
        });
        paths.into_iter().map(str::to_owned).collect()
    }
}

impl Module {
    pub fn path(&self) -> &str {
        &self.file.name
    }

    /// Returns the path, without `.cfg`, of the config that the CLI reads for this module by
    /// default.
    pub fn get_default_config(&self) -> &str {
        self.path().strip_suffix(".tla").unwrap_or(self.path())
    }

    pub fn has_error(&self) -> bool {
        self.outline.error.is_some()
    }

    /// Returns whether the module depends on `Views.tla`. If the module has an error, tests the
    /// file name and the `EXTENDS` line instead.
    pub fn is_view(&self) -> bool {
        let extends_views = |line: &str| {
            line.trim_start().starts_with("EXTENDS")
                && split_words(line).any(|word| word == "Views")
        };
        self.outline.dependencies.iter().any(|path| get_file_name(path) == "Views.tla")
            || (self.has_error()
                && (self.path().ends_with("View.tla") || self.file.text.lines().any(extends_views)))
    }

    /// Returns whether `name` is in `outline.scope_names`. A module with an error has no scope, so
    /// `file.text` is searched instead.
    pub fn declares_name(&self, name: &str) -> bool {
        match self.has_error() {
            true => split_words(&self.file.text).any(|word| word == name),
            false => self.outline.scope_names.iter().any(|declared_name| declared_name == name),
        }
    }

    /// Returns whether the module declares exactly `variables`, in any order.
    pub fn has_variables(&self, variables: &[String]) -> bool {
        (self.has_error() || self.outline.variables.len() == variables.len())
            && variables.iter().all(|name| match self.has_error() {
                true => self.declares_name(name),
                false => self.outline.variables.contains(name),
            })
    }

    /// Returns whether the module declares every variable and constant of `view`.
    pub fn supports_view(&self, view: &ModuleOutline) -> bool {
        view.variables.iter().chain(&view.constants).all(|name| self.declares_name(name))
    }
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}

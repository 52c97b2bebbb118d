//! The file system [`Host`]: finds specs, configs and modules in TLC's lookup order.
//!
//! | Spec path | Search path |
//! |---|---|
//! | Relative | The current directory, then the spec's directory |
//! | Absolute | The spec's directory |

mod java_override;

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use checker_core::Host;
use tla_syntax::source::SourceFile;

use self::java_override::find_class;

/// The path and contents of a file that `FileHost` has read.
#[derive(Clone)]
pub struct InputFile {
    pub path: PathBuf,
    pub file: SourceFile,
}

pub struct FileHost {
    spec_path: PathBuf,
    search_path: Vec<PathBuf>,
    input_files: RefCell<Vec<InputFile>>,
}

impl FileHost {
    /// Creates the host for the spec at `spec_argument`, which may omit `.tla`.
    pub fn for_spec(spec_argument: &Path) -> FileHost {
        let spec_directory = spec_argument.parent().unwrap_or(Path::new("")).to_owned();
        let current_directory = spec_argument.is_relative().then(PathBuf::new);
        let mut search_path = Vec::from_iter(current_directory.into_iter().chain([spec_directory]));
        search_path.dedup();
        let spec_path = resolve_input_path(spec_argument, "tla", &[PathBuf::new()]);
        FileHost { spec_path, search_path, input_files: RefCell::default() }
    }

    /// Creates a host whose search path contains only `directory`.
    pub fn for_directory(directory: &Path) -> FileHost {
        let search_path = vec![directory.to_owned()];
        FileHost { spec_path: PathBuf::new(), search_path, input_files: RefCell::default() }
    }

    pub fn get_spec_path(&self) -> &Path {
        &self.spec_path
    }

    /// Resolves `config_argument`, which may omit `.cfg`, to a path. If `config_argument` is
    /// `None`, returns `spec_path` with the extension `.cfg`.
    pub fn locate_config(&self, config_argument: Option<&Path>) -> PathBuf {
        let Some(argument) = config_argument else { return self.spec_path.with_extension("cfg") };
        // Search the current directory last, even where TLC would report a missing file.
        let directories = [self.search_path.as_slice(), &[PathBuf::new()]].concat();
        resolve_input_path(argument, "cfg", &directories)
    }

    /// Reads the file at `path` and records the file in `input_files`.
    pub fn read_input(&self, path: &Path) -> Result<SourceFile, String> {
        let file = read_file(path)?;
        let mut input_files = self.input_files.borrow_mut();
        if input_files.iter().all(|input| input.path != path) {
            input_files.push(InputFile { path: path.to_owned(), file: file.clone() });
        }
        Ok(file)
    }

    /// Returns the input files in read order.
    pub fn get_input_files(&self) -> Vec<InputFile> {
        self.input_files.borrow().clone()
    }
}

impl Host for FileHost {
    fn read_module(&self, module_name: &str) -> Result<SourceFile, String> {
        let file_name = PathBuf::from(format!("{module_name}.tla"));
        let path = find_file(&file_name, &self.search_path).unwrap_or_else(|| {
            self.search_path
                .last()
                .map_or(file_name.clone(), |directory| directory.join(&file_name))
        });
        self.read_input(&path)
    }

    fn find_java_override(&self, module_name: &str, is_built_in: bool) -> Option<String> {
        let class_path = self.get_environment_variable("CLASSPATH").unwrap_or_default();
        find_class(&self.search_path, &class_path, module_name, is_built_in)
    }

    fn get_environment_variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn get_random_seed(&self) -> u64 {
        RandomState::new().hash_one(())
    }
}

/// Reads the file at `path` as UTF-8, or as UTF-16 if the file has a UTF-16 byte order mark.
/// Invalid bytes become U+FFFD, which the lexer accepts only in comments and strings.
pub fn read_file(path: &Path) -> Result<SourceFile, String> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| format!("{name}: {error}"))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(SourceFile { name, text: text.into_owned() })
}

/// Searches `directories` for `argument`, with `extension` appended if missing, as TLC does. Falls
/// back to a file named exactly `argument`.
fn resolve_input_path(argument: &Path, extension: &str, directories: &[PathBuf]) -> PathBuf {
    let path_with_extension = match argument.extension() {
        Some(actual) if actual == extension => argument.to_owned(),
        _ => argument.with_added_extension(extension),
    };
    find_file(&path_with_extension, directories)
        .or_else(|| find_file(argument, directories))
        .unwrap_or(path_with_extension)
}

fn find_file(path: &Path, directories: &[PathBuf]) -> Option<PathBuf> {
    let mut candidates = directories.iter().map(|directory| directory.join(path));
    candidates.find(|candidate| candidate.exists() && !candidate.is_dir())
}

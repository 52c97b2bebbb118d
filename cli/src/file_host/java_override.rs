//! Finds the Java classes that TLC would load to override a module's definitions.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

/// The package prefixes to search. TLC searches the default package first. The two `tlc2` packages
/// contain the overrides of the standard modules, the Community Modules and, by convention, user
/// libraries.
const PACKAGE_PREFIXES: [&str; 3] = ["", "tlc2/module/", "tlc2/overrides/"];

/// Returns the location of the class for `module_name`. Searches the directories of `search_path`,
/// the jars in those directories, and the entries of `class_path`. If `is_built_in` is true,
/// searches only the default package, because Diverge implements the overrides that TLC includes.
pub fn find_class(
    search_path: &[PathBuf],
    class_path: &str,
    module_name: &str,
    is_built_in: bool,
) -> Option<String> {
    let prefixes = &PACKAGE_PREFIXES[..if is_built_in { 1 } else { PACKAGE_PREFIXES.len() }];
    let class_files: Vec<String> =
        prefixes.iter().map(|prefix| format!("{prefix}{module_name}.class")).collect();
    let mut locations = search_path.to_vec();
    locations.extend(search_path.iter().flat_map(|directory| list_jars(directory)));
    for entry in std::env::split_paths(class_path).filter(|_| !class_path.is_empty()) {
        match entry.parent() {
            Some(directory) if entry.ends_with("*") => locations.extend(list_jars(directory)),
            _ => locations.push(entry),
        }
    }
    locations.iter().find_map(|location| match location.is_file() {
        true => find_in_jar(location, &class_files),
        false => find_in_directory(location, &class_files),
    })
}

fn list_jars(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(directory)).into_iter().flatten().flatten();
    let mut jars: Vec<PathBuf> = entries
        .map(|entry| directory.join(entry.file_name()))
        .filter(|path| path.extension().is_some_and(|name| name.eq_ignore_ascii_case("jar")))
        .collect();
    jars.sort();
    jars
}

fn find_in_directory(directory: &Path, class_files: &[String]) -> Option<String> {
    let mut paths = class_files.iter().map(|class_file| directory.join(class_file));
    paths.find(|path| path.is_file()).map(|path| path.display().to_string())
}

/// Searches `jar` for one of `class_files`. Returns `None` if `jar` is unreadable, since Java skips
/// such a jar.
fn find_in_jar(jar: &Path, class_files: &[String]) -> Option<String> {
    let archive = ZipArchive::new(BufReader::new(fs::File::open(jar).ok()?)).ok()?;
    let class_file = class_files.iter().find(|name| archive.index_for_name(name).is_some())?;
    Some(format!("{class_file} in {}", jar.display()))
}

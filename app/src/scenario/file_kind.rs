//! Classifies files by path.

use explorer_schema::catalogue::Catalogue;
use tla_syntax::paths::get_file_name;

pub fn is_module(path: &str) -> bool {
    path.ends_with(".tla")
}

pub fn is_config(path: &str) -> bool {
    path.ends_with(".cfg")
}

pub fn is_catalogue(path: &str) -> bool {
    get_file_name(path) == Catalogue::FILE_NAME
}

/// Returns whether `path` is a Java override. A project stores only the path of such a file, so
/// that the check can report the override as unsupported.
pub fn is_override(path: &str) -> bool {
    path.ends_with(".class")
}

pub fn is_source(path: &str) -> bool {
    is_module(path) || is_config(path) || is_catalogue(path) || is_override(path)
}

/// Returns whether `path` has a trace extension. A directory import reads only such files as
/// traces.
pub fn is_trace(path: &str) -> bool {
    [".log", ".out", ".itf.json"].iter().any(|extension| path.ends_with(extension))
}

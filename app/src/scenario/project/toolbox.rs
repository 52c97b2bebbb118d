//! Path functions for the TLA+ Toolbox's layout: `Spec.toolbox/Model_1/` contains `MC.tla`,
//! `MC.cfg`, and a copy of each module from the model's last check.

use tla_syntax::paths::{get_directory, get_file_name};

/// Returns the parent of the `.toolbox` directory in `path`, which contains the original modules.
pub fn get_spec_directory(path: &str) -> Option<&str> {
    path.find(".toolbox/").map(|index| get_directory(&path[..index]))
}

/// Returns the path of the original module if `path` is a copy inside a `.toolbox` directory.
pub fn get_original_path(path: &str) -> Option<String> {
    get_spec_directory(path).map(|directory| format!("{directory}{}", get_file_name(path)))
}

/// Returns whether `path` is a generated Toolbox snapshot or TLC trace spec (`_TTrace_`).
pub fn is_generated_snapshot(path: &str) -> bool {
    path.contains("_SnapShot_") || path.contains("_TTrace_")
}

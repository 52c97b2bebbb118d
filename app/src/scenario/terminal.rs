//! Formats `diverge check` shell commands.

use tla_syntax::paths::{get_directory, get_file_name, get_relative_path};

/// Formats the check command for `spec_path` and `config_path`, both relative to the working
/// directory.
pub fn format_command(spec_path: &str, config_path: &str) -> String {
    format!(
        "diverge check -workers auto -config {} {}",
        quote_shell_argument(config_path),
        quote_shell_argument(spec_path)
    )
}

/// Formats the check command to run from the project root. The command changes to the directory of
/// `spec_path`, because the working directory is searched first and may contain another module with
/// the same name.
pub fn format_project_command(spec_path: &str, config_path: &str) -> String {
    let command =
        format_command(get_file_name(spec_path), &get_relative_path(spec_path, config_path));
    match get_directory(spec_path).trim_end_matches('/') {
        "" => command,
        directory => format!("cd {} && {command}", quote_shell_argument(directory)),
    }
}

/// Quotes `path` for a POSIX shell if it contains special characters.
fn quote_shell_argument(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let is_plain = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    match path.chars().all(is_plain) {
        true => path,
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}

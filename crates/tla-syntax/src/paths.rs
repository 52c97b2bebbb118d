//! Functions on project-relative file paths. The separator is always `/`.

/// Returns the directory of `path` with a trailing slash, or an empty string if `path` is in the
/// project root.
pub fn get_directory(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |index| index + 1)]
}

pub fn get_file_name(path: &str) -> &str {
    &path[get_directory(path).len()..]
}

/// Returns the file name of `path` without the extension.
pub fn get_stem(path: &str) -> &str {
    let file_name = get_file_name(path);
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

/// Returns the number of directory components in `path`.
pub fn get_depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Returns the deepest directory that contains `first_path` and `second_path`, with a trailing
/// slash.
pub fn get_common_directory<'a>(first_path: &'a str, second_path: &str) -> &'a str {
    let mut directory = get_directory(first_path);
    while !second_path.starts_with(directory) {
        directory = get_directory(&directory[..directory.len() - 1]);
    }
    directory
}

/// Returns the path of `target` relative to the directory of `origin`.
pub fn get_relative_path(origin: &str, target: &str) -> String {
    let common_length = get_common_directory(origin, target).len();
    "../".repeat(get_depth(&origin[common_length..])) + &target[common_length..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_path_compares_whole_directory_names() {
        assert_eq!(get_relative_path("specs/A.tla", "specs2/A.cfg"), "../specs2/A.cfg");
        assert_eq!(get_relative_path("a/b/A.tla", "a/b/A.cfg"), "A.cfg");
        assert_eq!(get_relative_path("A.tla", "é/A.cfg"), "é/A.cfg");
        assert_eq!(get_stem("Lock.toolbox/Model_1/MC.tla"), "MC");
    }
}

//! Converts the browser's `File` objects, and pasted text, to source files.

use std::collections::HashSet;

use gloo::file::futures::read_as_text;
use tla_syntax::paths::get_depth;
use tla_syntax::source::{Diagnostic, SourceFile};
use wasm_bindgen::{JsCast, JsValue};

use crate::platform::worker_client::create_error;
use crate::scenario::file_kind::{is_override, is_source, is_trace};

const MAX_FILE_BYTES: f64 = (128 << 20) as f64;
/// Above this file count, only the files with a source or trace extension are read.
const MAX_UNFILTERED_FILES: usize = 4;
const MAX_INSPECTED_WORDS: usize = 10_000;

/// Reads `browser_files`, sorted by directory depth and path. A Java override gets an empty `text`.
pub async fn read_browser_files(
    browser_files: js_sys::Array,
) -> Result<Vec<SourceFile>, Diagnostic> {
    let pair_with_path = |file: JsValue| (get_path(&file), file.unchecked_into());
    let mut entries: Vec<(String, web_sys::File)> =
        browser_files.iter().map(pair_with_path).collect();
    let is_filtered = entries.len() > MAX_UNFILTERED_FILES;
    entries.retain(|(path, _)| {
        let is_hidden = path.contains("/.");
        !is_hidden && (!is_filtered || is_source(path) || is_trace(path))
    });
    entries.sort_by_key(|(path, _)| (get_depth(path), path.clone()));
    let paths: HashSet<String> = entries.iter().map(|(path, _)| path.clone()).collect();
    let mut files = Vec::new();
    for (name, file) in entries {
        if is_override(&name) {
            let is_relevant = !is_filtered || paths.contains(&name.replace(".class", ".tla"));
            files.extend(is_relevant.then(|| SourceFile { name, text: String::new() }));
            continue;
        }
        if file.size() > MAX_FILE_BYTES {
            return Err(create_error(&format!("{name} is over the limit of 128 MiB.")));
        }
        let text = read_as_text(&gloo::file::File::from(file))
            .await
            .map_err(|error| create_error(&format!("Could not read {name}: {error}.")))?;
        files.push(SourceFile { name, text });
    }
    Ok(files)
}

/// Returns the relative path of `file` if a directory was imported, and otherwise the file name.
fn get_path(file: &JsValue) -> String {
    let get_property = |name: &str| js_sys::Reflect::get(file, &name.into()).ok()?.as_string();
    let mut paths =
        ["projectPath", "webkitRelativePath", "name"].into_iter().filter_map(get_property);
    paths.find(|path| !path.is_empty()).unwrap_or_default()
}

/// Creates a `SourceFile` from `text`, named by the detected content type: module, config or trace.
pub fn create_pasted_file(text: String) -> SourceFile {
    let words: Vec<&str> = text
        .split(|character: char| character.is_whitespace() || character == '-')
        .filter(|word| !word.is_empty())
        .take(MAX_INSPECTED_WORDS)
        .collect();
    let module_header = words.windows(2).find(|pair| pair[0] == "MODULE" && text.contains("===="));
    let is_config = words.iter().any(|word| matches!(*word, "SPECIFICATION" | "NEXT"))
        && !text.contains("State 1");
    let name = match module_header {
        Some(header) => format!("{}.tla", header[1]),
        None if is_config => "Pasted.cfg".to_owned(),
        None => "The pasted text".to_owned(),
    };
    SourceFile { name, text }
}

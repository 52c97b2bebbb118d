//! Fetches a project's files and module dependencies by URL.

use explorer_schema::share_link::SharePayload;
use tla_syntax::paths::{get_common_directory, get_directory, get_file_name};
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;

use super::Project;
use super::requests::outline_project;
use crate::platform::site_client::{fetch_text, fetch_texts};
use crate::platform::worker_client::WorkerClient;
use crate::scenario::file_kind::{is_module, is_source};

const MAX_FETCHED_MODULES: usize = 50;

/// Fetches the files at `urls` and their module dependencies into `payload`. A file that is already
/// in `payload` is a user edit, and is not overwritten.
pub async fn fetch_project(
    payload: &mut SharePayload,
    urls: &[String],
    worker: &WorkerClient,
    import_trace: impl AsyncFn(SourceFile) -> Result<Trace, Diagnostic>,
) -> Result<Project, Diagnostic> {
    let paths = assign_url_paths(urls);
    let texts = fetch_texts(urls).await.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut fetched_trace = None;
    for (name, text) in paths.iter().cloned().zip(texts) {
        if is_source(&name) && payload.find_file(&name).is_none() {
            payload.files.push(SourceFile { name, text });
        } else if !is_source(&name) && payload.trace.is_none() && fetched_trace.is_none() {
            fetched_trace = Some(import_trace(SourceFile { name, text }).await?);
        }
    }
    if let Some(trace) = fetched_trace {
        payload.import_trace(trace);
    }
    let module_urls: Vec<(&str, &String)> = urls
        .iter()
        .map(|url| strip_query(url))
        .zip(&paths)
        .filter(|(_, path)| is_module(path))
        .collect();
    let mut project = outline_project(&payload.files, worker).await?;
    let mut attempted_urls = Vec::new();
    while attempted_urls.len() < MAX_FETCHED_MODULES {
        // Dependencies are resolved in the module's directory, as on a file system.
        let mut candidates = project.modules.iter().flat_map(|module| {
            let directory = get_directory(module.path());
            let siblings =
                module_urls.iter().filter(move |(_, path)| get_directory(path) == directory);
            siblings.filter_map(move |(url, _)| {
                let file_name = format!("{}.tla", module.outline.missing_module.as_ref()?);
                Some((
                    format!("{}{file_name}", get_directory(url)),
                    format!("{directory}{file_name}"),
                ))
            })
        });
        let Some((url, name)) = candidates.find(|(url, _)| !attempted_urls.contains(url)) else {
            break;
        };
        if let Ok(text) = fetch_text(&url).await {
            payload.files.push(SourceFile { name, text });
            project = outline_project(&payload.files, worker).await?;
        }
        attempted_urls.push(url);
    }
    Ok(project)
}

/// Returns the project path of each of `urls`: the file name, or the path relative to the common
/// directory of `urls` if two source files have the same name.
pub fn assign_url_paths(urls: &[String]) -> Vec<String> {
    let locations: Vec<&str> = urls.iter().map(|url| strip_query(url)).collect();
    let has_collision = locations.iter().any(|left_url| {
        let has_same_name = |right_url: &&str| get_file_name(left_url) == get_file_name(right_url);
        is_source(left_url)
            && locations.iter().filter(|right_url| *right_url != left_url).any(has_same_name)
    });
    let root = locations.iter().copied().reduce(get_common_directory).unwrap_or_default();
    let get_path = |location: &&str| match has_collision {
        true => location[root.len()..].replace("://", "/"),
        false => get_file_name(location).to_owned(),
    };
    locations.iter().map(get_path).collect()
}

fn strip_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

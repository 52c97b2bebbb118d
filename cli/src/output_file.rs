//! Writes output files. Rejects paths that would overwrite an input or another output, and removes
//! stale and partial outputs.

use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use checker_core::dot::DOT_HEADER;
use same_file::{Handle, is_same_file};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The file extensions that an output must not have, because such a file may be the input of
/// another check.
const SOURCE_EXTENSIONS: [&str; 4] = ["tla", "cfg", "class", "jar"];
/// The maximum number of symlinks to follow, as on Linux. The limit also terminates symlink cycles.
const MAX_SYMLINK_COUNT: usize = 40;

/// The path of the file that `write_file` is currently writing, if any.
static PARTIAL_FILE: Mutex<Option<PathBuf>> = Mutex::new(None);

/// An output path and the command-line flag that specified the path.
#[derive(Clone, Copy)]
pub struct OutputPath<'a> {
    pub flag: &'static str,
    pub path: &'a Path,
}

/// Fails if writing `outputs` would overwrite one of `inputs`, any source file, a redirected
/// standard stream or another output. Compares file identities, so links and `..` are detected.
pub fn validate_paths(outputs: &[OutputPath], inputs: &[PathBuf]) -> Result<(), String> {
    for (index, &OutputPath { flag, path }) in outputs.iter().enumerate() {
        // Writing to a device or a pipe overwrites no file content.
        if path.exists() && !path.is_file() {
            continue;
        }
        let target = resolve_links(path);
        let is_target = |other: &Path| match is_same_file(path, other) {
            Ok(is_same) => is_same,
            Err(_) => target == resolve_links(other),
        };
        let conflict = if let Some(input) = inputs.iter().find(|input| is_target(input)) {
            format!("the input file {}", input.display())
        } else if has_source_extension(path) || has_source_extension(&target) {
            "a source file: its extension is that of a spec, a config or a Java override".to_owned()
        } else if let Some(other) = outputs[..index].iter().find(|other| is_target(other.path)) {
            format!("the output of {}", other.flag)
        } else if is_standard_stream(path) {
            "the file that standard output or standard error is redirected to".to_owned()
        } else {
            continue;
        };
        return Err(format!("{flag} {} would overwrite {conflict}.", path.display()));
    }
    Ok(())
}

/// Returns whether standard output or standard error is redirected to the regular file at `path`.
pub fn is_standard_stream(path: &Path) -> bool {
    path.is_file()
        && Handle::from_path(path).is_ok_and(|file| {
            [Handle::stdout(), Handle::stderr()].iter().flatten().any(|stream| *stream == file)
        })
}

fn has_source_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.iter().any(|source| extension.eq_ignore_ascii_case(source))
}

/// Resolves the symlinks in `path`. Unlike `canonicalize`, accepts a missing file or a dangling
/// link.
fn resolve_links(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_SYMLINK_COUNT {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent().map(Path::canonicalize), path.file_name()) {
        (Some(Ok(directory)), Some(file_name)) => directory.join(file_name),
        _ => path,
    }
}

/// Creates the file at `path` and calls `write_content` with a buffered writer. Removes the file if
/// a write fails.
pub fn write_file(
    path: &Path,
    write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), String> {
    let result = fs::File::create(path).and_then(|file| {
        *lock_partial_file() = Some(resolve_links(path));
        let mut writer = BufWriter::new(file);
        write_content(&mut writer)?;
        writer.flush()?;
        *lock_partial_file() = None;
        Ok(())
    });
    remove_partial_file();
    result.map_err(|error| format!("Cannot write {}: {error}", path.display()))
}

/// Removes the incomplete output file recorded in `PARTIAL_FILE`, if any.
pub fn remove_partial_file() {
    if let Some(path) = lock_partial_file().take().filter(|path| path.is_file()) {
        fs::remove_file(path).ok();
    }
}

fn lock_partial_file() -> MutexGuard<'static, Option<PathBuf>> {
    PARTIAL_FILE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the file at `path` if the file contains a generated counterexample or state graph.
pub fn remove_stale_output(path: &Path) -> Result<(), String> {
    if !path.is_file() || !(is_generated_graph(path) || is_generated_trace(path)) {
        return Ok(());
    }
    fs::remove_file(resolve_links(path))
        .map_err(|error| format!("Cannot remove the stale output {}: {error}", path.display()))
}

fn is_generated_graph(path: &Path) -> bool {
    let mut header = [0; DOT_HEADER.len()];
    let result = fs::File::open(path).and_then(|mut file| file.read_exact(&mut header));
    result.is_ok() && header == DOT_HEADER.as_bytes()
}

/// The JSON keys that identify a generated trace file. Deserialization skips the `IgnoredAny`
/// values without storing them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TraceFileKeys {
    #[serde(rename = "#meta")]
    metadata: Option<ItfMetadata>,
    #[serde(rename = "counterexample")]
    counterexample: Option<TlcCounterexample>,
    #[serde(rename = "vars")]
    _variables: IgnoredAny,
    #[serde(rename = "states")]
    states: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ItfMetadata {
    #[serde(rename = "diverge")]
    diverge: DivergeMetadata,
}

#[derive(Deserialize)]
struct DivergeMetadata {
    #[serde(rename = "checker")]
    checker_name: Option<String>,
    /// Present in the traces that `verify -write` records.
    #[serde(rename = "frames")]
    frames: Option<IgnoredAny>,
    #[serde(rename = "notes")]
    notes: Option<IgnoredAny>,
    #[serde(rename = "files")]
    files: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct TlcCounterexample {
    #[serde(rename = "state")]
    _states: IgnoredAny,
    #[serde(rename = "action")]
    _actions: IgnoredAny,
}

/// Returns whether the file at `path` is a trace that a check generated. Returns `false` for
/// another program's ITF, and for a trace with notes or source files, which are user data.
fn is_generated_trace(path: &Path) -> bool {
    let Ok(file) = fs::File::open(path) else { return false };
    match serde_json::from_reader(BufReader::new(file)) {
        Ok(TraceFileKeys { metadata: Some(ItfMetadata { diverge }), states: Some(_), .. }) => {
            let is_from_check = diverge.checker_name.as_deref() == Some("Diverge");
            (is_from_check || diverge.frames.is_some()) && diverge.notes.or(diverge.files).is_none()
        }
        Ok(keys) => keys.counterexample.is_some(),
        Err(_) => false,
    }
}

//! Helpers that the test modules share: model files, checks, and explorers with an active trace.

use std::path::Path;

use checker_core::model::Model;
use checker_core::{Check, CheckOptions, CheckResult};
use explorer::Explorer;
use explorer::model_host::load_checkable_model;
use explorer_schema::catalogue::Catalogue;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::site_layout::SiteLayout;
use explorer_schema::trace::{RenderedTrace, TraceSource};
use tla_syntax::source::SourceFile;

pub const REPOSITORY_ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../");

pub fn create_file(name: &str, text: &str) -> SourceFile {
    SourceFile { name: name.into(), text: text.into() }
}

/// Reads the file at `path`, relative to the repository root. The result's `name` omits the
/// directory.
pub fn read_repository_file(path: &str) -> SourceFile {
    let path = Path::new(REPOSITORY_ROOT).join(path);
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    create_file(&path.file_name().unwrap().to_string_lossy(), &text)
}

fn read_model_file(model: &str, file_name: &str) -> SourceFile {
    read_repository_file(&SiteLayout::for_repository().locate_model_file(model, file_name))
}

pub fn read_catalogue(model: &str) -> Catalogue {
    Catalogue::parse(&read_model_file(model, Catalogue::FILE_NAME).text).unwrap()
}

/// Reads the files of the scenario `config` of the bundled `model`.
pub fn read_model_files(model: &str, config: &str) -> ModelFiles {
    let catalogue = read_catalogue(model);
    let file_names = catalogue.list_file_names(catalogue.find_scenario(config).unwrap());
    let files = file_names.iter().map(|file_name| read_model_file(model, file_name));
    catalogue.assemble_model_files(files.collect()).unwrap()
}

/// Replaces the first occurrence of `old_text` in `file` with `new_text`. Panics if `file` does not
/// contain `old_text`.
pub fn replace_text(file: &mut SourceFile, old_text: &str, new_text: &str) {
    assert!(file.text.contains(old_text), "{} does not contain {old_text}", file.name);
    file.text = file.text.replacen(old_text, new_text, 1);
}

/// Creates the files of a module `T` with the definitions in `body` and no view.
pub fn create_model_files(body: &str, config: &str) -> ModelFiles {
    let text =
        format!("---- MODULE T ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n{body}\n====");
    ModelFiles::new(create_file("T.tla", &text), create_file("T.cfg", config))
}

/// Checks `model` with `options`, and zeroes `memory_bytes`, the only field of the result that may
/// depend on `options`.
pub fn run_check(model: &Model, options: CheckOptions) -> CheckResult {
    let mut result = Check::new(model, options).run_to_completion();
    result.statistics.memory_bytes = 0;
    result
}

/// Checks `model_files` with the default options.
pub fn check_model_files(model_files: &ModelFiles) -> CheckResult {
    run_check(&load_checkable_model(model_files).unwrap(), CheckOptions::default())
}

pub fn find_counterexample(model_files: &ModelFiles) -> TraceSource {
    TraceSource::Trace(check_model_files(model_files).trace.to_itf().into())
}

/// Renders `source` in a new explorer for `model_files`.
pub fn render_trace(model_files: &ModelFiles, source: &TraceSource) -> RenderedTrace {
    Explorer::open(model_files).unwrap().render_trace(source, None).unwrap()
}

/// Opens the scenario `config` of the bundled `model`, with its counterexample as the active trace.
pub fn open_counterexample(model: &str, config: &str) -> (Explorer, TraceSource, RenderedTrace) {
    let model_files = read_model_files(model, config);
    let mut explorer = Explorer::open(&model_files).unwrap();
    let source = find_counterexample(&model_files);
    let rendered_trace = explorer.render_trace(&source, None).unwrap().require_complete().unwrap();
    (explorer, source, rendered_trace)
}

/// Opens the 12-state `homies` counterexample, in which the accept and remove operations race.
pub fn open_homies_race() -> (Explorer, TraceSource, RenderedTrace) {
    open_counterexample("homies", "Baseline_QuiescentMutual_NoCrash")
}

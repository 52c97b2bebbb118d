//! Helpers that build, load and check the models under test.

use std::path::Path;

use checker_core::model::Model;
use checker_core::replay::validate_trace;
use checker_core::search::STACK_BYTES;
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions, CheckResult, MemoryHost};
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::Verdict;
use trace_format::itf::Trace;
use trace_format::readers::import_traces;

pub const DATA_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");
const MODELS_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../public/models");

/// The input files of one check.
pub struct SpecFiles {
    pub spec: SourceFile,
    pub config: SourceFile,
    /// The modules that `spec` may extend or instantiate.
    pub modules: Vec<SourceFile>,
}

impl SpecFiles {
    pub fn new(spec: SourceFile, config: SourceFile) -> SpecFiles {
        SpecFiles { spec, config, modules: Vec::new() }
    }

    /// Wraps `body` in a module `T` that extends the standard modules. `body` starts at line 3.
    pub fn from_body(body: &str, config: &str) -> SpecFiles {
        let text = format!(
            "---- MODULE T ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n{body}\n===="
        );
        SpecFiles::new(create_file("T.tla", &text), create_file("T.cfg", config))
    }

    /// Reads the bundled config `config_name` of `model_id`. The part of `config_name` before the
    /// first underscore must be the name of the spec.
    pub fn read_bundled(model_id: &str, config_name: &str) -> SpecFiles {
        let directory = format!("{MODELS_DIRECTORY}/{model_id}");
        let (spec_name, _) = config_name.split_once('_').unwrap();
        SpecFiles::new(
            read_file(&directory, &format!("{spec_name}.tla")),
            read_file(&directory, &format!("{config_name}.cfg")),
        )
    }

    pub fn load(&self) -> Result<Model, Diagnostic> {
        Model::load(&self.spec, &self.config, &MemoryHost { modules: &self.modules })
    }
}

pub fn create_file(name: &str, text: &str) -> SourceFile {
    SourceFile { name: name.into(), text: text.into() }
}

pub fn read_file(directory: &str, name: &str) -> SourceFile {
    let path = Path::new(directory).join(name);
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    create_file(name, &text)
}

/// Loads a model from the module body `body` and the config text `config`.
pub fn load_spec(body: &str, config: &str) -> Result<Model, Diagnostic> {
    SpecFiles::from_body(body, config).load()
}

/// Checks `model` to completion. Sets `statistics.memory_bytes` to 0 in the result, because no
/// other field may depend on `options`.
pub fn run_check(model: &Model, options: CheckOptions) -> CheckResult {
    let mut result = Check::new(model, options).run_to_completion();
    result.statistics.memory_bytes = 0;
    result
}

/// Checks `model` with the cache disabled, enabled, verified and limited to 200 bytes, and with
/// three workers. Asserts that all results are equal and that the counterexample replays, and
/// returns the result.
pub fn check_in_all_modes(model: &Model) -> CheckResult {
    let default_options = CheckOptions::default();
    let expected = run_check(model, CheckOptions { cache_mode: CacheMode::Off, ..default_options });
    for options in [
        default_options,
        CheckOptions { cache_mode: CacheMode::Verify, ..default_options },
        CheckOptions { cache_bytes: 200, ..default_options },
        CheckOptions { worker_count: 3, ..default_options },
    ] {
        assert_eq!(run_check(model, options), expected, "{options:?}");
    }
    if !expected.trace.states.is_empty() && !matches!(expected.verdict, Verdict::Failed(_)) {
        assert_round_trips_and_replays(&expected.trace.to_itf(), model);
    }
    expected
}

fn assert_round_trips_and_replays(trace: &Trace, model: &Model) {
    let saved_file = create_file("saved.itf.json", &serde_json::to_string(trace).unwrap());
    let imported_trace = import_traces(&saved_file).unwrap().traces.remove(0);
    assert_eq!(imported_trace.states, trace.states);
    assert_eq!(validate_trace(&imported_trace, model), Ok(()));
}

/// Runs `test` on a thread with the stack size of a search worker.
pub fn run_on_large_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

//! `diverge verify`: compares each scenario of a model directory with its catalogue entry.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use checker_core::model::Model;
use checker_core::{Check, CheckResult, Host};
use explorer::Explorer;
use explorer::model_host::MemoryHost;
use explorer::verification::{get_loop_start_number, is_expected_result, verify_tour_step};
use explorer_schema::catalogue::{Catalogue, ExpectedResult, Scenario};
use explorer_schema::model_files::ModelFiles;
use explorer_schema::tour::Tour;
use explorer_schema::trace::TraceSource;
use indicatif::HumanCount;
use tla_syntax::source::SourceFile;
use trace_format::Verdict;
use trace_format::itf::{ReportedVerdict, Trace};
use trace_format::writers::ITF_REPLAY_MEMORY_FACTOR;

use super::search::{SearchArguments, run_with_progress};
use crate::console::{print_error, print_line, write_json_line};
use crate::exit_code::{NO_VERDICT, OTHER_ERROR, SUCCESS, VERIFICATION_FAILED};
use crate::file_host::{FileHost, read_file};
use crate::output_file::{OutputPath, remove_stale_output, validate_paths, write_file};
use crate::report::text::{describe_stop, warn_about_stale_translation};
use crate::summary::StopReason;
use crate::watchdog::{Watchdog, is_interrupted};

type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// A directory with a catalogue.json
    #[arg(value_name = "DIRECTORY")]
    model_directory: PathBuf,
    /// Check only the scenarios with these configs
    #[arg(value_name = "CONFIGS")]
    config_names: Vec<String>,
    /// Skip the scenarios that the catalogue expects to have more states than this
    #[arg(long = "max-states", value_name = "N")]
    max_state_count: Option<u64>,
    /// Require each counterexample to equal the one recorded in this directory
    #[arg(id = "traces", long = "traces", value_name = "DIR")]
    trace_directory: Option<PathBuf>,
    /// Record the counterexamples in the -traces directory instead
    #[arg(long = "write", requires = "traces")]
    write_traces: bool,
    #[command(flatten)]
    search: SearchArguments,
}

struct Verifier<'a> {
    arguments: &'a VerifyArguments,
    catalogue: Catalogue,
}

/// Reads modules from a scenario's files, and searches the model directory for Java overrides.
struct ScenarioHost<'a> {
    memory_host: MemoryHost<'a>,
    file_host: FileHost,
}

impl Host for ScenarioHost<'_> {
    fn read_module(&self, module_name: &str) -> Result<SourceFile, String> {
        self.memory_host.read_module(module_name)
    }

    fn find_java_override(&self, module_name: &str, is_built_in: bool) -> Option<String> {
        self.file_host.find_java_override(module_name, is_built_in)
    }

    fn get_environment_variable(&self, name: &str) -> Option<String> {
        self.memory_host.get_environment_variable(name)
    }

    fn get_random_seed(&self) -> u64 {
        self.memory_host.get_random_seed()
    }
}

pub fn run_command(arguments: &VerifyArguments) -> u8 {
    let memory_budget = arguments.search.create_options().memory_budget;
    let result = Watchdog::start(memory_budget, report_stop).and_then(|_watchdog| {
        Ok(Verifier { arguments, catalogue: read_catalogue(arguments)? }.verify_catalogue())
    });
    match result {
        Ok(Some(exit_code)) => exit_code,
        Ok(None) => report_stop(StopReason::Interrupted),
        Err(message) => {
            print_error(message);
            OTHER_ERROR
        }
    }
}

fn report_stop(reason: StopReason) -> u8 {
    print_error(format_args!("No verdict: the verification {}.", describe_stop(reason)));
    NO_VERDICT
}

fn read_catalogue(arguments: &VerifyArguments) -> Result<Catalogue, String> {
    let file = read_file(&arguments.model_directory.join(Catalogue::FILE_NAME));
    let catalogue = Catalogue::parse(&file.map_err(|error| format!("Cannot read {error}"))?.text)?;
    match arguments.config_names.iter().find(|name| catalogue.find_scenario(name).is_none()) {
        Some(name) => Err(format!("The catalogue has no scenario {name}.")),
        None => Ok(catalogue),
    }
}

impl Verifier<'_> {
    /// Verifies the scenarios that `self.arguments` selects, and the tour if `config_names` is
    /// empty. Returns the exit code, or `None` if the user interrupts with Ctrl-C.
    fn verify_catalogue(&self) -> Option<u8> {
        let VerifyArguments { config_names, max_state_count, .. } = self.arguments;
        let (mut passed_count, mut failed_count, mut skipped_count) = (0, 0, 0);
        let mut report_result = |name: &str, result: Result<String>| match result {
            Ok(description) => {
                print_line(format_args!("ok      {name}: {description}"));
                passed_count += 1;
            }
            Err(error) => {
                print_line(format_args!("FAILED  {name}: {error}"));
                failed_count += 1;
            }
        };
        for scenario in &self.catalogue.scenarios {
            let name = &scenario.config;
            if !config_names.is_empty() && !config_names.contains(name) {
                continue;
            }
            if let Some((count, max_count)) =
                scenario.expected.distinct_state_count().zip(*max_state_count)
                && count > max_count
            {
                print_line(format_args!("skipped {name}: {} states", HumanCount(count)));
                skipped_count += 1;
                continue;
            }
            let start_time = Instant::now();
            let result = self.verify_scenario(scenario);
            if is_interrupted() {
                return None;
            }
            let seconds = start_time.elapsed().as_secs_f64();
            report_result(name, result.map(|actual| format!("{actual} ({seconds:.2}s)")));
        }
        if let Some(file_name) = self.catalogue.tour.as_ref().filter(|_| config_names.is_empty()) {
            report_result(file_name, self.verify_tour(file_name));
        }
        print_line(format_args!(
            "{passed_count} passed, {failed_count} failed, {skipped_count} skipped"
        ));
        Some(if failed_count > 0 { VERIFICATION_FAILED } else { SUCCESS })
    }

    /// Reads the files of `scenario` from `model_directory`, and returns them with the loaded
    /// model.
    fn load_scenario(&self, scenario: &Scenario) -> Result<(ModelFiles, Model)> {
        let directory = &self.arguments.model_directory;
        let read_model_file = |name: String| {
            read_file(&directory.join(&name)).map(|file| SourceFile { name, ..file })
        };
        let files = self.catalogue.list_file_names(scenario).into_iter().map(read_model_file);
        let model_files = self.catalogue.assemble_model_files(files.collect::<Result<_, _>>()?);
        let model_files = model_files.ok_or("the catalogue names too few files")?;
        let spec_path = directory.join(&self.catalogue.spec);
        let file_host = FileHost::for_directory(spec_path.parent().unwrap_or(directory));
        let host =
            ScenarioHost { memory_host: MemoryHost { modules: &model_files.modules }, file_host };
        let model = Model::load(&model_files.spec, &model_files.config, &host)?;
        Ok((model_files, model))
    }

    fn verify_tour(&self, file_name: &str) -> Result<String> {
        let tour = Tour::parse(&read_file(&self.arguments.model_directory.join(file_name))?.text)?;
        let mut load_model_files = |config: &str| {
            let scenario = self.catalogue.find_scenario(config);
            let scenario = scenario.ok_or_else(|| format!("there is no scenario {config}"))?;
            self.load_scenario(scenario)
                .map(|(model_files, _)| model_files)
                .map_err(|error| error.to_string())
        };
        for step in &tour.steps {
            let result = verify_tour_step(&tour, step, &mut load_model_files);
            result.map_err(|error| format!("“{}”: {error}", step.title))?;
        }
        Ok(format!("{} stops", tour.steps.len()))
    }

    /// Checks `scenario` against `scenario.expected`, and renders a trace to test the view. Returns
    /// a description of the check result.
    fn verify_scenario(&self, scenario: &Scenario) -> Result<String> {
        let (model_files, model) = self.load_scenario(scenario)?;
        if let Some(name) = self.catalogue.find_undeclared_name(&model_files) {
            return Err(format!("the catalogue names {name}, which the spec does not").into());
        }
        model_files.list_files().for_each(|file| drop(warn_about_stale_translation(file)));
        let options = self.arguments.search.create_options();
        let check_result = run_with_progress(&mut Check::new(&model, options), |_| {});
        let check_result = check_result.ok_or("interrupted")?;
        let actual = describe_result(&check_result);
        if !is_expected_result(&scenario.expected, &check_result) {
            let expected = describe_expected(&scenario.expected);
            return Err(format!("expected: {expected}; found: {actual}").into());
        }
        check_result.trace.check_itf_size(options.memory_budget / ITF_REPLAY_MEMORY_FACTOR)?;
        let trace = if check_result.trace.states.is_empty() {
            let example = TraceSource::Example(self.catalogue.example.clone());
            Explorer::open(&model_files)?.render_trace(&example, None)?.require_complete()?;
            None
        } else {
            Some(render_counterexample(&model_files, &check_result)?)
        };
        if let Some(directory) = &self.arguments.trace_directory {
            let path = directory.join(format!("{}.itf.json", scenario.config));
            match trace {
                _ if self.arguments.write_traces => self.record_trace(&path, trace.as_ref())?,
                Some(trace) => compare_with_recorded_trace(&path, trace)?,
                None => {}
            }
        }
        Ok(actual)
    }

    /// Writes `trace` to `path`. If `trace` is `None`, removes the previously recorded file.
    fn record_trace(&self, path: &Path, trace: Option<&Trace>) -> Result<()> {
        let Self { arguments, catalogue } = self;
        let input_paths: Vec<PathBuf> = (catalogue.scenarios.iter())
            .flat_map(|scenario| catalogue.list_file_names(scenario))
            .chain(catalogue.tour.clone())
            .chain([Catalogue::FILE_NAME.to_owned()])
            .map(|name| arguments.model_directory.join(name))
            .collect();
        validate_paths(&[OutputPath { flag: "-write", path }], &input_paths)?;
        let Some(trace) = trace else { return Ok(remove_stale_output(path)?) };
        if let Some(directory) = path.parent() {
            fs::create_dir_all(directory)
                .map_err(|error| format!("Cannot create {}: {error}", directory.display()))?;
        }
        Ok(write_file(path, |writer| write_json_line(writer, trace))?)
    }
}

/// Returns the counterexample of `check_result` as an ITF trace, whose metadata contains the
/// verdict and the frames that the view of `model_files` renders.
fn render_counterexample(model_files: &ModelFiles, check_result: &CheckResult) -> Result<Trace> {
    let mut trace = check_result.to_itf();
    let trace_source = TraceSource::Trace(trace.clone().into());
    let rendered_trace =
        Explorer::open(model_files)?.render_trace(&trace_source, None)?.require_complete()?;
    let metadata = &mut trace.metadata.diverge;
    // A recorded trace omits `verdict` for an invariant: `violates` without `verdict` implies one.
    metadata.verdict.take_if(|verdict| *verdict == ReportedVerdict::Invariant);
    metadata.checker = None;
    rendered_trace.store_in_trace(&mut trace);
    Ok(trace)
}

/// Fails unless the file at `path` contains `trace`, with or without the optional `modelValues`.
fn compare_with_recorded_trace(path: &Path, mut trace: Trace) -> Result<()> {
    let recorded_text = read_file(path)?.text;
    let json_with_model_values = serde_json::to_string(&trace)?;
    trace.metadata.diverge.model_values = None;
    if [json_with_model_values, serde_json::to_string(&trace)?]
        .iter()
        .any(|text| text == recorded_text.trim_end())
    {
        return Ok(());
    }
    Err(format!("{} is out of date. Record it again with -write.", path.display()).into())
}

fn describe_result(result: &CheckResult) -> String {
    let CheckResult { verdict, statistics, trace, liveness, .. } = result;
    match verdict {
        Verdict::Holds if !liveness.vacuous_properties.is_empty() => {
            Vec::from_iter(liveness.describe_vacuity()).join(" ")
        }
        Verdict::Holds => describe_pass(
            statistics.distinct_count,
            Some(statistics.generated_count),
            Some(statistics.depth),
        ),
        Verdict::Violated(name)
        | Verdict::PropertyViolated(name)
        | Verdict::LivenessViolated(name) => {
            describe_violation(name, trace.states.len(), get_loop_start_number(result))
        }
        Verdict::NoInitialState => "no initial state, so nothing was checked".to_owned(),
        Verdict::Deadlock => describe_deadlock(trace.states.len()),
        Verdict::Failed(error) => format!("an error: {error}"),
        Verdict::OutOfMemory => "no verdict within the memory budget".to_owned(),
    }
}

fn describe_expected(expected: &ExpectedResult) -> String {
    match expected {
        ExpectedResult::Holds { distinct_count, generated_count, depth } => {
            describe_pass(*distinct_count, *generated_count, *depth)
        }
        ExpectedResult::Violated { invariant, trace_states, loop_start } => {
            describe_violation(invariant, *trace_states, *loop_start)
        }
        ExpectedResult::Deadlock { trace_states } => describe_deadlock(*trace_states),
        ExpectedResult::Unknown => "nothing".to_owned(),
    }
}

fn describe_pass(distinct_count: u64, generated_count: Option<u64>, depth: Option<u32>) -> String {
    let generated_text = generated_count.map(|count| format!(", {} generated", HumanCount(count)));
    let depth = depth.map(|depth| format!(", depth {depth}"));
    let (generated_text, depth) = (generated_text.unwrap_or_default(), depth.unwrap_or_default());
    format!("holds, {} states{generated_text}{depth}", HumanCount(distinct_count))
}

/// Describes a violation of `name` by a trace of `state_count` states. `loop_start` is the 1-based
/// number of the first state of the loop, if the trace is a lasso.
fn describe_violation(name: &str, state_count: usize, loop_start: Option<usize>) -> String {
    let suffix = match loop_start {
        None => String::new(),
        Some(state_number) if state_number == state_count => ", then stuttering".to_owned(),
        Some(state_number) => format!(", then back to state {state_number}"),
    };
    format!("{name} is violated in {state_count} states{suffix}")
}

fn describe_deadlock(state_count: usize) -> String {
    format!("deadlock in {state_count} states")
}

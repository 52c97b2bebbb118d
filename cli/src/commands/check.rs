//! `diverge check`: loads a model, searches or simulates it, and reports the result.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use checker_core::dot::DotExporter;
use checker_core::model::Model;
use checker_core::{Check, CheckOptions, CheckResult, ViolationPolicy};
use trace_format::Verdict;

use super::search::{SearchArguments, print_spec_output, run_with_progress};
use super::simulate;
use super::simulate::SimulationArguments;
use crate::console::{print_error, print_line, reserve_stdout_for_json};
use crate::exit_code::{NO_VERDICT, OTHER_ERROR, from_diagnostic};
use crate::file_host::{FileHost, InputFile};
use crate::progress::clear_bar;
use crate::report::artifacts::ArtifactArguments;
use crate::report::json::print_report;
use crate::report::text::{
    describe_stop, print_conclusion, print_failure, warn_about_stale_translation,
};
use crate::summary::{CheckSummary, StopReason};
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct CheckArguments {
    /// The spec. Its config and modules are found in TLC's lookup order
    #[arg(value_name = "SPEC")]
    spec_path: PathBuf,
    /// The config [default: the spec's name, with .cfg]
    #[arg(long = "config", value_name = "FILE")]
    config_path: Option<PathBuf>,
    /// Do NOT check for deadlock, as in TLC
    #[arg(long = "deadlock")]
    ignore_deadlock: bool,
    /// Continue after a violation, and print each one
    #[arg(id = "continue", long = "continue")]
    continue_after_violation: bool,
    /// List only the variables that each step changes
    #[arg(long = "difftrace")]
    list_changes_only: bool,
    /// Skip the config's liveness properties
    #[arg(long = "safety-only")]
    is_safety_only: bool,
    /// Print the result as JSON, and the report on standard error
    #[arg(long = "json")]
    print_json: bool,
    #[command(flatten)]
    artifacts: ArtifactArguments,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    simulation: SimulationArguments,
}

/// An error that prevents the check from starting.
struct StartupError {
    message: String,
    exit_code: u8,
}

impl From<String> for StartupError {
    fn from(message: String) -> StartupError {
        StartupError { message, exit_code: OTHER_ERROR }
    }
}

/// The data that the watchdog reports if it aborts the check.
#[derive(Default)]
struct Snapshot {
    summary: CheckSummary,
    input_files: Vec<InputFile>,
    has_search_ended: bool,
}

struct CheckCommand<'a> {
    arguments: &'a CheckArguments,
    options: CheckOptions,
    summary: CheckSummary,
    snapshot: Arc<Mutex<Snapshot>>,
}

pub fn run_command(arguments: &CheckArguments) -> u8 {
    if arguments.print_json {
        reserve_stdout_for_json();
    }
    let options = CheckOptions {
        checks_deadlock: !arguments.ignore_deadlock,
        violation_policy: match arguments.continue_after_violation {
            true => ViolationPolicy::ReportAll,
            false => ViolationPolicy::Stop,
        },
        counts_steps: true,
        is_safety_only: arguments.is_safety_only,
        ..arguments.search.create_options()
    };
    let (summary, snapshot) = Default::default();
    let mut command = CheckCommand { arguments, options, summary, snapshot };
    if let Err(StartupError { message, exit_code }) = command.run_all_phases() {
        print_error(&message);
        command.summary.record_error(message, exit_code);
    }
    finish_report(&command.summary, arguments.print_json, options.memory_budget)
}

/// Prints `summary` as JSON if `print_json` is true, and returns the process exit code.
fn finish_report(summary: &CheckSummary, print_json: bool, memory_budget: u64) -> u8 {
    if print_json { print_report(summary, memory_budget) } else { summary.exit_code }
}

fn lock_snapshot(snapshot: &Mutex<Snapshot>) -> MutexGuard<'_, Snapshot> {
    snapshot.lock().unwrap_or_else(PoisonError::into_inner)
}

impl CheckCommand<'_> {
    fn run_all_phases(&mut self) -> Result<(), StartupError> {
        let (start_time, arguments) = (Instant::now(), self.arguments);
        let _watchdog = self.start_watchdog()?;
        let host = FileHost::for_spec(&arguments.spec_path);
        let model = self.load_model(&host)?;
        let graph_style = arguments.artifacts.parse_graph_style()?;
        let graph_exporter =
            graph_style.map(|style| DotExporter::new(&model, style, self.options.memory_budget));
        let graph_exporter =
            graph_exporter.transpose().map_err(|diagnostic| diagnostic.to_string())?;

        let input_files = host.get_input_files();
        lock_snapshot(&self.snapshot).input_files.clone_from(&input_files);
        self.summary.simulation = arguments.simulation.create_summary(&host);
        let liveness_names = model.liveness_property_names();
        if arguments.is_safety_only {
            self.summary.unchecked_properties = liveness_names.to_vec();
        } else if self.summary.simulation.is_some() && !liveness_names.is_empty() {
            return Err(StartupError::from(format!(
                "A simulation does not check liveness, and the config asks for it: {}. \
                 --safety-only simulates the rest.",
                liveness_names.join(", ")
            )));
        }
        self.update_snapshot();
        print_spec_output(model.printed_lines());
        match self.summary.simulation {
            Some(_) => self.run_simulation(&model),
            None => self.run_search(&model),
        }
        self.update_snapshot();
        lock_snapshot(&self.snapshot).has_search_ended = true;
        print_conclusion(&self.summary);

        let memory_budget = self.options.memory_budget;
        arguments.artifacts.write_counterexample(&input_files, memory_budget, &mut self.summary);
        if let Some(graph_exporter) = graph_exporter {
            self.update_snapshot();
            arguments.artifacts.write_graph(graph_exporter, &mut self.summary);
        }
        print_line(format_args!("Finished in {:.2}s", start_time.elapsed().as_secs_f64()));
        Ok(())
    }

    fn start_watchdog(&self) -> Result<Watchdog, String> {
        let (snapshot, artifacts) = (self.snapshot.clone(), self.arguments.artifacts.clone());
        let (print_json, memory_budget) = (self.arguments.print_json, self.options.memory_budget);
        Watchdog::start(memory_budget, move |reason| {
            let Snapshot { summary, input_files, has_search_ended } =
                &mut *lock_snapshot(&snapshot);
            if *has_search_ended {
                let message = format!("Writing the outputs {}.", describe_stop(reason));
                print_error(&message);
                summary.record_error(message, NO_VERDICT);
            } else {
                summary.record_stop(reason);
                print_conclusion(summary);
                artifacts.write_counterexample(input_files, memory_budget, summary);
            }
            finish_report(summary, print_json, memory_budget)
        })
    }

    fn update_snapshot(&self) {
        lock_snapshot(&self.snapshot).summary.clone_from(&self.summary);
    }

    fn load_model(&mut self, host: &FileHost) -> Result<Model, StartupError> {
        let CheckArguments { artifacts, config_path, .. } = self.arguments;
        let paths = [host.get_spec_path().to_owned(), host.locate_config(config_path.as_deref())];
        artifacts.validate_paths(&paths)?;
        artifacts.remove_stale_outputs()?;
        let read_input =
            |path| host.read_input(path).map_err(|error| format!("Cannot read {error}"));
        let (spec, config) = (read_input(&paths[0])?, read_input(&paths[1])?);
        let mut output = Vec::new();
        let result = Model::load_with_output(&spec, &config, host, &mut output);
        let input_files = host.get_input_files();
        self.summary.stale_translations = input_files
            .iter()
            .filter_map(|input| warn_about_stale_translation(&input.file))
            .collect();
        let model = result.map_err(|error| {
            print_spec_output(&output);
            StartupError { message: error.to_string(), exit_code: from_diagnostic(&error) }
        })?;
        // The module paths are known only after loading.
        let input_paths = input_files.into_iter().map(|input| input.path);
        artifacts.validate_paths(&Vec::from_iter(input_paths))?;
        Ok(model)
    }

    fn run_search(&mut self, model: &Model) {
        let mut check = Check::new(model, self.options);
        let check_result = run_with_progress(&mut check, |check| {
            self.summary.statistics = check.get_statistics();
            check
                .take_violations()
                .into_iter()
                .for_each(|violation| self.report_failure(violation));
            self.update_snapshot();
        });
        self.summary.record_step_counts(check.count_steps_per_action());
        let Some(check_result) = check_result else {
            return self.summary.record_stop(StopReason::Interrupted);
        };
        self.summary.liveness = check_result.liveness.clone();
        match check_result.verdict {
            Verdict::OutOfMemory => self.summary.record_stop(StopReason::MemoryBudget),
            Verdict::Holds => self.summary.is_complete = true,
            Verdict::NoInitialState => {
                self.summary.is_complete = true;
                self.summary.has_no_initial_state = true;
            }
            // With `-continue`, the result of a complete search repeats the first violation, which
            // has already been reported.
            Verdict::Violated(_) | Verdict::PropertyViolated(_) if check.is_complete() => {
                self.summary.is_complete = true;
            }
            _ => self.report_failure(check_result),
        }
    }

    fn run_simulation(&mut self, model: &Model) {
        let Self { arguments, options, summary, snapshot } = self;
        let failure =
            simulate::run_simulation(model, &arguments.simulation, *options, summary, |summary| {
                lock_snapshot(snapshot).summary.clone_from(summary);
            });
        failure.into_iter().for_each(|check_result| self.report_failure(check_result));
    }

    /// Records `check_result` in the summary and the snapshot, and then prints the failure. This
    /// order preserves the verdict if the watchdog aborts while a long trace is printed.
    fn report_failure(&mut self, check_result: CheckResult) {
        let check_result = Arc::new(check_result);
        self.summary.record_failure(&check_result);
        self.update_snapshot();
        clear_bar();
        print_failure(&check_result, self.arguments.list_changes_only);
    }
}

//! The flags and the main loop of `diverge check -simulate`.

use checker_core::model::Model;
use checker_core::simulate::{Simulation, SimulationOptions};
use checker_core::{CheckOptions, CheckResult, Host};
use trace_format::Verdict;

use super::search::print_spec_output;
use crate::progress::{clear_bar, show_simulation};
use crate::summary::{CheckSummary, SimulationSummary, StopReason};
use crate::watchdog::is_interrupted;

#[derive(clap::Args)]
#[group(skip)]
pub struct SimulationArguments {
    /// Generate N random traces instead of searching, or continue until Ctrl-C. This proves nothing
    #[arg(long = "simulate", value_name = "num=N", num_args = 0..=1, require_equals = true,
        default_missing_value = "", value_parser = parse_trace_count,
        conflicts_with_all = ["continue", "dump"])]
    max_trace_count: Option<u64>,
    /// The maximum number of steps in a random trace
    #[arg(long = "depth", value_name = "N", default_value = "100")]
    max_depth: usize,
    /// The same seed gives the same random traces [default: random]
    #[arg(long = "seed", value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
}

impl SimulationArguments {
    /// Returns the initial simulation summary, or `None` if `-simulate` is absent.
    pub fn create_summary(&self, host: &dyn Host) -> Option<SimulationSummary> {
        self.max_trace_count?;
        let seed = self.seed.unwrap_or_else(|| host.get_random_seed() as i64);
        Some(SimulationSummary { trace_count: 0, max_depth: self.max_depth, seed })
    }
}

fn parse_trace_count(setting: &str) -> Result<u64, String> {
    match setting.strip_prefix("num=").and_then(|count| count.parse().ok()) {
        Some(count @ 1..) => Ok(count),
        _ if setting.is_empty() => Ok(u64::MAX),
        _ => Err("expected num=N, with N at least 1".to_owned()),
    }
}

/// Generates random traces of `model` until a trace fails or a limit is reached, and returns the
/// failure, if any. Updates `summary` and calls `on_trace_end(summary)` after each trace.
pub fn run_simulation(
    model: &Model,
    arguments: &SimulationArguments,
    options: CheckOptions,
    summary: &mut CheckSummary,
    mut on_trace_end: impl FnMut(&CheckSummary),
) -> Option<CheckResult> {
    let mut simulation_summary = summary.simulation?;
    let simulation_options = SimulationOptions {
        max_depth: simulation_summary.max_depth,
        seed: simulation_summary.seed as u64,
        checks_deadlock: options.checks_deadlock,
    };
    let mut simulation = Simulation::new(model, simulation_options, options.memory_budget);
    let failure = loop {
        let check_result = simulation.advance();
        print_spec_output(&simulation.take_printed_lines());
        summary.statistics = simulation.get_statistics();
        if simulation.trace_count() > simulation_summary.trace_count {
            simulation_summary.trace_count = simulation.trace_count();
            summary.simulation = Some(simulation_summary);
            on_trace_end(summary);
            show_simulation(simulation_summary.trace_count);
        }
        let stop_reason = match check_result {
            Some(CheckResult { verdict: Verdict::OutOfMemory, .. }) => StopReason::MemoryBudget,
            Some(failure) => break Some(failure),
            None if Some(simulation_summary.trace_count) == arguments.max_trace_count => {
                break None;
            }
            None if simulation.lacks_initial_states() => break None,
            None if is_interrupted() => StopReason::Interrupted,
            None => continue,
        };
        summary.record_stop(stop_reason);
        break None;
    };
    clear_bar();
    summary.record_step_counts(simulation.count_steps_per_action());
    failure
}

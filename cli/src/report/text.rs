//! The text report, which uses the message formats of TLC for compatibility with TLC log parsers.

use checker_core::CheckResult;
use tla_syntax::pluscal::find_stale_translation;
use tla_syntax::source::SourceFile;
use trace_format::{SearchStatistics, Verdict};

use crate::console::{print_error, print_line, print_warning};
use crate::summary::{CheckSummary, SimulationSummary, StopReason};

/// Prints a warning if the PlusCal translation in `module` is stale. As in TLC, the translation is
/// still checked. Returns the warning.
pub fn warn_about_stale_translation(module: &SourceFile) -> Option<String> {
    let warning = find_stale_translation(module)?.diagnostic.to_string();
    print_warning(&warning);
    Some(warning)
}

/// Prints the violation, deadlock or evaluation error in `verdict`, followed by `trace`. If
/// `changes_only` is true, intermediate states list only changed variables.
pub fn print_failure(
    CheckResult { verdict, trace, liveness, .. }: &CheckResult,
    changes_only: bool,
) {
    if let Verdict::LivenessViolated(_) = verdict {
        print_error(format_args!(
            "{}\n",
            describe_temporal_violation(&liveness.violated_properties)
        ));
        let listing = trace.format_listing(changes_only);
        return print_error(format_args!(
            "The following behavior constitutes a counter-example:\n\n{listing}"
        ));
    }
    let is_initial_state = trace.states.len() == 1;
    let violation = match verdict {
        Verdict::Violated(name) => Some(("Invariant", name)),
        Verdict::PropertyViolated(name) if is_initial_state => Some(("Property", name)),
        Verdict::PropertyViolated(name) => Some(("Action property", name)),
        _ => None,
    };
    match (violation, verdict) {
        (Some((kind, name)), _) if is_initial_state => {
            let state = trace.format_state(0);
            return print_error(format_args!(
                "{kind} {name} is violated by the initial state:\n{state}"
            ));
        }
        (Some((kind, name)), _) => print_error(format_args!("{kind} {name} is violated.")),
        (None, Verdict::Deadlock) => print_error("Deadlock reached."),
        (None, Verdict::Failed(diagnostic)) => print_error(diagnostic),
        (None, _) => return,
    }
    if !trace.states.is_empty() {
        let listing = trace.format_listing(changes_only);
        print_error(format_args!("The behavior up to this point is:\n{listing}"));
    }
}

fn describe_temporal_violation(names: &[String]) -> String {
    match names {
        [first_name, last_name] => {
            format!("Temporal properties {first_name} and {last_name} were violated.")
        }
        [other_names @ .., last_name] if !other_names.is_empty() => {
            format!(
                "Temporal properties {}, and {last_name} were violated.",
                other_names.join(", ")
            )
        }
        _ => format!("Temporal property {} was violated.", names.concat()),
    }
}

/// Prints the termination status, the statistics and the action coverage in `summary`.
pub fn print_conclusion(summary: &CheckSummary) {
    match (summary.simulation, summary.stop_reason) {
        (Some(simulation), _) => print_simulation_end(summary, simulation),
        (None, Some(reason)) => print_stopped_search(summary, reason),
        (None, None) => print_search_end(summary),
    }
    print_coverage(summary);
}

/// Returns the verb phrase for `reason` that follows "The search" or "The simulation" in a message.
pub fn describe_stop(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Interrupted => "was interrupted",
        StopReason::MemoryBudget => "reached its memory budget",
    }
}

fn print_search_end(summary: &CheckSummary) {
    if summary.first_failure.is_none() {
        print_line("Model checking completed. No error has been found.");
    } else if summary.is_complete {
        let counts =
            summary.violation_counts.iter().map(|(name, count)| format!("{name} ({count})"));
        let counts = Vec::from_iter(counts).join(", ");
        print_line(format_args!("The search is complete. Violations: {counts}."));
    }
    if summary.has_no_initial_state {
        print_line(
            "Warning: There is no initial state, so nothing was checked. \
             No state satisfies the initial predicate and the constraints.",
        );
    }
    summary.liveness.describe_vacuity().for_each(print_warning);
    summary.liveness.describe_reduction().into_iter().for_each(print_line);
    print_state_counts(&summary.statistics);
    let depth = summary.statistics.depth;
    print_line(format_args!("The depth of the complete state graph search is {depth}."));
}

fn print_stopped_search(summary: &CheckSummary, reason: StopReason) {
    let predicate = describe_stop(reason);
    if summary.first_failure.is_some() {
        print_error(format_args!("The search {predicate}, so there may be more violations."));
    } else {
        print_error(format_args!("No verdict: the search {predicate}."));
        let checked_scope = match summary.statistics.completed_depth {
            0 => "It stopped before all initial states were checked.".to_owned(),
            depth => format!("No invariant fails in runs of up to {depth} states."),
        };
        let hint = match reason {
            StopReason::Interrupted => "-workers auto",
            StopReason::MemoryBudget => "a larger -memory",
        };
        print_line(format_args!("{checked_scope} Try smaller constants, or {hint}."));
    }
    // `generated_count` is 0 after an abort during loading or initial state generation, when the
    // state counts are unknown.
    if summary.statistics.generated_count > 0 {
        print_state_counts(&summary.statistics);
    }
}

fn print_simulation_end(summary: &CheckSummary, simulation: SimulationSummary) {
    let SimulationSummary { trace_count, max_depth, seed } = simulation;
    if let Some(reason) = summary.stop_reason {
        print_error(format_args!("The simulation {}.", describe_stop(reason)));
    }
    if summary.first_failure.is_none() {
        print_line(format_args!(
            "No verdict: {trace_count} random runs of up to {max_depth} steps broke nothing. \
             That is no proof, since other runs may."
        ));
    }
    print_line(format_args!(
        "The number of states generated: {}",
        summary.statistics.generated_count
    ));
    print_line(format_args!("Simulation using seed {seed}"));
}

fn print_state_counts(
    SearchStatistics { generated_count, distinct_count, queued_count, .. }: &SearchStatistics,
) {
    print_line(format_args!(
        "{generated_count} states generated, {distinct_count} distinct states found, {queued_count} states left on queue."
    ));
}

fn print_coverage(summary: &CheckSummary) {
    if !summary.step_counts.is_empty() {
        print_line("Steps per action:");
    }
    let width = summary.step_counts.values().max().map_or(0, |count| count.to_string().len());
    for (name, count) in &summary.step_counts {
        print_line(format_args!("  {count:>width$}  {name}"));
    }
    for name in summary.get_never_fired_actions() {
        print_warning(format_args!("The action {name} never fired."));
    }
    if !summary.unchecked_properties.is_empty() {
        let names = summary.unchecked_properties.join(", ");
        print_warning(format_args!("Liveness was not checked: {names}."));
    }
}

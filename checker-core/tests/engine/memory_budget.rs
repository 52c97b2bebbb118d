//! Tests the engine's memory accounting, which is the only memory limit in a browser, and the
//! streaming of initial states.

use checker_core::dot::{DotExporter, DotStyle};
use checker_core::model::Model;
use checker_core::simulate::{Simulation, SimulationOptions};
use checker_core::{Check, CheckOptions, ViolationPolicy};
use tla_syntax::error::ErrorKind;
use trace_format::{SearchStatistics, Verdict};

use crate::support::{check_in_all_modes, load_spec, run_check};

const MEMORY_BUDGET: u64 = 8 << 20;

/// 40,000 initial states, more than a model stores during loading. `f` is split into cells.
const MANY_INITIAL_STATES: &str = r#"VARIABLES x, f
    Init == x \in 1..20000 /\ f \in {[k \in {"a", "b"} |-> {x % 7, n}] : n \in {7, 8}}
    Next == x = 19000 /\ x' = 0 /\ f' = f
    Positive == x > 0
    NotLast == x # 20000
    NotMultiple == x % 5000 # 0
    Even == x % 2 = 0
    Parity == <<x % 2, f>>"#;

fn load_model(body: &str, sections: &str) -> Model {
    load_spec(body, &format!("INIT Init NEXT Next CHECK_DEADLOCK FALSE {sections}")).unwrap()
}

fn run_simulation(model: &Model, memory_budget: u64, max_step_count: usize) -> Option<Verdict> {
    let options = SimulationOptions { max_depth: usize::MAX, seed: 1, checks_deadlock: false };
    let mut simulation = Simulation::new(model, options, memory_budget);
    (0..max_step_count).find_map(|_| simulation.advance()).map(|result| result.verdict)
}

#[test]
fn check_and_simulation_stop_at_memory_budget() {
    for body in [
        r"Init == x \in 1..2000000000 Next == x' = x",
        r"Init == \E n \in 1..2000000000 : x = [k \in 1..100 |-> n] Next == x' = <<x, x>>",
        r"Init == x = 0 Next == \E n \in 1..2000000000 : x' = n",
        r"Init == x = <<0>> Next == x' = [k \in 1..10000 |-> x[1] + 1]",
    ] {
        let model = load_model(&format!("VARIABLE x {body}"), "");
        let result = Check::new(
            &model,
            CheckOptions { memory_budget: MEMORY_BUDGET, ..CheckOptions::default() },
        )
        .run_to_completion();
        assert_eq!(
            (result.verdict, result.trace.states.len()),
            (Verdict::OutOfMemory, 0),
            "{body}"
        );
        assert!(
            result.statistics.memory_bytes < 2 * MEMORY_BUDGET,
            "{body}: {:?}",
            result.statistics
        );
        // A simulation does not store integer initial states, so a spec whose `Init` starts with
        // `x \in` does not exceed `MEMORY_BUDGET`.
        if !body.starts_with(r"Init == x \in") {
            assert_eq!(
                run_simulation(&model, MEMORY_BUDGET, 10_000),
                Some(Verdict::OutOfMemory),
                "{body}"
            );
        }
    }
}

#[test]
fn successor_spike_truncates_batch_without_changing_counts() {
    let body = r"VARIABLES x, y Init == x \in 1..1000 /\ y = 0
        Next == x > 600 /\ y = 0 /\ x' = x % 3 /\ y' \in 1..2000";
    let model = load_model(body, "");
    for worker_count in [1, 3] {
        let result = run_check(
            &model,
            CheckOptions { memory_budget: MEMORY_BUDGET, worker_count, ..CheckOptions::default() },
        );
        let SearchStatistics { generated_count, distinct_count, depth, .. } = result.statistics;
        assert_eq!(
            (result.verdict, generated_count, distinct_count, depth),
            (Verdict::Holds, 801_000, 7000, 2)
        );
    }
}

#[test]
fn streamed_initial_states_give_exact_counts_and_replayable_traces() {
    for (sections, expected_verdict, expected_counts) in [
        ("", Verdict::Holds, (40_002, 40_002, 0)),
        ("CONSTRAINT Even", Verdict::Holds, (40_002, 20_002, 0)),
        ("VIEW Parity", Verdict::Holds, (40_000, 28, 0)),
        ("INVARIANT NotLast", Verdict::Violated("NotLast".into()), (39_999, 39_999, 1)),
        ("INVARIANT Positive", Verdict::Violated("Positive".into()), (40_001, 40_001, 2)),
    ] {
        let result = check_in_all_modes(&load_model(MANY_INITIAL_STATES, sections));
        let counts = (
            result.statistics.generated_count,
            result.statistics.distinct_count,
            result.trace.states.len(),
        );
        assert_eq!((result.verdict, counts), (expected_verdict, expected_counts), "{sections}");
    }
}

#[test]
fn continue_resumes_the_stream_of_initial_states() {
    let model = load_model(MANY_INITIAL_STATES, "INVARIANT NotMultiple");
    let mut check = Check::new(
        &model,
        CheckOptions { violation_policy: ViolationPolicy::ReportAll, ..CheckOptions::default() },
    );
    while check.advance().is_none() {}
    assert_eq!(
        (check.take_violations().len(), check.get_statistics().generated_count),
        (10, 40_002)
    );
}

#[test]
fn streamed_initial_states_print_once_and_report_a_late_error() {
    let body = r"VARIABLE x Inv == x > 0 Next == x' = x
        Init == x \in 1..30000 /\ (x % 10000 = 0 => PrintT(x)) /\ 1 \div (30000 - x) >= 0";
    let model = load_model(body, "INVARIANT Inv");
    let options = CheckOptions {
        violation_policy: ViolationPolicy::ReportOncePerInvariant,
        ..CheckOptions::default()
    };
    let mut check = Check::new(&model, options);
    let result = check.advance().unwrap();
    assert!(matches!(result.verdict, Verdict::Failed(_)), "{result:?}");
    assert_eq!(
        [model.printed_lines(), &check.take_printed_lines()].concat(),
        ["10000", "20000", "30000"]
    );
}

#[test]
fn simulation_and_graph_cover_streamed_initial_states() {
    for invariant in ["NotLast", "Positive"] {
        let model = load_model(MANY_INITIAL_STATES, &format!("INVARIANT {invariant}"));
        assert_eq!(
            run_simulation(&model, MEMORY_BUDGET, 1_000_000),
            Some(Verdict::Violated(invariant.into()))
        );
    }
    let model = load_model(MANY_INITIAL_STATES, "");
    let statistics = run_check(&model, CheckOptions::default()).statistics;
    let write_graph = |memory_budget| {
        let (graph, mut text) =
            (DotExporter::new(&model, DotStyle::default(), memory_budget)?, Vec::new());
        graph.write(&statistics, &mut text).map(|()| String::from_utf8(text).unwrap())
    };
    assert_eq!(write_graph(64 << 20).unwrap().matches("style=filled").count(), 40_000);
    assert_eq!(write_graph(1 << 20).unwrap_err().code, ErrorKind::OutOfMemory);
}

#[test]
fn counterexample_shares_values_that_are_exponential_as_text() {
    let body =
        r"VARIABLES x, n Init == x = 0 /\ n = 0 Next == x' = <<x, x>> /\ n' = n + 1 Inv == n < 60";
    let trace = run_check(&load_model(body, "INVARIANT Inv"), CheckOptions::default()).trace;
    assert_eq!(trace.states.len(), 61);
    assert_eq!(trace.check_itf_size(MEMORY_BUDGET).unwrap_err().code, ErrorKind::OutOfMemory);
}

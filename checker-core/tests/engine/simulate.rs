//! Tests that simulation results are consistent with the results of the exhaustive check.

use checker_core::model::Model;
use checker_core::replay::validate_trace;
use checker_core::simulate::{Simulation, SimulationOptions};
use checker_core::{CheckOptions, CheckResult};
use trace_format::Verdict;

use crate::support::{SpecFiles, load_spec, run_check};

pub const COUNTER: &str = r"VARIABLE x
    Init == x \in {0, 1}
    Next == \E step \in {1, 2} : x' = x + step
    Small == x < 4
    BelowSix == x < 6
    BelowFive == x < 5
    ByOne == x' = x + 1
    Steady == [][ByOne]_x
    FromZero == x = 0";

pub fn load_counter(config: &str) -> Model {
    load_spec(COUNTER, &format!("INIT Init NEXT Next {config}")).unwrap()
}

fn run_simulation(model: &Model, seed: u64) -> Option<CheckResult> {
    let mut simulation = Simulation::new(
        model,
        SimulationOptions { max_depth: 20, seed, checks_deadlock: true },
        u64::MAX,
    );
    while simulation.trace_count() < 200 {
        if let Some(result) = simulation.advance() {
            return Some(result);
        }
    }
    None
}

#[test]
fn simulation_of_small_model_has_same_verdict_as_check() {
    for config in [
        "INVARIANT BelowSix",
        "INVARIANT BelowSix CONSTRAINT Small",
        "INVARIANT BelowFive CONSTRAINT Small",
        "PROPERTY Steady",
        "PROPERTY FromZero",
        "INVARIANT BelowFive ACTION_CONSTRAINT ByOne",
    ] {
        let model = load_counter(config);
        let verdict = run_simulation(&model, 1).map_or(Verdict::Holds, |result| result.verdict);
        assert_eq!(verdict, run_check(&model, CheckOptions::default()).verdict, "{config}");
    }
}

#[test]
fn same_seed_reproduces_a_valid_trace() {
    let model =
        SpecFiles::read_bundled("session-delivery", "SessionDelivery_Memory").load().unwrap();
    let results: Vec<_> = (0..5).map(|seed| run_simulation(&model, seed).unwrap()).collect();
    for (seed, result) in (0..).zip(&results) {
        assert_eq!(result.verdict, Verdict::Violated("ReconnectConverges".into()));
        assert_eq!(validate_trace(&result.trace.to_itf(), &model), Ok(()));
        assert_eq!(run_simulation(&model, seed).as_ref(), Some(result));
    }
    assert!(results.iter().any(|result| result.trace != results[0].trace));
}

//! Liveness through the command: TLC's results for the specs in `data/liveness`, and its output.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{ROOT, run_diverge};

const CASE_DIRECTORY: &str = "checker-core/tests/data/liveness";

fn check_case(name: &str) -> (Json, String) {
    let result = run_diverge(&format!("check --json {CASE_DIRECTORY}/{name}.tla"));
    (serde_json::from_str(&result.stdout).unwrap(), result.output)
}

#[test]
fn each_liveness_case_matches_tlc() {
    let index_path = Path::new(ROOT).join(CASE_DIRECTORY).join("expected.json");
    let cases: Vec<Json> = serde_json::from_slice(&fs::read(index_path).unwrap()).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let name = case["name"].as_str().unwrap();
        let (report, output) = check_case(name);
        // TLC rejects `<=>` between temporal formulas. This one holds.
        let is_extension = name == "UnsupportedTemporalEquivalence";
        let expected_code = if is_extension { &json!(0) } else { &case["exit"] };
        assert_eq!(&report["exit_code"], expected_code, "{name}: {output}");
        assert_eq!(
            report["distinct"],
            *case.get("distinct").unwrap_or(&report["distinct"]),
            "{name}"
        );
        assert_eq!(report["violated"] == "Property", case["verdict"] == "liveness", "{name}");
        assert_eq!(report["vacuous"] == json!(["Property"]), name == "ConstraintVacuous", "{name}");
    }
}

#[test]
fn liveness_results_have_tlc_lines_and_an_itf_loop() {
    for (name, expected_loop, expected_text) in [
        (
            "DisjunctionFairness",
            json!(0),
            "\nBack to state 1: <Toggle(1) line 7, col 20 to line 7, col 59",
        ),
        ("LeadsToWithoutRetry", json!(2), "\nState 4: Stuttering\n"),
        (
            "StabilityViolated",
            Json::Null,
            "Error: The following behavior constitutes a counter-example:\n\nState 1:",
        ),
        ("ConstraintVacuous", Json::Null, "Warning: Property holds vacuously: a constraint"),
    ] {
        let (report, output) = check_case(name);
        assert_eq!(report["trace"]["loop"], expected_loop, "{name}");
        assert!(output.contains(expected_text), "{output}");
    }
}

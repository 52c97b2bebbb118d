//! Compares the result of each spec in `data/semantics` with TLC's result in `expected.json`.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{ROOT, run_diverge};

const CASE_DIRECTORY: &str = "checker-core/tests/data/semantics";

/// Converts `report`, the output of `--json`, to the schema of `expected.json`.
fn convert_report(report: &Json) -> Json {
    let verdict = match (report["verdict"].as_str(), report["exit_code"].as_u64()) {
        (_, Some(0)) if report["complete"] == true => json!("ok"),
        (Some("violated"), Some(12)) => json!("invariant"),
        (Some("violated"), Some(13)) => json!("property"),
        (Some("error"), Some(10)) => json!("assumption"),
        _ => report["verdict"].clone(),
    };
    json!({
        "verdict": verdict,
        "violated": report["violated"],
        "distinct": report["distinct"],
        "generated": report["generated"],
        "depth": report["depth"],
        "trace_states": report["trace"]["states"].as_array().map(Vec::len),
        "exit": report["exit_code"],
    })
}

/// Checks the spec of `case`, and describes each difference from the expected result.
fn find_mismatches(case: &Json) -> Vec<String> {
    let name = case["name"].as_str().unwrap();
    let directory = case["directory"].as_str().unwrap_or(".");
    let spec_path = format!("{CASE_DIRECTORY}/{directory}/{name}.tla");
    let result = run_diverge(&format!("check --json {spec_path}"));
    let Ok(report) = serde_json::from_str::<Json>(&result.stdout) else {
        return vec![format!("{name}: expected a JSON report, found {}", result.output)];
    };
    let mut mismatches = Vec::new();
    if case["exit"] != json!(result.exit_code) {
        mismatches
            .push(format!("{name}: exit code {}, error: {}", result.exit_code, report["error"]));
    }
    for (key, actual) in convert_report(&report).as_object().unwrap() {
        if let Some(expected) = case.get(key).filter(|expected| *expected != actual) {
            mismatches.push(format!("{name}: expected {key} = {expected}, found {actual}"));
        }
    }
    if let Some(expected_prints) = case["prints"].as_array() {
        let text = run_diverge(&format!("check {spec_path}")).output;
        for expected in expected_prints.iter().map(|print| print.as_str().unwrap()) {
            if !text.contains(expected) {
                mismatches.push(format!("{name}: expected {expected:?} in the output:\n{text}"));
            }
        }
    }
    mismatches
}

/// Runs all cases, or only the cases whose name contains the environment variable `DIVERGE_CASE`.
#[test]
fn each_semantics_case_matches_tlc() {
    let index_path = Path::new(ROOT).join(CASE_DIRECTORY).join("expected.json");
    let mut cases: Vec<Json> = serde_json::from_slice(&fs::read(index_path).unwrap()).unwrap();
    let name_filter = std::env::var("DIVERGE_CASE").unwrap_or_default();
    cases.retain(|case| case["name"].as_str().unwrap().contains(&name_filter));
    assert!(!cases.is_empty(), "no case name contains {name_filter:?}");
    let mismatches: Vec<String> = cases.iter().flat_map(find_mismatches).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

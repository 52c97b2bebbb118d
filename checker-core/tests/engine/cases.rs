//! Tests semantic edge cases on small specs. `data/cases/expected.json` contains TLC's result for
//! each spec.

use checker_core::model::Model;
use serde_json::{Value, json};
use trace_format::Verdict;

use crate::support::{DATA_DIRECTORY, SpecFiles, check_in_all_modes, read_file};

#[test]
fn each_case_matches_the_result_of_tlc() {
    let directory = format!("{DATA_DIRECTORY}/cases");
    let cases: Vec<Value> =
        serde_json::from_str(&read_file(&directory, "expected.json").text).unwrap();
    assert!(!cases.is_empty());
    let file_names = std::fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().file_name());
    let modules =
        Vec::from_iter(file_names.map(|name| read_file(&directory, name.to_str().unwrap())));
    for case in cases {
        let name = case["name"].as_str().unwrap();
        let [spec, config] =
            ["tla", "cfg"].map(|extension| read_file(&directory, &format!("{name}.{extension}")));
        let model = SpecFiles { modules: modules.clone(), ..SpecFiles::new(spec, config) }.load();
        let actual = model
            .map_or_else(|_| json!({ "verdict": "error" }), |model| check_and_summarize(&model));
        for (key, value) in actual.as_object().unwrap() {
            assert_eq!(*value, case[key], "{name}: {key}");
        }
    }
}

fn check_and_summarize(model: &Model) -> Value {
    let result = check_in_all_modes(model);
    let (statistics, state_count) = (result.statistics, result.trace.states.len());
    match result.verdict {
        Verdict::Holds | Verdict::NoInitialState => {
            json!({ "verdict": "ok", "distinct": statistics.distinct_count, "generated": statistics.generated_count, "depth": statistics.depth })
        }
        Verdict::Violated(name) => {
            json!({ "verdict": "invariant", "violated": name, "trace_states": state_count })
        }
        Verdict::PropertyViolated(name) => {
            json!({ "verdict": "property", "violated": name, "trace_states": state_count })
        }
        Verdict::Deadlock => json!({ "verdict": "deadlock", "trace_states": state_count }),
        Verdict::Failed(_) => json!({ "verdict": "error" }),
        Verdict::OutOfMemory => json!({ "verdict": "none" }),
        Verdict::LivenessViolated(name) => json!({ "verdict": "liveness", "violated": name }),
    }
}

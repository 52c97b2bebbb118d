//! Tests `diverge verify`: comparison with the catalogue, and recorded traces.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{DELIVERY_DIRECTORY, ROOT, Workspace, run_diverge};

/// Creates a model directory with the single scenario `T`, whose config ends with `config_sections`
/// and whose expected result is `expected`.
fn create_model(config_sections: &str, expected: Json) -> Workspace {
    let body = r"VARIABLE x Init == x = 0 Next == x < 2 /\ x' = x + 1
        Small == x < 2 Falls == [][x' < x]_x StartsAtOne == x = 1 AlwaysSmall == [](x < 2)
        Cycle == x' = (IF x = 2 THEN 1 ELSE x + 1) Settles == <>[](x = 2)
        UnfairSpec == Init /\ [][Cycle]_x FairSpec == UnfairSpec /\ WF_x(Cycle)
        UnsatisfiableSpec == UnfairSpec /\ <>(x = 3)";
    let has_specification = config_sections.starts_with("SPECIFICATION");
    let behavior_sections = if has_specification { "" } else { "INIT Init NEXT Next" };
    let workspace = Workspace::with_spec(body, &format!("{behavior_sections} {config_sections}"));
    let scenario = json!({ "config": "T", "title": "T", "expect": expected });
    let catalogue = json!({ "version": 1, "title": "T", "about": "", "spec": "T.tla", "scenarios": [scenario] });
    workspace.write_file("catalogue.json", catalogue.to_string());
    workspace
}

fn expect_violation(name: &str, state_count: usize) -> Json {
    json!({ "verdict": "violated", "invariant": name, "trace_states": state_count })
}

#[test]
fn recorded_traces_are_current() {
    let index = fs::read(format!("{ROOT}/public/models/index.json")).unwrap();
    let models: Vec<String> = serde_json::from_slice(&index).unwrap();
    assert_eq!(models.len(), 3);
    for model in models {
        let flags = format!("-max-states 0 -workers auto -traces traces/{model}");
        run_diverge(&format!("verify public/models/{model} {flags}"))
            .assert_output(0, &[" 0 failed"]);
    }
}

#[test]
fn verify_fails_on_a_different_result_and_on_an_outdated_trace() {
    let workspace = Workspace::copy_from(DELIVERY_DIRECTORY);
    let run_verify = || workspace.run("verify . -traces traces");
    workspace.run("verify . -traces traces -write").assert_output(0, &["6 passed, 0 failed"]);
    run_verify().assert_output(0, &["6 passed, 0 failed"]);

    workspace.replace_text("catalogue.json", r#""TypeOK""#, r#""TypoOK""#);
    run_verify().assert_output(1, &["the catalogue names TypoOK"]);
    workspace.replace_text("catalogue.json", "TypoOK", "TypeOK");

    workspace.replace_text("SessionDeliveryView.tla", "The connection drops.", "It drops.");
    workspace.replace_text("catalogue.json", "2164", "2165");
    run_verify().assert_output(
        1,
        &["is out of date", "expected: holds, 2,165 states", "1 passed, 5 failed"],
    );
}

#[test]
fn verify_accepts_each_kind_of_counterexample_and_records_its_verdict() {
    for (config_sections, mut expected, recorded_verdict) in [
        ("INVARIANT Small", expect_violation("Small", 3), Json::Null),
        ("PROPERTY AlwaysSmall", expect_violation("AlwaysSmall", 3), Json::Null),
        ("PROPERTY Falls", expect_violation("Falls", 2), json!("property")),
        ("PROPERTY StartsAtOne", expect_violation("StartsAtOne", 1), json!("property")),
        ("", json!({ "verdict": "deadlock", "trace_states": 3 }), json!("deadlock")),
    ] {
        let workspace = create_model(config_sections, expected.clone());
        workspace.run("verify . -traces traces -write").assert_output(0, &["1 passed"]);
        workspace.run("verify . -traces traces").assert_output(0, &["1 passed"]);
        let trace = workspace.read_json("traces/T.itf.json");
        assert_eq!(trace["#meta"]["diverge"]["verdict"], recorded_verdict, "{config_sections}");

        expected["trace_states"] = json!(9);
        let result = create_model(config_sections, expected).run("verify .");
        result.assert_output(1, &["in 9 states; found: "]);
        assert_eq!(result.output.matches("in 9 states").count(), 1, "{}", result.output);
    }
}

#[test]
fn verify_compares_the_loop_start_of_a_lasso() {
    let verify_lasso = |config_sections: &str, name, state_count, loop_start: Option<usize>| {
        let mut expected = expect_violation(name, state_count);
        expected["loop_start"] = json!(loop_start);
        create_model(config_sections, expected).run("verify .")
    };
    let fair_config = "SPECIFICATION FairSpec PROPERTY Settles";
    verify_lasso(fair_config, "Settles", 3, Some(2)).assert_output(0, &["then back to state 2"]);
    verify_lasso(fair_config, "Settles", 3, None).assert_output(0, &["then back to state 2"]);
    verify_lasso(fair_config, "Settles", 3, Some(3))
        .assert_output(1, &["then stuttering; found: ", "then back to state 2"]);
    verify_lasso("SPECIFICATION UnfairSpec PROPERTY Settles", "Settles", 1, Some(1))
        .assert_output(0, &["then stuttering"]);
    verify_lasso("INVARIANT Small", "Small", 3, Some(2))
        .assert_output(1, &["then back to state 2; found: Small is violated in 3 states"]);
}

#[test]
fn verify_rejects_a_property_that_holds_vacuously() {
    let expected = json!({ "verdict": "holds", "distinct": 3 });
    create_model("SPECIFICATION UnsatisfiableSpec PROPERTY Settles", expected)
        .run("verify .")
        .assert_output(1, &["found: Settles holds vacuously"]);
}

#[test]
fn tour_run_without_moves_requires_a_counterexample() {
    let workspace = Workspace::copy_from(DELIVERY_DIRECTORY);
    let verify_tour = |config: &str| {
        let tour = json!({
            "version": 1, "terms": {}, "runs": { "r": { "title": "R", "config": config } },
            "stops": [{ "title": "S", "says": [], "run": "r", "step": 4, "shows": "rep # Wanted" }],
        });
        workspace.write_file("tour.json", tour.to_string());
        workspace.run("verify . -max-states 0")
    };
    verify_tour("SessionDelivery_LivenessMemory").assert_output(0, &["tour.json: 1 stops"]);
    verify_tour("SessionDelivery_LivenessHoldings").assert_output(1, &["has no counterexample"]);
}

#[test]
fn verify_rejects_a_java_override() {
    let workspace = create_model("INVARIANT Small", expect_violation("Small", 3));
    workspace.write_file("T.class", "");
    workspace.run("verify .").assert_output(1, &["Java override", "T.class"]);
}

#[test]
fn write_does_not_overwrite_a_model_file() {
    let workspace = create_model("INVARIANT Small", expect_violation("Small", 3));
    let catalogue = workspace.read_file("catalogue.json");
    fs::hard_link(workspace.get_path("catalogue.json"), workspace.get_path("T.itf.json")).unwrap();
    workspace
        .run("verify . -traces . -write")
        .assert_output(1, &["would overwrite the input file"]);
    assert_eq!(workspace.read_file("catalogue.json"), catalogue);
}

#[test]
fn write_removes_the_trace_of_a_scenario_that_now_holds() {
    let violating_workspace = create_model("INVARIANT Small", expect_violation("Small", 3));
    violating_workspace.run("verify . -traces . -write");
    let passing_workspace =
        create_model("CHECK_DEADLOCK FALSE", json!({ "verdict": "holds", "distinct": 3 }));
    passing_workspace.write_file("T.itf.json", violating_workspace.read_file("T.itf.json"));
    passing_workspace.run("verify . -traces . -write").assert_output(0, &["1 passed"]);
    assert!(!passing_workspace.get_path("T.itf.json").exists());
}

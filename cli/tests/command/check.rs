//! The text report and exit codes of `diverge check`, for searches and simulations.

use std::fs;

use serde_json::json;

use crate::support::{
    CASE_DIRECTORY, DELIVERY_DIRECTORY, ROOT, TRACE_DIRECTORY, Workspace, check_lamp, run_diverge,
};

#[test]
fn success_and_violation_messages_match_tlc() {
    let check_config = |config| {
        run_diverge(&format!(
            "check -config SessionDelivery_{config}.cfg -workers auto {DELIVERY_DIRECTORY}/SessionDelivery.tla"
        ))
    };
    check_config("Holdings").assert_output(
        0,
        &[
            "Model checking completed. No error has been found.\n",
            "6783 states generated, 2164 distinct states found, 0 states left on queue.\n",
            "The depth of the complete state graph search is 9.\n",
        ],
    );
    check_config("Memory").assert_output(
        12,
        &[
            "Error: Invariant ReconnectConverges is violated.\nError: The behavior up to this point is:\nState 1: <Initial predicate>\n/\\ seq = 0\n",
            "\n\nState 2: <Write(\"d1\") line ",
            " of module SessionDelivery>\n",
            "/\\ mem = [d1 |-> 1, d2 |-> 0]\n",
            "\n\n178 states generated, 125 distinct states found, 98 states left on queue.\n",
        ],
    );
}

#[test]
fn exit_codes_match_tlc() {
    for (case, exit_code) in [
        ("DeadlockByDefault", 11),
        ("ActionPropertyOnSeenState", 13),
        ("AssertFails", 14),
        ("UnassignedVariable", 75),
        ("PrimedInvariant", 76),
        ("ShadowedName", 150),
        ("CfgUnknownInvariant", 151),
        ("CfgTupleValue", 255),
        ("NoSuchFile", 255),
    ] {
        run_diverge(&format!("check {CASE_DIRECTORY}/{case}"))
            .assert_output(exit_code, &["Error: "]);
    }
    run_diverge(&format!("check -deadlock {CASE_DIRECTORY}/DeadlockByDefault.tla"))
        .assert_output(0, &["No error"]);
}

#[test]
fn json_is_the_only_standard_output_for_every_verdict() {
    let steps = json!({ "Up": 3, "Back": 1 });
    for (flags, config_suffix, expected) in [
        ("", "", json!({ "verdict": "holds", "exit_code": 0, "distinct": 4, "steps": steps })),
        ("", "Rises", json!({ "verdict": "violated", "exit_code": 13, "violated": "Rises" })),
        ("", "Broken", json!({ "verdict": "error", "exit_code": 75, "complete": false })),
        ("", "Missing", json!({ "verdict": "error", "exit_code": 255, "trace": null })),
        (
            "-continue",
            "BelowTwo",
            json!({ "verdict": "violated", "violations": { "BelowTwo": 2 } }),
        ),
        ("--safety-only", "Lasso", json!({ "verdict": "holds", "unchecked": ["Settles"] })),
        ("-simulate num=2", "", json!({ "verdict": "none", "distinct": null })),
    ] {
        let report = check_lamp(&format!("{flags} --json"), config_suffix).parse_json();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&report[key], value, "{flags} Lamp{config_suffix}: {key}");
        }
    }
    let report = run_diverge(&format!("--json {CASE_DIRECTORY}/DeadlockByDefault")).parse_json();
    assert_eq!(report["verdict"], "deadlock");
}

#[test]
fn byte_order_marks_utf16_and_crlf_do_not_change_the_result() {
    let workspace = Workspace::copy_from(DELIVERY_DIRECTORY);
    let add_bom_and_crlf =
        |name: &str| format!("\u{feff}{}", workspace.read_file(name).replace('\n', "\r\n"));
    let config = add_bom_and_crlf("SessionDelivery_Holdings.cfg");
    let utf16_bytes = Vec::from_iter(config.encode_utf16().flat_map(u16::to_le_bytes));
    workspace.write_file("SessionDelivery.cfg", utf16_bytes);
    workspace.write_file("SessionDelivery.tla", add_bom_and_crlf("SessionDelivery.tla"));
    workspace.run("SessionDelivery.tla").assert_output(0, &["2164 distinct states"]);
}

#[test]
fn continue_prints_every_violation_and_never_reports_success() {
    let result = check_lamp("-continue", "BelowTwo");
    let counts = "5 states generated, 4 distinct states found, 0 states left";
    result.assert_output(12, &[counts]).assert_absent("No error");
    assert_eq!(result.output.matches("Invariant BelowTwo is violated.").count(), 2);
    check_lamp("-continue", "Initial")
        .assert_output(12, &["by the initial state:\nn = 0\n\n", "4 distinct"]);
}

#[test]
fn continue_is_incomplete_after_an_initial_property_violation() {
    let body = r"VARIABLE x Init == x \in {0, 1} Next == x' = x Inv == x # 0 P == x = 0";
    Workspace::with_spec(body, "INIT Init NEXT Next INVARIANT Inv PROPERTY P")
        .run("-continue -json T")
        .assert_output(12, &["Property P is violated", r#""complete":false"#]);
}

#[test]
fn trace_has_the_headings_and_variables_of_tlc() {
    let extract_lines = |log: &str| {
        let lines =
            log.lines().filter(|line| line.starts_with("State ") || line.starts_with(r"/\"));
        let mut lines =
            Vec::from_iter(lines.map(|line| line.split(" = ").next().unwrap().to_owned()));
        lines.sort();
        lines
    };
    for (config, log_name) in [("Depot", "console"), ("DepotAlias", "alias")] {
        let expected =
            fs::read_to_string(format!("{ROOT}/{TRACE_DIRECTORY}/{log_name}.log")).unwrap();
        let actual = run_diverge(&format!("-config {config} {TRACE_DIRECTORY}/Depot")).output;
        assert_eq!(extract_lines(&actual), extract_lines(&expected), "{config}");
    }
}

#[test]
fn difftrace_lists_only_changes_except_in_the_last_state() {
    let output = run_diverge(&format!("-difftrace {TRACE_DIRECTORY}/Depot")).output;
    let states = output.split("\nState ").skip(1);
    assert_eq!(Vec::from_iter(states.map(|state| state.matches("\n/\\ ").count())), [7, 5, 4, 7]);
}

#[test]
fn safety_only_skips_liveness_which_a_simulation_refuses() {
    check_lamp("-deadlock", "Lasso")
        .assert_output(13, &["Temporal property Settles was violated."]);
    check_lamp("-simulate num=1", "Lasso").assert_output(255, &["Settles", "--safety-only"]);
    for mode in ["-deadlock", "-simulate num=1"] {
        check_lamp(&format!("{mode} --safety-only"), "Lasso")
            .assert_output(0, &["Liveness was not checked: Settles"]);
    }
}

#[test]
fn simulation_reports_failures_and_never_reports_success() {
    check_lamp("-simulate -seed -7", "BelowTwo")
        .assert_output(12, &["BelowTwo is violated", "seed -7"]);
    run_diverge(&format!("-simulate {CASE_DIRECTORY}/DeadlockByDefault"))
        .assert_output(11, &["Deadlock reached"]);
    run_diverge(&format!("-simulate {CASE_DIRECTORY}/NoInitialStates"))
        .assert_output(0, &["No verdict: 0 random runs"]);
    check_lamp("-simulate num=3 -depth 1", "BelowTwo")
        .assert_output(0, &["No verdict: 3 random runs"])
        .assert_absent("No error");
}

#[test]
fn never_fired_warning_requires_a_complete_search_or_a_simulation() {
    check_lamp("", "").assert_output(0, &["Steps per action:\n  3  Up\n  1  Back\n"]);
    check_lamp("", "BelowTwo").assert_absent("never fired");
    check_lamp("-simulate num=1 -depth 2", "").assert_output(0, &["The action Back never fired"]);

    let body = r"VARIABLE x Init == x = 0 Stay == x' = x Go == x = 1 /\ x' = 2 Next == Stay \/ Go";
    Workspace::with_spec(body, "INIT Init NEXT Next")
        .run("T")
        .assert_output(0, &["Warning: The action Go never fired."]);
}

#[test]
fn json_reports_a_stale_pluscal_translation() {
    let body = "(* --algorithm T\nvariable x = 0;\nbegin A: x := 1;\nend algorithm; *)\n\
        \\* BEGIN TRANSLATION\nVARIABLE x\nInit == x = 0\nNext == x' = 1\n\\* END TRANSLATION";
    let workspace = Workspace::with_spec(body, "INIT Init NEXT Next");
    assert_eq!(workspace.run("--json T").parse_json()["stale_translations"], json!([]));
    workspace.replace_text("T.tla", "x := 1", "x := x + 7");
    let report = workspace.run("--json T").parse_json();
    assert!(report["stale_translations"][0].as_str().unwrap().contains("T.tla"), "{report}");
}

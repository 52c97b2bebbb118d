//! Tests the memory budget and Ctrl-C handling in each phase of a check.

use serde_json::json;

use crate::support::{CommandResult, Workspace, run_diverge};

const CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv";

#[track_caller]
fn assert_no_verdict(result: &CommandResult, expected_reason: &str) {
    result.assert_output(152, &["No verdict", expected_reason]).assert_absent("No error");
    let report = result.parse_json();
    let actual = json!([report["verdict"], report["exit_code"], report["complete"]]);
    assert_eq!(actual, json!(["none", 152, false]));
}

#[test]
fn search_at_the_memory_budget_reports_its_completed_depth() {
    let result =
        run_diverge("--json -memory 20MB -config Baseline_Holds public/models/homies/Homies");
    assert_no_verdict(&result, "runs of up to");
}

#[test]
fn memory_budget_applies_to_every_phase() {
    for body in [
        r"Init == x \in 1..9000000 Next == x' = x Inv == TRUE",
        r"Init == x = 0 Next == \E n \in 1..9000000 : x' = <<n>> Inv == TRUE",
        r"Init == x = 0 Next == x' = x Inv == TRUE ASSUME {<<n>> : n \in 1..9000000} # {}",
        r"Init == x = 0 Next == x' = x Inv == {<<n, x>> : n \in 1..9000000} # {}",
    ] {
        let workspace = Workspace::with_spec(&format!("VARIABLE x {body}"), CONFIG);
        assert_no_verdict(&workspace.run("--json -memory 20MiB T"), "memory budget");
    }
}

#[test]
fn memory_budget_applies_to_a_simulation() {
    let body = r"VARIABLE x Init == x = 0 Next == \E n \in 1..9000000 : x' = <<n>> Inv == TRUE";
    let result = Workspace::with_spec(body, CONFIG).run("--json -memory 20MiB -simulate T");
    assert_no_verdict(&result, "memory budget");
}

#[test]
fn trace_that_exceeds_the_budget_as_itf_keeps_its_verdict_and_listing() {
    let body = r"VARIABLES x, n Init == x = 0 /\ n = 0
        Next == x' = <<x, x>> /\ n' = n + 1 Inv == n < 18";
    let workspace = Workspace::with_spec(body, CONFIG);
    let result = workspace.run("--json --itf t.json -memory 20MiB T");
    result.assert_output(12, &["State 19: ", "Cannot write t.json", "too large for ITF"]);
    let report = result.parse_json();
    assert_eq!(json!([report["verdict"], report["trace"]]), json!(["violated", null]));
    assert!(!workspace.get_path("t.json").exists());
}

/// Runs `check` in `workspace` and sends SIGINT after `stale.json` is removed. The command installs
/// the signal handler before removing stale outputs.
#[cfg(unix)]
fn interrupt_check(workspace: &Workspace) -> CommandResult {
    use std::process::{Command, Stdio};

    workspace.write_file("stale.json", r#"{"counterexample":{"state":[],"action":[]},"vars":[]}"#);
    let mut command = workspace.create_command("--json --itf stale.json T");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while workspace.get_path("stale.json").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn interrupt_gives_exit_code_152_and_json_in_every_phase() {
    let slow_formula = r"Slow(k) == \A i, j \in 1..1000000 : i + j > k";
    std::thread::scope(|scope| {
        for body in [
            "Init == x = 0 Next == x' = x Inv == TRUE ASSUME Slow(0)",
            r"Init == x = 0 /\ Slow(x) = TRUE Next == x' = x Inv == TRUE",
            "Init == x = 0 Next == x' = x Inv == Slow(x)",
            "Init == x = 0 Next == x' = x + 1 Inv == TRUE",
        ] {
            let workspace =
                Workspace::with_spec(&format!("VARIABLE x {slow_formula} {body}"), CONFIG);
            scope.spawn(move || assert_no_verdict(&interrupt_check(&workspace), "interrupted"));
        }
    });
}

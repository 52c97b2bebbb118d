//! Tests `diverge convert`: trace selection, log parsing and output redirection.

use std::fs::OpenOptions;

use crate::support::{CommandResult, TRACE_DIRECTORY, Workspace, check_lamp, run_diverge};

#[test]
fn convert_selects_a_trace_and_reports_a_missing_one() {
    let run_convert =
        |arguments: &str| run_diverge(&format!("convert {TRACE_DIRECTORY}/{arguments}"));
    let second_trace = run_convert("continue.log -trace 2").parse_json();
    assert_eq!(second_trace["states"].as_array().unwrap().len(), 4);
    run_convert("continue.log").assert_output(0, &["trace 1 of 2"]);
    run_convert("no-error.log").assert_output(1, &["TLC found no error"]);
    run_convert("Lamp.tla").assert_output(255, &["Lamp.tla: This is not a log"]);
}

#[test]
fn convert_reads_the_report_of_check() {
    let workspace = Workspace::new();
    for (flags, config_suffix, exit_code, expected) in [
        ("", "Broken", 0, r#""error":"3 is not in the domain of <<1, 2>>."#),
        ("--safety-only", "Lasso", 1, "Liveness was not checked: Settles."),
        ("-simulate num=1", "", 1, "no verdict"),
    ] {
        workspace.write_file("log", check_lamp(flags, config_suffix).stdout);
        workspace.run("convert log").assert_output(exit_code, &[expected]);
    }
}

#[test]
fn convert_does_not_append_to_its_input() {
    let (workspace, log) = (Workspace::new(), check_lamp("", "BelowTwo").stdout);
    workspace.write_file("log", &log);
    let stdout = OpenOptions::new().append(true).open(workspace.get_path("log")).unwrap();
    let output = workspace.create_command("convert log").stdout(stdout).output().unwrap();
    CommandResult::from(output).assert_output(255, &["redirected to the input file log"]);
    assert_eq!(workspace.read_file("log"), log);
}

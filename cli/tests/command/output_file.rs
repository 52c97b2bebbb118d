//! Tests that an output never overwrites an input or another output, and that stale outputs are
//! removed.

use std::fs;

use crate::support::{CommandResult, Workspace};

const OUTPUT_FLAGS: &str = "--itf t.json -dumpTrace json dump.json -dump dot graph";

fn create_workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write_module("T.tla", "EXTENDS M");
    workspace.write_module("M.tla", "VARIABLE x Init == x = 0 Next == x' = 1 Inv == x = 0");
    workspace.write_file("T.cfg", "INIT Init NEXT Next INVARIANT Inv");
    workspace.write_file("Pass.cfg", "INIT Init NEXT Next");
    workspace.write_file("directory/config.txt", workspace.read_file("T.cfg"));
    workspace
}

#[test]
fn output_cannot_overwrite_an_input_through_any_path() {
    let workspace = create_workspace();
    let input_names = ["T.tla", "M.tla", "T.cfg", "Pass.cfg", "directory/config.txt"];
    let original_texts = input_names.map(|name| workspace.read_file(name));
    fs::hard_link(workspace.get_path("M.tla"), workspace.get_path("hard.dot")).unwrap();
    let absolute_path = workspace.get_path("T.tla").display().to_string();
    let mut paths = Vec::from_iter(input_names);
    paths.extend(["./directory/../T.tla", "hard.dot", &absolute_path]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("Pass.cfg", workspace.get_path("symbolic.json")).unwrap();
        paths.push("symbolic.json");
    }
    let flags =
        paths.iter().flat_map(|path| [format!("--itf {path}"), format!("-dumpTrace json {path}")]);
    for flags in flags.chain(["-dump dot hard".to_owned()]) {
        let result = workspace.run(&format!("{flags} -config directory/config.txt T"));
        result.assert_output(255, &["would overwrite"]).assert_absent("violated");
        assert_eq!(input_names.map(|name| workspace.read_file(name)), original_texts, "{flags}");
    }
}

#[test]
fn output_cannot_overwrite_another_output() {
    let workspace = create_workspace();
    let mut flag_sets = vec!["--itf t -dumpTrace json directory/../t", "--itf t.dot -dump dot ./t"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../t", workspace.get_path("directory/dangling")).unwrap();
        flag_sets.push("--itf t -dumpTrace json directory/dangling");
        workspace.run("--itf /dev/null -dumpTrace json /dev/null T").assert_output(12, &[]);
    }
    for flags in flag_sets {
        workspace.run(&format!("{flags} T")).assert_output(255, &["overwrite the output of --itf"]);
    }
    let stdout = fs::File::create(workspace.get_path("out")).unwrap();
    let output = workspace.create_command("--json --itf out T").stdout(stdout).output().unwrap();
    CommandResult::from(output).assert_output(255, &["standard output"]);
}

#[test]
fn check_without_a_counterexample_removes_stale_outputs() {
    let workspace = create_workspace();
    let list_outputs =
        || ["t.json", "dump.json", "graph.dot"].map(|name| workspace.get_path(name).exists());
    for (config, expected) in [("Pass", [false, false, true]), ("Missing", [false; 3])] {
        workspace.run(&format!("{OUTPUT_FLAGS} T")).assert_output(12, &[]);
        assert_eq!(list_outputs(), [true; 3]);
        workspace.run(&format!("{OUTPUT_FLAGS} -config {config} T"));
        assert_eq!(list_outputs(), expected, "{config}");
    }
}

#[test]
fn check_without_a_counterexample_keeps_other_files() {
    let workspace = create_workspace();
    workspace.run("--itf t.json T");
    let trace = workspace.read_file("t.json");
    let annotated_trace = trace.replace(r#""checker""#, r#""notes":{"1":"mine"},"checker""#);
    let foreign_trace = r##"{"#meta":{},"vars":["x"],"states":[{"x":1}]}"##;
    for content in
        ["notes", r#"{"vars":[],"counterexample":"none"}"#, &annotated_trace, foreign_trace]
    {
        workspace.write_file("t.json", content);
        workspace.run("--itf t.json -config Pass T").assert_output(0, &["t.json is unchanged"]);
        assert_eq!(workspace.read_file("t.json"), content);
    }
}

//! Tests the content of trace files, DOT graphs and share URLs.

use std::fs;

use checker_core::replay::validate_trace;
use explorer::model_host::load_checkable_model;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::share_link::SharePayload;
use serde_json::{Value as Json, json};
use tla_syntax::source::SourceFile;
use trace_format::readers::import_traces;

use crate::support::{ROOT, TRACE_DIRECTORY, Workspace, check_lamp, run_diverge};

#[test]
fn json_dump_equals_the_dump_of_tlc() {
    let workspace = Workspace::new();
    for (config, sample) in [("Depot", "dumptrace"), ("DepotAlias", "alias-dumptrace")] {
        workspace.run(&format!(
            "-dumpTrace json t.json -config {config} {ROOT}/{TRACE_DIRECTORY}/Depot"
        ));
        let expected =
            fs::read_to_string(format!("{ROOT}/{TRACE_DIRECTORY}/{sample}.json")).unwrap();
        let expected: Json = serde_json::from_str(&expected).unwrap();
        assert_eq!(workspace.read_json("t.json")["counterexample"], expected["counterexample"]);
    }
}

#[test]
fn itf_file_link_and_converted_log_contain_the_same_trace() {
    let workspace = Workspace::new();
    let flags = "--itf t.itf.json --json --link https://example.org/diverge/#/old";
    let report = workspace.run(&format!("{flags} {ROOT}/{TRACE_DIRECTORY}/Depot")).parse_json();
    let itf = workspace.read_json("t.itf.json");
    assert_eq!(itf["#meta"]["diverge"]["violates"], "Shallow");
    assert_eq!(report["trace"], itf);
    let converted_trace =
        run_diverge(&format!("convert {TRACE_DIRECTORY}/console.log")).parse_json();
    assert_eq!(converted_trace["states"], itf["states"]);
    assert_eq!(
        converted_trace["#meta"]["diverge"]["modelValues"],
        itf["#meta"]["diverge"]["modelValues"]
    );

    let link = report["link"].as_str().unwrap();
    let encoded_payload = link.strip_prefix("https://example.org/diverge/#/own?v=1&with=").unwrap();
    let payload = SharePayload::decode_payload(encoded_payload).unwrap();
    assert_eq!([payload.spec.unwrap(), payload.config.unwrap()], ["Depot.tla", "Depot.cfg"]);
    assert_eq!(json!(payload.trace), itf);
}

/// A spec in which `x` is initially the model value `a` or the string `"a"`. Only the state with
/// `x = "a"` has a successor.
const AMBIGUOUS_SPEC: &str = r#"CONSTANTS a, b VARIABLES x, y
    Init == x \in {a, "a"} /\ y = <<>>
    Step(v) == x = "a" /\ x' = v /\ y' = <<{a, "a", b}, (a :> 1 @@ "a" :> 2)>>
    Next == Step(a)
    Inv == y = <<>>"#;
const AMBIGUOUS_CONFIG: &str =
    "CONSTANTS a = a b = b INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";

#[test]
fn itf_distinguishes_a_model_value_from_an_equal_string() {
    let workspace = Workspace::with_spec(AMBIGUOUS_SPEC, AMBIGUOUS_CONFIG);
    workspace.write_file("log", workspace.run("--itf t.json T").stdout);
    let (itf, model_value) = (workspace.read_json("t.json"), json!({ "#unserializable": "a" }));
    assert_eq!(itf["#meta"]["diverge"]["modelValues"], json!(["b"]));
    assert_eq!([&itf["states"][0]["x"], &itf["states"][1]["x"]], [&json!("a"), &model_value]);
    let entries = json!([["a", { "#bigint": "2" }], [model_value, { "#bigint": "1" }]]);
    assert_eq!(
        itf["states"][1]["y"],
        json!([{ "#set": ["a", "b", model_value] }, { "#map": entries }])
    );
    assert_eq!(workspace.run("convert t.json").parse_json(), itf);
    assert_eq!(workspace.run("convert log").parse_json()["states"], itf["states"]);
}

#[test]
fn traces_with_a_model_value_and_an_equal_string_replay_in_every_format() {
    let workspace = Workspace::with_spec(AMBIGUOUS_SPEC, AMBIGUOUS_CONFIG);
    workspace.run("--itf t.json -dumpTrace json dump.json T").assert_absent("Cannot");
    let last_state = &workspace.read_json("dump.json")["counterexample"]["state"][1][1];
    assert_eq!(last_state["y"][1], json!({ "a": 1, "\"a\"": 2 }));
    // Create a trace without `modelValues`, which encodes both `a` and `"a"` as strings.
    workspace.write_file("ambiguous.json", workspace.read_file("t.json"));
    workspace.replace_text("ambiguous.json", r##"{"#unserializable":"a"}"##, r#""a""#);
    workspace.replace_text("ambiguous.json", r#","modelValues":["b"]"#, "");

    let read_source_file =
        |name: &str| SourceFile { name: name.into(), text: workspace.read_file(name) };
    let model = load_checkable_model(&ModelFiles::new(
        read_source_file("T.tla"),
        read_source_file("T.cfg"),
    ))
    .unwrap();
    for name in ["t.json", "dump.json", "ambiguous.json"] {
        assert_eq!(
            validate_trace(&import_traces(&read_source_file(name)).unwrap().traces[0], &model),
            Ok(())
        );
    }
}

#[test]
fn graph_path_gets_the_dot_extension() {
    let workspace = Workspace::new();
    let flags =
        format!("-dump dot,actionlabels,colorize {}", workspace.get_path("graph").display());
    check_lamp(&flags, "").assert_output(0, &[]);
    let graph = workspace.read_file("graph.dot");
    assert!(graph.contains(r#"3 -> 1 [label="Back",color=2"#), "{graph}");
}

#[test]
fn write_failure_is_reported_after_the_verdict() {
    let workspace = Workspace::new();
    let path = workspace.get_path("missing/file").display().to_string();
    check_lamp(&format!("-dump dot {path}"), "").assert_output(255, &["No error", "Cannot write"]);
    check_lamp(&format!("--itf {path}"), "BelowTwo").assert_output(12, &["Cannot write"]);
}

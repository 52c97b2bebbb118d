//! Imports the sample traces of other checkers, and replays each trace against its spec.

use checker_core::model::Model;
use checker_core::replay::validate_trace;
use checker_core::{Check, CheckOptions};
use fastrand::Rng;
use serde_json::{Value as Json, json};
use tla_syntax::source::SourceFile;
use trace_format::Verdict;
use trace_format::itf::Trace;
use trace_format::readers::{ImportedTraces, import_traces};

use crate::support::{SpecFiles, check_in_all_modes, create_file, load_spec, read_file, run_check};

fn read_sample(name: &str) -> SourceFile {
    read_file(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/trace-format/tests/data/traces"),
        name,
    )
}

fn read_sample_index() -> Vec<Json> {
    let index: Json = serde_json::from_str(&read_sample("index.json").text).unwrap();
    index["files"].as_array().unwrap().clone()
}

fn import_file(file: &SourceFile) -> ImportedTraces {
    import_traces(file).unwrap_or_else(|error| panic!("{error}"))
}

fn import_sample_trace(name: &str) -> Trace {
    import_file(&read_sample(name)).traces.remove(0)
}

fn load_sample_model(spec: &str, config: &str) -> Model {
    SpecFiles::new(read_sample(spec), read_sample(config)).load().unwrap()
}

#[test]
fn each_sample_matches_its_index_entry() {
    let index = read_sample_index();
    assert!(index.len() >= 24);
    for entry in index {
        let name = entry["file"].as_str().unwrap();
        let traces = import_file(&read_sample(name)).traces;
        let summarize_trace = |trace: &Trace| {
            let metadata = &trace.metadata.diverge;
            let mut variables: Vec<String> =
                serde_json::from_value(entry["variables"].clone()).unwrap();
            let mut actual = trace.variable_names.clone();
            variables.sort();
            actual.sort();
            assert_eq!(actual, variables, "{name}");
            json!({
                "states": trace.states.len(),
                "verdict": metadata.verdict,
                "violated": metadata.violated_name,
                "actions": trace.states.iter().map(|state| state.parse_action()).collect::<Vec<_>>(),
                "loop_to_state": trace.loop_index.map(|index| index + 1),
                "stutters": metadata.is_stuttering,
            })
        };
        assert_eq!(traces.iter().map(summarize_trace).collect::<Json>(), entry["traces"], "{name}");
        for trace in traces {
            let saved_file = create_file("saved", &serde_json::to_string(&trace).unwrap());
            assert_eq!(import_file(&saved_file).traces, std::slice::from_ref(&trace), "{name}");
            let (spec, config) = trace.create_placeholder_model();
            SpecFiles::new(spec, config).load().unwrap();
        }
    }
}

#[test]
fn all_log_formats_import_as_the_same_trace() {
    let console_trace = import_sample_trace("console.log");
    for name in ["tool.log", "difftrace.log", "ci-timestamps.log"] {
        assert_eq!(import_sample_trace(name), console_trace, "{name}");
    }
    assert_eq!(import_sample_trace("lasso-tool.log"), import_sample_trace("lasso.log"));
    assert_eq!(
        import_sample_trace("initial-state-tool.log"),
        import_sample_trace("initial-state.log")
    );
    assert_eq!(
        import_sample_trace("dumptrace-unwrapped.json"),
        import_sample_trace("dumptrace.json")
    );

    let checked_trace =
        Check::new(&load_sample_model("Depot.tla", "Depot.cfg"), CheckOptions::default())
            .run_to_completion()
            .trace
            .to_itf();
    assert_eq!(console_trace.states, checked_trace.states);
    assert_eq!(
        json!(console_trace.metadata.diverge.model_values),
        json!(["Nobody", "van1", "van2"])
    );
}

#[test]
fn each_trace_format_replays() {
    let depot_model = load_sample_model("Depot.tla", "Depot.cfg");
    for name in ["console.log", "dumptrace.json"] {
        assert_eq!(validate_trace(&import_sample_trace(name), &depot_model), Ok(()), "{name}");
    }
    let lamp_model = load_sample_model("Lamp.tla", "Lamp.cfg");
    for name in ["lasso.log", "lasso-dumptrace.json", "stuttering.log", "simulate.log"] {
        assert_eq!(validate_trace(&import_sample_trace(name), &lamp_model), Ok(()), "{name}");
    }
    let body = r#"VARIABLES x, y Init == x = {<<1, 2>>, <<2, 1>>} /\ y = [a |-> <<>>, b |-> <<7>>] Next == UNCHANGED <<x, y>>"#;
    let model = load_spec(body, "INIT Init NEXT Next").unwrap();
    let is_accepted = |x: Json| {
        let y = json!({ "#map": [["b", { "#map": [[1, 7]] }], ["a", { "#tup": [] }]] });
        let itf = json!({ "vars": ["y", "x"], "states": [{ "y": y, "x": x }] });
        validate_trace(&import_file(&create_file("x", &itf.to_string())).traces[0], &model).is_ok()
    };
    assert!(is_accepted(json!({ "#set": [{ "#tup": [2, 1] }, [1, { "#bigint": "2" }]] })));
    assert!(!is_accepted(json!({ "#set": [[2, 1], [2, 1]] })));
    assert!(!is_accepted(json!([[1, 2], [2, 1]])));
}

#[test]
fn replay_error_names_the_first_disallowed_step() {
    let get_replay_error = |name: &str, old_text: &str, new_text: &str, model: &Model| {
        let mut edited_file = read_sample(name);
        assert!(edited_file.text.contains(old_text), "{name} has no {old_text}");
        edited_file.text = edited_file.text.replacen(old_text, new_text, 1);
        validate_trace(&import_file(&edited_file).traces[0], model).unwrap_err().message
    };
    let (depot_model, lamp_model) =
        (load_sample_model("Depot.tla", "Depot.cfg"), load_sample_model("Lamp.tla", "Lamp.cfg"));
    assert_eq!(
        get_replay_error("console.log", "level = -2", "level = 5", &depot_model),
        "The spec does not allow state 3 of this trace, the step Plan. \
         Its nearest step, Plan, gives level = -2, where the trace has 5."
    );
    assert!(
        get_replay_error("console.log", "driver = van1", r#"driver = "van1""#, &depot_model)
            .contains("state 2")
    );
    assert!(
        get_replay_error(
            "dumptrace.json",
            r#""state":[[1,{"level":0"#,
            r#""state":[[1,{"level":1"#,
            &depot_model
        )
        .contains("state 1")
    );
    assert!(
        get_replay_error("lasso.log", "Back to state 2", "Back to state 1", &lamp_model)
            .contains("back to state 1")
    );
    let alias_message =
        validate_trace(&import_sample_trace("alias.log"), &depot_model).unwrap_err().message;
    assert!(
        alias_message.contains("depth, entries, coming") && alias_message.contains("ALIAS"),
        "{alias_message}"
    );
}

#[test]
fn placeholder_model_loads_with_arbitrary_variable_names() {
    let names = ["a::x", "b::x", "x", "IF", "TRUE", "WF_y", "7", "", "größe", "NoStep"];
    let state: serde_json::Map<_, _> =
        names.iter().map(|name| (name.to_string(), json!(1))).collect();
    let itf = json!({ "vars": names, "states": [state] });
    let (spec, config) =
        import_file(&create_file("x", &itf.to_string())).traces[0].create_placeholder_model();
    SpecFiles::new(spec.clone(), config).load().unwrap();
    assert_eq!(spec.text.matches("VARIABLE").count(), names.len());
}

#[test]
fn mutated_samples_do_not_panic_and_accepted_ones_round_trip() {
    let mut rng = fastrand::Rng::with_seed(6);
    let depot_model = load_sample_model("Depot.tla", "Depot.cfg");
    let (mut accepted_count, mut rejected_count) = (0, 0);
    for entry in read_sample_index() {
        let original_text: Vec<char> =
            read_sample(entry["file"].as_str().unwrap()).text.chars().collect();
        for _ in 0..200 {
            let mut text = original_text.clone();
            for _ in 0..rng.usize(1..4) {
                let (target_offset, source_offset) =
                    (rng.usize(..=text.len()), rng.usize(..original_text.len()));
                let end = text.len().min(target_offset + rng.usize(..8).pow(rng.u32(..4)));
                text.splice(
                    target_offset..end,
                    original_text[source_offset..].iter().copied().take(rng.usize(..12)),
                );
            }
            let Ok(actual) = import_traces(&create_file("x", &String::from_iter(text))) else {
                rejected_count += 1;
                continue;
            };
            accepted_count += 1;
            for trace in actual.traces {
                validate_trace(&trace, &depot_model).ok();
                let saved_file = create_file("saved", &serde_json::to_string(&trace).unwrap());
                assert_eq!(import_file(&saved_file).traces, [trace]);
            }
        }
    }
    assert!(
        accepted_count > 500 && rejected_count > 500,
        "{accepted_count} accepted, {rejected_count} refused"
    );
}

const CONFIG: &str = "CONSTANTS a = a b = b INIT Init NEXT Next INVARIANT Inv";
const STRINGS: [&str; 8] =
    ["", "x", "1", "two words", r#"\"q\" \\"#, r"\n\t", "<<é>>, |->", "TRUE"];

/// Generates a random TLA+ expression whose type at each nesting level is selected by `shape`.
/// Values with equal `shape` are comparable, and can therefore be elements of one set.
fn generate_value(rng: &mut Rng, shape: &[u8]) -> String {
    let (kind, item_shape) = (shape[0], &shape[1..]);
    let count = rng.usize(..4);
    let mut generate_items =
        |count| Vec::from_iter((0..count).map(|_| generate_value(rng, item_shape)));
    match kind {
        0 if item_shape.is_empty() => format!("({})", rng.i32(-9..10) * 200_000_000),
        1 if item_shape.is_empty() => format!("\"{}\"", STRINGS[rng.usize(..STRINGS.len())]),
        2 if item_shape.is_empty() => rng.bool().to_string().to_uppercase(),
        _ if item_shape.is_empty() => rng.char('a'..='b').to_string(),
        0 => format!("{{{}}}", generate_items(count).join(", ")),
        1 => format!("<<{}>>", generate_items(count).join(", ")),
        2 => format!("[left |-> {}]", generate_items(2).join(", right |-> ")),
        _ => format!("({})", generate_items(2).join(" :> ")),
    }
}

#[test]
fn printed_values_round_trip_through_the_parser_and_the_importer() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let shape = Vec::from_iter((0..rng.usize(1..5)).map(|_| rng.u8(..4)));
        let expression = generate_value(&mut rng, &shape);
        let load_with_excluded_value = |excluded_value: &str| {
            let body = format!(
                "CONSTANTS a, b VARIABLE x Init == x = {expression} Next == x' = x Inv == x # {excluded_value}"
            );
            load_spec(&body, CONFIG).unwrap()
        };
        let result = check_in_all_modes(&load_with_excluded_value("x"));
        let listing = result.trace.format_listing(false).to_string();
        let printed_value = listing.split_once("x = ").unwrap().1;
        let verdict =
            run_check(&load_with_excluded_value(printed_value), CheckOptions::default()).verdict;
        assert_eq!(verdict, Verdict::Violated("Inv".into()), "{expression}\n{printed_value}");

        let log = import_traces(&create_file("log", &listing)).unwrap();
        assert_eq!(
            validate_trace(&log.traces[0], &load_with_excluded_value("x")),
            Ok(()),
            "{expression}\n{printed_value}"
        );
    }
}

#[test]
fn counterexample_with_deeply_nested_values_replays() {
    let body = "CONSTANTS a, b VARIABLES x, n Init == x = <<>> /\\ n = 0
        Next == x' = <<x>> /\\ n' = n + 1 Inv == n < 140";
    let model = load_spec(body, CONFIG).unwrap();
    let trace = run_check(&model, CheckOptions::default()).trace.to_itf();
    assert_eq!((trace.states.len(), validate_trace(&trace, &model)), (141, Ok(())));
}

#[test]
fn comment_that_mentions_an_algorithm_needs_no_translation() {
    for body in [
        "\\* --algorithm Count { { skip } }",
        "(* Pass --algorithm to select the strategy. *)",
        "Flag == \"--algorithm\"",
        "(* --algorithm Count { { skip } } *) ASSUME 1 + 1 = 2",
    ] {
        assert!(load_spec(body, "").is_ok(), "{body}");
    }
}

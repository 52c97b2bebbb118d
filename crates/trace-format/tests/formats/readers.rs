//! Tests the readers of TLC logs, TLC JSON dumps and ITF, including malformed input.

use serde_json::json;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;
use trace_format::readers::{ImportedTraces, import_traces};

fn create_file(name: &str, text: &str) -> SourceFile {
    SourceFile { name: name.into(), text: text.into() }
}

fn read_sample(name: &str) -> SourceFile {
    let path = format!("{}/tests/data/traces/{name}", env!("CARGO_MANIFEST_DIR"));
    create_file(name, &std::fs::read_to_string(path).unwrap())
}

fn import_file(file: &SourceFile) -> ImportedTraces {
    import_traces(file).unwrap_or_else(|error| panic!("{error}"))
}

fn import_sample_trace(name: &str) -> Trace {
    import_file(&read_sample(name)).traces.remove(0)
}

fn get_import_error(text: &str) -> String {
    import_traces(&create_file("x", text)).unwrap_err().message
}

/// Creates a log with one state, which assigns `value` to `x`.
fn create_log(value: &str) -> String {
    format!("State 1: <Initial predicate>\nx = {value}\n\n")
}

#[test]
fn line_prefixes_and_whitespace_do_not_change_the_trace() {
    type LineTransform = fn(usize, &str) -> String;
    let transforms: [LineTransform; 10] = [
        |_, line| format!("{line}\r\n"),
        |_, line| format!("{line}\r"),
        |_, line| format!("{line}  \n\n"),
        |_, line| format!("{}\n", line.trim()),
        |_, line| format!("    {line}\n"),
        |_, line| format!("> {line}\n"),
        |line_index, line| format!("[2027-01-02T13:38:{line_index}.120Z] {line}\n"),
        |line_index, line| format!("13:{line_index:02}:07  {line}\n"),
        |line_index, line| format!("check\tRun TLC\t2027-01-02T13:38:{line_index}.12Z {line}\n"),
        |_, line| format!("\x1b[36mtlc-1  |\x1b[0m {line}\n"),
    ];
    for name in ["console.log", "difftrace.log", "lasso.log", "continue.log", "tool.log"] {
        let original_file = read_sample(name);
        for (number, transform) in transforms.iter().enumerate() {
            let text: String = original_file
                .text
                .lines()
                .enumerate()
                .map(|(line_index, line)| transform(line_index, line))
                .collect();
            assert_eq!(
                import_file(&create_file(name, &text)),
                import_file(&original_file),
                "{name}, change {number}"
            );
        }
    }
    let fenced_json = format!("```json\n{}\n```\n", read_sample("dumptrace.json").text);
    assert_eq!(
        import_file(&create_file("x", &fenced_json)).traces,
        [import_sample_trace("dumptrace.json")]
    );
    let mut log_with_prints = read_sample("console.log");
    assert!(log_with_prints.text.contains("State 2:"));
    log_with_prints.text = log_with_prints.text.replacen(
        "State 2:",
        "<<\"at\", 1>>\n\"Error: none\"\n[ a |-> 1,\n  b |-> 2 ]\nState 2:",
        1,
    );
    assert_eq!(import_file(&log_with_prints).traces, [import_sample_trace("console.log")]);
}

#[test]
fn endings_and_summaries_describe_the_reported_result() {
    for (name, ending) in [
        ("console.log", "TLC reported that the invariant Shallow is violated."),
        ("action-property.log", "TLC reported that the property Rises is violated."),
        (
            "lasso.log",
            "TLC reported that the temporal property Settles is violated: \
             the run reaches state 4, then it goes back to state 2, for ever.",
        ),
        ("stuttering-dumptrace.json", "The run reaches state 3, then it stays there, for ever."),
        (
            "eval-error.log",
            "TLC reported an error: Attempted to access index 3 of tuple <<1, 2>> which is out of bounds.",
        ),
        ("quint-mbt.itf.json", "The checker reported a violation."),
    ] {
        assert_eq!(import_sample_trace(name).describe_ending().as_deref(), Some(ending));
    }
    assert_eq!(import_sample_trace("dumptrace.json").describe_ending(), None);

    let get_summary = |text: &str| import_file(&create_file("x", text)).summary.unwrap();
    let success_text = read_sample("no-error.log").text;
    assert_eq!(
        get_summary(&success_text),
        "TLC found no error: 5 states generated, 4 distinct states found, depth 4."
    );
    let (truncated_log, _) = success_text.split_once("Model checking completed").unwrap();
    assert_eq!(get_summary(truncated_log), "The log has no verdict and no trace.");
    assert!(
        get_summary(&format!("{truncated_log}Error: Assumption A is false.\n{success_text}"))
            .contains("A is false")
    );
    assert!(get_summary(&read_sample("dumptrace.json").text).contains("sets read as sequences"));
    assert!(get_summary(&create_log("1")).contains("may be cut off"));
    assert!(get_summary(&create_log("1").repeat(150)).contains("holds 150 traces"));
    assert_eq!(import_file(&read_sample("continue.log")).summary, None);
}

#[test]
fn distributed_log_yields_counts_or_the_last_step() {
    let success_text = import_file(&read_sample("distributed-pass.log")).summary.unwrap();
    assert!(
        success_text.starts_with("TLC found no error") && success_text.contains(" 2164 distinct"),
        "{success_text}"
    );
    let ImportedTraces { traces, summary } = import_file(&read_sample("distributed-violation.log"));
    assert_eq!(traces[0].states[1].parse_action().as_deref(), Some("RemoveStep"));
    assert_eq!(
        (traces[0].metadata.source.as_str(), traces[0].describe_ending()),
        ("Homies.tla", None)
    );
    assert!(summary.unwrap().contains("only the run's last step"));
}

#[test]
fn printed_values_convert_to_equivalent_itf_values() {
    let parse_value = |text: &str| {
        import_file(&create_file("x", &create_log(text))).traces[0].states[0].parse_values()["x"]
            .clone()
    };
    assert_eq!(parse_value("-2147483648"), json!({ "#bigint": "-2147483648" }));
    assert_eq!(parse_value("[NEW |-> TRUE, IF |-> null]"), json!({ "NEW": true, "IF": "null" }));
    assert_eq!(parse_value(r#"<<a, "a", b>>"#), json!([{ "#unserializable": "a" }, "a", "b"]));
    let pairs: Vec<_> = (0..2000).map(|key| format!("{key} :> TRUE")).collect();
    assert_eq!(
        parse_value(&format!("({})", pairs.join(" @@\n  ")))["#map"].as_array().unwrap().len(),
        2000
    );

    assert_eq!(
        import_sample_trace("unassigned.log").states[1].parse_values()["key"],
        json!({ "#unserializable": "no value" })
    );
    let lasso_trace = import_sample_trace("lasso.itf.json");
    assert_eq!(
        lasso_trace.states[1].parse_values()["total"],
        json!({ "#bigint": "-9007199254740993" })
    );
    assert_eq!(lasso_trace.parameter_names, ["Limit"]);
    let quint_trace = import_sample_trace("quint-mbt.itf.json");
    assert_eq!(
        json!(quint_trace.states[2].parse_picks()),
        json!({ "item": "pear", "count": { "#bigint": "2" } })
    );
    assert!(quint_trace.states[1].parse_picks().is_empty());
}

#[test]
fn malformed_input_reports_cause_and_position() {
    let console_log = read_sample("console.log").text;
    let truncate_at = |marker: &str| console_log[..console_log.rfind(marker).unwrap()].to_owned();
    let create_itf = |value: &str| format!(r#"{{"vars": ["x"], "states": [{{"x": {value}}}]}}"#);
    for (text, expected) in [
        (String::new(), "is empty"),
        ("Error: npm failed".to_owned(), "not a log"),
        ("{}".to_owned(), "holds no trace"),
        (truncate_at("  600000"), "cut off"),
        (truncate_at(r"/\ note"), "line 55: The log is cut off"),
        (console_log.replace("State 2:", "State 5:"), "line 30: State 5 is out of place"),
        (
            console_log.replace("State 4: <", "<"),
            "line 56: level: The state has this variable twice",
        ),
        (create_log("1 + 2"), "line 2: x: `1 + 2` is not a value"),
        (create_log("1..3202710"), "limit of 1,000,000 values in one state"),
        (create_log("1..2000000000"), "limit of 5,000,000 values"),
        (create_log(&"1".repeat(5 << 20)), "limit of 4 MiB"),
        (create_itf(&format!("[{}1]", "1,".repeat(5_000_001))), "limit of 5,000,000 values"),
        (r#"[{"x": 1}, {"x": 1, "y": 2}]"#.to_owned(), "state 2: It has more variables"),
        (create_log(&format!("{}{}", "{".repeat(41), "}".repeat(41))), "more than 40 deep"),
        (create_log(&"<<".repeat(100_000)), "deep"),
        (
            r#"[[1, {"x": 1}], [2, null]]"#.to_owned(),
            "Invalid TLC JSON dump: expected `[2, {variables}]` at `state[1]`, found `[2,null]`.",
        ),
        (
            r#"{"vars": ["x"], "states": 7}"#.to_owned(),
            "Invalid ITF: expected a non-empty array at `states`, found `7`.",
        ),
        (create_itf("1.5"), "state 1: x: 1.5 is not a value"),
        (create_itf(r##"{"#map": [[1]]}"##), "is not a value"),
        (create_itf(&"[".repeat(100_000)), "line 1 column"),
        (create_itf("1").replace(r#""x": 1"#, ""), "state 1: There is no value for x"),
        (create_itf("1").replacen('{', r#"{"loop": 1,"#, 1), "`loop` must be"),
        (create_itf("1").replacen('{', r##"{"#meta": {"diverge": {"version": 2}},"##, 1), "newer"),
    ] {
        let message = get_import_error(&text);
        assert!(message.contains(expected), "no {expected:?} in {message:?}");
    }
}

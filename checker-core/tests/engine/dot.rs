//! Tests that the exported DOT graph matches the result of the exhaustive check.

use checker_core::CheckOptions;
use checker_core::dot::{DotExporter, DotStyle};
use checker_core::model::Model;

use crate::simulate::{COUNTER, load_counter};
use crate::support::{SpecFiles, load_spec, run_check};

fn write_dot(model: &Model) -> String {
    let statistics = run_check(model, CheckOptions::default()).statistics;
    let style = DotStyle { has_action_labels: true, is_colorized: true };
    let mut text = Vec::new();
    DotExporter::new(model, style, u64::MAX).unwrap().write(&statistics, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn graph_has_the_states_that_the_check_found() {
    let count_nodes = |text: &str| {
        let statements = text.lines().filter(|line| {
            line.starts_with(|first_character: char| first_character.is_ascii_digit())
        });
        statements.filter(|line| line.split(' ').nth(1) != Some("->")).count()
    };
    let constrained_graph = write_dot(&load_counter("CONSTRAINT Small"));
    assert_eq!(
        (count_nodes(&constrained_graph), constrained_graph.matches(" -> ").count()),
        (4, 5)
    );
    assert_eq!(constrained_graph.matches("\",style=filled]").count(), 2);
    assert_eq!(count_nodes(&write_dot(&load_counter("INVARIANT Small"))), 5);
    let delivery_model =
        SpecFiles::read_bundled("session-delivery", "SessionDelivery_Holdings").load().unwrap();
    assert_eq!(count_nodes(&write_dot(&delivery_model)), 2164);
    assert!(DotExporter::new(&load_counter("VIEW Small"), DotStyle::default(), u64::MAX).is_err());
}

#[test]
fn labels_escape_special_characters() {
    let body = r#"VARIABLE x Init == x = "\"]; \\N &lt;" Next == x' = x"#;
    let text = write_dot(&load_spec(body, "INIT Init NEXT Next").unwrap());
    assert!(text.contains(r#"0 [label="x = \"\\\"]; \\\\N &amp;lt;\"",style=filled];"#), "{text}");
}

#[test]
fn spec_that_reads_the_level_is_rejected() {
    let body = format!(r#"{COUNTER} Shallow == TLCGet("level") < 3"#);
    let model = load_spec(&body, "INIT Init NEXT Next CONSTRAINT Shallow").unwrap();
    let statistics = run_check(&model, CheckOptions::default()).statistics;
    let error = DotExporter::new(&model, DotStyle::default(), u64::MAX)
        .unwrap()
        .write(&statistics, &mut Vec::new())
        .unwrap_err();
    assert!(error.message.contains("level"), "{error}");
}

#[test]
fn edges_are_distinct_and_keep_their_action_before_an_error() {
    let body = r"VARIABLE x Init == x = 0 Repeat == \E n \in 0..(x + 1) : x' = 1
        Divide == \E n \in 0..(x + 1) : x' = 2 \div (1 - n) Next == Repeat \/ Divide";
    let text = write_dot(&load_spec(body, "INIT Init NEXT Next").unwrap());
    assert_eq!(text.matches(r#"0 -> 1 [label="Repeat""#).count(), 1, "{text}");
    assert_eq!(text.matches(r#"0 -> 2 [label="Divide""#).count(), 1, "{text}");
}

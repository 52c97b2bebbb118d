//! Renders the explanation of a formula's truth value, with the values that each subformula reads.

use explorer_schema::explanation::{ExplanationLine, ObservedValue};
use leptos::prelude::*;

use super::navigation::render_step_link;
use crate::components::elements::{render_code, render_group};
use crate::state::TraceState;

const MAX_SUMMARY_VALUES: usize = 4;
/// The exclusive upper bound, in bytes, on the length of a witness that `format_summary` includes.
const WITNESS_LENGTH_LIMIT: usize = 40;
const MAX_INDENT_DEPTH: usize = 8;

/// Formats `lines` as one line, such as `u = b, v = a: f[b][a] is 1, f[a][b] is 0`.
pub fn format_summary(lines: &[ExplanationLine]) -> String {
    let witnesses = lines.iter().flat_map(|line| &line.witnesses).map(String::as_str);
    let witnesses = Vec::from_iter(witnesses.filter(|text| text.len() < WITNESS_LENGTH_LIMIT));
    let mut values = Vec::new();
    for line in lines.iter().filter(|line| line.witnesses.is_empty()) {
        // A computed value (no `writer_index`) is more informative than its inputs, so if
        // `has_computed` is true, the inputs are omitted.
        let is_computed = |value: &ObservedValue| value.writer_index.is_none();
        let has_computed = line.values.iter().any(is_computed);
        let selected_values = line.values.iter().filter(|value| is_computed(value) == has_computed);
        values.extend(selected_values.map(|value| format!("{} is {}", value.name, value.value)));
    }
    values.truncate(MAX_SUMMARY_VALUES);
    let parts = [witnesses.join(", "), values.join(", ")];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ")
}

pub fn render_explanation_lines(trace_state: TraceState, lines: &[ExplanationLine]) -> AnyView {
    let render_line = |line: &ExplanationLine| {
        let result_text = match (line.witnesses.is_empty(), line.is_true) {
            (true, true) => "is true".to_owned(),
            (true, false) => "is false".to_owned(),
            (false, true) => format!("holds for {}", line.witnesses.join(", ")),
            (false, false) => format!("fails for {}", line.witnesses.join(", ")),
        };
        let values = line.values.iter().map(|value| render_observed_value(trace_state, value));
        view! {
            <div class="explanation-line" style=format!("--depth: {}", line.depth.min(MAX_INDENT_DEPTH))>
                {render_code(&line.source_text)}
                " "
                <span class:is-false=!line.is_true>{result_text}</span>
                {values.collect_view()}
            </div>
        }
        .into_any()
    };
    render_group("explanation-lines", lines.iter().map(render_line))
}

/// Renders `observed_value` with its change in the current step, or else with a link to the step at
/// `writer_index`.
pub fn render_observed_value(trace_state: TraceState, observed_value: &ObservedValue) -> AnyView {
    let (text, writer_index) = match (&observed_value.difference, &observed_value.previous_value) {
        (Some(difference), _) => (difference.clone(), None),
        (None, Some(previous_value)) if *previous_value == observed_value.value => {
            (format!("stays {previous_value}"), None)
        }
        (None, Some(previous_value)) => {
            (format!("{previous_value} → {}", observed_value.value), None)
        }
        (None, None) => (format!("is {}", observed_value.value), observed_value.writer_index),
    };
    let writer_link = writer_index.map(|index| render_step_link(trace_state, index));
    view! {
        <div class="observed-value">
            <span>
                <code>{observed_value.name.clone()}</code>
                " "
                <b>{text}</b>
            </span>
            {writer_link.map(|link| view! { <small>"from " {link}</small> })}
        </div>
    }
    .into_any()
}

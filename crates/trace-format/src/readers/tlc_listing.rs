//! Converts the variable assignments of one trace in a TLC log from text to ITF values.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};
use tla_syntax::error::{Error, Result};

use super::tlc_error::ErrorMessage;
use super::{add_context, check_variable_count};
use crate::itf::values::encode_opaque;
use crate::itf::{Trace, create_trace_error};
use crate::printed_value::PrintedValueParser;

#[derive(Default)]
pub struct Listing {
    pub error_message: Option<ErrorMessage>,
    pub states: Vec<ListedState>,
    /// The trace's metadata and loop, without variables or states.
    pub trace_template: Trace,
}

pub struct ListedState {
    pub line: usize,
    pub action: Option<String>,
    pub variables: Vec<Assignment>,
}

pub struct Assignment {
    pub line: usize,
    pub name: String,
    pub value: String,
}

pub fn add_line_context(line: usize, error: Error) -> Error {
    add_context(&format!("line {line}"), error)
}

impl Listing {
    /// Parses the listed states into a `Trace`, and adds the number of parsed values to
    /// `value_count`, the running total for the log.
    pub fn parse_trace(&self, value_count: &mut usize) -> Result<Trace> {
        let mut parser =
            PrintedValueParser { value_count: *value_count, ..PrintedValueParser::default() };
        let mut trace = self.parse_states(&mut parser)?;
        // ITF encodes model values as strings, which is ambiguous if the trace has both `a` and
        // `"a"`.
        let ambiguous_names = &parser.model_values & &parser.strings;
        if !ambiguous_names.is_empty() {
            parser = PrintedValueParser {
                value_count: *value_count,
                opaque_names: ambiguous_names,
                ..PrintedValueParser::default()
            };
            trace = self.parse_states(&mut parser)?;
        }
        *value_count = parser.value_count;
        trace.metadata.diverge.model_values = Some(parser.model_values);
        if let Some(error_message) = &self.error_message {
            error_message.record_verdict(&mut trace.metadata.diverge);
        }
        Ok(trace)
    }

    fn parse_states(&self, parser: &mut PrintedValueParser) -> Result<Trace> {
        let mut trace = self.trace_template.clone();
        let first_state = &self.states[0];
        check_variable_count(first_state.variables.len())
            .map_err(|error| add_line_context(first_state.line, error))?;
        trace.variable_names =
            first_state.variables.iter().map(|assignment| assignment.name.clone()).collect();
        // Maps each variable name to (latest value text, parsed value, nested value count).
        let mut latest_values = FxHashMap::<&str, (&str, Json, usize)>::default();
        for (index, state) in self.states.iter().enumerate() {
            parser.value_count_before_state = parser.value_count;
            for (assignment_index, assignment) in state.variables.iter().enumerate() {
                let Assignment { line, name, value } = assignment;
                let add_position = |error| add_line_context(*line, add_context(name, error));
                if state.variables[..assignment_index]
                    .iter()
                    .any(|assignment| assignment.name == *name)
                {
                    return Err(add_position(create_trace_error(
                        "The state has this variable twice.",
                    )));
                }
                match latest_values.get(name.as_str()) {
                    None if index > 0 => {
                        return Err(add_position(create_trace_error(
                            "State 1 lacks this variable.",
                        )));
                    }
                    Some((text, ..)) if text == value && value != "null" => continue,
                    _ => {}
                }
                let previous_count = parser.value_count;
                let json = match self.is_unassigned(index, assignment) {
                    true => encode_opaque("no value"),
                    false => parser.parse_value(value).map_err(add_position)?,
                };
                latest_values.insert(name, (value, json, parser.value_count - previous_count));
            }
            // With `-difftrace`, an omitted variable keeps its previous value.
            parser.value_count = parser.value_count_before_state;
            let size = latest_values.values().map(|(.., size)| size).sum();
            parser.add_to_count(size).map_err(|error| add_line_context(state.line, error))?;
            let get_entry = |name: &String| (name.clone(), latest_values[name.as_str()].1.clone());
            let values: Map<_, _> = trace.variable_names.iter().map(get_entry).collect();
            trace.push_state(state.action.clone(), values);
        }
        Ok(trace)
    }

    /// Returns whether `assignment`, in the state at `index`, is TLC's `null` for an unassigned
    /// variable of the last state. Any other `null` is a model value.
    fn is_unassigned(&self, index: usize, assignment: &Assignment) -> bool {
        index + 1 == self.states.len()
            && assignment.value == "null"
            && self
                .error_message
                .as_ref()
                .is_some_and(|message| message.leaves_unassigned(&assignment.name))
    }
}

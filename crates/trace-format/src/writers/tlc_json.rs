//! Serializes a [`Counterexample`] in the format of TLC's `-dumpTrace json`, without building an
//! intermediate JSON tree.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use tla_syntax::source::SourceRange;

use crate::counterexample::{Counterexample, TraceAction, TraceValue};

#[derive(Serialize)]
struct Dump<'a> {
    #[serde(rename = "counterexample")]
    graph: Graph<'a>,
    #[serde(rename = "vars")]
    variable_names: Vec<&'a str>,
}

#[derive(Serialize)]
struct Graph<'a> {
    #[serde(rename = "action")]
    edges: Vec<(NumberedState<'a>, Action<'a>, NumberedState<'a>)>,
    #[serde(rename = "state")]
    states: Vec<NumberedState<'a>>,
}

/// A state's 1-based number, and its values.
type NumberedState<'a> = (usize, NamedValues<'a>);

#[derive(Serialize)]
struct Action<'a> {
    #[serde(rename = "name")]
    name: &'a str,
    #[serde(rename = "location", skip_serializing_if = "Option::is_none")]
    location: Option<Location<'a>>,
    #[serde(rename = "context", skip_serializing_if = "Option::is_none")]
    arguments: Option<NamedValues<'a>>,
    #[serde(rename = "parameters", skip_serializing_if = "Vec::is_empty")]
    parameter_names: Vec<&'a str>,
}

#[derive(Serialize)]
struct Location<'a> {
    #[serde(rename = "beginLine")]
    start_line: u32,
    #[serde(rename = "beginColumn")]
    start_column: u32,
    #[serde(rename = "endLine")]
    end_line: u32,
    #[serde(rename = "endColumn")]
    end_column: u32,
    #[serde(rename = "module")]
    module_name: &'a str,
}

struct NamedValues<'a>(Vec<(&'a str, &'a TraceValue)>);

/// TLC's lossy encoding: sets are arrays, model values are strings, and keys are printed text.
struct LossyValue<'a>(&'a TraceValue);

impl Counterexample {
    pub fn as_tlc_json(&self) -> impl Serialize {
        let get_numbered_state = |index| (index + 1, NamedValues(self.get_displayed_values(index)));
        let create_edge = |source_index, target_index, action| {
            (
                get_numbered_state(source_index),
                convert_action(action),
                get_numbered_state(target_index),
            )
        };
        let state_count = self.states.len();
        let last_index = state_count.checked_sub(1);
        let steps = (1..state_count)
            .map(|index| create_edge(index - 1, index, self.states[index].action.as_ref()));
        let back_edge = last_index.zip(self.loop_start).map(|(source_index, start)| {
            create_edge(source_index, start, self.loop_action.as_ref())
        });
        let last_values = last_index.into_iter().flat_map(|index| self.get_displayed_values(index));
        Dump {
            graph: Graph {
                edges: steps.chain(back_edge).collect(),
                states: (0..state_count).map(get_numbered_state).collect(),
            },
            variable_names: last_values.map(|(name, _)| name).collect(),
        }
    }
}

fn convert_action(action: Option<&TraceAction>) -> Action<'_> {
    let Some(TraceAction { name, arguments, location, .. }) = action else {
        return Action { name: "Action", location: None, arguments: None, parameter_names: vec![] };
    };
    let &SourceRange { ref module_name, start_line, start_column, end_line, end_column } = location;
    let arguments = Vec::from_iter(arguments.iter().map(|(name, value)| (name.as_str(), value)));
    Action {
        name,
        location: Some(Location { start_line, start_column, end_line, end_column, module_name }),
        parameter_names: arguments.iter().map(|(name, _)| *name).collect(),
        arguments: (!arguments.is_empty()).then_some(NamedValues(arguments)),
    }
}

impl Serialize for NamedValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, LossyValue(value))))
    }
}

impl Serialize for LossyValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            TraceValue::Boolean(boolean) => serializer.serialize_bool(*boolean),
            TraceValue::Integer(number) => serializer.serialize_i32(*number),
            TraceValue::String(text) | TraceValue::ModelValue(text) => {
                serializer.serialize_str(text)
            }
            TraceValue::Set(elements) | TraceValue::Tuple(elements) => {
                serializer.collect_seq(elements.iter().map(LossyValue))
            }
            TraceValue::Record(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, LossyValue(value))))
            }
            TraceValue::Function(entries) => {
                let values = entries.iter().map(|[_, value]| LossyValue(value));
                serializer.collect_map(format_keys(entries).into_iter().zip(values))
            }
        }
    }
}

/// Formats the keys of `entries`. String keys are unquoted, unless that would produce a duplicate
/// key, as with `a` and `"a"`.
fn format_keys(entries: &[[TraceValue; 2]]) -> Vec<Cow<'_, str>> {
    let unquoted_keys = Vec::from_iter(entries.iter().map(|[key, _]| match key {
        TraceValue::String(text) => Cow::Borrowed(&**text),
        _ => Cow::Owned(key.to_string()),
    }));
    if FxHashSet::from_iter(&unquoted_keys).len() == entries.len() {
        return unquoted_keys;
    }
    entries.iter().map(|[key, _]| Cow::Owned(key.to_string())).collect()
}

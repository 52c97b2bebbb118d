//! Converts a [`Counterexample`] to ITF.
//!
//! ITF has no model value type. A model value is encoded as a string and listed in `modelValues`. A
//! model value whose name also occurs as a string in the trace is encoded as `#unserializable`.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Map, Value as Json};
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;

use crate::counterexample::{Counterexample, TraceValue};
use crate::itf::{StateMetadata, Trace, TraceState};

/// The bytes of memory needed per byte of ITF text to build a trace (`ITF_MEMORY_FACTOR`) and to
/// replay a trace (`ITF_REPLAY_MEMORY_FACTOR`).
pub const ITF_MEMORY_FACTOR: u64 = 4;
pub const ITF_REPLAY_MEMORY_FACTOR: u64 = 32;
/// The approximate ITF size in bytes of one value without its nested values, as in
/// `{"#bigint":"12"},`.
const BYTES_PER_VALUE: u64 = 18;

impl Counterexample {
    /// Fails if the estimated ITF size exceeds `max_bytes`. Nested values share storage, so the
    /// text can be exponentially larger than the counterexample.
    pub fn check_itf_size(&self, max_bytes: u64) -> Result<(), Diagnostic> {
        let mut byte_count = 0;
        let is_within_limit = self.all_values_satisfy(&mut |value| {
            byte_count += BYTES_PER_VALUE;
            byte_count += match value {
                TraceValue::String(text) | TraceValue::ModelValue(text) => text.len() as u64,
                TraceValue::Record(fields) => {
                    fields.iter().map(|(name, _)| name.len() as u64).sum()
                }
                _ => 0,
            };
            byte_count <= max_bytes
        });
        if is_within_limit {
            return Ok(());
        }
        let message = "The counterexample's values are too large for ITF within the memory budget.";
        Err(Diagnostic::new(ErrorKind::OutOfMemory, message))
    }

    /// Converts the counterexample to ITF with no size limit. See [`Self::check_itf_size`].
    pub fn to_itf(&self) -> Trace {
        let (mut strings, mut model_values) = (BTreeSet::new(), BTreeSet::new());
        self.all_values_satisfy(&mut |value| {
            match value {
                TraceValue::String(text) => strings.insert(&**text),
                TraceValue::ModelValue(name) => model_values.insert(&**name),
                _ => false,
            };
            true
        });
        let mut trace =
            Trace::new(format!("{}.tla", self.module_name), self.variable_names.clone());
        let listed_names = model_values.difference(&strings).map(|name| (*name).to_owned());
        trace.metadata.diverge.model_values = Some(listed_names.collect());
        trace.loop_index = self.loop_start;
        trace.metadata.diverge.loop_action =
            self.loop_action.as_ref().map(|action| action.label.clone());
        trace.metadata.diverge.is_stuttering =
            self.loop_start.is_some() && self.loop_action.is_none();
        let encoder = ValueEncoder { strings };
        for (index, state) in self.states.iter().enumerate() {
            let action = state.action.as_ref().map(|action| action.label.clone());
            let metadata = StateMetadata { index, action, picks: Map::new() };
            let values = self.variable_names.iter().zip(&state.values);
            let values = values.map(|(name, value)| (name.as_str(), encoder.encode_value(value)));
            trace.states.push(TraceState::from_encoded_values(&metadata, values));
        }
        trace
    }

    /// Returns whether `predicate` holds for every variable value in every state, including nested
    /// values.
    fn all_values_satisfy<'a>(&'a self, predicate: &mut dyn FnMut(&'a TraceValue) -> bool) -> bool {
        self.states
            .iter()
            .flat_map(|state| &state.values)
            .all(|value| all_nested_values_satisfy(value, predicate))
    }
}

fn all_nested_values_satisfy<'a>(
    value: &'a TraceValue,
    predicate: &mut dyn FnMut(&'a TraceValue) -> bool,
) -> bool {
    predicate(value)
        && match value {
            TraceValue::Set(elements) | TraceValue::Tuple(elements) => {
                elements.iter().all(|element| all_nested_values_satisfy(element, predicate))
            }
            TraceValue::Record(fields) => {
                fields.iter().all(|(_, field)| all_nested_values_satisfy(field, predicate))
            }
            TraceValue::Function(entries) => {
                entries.iter().flatten().all(|part| all_nested_values_satisfy(part, predicate))
            }
            _ => true,
        }
}

struct ValueEncoder<'a> {
    /// All strings in the trace.
    strings: BTreeSet<&'a str>,
}

impl ValueEncoder<'_> {
    /// Encodes `value` as ITF JSON text, which uses much less memory than a JSON tree.
    fn encode_value(&self, value: &TraceValue) -> String {
        let encode_values =
            |values: &[TraceValue]| values.iter().map(|value| self.encode_value(value)).collect();
        let quote_string = |text: &str| Json::from(text).to_string();
        match value {
            TraceValue::Boolean(boolean) => boolean.to_string(),
            TraceValue::Integer(number) => format!(r##"{{"#bigint":"{number}"}}"##),
            TraceValue::ModelValue(name) if self.strings.contains(&**name) => {
                format!(r##"{{"#unserializable":{}}}"##, quote_string(name))
            }
            TraceValue::String(text) | TraceValue::ModelValue(text) => quote_string(text),
            TraceValue::Tuple(elements) => join_items("[", encode_values(elements), "]"),
            TraceValue::Set(elements) => {
                join_sorted(r##"{"#set":["##, encode_values(elements), "]}")
            }
            TraceValue::Function(entries) => {
                let pairs = entries.iter().map(|entry| join_items("[", encode_values(entry), "]"));
                join_sorted(r##"{"#map":["##, pairs.collect(), "]}")
            }
            TraceValue::Record(fields) => {
                let fields = fields
                    .iter()
                    .map(|(name, field)| quote_string(name) + ":" + &self.encode_value(field));
                join_sorted("{", fields.collect(), "}")
            }
        }
    }
}

/// Joins `items` between `opening` and `closing`, sorted by text so that the order is independent
/// of the spec.
fn join_sorted(opening: &str, mut items: Vec<String>, closing: &str) -> String {
    items.sort_unstable();
    join_items(opening, items, closing)
}

fn join_items(opening: &str, items: Vec<String>, closing: &str) -> String {
    let item_bytes: usize = items.iter().map(|item| item.len() + 1).sum();
    let mut text = String::with_capacity(opening.len() + item_bytes + closing.len());
    text.push_str(opening);
    for (index, item) in items.into_iter().enumerate() {
        write!(text, "{}{item}", if index > 0 { "," } else { "" }).ok();
    }
    text + closing
}

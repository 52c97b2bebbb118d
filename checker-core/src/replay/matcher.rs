//! Compares a model's values with a trace's ITF values. Set elements and function entries match in
//! any order, and a value of a lossy trace matches every value that has the same serialization.

use serde_json::Value as Json;
use trace_format::itf::DivergeMetadata;
use trace_format::itf::values::ItfValue;
use trace_format::printed_value::PrintedValueParser;

use crate::value::{Heap, Value, ValueKind};

/// Compares values in `heap` with the ITF values of a trace that has `metadata`.
pub struct ValueMatcher<'a> {
    pub heap: &'a Heap,
    pub metadata: &'a DivergeMetadata,
}

impl ValueMatcher<'_> {
    pub fn matches_value(&self, value: Value, json: &Json) -> bool {
        let heap = self.heap;
        let Some(itf_value) = ItfValue::from_json(json) else { return false };
        let get_entry = |index: usize| (heap.get_key(value, index), heap.get_items(value)[index]);
        let matches_set = |items: &[Json]| {
            match_unordered(value.len(), items.len(), &|index, trace_index| {
                self.matches_value(heap.get_items(value)[index], &items[trace_index])
            })
        };
        match (value.kind(), itf_value) {
            (_, ItfValue::Bool(boolean)) => value == Value::from_bool(boolean),
            (_, ItfValue::Int(digits)) => {
                digits.parse().is_ok_and(|integer| value == Value::from_int(integer))
            }
            (kind @ (ValueKind::String | ValueKind::ModelValue), ItfValue::Text(text)) => {
                heap.get_text(value) == text
                    && self.metadata.is_model_value(text) != Some(kind == ValueKind::String)
            }
            (ValueKind::ModelValue, ItfValue::Opaque(text)) => heap.get_text(value) == text,
            (ValueKind::Set, ItfValue::Set(items)) => matches_set(items),
            (ValueKind::Set, ItfValue::Sequence(items)) => {
                self.metadata.is_lossy && matches_set(items)
            }
            (ValueKind::Tuple, ItfValue::Sequence(items)) => {
                value.len() == items.len()
                    && heap
                        .get_items(value)
                        .iter()
                        .zip(items)
                        .all(|(item, json)| self.matches_value(*item, json))
            }
            (ValueKind::Tuple | ValueKind::Function, ItfValue::Record(fields)) => {
                let fields: Vec<_> = fields.iter().collect();
                match_unordered(value.len(), fields.len(), &|index, trace_index| {
                    let ((key, item), (name, json)) = (get_entry(index), fields[trace_index]);
                    self.matches_key_name(key, name) && self.matches_value(item, json)
                })
            }
            (ValueKind::Tuple | ValueKind::Function, ItfValue::Function(pairs)) => {
                match_unordered(value.len(), pairs.len(), &|index, trace_index| {
                    let ((key, item), pair) = (get_entry(index), &pairs[trace_index]);
                    let matches_key = match pair[0].as_str().filter(|_| self.metadata.is_lossy) {
                        Some(name) => self.matches_key_name(key, name),
                        None => self.matches_value(key, &pair[0]),
                    };
                    matches_key && self.matches_value(item, &pair[1])
                })
            }
            _ => false,
        }
    }

    /// Returns true if the field `name` denotes `key`. A lossy trace stores every key as printed
    /// text, in which TLC may order set elements differently.
    fn matches_key_name(&self, key: Value, name: &str) -> bool {
        match key.kind() {
            ValueKind::String if self.heap.get_text(key) == name => true,
            _ if !self.metadata.is_lossy => false,
            _ if key.is_atom() => self.heap.format_value(key) == name,
            _ => PrintedValueParser::default()
                .parse_value(name)
                .is_ok_and(|json| self.matches_value(key, &json)),
        }
    }
}

/// Returns true if greedy matching with `is_match` finds a bijection between `0..left_count` and
/// `0..right_count`. Both ranges usually have a similar order, so each search starts at the
/// previously matched index.
fn match_unordered(
    left_count: usize,
    right_count: usize,
    is_match: &dyn Fn(usize, usize) -> bool,
) -> bool {
    if left_count != right_count {
        return false;
    }
    let (mut is_matched, mut last_match) = (vec![false; right_count], 0);
    (0..left_count).all(|left| {
        let match_index = (last_match..right_count)
            .chain(0..last_match)
            .find(|right| !is_matched[*right] && is_match(left, *right));
        match_index.inspect(|right| (is_matched[*right], last_match) = (true, *right)).is_some()
    })
}

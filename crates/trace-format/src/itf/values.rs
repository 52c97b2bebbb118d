//! Encodes, classifies and validates ITF values, and enforces `MAX_DEPTH` and `MAX_VALUES`.

use std::borrow::Cow;

use serde_json::{Map, Value as Json};
use tla_syntax::error::{Error, Result};

use super::{DivergeMetadata, create_trace_error};

/// The maximum nesting depth. One ITF level takes up to three JSON levels, and `serde_json` parses
/// at most 128.
const MAX_DEPTH: usize = 40;
/// The maximum number of values in a file. A value takes up to 500 bytes, and wasm32 has 4 GiB of
/// address space.
const MAX_VALUES: usize = 5_000_000;

pub enum ItfValue<'a> {
    Bool(bool),
    /// An integer as decimal text, because the value may overflow every fixed-width integer type.
    Int(Cow<'a, str>),
    Text(&'a str),
    Opaque(&'a str),
    Set(&'a [Json]),
    Sequence(&'a [Json]),
    Record(&'a Map<String, Json>),
    /// A function as a list of `[key, value]` arrays.
    Function(&'a [Json]),
}

impl ItfValue<'_> {
    pub fn from_json(json: &Json) -> Option<ItfValue<'_>> {
        let fields = match json {
            Json::Null => return None,
            Json::Bool(boolean) => return Some(ItfValue::Bool(*boolean)),
            Json::Number(number) => {
                return (!number.is_f64()).then(|| ItfValue::Int(number.to_string().into()));
            }
            Json::String(text) => return Some(ItfValue::Text(text)),
            Json::Array(items) => return Some(ItfValue::Sequence(items)),
            Json::Object(fields) => fields,
        };
        let Some((tag, content)) = fields.iter().find(|(name, _)| name.starts_with('#')) else {
            return Some(ItfValue::Record(fields));
        };
        let is_pair = |item: &Json| item.as_array().is_some_and(|elements| elements.len() == 2);
        match (tag.as_str(), content) {
            _ if fields.len() > 1 => None,
            ("#bigint", Json::String(digits)) if is_integer(digits) => {
                Some(ItfValue::Int(digits.into()))
            }
            ("#unserializable", Json::String(text)) => Some(ItfValue::Opaque(text)),
            ("#set", Json::Array(items)) => Some(ItfValue::Set(items)),
            ("#tup", Json::Array(items)) => Some(ItfValue::Sequence(items)),
            ("#map", Json::Array(pairs)) if pairs.iter().all(is_pair) => {
                Some(ItfValue::Function(pairs))
            }
            _ => None,
        }
    }
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn encode_int(digits: impl ToString) -> Json {
    create_tagged_object("#bigint", digits.to_string().into())
}

pub fn encode_opaque(text: &str) -> Json {
    create_tagged_object("#unserializable", text.into())
}

pub fn encode_set(items: Vec<Json>) -> Json {
    create_tagged_object("#set", create_sorted_array(items))
}

pub fn encode_function(pairs: Vec<[Json; 2]>) -> Json {
    create_tagged_object(
        "#map",
        create_sorted_array(pairs.into_iter().map(|pair| Json::Array(pair.into())).collect()),
    )
}

pub fn encode_record(mut fields: Map<String, Json>) -> Json {
    fields.sort_keys();
    fields.into()
}

fn create_tagged_object(tag: &str, content: Json) -> Json {
    let mut object = Map::with_capacity(1);
    object.insert(tag.to_owned(), content);
    object.into()
}

/// Returns `items` as an array sorted by JSON text, so that the order is independent of the order
/// of names in the spec.
fn create_sorted_array(mut items: Vec<Json>) -> Json {
    items.sort_by_cached_key(Json::to_string);
    Json::Array(items)
}

/// Fails unless `json` is an ITF value. `depth` is the number of enclosing values.
pub fn validate_value(json: &Json, depth: usize) -> Result<()> {
    let depth = increment_depth(depth)?;
    let children: Vec<&Json> = match ItfValue::from_json(json)
        .ok_or_else(|| create_invalid_value_error(json))?
    {
        ItfValue::Set(items) | ItfValue::Sequence(items) => items.iter().collect(),
        ItfValue::Record(fields) => fields.values().collect(),
        ItfValue::Function(pairs) => pairs.iter().flat_map(|pair| [&pair[0], &pair[1]]).collect(),
        _ => Vec::new(),
    };
    children.into_iter().try_for_each(|child| validate_value(child, depth))
}

pub fn increment_depth(depth: usize) -> Result<usize> {
    if depth >= MAX_DEPTH {
        return Err(Error::limit_error(format!(
            "This value is nested more than {MAX_DEPTH} deep."
        )));
    }
    Ok(depth + 1)
}

pub fn check_value_count(count: usize) -> Result<()> {
    if count > MAX_VALUES {
        return Err(Error::limit_error("This is over the limit of 5,000,000 values."));
    }
    Ok(())
}

pub fn create_invalid_value_error(json: &Json) -> Error {
    create_trace_error(format!("{:.80} is not a value of TLA+.", json.to_string()))
}

impl DivergeMetadata {
    /// Returns whether the string `text` encodes a model value, or `None` if the trace does not
    /// distinguish model values from strings.
    pub fn is_model_value(&self, text: &str) -> Option<bool> {
        self.model_values.as_ref().map(|names| names.contains(text))
    }
}

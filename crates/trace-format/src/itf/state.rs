//! One state of a trace, stored as JSON text. The text is a tenth of the size of a JSON tree, and
//! the web app can forward the text without parsing.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::RawJson;

const METADATA_KEY: &str = "#meta";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TraceState(RawJson);

#[derive(Default, Serialize, Deserialize)]
pub struct StateMetadata {
    pub index: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub picks: Map<String, Json>,
}

#[derive(Default, Deserialize)]
struct StateHeader {
    #[serde(rename = "#meta")]
    metadata: StateMetadata,
}

impl TraceState {
    pub(crate) fn new(metadata: StateMetadata, mut values: Map<String, Json>) -> TraceState {
        values.shift_insert(0, METADATA_KEY.to_owned(), serde_json::json!(metadata));
        TraceState(RawJson::new(&values))
    }

    /// Creates a state from `values`, which pairs each variable's name with its value as JSON text.
    pub(crate) fn from_encoded_values<'a>(
        metadata: &StateMetadata,
        values: impl Iterator<Item = (&'a str, String)>,
    ) -> TraceState {
        let mut text = format!("{{\"{METADATA_KEY}\":{}", serde_json::json!(metadata));
        for (name, value) in values {
            text.extend([",", &Json::from(name).to_string(), ":", &value]);
        }
        TraceState(RawJson(RawValue::from_string(text + "}").unwrap_or_default().into()))
    }

    /// Returns the value of each variable, or an empty map if the state is malformed.
    pub fn parse_values(&self) -> Map<String, Json> {
        // A counterexample's values may exceed the default recursion limit of `serde_json`.
        let mut deserializer = serde_json::Deserializer::from_str(self.0.as_str());
        deserializer.disable_recursion_limit();
        let mut values = Map::deserialize(&mut deserializer).unwrap_or_default();
        values.shift_remove(METADATA_KEY);
        values
    }

    /// Returns the label of the action that produced this state.
    pub fn parse_action(&self) -> Option<String> {
        self.parse_metadata().action
    }

    /// Returns the nondeterministic choices of the Quint action that produced this state.
    pub fn parse_picks(&self) -> Map<String, Json> {
        self.parse_metadata().picks
    }

    fn parse_metadata(&self) -> StateMetadata {
        self.0.parse::<StateHeader>().unwrap_or_default().metadata
    }
}

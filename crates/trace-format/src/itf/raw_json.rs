//! JSON values that are stored as text and parsed on demand.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RawJson(pub(super) Arc<RawValue>);

impl RawJson {
    /// Serializes `value`. The result is `null` if serialization fails.
    pub fn new(value: &impl Serialize) -> RawJson {
        RawJson(to_raw_value(value).unwrap_or_default().into())
    }

    pub(super) fn as_str(&self) -> &str {
        self.0.get()
    }

    /// Deserializes the JSON text as `T`. Returns `None` if deserialization fails.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.as_str()).ok()
    }
}

/// Compares JSON values, ignoring whitespace and the order of object keys.
impl PartialEq for RawJson {
    fn eq(&self, other: &RawJson) -> bool {
        self.as_str() == other.as_str() || self.parse::<Json>() == other.parse::<Json>()
    }
}

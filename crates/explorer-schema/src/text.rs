//! The `Text` and `Key` types, which deserialize from a string, a number, or a tuple of parts.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// A display string. Deserialization concatenates the parts of a tuple with no separator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Json")]
pub struct Text(pub String);

/// An identifier of a row, a lane or a tap that is stable across states. Deserialization joins the
/// parts of a tuple with spaces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Json")]
pub struct Key(pub String);

impl TryFrom<Json> for Text {
    type Error = String;

    fn try_from(parts: Json) -> Result<Self, String> {
        join_parts(parts, "").map(Text)
    }
}

impl TryFrom<Json> for Key {
    type Error = String;

    fn try_from(parts: Json) -> Result<Self, String> {
        join_parts(parts, " ").map(Key)
    }
}

fn join_parts(parts: Json, separator: &str) -> Result<String, String> {
    match parts {
        Json::String(text) => Ok(text),
        Json::Number(number) => Ok(number.to_string()),
        Json::Array(parts) => {
            let parts = parts.into_iter().map(|part| join_parts(part, separator));
            Ok(parts.collect::<Result<Vec<_>, _>>()?.join(separator))
        }
        Json::Object(mut fields) if fields.contains_key("upper") => {
            Ok(join_parts(fields["upper"].take(), separator)?.to_ascii_uppercase())
        }
        Json::Object(mut fields) if fields.contains_key("whole") => {
            join_parts(fields["whole"].take(), separator)
        }
        other => Err(format!("expected a text, found {other}")),
    }
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Key {
    /// Returns whether `prefix` equals one or more complete space-separated leading parts of
    /// `self`.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.0
            .strip_prefix(prefix)
            .is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(' '))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

//! Deserializes the value of a view operator, and reports the path of a malformed field.
//!
//! `serde_path_to_error` over `serde_json::Value` also reports the path, but instantiates every
//! visitor method of every record, which adds about 30 KB to the embedded player's gzipped size.

use std::fmt::{self, Display};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value as Json, map};

pub struct ViewDeserializer(pub Json);

#[derive(Debug)]
pub struct MalformedValue {
    /// The path of the malformed field, such as `[0].sections[2].title`. Empty if the operator's
    /// top-level value is malformed.
    path: String,
    cause: String,
}

impl MalformedValue {
    fn with_parent(mut self, path_segment: fmt::Arguments) -> Self {
        self.path = format!("{path_segment}{}", self.path);
        self
    }

    fn from_type_mismatch(expected: &str, actual: &Json) -> Self {
        let actual = match actual {
            Json::Object(_) => "a record".to_owned(),
            Json::Array(_) => "a list".to_owned(),
            scalar => scalar.to_string(),
        };
        de::Error::custom(format_args!("found {actual}, expected {expected}"))
    }
}

impl Display for MalformedValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.trim_start_matches('.') {
            "" => formatter.write_str(&self.cause),
            path => write!(formatter, "{path}: {}", self.cause),
        }
    }
}

impl std::error::Error for MalformedValue {}

impl de::Error for MalformedValue {
    fn custom<T: Display>(cause: T) -> Self {
        MalformedValue { path: String::new(), cause: cause.to_string() }
    }
}

impl<'de> Deserializer<'de> for ViewDeserializer {
    type Error = MalformedValue;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, MalformedValue> {
        self.0.deserialize_any(visitor).map_err(de::Error::custom)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, MalformedValue> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, MalformedValue> {
        match self.0 {
            Json::Array(items) => visitor.visit_seq(ListItems(items.into_iter().enumerate())),
            actual => Err(MalformedValue::from_type_mismatch("a list, in << >>", &actual)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        _field_names: &[&str],
        visitor: V,
    ) -> Result<V::Value, MalformedValue> {
        match self.0 {
            Json::Object(fields) => visitor.visit_map(RecordFields {
                remaining_fields: fields.into_iter(),
                current_field: None,
            }),
            actual => Err(MalformedValue::from_type_mismatch("a record", &actual)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variant_names: &[&str],
        visitor: V,
    ) -> Result<V::Value, MalformedValue> {
        match &self.0 {
            Json::String(variant) => visitor.visit_enum(StrDeserializer::new(variant)),
            actual => Err(MalformedValue::from_type_mismatch("a string", actual)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct map identifier ignored_any
    }
}

struct ListItems(std::iter::Enumerate<std::vec::IntoIter<Json>>);

impl<'de> SeqAccess<'de> for ListItems {
    type Error = MalformedValue;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, MalformedValue> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        let result = seed.deserialize(ViewDeserializer(item));
        result.map(Some).map_err(|error| error.with_parent(format_args!("[{index}]")))
    }
}

struct RecordFields {
    remaining_fields: map::IntoIter,
    /// The field whose name has been deserialized, and whose value has not.
    current_field: Option<(String, Json)>,
}

impl<'de> MapAccess<'de> for RecordFields {
    type Error = MalformedValue;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, MalformedValue> {
        self.current_field = self.remaining_fields.next();
        let Some((name, _)) = &self.current_field else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, MalformedValue> {
        let (name, value) = self.current_field.take().unwrap_or_default();
        let result = seed.deserialize(ViewDeserializer(value));
        result.map_err(|error| error.with_parent(format_args!(".{name}")))
    }
}

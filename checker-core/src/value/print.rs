//! Formats values in TLC's output syntax.

use std::fmt;
use std::fmt::{Display, Write};

use tla_syntax::string_literal::write_quoted;

use super::heap::Heap;
use super::{Value, ValueKind};

const MAX_TRUNCATED_CHARACTERS: usize = 200;

/// Specifies which sets in a value are printed as intervals.
#[derive(Default, PartialEq)]
pub enum Notation {
    #[default]
    Plain,
    /// The notation `low..high`, which applies if the value is a nonempty set of consecutive
    /// integers.
    Interval,
    /// One notation for each item of a collection.
    Items(Vec<Notation>),
    /// The same notation for all items.
    Each(Box<Notation>),
}

impl Notation {
    fn get_item(&self, index: usize) -> &Notation {
        match self {
            Notation::Items(items) if index < items.len() => &items[index],
            Notation::Each(item) => item,
            _ => &Notation::Plain,
        }
    }
}

impl Heap {
    pub fn format_value(&self, value: Value) -> String {
        self.format_with_notation(value, &Notation::Plain)
    }

    pub fn format_with_notation(&self, value: Value, notation: &Notation) -> String {
        ValueDisplay(self, value, notation).to_string()
    }

    /// Returns the minimum and maximum of `set`, or `None` unless `set` is a nonempty set of
    /// consecutive integers.
    fn get_interval_bounds(&self, set: Value) -> Option<(i32, i32)> {
        let elements = self.get_items(set);
        let (low, high) = (elements.first()?.as_int()?, elements.last()?.as_int()?);
        (high.abs_diff(low) as usize == elements.len() - 1).then_some((low, high))
    }

    /// Formats at most 200 characters of `value`, for an error message.
    pub fn format_value_truncated(&self, value: Value) -> String {
        let mut writer = TruncatingWriter {
            text: String::new(),
            remaining_characters: MAX_TRUNCATED_CHARACTERS,
        };
        let is_complete = write!(writer, "{}", ValueDisplay(self, value, &Notation::Plain)).is_ok();
        writer.text + if is_complete { "" } else { "..." }
    }
}

/// A writer that fails when `remaining_characters` reaches 0, which aborts the formatting. The full
/// text of a value with shared substructure can be exponentially long.
struct TruncatingWriter {
    text: String,
    remaining_characters: usize,
}

impl Write for TruncatingWriter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.remaining_characters =
                self.remaining_characters.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

struct ValueDisplay<'a>(&'a Heap, Value, &'a Notation);

impl Display for ValueDisplay<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let &ValueDisplay(heap, value, notation) = self;
        let [opening_delimiter, separator, closing_delimiter] = match value.kind() {
            ValueKind::Bool => {
                return formatter.write_str(if value == Value::TRUE { "TRUE" } else { "FALSE" });
            }
            ValueKind::Int => return write!(formatter, "{}", value.payload() as i32),
            ValueKind::String => return write_quoted(heap.get_text(value), formatter),
            ValueKind::ModelValue => return formatter.write_str(heap.get_text(value)),
            ValueKind::Unset => return formatter.write_str("null"),
            ValueKind::Set
                if *notation == Notation::Interval
                    && let Some((low, high)) = heap.get_interval_bounds(value) =>
            {
                return write!(formatter, "{low}..{high}");
            }
            ValueKind::Set => ["{", ", ", "}"],
            ValueKind::Tuple => ["<<", ", ", ">>"],
            ValueKind::Function if heap.is_record(value) => ["[", ", ", "]"],
            ValueKind::Function => ["(", " @@ ", ")"],
        };
        formatter.write_str(opening_delimiter)?;
        for (index, item) in heap.get_items(value).iter().enumerate() {
            formatter.write_str(if index > 0 { separator } else { "" })?;
            match opening_delimiter {
                "[" => write!(formatter, "{} |-> ", heap.get_text(heap.get_key(value, index)))?,
                "(" => write!(
                    formatter,
                    "{} :> ",
                    ValueDisplay(heap, heap.get_key(value, index), &Notation::Plain)
                )?,
                _ => {}
            }
            ValueDisplay(heap, *item, notation.get_item(index)).fmt(formatter)?;
        }
        formatter.write_str(closing_delimiter)
    }
}

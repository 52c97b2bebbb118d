//! Run-time type checks. TLA+ is untyped, so a value of the wrong kind is an evaluation error.

use tla_syntax::error::{Error, Result};

use super::heap::Heap;
use super::{Value, ValueKind};

impl Heap {
    /// Creates the error for `actual`, which is not of the kind that `expected` describes.
    #[cold]
    pub fn create_type_error(&self, expected: &str, actual: Value) -> Error {
        Error::evaluation_error(format!(
            "Expected {expected}, but found {}.",
            self.format_value_truncated(actual)
        ))
    }

    #[inline(always)]
    pub fn expect_int(&self, value: Value) -> Result<i32> {
        value.as_int().ok_or_else(|| self.create_type_error("an integer", value))
    }

    #[inline(always)]
    pub fn expect_set(&self, value: Value) -> Result<Value> {
        if value.kind() == ValueKind::Set {
            Ok(value)
        } else {
            Err(self.create_type_error("a set", value))
        }
    }

    #[inline(always)]
    pub fn expect_sequence(&self, value: Value) -> Result<Value> {
        if value.kind() == ValueKind::Tuple {
            Ok(value)
        } else {
            Err(self.create_type_error("a sequence", value))
        }
    }

    #[inline(always)]
    pub fn expect_function(&self, value: Value) -> Result<Value> {
        if value.is_function() {
            Ok(value)
        } else {
            Err(self.create_type_error("a function or record", value))
        }
    }
}

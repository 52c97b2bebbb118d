//! TLC's order of values, which determines equality, CHOOSE, enumeration order and printing.

use std::cmp::Ordering;

use tla_syntax::error::{Error, Result};

use super::heap::Heap;
use super::{Value, ValueKind};

/// The ordering of two values, wrapped in `Err` if TLA+ does not define the comparison. The `Err`
/// ordering is still a consistent total order, so a sort can finish before the error is reported.
type Comparison = Result<Ordering, Ordering>;

impl Heap {
    #[inline(always)]
    pub fn are_equal(&self, left: Value, right: Value) -> Result<bool> {
        // Atoms of the same kind (and the same type, for model values) have equal upper 32 bits.
        if left == right || (left.is_atom() && left.0 >> 32 == right.0 >> 32) {
            return Ok(left == right);
        }
        Ok(self.compare_values(left, right)?.is_eq())
    }

    #[inline]
    pub fn compare_values(&self, left: Value, right: Value) -> Result<Ordering> {
        self.compare_structurally(left, right)
            .map_err(|_| self.create_comparison_error((left, right)))
    }

    /// Compares `left` and `right` like [`Self::compare_values`], but also orders incomparable
    /// values.
    pub fn compare_total(&self, left: Value, right: Value) -> Ordering {
        self.compare_structurally(left, right).unwrap_or_else(|ordering| ordering)
    }

    /// Compares `left` and `right` like [`Self::compare_total`], and stores the pair in `mismatch`
    /// if the values are incomparable.
    #[inline(always)]
    pub(super) fn compare_recording_mismatch(
        &self,
        left: Value,
        right: Value,
        mismatch: &mut Option<(Value, Value)>,
    ) -> Ordering {
        self.compare_structurally(left, right).unwrap_or_else(|ordering| {
            *mismatch = Some((left, right));
            ordering
        })
    }

    #[cold]
    pub(super) fn create_comparison_error(&self, (left, right): (Value, Value)) -> Error {
        let (left, right) = (self.format_value_truncated(left), self.format_value_truncated(right));
        Error::evaluation_error(format!(
            "Cannot compare {left} with {right}: they are different kinds of value. \
             For a placeholder such as \"none\", use a model value, which compares with anything."
        ))
    }

    #[inline(always)]
    pub(super) fn compare_structurally(&self, left: Value, right: Value) -> Comparison {
        // Atoms of the same kind and type are ordered by payload, except for computed strings.
        let is_ordered_by_payload = left.kind() < ValueKind::String
            || (left.kind() == ValueKind::String && left.payload() < self.source_string_count);
        if left.0 >> 32 == right.0 >> 32 && is_ordered_by_payload || left == right {
            return Ok((left.payload() as i32).cmp(&(right.payload() as i32)));
        }
        self.compare_distinct(left, right)
    }

    fn compare_distinct(&self, mut left: Value, mut right: Value) -> Comparison {
        // A function's first handle is its domain, so all keys are compared before any value.
        while !left.is_atom() && (left.kind(), left.len()) == (right.kind(), right.len()) {
            let pairs =
                self.get_storage(left).iter().copied().zip(self.get_storage(right).iter().copied());
            if left.is_temporary() || right.is_temporary() {
                return self.compare_pairs(pairs);
            }
            // For interned values, the first pair of unequal handles determines the order.
            let Some(pair) = pairs.into_iter().find(|(left, right)| left != right) else { break };
            (left, right) = pair;
        }
        use ValueKind::*;
        match (left.kind(), right.kind()) {
            (Bool, Bool) | (Int, Int) => Ok((left.payload() as i32).cmp(&(right.payload() as i32))),
            (String, String) => Ok(self.compare_strings(left, right)),
            (ModelValue, ModelValue)
                if left.len() == right.len() || left.len() == 0 || right.len() == 0 =>
            {
                Ok(left.payload().cmp(&right.payload()))
            }
            _ if left.is_untyped_model_value() => Ok(Ordering::Less),
            _ if right.is_untyped_model_value() => Ok(Ordering::Greater),
            (Set, Set) | (Tuple | Function, Tuple | Function) if left.len() != right.len() => {
                Ok(left.len().cmp(&right.len()))
            }
            (Tuple, Function) | (Function, Tuple) => self.compare_keys(left, right),
            _ => Err((left.kind(), left.payload()).cmp(&(right.kind(), right.payload()))),
        }
    }

    #[cold]
    fn compare_keys(&self, left: Value, right: Value) -> Comparison {
        self.compare_pairs(
            (0..left.len()).map(|index| (self.get_key(left, index), self.get_key(right, index))),
        )
    }

    #[inline(always)]
    fn compare_pairs(&self, pairs: impl Iterator<Item = (Value, Value)>) -> Comparison {
        for (left, right) in pairs.filter(|(left, right)| left != right) {
            let ordering = self.compare_structurally(left, right)?;
            if ordering.is_ne() {
                return Ok(ordering);
            }
        }
        Ok(Ordering::Equal)
    }

    /// Compares the strings `left` and `right` by first occurrence in the source. Strings computed
    /// at run time sort last and by text, so that the result does not depend on evaluation order.
    fn compare_strings(&self, left: Value, right: Value) -> Ordering {
        if left.payload().min(right.payload()) < self.source_string_count {
            left.payload().cmp(&right.payload())
        } else {
            self.get_text(left).cmp(self.get_text(right))
        }
    }
}

//! Operations on enumerated sets, which are sorted slices without duplicates.

use std::cmp::Ordering;

use tla_syntax::error::Result;

use super::Value;
use super::heap::{BuilderMark, Heap};

/// The largest set for which a linear scan of handles is faster than a binary search.
const MAX_LINEAR_SEARCH_LENGTH: usize = 16;

impl Heap {
    /// Builds a set from the elements pushed since `start`, in any order.
    pub fn end_set(&mut self, start: BuilderMark) -> Result<Value> {
        let is_ascending = |left: &Value, right: &Value| {
            matches!(self.compare_structurally(*left, *right), Ok(Ordering::Less))
        };
        if !self.builder_stack[start.0..].is_sorted_by(is_ascending) {
            self.sort_and_deduplicate(start)?;
        }
        self.end_sorted_set(start)
    }

    fn sort_and_deduplicate(&mut self, start: BuilderMark) -> Result<()> {
        let mut items = std::mem::take(&mut self.builder_stack);
        let mut mismatch = None;
        items[start.0..].sort_unstable_by(|left, right| {
            self.compare_recording_mismatch(*left, *right, &mut mismatch)
        });
        let mut last_index = start.0;
        for index in start.0 + 1..items.len() {
            if !matches!(
                self.compare_structurally(items[last_index], items[index]),
                Ok(Ordering::Equal)
            ) {
                last_index += 1;
                items[last_index] = items[index];
            }
        }
        items.truncate(last_index + 1);
        self.builder_stack = items;
        mismatch.map_or(Ok(()), |pair| Err(self.create_comparison_error(pair)))
    }

    pub fn create_set(&mut self, elements: &[Value]) -> Result<Value> {
        let start = self.begin_collection();
        self.builder_stack.extend_from_slice(elements);
        self.end_set(start)
    }

    /// Returns the index of `element` in `set`, or `None` if `element` is not a member.
    #[inline]
    pub fn find_element_index(&self, set: Value, element: Value) -> Result<Option<usize>> {
        let items = self.get_storage(set);
        if items.len() <= MAX_LINEAR_SEARCH_LENGTH {
            if let Some(index) = items.iter().position(|item| *item == element) {
                return Ok(Some(index));
            }
            if element.is_atom() {
                // Untyped model values sort first, so the last element determines the set's kind.
                return items.last().map_or(Ok(None), |last_item| {
                    self.are_equal(element, *last_item).map(|_| None)
                });
            }
        }
        Ok(self.binary_search(items, element)?.ok())
    }

    /// Searches the sorted `items` for `element`. The inner result is `Ok` with the index of
    /// `element`, or `Err` with the insertion index.
    fn binary_search(&self, items: &[Value], element: Value) -> Result<Result<usize, usize>> {
        let (mut low, mut high) = (0, items.len());
        while low < high {
            let middle_index = (low + high - 1) / 2;
            match self.compare_values(element, items[middle_index])? {
                Ordering::Less => high = middle_index,
                Ordering::Equal => return Ok(Ok(middle_index)),
                Ordering::Greater => low = middle_index + 1,
            }
        }
        Ok(Err(low))
    }

    fn insert_element(&mut self, set: Value, element: Value) -> Result<Value> {
        let Err(index) = self.binary_search(self.get_storage(set), element)? else {
            return Ok(set);
        };
        let start = self.begin_collection();
        self.push_items(set);
        self.builder_stack.insert(start.0 + index, element);
        self.end_sorted_set(start)
    }

    pub fn compute_union(&mut self, left: Value, right: Value) -> Result<Value> {
        let (left, right) = (self.expect_set(left)?, self.expect_set(right)?);
        let (larger_set, smaller_set) =
            if left.len() < right.len() { (right, left) } else { (left, right) };
        match *self.get_storage(smaller_set) {
            [] => return Ok(larger_set),
            [element] => return self.insert_element(larger_set, element),
            _ => {}
        }
        let (start, mut left_index, mut right_index) = (self.begin_collection(), 0, 0);
        loop {
            let (ordering, min_item) = match (
                self.get_storage(left).get(left_index),
                self.get_storage(right).get(right_index),
            ) {
                (Some(&left_item), Some(&right_item)) => {
                    match self.compare_values(left_item, right_item)? {
                        Ordering::Greater => (Ordering::Greater, right_item),
                        ordering => (ordering, left_item),
                    }
                }
                (Some(&left_item), None) => (Ordering::Less, left_item),
                (None, Some(&right_item)) => (Ordering::Greater, right_item),
                (None, None) => return self.end_sorted_set(start),
            };
            self.push_item(min_item);
            left_index += usize::from(ordering.is_le());
            right_index += usize::from(ordering.is_ge());
        }
    }

    pub fn compute_big_union(&mut self, sets: Value) -> Result<Value> {
        let start = self.begin_collection();
        for index in 0..self.expect_set(sets)?.len() {
            self.push_items(self.expect_set(self.get_items(sets)[index])?);
        }
        self.end_set(start)
    }

    pub fn create_interval(&mut self, low: i32, high: i32) -> Result<Value> {
        let start = self.begin_enumeration((i64::from(high) - i64::from(low) + 1).max(0) as u64)?;
        self.builder_stack.extend((low..=high).map(Value::from_int));
        self.end_sorted_set(start)
    }

    pub fn create_power_set(&mut self, set: Value) -> Result<Value> {
        let size = self.expect_set(set)?.len();
        let start = self.begin_enumeration(1 << size.min(63))?;
        for member_mask in 0..1_usize << size {
            let subset_start = self.begin_collection();
            for index in (0..size).filter(|index| member_mask >> index & 1 == 1) {
                self.push_item(self.get_items(set)[index]);
            }
            let subset = self.end_sorted_set(subset_start)?;
            self.push_item(subset);
        }
        self.end_set(start)
    }

    /// Creates the set of all functions on `domain` whose nth value is in `ranges[n]`.
    pub fn create_function_set(&mut self, domain: Value, ranges: &[Value]) -> Result<Value> {
        let mut function_count = 1_u64;
        for range in ranges {
            function_count = function_count.saturating_mul(self.expect_set(*range)?.len() as u64);
        }
        let start = self.begin_enumeration(function_count)?;
        for rank in 0..function_count as usize {
            let (function_start, mut weight) = (self.begin_collection(), function_count as usize);
            for range in ranges {
                weight /= range.len();
                self.push_item(self.get_items(*range)[rank / weight % range.len()]);
            }
            let function = self.end_function(function_start, domain)?;
            self.push_item(function);
        }
        self.end_sorted_set(start)
    }

    pub fn create_product(&mut self, sets: &[Value]) -> Result<Value> {
        let domain = self.create_interval(1, sets.len() as i32)?;
        self.create_function_set(domain, sets)
    }

    pub fn create_permutations(&mut self, set: Value) -> Result<Value> {
        let size = self.expect_set(set)?.len();
        let function_count = (1..=size as u64).fold(1, u64::saturating_mul);
        let start = self.begin_enumeration(function_count)?;
        for rank in 0..function_count as usize {
            let (function_start, mut weight) = (self.begin_collection(), function_count as usize);
            let mut remaining_elements = self.get_items(set).to_vec();
            for remaining_count in (1..=size).rev() {
                weight /= remaining_count;
                self.push_item(remaining_elements.remove(rank / weight % remaining_count));
            }
            let function = self.end_function(function_start, set)?;
            self.push_item(function);
        }
        self.end_sorted_set(start)
    }
}

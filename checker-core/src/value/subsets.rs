//! Enumerates the k-element subsets of a set.

use tla_syntax::error::Result;

use super::Value;
use super::heap::{Heap, check_element_count};

impl Heap {
    /// Returns the set of the subsets of `set` with `size` elements. No other subset is built.
    pub fn enumerate_subsets_of_size(&mut self, size: Value, set: Value) -> Result<Value> {
        let (size, element_count) = (self.expect_int(size)?, self.expect_set(set)?.len());
        let Some(size) = usize::try_from(size).ok().filter(|size| *size <= element_count) else {
            return self.create_set(&[]);
        };
        let mut subset_count = 1;
        for index in 0..size.min(element_count - size) {
            subset_count = subset_count * (element_count - index) as u64 / (index + 1) as u64;
            check_element_count(subset_count)?;
        }
        let (start, mut indices) = (self.begin_collection(), Vec::from_iter(0..size));
        // The lexicographic order of `indices` equals the sort order of the subsets.
        loop {
            let subset_start = self.begin_collection();
            for &index in &indices {
                self.push_item(self.get_items(set)[index]);
            }
            let subset = self.end_sorted_set(subset_start)?;
            self.push_item(subset);
            let can_increment =
                |position: &usize| indices[*position] < element_count - size + position;
            let Some(position) = (0..size).rfind(can_increment) else {
                return self.end_sorted_set(start);
            };
            let first_index = indices[position] + 1;
            indices.splice(position.., first_index..first_index + size - position);
        }
    }
}

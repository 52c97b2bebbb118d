//! The errors that end a liveness check without a verdict.

use tla_syntax::error::Error;

use crate::search::NodeId;

pub type LivenessResult<T> = Result<T, LivenessError>;

pub struct LivenessError {
    pub error: Error,
    /// The state in which a predicate could not be evaluated.
    pub node: Option<NodeId>,
}

impl From<Error> for LivenessError {
    fn from(error: Error) -> Self {
        LivenessError { error, node: None }
    }
}

/// The number of bytes that the analysis of a graph may still allocate.
pub struct MemoryBudget(pub u64);

impl MemoryBudget {
    pub fn reserve_bytes(&mut self, byte_count: usize) -> LivenessResult<()> {
        self.0 = self.0.checked_sub(byte_count as u64).ok_or_else(Error::out_of_memory)?;
        Ok(())
    }

    /// Grows `items` to `length` with copies of `value`.
    pub fn grow_list<T: Clone>(
        &mut self,
        items: &mut Vec<T>,
        length: usize,
        value: T,
    ) -> LivenessResult<()> {
        let added_count = length.saturating_sub(items.len());
        self.reserve_bytes(added_count * size_of::<T>())?;
        items.reserve_exact(added_count);
        items.resize(items.len() + added_count, value);
        Ok(())
    }

    #[inline]
    pub fn push_item<T>(&mut self, items: &mut Vec<T>, item: T) -> LivenessResult<()> {
        if items.len() == items.capacity() {
            let added_count = items.len() / 4 + 16;
            self.reserve_bytes(added_count * size_of::<T>())?;
            items.reserve_exact(added_count);
        }
        items.push(item);
        Ok(())
    }
}

//! Encodes a model's initial states in blocks, so that the whole set is never in memory at once.

use std::mem::take;
use std::sync::{Arc, Mutex, PoisonError};

use tla_syntax::error::Result;

use super::StateSpace;
use crate::model::{CheckFailure, check_collected_count};
use crate::search::{InitialStateStream, StateBuffer};

/// A block ends at `MAX_BLOCK_STATES` states, or when the generator's heap has grown by
/// `MAX_BLOCK_HEAP_BYTES`.
const MAX_BLOCK_STATES: usize = 1 << 12;
const MAX_BLOCK_HEAP_BYTES: usize = 1 << 20;

/// The lines that `Print` writes in the evaluation context of an initial-state stream. Shared,
/// because the state space does not own that context.
#[derive(Clone, Default)]
pub struct StreamOutput(Arc<Mutex<Vec<String>>>);

impl StreamOutput {
    fn append_lines(&self, lines: &mut Vec<String>) {
        if !lines.is_empty() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).append(lines);
        }
    }

    pub fn take_lines(&self) -> Vec<String> {
        take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl StateSpace {
    /// Returns an error if the initial states are too many to collect in memory, or if the initial
    /// predicate cannot be evaluated.
    pub fn check_initial_state_count(&mut self) -> Result<()> {
        let mut state_count = 0;
        let result = self.create_initial_stream(0)(&mut |block, _| {
            state_count += block.len();
            check_collected_count(state_count).is_err()
        });
        match result {
            Err(CheckFailure::Error(error)) => Err(error),
            _ => check_collected_count(state_count),
        }
    }

    /// Streams the initial states in blocks, omitting the first `skipped_count`. The first block
    /// contains the model's stored initial states. The generator has a separate context, so that
    /// each block can be checked while the initial predicate is still being evaluated.
    pub(super) fn create_initial_stream(
        &mut self,
        skipped_count: usize,
    ) -> InitialStateStream<CheckFailure> {
        let (stored_states, mut block) = (self.initial_states.clone(), StateBuffer::default());
        stored_states
            .iter()
            .skip(skipped_count)
            .for_each(|cells| self.encode_cells(cells, &mut block));
        let generator = self
            .initial_state_generator
            .clone()
            .map(|generator| (generator, self.encoder.clone_for_new_heap()));
        let output = self.initial_output.clone();
        Box::new(move |consume_block| {
            if consume_block(take(&mut block), 0) {
                return Ok(());
            }
            let Some((generator, mut encoder)) = generator else { return Ok(()) };
            let (mut codes, mut heap_bytes, mut output_bytes) = (Vec::new(), 0, 0);
            let (skipped_count, mut trailing_output) =
                (skipped_count.max(stored_states.len()), Vec::new());
            let result =
                generator.generate_states(skipped_count, &mut trailing_output, |cells, context| {
                    let heap = &context.heap;
                    codes.clear();
                    codes.extend(
                        cells
                            .iter()
                            .enumerate()
                            .map(|(cell, value)| encoder.encode_value(cell, *value, heap)),
                    );
                    encoder.encode_state(&codes, &mut block);
                    output_bytes += context
                        .printed_lines
                        .iter()
                        .map(|line| size_of_val(line) + line.len())
                        .sum::<usize>();
                    output.append_lines(&mut context.printed_lines);
                    if block.len() < MAX_BLOCK_STATES
                        && heap.get_memory_usage() < heap_bytes + MAX_BLOCK_HEAP_BYTES
                    {
                        return Ok(false);
                    }
                    heap_bytes = heap.get_memory_usage();
                    Ok(consume_block(
                        take(&mut block),
                        heap_bytes + encoder.get_memory_usage() + output_bytes,
                    ))
                });
            output.append_lines(&mut trailing_output);
            // The states that precede an error are checked before the error is reported.
            if !block.is_empty()
                && consume_block(block, heap_bytes + encoder.get_memory_usage() + output_bytes)
            {
                return Ok(());
            }
            Ok(result?)
        })
    }
}

//! SYMMETRY and VIEW reduction: computes the key that identifies a state in the search.
//!
//! A key is packed like a state. The key is derived from the canonical representative, the
//! lexicographically least permutation of the state. Under a VIEW, the cells of hidden variables
//! are then set to zero, and each computed component of the view is stored in an extra cell.

use std::cmp::Ordering;
use std::mem::take;
use std::ops::RangeFrom;

use tla_syntax::error::Result;

use super::StateSpace;
use super::evaluator::{CachedFormula, FormulaScope};
use crate::model::Model;
use crate::runtime::Permutation;
use crate::search::StateBuffer;

const UNKNOWN_CODE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Reduction {
    /// The memoized code of each permuted value, indexed by permutation, target cell, and the code
    /// in the source cell.
    images: Vec<Vec<Vec<u32>>>,
    view_components: Vec<CachedFormula>,
    codes: Vec<u32>,
    representative: StateBuffer,
}

impl Reduction {
    pub fn new(model: &Model, tree_indices: &mut RangeFrom<usize>) -> Self {
        let compiled_model = &model.compiled_model;
        let components = compiled_model.view.iter().flat_map(|view| &view.computed_components);
        Reduction {
            images: vec![
                vec![Vec::new(); compiled_model.layout.cell_count()];
                compiled_model.symmetry.len()
            ],
            view_components: components
                .map(|component| CachedFormula::new(component, FormulaScope::State, tree_indices))
                .collect(),
            ..Reduction::default()
        }
    }

    pub fn extra_cell_count(&self) -> usize {
        self.view_components.len()
    }

    pub fn get_memory_usage(&self) -> usize {
        self.images.iter().flatten().map(|images| size_of_val(images) + images.capacity() * 4).sum()
    }
}

impl StateSpace {
    pub(super) fn append_reduced_key(
        &mut self,
        state: &[u64],
        output: &mut StateBuffer,
    ) -> Result<()> {
        let mut reduction = take(&mut self.reduction);
        self.decode_state(0, state);
        let result =
            self.canonicalize_state(&mut reduction).and_then(|()| self.apply_view(&mut reduction));
        self.encoder.encode_state(&reduction.codes, output);
        self.reduction = reduction;
        result
    }

    /// Stores the least permutation of the decoded state in `codes`.
    fn canonicalize_state(
        &mut self,
        Reduction { images, codes, .. }: &mut Reduction,
    ) -> Result<()> {
        codes.clear();
        codes.extend(&self.step.codes[..self.compiled_model.layout.cell_count()]);
        for (permutation_index, images) in images.iter_mut().enumerate() {
            let mut is_less = false;
            for (cell, (images, least_code)) in images.iter_mut().zip(&mut *codes).enumerate() {
                let source = self.compiled_model.symmetry[permutation_index].source_cells[cell];
                let image = match images.get(self.step.codes[source] as usize) {
                    Some(&image) if image != UNKNOWN_CODE => image,
                    _ => self.compute_image(permutation_index, cell, images)?,
                };
                if !is_less
                    && image != *least_code
                    && self.compare_codes(cell, image, *least_code).is_gt()
                {
                    break;
                }
                is_less |= image != *least_code;
                *least_code = image;
            }
        }
        Ok(())
    }

    #[cold]
    fn compute_image(
        &mut self,
        permutation_index: usize,
        cell: usize,
        images: &mut Vec<u32>,
    ) -> Result<u32> {
        let Self { compiled_model, encoder, context, step, .. } = self;
        let (Permutation { mapping, source_cells: sources }, heap) =
            (&compiled_model.symmetry[permutation_index], &mut context.heap);
        let code = step.codes[sources[cell]] as usize;
        let value = encoder.decode_value(sources[cell], code as u32, heap);
        heap.drop_temporaries();
        // A variable whose value does not match its layout is stored unsplit in its first cell, and
        // is permuted in place.
        if value.strip_marker().is_some() {
            let cell_value = encoder.decode_value(cell, step.codes[cell], heap);
            let image =
                heap.permute_value(cell_value.strip_marker().unwrap_or(cell_value), *mapping)?;
            return Ok(encoder.encode_value(cell, heap.intern(image).with_marker(), heap));
        }
        let image = heap.permute_value(value, *mapping)?;
        images.resize(images.len().max(code + 1), UNKNOWN_CODE);
        images[code] = encoder.encode_value(cell, heap.intern(image), heap);
        Ok(images[code])
    }

    /// Compares the codes `left` and `right` of `cell`. Any fixed order yields the same equivalence
    /// classes, unless a VIEW hides part of the representative. Under a VIEW, the decoded values
    /// are compared, because codes differ between executions.
    #[inline]
    fn compare_codes(&mut self, cell: usize, left: u32, right: u32) -> Ordering {
        if self.compiled_model.view.is_none() {
            return left.cmp(&right);
        }
        let heap = &mut self.context.heap;
        let [left, right] = [left, right].map(|code| self.encoder.decode_value(cell, code, heap));
        heap.compare_total(
            left.strip_marker().unwrap_or(left),
            right.strip_marker().unwrap_or(right),
        )
    }

    /// Replaces `codes` with the codes of the VIEW.
    fn apply_view(
        &mut self,
        Reduction { view_components, codes, representative, .. }: &mut Reduction,
    ) -> Result<()> {
        if !view_components.is_empty() && !self.compiled_model.symmetry.is_empty() {
            representative.clear();
            self.encoder.encode_state(codes, representative);
            self.decode_state(0, representative.get(0));
        }
        for component in view_components {
            let cell = codes.len();
            codes.push(self.evaluate_cached(component, |Self { context, encoder, .. }| {
                let value = component.formula.evaluate(context)?;
                Ok(encoder.encode_value(cell, context.heap.intern(value), &context.heap))
            })?);
        }
        let hidden_cells = self.compiled_model.view.iter().flat_map(|view| &view.hidden_cells);
        hidden_cells.for_each(|cell| codes[*cell] = 0);
        Ok(())
    }
}

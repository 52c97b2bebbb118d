//! Symmetry reduction (`SYMMETRY`) and state projection (`VIEW`), expressed on the cells of a
//! state.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tla_syntax::error::{Error, Result};

use super::formula::Formula;
use super::layout::{StateLayout, VariableShape};
use crate::value::{Heap, Value, ValueKind};

const MAX_PERMUTATIONS: usize = 50_000;

/// A compiled `VIEW`. Two states are equivalent if they are equal in each cell outside
/// `hidden_cells`, and in the value of each of `computed_components`.
pub struct StateView {
    pub hidden_cells: Vec<usize>,
    /// The components of the view that are not plain variables.
    pub computed_components: Vec<Formula>,
}

pub struct Permutation {
    /// The `mapping` argument of [`Heap::permute_value`].
    pub mapping: Value,
    /// For each target cell, the index of the source cell whose permuted value the target cell
    /// receives.
    pub source_cells: Vec<usize>,
}

impl Permutation {
    pub fn new(mapping: Value, layout: &StateLayout, heap: &mut Heap) -> Result<Self> {
        let mut source_cells: Vec<usize> = (0..layout.cell_count()).collect();
        for variable in &layout.variables {
            let VariableShape::Function { domain, .. } = variable.shape else { continue };
            for (index, source_cell) in variable.cells.clone().enumerate() {
                let key = heap.permute_value(heap.get_items(domain)[index], mapping)?;
                let target_cell =
                    variable.find_cell(heap, key).expect("split domains are symmetric");
                source_cells[target_cell] = source_cell;
            }
        }
        Ok(Permutation { mapping, source_cells })
    }
}

/// Returns the mapping of each element of the group that `generator_set` generates, except the
/// identity. The group is the breadth-first closure of the identity under the generators.
pub fn generate_symmetry_group(generator_set: Value, heap: &mut Heap) -> Result<Vec<Value>> {
    let mut model_values = Vec::new();
    let generators = heap.get_items(heap.expect_set(generator_set)?).to_vec();
    for &generator in &generators {
        let (domain, images) = (heap.get_domain(generator)?, heap.get_items(generator).to_vec());
        let image_set = heap.create_set(&images)?;
        if images.iter().any(|image| image.kind() != ValueKind::ModelValue)
            || !heap.are_equal(domain, image_set)?
        {
            return Err(heap.create_type_error("a permutation of model values", generator));
        }
        model_values.extend(images);
    }
    // Model values of different types cannot share a domain, so a group element is represented as
    // the list of the images of `model_values`, not as a function.
    model_values.sort_by_cached_key(|value| value.payload() as usize);
    model_values.dedup();
    let mut group = IndexSet::<_, FxBuildHasher>::from_iter([model_values.clone()]);
    let mut index = 0;
    while let Some(images) = group.get_index(index).cloned() {
        for &generator in &generators {
            let apply_generator = |value: &Value| {
                let entry = heap.iter_entries(generator).find(|(key, _)| key == value);
                entry.map_or(*value, |(_, image)| image)
            };
            group.insert(images.iter().map(apply_generator).collect());
        }
        if group.len() > MAX_PERMUTATIONS {
            return Err(Error::limit_error(
                "This symmetry has more than 50,000 permutations. Use smaller sets, or permute fewer of them.",
            ));
        }
        index += 1;
    }
    let create_mapping = |images: &Vec<Value>| {
        let mapping = heap.create_tuple(&[model_values.as_slice(), images].concat())?;
        Ok(heap.intern(mapping))
    };
    group.iter().skip(1).map(create_mapping).collect()
}

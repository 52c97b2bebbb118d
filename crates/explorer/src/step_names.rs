//! Names the successors of a state, for the `then=` parameter of a link.
//!
//! A name is TLC's action label, or `Start` for an initial state. If several successors share a
//! label, each name also lists the `path=value` leaves that are not common to all of those
//! successors, in depth-first order. Existing share links contain these names, so the format must
//! not change.

use checker_core::model::{Model, State, TraceStep};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tla_syntax::error::Result;

use crate::Explorer;
use crate::value_tree::list_children;

const INITIAL_STEP_LABEL: &str = "Start";

pub(crate) type NamedStep = (String, TraceStep);

impl Explorer {
    /// Returns the named successors of `source`, or the named initial states if `source` is `None`.
    /// Returns an empty list for a `TraceSource::Unchecked` trace.
    pub(crate) fn list_named_steps(
        &mut self,
        source: Option<&TraceStep>,
    ) -> Result<Vec<NamedStep>> {
        if self.trace.as_unchecked().is_some() {
            return Ok(Vec::new());
        }
        let steps = match source {
            Some(source) => self.model.get_successors(&source.state)?,
            None => self.model.collect_initial_states()?,
        };
        let get_label =
            |step| self.model.get_action_label(step).unwrap_or(INITIAL_STEP_LABEL).to_owned();
        let mut names: Vec<String> = steps.iter().map(get_label).collect();
        let mut indices_by_label: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, label) in names.iter().enumerate() {
            indices_by_label.entry(label.clone()).or_default().push(index);
        }
        for indices in indices_by_label.values().filter(|indices| indices.len() > 1) {
            let states = indices.iter().map(|index| &steps[*index].state);
            let leaf_sets = states.map(|state| list_leaves(&mut self.model, state));
            let leaf_sets = leaf_sets.collect::<Result<Vec<_>>>()?;
            let mut leaf_counts: FxHashMap<&String, usize> = FxHashMap::default();
            for leaf in leaf_sets.iter().flatten() {
                *leaf_counts.entry(leaf).or_default() += 1;
            }
            for (index, leaves) in indices.iter().zip(&leaf_sets) {
                let distinguishing_leaves =
                    leaves.iter().filter(|leaf| leaf_counts[leaf] < indices.len());
                names[*index].extend(distinguishing_leaves.flat_map(|leaf| [" ", leaf]));
            }
        }
        Ok(names.into_iter().zip(steps).collect())
    }
}

/// Returns `path=value` for each value in `state` that is not a non-empty function.
fn list_leaves(model: &mut Model, state: &State) -> Result<IndexSet<String>> {
    let (mut leaves, mut stack) = (IndexSet::new(), model.get_variable_values(state)?);
    let heap = &model.context.heap;
    stack.reverse();
    while let Some((path, value)) = stack.pop() {
        if value.is_function() && value.len() > 0 {
            let children = list_children(heap, value).into_iter().rev();
            stack.extend(children.map(|(name, child)| (path.clone() + &name, child)));
        } else {
            leaves.insert(format!("{path}={}", heap.format_value(value)));
        }
    }
    Ok(leaves)
}

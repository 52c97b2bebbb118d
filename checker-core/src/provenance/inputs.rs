//! Counterfactual dependence: whether another step's write changes the value of an expression that
//! a step evaluates.

use super::Explainer;
use super::paths::VariablePath;
use crate::compile::TermClosure;
use crate::runtime::Formula;
use crate::value::{Heap, Value};

/// An expression whose value a step depends on.
pub(super) struct Input<'a> {
    pub expression: TermClosure<'a>,
    pub role: InputRole,
    pub paths: Vec<VariablePath>,
}

#[derive(PartialEq)]
pub(super) enum InputRole {
    /// A conjunct that enables the step.
    Guard,
    /// The set of a `\E`, with the witness whose membership in the set enables the step.
    WitnessSet(Value),
    /// The condition of an IF or a CASE.
    Branch,
    /// An expression whose value is assigned to this path, or is an operand of a commutative update
    /// of this path.
    Value(VariablePath),
}

/// Another step of the trace, with the variable values of its source and target states.
pub struct Transition<'t> {
    pub index: usize,
    pub source: &'t [Value],
    pub target: &'t [Value],
}

/// A read whose expression evaluates differently with and without the write of step `writer`.
#[derive(Clone)]
pub struct AffectedRead {
    pub writer: usize,
    pub path: VariablePath,
    /// Whether the expression is an enabling condition of the reading step, rather than an input to
    /// the step's assignments.
    pub is_guard: bool,
}

/// The maximum number of transitions tested per input. Only transitions that change one of
/// `Input::paths` are counted.
const MAX_WRITERS_PER_INPUT: usize = 16;

impl Explainer<'_> {
    /// Returns the reads of the step last passed to [`Self::analyze_access`] whose results depend
    /// on a write of one of `transitions`. `source` holds the variable values before that step, and
    /// `transitions` is sorted by distance from that step.
    pub fn find_affected_reads(
        &mut self,
        source: &[Value],
        transitions: &[Transition],
    ) -> Vec<AffectedRead> {
        let mut affected_reads = Vec::new();
        for input in std::mem::take(&mut self.inputs) {
            let (mut formula, mut writer_count) = (None, 0);
            let is_guard = matches!(input.role, InputRole::Guard | InputRole::WitnessSet(_));
            for transition in transitions {
                let heap = &self.compiler.context.heap;
                let is_changed = |path: &&VariablePath| {
                    transition.source[path.variable] != transition.target[path.variable]
                        && path.get_value(transition.source, heap)
                            != path.get_value(transition.target, heap)
                };
                let changed_paths: Vec<&VariablePath> =
                    input.paths.iter().filter(is_changed).collect();
                if changed_paths.is_empty() || writer_count == MAX_WRITERS_PER_INPUT {
                    continue;
                }
                writer_count += 1;
                let formula =
                    formula.get_or_insert_with(|| self.compile_subterm(&input.expression));
                let [old_result, new_result] =
                    [transition.source, transition.target].map(|replacement| {
                        self.evaluate_with_replacement(
                            &input,
                            formula,
                            source,
                            &changed_paths,
                            replacement,
                        )
                    });
                if old_result != new_result {
                    let writer = transition.index;
                    let create_read =
                        |path: &VariablePath| AffectedRead { writer, path: path.clone(), is_guard };
                    affected_reads.extend(changed_paths.into_iter().map(create_read));
                }
            }
        }
        affected_reads
    }

    /// Evaluates `input` in the state `variables`, with the values at `paths` taken from
    /// `replacement`.
    fn evaluate_with_replacement(
        &mut self,
        input: &Input,
        formula: &Formula,
        variables: &[Value],
        paths: &[&VariablePath],
        replacement: &[Value],
    ) -> Option<Value> {
        let (context, mut patched_variables) = (&mut self.compiler.context, variables.to_vec());
        for VariablePath { variable, keys, .. } in paths {
            let value = copy_subvalue(
                &mut context.heap,
                patched_variables[*variable],
                replacement[*variable],
                keys,
            );
            patched_variables[*variable] = context.heap.intern(value);
        }
        let cells = self.compiler.layout.split_into_cells(&patched_variables, &mut context.heap);
        context.load_state(&cells, None);
        let value = formula.evaluate(context).ok()?;
        Some(match input.role {
            InputRole::WitnessSet(witness) => {
                Value::from_bool(context.heap.find_element_index(value, witness).ok()?.is_some())
            }
            _ => context.heap.intern(value),
        })
    }
}

/// Returns `original_value` with the subvalue at `keys` taken from `replacement`. If a key is
/// missing from either value, the enclosing subvalue is replaced.
fn copy_subvalue(
    heap: &mut Heap,
    original_value: Value,
    replacement: Value,
    keys: &[Value],
) -> Value {
    let mut copy_nested_value = || {
        let (key, inner_keys) = keys.split_first()?;
        let (original_item, replacement_item) = (
            heap.apply_function(original_value, *key).ok()?,
            heap.apply_function(replacement, *key).ok()?,
        );
        let index = heap.find_key_index(original_value, *key).ok()??;
        let new_item = copy_subvalue(heap, original_item, replacement_item, inner_keys);
        heap.replace_value_at(original_value, index, new_item).ok()
    };
    copy_nested_value().unwrap_or(replacement)
}

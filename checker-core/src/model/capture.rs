//! Copies a path of states from a model's heap into a [`Counterexample`].

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tla_syntax::error::{Error, Result};
use trace_format::counterexample::{Counterexample, CounterexampleState, TraceAction, TraceValue};
use trace_format::itf::Trace;
use trace_format::writers::ITF_MEMORY_FACTOR;

use super::{Model, TraceStep};
use crate::value::{Heap, Value, ValueKind};

pub(crate) fn capture_counterexample(
    model: &mut Model,
    path: &[TraceStep],
) -> Result<Counterexample> {
    let (mut copier, mut states) = (ValueCopier::default(), Vec::new());
    for (index, step) in path.iter().enumerate() {
        let alias_fields = model.evaluate_alias(path, index);
        let variables = model.get_variable_values(&step.state)?;
        let heap = &model.context.heap;
        states.push(CounterexampleState {
            action: capture_action(model, step, &mut copier),
            values: variables.iter().map(|(_, value)| copier.copy_value(heap, *value)).collect(),
            alias_fields: alias_fields.map(|fields| copier.copy_named_values(heap, fields)),
        });
        model.context.heap.drop_temporaries();
    }
    let module_name = model.compiled_model.module_name.clone();
    Ok(Counterexample {
        module_name,
        variable_names: list_variable_names(model),
        states,
        ..Counterexample::default()
    })
}

fn capture_action(
    model: &Model,
    step: &TraceStep,
    copier: &mut ValueCopier,
) -> Option<TraceAction> {
    let (action, label) =
        (&model.compiled_model.actions[step.action?], model.get_action_label(step)?);
    let static_label = model.compiled_model.labels.get_static_label(step.action?);
    let arguments = static_label.parameters.iter().cloned().zip(action.arguments.iter().copied());
    Some(TraceAction {
        label: label.to_owned(),
        name: action.tlc_label.name.clone(),
        arguments: copier.copy_named_values(&model.context.heap, arguments.collect()),
        location: model.compiled_model.source_map.get_range(static_label.location),
    })
}

/// Copies each interned value once, so that the copies preserve the heap's structural sharing.
#[derive(Default)]
struct ValueCopier {
    copied_values: FxHashMap<Value, TraceValue>,
}

impl ValueCopier {
    fn copy_named_values(
        &mut self,
        heap: &Heap,
        values: Vec<(String, Value)>,
    ) -> Vec<(String, TraceValue)> {
        values.into_iter().map(|(name, value)| (name, self.copy_value(heap, value))).collect()
    }

    fn copy_value(&mut self, heap: &Heap, value: Value) -> TraceValue {
        if let Some(number) = value.as_int() {
            return TraceValue::Integer(number);
        }
        if let Some(copied_value) = self.copied_values.get(&value) {
            return copied_value.clone();
        }
        let mut copy_child = |child: Value| self.copy_value(heap, child);
        let elements = || heap.get_items(value).iter().copied();
        let copied_value = match value.kind() {
            ValueKind::Bool => TraceValue::Boolean(value == Value::TRUE),
            ValueKind::String => TraceValue::String(heap.get_text(value).into()),
            ValueKind::ModelValue => TraceValue::ModelValue(heap.get_text(value).into()),
            ValueKind::Set => TraceValue::Set(elements().map(copy_child).collect()),
            ValueKind::Tuple => TraceValue::Tuple(elements().map(copy_child).collect()),
            ValueKind::Function if heap.is_record(value) => {
                let copy_field = |(key, item)| (Arc::from(heap.get_text(key)), copy_child(item));
                TraceValue::Record(heap.iter_entries(value).map(copy_field).collect())
            }
            ValueKind::Function => {
                let copy_entry = |(key, item)| [key, item].map(&mut copy_child);
                TraceValue::Function(heap.iter_entries(value).map(copy_entry).collect())
            }
            ValueKind::Int | ValueKind::Unset => unreachable!("a state has no unassigned variable"),
        };
        self.copied_values.insert(value, copied_value.clone());
        copied_value
    }
}

/// Converts `path` to an ITF trace. Fails if the conversion would exceed `model.memory_budget`.
pub fn record_trace(model: &mut Model, path: &[TraceStep]) -> Result<Trace> {
    let counterexample = capture_counterexample(model, path)?;
    let size_check = counterexample.check_itf_size(model.memory_budget / ITF_MEMORY_FACTOR);
    size_check.map_err(|error| Error::new(error.code, error.message))?;
    Ok(counterexample.to_itf())
}

pub(crate) fn list_variable_names(model: &Model) -> Vec<String> {
    model.compiled_model.layout.variables.iter().map(|variable| variable.name.clone()).collect()
}

//! Decodes the states of a trace into a model's heap, without validating the transitions.

use serde_json::Value as Json;
use tla_syntax::error::Result;
use trace_format::itf::values::{ItfValue, create_invalid_value_error};
use trace_format::itf::{DivergeMetadata, Trace, create_trace_error};

use crate::model::{Model, TraceStep, list_variable_names};
use crate::value::{Heap, Value};

/// Decodes the ITF value `json` into `heap`. A value that the engine cannot represent, such as
/// `Nat` or an integer beyond 32 bits, becomes a model value with the same text.
pub fn decode_value(heap: &mut Heap, json: &Json, metadata: &DivergeMetadata) -> Result<Value> {
    let mut decode_items = |items: &mut dyn Iterator<Item = &Json>| -> Result<Vec<Value>> {
        items.map(|item| decode_value(heap, item, metadata)).collect()
    };
    let (keys, items) = match ItfValue::from_json(json)
        .ok_or_else(|| create_invalid_value_error(json))?
    {
        ItfValue::Bool(boolean) => return Ok(Value::from_bool(boolean)),
        ItfValue::Int(digits) => {
            return Ok(digits
                .parse()
                .map_or_else(|_| heap.intern_model_value(&digits), Value::from_int));
        }
        ItfValue::Text(text) if metadata.is_model_value(text) != Some(true) => {
            return Ok(heap.intern_string(text));
        }
        ItfValue::Text(text) | ItfValue::Opaque(text) => return Ok(heap.intern_model_value(text)),
        ItfValue::Set(items) => {
            return decode_items(&mut items.iter()).and_then(|items| heap.create_set(&items));
        }
        ItfValue::Sequence(items) => (
            (1..=items.len() as i32).map(Value::from_int).collect(),
            decode_items(&mut items.iter())?,
        ),
        ItfValue::Record(fields) => {
            let items = decode_items(&mut fields.values())?;
            (fields.keys().map(|name| heap.intern_string(name)).collect(), items)
        }
        ItfValue::Function(pairs) => {
            let keys = decode_items(&mut pairs.iter().map(|pair| &pair[0]))?;
            (keys, decode_items(&mut pairs.iter().map(|pair| &pair[1]))?)
        }
    };
    heap.create_function(&keys.into_iter().zip(items).collect::<Vec<_>>())
}

/// Decodes the states of `trace` for `model`, which is a placeholder model or any model with the
/// same variables as `trace`.
pub fn decode_trace(model: &mut Model, trace: &Trace) -> Result<Vec<TraceStep>> {
    trace.check_version()?;
    let declarable_names = trace.list_declarable_names();
    let get_trace_name = |name: String| match declarable_names
        .iter()
        .position(|declarable_name| *declarable_name == name)
    {
        Some(index) => trace.variable_names[index].clone(),
        None => name,
    };
    let names: Vec<String> = list_variable_names(model).into_iter().map(get_trace_name).collect();
    let (layout, heap) = (&model.compiled_model.layout, &mut model.context.heap);
    let mut steps = Vec::new();
    for (index, state) in trace.states.iter().enumerate() {
        let (trace_values, mut values) = (state.parse_values(), Vec::new());
        for name in &names {
            let create_error = |reason: &str| {
                create_trace_error(format!("Cannot show {name} in state {}. {reason}", index + 1))
            };
            let json = trace_values.get(name).ok_or_else(|| create_error("It has no value."))?;
            let value = decode_value(heap, json, &trace.metadata.diverge);
            values.push(heap.intern(value.map_err(|error| create_error(error.message()))?));
        }
        steps.push(TraceStep { action: None, state: layout.split_into_cells(&values, heap) });
        heap.drop_temporaries();
    }
    Ok(steps)
}

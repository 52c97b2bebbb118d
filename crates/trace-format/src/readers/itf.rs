//! Reads ITF as written by Diverge, Apalache and Quint.

use indexmap::IndexSet;
use serde_json::{Map, Value as Json};
use tla_syntax::error::Result;

use super::{add_context, check_variable_count, check_variables_present, create_format_error};
use crate::itf::values::validate_value;
use crate::itf::{ReportedVerdict, StateMetadata, Trace, TraceState, create_trace_error};

/// Quint stores the action and its nondeterministic choices in variables with these names.
const QUINT_ACTION: &str = "mbt::actionTaken";
const QUINT_PICKS: &str = "mbt::nondetPicks";

pub fn read_trace(mut document: Map<String, Json>) -> Result<Trace> {
    let mut variable_names = read_names(&document, "vars")?;
    variable_names.retain(|name| name != QUINT_ACTION && name != QUINT_PICKS);
    check_variable_count(variable_names.len())?;
    let mut trace = Trace::new(String::new(), variable_names);
    trace.parameter_names = read_names(&document, "params")?;
    read_metadata(&mut trace, into_object(document.remove("#meta")))?;
    let states = match document.remove("states") {
        Some(Json::Array(states)) if !states.is_empty() => states,
        actual => {
            return Err(create_format_error(
                "ITF",
                "states",
                "a non-empty array",
                &actual.unwrap_or_default(),
            ));
        }
    };
    for (index, state) in states.into_iter().enumerate() {
        read_state(&mut trace, into_object(Some(state)))
            .map_err(|error| add_context(&format!("state {}", index + 1), error))?;
    }
    if let Some(index) = document.get("loop").filter(|json| !json.is_null()) {
        let state_count = trace.states.len();
        let create_loop_error = || {
            create_trace_error(format!(
                "Invalid ITF: `loop` must be the index of a state, from 0 to {}, but it is `{:.80}`.",
                state_count - 1,
                index.to_string()
            ))
        };
        let index = index
            .as_u64()
            .filter(|index| *index < state_count as u64)
            .ok_or_else(create_loop_error)?;
        trace.loop_index = Some(index as usize);
    }
    Ok(trace)
}

fn read_names(document: &Map<String, Json>, field: &str) -> Result<Vec<String>> {
    let Some(list) = document.get(field).filter(|json| !json.is_null()) else {
        return Ok(Vec::new());
    };
    let parse_name = |json: &Json| json.as_str().filter(|json| *json != "#meta").map(str::to_owned);
    let names: Option<IndexSet<_>> =
        list.as_array().and_then(|items| items.iter().map(parse_name).collect());
    Ok(names
        .ok_or_else(|| create_format_error("ITF", field, "an array of names", list))?
        .into_iter()
        .collect())
}

fn read_metadata(trace: &mut Trace, mut metadata: Map<String, Json>) -> Result<()> {
    metadata.shift_remove("format");
    trace.metadata.source = into_string(metadata.shift_remove("source")).unwrap_or_default();
    if let Some(diverge_metadata) = metadata.shift_remove("diverge") {
        let parse_result = serde_path_to_error::deserialize(diverge_metadata);
        trace.metadata.diverge = parse_result.map_err(|error| {
            create_trace_error(format!(
                "`#meta.diverge` is damaged, or comes from a newer Diverge: {error}."
            ))
        })?;
    } else if metadata.get("status").is_some_and(|json| json == "violation") {
        trace.metadata.diverge.verdict = Some(ReportedVerdict::Violation);
    }
    trace.metadata.foreign_fields = metadata;
    trace.check_version()
}

fn read_state(trace: &mut Trace, mut state: Map<String, Json>) -> Result<()> {
    let mut metadata = into_object(state.shift_remove("#meta"));
    let action = into_string(state.shift_remove(QUINT_ACTION).or(metadata.remove("action")));
    let picks = match state.shift_remove(QUINT_PICKS) {
        Some(options) => {
            let unwrap_option = |(name, option): (String, Json)| {
                (option["tag"] == "Some").then(|| (name, option["value"].clone()))
            };
            into_object(Some(options)).into_iter().filter_map(unwrap_option).collect()
        }
        None => into_object(metadata.remove("picks")),
    };
    check_variables_present(&trace.variable_names, &state)?;
    for (name, value) in &state {
        validate_value(value, 0).map_err(|error| add_context(name, error))?;
    }
    let metadata = StateMetadata { index: trace.states.len(), action, picks };
    trace.states.push(TraceState::new(metadata, state));
    Ok(())
}

fn into_object(json: Option<Json>) -> Map<String, Json> {
    if let Some(Json::Object(fields)) = json { fields } else { Map::new() }
}

fn into_string(json: Option<Json>) -> Option<String> {
    if let Some(Json::String(text)) = json { Some(text) } else { None }
}

//! Reads the output of TLC's `-dumpTrace json`.

use serde_json::{Map, Value as Json};
use tla_syntax::error::Result;

use super::{add_context, check_variable_count, check_variables_present, create_format_error};
use crate::itf::values::{
    encode_function, encode_int, encode_record, increment_depth, validate_value,
};
use crate::itf::{Trace, create_trace_error};

pub const LOSSY_DUMP_WARNING: &str = "A JSON dump does not say what was violated. Without the spec, its sets \
    read as sequences, and its model values and the keys of its functions as strings.";

pub fn read_dump(document: Json) -> Result<Trace> {
    let dump = document.get("counterexample").unwrap_or(&document);
    // Early TLC builds wrote only the array of states.
    let entries =
        dump.get("state").unwrap_or(dump).as_array().filter(|entries| !entries.is_empty());
    let entries = entries.ok_or_else(|| {
        create_trace_error(
            "This JSON holds no trace: it has neither ITF's `states` nor TLC's `state`.",
        )
    })?;
    let mut states: Vec<_> = entries.iter().enumerate().map(get_numbered_state).collect();
    states.sort_by_key(|(number, _)| *number);

    let create_state_error = |number: u64, actual: &Json| {
        create_format_error(
            "TLC JSON dump",
            &format!("state[{}]", number - 1),
            &format!("`[{number}, {{variables}}]`"),
            actual,
        )
    };
    let first_state = states[0].1.as_object().ok_or_else(|| create_state_error(1, states[0].1))?;
    let mut trace = Trace::new(String::new(), first_state.keys().cloned().collect());
    check_variable_count(trace.variable_names.len())?;
    trace.metadata.diverge.is_lossy = true;
    let mut labels = vec![None; states.len()];
    for edge in dump["action"].as_array().into_iter().flatten() {
        read_edge(&mut trace, &mut labels, edge)?;
    }
    for (expected_number, (number, state)) in (1..).zip(states) {
        let values = match state.as_object().filter(|_| number == expected_number) {
            Some(state) => read_state(&trace.variable_names, state),
            None => {
                return Err(create_state_error(
                    expected_number,
                    &serde_json::json!([number, state]),
                ));
            }
        };
        let values =
            values.map_err(|error| add_context(&format!("state {expected_number}"), error))?;
        trace.push_state(labels[expected_number as usize - 1].take(), values);
    }
    Ok(trace)
}

fn get_numbered_state((index, entry): (usize, &Json)) -> (u64, &Json) {
    entry[0].as_u64().map_or((index as u64 + 1, entry), |number| (number, &entry[1]))
}

fn read_state(variable_names: &[String], state: &Map<String, Json>) -> Result<Map<String, Json>> {
    check_variables_present(variable_names, state)?;
    if state.len() > variable_names.len() {
        return Err(create_trace_error(format!(
            "It has more variables than state 1: expected {}, found {}.",
            variable_names.len(),
            state.len()
        )));
    }
    let convert_variable = |(name, json): (&String, &Json)| match name.starts_with('#') {
        true => Err(create_trace_error(format!("{name} is not the name of a variable."))),
        false => {
            Ok((name.clone(), convert_value(json, 0).map_err(|error| add_context(name, error))?))
        }
    };
    state.iter().map(convert_variable).collect()
}

fn convert_value(json: &Json, depth: usize) -> Result<Json> {
    let depth = increment_depth(depth)?;
    let is_name = |key: &String| key.starts_with(char::is_alphabetic) && !key.contains(' ');
    match json {
        Json::Number(number) if !number.is_f64() => Ok(encode_int(number)),
        Json::Array(items) => items.iter().map(|item| convert_value(item, depth)).collect(),
        Json::Object(fields) if fields.keys().all(is_name) => {
            let convert_field =
                |(name, item): (&String, _)| Ok((name.clone(), convert_value(item, depth)?));
            fields.iter().map(convert_field).collect::<Result<_>>().map(encode_record)
        }
        Json::Object(fields) => {
            let convert_pair =
                |(key, item): (&String, _)| Ok([key.as_str().into(), convert_value(item, depth)?]);
            fields.iter().map(convert_pair).collect::<Result<_>>().map(encode_function)
        }
        _ => validate_value(json, 0).map(|()| json.clone()),
    }
}

/// Records the action label, loop or stuttering step of `edge`, which has the form `[[from, state],
/// action, [to, state]]`.
fn read_edge(trace: &mut Trace, labels: &mut [Option<String>], edge: &Json) -> Result<()> {
    let state_count = labels.len();
    let get_state_number = |end: &Json| {
        end[0].as_u64().filter(|state_number| (1..=state_count as u64).contains(state_number))
    };
    let action = &edge[1];
    match (
        get_state_number(&edge[0]).map(|state_number| state_number as usize),
        get_state_number(&edge[2]).map(|state_number| state_number as usize),
    ) {
        (Some(source_number), Some(target_number)) if target_number == source_number + 1 => {
            labels[source_number] = format_action_label(action)
        }
        (Some(source_number), Some(target_number))
            if source_number == state_count && target_number == state_count =>
        {
            trace.metadata.diverge.is_stuttering = true
        }
        (Some(source_number), Some(target_number)) if source_number == state_count => {
            trace.loop_index = Some(target_number - 1);
            trace.metadata.diverge.loop_action = format_action_label(action);
        }
        _ => {
            let (source_number, target_number) = (edge[0][0].to_string(), edge[2][0].to_string());
            return Err(create_trace_error(format!(
                "Invalid TLC JSON dump: expected an edge to the next state or from the last state in `action`, found one from {source_number:.20} to {target_number:.20}."
            )));
        }
    }
    if let Some(module) = action["location"]["module"].as_str() {
        trace.metadata.source = format!("{module}.tla");
    }
    Ok(())
}

/// Formats the label of `action`. The dump does not distinguish `Load(van1)` from `Load("van1")`,
/// so a string argument that is a valid identifier is formatted as a model value.
fn format_action_label(action: &Json) -> Option<String> {
    let name = action["name"].as_str()?;
    let format_argument = |parameter: &Json| {
        let json = &action["context"][parameter.as_str().unwrap_or_default()];
        let is_identifier = |text: &&str| {
            text.starts_with(char::is_alphabetic)
                && text.chars().all(|character| character.is_alphanumeric() || character == '_')
        };
        json.as_str().filter(is_identifier).map_or_else(|| json.to_string(), str::to_owned)
    };
    let parameters = action["parameters"].as_array().into_iter().flatten();
    let arguments: Vec<String> = parameters.map(format_argument).collect();
    Some(if arguments.is_empty() {
        name.to_owned()
    } else {
        format!("{name}({})", arguments.join(","))
    })
}

//! Converts a state to a tree of values, and compares each node with the previous state.

use checker_core::model::{Model, State};
use checker_core::value::{Heap, Value, ValueKind};
use explorer_schema::screen::Change;
use explorer_schema::state_detail::ValueNode;
use indexmap::IndexSet;
use tla_syntax::error::Result;

use crate::value_summary::{describe_difference, summarize_value};

/// A variable, `.field` or `[key]`, with its value. The name of a set element is empty.
pub type NamedValue = (String, Value);

pub fn build_value_tree(
    model: &mut Model,
    state: &State,
    previous_state: &State,
) -> Result<Vec<ValueNode>> {
    let new_values = model.get_variable_values(state)?;
    let old_values = model.get_variable_values(previous_state)?;
    Ok(build_nodes(&model.context.heap, &new_values, &old_values))
}

/// Returns a node for each of `new_values`, followed by a `Change::Removed` node for each entry of
/// `old_values` that is not in `new_values`.
fn build_nodes(
    heap: &Heap,
    new_values: &[NamedValue],
    old_values: &[NamedValue],
) -> Vec<ValueNode> {
    // Old and new entries are matched by name. Set elements have no name, and are matched by value.
    let get_key = |(name, value): &NamedValue| (name.clone(), name.is_empty().then_some(*value));
    let old_keys: IndexSet<_> = old_values.iter().map(get_key).collect();
    let new_keys: IndexSet<_> = new_values.iter().map(get_key).collect();
    let create_node = |(name, value): &NamedValue, change, old_value: Value| ValueNode {
        name: name.clone(),
        value: summarize_value(heap, *value),
        change,
        previous_value: (old_value != *value).then(|| summarize_value(heap, old_value)),
        difference: describe_difference(heap, old_value, *value),
        children: build_nodes(heap, &list_children(heap, *value), &list_children(heap, old_value)),
    };
    let current_nodes = new_values.iter().map(|item| {
        match old_keys.get_index_of(&get_key(item)).map(|index| old_values[index].1) {
            Some(old_value) if old_value == item.1 => create_node(item, Change::Same, old_value),
            Some(old_value) => create_node(item, Change::Changed, old_value),
            None => create_node(item, Change::Added, item.1),
        }
    });
    let removed_values = old_values.iter().filter(|item| !new_keys.contains(&get_key(item)));
    current_nodes
        .chain(removed_values.map(|item| create_node(item, Change::Removed, item.1)))
        .collect()
}

/// Calls `visitor` with the path, old value and new value of each subtree that differs between
/// `old_value` and `new_value`. Recurses into a function only if its domain is unchanged.
pub fn visit_differences(
    heap: &Heap,
    path: &str,
    old_value: Value,
    new_value: Value,
    visitor: &mut dyn FnMut(&str, Value, Value),
) {
    if old_value == new_value {
        return;
    }
    let (old_children, new_children) =
        (list_children(heap, old_value), list_children(heap, new_value));
    let has_same_keys = new_value.is_function()
        && !new_children.is_empty()
        && old_children.iter().map(|(name, _)| name).eq(new_children.iter().map(|(name, _)| name));
    if !has_same_keys {
        return visitor(path, old_value, new_value);
    }
    for ((name, old_child), (_, new_child)) in old_children.iter().zip(&new_children) {
        visit_differences(heap, &format!("{path}{name}"), *old_child, *new_child, visitor);
    }
}

/// Returns the record fields, function entries or set elements of `value`. A set of scalar values
/// has no children, because such a set is displayed on one line.
pub fn list_children(heap: &Heap, value: Value) -> Vec<NamedValue> {
    match value.kind() {
        ValueKind::Set if !heap.get_items(value).iter().all(|item| item.is_atom()) => {
            heap.get_items(value).iter().map(|item| (String::new(), *item)).collect()
        }
        ValueKind::Function if heap.is_record(value) => heap
            .iter_entries(value)
            .map(|(key, item)| (format!(".{}", heap.get_text(key)), item))
            .collect(),
        ValueKind::Function | ValueKind::Tuple => heap
            .iter_entries(value)
            .map(|(key, item)| (format!("[{}]", heap.format_value(key)), item))
            .collect(),
        _ => Vec::new(),
    }
}

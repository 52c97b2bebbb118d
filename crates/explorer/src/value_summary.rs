//! Formats summaries of large values, and describes the difference between two truncated values.

use checker_core::value::{Heap, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_LISTED_ITEMS: usize = 3;

/// Formats `value`, and appends the element count if `value` is a collection whose text is
/// truncated.
pub fn summarize_value(heap: &Heap, value: Value) -> String {
    let text = heap.format_value_truncated(value);
    if is_truncated(&text, value) { format!("{text} (size {})", value.len()) } else { text }
}

fn is_truncated(text: &str, value: Value) -> bool {
    !value.is_atom() && text.ends_with("...")
}

/// Describes the change from `old_value` to `new_value`, such as "gains 101". Returns `None` if the
/// values are equal, or if either value formats without truncation. Both values must be interned.
pub fn describe_difference(heap: &Heap, old_value: Value, new_value: Value) -> Option<String> {
    if old_value == new_value
        || ![old_value, new_value]
            .into_iter()
            .all(|value| is_truncated(&heap.format_value_truncated(value), value))
    {
        return None;
    }
    let clauses = if old_value.kind() == ValueKind::Set && new_value.kind() == ValueKind::Set {
        let subtract_sets = |left: Value, right: Value| {
            let excluded_items: FxHashSet<_> = heap.get_items(right).iter().collect();
            let remaining_items =
                heap.get_items(left).iter().filter(|item| !excluded_items.contains(item));
            remaining_items.map(|item| (None, *item)).collect()
        };
        [
            ("gains", subtract_sets(new_value, old_value)),
            ("loses", subtract_sets(old_value, new_value)),
        ]
    } else if old_value.is_function() && new_value.is_function() {
        let [old_items, new_items] =
            [old_value, new_value].map(|value| FxHashMap::from_iter(heap.iter_entries(value)));
        let changed_entries =
            heap.iter_entries(new_value).filter(|(key, item)| old_items.get(key) != Some(item));
        let removed_entries =
            heap.iter_entries(old_value).filter(|(key, _)| !new_items.contains_key(key));
        let to_entry = |(key, item)| (Some(key), item);
        [
            ("now has", changed_entries.map(to_entry).collect()),
            ("loses", removed_entries.map(to_entry).collect()),
        ]
    } else {
        return Some("changes".to_owned());
    };
    let clauses = clauses.map(|(verb, entries): (_, Vec<_>)| format_clause(heap, verb, &entries));
    Some(clauses.into_iter().flatten().collect::<Vec<_>>().join(", and "))
}

/// Formats `verb` followed by at most `MAX_LISTED_ITEMS` of `entries`. An entry is
/// `(None, element)` for a set, or `(Some(key), value)` for a function.
fn format_clause(heap: &Heap, verb: &str, entries: &[(Option<Value>, Value)]) -> Option<String> {
    let format_entry = |(key, item): &(Option<Value>, Value)| match key {
        Some(key) => format!(
            "{} at [{}]",
            heap.format_value_truncated(*item),
            heap.format_value_truncated(*key)
        ),
        None => heap.format_value_truncated(*item),
    };
    let listed_entries: Vec<String> =
        entries.iter().take(MAX_LISTED_ITEMS).map(format_entry).collect();
    match entries.len() - listed_entries.len() {
        _ if listed_entries.is_empty() => None,
        0 => Some(format!("{verb} {}", listed_entries.join(", "))),
        unlisted_count => {
            Some(format!("{verb} {} and {unlisted_count} more", listed_entries.join(", ")))
        }
    }
}

//! Formats values as the sections, rows and sentences of the automatic view.

use checker_core::value::{Heap, Value, ValueKind};
use explorer_schema::screen::{Chip, Row, Section};
use explorer_schema::text::{Key, Text};

use crate::value_summary::{describe_difference, summarize_value};
use crate::value_tree::{NamedValue, list_children, visit_differences};

/// The maximum number of rows for one variable, and of chips in one row.
const MAX_LISTED_ITEMS: usize = 24;
const MAX_LISTED_CHANGES: usize = 3;
const MAX_INITIALS_LENGTH: usize = 3;

/// Formats `value`, and omits the quotes if `value` is a string.
pub fn format_unquoted(value: Value, heap: &Heap) -> String {
    match value.kind() {
        ValueKind::String => heap.get_text(value).to_owned(),
        _ => heap.format_value_truncated(value),
    }
}

/// Returns the uppercased first character and the trailing digits of `name`: `K` for `kim`, `N12`
/// for `node12`.
pub fn format_initials(name: &str) -> String {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let initials = stem.chars().take(1).chain(name[stem.len()..].chars());
    initials.take(MAX_INITIALS_LENGTH).collect::<String>().to_ascii_uppercase()
}

/// Returns one section for all `variables` without children, followed by one section for each
/// variable with children. `key_prefix` makes the section keys unique within a screen.
pub fn render_sections<'a>(
    key_prefix: &str,
    variables: impl Iterator<Item = (&'a String, Value)>,
    heap: &Heap,
) -> Vec<Section> {
    let create_section = |title: &str, rows| Section {
        key: Key(format!("{key_prefix} {title}")),
        title: Text(title.to_owned()),
        rows,
        ..Section::default()
    };
    let mut sections = vec![create_section("", Vec::new())];
    for (variable, value) in variables {
        let children = list_children(heap, value);
        if children.is_empty() {
            sections[0].rows.push(render_row(variable, value, heap));
            continue;
        }
        let listed_children = children.iter().take(MAX_LISTED_ITEMS);
        let mut rows: Vec<Row> =
            listed_children.map(|(name, child)| render_row(name, *child, heap)).collect();
        if children.len() > MAX_LISTED_ITEMS {
            let title = Text(format!("and {} more", children.len() - MAX_LISTED_ITEMS));
            rows.push(Row { title, ..Row::default() });
        }
        sections.push(create_section(variable, rows));
    }
    sections.retain(|section| !section.rows.is_empty());
    sections
}

/// Renders `value` as a row titled `name`, or titled with the formatted `value` if `name` is empty.
/// A set of at most `MAX_LISTED_ITEMS` elements is rendered as chips.
fn render_row(name: &str, value: Value, heap: &Heap) -> Row {
    let has_chips = value.kind() == ValueKind::Set && (1..=MAX_LISTED_ITEMS).contains(&value.len());
    let (title, detail) = match (name, has_chips) {
        ("", _) => (heap.format_value_truncated(value), String::new()),
        (_, true) => (name.to_owned(), String::new()),
        (_, false) => (name.to_owned(), summarize_value(heap, value)),
    };
    let render_chip =
        |item: &Value| Chip { text: Text(heap.format_value_truncated(*item)), ..Chip::default() };
    let chips = if has_chips {
        heap.get_items(value).iter().map(render_chip).collect()
    } else {
        Vec::new()
    };
    Row {
        key: Key(title.clone()),
        title: Text(title),
        detail: Text(detail),
        chips,
        ..Row::default()
    }
}

/// Describes up to `MAX_LISTED_CHANGES` changes from `old_values` to `new_values`, and counts the
/// remaining changes.
pub fn describe_changes(
    old_values: &[NamedValue],
    new_values: &[NamedValue],
    heap: &Heap,
) -> String {
    let mut clauses = Vec::new();
    for ((name, old_value), (_, new_value)) in old_values.iter().zip(new_values) {
        visit_differences(heap, name, *old_value, *new_value, &mut |path, old_item, new_item| {
            let effect = describe_difference(heap, old_item, new_item)
                .unwrap_or_else(|| format!("becomes {}", heap.format_value_truncated(new_item)));
            clauses.push(format!("{path} {effect}"));
        });
    }
    match clauses.len().saturating_sub(MAX_LISTED_CHANGES) {
        _ if clauses.is_empty() => "nothing changes".to_owned(),
        0 => clauses.join("; "),
        unlisted_count => {
            format!("{}; and {unlisted_count} more", clauses[..MAX_LISTED_CHANGES].join("; "))
        }
    }
}

//! Increments and decrements a constant that is a natural number or a set literal.

use crate::route::overrides::list_set_elements;

/// Returns `value` minus 1 if `value` is a number, or without its last element if it is a set.
pub fn decrement_value(value: &str) -> Option<String> {
    match value.parse::<u32>() {
        Ok(number) => Some(number.checked_sub(1)?.to_string()),
        Err(_) => Some(format!("{{{}}}", list_set_elements(value)?.split_last()?.1.join(", "))),
    }
}

/// Returns `value` plus 1 if `value` is a number. For a set, appends the successor of the last
/// element: `s2` after `s1`, `c` after `b`. For an empty set, derives the element from `name`.
pub fn increment_value(name: &str, value: &str) -> Option<String> {
    if let Ok(number) = value.parse::<u32>() {
        return Some(number.checked_add(1)?.to_string());
    }
    let (mut elements, default_element) =
        (list_set_elements(value)?, format!("{}0", name.to_lowercase()));
    let last_element = elements.last().copied().unwrap_or(&default_element);
    let quote = if last_element.starts_with('"') { "\"" } else { "" };
    let unquoted_element = last_element.trim_matches('"');
    let stem = unquoted_element.trim_end_matches(|character: char| character.is_ascii_digit());
    let next_element =
        match (unquoted_element[stem.len()..].parse::<u32>(), unquoted_element.as_bytes()) {
            (Ok(number), _) => format!("{quote}{stem}{}{quote}", number.checked_add(1)?),
            (_, [letter @ b'a'..=b'y']) => format!("{quote}{}{quote}", char::from(letter + 1)),
            _ => format!("{quote}{unquoted_element}2{quote}"),
        };
    elements.push(&next_element);
    Some(format!("{{{}}}", elements.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_sets_increment_and_decrement() {
        let values = ["3", "{a, b}", r#"{"p1", "p9"}"#, "{}", "{red}", "\"text\""];
        let expected = [
            Some("4"),
            Some("{a, b, c}"),
            Some(r#"{"p1", "p9", "p10"}"#),
            Some("{slots1}"),
            Some("{red, red2}"),
            None,
        ];
        assert_eq!(
            values.map(|value| increment_value("Slots", value)),
            expected.map(|value| value.map(str::to_owned))
        );
        let decremented_values = ["0", "{a, b}", "{}"].map(decrement_value);
        assert_eq!(decremented_values, [None, Some("{a}".to_owned()), None]);
    }
}

//! Formats a [`Counterexample`] as TLC prints it. The text is streamed, not buffered.

use std::fmt;
use std::fmt::{Display, Formatter};

use tla_syntax::string_literal::write_quoted;

use crate::counterexample::{Counterexample, TraceAction, TraceValue};

impl Counterexample {
    /// Formats each state with a heading, and separates states by blank lines. If `changes_only` is
    /// true, every state except the first and the last lists only the values that differ from the
    /// previous state.
    pub fn format_listing(&self, changes_only: bool) -> impl Display {
        fmt::from_fn(move |output| {
            for (index, state) in self.states.iter().enumerate() {
                let separator = if index > 0 { "\n" } else { "" };
                let action = format_action(state.action.as_ref());
                writeln!(output, "{separator}State {}: <{action}>", index + 1)?;
                let is_partial = changes_only && index > 0 && index + 1 < self.states.len();
                let omitted_assignments =
                    if is_partial { self.get_displayed_values(index - 1) } else { vec![] };
                write_assignments(output, &self.get_displayed_values(index), &omitted_assignments)?;
            }
            match (self.loop_start, self.loop_action.as_ref()) {
                (Some(index), None) => writeln!(output, "\nState {}: Stuttering", index + 2),
                (Some(index), action) => {
                    writeln!(output, "\nBack to state {}: <{}>", index + 1, format_action(action))
                }
                (None, _) => Ok(()),
            }
        })
    }

    /// Formats the state at `index`, with one line per variable.
    pub fn format_state(&self, index: usize) -> impl Display {
        fmt::from_fn(move |output| {
            write_assignments(output, &self.get_displayed_values(index), &[])
        })
    }
}

fn format_action(action: Option<&TraceAction>) -> impl Display {
    fmt::from_fn(move |output| match action {
        Some(TraceAction { label, location, .. }) => write!(output, "{label} {location}"),
        None => output.write_str("Initial predicate"),
    })
}

fn write_assignments(
    output: &mut Formatter,
    assignments: &[(&str, &TraceValue)],
    omitted_assignments: &[(&str, &TraceValue)],
) -> fmt::Result {
    let bullet = if assignments.len() > 1 { r"/\ " } else { "" };
    let mut written_assignments =
        assignments.iter().filter(|assignment| !omitted_assignments.contains(assignment));
    written_assignments.try_for_each(|(name, value)| writeln!(output, "{bullet}{name} = {value}"))
}

impl Display for TraceValue {
    fn fmt(&self, output: &mut Formatter) -> fmt::Result {
        let write_element = |output: &mut Formatter, element: &TraceValue| element.fmt(output);
        match self {
            Self::Boolean(boolean) => output.write_str(if *boolean { "TRUE" } else { "FALSE" }),
            Self::Integer(number) => number.fmt(output),
            Self::String(text) => write_quoted(text, output),
            Self::ModelValue(name) => output.write_str(name),
            Self::Set(elements) => write_list(output, ["{", ", ", "}"], elements, write_element),
            Self::Tuple(elements) => {
                write_list(output, ["<<", ", ", ">>"], elements, write_element)
            }
            Self::Record(fields) => {
                write_list(output, ["[", ", ", "]"], fields, |output, (name, value)| {
                    write!(output, "{name} |-> {value}")
                })
            }
            Self::Function(entries) => {
                write_list(output, ["(", " @@ ", ")"], entries, |output, [key, value]| {
                    write!(output, "{key} :> {value}")
                })
            }
        }
    }
}

fn write_list<T>(
    output: &mut Formatter,
    [opening, separator, closing]: [&str; 3],
    items: &[T],
    write_item: impl Fn(&mut Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    output.write_str(opening)?;
    for (index, item) in items.iter().enumerate() {
        output.write_str(if index > 0 { separator } else { "" })?;
        write_item(output, item)?;
    }
    output.write_str(closing)
}

//! The label of a step: the action's name, instance path and arguments.

use std::fmt;

use tla_syntax::span::Span;

#[derive(Clone, Debug, Default)]
pub struct ActionLabel {
    /// The named instances that contain the definition, outermost first.
    pub instance_path: Vec<String>,
    pub name: String,
    pub parameters: Vec<String>,
    /// The formatted value of each parameter.
    pub arguments: Vec<String>,
    pub location: Span,
}

impl ActionLabel {
    /// Parses the label `text`, such as `Load(van1,"tea")`. Sets only `name` and `arguments`.
    /// Formatting the result with `Display` reproduces `text` exactly.
    pub fn parse(text: &str) -> ActionLabel {
        let Some((name, argument_list)) =
            text.strip_suffix(')').and_then(|call| call.split_once('('))
        else {
            return ActionLabel { name: text.to_owned(), ..ActionLabel::default() };
        };
        let (mut depth, mut is_in_string, mut previous_character) = (0, false, ' ');
        let is_separator = |character: char| {
            let is_escaped = previous_character == '\\';
            let is_doubled = previous_character == character;
            // Reset `previous_character` after a doubled character, so that `\\` does not escape
            // the next character and `<<<<` increments `depth` exactly twice.
            previous_character = if is_doubled { ' ' } else { character };
            match character {
                '"' if !is_escaped => is_in_string = !is_in_string,
                _ if is_in_string => {}
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                '<' if is_doubled => depth += 1,
                '>' if is_doubled => depth -= 1,
                _ => {}
            }
            character == ',' && depth == 0 && !is_in_string
        };
        let arguments = argument_list.split(is_separator).map(str::to_owned).collect();
        ActionLabel { name: name.to_owned(), arguments, ..ActionLabel::default() }
    }

    /// Returns `name` prefixed with `instance_path`: `Left!Set` for `Left!Set(1)`.
    pub fn get_qualified_name(&self) -> String {
        self.instance_path
            .iter()
            .flat_map(|instance| [instance, "!"])
            .chain([&*self.name])
            .collect()
    }
}

impl fmt::Display for ActionLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.get_qualified_name())?;
        if self.arguments.is_empty() {
            return Ok(());
        }
        write!(formatter, "({})", self.arguments.join(","))
    }
}

//! String literals in the syntax of TLA+.

use std::fmt;
use std::fmt::Write;

pub fn write_quoted(text: &str, formatter: &mut fmt::Formatter) -> fmt::Result {
    formatter.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' | '\t' | '\n' | '\r' => write!(formatter, "{}", character.escape_default())?,
            '\x0c' => formatter.write_str(r"\f")?,
            _ => formatter.write_char(character)?,
        }
    }
    formatter.write_char('"')
}

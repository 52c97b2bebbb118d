//! Normalizes log lines to TLC's console format, by removing CI prefixes, ANSI escape codes and
//! `-tool` message framing.

use std::borrow::Cow;

/// Strings that TLC prints at the start of a line. Any text before a marker is a log prefix.
const LINE_MARKERS: [&str; 5] =
    ["TLC2 ", "@!@!@STARTMSG", "Error: ", "State 1: <", "Model checking completed"];

const MAX_PREFIX_BYTES: usize = 500;

/// Returns each normalized line of `text` with the 1-based line number.
pub fn normalize_lines(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut normalizer = LineNormalizer::default();
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    (1..).zip(lines).filter_map(move |(line_number, line)| {
        let line = match line.contains('\x1b') {
            true => normalizer.normalize_line(&strip_ansi_codes(line))?.into_owned().into(),
            false => normalizer.normalize_line(line)?,
        };
        Some((line_number, line))
    })
}

#[derive(Default)]
struct LineNormalizer {
    /// The most recently detected prefix, such as a timestamp.
    prefix: String,
    /// The console heading, such as `Error: `, for the first line of the current `-tool` message.
    heading: &'static str,
}

impl LineNormalizer {
    fn normalize_line<'a>(&mut self, line: &'a str) -> Option<Cow<'a, str>> {
        let line = line.trim_start_matches('\u{feff}');
        if let Some(prefix) = find_prefix(line).filter(|_| self.heading.is_empty()) {
            prefix.clone_into(&mut self.prefix);
        }
        let line = strip_log_prefix(line, &self.prefix).unwrap_or(line).trim_end();
        if let Some(message_code) = line.strip_prefix("@!@!@STARTMSG") {
            self.heading = match message_code.trim_end_matches(['@', '!', ' ']).rsplit(':').next() {
                Some("1") => "Error: ",
                Some("4") => "State ",
                _ => "",
            };
            return None;
        }
        if line.is_empty() {
            return Some(line.into());
        }
        Some(match std::mem::take(&mut self.heading) {
            _ if line.starts_with("@!@!@ENDMSG") => "".into(),
            "" => line.into(),
            heading => format!("{heading}{line}").into(),
        })
    }
}

fn find_prefix(line: &str) -> Option<&str> {
    let text_before_quote = line.split('"').next()?;
    let prefix =
        &line[..LINE_MARKERS.iter().filter_map(|marker| text_before_quote.find(marker)).min()?];
    (prefix.len() <= MAX_PREFIX_BYTES && !prefix.ends_with(char::is_alphabetic)).then_some(prefix)
}

/// Removes `prefix` from `line`, ignoring differences in digits and spaces.
fn strip_log_prefix<'a>(mut line: &'a str, prefix: &str) -> Option<&'a str> {
    let is_variable = |character: char| character.is_ascii_digit() || character == ' ';
    let trimmed_prefix = prefix.trim_end();
    for literal in trimmed_prefix.chars().filter(|character| !is_variable(*character)) {
        line = line.trim_start_matches(is_variable).strip_prefix(literal)?;
    }
    if trimmed_prefix.ends_with(is_variable) {
        line = line.trim_start().trim_start_matches(|character: char| character.is_ascii_digit());
    }
    Some(line.strip_prefix(&prefix[trimmed_prefix.len()..]).unwrap_or(line))
}

fn strip_ansi_codes(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let start = parts.next();
    let strip_escape_sequence =
        |part| str::split_once(part, char::is_alphabetic).map(|(_, remaining_text)| remaining_text);
    start.into_iter().chain(parts.filter_map(strip_escape_sequence)).collect()
}

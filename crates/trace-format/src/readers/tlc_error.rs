//! Classifies the `Error:` messages of a TLC log.

use crate::itf::{DivergeMetadata, ReportedVerdict};

const MAX_CHARACTERS: usize = 600;
/// The border characters of a source excerpt in a log that Diverge wrote.
const EXCERPT_BORDERS: [char; 2] = ['┌', '│'];

/// The text before and after the violated formula's name, and the resulting verdict.
const VIOLATION_PATTERNS: [(&str, &str, ReportedVerdict); 5] = [
    ("Invariant ", " is violated", ReportedVerdict::Invariant),
    ("Action property ", " is violated", ReportedVerdict::Property),
    ("Property ", " is violated", ReportedVerdict::Property),
    ("Temporal property ", " was violated", ReportedVerdict::Liveness),
    ("Temporal properties", " were violated", ReportedVerdict::Liveness),
];

/// The text of one TLC error message, without the `Error:` prefix.
pub struct ErrorMessage(String);

impl ErrorMessage {
    pub fn new(first_line: &str) -> ErrorMessage {
        ErrorMessage(first_line.to_owned())
    }

    pub fn add_line(&mut self, line: &str) {
        if line.starts_with("The exception was a ") {
            // Discard the preceding lines, which only state that an exception occurred.
            self.0.clear();
        } else if self.0.len() < MAX_CHARACTERS && !line.contains(EXCERPT_BORDERS) {
            self.0 = format!("{} {}", self.0, line.trim_start_matches([':', ' ']));
        }
    }

    pub fn to_truncated_text(&self) -> String {
        format!("{:.MAX_CHARACTERS$}", self.0.trim())
    }

    /// Returns whether the message reports `variable` as unassigned by the action, in which case
    /// the last state lists `null` for `variable`.
    pub fn leaves_unassigned(&self, variable: &str) -> bool {
        let names = self.0.split_once(" not defined: ").map_or("", |(_, names)| names);
        names.split([',', '.', ' ']).any(|name| name == variable)
    }

    pub fn record_verdict(&self, metadata: &mut DivergeMetadata) {
        let violation = VIOLATION_PATTERNS.iter().find_map(|(prefix, suffix, verdict)| {
            let (name, _) = self.0.strip_prefix(prefix)?.split_once(suffix)?;
            Some((*verdict, name.trim()))
        });
        let (verdict, name) = match violation {
            Some(violation) => violation,
            None if self.0.starts_with("Deadlock reached") => (ReportedVerdict::Deadlock, ""),
            None => (ReportedVerdict::Error, ""),
        };
        metadata.verdict = Some(verdict);
        metadata.violated_name = (!name.is_empty()).then(|| name.to_owned());
        metadata.error = (verdict == ReportedVerdict::Error).then(|| self.to_truncated_text());
    }
}

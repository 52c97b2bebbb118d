//! Structured errors that are independent of a source map, and a text renderer for such errors.
//!
//! A [`Diagnostic`] stores no rendered text. Only output code renders a diagnostic; all other code
//! reads the fields.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::{self, Files, SimpleFile};
use codespan_reporting::term;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorKind, append_hints};

/// An error with its resolved source location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: ErrorKind,
    pub message: String,
    pub location: Option<Box<Location>>,
    /// Suggested fixes, each a complete sentence.
    pub hints: Vec<String>,
}

/// A range in a source file, with a copy of the source lines that the range overlaps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    /// The 1-based line on which the range starts.
    pub line: u32,
    /// The 1-based column at which the range starts, in characters.
    pub column: u32,
    /// The complete lines that the range overlaps, starting with `line`.
    pub source_lines: String,
    /// The range, as byte offsets into `source_lines`.
    pub marked_range: Range<usize>,
}

impl Diagnostic {
    /// Creates a diagnostic with no location and no hints.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: kind, message: message.into(), location: None, hints: Vec::new() }
    }

    /// Returns `message` followed by `hints`, as one paragraph.
    pub fn format_message(&self) -> String {
        append_hints(&self.message, &self.hints)
    }

    /// Renders `file:line:column` and the underlined source lines. Returns an empty string if
    /// `location` is `None`.
    pub fn render_excerpt(&self) -> String {
        let Some(location) = &self.location else { return String::new() };
        let excerpt_file = ExcerptFile {
            lines: SimpleFile::new(&location.file, &location.source_lines),
            first_line_number: location.line as usize,
        };
        let label = Label::primary((), location.marked_range.clone());
        let report = diagnostic::Diagnostic::error().with_label(label);
        let config = term::Config { tab_width: 8, ..Default::default() };
        let text = term::emit_into_string(&config, &excerpt_file, &report).unwrap_or_default();
        text.split_once('\n').map_or("", |(_heading, excerpt)| excerpt.trim_end()).to_owned()
    }
}

/// Renders the message, the hints and the excerpt.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{}\n{}", self.format_message(), self.render_excerpt());
        formatter.write_str(text.trim_end())
    }
}

impl std::error::Error for Diagnostic {}

/// Adapts [`Location::source_lines`] to `codespan_reporting`, with the original line numbers.
struct ExcerptFile<'a> {
    lines: SimpleFile<&'a str, &'a str>,
    first_line_number: usize,
}

impl<'a> Files<'a> for ExcerptFile<'_> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.lines.name())
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.lines.source())
    }

    fn line_index(&self, (): (), byte_index: usize) -> Result<usize, files::Error> {
        self.lines.line_index((), byte_index)
    }

    fn line_number(&self, (): (), line_index: usize) -> Result<usize, files::Error> {
        Ok(self.first_line_number + line_index)
    }

    fn line_range(&self, (): (), line_index: usize) -> Result<Range<usize>, files::Error> {
        self.lines.line_range((), line_index)
    }
}

//! Source files, and the map from a [`Span`] to its file name, line, column and text.

mod diagnostic;

use std::fmt;
use std::path::Path;

use codespan_reporting::files::{Files, SimpleFiles};
use serde::{Deserialize, Serialize};

pub use self::diagnostic::{Diagnostic, Location};
use crate::error::{Error, Result};
use crate::lexer::advance_column;
use crate::span::Span;

/// The maximum size of a source file, which ensures that every byte offset fits in a `u32`.
const MAX_FILE_BYTES: usize = 16 << 20;

/// The path and contents of an input file, such as a module, a config or a trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// A range in a module. Lines and columns start at 1, and the end is inclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceRange {
    pub module_name: String,
    pub start_line: u32,
    pub start_column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// Formats the range as TLC does: `line 3, col 1 to line 4, col 9 of module M`.
impl fmt::Display for SourceRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { module_name, start_line, start_column, end_line, end_column } = self;
        write!(
            formatter,
            "line {start_line}, col {start_column} to line {end_line}, col {end_column} \
             of module {module_name}"
        )
    }
}

/// The loaded files, indexed by [`Span::file`].
#[derive(Clone, Default)]
pub struct SourceMap(SimpleFiles<String, String>);

impl SourceMap {
    /// Adds `file` to the map and returns the file id. Fails if `file` exceeds `MAX_FILE_BYTES`.
    pub fn add_file(&mut self, file: &SourceFile) -> Result<u32> {
        if file.text.len() > MAX_FILE_BYTES {
            let limit_mebibytes = MAX_FILE_BYTES >> 20;
            let message = format!("{} is over the limit of {limit_mebibytes} MiB.", file.name);
            return Err(Error::limit_error(message));
        }
        // The lexer also treats a lone CR as a line terminator. Replacing CR with LF preserves byte
        // offsets.
        let segments = file.text.split("\r\n").map(|segment| segment.replace('\r', "\n"));
        Ok(self.0.add(file.name.clone(), Vec::from_iter(segments).join("\r\n")) as u32)
    }

    pub fn get_file_name(&self, file_id: u32) -> String {
        self.0.name(file_id as usize).unwrap_or_default()
    }

    /// Returns the text of `span`, or an empty string if `span` is out of range.
    pub fn get_text(&self, span: Span) -> &str {
        let file_text = self.0.source(span.file as usize).unwrap_or_default();
        file_text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// Formats `span` as TLC does. See [`SourceRange`].
    pub fn format_range(&self, span: Span) -> String {
        self.get_range(span).to_string()
    }

    /// Converts `span` to lines and columns, with tabs expanded as in TLC.
    pub fn get_range(&self, span: Span) -> SourceRange {
        let get_position = |offset: u32| {
            let line_index = self.0.line_index(span.file as usize, offset as usize).unwrap_or(0);
            let line = self.0.line_range(span.file as usize, line_index).unwrap_or_default();
            let line_prefix = self.get_text(Span { start: line.start as u32, end: offset, ..span });
            (line_index as u32 + 1, line_prefix.chars().fold(1, advance_column))
        };
        let ((start_line, start_column), (end_line, column_after_end)) =
            (get_position(span.start), get_position(span.end));
        let path = self.get_file_name(span.file);
        let module_name = Path::new(&path).file_stem().unwrap_or_default().display().to_string();
        SourceRange {
            module_name,
            start_line,
            start_column,
            end_line,
            end_column: column_after_end - 1,
        }
    }

    /// Converts `error` to a `Diagnostic` with a resolved location, which is independent of this
    /// source map.
    pub fn create_diagnostic(&self, error: &Error) -> Diagnostic {
        Diagnostic {
            location: error.span().and_then(|span| self.get_location(span)).map(Box::new),
            hints: error.hints().to_vec(),
            ..Diagnostic::new(error.kind(), error.message())
        }
    }

    /// Resolves `span` to a `Location`. Returns `None` if `span.file` is not in this source map.
    fn get_location(&self, span: Span) -> Option<Location> {
        let file = self.0.get(span.file as usize).ok()?;
        let (start, end) = (span.start as usize, span.end as usize);
        let get_line_range = |offset| file.line_range((), file.line_index((), offset).ok()?).ok();
        let lines = get_line_range(start)?.start..get_line_range(end.max(start))?.end;
        let position = file.location((), start).ok()?;
        Some(Location {
            file: file.name().clone(),
            line: position.line_number as u32,
            column: position.column_number as u32,
            marked_range: start - lines.start..end.max(start) - lines.start,
            source_lines: file.source().get(lines)?.to_owned(),
        })
    }
}

/// Returns `text` on one line, with single spaces and without line comments.
pub fn collapse_to_line(text: &str) -> String {
    let words =
        text.lines().flat_map(|line| line.split(r"\*").next().unwrap_or(line).split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

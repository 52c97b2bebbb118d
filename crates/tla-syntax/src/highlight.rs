//! Syntax highlighting, based on the lexer's tokens.

use serde::{Deserialize, Serialize};

use crate::lexer::{TokenKind, tokenize};
use crate::parser::find_header;
use crate::source::SourceFile;

/// The lines of a source file, each as a list of (highlight kind, text) segments.
pub type HighlightedSource = Vec<Vec<(HighlightKind, String)>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HighlightKind {
    Plain,
    Keyword,
    Comment,
    String,
    Number,
}

impl SourceFile {
    /// Splits each line of `self.text` into highlighted segments. If tokenization fails, every
    /// segment is `Plain`.
    pub fn highlight(&self) -> HighlightedSource {
        let (text, mut lines) = (&self.text, vec![Vec::new()]);
        let Ok(tokens) = tokenize(0, text, find_header(text).unwrap_or(0)) else {
            append_text(&mut lines, HighlightKind::Plain, text);
            return lines;
        };
        let mut offset = 0;
        for token in tokens {
            let (start, end) = (token.span.start as usize, token.span.end as usize);
            let gap = &text[offset..start];
            append_text(
                &mut lines,
                if gap.trim().is_empty() { HighlightKind::Plain } else { HighlightKind::Comment },
                gap,
            );
            let kind = match token.kind {
                TokenKind::String => HighlightKind::String,
                TokenKind::Number => HighlightKind::Number,
                TokenKind::Symbol if token.text.starts_with(char::is_alphabetic) => {
                    HighlightKind::Keyword
                }
                _ => HighlightKind::Plain,
            };
            append_text(&mut lines, kind, &text[start..end]);
            offset = end;
        }
        append_text(&mut lines, HighlightKind::Comment, &text[offset..]);
        lines
    }
}

fn append_text(lines: &mut HighlightedSource, kind: HighlightKind, text: &str) {
    for (line_index, segment) in text.split('\n').enumerate() {
        lines.extend((line_index > 0).then(Vec::new));
        let (segment, last_index) = (segment.trim_end_matches('\r'), lines.len() - 1);
        match lines[last_index].last_mut() {
            Some((last_kind, text)) if *last_kind == kind => text.push_str(segment),
            _ if segment.is_empty() => {}
            _ => lines[last_index].push((kind, segment.to_owned())),
        }
    }
}

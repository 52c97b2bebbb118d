//! Byte ranges in source files.

/// The bytes `start..end` of the file whose source map id is `file`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn extend_to(self, last_span: Span) -> Span {
        Span { end: last_span.end, ..self }
    }
}

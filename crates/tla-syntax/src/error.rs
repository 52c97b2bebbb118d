//! The error type of the parsers and the engine.
//!
//! An [`Error`] refers to its source by [`Span`]. `SourceMap::create_diagnostic` resolves the span
//! to a file, line and column.

use serde::{Deserialize, Serialize};

use crate::span::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The category of an error, which determines the TLC-compatible exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// A module does not parse or resolve.
    Module,
    /// The config does not follow the `.cfg` grammar.
    ConfigSyntax,
    /// The config is inconsistent with the module.
    Config,
    /// An `ASSUME` or a `POSTCONDITION` is false or cannot be evaluated.
    Assumption,
    /// The condition of an `Assert` is false.
    Assert,
    /// An expression cannot be evaluated.
    Evaluation,
    /// An invariant is primed, or cannot be evaluated.
    Invariant,
    /// The input is valid TLA+ that Diverge cannot check, or exceeds a limit.
    Unsupported,
    /// A liveness property or an assumption cannot be checked. A safety-only check skips the
    /// formula.
    Liveness,
    /// A trace is malformed, or is not a behavior of the spec.
    Trace,
    /// The memory budget was reached.
    OutOfMemory,
}

/// An error with an optional span. The data is boxed so that a `Result<Value>` fits in two
/// registers.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorData>);

#[derive(Clone, Debug)]
struct ErrorData {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    hints: Vec<String>,
}

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData { kind, message: message.into(), span: None, hints: Vec::new() }))
    }

    pub fn module_error(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Module, message).with_span(span)
    }

    pub fn evaluation_error(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Evaluation, message)
    }

    /// Creates an `Unsupported` error. `feature` is a noun phrase that names the unsupported
    /// construct.
    pub fn unsupported_error(feature: &str) -> Self {
        Self::new(ErrorKind::Unsupported, format!("Diverge cannot check {feature} yet."))
    }

    pub fn limit_error(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    #[cold]
    pub fn out_of_memory() -> Self {
        Self::new(ErrorKind::OutOfMemory, "The states do not fit in the memory budget.")
    }

    /// Sets the error's span to `span` unless a span is already set, so that the innermost
    /// expression's span is reported.
    #[cold]
    pub fn with_span(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Appends `hint`, a complete sentence that suggests a fix and is printed after the message.
    #[cold]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Sets the error's kind to `new_kind` if the current kind is `old_kind`.
    pub fn map_kind(mut self, old_kind: ErrorKind, new_kind: ErrorKind) -> Self {
        if self.0.kind == old_kind {
            self.0.kind = new_kind;
        }
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn hints(&self) -> &[String] {
        &self.0.hints
    }

    /// Returns the message followed by the hints, as one paragraph.
    pub fn format_message(&self) -> String {
        append_hints(&self.0.message, &self.0.hints)
    }
}

pub(crate) fn append_hints(message: &str, hints: &[String]) -> String {
    hints.iter().fold(message.to_owned(), |paragraph, hint| paragraph + " " + hint)
}

/// Applies [`Error::with_span`] to the error of a `Result`.
pub trait WithSpan {
    fn with_span(self, span: Span) -> Self;
}

impl<T> WithSpan for Result<T> {
    #[inline(always)]
    fn with_span(self, span: Span) -> Self {
        self.map_err(|error| error.with_span(span))
    }
}

//! Defines `CheckFailure`: an invariant violation, a property violation or an evaluation error.

use tla_syntax::error::Error;

/// The internal form of a failing [`trace_format::Verdict`]: a formula index instead of a formula
/// name, and an `Error` instead of a rendered diagnostic.
#[derive(Clone)]
pub enum CheckFailure {
    /// A violation of the invariant at this index of `CompiledModel::invariant_names`.
    InvariantViolated(usize),
    /// A violation, by an initial state or a transition, of the property at this index of
    /// `Properties::names`.
    PropertyViolated(usize),
    Error(Error),
}

impl From<Error> for CheckFailure {
    fn from(error: Error) -> CheckFailure {
        CheckFailure::Error(error)
    }
}

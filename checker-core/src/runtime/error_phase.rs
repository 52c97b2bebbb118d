//! Classifies an evaluation error by the phase of the check. The phase determines the `ErrorKind`,
//! and therefore TLC's exit code.

use tla_syntax::error::{Error, ErrorKind};

/// A phase of a check that overrides the kind of an error. In any other phase, an error keeps the
/// kind `ErrorKind::Assert` or `ErrorKind::Evaluation`.
#[derive(Clone, Copy)]
pub enum Phase {
    /// An ASSUME or a POSTCONDITION.
    Assumption,
    /// The initial predicate, or any check of an initial state.
    InitialState,
    /// An invariant in a state that has a predecessor.
    Invariant,
}

pub trait WithPhase: Sized {
    /// Sets the kind of an evaluation error or failed `Assert` to the kind TLC reports in `phase`.
    fn in_phase(self, phase: Phase) -> Self;

    /// Classifies the error of a constraint or a property. `is_initial` is `true` if the checked
    /// state is an initial state.
    #[cold]
    fn in_state_check(self, is_initial: bool) -> Self {
        if is_initial { self.in_phase(Phase::InitialState) } else { self }
    }

    /// Classifies the error of an invariant. `is_initial` is `true` if the checked state is an
    /// initial state.
    #[cold]
    fn in_invariant(self, is_initial: bool) -> Self {
        self.in_phase(if is_initial { Phase::InitialState } else { Phase::Invariant })
    }
}

impl WithPhase for Error {
    #[cold]
    fn in_phase(self, phase: Phase) -> Error {
        let kind = match phase {
            Phase::Assumption => ErrorKind::Assumption,
            Phase::InitialState => ErrorKind::Evaluation,
            Phase::Invariant => ErrorKind::Invariant,
        };
        self.map_kind(ErrorKind::Assert, kind).map_kind(ErrorKind::Evaluation, kind)
    }
}

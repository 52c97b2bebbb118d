//! The side effects of an evaluation: inputs and outputs other than the state and the result.
//!
//! An expression with a side effect is not folded, cached or skipped, and an invariant that calls
//! `Print` is not split into conjuncts.

use std::ops::BitOrAssign;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    /// Whether the evaluation appends to [`super::EvalContext::printed_lines`].
    pub writes_output: bool,
    /// Whether the evaluation reads the search level or the search statistics, which are not part
    /// of the state.
    pub reads_statistics: bool,
}

impl Effects {
    pub const NONE: Effects = Effects { writes_output: false, reads_statistics: false };

    pub fn is_pure(self) -> bool {
        self == Effects::NONE
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        self.writes_output |= other.writes_output;
        self.reads_statistics |= other.reads_statistics;
    }
}

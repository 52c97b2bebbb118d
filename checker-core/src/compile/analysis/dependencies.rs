//! Defines the dependencies of a term (level, read set and effects), and the dependencies that each
//! construct introduces.
//!
//! The compiler merges dependencies bottom-up after constant folding, so a level is at most the
//! static bound of [`crate::resolve::levels`]: `FALSE /\ x > 0` is a constant.

use crate::resolve::levels::Level;
use crate::resolve::standard::Builtin;
use crate::runtime::{Effects, Registers, Variable, get_cell_bit};

/// The dependencies of a term's value: its level, slots, cells and effects.
#[derive(Clone, Copy)]
pub struct Dependencies {
    pub level: Level,
    /// The lowest slot index that the term reads. Slots are allocated in ascending order, so a term
    /// is closed if `min_slot` is at least the index of the first slot that the term allocates.
    pub min_slot: usize,
    /// The cells that the term may read, as a union of [`get_cell_bit`].
    pub cell_mask: u64,
    pub effects: Effects,
    /// Whether the term calls a recursive definition that is still being compiled. If so, the other
    /// fields may be underestimates.
    pub is_provisional: bool,
}

impl Dependencies {
    pub const NONE: Dependencies = Dependencies {
        level: Level::Constant,
        min_slot: usize::MAX,
        cell_mask: 0,
        effects: Effects::NONE,
        is_provisional: false,
    };

    pub const TEMPORAL: Dependencies = Dependencies { level: Level::Temporal, ..Self::NONE };

    /// The dependencies of `TLCGet("level")`. All bits of `cell_mask` are set, because the search
    /// level may differ between any two states.
    pub const SEARCH_LEVEL: Dependencies =
        Dependencies { level: Level::State, cell_mask: u64::MAX, ..Self::NONE };

    pub fn from_slot(slot: usize) -> Self {
        Dependencies { min_slot: slot, ..Self::NONE }
    }

    pub fn from_variable(variable: &Variable, is_primed: bool) -> Self {
        let level = if is_primed { Level::Action } else { Level::State };
        let cell_mask = variable.cells.clone().map(get_cell_bit).sum();
        Dependencies { level, cell_mask, ..Self::NONE }
    }

    /// Returns the dependencies of `ENABLED A`, where `self` holds the dependencies of `A`.
    pub fn into_enabled(self) -> Self {
        Dependencies { level: Level::State, ..self }
    }

    /// Clears the slot dependency if the term reads no slot with an index below `first_slot`.
    pub fn discard_local_slots(&mut self, first_slot: usize) {
        if self.min_slot >= first_slot {
            self.min_slot = usize::MAX;
        }
    }

    /// Returns whether the term that allocated `registers` is closed, constant-level and pure.
    pub fn is_constant(&self, registers: &Registers) -> bool {
        self.min_slot >= registers.slots.start
            && self.level == Level::Constant
            && self.effects.is_pure()
    }

    pub fn merge(&mut self, other: Dependencies) {
        self.level = self.level.max(other.level);
        self.min_slot = self.min_slot.min(other.min_slot);
        self.cell_mask |= other.cell_mask;
        self.effects |= other.effects;
        self.is_provisional |= other.is_provisional;
    }
}

impl Builtin {
    /// Returns the operator's side effects. `Assert` has no side effect, because a failed assertion
    /// is an error, and errors are never folded or cached.
    pub(in crate::compile) fn get_effects(self) -> Effects {
        match self {
            Builtin::Print | Builtin::PrintT => Effects { writes_output: true, ..Effects::NONE },
            Builtin::TlcGet => Effects { reads_statistics: true, ..Effects::NONE },
            _ => Effects::NONE,
        }
    }
}

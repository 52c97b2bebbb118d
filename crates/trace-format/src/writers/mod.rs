//! Serializes a counterexample as ITF, TLC JSON or a TLC text listing. No writer depends on a
//! model.

mod itf;
mod tlc_json;
mod tlc_listing;

pub use self::itf::{ITF_MEMORY_FACTOR, ITF_REPLAY_MEMORY_FACTOR};

//! Explains violated invariants, lassos, disabled actions and races between the steps of a trace.
//!
//! A step is identified by the index of its target state.

mod causality;
mod dependencies;
mod formulas;
mod liveness;
mod operations;
mod provenance;
mod races;

pub(crate) use self::causality::CausalityCache;

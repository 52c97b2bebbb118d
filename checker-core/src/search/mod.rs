//! Breadth-first exploration of a [`TransitionSystem`] whose states are packed into `u64` words.
//! This module does not depend on TLA+.
//!
//! - `BreadthFirstSearch` checks a system. It is parallel, and stores edges only for liveness.
//! - [`StateGraph`] stores the edges too. It is sequential, and is expanded incrementally.
//!
//! Both discover states in the same order, and compare whole states instead of fingerprints.

mod breadth_first;
mod index_table;
mod state_buffer;
mod state_graph;
mod state_set;
mod transition_system;

pub use self::breadth_first::STACK_BYTES;
pub(crate) use self::breadth_first::{
    BreadthFirstSearch, EdgeGraph, SUCCESSOR_OVERHEAD_BYTES, SearchOptions, StatePath, StopReason,
};
pub use self::state_buffer::StateBuffer;
pub(crate) use self::state_buffer::get_word;
pub use self::state_graph::{GraphVisitor, NodeId, StateGraph, Transition};
pub use self::transition_system::{CheckableSystem, InitialStateStream, TransitionSystem};

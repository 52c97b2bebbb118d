//! An explicit-state model checker for TLA+. The crate accesses files, environment variables and
//! entropy only through a [`Host`], and never reads a clock.
//!
//! ```
//! use checker_core::model::Model;
//! use checker_core::{Check, CheckOptions, MemoryHost};
//! use tla_syntax::source::{Diagnostic, SourceFile};
//! use trace_format::Verdict;
//!
//! let create_file = |name: &str, text: &str| SourceFile { name: name.into(), text: text.into() };
//! let spec = create_file("Clock.tla", "
//!     ---- MODULE Clock ----
//!     EXTENDS Naturals
//!     VARIABLE hour
//!     Init == hour = 1
//!     Next == hour' = (hour % 12) + 1
//!     BeforeNoon == hour < 12
//!     ====");
//! let config = create_file("Clock.cfg", "INIT Init NEXT Next INVARIANT BeforeNoon");
//!
//! let model = Model::load(&spec, &config, &MemoryHost::default())?;
//! let result = Check::new(&model, CheckOptions::default()).run_to_completion();
//!
//! assert_eq!(result.verdict, Verdict::Violated("BeforeNoon".into()));
//! assert_eq!(result.trace.states.len(), 12);
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! # Module order
//!
//! A module imports only from the layers that are earlier in this list.
//!
//! 1. `host` defines [`Host`]. [`value`] defines values and their heap.
//! 2. [`resolve`] binds names and applies the config.
//! 3. [`runtime`] defines compiled code and its evaluation context.
//! 4. [`compile`] translates resolved terms to that code.
//! 5. [`model`] defines a compiled spec and generates its successors.
//! 6. [`load`] runs the preceding phases on a set of files.
//! 7. [`state_space`] encodes a model as a transition system for the search.
//! 8. [`liveness`] checks temporal properties. [`provenance`] explains values and steps.
//! 9. `check` ([`Check`]), [`simulate`], [`replay`] and [`dot`] are the entry points.
//!
//! [`search`] is a breadth-first search over any transition system, and imports no listed module.

mod check;
pub mod compile;
pub mod dot;
mod host;
pub mod liveness;
pub mod load;
pub mod model;
pub mod provenance;
pub mod replay;
pub mod resolve;
pub mod runtime;
pub mod search;
pub mod simulate;
pub mod state_space;
pub mod value;

pub use self::check::{Check, CheckOptions, CheckResult, ViolationPolicy};
pub use self::host::{Host, MemoryHost};

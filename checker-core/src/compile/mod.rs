//! Code generation: compiles resolved terms to the closures and action trees of [`crate::runtime`].
//!
//! Operators are inlined and constants are folded, so no name is looked up at run time. Only
//! recursion and shared routines have call frames. Arguments and LET definitions are call-by-need:
//! a memo caches the value until the nearest enclosing loop advances.

mod action;
mod analysis;
mod assignment;
mod binders;
mod builtin_syntax;
mod builtins;
mod compiler;
mod enabled;
mod environment;
mod folding;
mod functions;
mod inlining;
mod labeling;
mod literals;
mod membership;
mod names;
mod properties;
mod recursion;
mod sets;
mod sharing;
mod specification;
mod split;
mod state_view;
mod temporal;
mod unrolling;

pub(crate) use self::compiler::Compiler;
pub(crate) use self::environment::{Binding, Environment, TermClosure};
pub(crate) use self::properties::PropertyConjunct;
pub(crate) use self::specification::Behavior;
pub(crate) use self::temporal::{TemporalCompiler, create_temporal_error};
pub(crate) use self::unrolling::{Valuation, extend_valuations};

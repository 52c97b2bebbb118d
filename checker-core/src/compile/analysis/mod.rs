//! Static analyses of terms, whose results the code generator uses. No analysis generates code.

mod arguments;
mod dependencies;
mod notation;
mod reachability;
mod size_class;

pub(super) use self::arguments::{is_closed_term, resolve_operator};
pub(super) use self::dependencies::Dependencies;
pub(super) use self::reachability::BuiltinFinder;
pub(super) use self::size_class::SizeClass;

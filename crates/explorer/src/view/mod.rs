//! Views: TLA+ modules that describe how to display a state and a step.
//!
//! A view only reads states, and never affects which steps are enabled. The automatic view supplies
//! each operator that the model's view does not define.

mod automatic;
mod automatic_text;
mod compiled;
mod deserializer;
mod highlight;
mod renderer;

pub use self::automatic::AutomaticView;
pub use self::compiled::{CompiledView, StateOrTransition, ViewOperator, has_items};
pub use self::highlight::{mark_annotations, mark_changes};
pub use self::renderer::ViewRenderer;

/// The name of the built-in module that views extend.
pub const LIBRARY_MODULE_NAME: &str = "Views";
pub const LIBRARY_MODULE_TEXT: &str = include_str!("Views.tla");

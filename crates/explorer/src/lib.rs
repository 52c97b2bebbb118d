//! Converts a model and a trace into the plain data that the page displays: frames, explanations,
//! graphs and design comparisons. [`Explorer`] is the entry point.
//!
//! This crate does not use the DOM, the file system or pixel coordinates. The modules that define
//! the field types of [`Explorer`] do not import `Explorer`. Each other module implements one group
//! of `Explorer` methods.

mod active_trace;
mod consistency;
mod design_comparison;
mod explanation;
mod explorer;
mod expressions;
mod frames;
mod free_names;
mod graph;
mod lasso;
pub mod model_host;
mod navigation;
pub mod outline;
mod rendering;
mod scripts;
mod state_detail;
mod step_names;
mod value_summary;
mod value_tree;
pub mod verification;
mod view;
mod violations;

pub use self::explorer::Explorer;

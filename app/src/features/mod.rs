//! The features of the page. No feature imports another: shared code is in [`crate::widgets`].

pub mod about;
pub mod config_form;
pub mod design_comparison;
pub mod explanation;
pub mod export;
pub mod file_import;
pub mod playback;
pub mod results_matrix;
pub mod source_editor;
pub mod state_graph;
pub mod state_inspector;
pub mod timeline;
pub mod tour;
pub mod trace_branching;

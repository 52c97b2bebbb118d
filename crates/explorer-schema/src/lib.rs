//! The serializable data that the page, its workers and the CLI exchange.
//!
//! This crate depends on neither the model checker nor the DOM. The JSON keys of catalogues, tours,
//! share links, frames and view records must remain backward compatible, which
//! `tests/schema/released_names.rs` tests.

pub mod catalogue;
pub mod comparison;
pub mod explanation;
pub mod frame;
pub mod graph;
pub mod model_files;
pub mod protocol;
pub mod screen;
pub mod share_link;
pub mod site_layout;
pub mod state_detail;
pub mod text;
pub mod tour;
pub mod trace;

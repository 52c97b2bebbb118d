//! Markup and formatting that depend on no page state.

pub mod elements;
pub mod format;
pub mod picker;

//! Components that several features share, and that may read the page state.

pub mod detached;
pub mod editor;
pub mod enabled_steps;
pub mod explanation_lines;
pub mod expressions;
pub mod navigation;
pub mod outdated;
pub mod verdict_summary;

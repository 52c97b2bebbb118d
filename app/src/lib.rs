//! The explorer page and the embedded player. Both render the data that workers send, and contain
//! no checker and no model-specific code.
//!
//! Modules are layered, and each imports only from lower layers: [`platform`], [`components`] <
//! [`route`] < [`scenario`], [`stage`] < [`state`] < [`widgets`] < [`features`] < [`shell`]. The
//! player imports no layer above [`stage`].

pub mod components;
pub mod features;
pub mod platform;
pub mod route;
pub mod scenario;
pub mod shell;
pub mod stage;
pub mod state;
pub mod widgets;

//! Integration tests of `checker-core`, compiled as one binary to reduce link time.

mod action_labels;
mod cases;
mod dot;
mod effects;
mod generated;
mod language;
mod library;
mod liveness;
mod memory_budget;
mod properties;
mod replay;
mod shared_routines;
mod simulate;
mod static_errors;
mod support;

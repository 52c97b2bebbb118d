//! The integration tests of `explorer`, in one binary.

mod action_labels;
mod active_trace;
mod bundled_models;
mod design_comparison;
mod explanation;
mod imported_traces;
mod lasso;
mod liveness_explanation;
mod outline;
mod races;
mod state_graph;
mod support;
mod view;

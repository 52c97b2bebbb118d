//! Traces and verdicts as plain data, with readers and writers for ITF and for the formats of TLC.

mod action_label;
pub mod counterexample;
pub mod itf;
pub mod lasso_explanation;
mod liveness_report;
pub mod printed_value;
pub mod readers;
mod statistics;
mod verdict;
pub mod writers;

pub use self::action_label::ActionLabel;
pub use self::liveness_report::{LivenessReport, Vacuity};
pub use self::statistics::SearchStatistics;
pub use self::verdict::Verdict;

//! The lifecycle of the loaded scenario's check.

use std::sync::Arc;

use explorer_schema::protocol::{CheckReport, SearchProgress};
use trace_format::{SearchStatistics, Verdict};

use crate::scenario::SearchSize;

#[derive(Clone, Debug, PartialEq)]
pub enum CheckStatus {
    NotStarted(SearchSize),
    Running(SearchProgress),
    /// Holds the error message, or `None` if the user cancelled the check.
    Stopped(SearchStatistics, Option<String>),
    Done(Arc<CheckReport>),
}

impl Default for CheckStatus {
    fn default() -> CheckStatus {
        CheckStatus::NotStarted(SearchSize::Quick)
    }
}

impl CheckStatus {
    pub fn get_verdict(&self) -> Option<&Verdict> {
        if let CheckStatus::Done(report) = self { Some(&report.verdict) } else { None }
    }

    pub fn get_progress(&self) -> Option<SearchProgress> {
        if let CheckStatus::Running(progress) = self { Some(*progress) } else { None }
    }

    pub fn is_running(&self) -> bool {
        self.get_progress().is_some()
    }
}

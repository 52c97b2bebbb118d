//! Shares a trace as a link, and exports it as Markdown, Mermaid, PNG, HTML or ITF.
//!
//! Every format escapes the text that comes from a spec or from the user.

mod exporter;
mod share_form;
mod slides;
mod text;

use std::collections::BTreeMap;

use explorer_schema::frame::Frame;
use explorer_schema::trace::{RenderedTrace, TraceLoop};

pub(crate) use self::share_form::render_share_form;

/// The trace and metadata that each export format serializes.
struct TraceReport<'a> {
    title: String,
    /// One sentence each for the verdict, the design and the bounds.
    summary_lines: Vec<String>,
    trace: &'a RenderedTrace,
    notes: &'a BTreeMap<usize, String>,
    /// Returns the titles of the invariants that the given `Frame` violates.
    list_violated_titles: &'a dyn Fn(&Frame) -> Vec<String>,
}

impl TraceReport<'_> {
    /// Returns the disagreement, notice and violation messages that occur in the frame at `index`
    /// but not in the frame at `index - 1`.
    fn list_new_warnings(&self, index: usize) -> Vec<String> {
        let list_warnings = |index: usize| {
            let frame = &self.trace.frames[index];
            let notices = frame.screen.disagreements.iter().chain(&frame.screen.notices);
            let titles = (self.list_violated_titles)(frame).into_iter();
            let violations = titles.map(|title| format!("This state breaks “{title}”."));
            Vec::from_iter(notices.map(|notice| notice.description.to_string()).chain(violations))
        };
        let previous_warnings = index.checked_sub(1).map(list_warnings).unwrap_or_default();
        list_warnings(index)
            .into_iter()
            .filter(|warning| !previous_warnings.contains(warning))
            .collect()
    }
}

/// Returns a sentence that describes `trace.trace_loop`, or `None` if `trace` has no loop.
fn describe_loop(trace: &RenderedTrace) -> Option<String> {
    let (first_step, last_step) = (trace.get_repeated_range().start + 1, trace.frames.len());
    Some(match trace.trace_loop? {
        TraceLoop::Cycle { .. } => format!("Steps {first_step} to {last_step} repeat for ever."),
        TraceLoop::Stuttering => format!("The run stops for ever at step {last_step}."),
    })
}

//! Renders traces that were imported from TLC's logs.

use explorer_schema::trace::TraceSource;
use trace_format::readers::import_traces;

use crate::support::{read_model_files, read_repository_file, render_trace};

#[test]
fn tlc_logs_render_completely_on_the_bundled_specs() {
    for (model, config, state_count) in [
        ("homies", "Baseline_QuiescentMutual_NoCrash", 12),
        ("homies", "Corrected_Tx_Resurrect", 11),
        ("pending-stacks", "PendingStacks_Current", 7),
        ("session-delivery", "SessionDelivery_Memory", 4),
    ] {
        let path = format!("crates/trace-format/tests/data/traces/bundled/{config}.log");
        let trace = import_traces(&read_repository_file(&path)).unwrap().traces.remove(0);
        let source = TraceSource::Trace(trace.into());
        let rendered_trace =
            render_trace(&read_model_files(model, config), &source).require_complete().unwrap();
        let actual = (rendered_trace.frames.len(), rendered_trace.truncation_error);
        assert_eq!(actual, (state_count, None), "{config}");
    }
}

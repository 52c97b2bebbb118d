//! Renders, branches and exports traces that end in a cycle or in stuttering.

use explorer::Explorer;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::trace::{RenderedTrace, TraceBranch, TraceLoop, TraceSource};
use trace_format::itf::Trace;
use trace_format::readers::import_traces;

use crate::support::{check_model_files, read_repository_file, render_trace, replace_text};

const SAMPLE_DIRECTORY: &str = "crates/trace-format/tests/data/traces";
const LAMP_CYCLE: Option<TraceLoop> = Some(TraceLoop::Cycle { start_index: 1 });

fn read_lamp_files(config: &str) -> ModelFiles {
    let read_sample = |name| read_repository_file(&format!("{SAMPLE_DIRECTORY}/{name}"));
    ModelFiles::new(read_sample("Lamp.tla"), read_sample(config))
}

fn import_sample(name: &str) -> Trace {
    let file = read_repository_file(&format!("{SAMPLE_DIRECTORY}/{name}"));
    import_traces(&file).unwrap().traces.remove(0)
}

/// Renders `trace` twice: replayed against `model_files`, and as `TraceSource::Unchecked` with a
/// placeholder model.
fn render_both_ways(model_files: &ModelFiles, trace: &Trace) -> [RenderedTrace; 2] {
    let (spec, config) = trace.create_placeholder_model();
    [
        render_trace(model_files, &TraceSource::Trace(trace.clone().into())),
        render_trace(&ModelFiles::new(spec, config), &TraceSource::Unchecked(trace.clone().into())),
    ]
}

fn list_actions(trace: &RenderedTrace) -> Vec<&str> {
    trace.frames.iter().filter_map(|frame| frame.action.as_deref()).collect()
}

#[test]
fn closing_step_is_the_last_frame() {
    let model_files = read_lamp_files("LampLasso.cfg");
    let local_trace = check_model_files(&model_files).to_itf();
    for trace in [local_trace, import_sample("lasso.log"), import_sample("lasso-dumptrace.json")] {
        for rendered_trace in render_both_ways(&model_files, &trace) {
            assert_eq!(list_actions(&rendered_trace), ["Up", "Up", "Up", "Back"]);
            assert_eq!(rendered_trace.trace_loop, LAMP_CYCLE);
            assert_eq!(rendered_trace.get_next_index(4), Some(2));
        }
    }
}

#[test]
fn repeated_start_state_is_not_appended_again() {
    let mut trace = import_sample("lasso.log");
    trace.states.push(trace.states[1].clone());
    for rendered_trace in render_both_ways(&read_lamp_files("LampLasso.cfg"), &trace) {
        assert_eq!((rendered_trace.frames.len(), rendered_trace.trace_loop), (5, LAMP_CYCLE));
    }
}

#[test]
fn stuttering_adds_no_frame() {
    let model_files = read_lamp_files("LampStutter.cfg");
    for trace in [check_model_files(&model_files).to_itf(), import_sample("stuttering.log")] {
        for rendered_trace in render_both_ways(&model_files, &trace) {
            assert_eq!(rendered_trace.frames.len(), trace.states.len());
            assert_eq!(rendered_trace.trace_loop, Some(TraceLoop::Stuttering));
            assert_eq!(rendered_trace.get_next_index(trace.states.len() - 1), None);
        }
    }
}

#[test]
fn disabled_closing_step_truncates_the_trace() {
    let mut model_files = read_lamp_files("LampLasso.cfg");
    replace_text(&mut model_files.spec, "n' = 1", "n' = 0");
    let trace = render_trace(&model_files, &TraceSource::Trace(import_sample("lasso.log").into()));
    assert_eq!((trace.frames.len(), trace.trace_loop), (4, None));
    assert!(trace.truncation_error.unwrap().message.contains("step back to state 2"));
}

#[test]
fn export_keeps_the_loop_unless_it_follows_a_branch() {
    for config in ["LampLasso.cfg", "LampStutter.cfg"] {
        let model_files = read_lamp_files(config);
        let trace = check_model_files(&model_files).trace.to_itf();
        let source = TraceSource::Trace(trace.clone().into());
        let mut explorer = Explorer::open(&model_files).unwrap();
        explorer.render_trace(&source, None).unwrap();
        assert_eq!(explorer.export_trace(true).unwrap(), trace);

        let branch = TraceBranch { prefix_length: 1, steps: vec!["Up".into()] };
        let rendered_branch = explorer.render_trace(&source, Some(&branch)).unwrap();
        assert_eq!((rendered_branch.frames.len(), rendered_branch.trace_loop), (2, None));
        assert_eq!(TraceLoop::from_trace(&explorer.export_trace(true).unwrap()), None);
        assert_eq!(explorer.export_trace(false).unwrap(), trace);
    }
}

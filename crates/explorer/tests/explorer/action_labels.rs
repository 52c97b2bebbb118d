//! Tests that frames show handler labels, and that TLC's labels still select steps.

use explorer::Explorer;
use explorer_schema::catalogue::StepSelector;
use explorer_schema::frame::Frame;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::trace::{TraceBranch, TraceSource};
use tla_syntax::source::SourceFile;
use trace_format::readers::import_traces;

fn read_label_fixture(name: &str) -> SourceFile {
    let path =
        format!("{}/../../checker-core/tests/data/labels/{name}", env!("CARGO_MANIFEST_DIR"));
    SourceFile { name: name.into(), text: std::fs::read_to_string(path).unwrap() }
}

fn render_frames(source: &TraceSource, branch: Option<&TraceBranch>) -> Vec<Frame> {
    let mut model_files =
        ModelFiles::new(read_label_fixture("Mailbox.tla"), read_label_fixture("Mailbox.cfg"));
    model_files.modules.push(read_label_fixture("Register.tla"));
    let mut explorer = Explorer::open(&model_files).unwrap();
    explorer.render_trace(source, branch).unwrap().require_complete().unwrap().frames
}

fn list_actions(frames: &[Frame]) -> Vec<&str> {
    frames.iter().filter_map(|frame| frame.action.as_deref()).collect()
}

/// `Mailbox.itf.json` was written by the first release.
#[test]
fn released_labels_select_steps_in_traces_branches_and_scripts() {
    let trace = import_traces(&read_label_fixture("Mailbox.itf.json")).unwrap().traces.remove(0);
    let source = TraceSource::Trace(trace.into());
    let frames = render_frames(&source, None);
    assert_eq!(list_actions(&frames), ["OnRequest(1)", "OnRequest(2)", "Left!Set(1)"]);
    let step = frames[1].step.as_ref().unwrap();
    assert_eq!((&*step.label.0, &*step.key.0), ("OnRequest", "Next"));
    assert!(step.description.0.starts_with("OnRequest(1): "), "{}", step.description);

    let steps = ["Set(1)", "Next msgs={1}", "Next"].map(String::from).to_vec();
    let frames =
        render_frames(&source, Some(&TraceBranch { prefix_length: 1, steps: steps.clone() }));
    assert_eq!(list_actions(&frames), ["Left!Set(1)", "OnRequest(2)", "OnRequest(1)"]);
    assert_eq!(Vec::from_iter(frames[1..].iter().map(|frame| frame.step_name.clone())), steps);

    let script = TraceSource::Script(
        ["Set", "Next"].map(|lane| StepSelector::System { lane: lane.into() }).to_vec(),
    );
    assert_eq!(list_actions(&render_frames(&script, None)), ["Left!Set(1)", "OnRequest(1)"]);
}

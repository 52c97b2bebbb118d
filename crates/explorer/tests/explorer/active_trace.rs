//! Tests the frames, branches and step names of the active trace.

use checker_core::CheckOptions;
use explorer::Explorer;
use explorer_schema::frame::ConsistencyStatus::{Consistent, Recoverable, Unrecoverable};
use explorer_schema::frame::InvariantStatus;
use explorer_schema::graph::GraphTarget;
use explorer_schema::screen::{Change, RowHighlight};
use explorer_schema::state_detail::ValueNode;
use explorer_schema::trace::{TraceBranch, TraceSource};
use serde_json::json;
use trace_format::itf::Trace;

use crate::support::{
    check_model_files, create_model_files, open_counterexample, open_homies_race, render_trace,
    replace_text,
};

#[test]
fn consistency_distinguishes_recoverable_from_unrecoverable_states() {
    let statuses: Vec<_> =
        open_homies_race().2.frames.iter().map(|frame| frame.consistency).collect();
    let expected = [
        [Consistent; 3].as_slice(),
        &[Recoverable],
        &[Consistent; 3],
        &[Recoverable; 3],
        &[Unrecoverable; 2],
    ];
    assert_eq!(statuses, expected.concat());
}

#[test]
fn frame_marks_exactly_the_changed_and_inconsistent_rows() {
    let last_frame = open_homies_race().2.frames.pop().unwrap();
    let mut marked_rows = Vec::new();
    for section in last_frame.screen.iter_sections() {
        for row in &section.rows {
            let chips = row.chips.iter().map(|chip| (chip.change, RowHighlight::None));
            for mark in chips
                .chain([(row.change, row.highlight)])
                .filter(|mark| *mark != Default::default())
            {
                marked_rows.push((format!("{}: {}", section.key.0, row.title), mark));
            }
        }
    }
    let expected = [
        ("a homies: Rider B is not here", (Change::Same, RowHighlight::Absent)),
        ("b homies: Rider A", (Change::Added, RowHighlight::Disagrees)),
        ("b requests: Rider A", (Change::Removed, RowHighlight::None)),
        ("b document: homies", (Change::Added, RowHighlight::None)),
        ("b document: sent", (Change::Removed, RowHighlight::None)),
    ];
    assert_eq!(marked_rows, expected.map(|(row, mark)| (row.to_owned(), mark)));
    assert_eq!(last_frame.invariants["QuiescentMutualHomies"], InvariantStatus::Violated);
    assert_eq!(last_frame.invariants["NoGhostAcceptance"], InvariantStatus::Holds);
}

#[test]
fn value_tree_marks_each_changed_leaf() {
    fn list_changes(path: &str, nodes: &[ValueNode]) -> Vec<String> {
        let list_node_changes = |node: &ValueNode| match &node.previous_value {
            Some(old_value) if node.children.is_empty() => {
                vec![format!("{path}{}: {old_value} to {}", node.name, node.value)]
            }
            _ => list_changes(&format!("{path}{}", node.name), &node.children),
        };
        nodes.iter().flat_map(list_node_changes).collect()
    }
    assert_eq!(
        list_changes("", &open_homies_race().0.get_state_detail(3).unwrap().variables),
        ["recv[a][b]: 0 to 1", "op[s1].pc: 2 to 3"]
    );
}

#[test]
fn every_enabled_step_can_start_a_branch_by_name() {
    let (mut explorer, source, _) = open_homies_race();
    assert_eq!(explorer.get_state_detail(0).unwrap().next_steps.len(), 18);
    for step in explorer.get_state_detail(9).unwrap().next_steps {
        let branch = TraceBranch { prefix_length: 10, steps: vec![step.name] };
        let rendered_trace =
            explorer.render_trace(&source, Some(&branch)).unwrap().require_complete().unwrap();
        let frame = &rendered_trace.frames[10];
        assert_eq!(
            (&*frame.step.as_ref().unwrap().description, frame.consistency),
            (&*step.description, step.consistency)
        );
        // `rendered_trace` reuses cached frames, and must equal the output of a new `Explorer`.
        assert_eq!(
            rendered_trace,
            Explorer::open(explorer.model_files())
                .unwrap()
                .render_trace(&source, Some(&branch))
                .unwrap()
        );
    }
}

#[test]
fn quiescent_position_has_no_enabled_system_step() {
    let mut explorer = open_homies_race().0;
    let position = explorer.find_quiescent_position(5).unwrap();
    assert_eq!(
        position.branch,
        Some(TraceBranch { prefix_length: 8, steps: vec!["AcceptStep(ac1)".into()] })
    );
    let frame = explorer.preview_state(&GraphTarget::TracePosition(position)).unwrap().frame;
    assert_eq!((&*frame.group, frame.system_step), ("homie = homie", None));
}

#[test]
fn check_from_a_branch_state_finds_the_nearest_violation() {
    let (mut explorer, source, _) = open_homies_race();
    explorer
        .replay_trace(
            &source,
            Some(&TraceBranch { prefix_length: 8, steps: vec!["AcceptStep(ac1)".into()] }),
        )
        .unwrap();
    let result =
        explorer.start_check_from_state(8, CheckOptions::default()).unwrap().run_to_completion();
    let position = explorer.locate_counterexample(8, &result.trace.to_itf()).unwrap();
    assert_eq!(position.step, 8 + result.trace.states.len());
    let frames = explorer
        .render_trace(&source, position.branch.as_ref())
        .unwrap()
        .require_complete()
        .unwrap()
        .frames;
    let violation_index = frames
        .iter()
        .position(|frame| frame.invariants["QuiescentMutualHomies"] == InvariantStatus::Violated);
    assert_eq!(violation_index, Some(position.step - 1));
}

#[test]
fn branch_is_truncated_at_its_first_disabled_step() {
    let (mut explorer, source, _) = open_homies_race();
    let steps = ["AcceptStep(ac1)", "Crash(rm1)"].map(String::from).to_vec();
    let rendered_trace =
        explorer.render_trace(&source, Some(&TraceBranch { prefix_length: 9, steps })).unwrap();
    assert_eq!(rendered_trace.frames.len(), 10);
    assert!(
        rendered_trace.truncation_error.unwrap().message.contains("after state 10, Crash(rm1)")
    );

    let out_of_range_trace = explorer
        .render_trace(&source, Some(&TraceBranch { prefix_length: 99, steps: vec!["X".into()] }))
        .unwrap();
    assert_eq!(
        (out_of_range_trace.frames.len(), out_of_range_trace.truncation_error.is_some()),
        (12, true)
    );
}

#[test]
fn tap_without_a_button_is_stale() {
    let frames = open_counterexample("homies", "Corrected_Tx_Resurrect").2.frames;
    let stale_steps =
        frames.iter().filter_map(|frame| frame.step.as_ref().filter(|step| step.is_stale));
    assert_eq!(stale_steps.map(|step| &*step.key.0).collect::<Vec<_>>(), ["send a b"]);
}

#[test]
fn trace_round_trips_through_json_and_is_truncated_by_a_changed_spec() {
    let (explorer, source, rendered_trace) = open_homies_race();
    let mut model_files = explorer.model_files().clone();
    let TraceSource::Trace(trace) = source else { unreachable!() };
    let deserialized_trace: Trace =
        serde_json::from_str(&serde_json::to_string(&trace).unwrap()).unwrap();
    let source = TraceSource::Trace(deserialized_trace.into());
    assert_eq!(render_trace(&model_files, &source), rendered_trace);

    replace_text(&mut model_files.spec, "sent' = Push(sent, A, T)", "sent' = sent");
    let truncated_trace = render_trace(&model_files, &source);
    assert_eq!(truncated_trace.frames.len(), 4);
    assert!(truncated_trace.truncation_error.unwrap().message.contains("state 5 of this trace"));
}

#[test]
fn counterexample_serializes_as_itf() {
    let body = r#"VARIABLE x
        Init == x = [n |-> -1, set |-> {"b"}, list |-> <<TRUE>>, map |-> (2 :> "two")]
        Next == x' = x
        Inv == x = <<>>"#;
    let trace = check_model_files(&create_model_files(body, "INIT Init NEXT Next INVARIANT Inv"))
        .trace
        .to_itf();
    let expected_value = json!({
        "list": [true], "map": { "#map": [[{ "#bigint": "2" }, "two"]] },
        "n": { "#bigint": "-1" }, "set": { "#set": ["b"] },
    });
    let expected = json!({
        "#meta": { "format": "ITF", "source": "T.tla", "diverge": { "version": 1, "modelValues": [] } },
        "vars": ["x"],
        "states": [{ "#meta": { "index": 0 }, "x": expected_value }],
    });
    assert_eq!(serde_json::to_value(trace).unwrap(), expected);
}

/// Existing share links contain these step names in the `then=` URL parameter.
#[test]
fn step_names_keep_their_released_spelling() {
    let body = r#"VARIABLES z, a, same
        Init == z \in 0..1 /\ a = <<>> /\ same = 0
        Send(p, q) == z = 0 /\ z' = p /\ UNCHANGED <<a, same>>
        Pick == /\ z' \in 2..3 /\ a' = [id |-> z', items |-> <<{z'}, 0, z'>>] /\ same' = 1
        Next == (\E p \in {5}, q \in {"x"} : Send(p, q)) \/ Pick"#;
    let mut explorer = Explorer::open(&create_model_files(body, "INIT Init NEXT Next")).unwrap();
    let source = TraceSource::Script(Vec::new());
    explorer.render_trace(&source, None).unwrap();
    let next_steps = explorer.get_state_detail(0).unwrap().next_steps;
    assert_eq!(
        Vec::from_iter(next_steps.iter().map(|step| &*step.name)),
        [
            r#"Send(5,"x")"#,
            "Pick z=2 a.id=2 a.items[1]={2} a.items[3]=2",
            "Pick z=3 a.id=3 a.items[1]={3} a.items[3]=3",
        ]
    );
    let branch = TraceBranch { prefix_length: 0, steps: vec!["Start z=1".into()] };
    explorer.render_trace(&source, Some(&branch)).unwrap().require_complete().unwrap();
    assert_eq!(explorer.evaluate_expression("z").unwrap(), [Some(Ok("1".into()))]);
}

//! Tests the view operator names, the automatic view, the bundled views and the guide's examples.

use explorer::Explorer;
use explorer::verification::is_expected_result;
use explorer_schema::catalogue::Catalogue;
use explorer_schema::frame::ConsistencyStatus::{Consistent, Unrecoverable};
use explorer_schema::model_files::ModelFiles;
use explorer_schema::screen::Section;
use explorer_schema::trace::{TraceBranch, TraceSource};
use trace_format::ActionLabel;

use crate::support::{
    check_model_files, create_file, create_model_files, find_counterexample, open_homies_race,
    read_catalogue, read_model_files, render_trace, replace_text,
};

/// Defines each operator with a malformed value. The resulting error shows that the explorer
/// evaluated the operator with that `name`.
#[test]
fn view_operators_keep_their_released_names() {
    let body = "VARIABLE x Init == x = 0 Next == x' = 1 Inv == x = 0";
    let mut model_files = create_model_files(body, "INIT Init NEXT Next INVARIANT Inv");
    let source = find_counterexample(&model_files);
    for name in
        ["Phones", "Server", "Disagreements", "Notices", "Group", "StepKind", "Step", "Wording"]
    {
        let text = format!("---- MODULE TView ----\nEXTENDS Views\n{name} == TRUE\n====");
        model_files.view = Some(create_file("TView.tla", &text));
        let error = render_trace(&model_files, &source).view_error.unwrap();
        assert!(error.message.starts_with(&format!("The view's {name} is malformed")), "{error}");
    }
}

#[test]
fn label_of_an_unchecked_trace_splits_only_at_top_level_commas() {
    let text = r#"Send(<<<<1, 2>>, 3>>,"a,\"(",[k |-> {1, 2}],(1 :> 2),p1)"#;
    let label = ActionLabel::parse(text);
    assert_eq!(
        label.arguments,
        ["<<<<1, 2>>, 3>>", r#""a,\"(""#, "[k |-> {1, 2}]", "(1 :> 2)", "p1"]
    );
    assert_eq!((&*label.name, &*label.to_string()), ("Send", text));
    assert_eq!(ActionLabel::parse("A step").to_string(), "A step");
}

#[test]
fn malformed_view_reports_its_line_and_falls_back_to_the_automatic_view() {
    let (explorer, source, _) = open_homies_race();
    let mut model_files = explorer.model_files().clone();
    replace_text(model_files.view.as_mut().unwrap(), "[footer |->", "[foot |->");
    let rendered_trace = render_trace(&model_files, &source);
    let error = rendered_trace.view_error.unwrap();
    assert!(error.message.contains("unknown field `foot`"), "{error}");
    assert!(error.render_excerpt().contains("Phones == Each(Riders, PhoneOf)"), "{error}");
    assert_eq!((rendered_trace.frames.len(), &*rendered_trace.phone_sets[0]), (12, "{a, b}"));
}

#[test]
fn an_automatic_view_has_a_phone_and_a_lane_for_each_element() {
    let spec = r#"---- MODULE Locks ----
        EXTENDS Naturals
        CONSTANT Procs
        VARIABLES pc, seen, flags, count
        Init == /\ pc = [p \in Procs |-> "read"] /\ seen = [p \in Procs |-> 0]
                /\ flags = [f \in 1..3 |-> FALSE] /\ count = 0
        Read(p) == /\ pc[p] = "read" /\ seen' = [seen EXCEPT ![p] = count]
                   /\ pc' = [pc EXCEPT ![p] = "write"] /\ UNCHANGED <<count, flags>>
        Write(p) == /\ pc[p] = "write" /\ count' = seen[p] + 1
                    /\ pc' = [pc EXCEPT ![p] = "done"] /\ UNCHANGED <<seen, flags>>
        Next == \E p \in Procs : Read(p) \/ Write(p)
        Counted == (\A p \in Procs : pc[p] = "done") => count = 2
        ===="#;
    let config = "CONSTANT Procs = {p1, p2} INIT Init NEXT Next INVARIANT Counted";
    let mut model_files =
        ModelFiles::new(create_file("Locks.tla", spec), create_file("Locks.cfg", config));
    let source = find_counterexample(&model_files);
    let frames = render_trace(&model_files, &source).require_complete().unwrap().frames;
    let steps: Vec<_> = frames
        .iter()
        .filter_map(|frame| frame.step.as_ref())
        .map(|step| step.format_name())
        .collect();
    assert_eq!(steps, ["p1: Read", "p2: Read", "p1: Write", "p2: Write"]);
    assert_eq!(
        &*frames[3].step.as_ref().unwrap().description,
        r#"Write(p1): pc[p1] becomes "done"; count becomes 1."#
    );
    let format_rows = |section: &Section| {
        section.rows.iter().map(|row| format!("{} {}", row.title, row.detail)).collect::<Vec<_>>()
    };
    assert_eq!(format_rows(&frames[3].screen.phones[1].sections[0]), [r#"pc "write""#, "seen 0"]);
    assert_eq!(format_rows(&frames[3].screen.panels[0].sections[0]), ["count 1"]);
    assert_eq!(
        frames.iter().map(|frame| frame.consistency).collect::<Vec<_>>(),
        [Consistent, Consistent, Consistent, Consistent, Unrecoverable]
    );

    model_files.phone_set = Some("{1, 2, 3}".into());
    assert_eq!(render_trace(&model_files, &source).frames[0].screen.phones.len(), 3);
}

/// Uses random walks, so that the views render steps that occur in no counterexample.
#[test]
fn bundled_views_render_random_traces_under_every_design() {
    let mut random_generator = fastrand::Rng::with_seed(1);
    for (model, config) in [
        ("homies", "Corrected_Full_3Riders"),
        ("pending-stacks", "PendingStacks_Identity"),
        ("session-delivery", "SessionDelivery_Holdings"),
    ] {
        let catalogue = read_catalogue(model);
        for design in &catalogue.designs {
            let mut model_files = read_model_files(model, config);
            model_files.config = model_files.config.with_constants(&design.constants).unwrap();
            let mut explorer = Explorer::open(&model_files).unwrap();
            let (source, mut branch) = (TraceSource::Example(catalogue.example.clone()), None);
            for index in 2..16 {
                explorer
                    .render_trace(&source, branch.as_ref())
                    .unwrap()
                    .require_complete()
                    .unwrap();
                let detail = explorer.get_state_detail(index).unwrap();
                assert!(
                    !detail.writes.is_empty() && !detail.source_ranges.is_empty(),
                    "{model}: {detail:?}"
                );
                assert!(
                    explorer
                        .explain_disabled_actions(index)
                        .unwrap()
                        .iter()
                        .all(|disabled_action| !disabled_action.lines.is_empty())
                );
                let (steps, prefers_tap) = (detail.next_steps, random_generator.usize(..3) == 0);
                let preferred_steps: Vec<_> =
                    steps.iter().filter(|step| step.kind.is_tap() == prefers_tap).collect();
                let Some(step) = random_generator.choice(preferred_steps).or(steps.first()) else {
                    break;
                };
                branch
                    .get_or_insert(TraceBranch { prefix_length: index + 1, steps: Vec::new() })
                    .steps
                    .push(step.name.clone());
            }
            assert!(branch.is_some());
        }
    }
}

#[test]
fn each_stage_of_the_views_guide_renders() {
    let guide = include_str!("../../../../docs/views.md").split("```").skip(1).step_by(2);
    let blocks: Vec<&str> = guide.map(|block| block.split_once('\n').unwrap().1).collect();
    let [spec, config, initial_view, added_definitions @ .., catalogue] = &blocks[..] else {
        panic!()
    };
    let mut model_files =
        ModelFiles::new(create_file("Likes.tla", spec), create_file("Likes.cfg", config));
    let result = check_model_files(&model_files);
    assert!(is_expected_result(
        &Catalogue::parse(catalogue).unwrap().scenarios[0].expected,
        &result
    ));

    let mut frames_by_stage = (0..=added_definitions.len()).map(|count| {
        let text =
            initial_view.replace("====", &format!("{}====", added_definitions[..count].concat()));
        model_files.view = Some(create_file("LikesView.tla", &text));
        render_trace(&model_files, &TraceSource::Trace(result.trace.to_itf().into()))
            .require_complete()
            .unwrap()
            .frames
    });
    let mut render_next_stage = || frames_by_stage.next().unwrap();
    assert_eq!(&*render_next_stage()[4].screen.panels[0].title, "Shared");
    assert_eq!(&*render_next_stage()[4].screen.panels[0].sections[0].rows[0].title, "1 like");
    assert_eq!(
        render_next_stage()[0].screen.phones[1].sections[0].rows[0].buttons[0].step.as_deref(),
        Some("Tap(bo)")
    );
    let final_frames = render_next_stage();
    assert_eq!(
        (final_frames[4].consistency, &*final_frames[4].group),
        (Unrecoverable, "2 liked, 1 counted")
    );
}

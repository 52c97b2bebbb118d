//! Tests the explanations of violations, step dependencies and disabled actions, and the evaluation
//! of user-provided expressions.

use explorer::Explorer;
use explorer_schema::explanation::{ExplanationLine, ObservedValue, StepDependencyKind};
use explorer_schema::model_files::ModelFiles;
use explorer_schema::trace::TraceSource;
use tla_syntax::highlight::HighlightKind;

use crate::support::{
    create_file, create_model_files, open_counterexample, open_homies_race, read_repository_file,
};

fn format_observed_value(observed_value: &ObservedValue) -> String {
    let old_value = observed_value
        .previous_value
        .as_ref()
        .map(|old_value| format!("{old_value} to "))
        .unwrap_or_default();
    let source =
        observed_value.writer_index.map(|index| format!(" @{}", index + 1)).unwrap_or_default();
    format!("{} {old_value}{}{source}", observed_value.name, observed_value.value)
}

fn format_lines(lines: &[ExplanationLine]) -> Vec<String> {
    let format_line = |line: &ExplanationLine| {
        let details: Vec<String> = line
            .witnesses
            .iter()
            .cloned()
            .chain(line.values.iter().map(format_observed_value))
            .collect();
        format!(
            "{}{} {} [{}]",
            " ".repeat(line.depth),
            line.source_text,
            line.is_true,
            details.join("; ")
        )
    };
    lines.iter().map(format_line).collect()
}

#[test]
fn violation_lists_witnesses_and_last_writers() {
    let violations = open_homies_race().0.get_state_detail(11).unwrap().violations;
    let lines = &violations
        .iter()
        .find(|violation| violation.invariant == "QuiescentMutualHomies")
        .unwrap()
        .lines;
    let expected = [
        "Quiescent true []",
        "MutualHomies false []",
        r" \A u, v \in Riders false [u = b; v = a]",
        "  (Lists(u, v) <=> Lists(v, u)) false []",
        "   Lists(u, v) true [homies[b][a] 1 @12]",
        "   Lists(v, u) false [homies[a][b] 0 @10]",
    ];
    assert_eq!(format_lines(lines), expected);
}

#[test]
fn false_equation_lists_both_operands() {
    let violations = open_counterexample("pending-stacks", "PendingStacks_Current_Small")
        .0
        .get_state_detail(6)
        .unwrap()
        .violations;
    let values = &violations[0].lines.last().unwrap().values;
    assert_eq!(format_observed_value(&values[1]), "Writers(read.path, i - 1) {1, 2}");
    assert!(format_observed_value(&values[0]).ends_with("read.obsP} {2}"), "{values:?}");
}

#[test]
fn write_of_an_unchanged_value_causes_a_write_conflict() {
    let mut explorer = open_homies_race().0;
    let removal_detail = explorer.get_state_detail(10).unwrap();
    assert_eq!(format_observed_value(&removal_detail.writes[0]), "homies[b][a] 0 to 0 @11");
    let insertion_detail = explorer.get_state_detail(11).unwrap();
    assert!(
        insertion_detail
            .reads
            .iter()
            .map(format_observed_value)
            .any(|text| text == "homies[b][a] 0 @11"),
        "{:?}",
        insertion_detail.reads
    );
    for dependencies in [removal_detail.dependencies, insertion_detail.dependencies] {
        assert_eq!(
            dependencies
                .iter()
                .map(|dependency| (dependency.kind, dependency.source, dependency.target))
                .collect::<Vec<_>>(),
            [(StepDependencyKind::WriteConflict, 10, 11)]
        );
        assert_eq!(
            dependencies[0].description,
            "Both write homies[b][a]: step 11 finds it 0 already, and then step 12 makes it 1."
        );
    }
    assert!(explorer.get_state_detail(4).unwrap().dependencies.is_empty());
}

#[test]
fn stale_read_names_the_invalidating_write() {
    let (mut explorer, _, rendered_trace) =
        open_counterexample("homies", "Baseline_GhostAcceptance");
    let dependencies =
        explorer.get_state_detail(rendered_trace.frames.len() - 1).unwrap().dependencies;
    let stale_read = dependencies
        .iter()
        .find(|dependency| dependency.kind == StepDependencyKind::StaleRead)
        .unwrap();
    assert!(
        stale_read.description.contains("checked recv[a][b], and saw 1")
            && stale_read.description.contains("made it 0"),
        "{}",
        stale_read.description
    );
    assert_ne!(
        rendered_trace.frames[stale_read.source].step.as_ref().unwrap().lane,
        rendered_trace.frames[stale_read.target].step.as_ref().unwrap().lane
    );
}

#[test]
fn view_link_becomes_a_step_dependency() {
    let dependencies = open_counterexample("pending-stacks", "PendingStacks_Current_Small")
        .0
        .get_state_detail(6)
        .unwrap()
        .dependencies;
    assert_eq!(
        dependencies
            .iter()
            .map(|dependency| (dependency.kind, dependency.source))
            .collect::<Vec<_>>(),
        [(StepDependencyKind::ViewLink, 4)]
    );
    assert_eq!(
        dependencies[0].description,
        "s2.1 wrote p1 as #1, and s1.2 read p1 without seeing that write."
    );
}

#[test]
fn a_disabled_action_names_its_false_conjunct() {
    let disabled_actions = open_homies_race().0.explain_disabled_actions(6).unwrap();
    let explain_action = |action: &str| {
        format_lines(
            &disabled_actions
                .iter()
                .find(|group| group.actions.iter().any(|label| label == action))
                .unwrap()
                .lines,
        )
    };
    assert_eq!(
        explain_action("StartSend(s1)"),
        [r#"op[s].st = "idle" false [op[s1].st "done" @5]"#]
    );
    assert_eq!(explain_action("Crash(ac1)"), ["CrashesEnabled false []"]);
    assert!(
        disabled_actions.iter().all(|group| !group.actions.contains(&"AcceptStep(ac1)".to_owned()))
    );
}

#[test]
fn first_source_range_is_the_assignment_of_the_step() {
    let mut explorer = open_homies_race().0;
    let source_range = explorer.get_state_detail(11).unwrap().source_ranges.remove(0);
    let line =
        explorer.model_files().spec.text.lines().nth(source_range.lines.start() - 1).unwrap();
    assert_eq!(
        (&*source_range.file, line.trim()),
        ("Homies.tla", r"/\ homies' = Push(homies, T, A)")
    );
}

#[test]
fn an_expression_is_evaluated_over_states_or_steps() {
    let mut explorer = open_homies_race().0;
    let mut evaluate_to_text = |text: &str| {
        let format_result = |result| match result {
            Some(Ok(value)) => value,
            Some(Err(_)) => "!".to_owned(),
            None => "-".to_owned(),
        };
        explorer
            .evaluate_expression(text)
            .map(|values| values.into_iter().map(format_result).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(evaluate_to_text("homies[a][b]").unwrap(), "0 0 0 0 0 0 0 1 1 0 0 0");
    assert_eq!(
        evaluate_to_text(r"op'[s1].pc \div (1 - recv[a][b])").unwrap(),
        "- 1 2 3 ! ! ! ! 0 0 0 0"
    );
    assert!(evaluate_to_text("homies[c]").unwrap_err().message.contains("`c` is not defined"));
}

#[test]
fn highlighting_preserves_the_text_of_the_file() {
    let text = "Before\r\n---- MODULE T ----\nA == IF 1 (* two\nlines *) THEN \"<b>\" \\* end\n====\nafter";
    let listing = create_file("T.tla", text).highlight();
    let lines: Vec<String> =
        listing.iter().map(|line| line.iter().map(|token| &*token.1).collect()).collect();
    assert_eq!(lines, text.lines().collect::<Vec<_>>());
    let kinds: Vec<HighlightKind> = listing[3].iter().map(|token| token.0).collect();
    assert_eq!(
        kinds,
        [
            HighlightKind::Comment,
            HighlightKind::Keyword,
            HighlightKind::Plain,
            HighlightKind::String,
            HighlightKind::Comment
        ]
    );
}

#[test]
fn duplicate_invariant_does_not_shift_other_explanations() {
    let body = "VARIABLE x Init == x = 0 Next == x' = x A == x < 1 B == x > 1";
    let mut explorer =
        Explorer::open(&create_model_files(body, "INIT Init NEXT Next INVARIANTS A A B")).unwrap();
    explorer.render_trace(&TraceSource::Script(Vec::new()), None).unwrap();
    assert_eq!(
        format_lines(&explorer.get_state_detail(0).unwrap().violations[0].lines),
        ["x > 1 false [x 0 @1]"]
    );
}

#[test]
fn expression_formats_model_values_of_an_unchecked_trace() {
    let trace = trace_format::readers::import_traces(&read_repository_file(
        "crates/trace-format/tests/data/traces/console.log",
    ))
    .unwrap()
    .traces
    .remove(0);
    let (spec, config) = trace.create_placeholder_model();
    let mut explorer = Explorer::open(&ModelFiles::new(spec, config)).unwrap();
    explorer.render_trace(&TraceSource::Unchecked(trace.into()), None).unwrap();
    assert_eq!(
        explorer.evaluate_expression("DOMAIN load").unwrap()[0],
        Some(Ok("{van1, van2}".into()))
    );
}

#[test]
fn expression_can_bind_the_name_of_a_model_value() {
    let mut explorer = open_homies_race().0;
    for expression in [
        r"\A a \in Riders : a \in DOMAIN homies",
        r"\E a \in Riders : a # b",
        r"{a : a \in Riders} = {a, b}",
        r"a \in Riders /\ (\A a \in 1..2 : a > 0) /\ a # b",
        r"LET Twice(a) == 2 * a b == 1 IN Twice(b) = 2 /\ a \in Riders",
        r"[a |-> a].a \in Riders",
    ] {
        let values = explorer.evaluate_expression(expression);
        let values = values.unwrap_or_else(|error| panic!("{expression}: {error}"));
        assert_eq!(values[0], Some(Ok("TRUE".into())), "{expression}");
    }
}

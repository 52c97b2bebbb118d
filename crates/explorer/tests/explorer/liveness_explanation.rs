//! Tests the explanation of a lasso, and user-provided fairness conditions.

use std::ops::Range;

use explorer::Explorer;
use explorer_schema::explanation::LassoExplanation;
use explorer_schema::graph::ExplorationLimit;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::screen::StepKind;
use explorer_schema::trace::TraceSource;
use trace_format::Verdict;
use trace_format::lasso_explanation::FairnessStatus::{self, *};

use crate::support::{check_model_files, create_file, create_model_files, find_counterexample};

/// A spec whose lasso has the `phase` values idle, ready, waiting, ready, so the loop consists of
/// the steps at indices 2 and 3.
const RETRY_SPEC: &str = r#"
CONSTANT Jobs
VARIABLE phase
Set(j, name) == phase' = [phase EXCEPT ![j] = name]
Start(j) == phase[j] = "idle" /\ Set(j, "ready")
Timeout(j) == phase[j] = "ready" /\ Set(j, "waiting")
Retry(j) == phase[j] = "waiting" /\ Set(j, "ready")
Finish(j) == phase[j] = "ready" /\ Set(j, "done")
Init == phase = [j \in Jobs |-> "idle"]
Next == \E j \in Jobs : Start(j) \/ Timeout(j) \/ Retry(j) \/ Finish(j)
Unfair == Init /\ [][Next]_phase
Coarse == Unfair /\ WF_phase(Next)
Weak == Unfair /\ \A j \in Jobs : SF_phase(Start(j)) /\ WF_phase(Retry(j)) /\ WF_phase(Finish(j))
Strong == Unfair /\ \A j \in Jobs : SF_phase(Finish(j))
Is(j, name) == phase[j] = name
Sometime(P) == <>P
Finishes == \A j \in Jobs : Sometime(Is(j, "done"))
Assumed == Unfair /\ Finishes
Starts == \A j \in Jobs : <>Is(j, "ready")
Responds == \A j \in Jobs : Is(j, "ready") ~> Is(j, "done")
Settles == \A j \in Jobs : <>[]~Is(j, "waiting")
LeavesIdle == \A j \in Jobs : <>[]Is(j, "idle")
Restarts == \A j \in Jobs : []<><<Start(j)>>_phase
IsFair == \A j \in Jobs : SF_phase(Finish(j))
OnlyRetries == \A j \in Jobs : <>[][Retry(j)]_phase
StaysReady == \A j \in Jobs : [](Is(j, "ready") => []Is(j, "ready"))
"#;

fn create_retry_files(specification: &str, property: &str, added_fairness: &[&str]) -> ModelFiles {
    let config = format!(
        "CONSTANT Jobs = {{a}} SPECIFICATION {specification} PROPERTY {property} CHECK_DEADLOCK FALSE"
    );
    let added_fairness = added_fairness.iter().map(|condition| condition.to_string()).collect();
    ModelFiles { added_fairness, ..create_model_files(RETRY_SPEC, &config) }
}

fn find_retry_loop() -> TraceSource {
    find_counterexample(&create_retry_files("Weak", "Finishes", &[]))
}

fn open_trace(model_files: &ModelFiles, source: &TraceSource) -> Explorer {
    let mut explorer = Explorer::open(model_files).unwrap();
    explorer.render_trace(source, None).unwrap().require_complete().unwrap();
    explorer
}

fn explain_counterexample(model_files: &ModelFiles) -> LassoExplanation {
    open_trace(model_files, &find_counterexample(model_files)).explain_lasso().unwrap()
}

fn explain_retry_loop(specification: &str, property: &str) -> LassoExplanation {
    open_trace(&create_retry_files(specification, property, &[]), &find_retry_loop())
        .explain_lasso()
        .unwrap()
}

fn format_facts(explanation: &LassoExplanation) -> String {
    let facts = explanation.violations[0].facts.iter().map(|fact| {
        format!("{:?} {} {} {:?} {}", fact.kind, fact.subject, fact.value, fact.extent, fact.index)
    });
    Vec::from_iter(facts).join("; ")
}

fn list_statuses(explanation: &LassoExplanation) -> Vec<(&str, FairnessStatus)> {
    explanation.fairness_entries.iter().map(|entry| (&*entry.condition, entry.status)).collect()
}

fn list_suggestions(explanation: &LassoExplanation) -> Vec<&str> {
    explanation.suggestions.iter().map(|suggestion| &*suggestion.condition).collect()
}

#[test]
fn facts_follow_the_form_of_the_violated_conjunct() {
    let cases = [
        ("Finishes", r#"Predicate Is(a, "done") false From 0"#),
        ("Responds", r#"Predicate Is(a, "ready") true At 1; Predicate Is(a, "done") false From 1"#),
        ("Settles", r#"Predicate ~Is(a, "waiting") false Recurring 2"#),
        ("LeavesIdle", r#"Predicate Is(a, "idle") false From 1"#),
        ("Restarts", "Step Start(a) false From 1"),
        ("IsFair", "Enabled Finish(a) true Recurring 3; Step Finish(a) false From 0"),
        ("OnlyRetries", "OtherStep Retry(a) true Recurring 2"),
    ];
    for (property, expected) in cases {
        assert_eq!(format_facts(&explain_retry_loop("Weak", property)), expected, "{property}");
    }
}

#[test]
fn main_predicate_is_explained_by_the_values_that_it_reads() {
    let violation = explain_retry_loop("Weak", "Responds").violations.remove(0);
    assert_eq!(violation.main_fact, Some(1));
    let (index, lines) = violation.predicate_explanation.unwrap();
    let values = lines.iter().flat_map(|line| &line.values);
    let values = Vec::from_iter(values.map(|value| (&*value.name, &*value.value)));
    assert_eq!((index, values), (3, vec![("phase[a]", r#""ready""#)]));
}

#[test]
fn finite_counterexample_has_facts_about_single_states() {
    let explanation = explain_counterexample(&create_retry_files("Unfair", "StaysReady", &[]));
    let expected = r#"Predicate Is(a, "ready") true At 1; Predicate Is(a, "ready") false At 2"#;
    assert_eq!(format_facts(&explanation), expected);
}

#[test]
fn weak_condition_that_is_enabled_and_never_taken_suggests_strong_fairness() {
    let explanation = explain_retry_loop("Weak", "Finishes");
    let expected = [
        ("SF(Start(a))", NeverEnabled),
        ("WF(Retry(a))", Taken(3)),
        ("WF(Finish(a))", Disabled(2)),
    ];
    assert_eq!((explanation.is_fair, list_statuses(&explanation)), (Some(true), expected.into()));
    assert_eq!(list_suggestions(&explanation), ["SF(Finish(a))"]);
    let suggestion = &explanation.suggestions[0];
    assert_eq!(
        (suggestion.weak_condition.as_deref(), suggestion.enabled_index),
        (Some("WF(Finish(a))"), 3)
    );
    let model_files = create_retry_files("Weak", "Finishes", &["SF(Finish( a ))"]);
    assert_eq!(check_model_files(&model_files).verdict, Verdict::Holds);
}

#[test]
fn action_without_fairness_gets_the_weakest_condition_that_excludes_the_loop() {
    let explanation = explain_retry_loop("Coarse", "Finishes");
    assert_eq!(list_statuses(&explanation), [("WF(Next)", Taken(2))]);
    assert_eq!(list_suggestions(&explanation), ["SF(Finish(a))"]);
    assert_eq!(explanation.suggestions[0].weak_condition, None);
    let explanation = explain_counterexample(&create_retry_files("Unfair", "Finishes", &[]));
    assert_eq!(list_suggestions(&explanation), ["WF(Start(a))"]);
}

#[test]
fn each_suggestion_excludes_its_lasso_until_the_property_holds() {
    let mut model_files = create_retry_files("Unfair", "Finishes", &[]);
    for _ in 0..4 {
        let source = find_counterexample(&model_files);
        let mut explanation = open_trace(&model_files, &source).explain_lasso().unwrap();
        model_files.added_fairness.push(explanation.suggestions.remove(0).condition);
        assert_eq!(open_trace(&model_files, &source).explain_lasso().unwrap().is_fair, Some(false));
    }
    let expected = ["WF(Start(a))", "WF(Timeout(a))", "SF(Finish(a))", "WF(Retry(a))"];
    assert_eq!(model_files.added_fairness, expected);
    assert_eq!(check_model_files(&model_files).verdict, Verdict::Holds);
}

#[test]
fn added_condition_covers_the_whole_definition_that_it_names() {
    let body = r"VARIABLE x
        Init == x = 0
        First == x = 0 /\ x' = 1
        Next == First \/ (x = 1 /\ x' = 2) \/ (x = 2 /\ x' = 3)
        Ends == <>(x = 3)";
    let mut model_files =
        create_model_files(body, "INIT Init NEXT Next PROPERTY Ends CHECK_DEADLOCK FALSE");
    assert_eq!(list_suggestions(&explain_counterexample(&model_files)), ["WF(First)", "WF(Next)"]);
    model_files.added_fairness = vec!["WF(Next)".into()];
    assert_eq!(check_model_files(&model_files).verdict, Verdict::Holds);
}

#[test]
fn imported_loop_can_be_unfair_or_violate_nothing() {
    let explanation = explain_retry_loop("Strong", "Finishes");
    assert_eq!(
        (explanation.is_fair, list_statuses(&explanation)),
        (Some(false), vec![("SF(Finish(a))", Violated(3))])
    );
    assert!(explanation.suggestions.is_empty() && explanation.violated_assumptions.is_empty());
    let explanation = explain_retry_loop("Assumed", "Finishes");
    assert_eq!((explanation.is_fair, explanation.violated_assumptions.len()), (Some(false), 1));
    let explanation = explain_retry_loop("Weak", "Starts");
    assert_eq!((explanation.liveness_property_count, explanation.violations.len()), (1, 0));
    assert!(explanation.suggestions.is_empty());
}

#[test]
fn invalid_added_condition_is_an_error() {
    let cases = [
        ("Finishes", "SF(Finish(b))", "names no action"),
        ("Finishes", "Finish(a)", "is not of the form"),
        ("Finishes", "WF(", "is not of the form"),
        ("Init", "WF()", "names no action"),
    ];
    for (property, condition, expected) in cases {
        let Verdict::Failed(error) =
            check_model_files(&create_retry_files("Weak", property, &[condition])).verdict
        else {
            panic!("{condition} is accepted");
        };
        assert!(error.message.contains(condition) && error.message.contains(expected), "{error}");
    }
}

#[test]
fn system_steps_are_suggested_before_taps() {
    let mut model_files = create_retry_files("Unfair", "Finishes", &["WF(Start(a))"]);
    let view = r#"---- MODULE V ----
        CONSTANT Jobs
        VARIABLE phase
        StepKind == IF \E j \in Jobs : phase'[j] = "waiting" THEN "tap" ELSE "system"
        ===="#;
    model_files.view = Some(create_file("V.tla", view));
    let suggestions = explain_counterexample(&model_files).suggestions;
    let kinds = Vec::from_iter(
        suggestions.iter().map(|suggestion| (&*suggestion.condition, suggestion.step_kind)),
    );
    assert_eq!(kinds, [("WF(Finish(a))", StepKind::System), ("WF(Timeout(a))", StepKind::Tap)]);
}

#[test]
fn graphs_close_the_cycle_and_name_the_properties_that_they_omit() {
    let mut explorer = open_trace(&create_retry_files("Weak", "Finishes", &[]), &find_retry_loop());
    let mut list_trace_nodes = |window: Range<usize>| {
        let graph = explorer.get_neighborhood(window, &[], &[]).unwrap();
        for pair in graph.trace_nodes.windows(2) {
            assert_eq!(
                graph.edges.iter().filter(|edge| [edge.source, edge.target] == pair).count(),
                1
            );
        }
        graph.trace_nodes
    };
    assert_eq!(list_trace_nodes(0..10), [0, 1, 2, 1]);
    assert_eq!(list_trace_nodes(2..10), [0, 1]);
    let limit = ExplorationLimit { max_depth: None, max_states: 100 };
    while explorer.expand_state_graph(limit).unwrap() {}
    assert_eq!(explorer.build_quotient_graph(limit).unwrap().liveness_properties, ["Finishes"]);
}

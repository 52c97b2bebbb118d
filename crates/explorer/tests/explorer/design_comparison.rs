//! Tests the replay of a counterexample's taps under another design.

use explorer::Explorer;
use explorer_schema::comparison::{DesignComparison, ScheduleVerdict};
use explorer_schema::frame::Frame;
use explorer_schema::screen::StepDescription;

use crate::support::{create_model_files, open_counterexample, read_catalogue};

fn list_steps(frames: &[Frame]) -> Vec<StepDescription> {
    frames.iter().filter_map(|frame| frame.step.clone()).collect()
}

fn compare_with_design(
    model: &str,
    config: &str,
    design: &str,
    invariant: &str,
) -> DesignComparison {
    let (explorer, _, original_trace) = open_counterexample(model, config);
    let mut model_files = explorer.model_files().clone();
    model_files.config = model_files
        .config
        .with_constants(&read_catalogue(model).find_design(design).unwrap().constants)
        .unwrap();
    let comparison = Explorer::open(&model_files)
        .unwrap()
        .compare_designs(&list_steps(&original_trace.frames), &[invariant.into()])
        .unwrap();
    let list_tap_keys = |frames| {
        list_steps(frames)
            .into_iter()
            .filter(|step| step.kind.is_tap())
            .map(|step| step.key)
            .collect::<Vec<_>>()
    };
    assert!(
        list_tap_keys(&original_trace.frames)
            .starts_with(&list_tap_keys(&comparison.rendered_trace.frames))
    );
    comparison
}

fn list_step_names(comparison: &DesignComparison) -> Vec<String> {
    list_steps(&comparison.rendered_trace.frames).iter().map(StepDescription::format_name).collect()
}

#[test]
fn race_is_safe_with_transactions_and_lanes_finish_in_original_order() {
    let comparison = compare_with_design(
        "homies",
        "Baseline_QuiescentMutual_NoCrash",
        "corrected-tx",
        "QuiescentMutualHomies",
    );
    assert_eq!(comparison.verdict, ScheduleVerdict::AllSafe);
    let expected = [
        "B asks A: tap",
        "B asks A: commit",
        "A accepts B: tap",
        "A removes B: tap",
        "A removes B: commit",
        "A accepts B: commit",
    ];
    assert_eq!(list_step_names(&comparison), expected);
}

#[test]
fn crossed_requests_violate_transactional_design_but_not_full_design() {
    let get_verdict = |design| {
        compare_with_design("homies", "Corrected_Tx_Resurrect", design, "NoResurrectedConnection")
            .verdict
    };
    assert_eq!(
        get_verdict("corrected-tx"),
        ScheduleVerdict::Violated("NoResurrectedConnection".into())
    );
    assert_eq!(get_verdict("corrected-full"), ScheduleVerdict::AllSafe);
}

#[test]
fn repaired_design_rejects_stale_commit() {
    let comparison =
        compare_with_design("pending-stacks", "PendingStacks_Current", "repaired", "ReadCoherence");
    assert_eq!(comparison.verdict, ScheduleVerdict::AllSafe);
    assert_eq!(
        list_step_names(&comparison)[3..],
        ["Commit s2.1: accept", "Commit s1.1: accept", "Commit s1.2: reject"]
    );
}

#[test]
fn closest_schedule_has_the_original_faults() {
    let crash_comparison = compare_with_design(
        "homies",
        "Baseline_QuiescentMutual_Crash",
        "corrected-tx",
        "QuiescentMutualHomies",
    );
    assert_eq!(
        list_step_names(&crash_comparison)
            .iter()
            .filter(|name| name.ends_with("crash"))
            .collect::<Vec<_>>(),
        ["A accepts B: crash"]
    );
    let loss_comparison = compare_with_design(
        "session-delivery",
        "SessionDelivery_Memory",
        "holdings",
        "ReconnectConverges",
    );
    assert_eq!(loss_comparison.verdict, ScheduleVerdict::AllSafe);
    assert_eq!(
        list_step_names(&loss_comparison),
        ["Write to d1: push lost", "The session: disconnect", "The session: reconnect"]
    );
}

#[test]
fn closest_schedule_finishes_incomplete_operations() {
    let comparison =
        compare_with_design("homies", "Baseline_Mutual", "corrected-tx", "MutualHomies");
    assert!(comparison.rendered_trace.frames.last().unwrap().system_step.is_none());
}

#[test]
fn state_excluded_by_a_constraint_is_still_checked() {
    let body = "VARIABLE x Init == x = 0 Next == x' = x + 1 Small == x < 3 Started == x > 0";
    for (constraint, trace_length) in [("Small", 4), ("Started", 1)] {
        let model_files = create_model_files(
            body,
            &format!("INIT Init NEXT Next CONSTRAINT {constraint} INVARIANT {constraint}"),
        );
        let comparison = Explorer::open(&model_files)
            .unwrap()
            .compare_designs(&[], &[constraint.into()])
            .unwrap();
        assert_eq!(
            (comparison.verdict, comparison.trace.states.len()),
            (ScheduleVerdict::Violated(constraint.into()), trace_length)
        );
    }
}

#[test]
fn verdict_names_the_violated_claim_of_highest_priority() {
    let body = r"VARIABLE x Init == x = 0 Next == x' = (x + 1) % 5
        Early == x < 1 Late == x < 3 Typed == x < 5 Monotonic == [][x' > x]_x";
    let compare_invariants = |sections: &str, names: &[&str]| {
        let config = format!("INIT Init NEXT Next INVARIANTS Early Late Typed {sections}");
        let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
        let comparison = Explorer::open(&create_model_files(body, &config))
            .unwrap()
            .compare_designs(&[], &names)
            .unwrap();
        (comparison.verdict, comparison.unviolated_names, comparison.trace.states.len())
    };
    let expected = (ScheduleVerdict::Violated("Late".into()), vec!["Typed".to_owned()], 4);
    assert_eq!(compare_invariants("", &["Typed", "Late", "Early"]), expected);
    let expected = (ScheduleVerdict::Violated("Monotonic".into()), Vec::new(), 6);
    assert_eq!(compare_invariants("PROPERTY Monotonic", &["Typed"]), expected);
}

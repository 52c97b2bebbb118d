//! Check options and config sections: safety-only checks, continuing after a violation, step counts
//! per action, and traces under SYMMETRY, VIEW and ALIAS.

use checker_core::model::Model;
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions, CheckResult, ViolationPolicy};
use trace_format::Verdict;

use crate::support::{check_in_all_modes, load_spec, run_check};

const GRID: &str = r"VARIABLES x, y
    Init == x = 0 /\ y = 0
    Right == x < 20 /\ x' = x + 1 /\ y' = y
    Up == y < 20 /\ y' = y + 1 /\ x' = x
    Never == x < 0 /\ UNCHANGED <<x, y>>
    Next == Right \/ Up \/ Never
    NotOne == x # 1
    Low == y < 3
    Near == x + y < 3
    Fine == x >= 0
    Undefined == y # 0 \/ 1 \div (5 - x) >= 0
    Slow == [][y' < 5]_y
    Ends == <>(x = 20)
    Both == [](y < 7) /\ Ends
    Shown == [sum |-> x + y, rises |-> y' > y]";

fn load_grid(config: &str) -> Model {
    load_spec(GRID, &format!("INIT Init NEXT Next CHECK_DEADLOCK FALSE {config}")).unwrap()
}

/// Checks `model` under `violation_policy`. Returns each violation's verdict and trace length, and
/// the final `CheckResult`.
fn collect_violations(
    model: &Model,
    violation_policy: ViolationPolicy,
) -> (Vec<(Verdict, usize)>, CheckResult) {
    let run_with_options = |options| {
        let (mut check, mut violations) = (Check::new(model, options), Vec::new());
        loop {
            let result = check.advance();
            violations.extend(
                check
                    .take_violations()
                    .into_iter()
                    .map(|violation| (violation.verdict, violation.trace.states.len())),
            );
            if let Some(mut result) = result {
                result.statistics.memory_bytes = 0;
                return (violations, result);
            }
        }
    };
    let options = CheckOptions { violation_policy, ..CheckOptions::default() };
    let expected = run_with_options(CheckOptions { cache_mode: CacheMode::Off, ..options });
    for options in
        [options, CheckOptions { cache_mode: CacheMode::Verify, worker_count: 3, ..options }]
    {
        assert_eq!(run_with_options(options), expected, "{options:?}");
    }
    expected
}

fn create_violation(name: &str) -> Verdict {
    Verdict::Violated(name.into())
}

#[test]
fn safety_only_skips_the_liveness_part_of_a_property() {
    let safety_only_options = CheckOptions { is_safety_only: true, ..CheckOptions::default() };
    let result = run_check(&load_grid("PROPERTY Ends"), CheckOptions::default());
    assert_eq!(
        (result.verdict, result.unchecked_properties),
        (Verdict::LivenessViolated("Ends".into()), vec![])
    );

    let result = run_check(&load_grid("PROPERTY Ends"), safety_only_options);
    assert_eq!(
        (result.verdict, result.unchecked_properties),
        (Verdict::Holds, vec!["Ends".into()])
    );
    let result = run_check(&load_grid("PROPERTY Both"), safety_only_options);
    assert_eq!(
        (result.verdict, result.unchecked_properties),
        (create_violation("Both"), vec!["Both".into()])
    );
}

#[test]
fn continue_after_violation_reports_every_violating_state() {
    // The action `Up` from x = 1 changes no variable that `NotOne` reads, but the successor state
    // still violates `NotOne`.
    let (violations, result) =
        collect_violations(&load_grid("INVARIANT NotOne"), ViolationPolicy::ReportAll);
    assert_eq!(
        violations,
        Vec::from_iter((2..=22).map(|length| (create_violation("NotOne"), length)))
    );
    assert_eq!(
        (result.verdict, result.statistics.distinct_count),
        (create_violation("NotOne"), 21 * 21)
    );
}

#[test]
fn one_search_finds_the_shortest_counterexample_of_each_invariant() {
    let config = "INVARIANT NotOne Low Near PROPERTY Slow";
    let (violations, result) =
        collect_violations(&load_grid(config), ViolationPolicy::ReportOncePerInvariant);
    let slow_violation = Verdict::PropertyViolated("Slow".into());
    assert_eq!(
        violations,
        [
            (create_violation("NotOne"), 2),
            (create_violation("Near"), 4),
            (create_violation("Low"), 4),
            (slow_violation, 6)
        ]
    );
    assert_eq!((result.verdict, result.statistics.depth), (create_violation("NotOne"), 6));

    let (violations, result) = collect_violations(
        &load_grid("INVARIANT Fine Low"),
        ViolationPolicy::ReportOncePerInvariant,
    );
    assert_eq!(
        (violations.len(), result.verdict, result.statistics.distinct_count),
        (1, create_violation("Low"), 21 * 21)
    );
}

#[test]
fn error_or_deadlock_stops_a_search_that_continues_after_violations() {
    for violation_policy in [ViolationPolicy::ReportAll, ViolationPolicy::ReportOncePerInvariant] {
        for config in ["INVARIANT NotOne Undefined", "INVARIANT NotOne Fine CONSTRAINT Undefined"] {
            let (violations, result) = collect_violations(&load_grid(config), violation_policy);
            assert!(!violations.is_empty() && matches!(result.verdict, Verdict::Failed(_)));
            assert_eq!(result.trace.states.len(), 6);
        }
        let model = load_spec(GRID, "INIT Init NEXT Next INVARIANT NotOne Fine").unwrap();
        assert_eq!(collect_violations(&model, violation_policy).1.verdict, Verdict::Deadlock);
    }
}

#[test]
fn step_counts_end_where_the_search_stops() {
    for (config, right_count, up_count) in [("", 420, 420), ("INVARIANT Near", 4, 3)] {
        let mut check = Check::new(
            &load_grid(config),
            CheckOptions { counts_steps: true, ..CheckOptions::default() },
        );
        while check.advance().is_none() {}
        assert_eq!(
            check.count_steps_per_action(),
            [("Right".into(), right_count), ("Up".into(), up_count), ("Never".into(), 0)]
        );
    }
}

#[test]
fn an_alias_changes_the_listing_and_not_the_trace() {
    let result = check_in_all_modes(&load_grid("INVARIANT Low ALIAS Shown"));
    let listing = result.trace.format_listing(false).to_string();
    assert!(listing.contains("sum = 2\n/\\ rises = TRUE"), "{listing}");
    assert_eq!(
        result.trace.to_itf(),
        check_in_all_modes(&load_grid("INVARIANT Low")).trace.to_itf()
    );
}

#[test]
fn counterexample_under_symmetry_or_view_is_a_valid_trace() {
    let body = r"CONSTANT P VARIABLES count, last
        Init == count = [p \in P |-> 0] /\ last = {}
        Bump(p) == p \notin last /\ count' = [count EXCEPT ![p] = @ + 1] /\ last' = {p}
        Next == \E p \in P : Bump(p)
        Inv == \A p \in P : count[p] < 3
        Sym == Permutations(P)
        Shown == <<count, Cardinality(last)>>";
    let check_with_reduction = |reduction| {
        let config =
            format!("CONSTANT P = {{a, b, c}} INIT Init NEXT Next INVARIANT Inv {reduction}");
        check_in_all_modes(&load_spec(body, &config).unwrap())
    };
    let unreduced_result = check_with_reduction("");
    for reduction in ["SYMMETRY Sym", "VIEW Shown", "SYMMETRY Sym VIEW Shown"] {
        let CheckResult { verdict, statistics, trace, .. } = check_with_reduction(reduction);
        assert!(
            verdict == unreduced_result.verdict
                && statistics.distinct_count < unreduced_result.statistics.distinct_count,
            "{reduction}"
        );
        // A step has an action label only if the step is a transition of the spec.
        assert!(
            trace.to_itf().states[1..].iter().all(|state| state.parse_action().is_some()),
            "{reduction}"
        );
    }
}

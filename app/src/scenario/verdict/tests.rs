//! Tests the wording of each claim in each scope.

use super::*;

fn create_invariant(title: &str, violation: ViolationKind) -> Invariant {
    Invariant { title: title.to_owned(), violation, ..Invariant::default() }
}

fn create_scope(state_count: u64, unchecked_properties: &[String]) -> ClaimScope<'_> {
    ClaimScope::Bounds { state_count, checks_deadlock: false, unchecked_properties }
}

fn list_scopes(state_count: u64, unchecked_properties: &[String]) -> [ClaimScope<'_>; 3] {
    [
        ClaimScope::FromState { state_count, unchecked_properties },
        ClaimScope::Taps { state_count, unchecked_properties },
        create_scope(state_count, unchecked_properties),
    ]
}

#[test]
fn absence_of_violations_names_its_scope() {
    let invariants = [create_invariant("Safe", ViolationKind::Bug)];
    let format_claim = |scope| describe_claim(Claim::NotViolated(&invariants), scope);
    let expected = [
        "✓ No violation of “Safe” in the 1,200 states reachable from here",
        "✓ No violation of “Safe” in any schedule of these taps, 1,200 states",
        "✓ Holds, 1,200 states, within these bounds",
    ];
    assert_eq!(list_scopes(1200, &[]).map(|scope| format_claim(scope).headline), expected);
    assert_eq!(
        format_claim(ClaimScope::State),
        ClaimDescription::without_claim("plain", "True in this state")
    );
}

#[test]
fn vacuous_results_and_unreached_probes_are_warnings() {
    let safety_invariant = create_invariant("Safe", ViolationKind::Bug);
    let invariants_with_probe =
        [safety_invariant.clone(), create_invariant("Connects", ViolationKind::Success)];
    let cases: [(&[Invariant], u64, &str); 3] = [
        (&[], 5, "! No invariant was checked"),
        (&[safety_invariant], 0, "! No initial state"),
        (&invariants_with_probe, 5, "! Never reached"),
    ];
    for (invariants, state_count, expected_label) in cases {
        for scope in list_scopes(state_count, &[]) {
            let statement = describe_claim(Claim::NotViolated(invariants), scope);
            assert_eq!((statement.class, &*statement.label), ("warn", expected_label));
        }
    }
}

#[test]
fn deadlock_check_is_reported_when_no_invariant_is_checked() {
    let scope =
        ClaimScope::Bounds { state_count: 3, checks_deadlock: true, unchecked_properties: &[] };
    let expected = "! No invariant was checked. No deadlock in 3 states, within these bounds";
    assert_eq!(describe_claim(Claim::NotViolated(&[]), scope).headline, expected);
}

#[test]
fn unchecked_liveness_is_named_in_every_passing_verdict() {
    let unchecked_properties = ["Settles".to_owned()];
    let invariants = [
        create_invariant("Safe", ViolationKind::Bug),
        create_invariant("Probe", ViolationKind::Success),
    ];
    for count in 0..=2 {
        let claim = Claim::NotViolated(&invariants[..count]);
        for scope in list_scopes(3, &unchecked_properties) {
            let statement = describe_claim(claim, scope);
            assert_eq!(statement.class, "warn");
            assert!(statement.headline.ends_with("Not checked: Settles"), "{statement:?}");
        }
    }
}

#[test]
fn violation_headline_depends_on_the_violation_kind() {
    let format_claim = |kind, scope| {
        let statement = describe_claim(Claim::Violated(&create_invariant("T", kind)), scope);
        format!("{}: {}", statement.class, statement.headline)
    };
    let bounds = create_scope(9, &[]);
    assert_eq!(format_claim(ViolationKind::Bug, bounds), "bad: ✕ Violated: T");
    assert_eq!(format_claim(ViolationKind::Success, bounds), "good: ✓ Reached: T");
    assert_eq!(format_claim(ViolationKind::Expected, bounds), "warn: ! Violated, as expected: T");
    assert_eq!(format_claim(ViolationKind::Bug, ClaimScope::State), "bad: ✕ This state breaks “T”");
}

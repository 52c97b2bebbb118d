//! Temporal properties: verdicts, lassos, reductions and vacuity.

mod generated;
mod reference;

use checker_core::{Check, CheckOptions, CheckResult, ViolationPolicy};
use tla_syntax::error::ErrorKind;
use trace_format::{Vacuity, Verdict};

use crate::support::{check_in_all_modes, load_spec, run_check};

const CONFIG: &str = "SPECIFICATION Spec PROPERTY Property CHECK_DEADLOCK FALSE";
/// A spec in which `x` enters the cycle between 3 and 4 by either of two paths: 0, 1, 2, 3 or 0, 4.
const TWO_PATHS: &str = r"VARIABLE x
Next == \E edge \in {<<0, 1>>, <<1, 2>>, <<2, 3>>, <<0, 4>>, <<3, 4>>, <<4, 3>>} : x = edge[1] /\ x' = edge[2]
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
";

fn check_spec(body: &str, extra_config: &str) -> CheckResult {
    check_in_all_modes(&load_spec(body, &format!("{CONFIG} {extra_config}")).unwrap())
}

fn check_property(property: &str) -> CheckResult {
    check_spec(&format!("{TWO_PATHS}Property == {property}"), "")
}

/// Returns the first variable's value in each state of `result.trace`, separated by spaces, and the
/// trace's `loop_start`.
fn format_lasso(result: &CheckResult) -> (String, Option<usize>) {
    assert_eq!(result.verdict, Verdict::LivenessViolated("Property".into()));
    let values = result.trace.states.iter().map(|state| state.values[0].to_string());
    (Vec::from_iter(values).join(" "), result.trace.loop_start)
}

#[test]
fn lasso_has_the_shortest_prefix_to_a_violating_fair_cycle() {
    for (property, expected_values, expected_start) in [
        ("<>(x = 9)", "0 4 3", 1),
        ("(x = 1) ~> (x = 0)", "0 1 2 3 4", 3),
        (r"\A k \in {2, 0} : (x = k) ~> (x = 9)", "0 4 3", 1),
        ("<>(x = 1) <=> <>(x = 3)", "0 4 3", 1),
    ] {
        let result = check_property(property);
        assert_eq!(
            format_lasso(&result),
            (expected_values.into(), Some(expected_start)),
            "{property}"
        );
        assert_eq!(result.trace.loop_action.unwrap().label, "Next");
    }
}

#[test]
fn report_names_every_property_that_the_lasso_violates() {
    let body = format!("{TWO_PATHS}Property == <>(x = 9)\nMet == <>(x = 3)\nAlso == <>[](x = 3)");
    assert_eq!(
        check_spec(&body, "PROPERTY Met Also").liveness.violated_properties,
        ["Property", "Also"]
    );
}

#[test]
fn predicate_is_evaluated_only_where_the_formula_needs_it() {
    assert_eq!(check_property(r"[](x > 0 => <>(12 \div x = 4))").verdict, Verdict::Holds);
    let result = check_property(r"<>(12 \div (x - 1) = 4)");
    assert!(
        matches!(result.verdict, Verdict::Failed(error) if error.code == ErrorKind::Evaluation)
    );
    assert_eq!(result.trace.states.len(), 2);
    assert!(matches!(check_property(r"<>(12 \div x = 4)").verdict, Verdict::Failed(_)));
}

#[test]
fn unsupported_temporal_forms_are_refused_by_name() {
    for (property, expected_text) in [
        ("<><<Next>>_x", "an action in a temporal formula"),
        ("[](x = 1 => WF_x(Next))", "an action in a temporal formula"),
        ("<>(x = 1) -+-> <>(x = 2)", "-+->"),
        (r"\EE y : <>(x = y)", r"\EE"),
        (r"\A k \in 0..x : <>(x = k)", "unless its set is constant"),
        ("CASE x = 0 -> <>(x = 1) [] x = 1 -> <>(x = 2)", "CASE"),
        ("LET RECURSIVE F(_) F(k) == k = 0 \\/ (<>(x = k) /\\ F(k - 1)) IN F(2)", "recursive"),
    ] {
        let Verdict::Failed(error) = check_property(property).verdict else { panic!("{property}") };
        assert!(
            error.code == ErrorKind::Liveness && error.message.contains(expected_text),
            "{error}"
        );
    }
}

#[test]
fn vacuous_results_are_reported() {
    let counter = "VARIABLE x\nNext == x' = x + 1\nSmall == x < 3\nFair == x = 0 /\\ [][Next]_x /\\ WF_x(Next)\n";
    for (definitions, expected_vacuity) in [
        ("Spec == Fair\nProperty == <>(x = 7)", Vacuity::CutOffByConstraint),
        ("Spec == Fair\nProperty == <>(x = 1)", Vacuity::NoFairBehavior),
    ] {
        let result = check_spec(&format!("{counter}{definitions}"), "CONSTRAINT Small");
        assert_eq!(result.verdict, Verdict::Holds);
        assert_eq!(result.liveness.vacuous_properties, [("Property".into(), expected_vacuity)]);
    }
    assert_eq!(check_property("<>(x = 3)").liveness.vacuous_properties, []);
}

#[test]
fn symmetry_and_view_are_not_used_for_liveness() {
    // Under SYMMETRY, a step that changes `owner` maps to a stuttering step, which weak fairness
    // excludes.
    let body = r"CONSTANT Node
VARIABLE owner
Next == owner' \in Node \ {owner}
Spec == owner \in Node /\ [][Next]_owner /\ WF_owner(Next)
Property == \A node \in Node : []<>(owner = node)
Symmetry == Permutations(Node)
Hidden == 0";
    for reduction in ["SYMMETRY Symmetry", "VIEW Hidden"] {
        let result = check_spec(body, &format!("CONSTANT Node = {{a, b, c}} {reduction}"));
        assert_eq!(format_lasso(&result), ("b c".into(), Some(0)), "{reduction}");
        assert_eq!(
            (result.statistics.distinct_count, result.liveness.unreduced_state_count),
            (1, Some(3))
        );
    }
}

#[test]
fn view_of_an_infinite_state_space_gives_no_liveness_verdict() {
    let body = r"VARIABLES x, count
Next == x' = 1 - x /\ count' \in {count + 1, count + 1000}
Spec == x = 0 /\ count = 0 /\ [][Next]_<<x, count>> /\ WF_x(Next)
Property == []<>(x = 1)
View == x";
    let model = load_spec(body, &format!("{CONFIG} VIEW View")).unwrap();
    let result = run_check(&model, CheckOptions::default());
    assert_eq!(result.liveness.unreduced_state_count, None);
    let Verdict::Failed(error) = result.verdict else { panic!() };
    assert!(error.code == ErrorKind::Liveness && error.message.contains("VIEW"), "{error}");
}

#[test]
fn violation_is_found_in_an_infinite_state_space() {
    let body = r"VARIABLE x
Next == x' \in {x + 1, IF x = 3 THEN 1 ELSE x + 1}
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Property == <>(x = 9)";
    assert_eq!(format_lasso(&check_spec(body, "")), ("0 1 2 3".into(), Some(1)));
}

#[test]
fn many_strong_fairness_conditions_do_not_multiply_the_cases() {
    let body = r"VARIABLE x
Visit(k) == x = 0 /\ x' = k
Next == (x > 0 /\ x' = 0) \/ \E k \in 1..60 : Visit(k)
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next) /\ \A k \in 1..59 : SF_x(Visit(k))
";
    assert_eq!(check_spec(&format!("{body}Property == []<>(x = 59)"), "").verdict, Verdict::Holds);
    let result = check_spec(&format!("{body}Property == []<>(x = 60)"), "");
    assert_eq!((result.trace.states.len(), result.trace.loop_start), (2 * 59, Some(0)));
}

#[test]
fn liveness_is_checked_after_continuing_past_an_invariant() {
    let body = format!("{TWO_PATHS}Property == <>(x = 9)\nNotTwo == x # 2");
    let model = load_spec(&body, &format!("{CONFIG} INVARIANT NotTwo")).unwrap();
    assert_eq!(
        run_check(&model, CheckOptions::default()).verdict,
        Verdict::Violated("NotTwo".into())
    );
    let options =
        CheckOptions { violation_policy: ViolationPolicy::ReportAll, ..CheckOptions::default() };
    assert_eq!(format_lasso(&run_check(&model, options)), ("0 4 3".into(), Some(1)));
}

#[test]
fn analysis_stays_within_the_memory_budget() {
    let body = r"VARIABLES x, y
Next == \/ x < 150 /\ x' = x + 1 /\ y' = y
        \/ y < 150 /\ y' = y + 1 /\ x' = x
Spec == x = 0 /\ y = 0 /\ [][Next]_<<x, y>> /\ WF_<<x, y>>(Next)
Property == \E k \in 0..9 : [](x # k /\ y # 2 * k) \/ <>(x = 150)";
    let model = load_spec(body, CONFIG).unwrap();
    let mut check = Check::new(&model, CheckOptions::default());
    let result = std::iter::repeat_with(|| check.advance()).flatten().next().unwrap();
    assert_eq!(result.verdict, Verdict::Holds);
    // `memory_budget` is sufficient for the search, but not for the product with the automaton.
    let options = CheckOptions {
        memory_budget: result.statistics.memory_bytes * 5 / 4,
        ..CheckOptions::default()
    };
    let result = run_check(&model, options);
    assert_eq!((result.verdict, result.statistics.queued_count), (Verdict::OutOfMemory, 0));
}

#[test]
fn enabled_distinguishes_two_uses_of_a_parameterized_instance() {
    let body = r"---- MODULE Inner ----
VARIABLE a
Flip == a' = 1 - a
CanTake(action) == ENABLED action
====
VARIABLES x, y
I(v) == INSTANCE Inner WITH a <- v
Init == x = 0 /\ y = 1
Next == I(x)!Flip /\ I(y)!Flip
Inv == I(x)!CanTake(Next)";
    let model = load_spec(body, "INIT Init NEXT Next INVARIANT Inv").unwrap();
    assert_eq!(check_in_all_modes(&model).verdict, Verdict::Holds);
}

#[test]
fn enabled_in_a_mapping_instance_quantifies_over_the_instance_variables() {
    let module = r"---- MODULE Inner ----
VARIABLES a, b
Sum == a + b
Grow == a < 2 /\ a' = a + 1 /\ UNCHANGED b
Split == a' = 1 /\ b' = 2 /\ Sum' = 3
Exceed == a' \in 0..5 /\ b' = 0 /\ Sum' > Sum + 3
Values == <<ENABLED Grow, ENABLED Split, ENABLED Exceed, ENABLED (UNCHANGED <<a, b>> /\ a' # a)>>
====
VARIABLE x
Init == x = 1
Next == UNCHANGED x
";
    for (substitutions, expected_values) in [
        ("a <- x, b <- x", "<<TRUE, TRUE, FALSE, FALSE>>"),
        ("a <- x + 1, b <- -1", "<<FALSE, TRUE, TRUE, FALSE>>"),
        ("a <- 0, b <- 0", "<<TRUE, TRUE, TRUE, FALSE>>"),
    ] {
        let body = format!(
            "{module}I == INSTANCE Inner WITH {substitutions}\nInv == I!Sum < 9 /\\ I!Values = {expected_values}"
        );
        let result =
            check_in_all_modes(&load_spec(&body, "INIT Init NEXT Next INVARIANT Inv").unwrap());
        assert_eq!(result.verdict, Verdict::Holds, "{substitutions}");
    }
}

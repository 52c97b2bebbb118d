//! Language edge cases, errors and limits that `data/cases` does not cover.

use checker_core::{Check, CheckOptions};
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;

use crate::support::{
    SpecFiles, check_in_all_modes, create_file, load_spec, run_check, run_on_large_stack,
};

const CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";

/// Returns a spec body with the states x = 0, 1 and 2, followed by `definitions`.
fn create_counter_spec(definitions: &str) -> String {
    format!("VARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\n{definitions}")
}

fn get_error(body: &str, config: &str) -> Diagnostic {
    match load_spec(body, config).map(|model| run_check(&model, CheckOptions::default()).verdict) {
        Ok(Verdict::Failed(error)) | Err(error) => error,
        Ok(verdict) => panic!("{body} gave {verdict:?}"),
    }
}

#[test]
fn true_predicates_hold_and_their_negations_are_violated() {
    for predicate in [
        r"LET F(a) == LET b == a + x IN b * b IN \A k \in 1..3 : F(k) = (k + x) * (k + x)",
        r"\A k \in 1..3 : LET d == k + x IN \A j \in 1..2 : LET e == d + j IN e = k + x + j",
        r"LET RECURSIVE F(_) F(n) == LET m == n + x IN IF n = 0 THEN 0 ELSE m + F(n - 1) + m IN F(3) = 12 + 6 * x",
        r"LET RECURSIVE F(_, _) F(s, h) == IF s = <<>> THEN x ELSE F(Tail(s), Head(Tail(s))) IN F(<<1>>, 0) = x",
        r"LET f[a \in 0..3, b \in Nat] == IF a = 0 THEN b ELSE f[a - 1, b + 1] IN f[3, x] = x + 3",
        r"[n \in Nat |-> n + x][5] = 5 + x",
        r"[<<1>> EXCEPT ![2 + x] = 7] = <<1>>",
        r"LET a ++ b == a * 10 + b IN 1 ++ 2 ++ x = 120 + x",
        r"Cardinality(Permutations(1..(x + 1))) = <<1, 2, 6>>[x + 1]",
        r"\b101 + \o17 + \hFf + x = 275 + x",
        r"IsFiniteSet({x}) /\ ~IsFiniteSet(Nat)",
        r"x \in (IF x > 0 THEN Nat ELSE {0})",
        r"first:: x >= 0",
        r"x + 2 * -3 + 4 = x - 2",
        r"x > 5 => \A a, b, c \in 1..5000 : a + b + c > 0",
        r#"LET RECURSIVE F(_, _) F(n, unused) == IF n = 0 THEN x ELSE F(n - 1, Assert(FALSE, "")) IN F(2, 0) = x"#,
        r#"(CHOOSE s \in {"q" \o ToString(x + 1), "q" \o ToString(x)} : TRUE) = "q" \o ToString(x)"#,
    ] {
        let get_verdict = |invariant| {
            check_in_all_modes(&load_spec(&create_counter_spec(invariant), CONFIG).unwrap()).verdict
        };
        let (invariant_definition, negated_definition) =
            (format!("Inv == {predicate}"), format!("Inv == ~({predicate})"));
        assert_eq!(get_verdict(&invariant_definition), Verdict::Holds, "{predicate}");
        assert_eq!(
            get_verdict(&negated_definition),
            Verdict::Violated("Inv".into()),
            "{predicate}"
        );
    }
}

#[test]
fn config_replaces_constants_and_definitions() {
    let body = r#"CONSTANTS Names, Step(_)
        VARIABLE x
        None == CHOOSE value : value \notin Names
        Double(n) == 2 * n
        Few == 0..20
        Init == x = 1
        Next == x' \in {n \in Nat : n = Step(x)}
        Inv == None \notin Names /\ "a b" \in Names"#;
    let config = format!(
        r#"(* a (* b *) *) CONSTANTS Names = {{"a b"}} None = None Step <- Double Nat <- Few {CONFIG}"#
    );
    let result = check_in_all_modes(&load_spec(body, &config).unwrap());
    assert_eq!((result.verdict, result.statistics.distinct_count), (Verdict::Holds, 5));
}

#[test]
fn split_variable_can_change_its_domain_and_restore_it() {
    let body = r"VARIABLE f
        Init == f = <<0, 0>>
        Next == \/ Len(f) < 3 /\ f' = Append(f, 0)
                \/ Len(f) > 1 /\ f' = Tail(f)
                \/ f' = [f EXCEPT ![2] = 1]
        Inv == Len(f) \in 1..3";
    // The 10 reachable values of the sequence `f`, written as digits and grouped by length: 0, 1;
    // 00, 01, 10, 11; 000, 010, 100, 110.
    assert_eq!(check_in_all_modes(&load_spec(body, CONFIG).unwrap()).statistics.distinct_count, 10);
}

#[test]
fn evaluation_error_has_a_location_and_a_trace() {
    let result = check_in_all_modes(
        &load_spec(&create_counter_spec("Inv == <<4, 5>>[x + 1] > 0"), CONFIG).unwrap(),
    );
    let Verdict::Failed(error) = result.verdict else { panic!() };
    assert_eq!(
        error.message,
        r"3 is not in the domain of <<4, 5>>. Guard the application with `\in DOMAIN`, or extend the domain."
    );
    assert!(
        error.render_excerpt().contains("T.tla:6:8")
            && error.render_excerpt().contains("Inv == <<4, 5>>[x + 1] > 0")
    );
    assert_eq!(result.trace.states.len(), 3);
}

#[test]
fn invalid_input_reports_error_kind_and_message() {
    use ErrorKind::*;
    for (definitions, config, kind, expected_text) in [
        ("Inv == y", "", Module, "`y` is not defined"),
        ("Inv == Len(1, 2)", "", Module, "`Len` takes 1 argument, not 2"),
        ("Inv = TRUE", "", Module, "Expected `==`"),
        ("Inv == \"open", "", Module, "not closed"),
        ("Inv == TRUE (* open", "", Module, "never closed"),
        ("Inv == x\u{a0}> 0", "", Module, "U+00A0"),
        ("RECURSIVE F(_) Inv == TRUE", "", Module, "never defined"),
        ("I == INSTANCE Gone Inv == TRUE", "", Module, "Cannot read module Gone"),
        ("I == INSTANCE T Inv == TRUE", "", Module, "depends on itself"),
        ("CONSTANT N Inv == TRUE", "", Config, "`N` no value"),
        ("CONSTANT N Inv == TRUE", "CONSTANT N = 1 N = 2", Config, "twice"),
        ("Inv == TRUE", "CONSTANT Typo = 1", Config, "defines no `Typo`"),
        (r"Inv == 12 \div -2 * 3 = x", "", Module, "need parentheses"),
        ("Inv == TRUE", "CONSTANT Inv <- [Nowhere] Init", Config, "no module Nowhere"),
        ("Inv == TRUE", "CONSTANT Inv <- Inv", Config, "replace itself"),
        ("Inv == TRUE", "SPECIFICATION Init", Config, "either SPECIFICATION"),
        ("Inv == TRUE", "INIT Init", ConfigSyntax, "Duplicate config section `INIT`"),
        ("ASSUME 1 > 2 Inv == TRUE", "", Assumption, "false"),
        ("Inv == x", "", Evaluation, "Expected TRUE or FALSE, but found 0"),
        ("Inv == 2147483647 + x > 0", "", Invariant, "32 bits"),
        ("Inv == TRUE", "_PERIODIC Inv", Unsupported, "_PERIODIC"),
        ("Inv == TRUE S == {<<2, 1>>}", "SYMMETRY S", Evaluation, "permutation of model values"),
        ("Inv == TRUE P == x' > x", "PROPERTY P", Config, "only as `[][A]_v`"),
        ("Inv == TLCGet(1) = x", "", Unsupported, "TLCGet"),
        ("Inv == [](x > 0)", "", Invariant, "under PROPERTY"),
        (r"Inv == \A y : y = x", "", Unsupported, "without a set"),
        ("INSTANCE Reals Inv == TRUE", "", Unsupported, "Reals"),
        ("INSTANCE Native Inv == TRUE", "", Module, "Cannot read module Native"),
    ] {
        let error = get_error(&create_counter_spec(definitions), &format!("{config} {CONFIG}"));
        assert_eq!(error.code, kind, "{error}");
        assert!(
            error.message.contains(expected_text) && error.render_excerpt().contains("T."),
            "{error}"
        );
    }
}

#[test]
fn specification_with_extra_temporal_conjunct_is_unsupported() {
    let spec = create_counter_spec(r"Spec == Init /\ [][Next]_x /\ [](x < 1)");
    assert_eq!(get_error(&spec, "SPECIFICATION Spec").code, ErrorKind::Unsupported);
}

#[test]
fn input_that_exceeds_a_limit_is_unsupported() {
    run_on_large_stack(|| {
        let nested_parentheses =
            format!("Inv == {}TRUE{}", "(".repeat(100_000), ")".repeat(100_000));
        let addition_chain = format!("Inv == 0 < x{}", " + 1".repeat(100_000));
        for (definitions, expected_text) in [
            ("RECURSIVE F(_) F(n) == F(n + 1) Inv == F(x)", "20,000 deep"),
            (r"Inv == \A s \in SUBSET (1..100) : x \notin s", "too many to list"),
            (r"Inv == {n + x : n \in 1..2000000000} # {}", "too many to list"),
            (&nested_parentheses, "nested"),
            (&addition_chain, "nested"),
        ] {
            let error = get_error(&create_counter_spec(definitions), CONFIG);
            assert!(
                error.code == ErrorKind::Unsupported && error.message.contains(expected_text),
                "{}",
                error.message
            );
        }
    });
}

#[test]
fn infinite_state_space_stops_within_the_memory_budget() {
    let body = r"VARIABLES x, y Init == x = 0 /\ y = 0 Inv == TRUE
        Next == (x' = x + 1 /\ y' = y) \/ (y' = y + 1 /\ x' = x)";
    let options = CheckOptions { memory_budget: 8 << 20, ..CheckOptions::default() };
    let result = Check::new(&load_spec(body, CONFIG).unwrap(), options).run_to_completion();
    assert_eq!(result.verdict, Verdict::OutOfMemory);
    assert!(result.statistics.memory_bytes <= options.memory_budget);
    let depth = u64::from(result.statistics.completed_depth);
    assert!(depth > 100 && result.statistics.distinct_count >= depth * (depth + 1) / 2);
}

#[test]
fn loading_mutated_files_does_not_panic() {
    let mut rng = fastrand::Rng::with_seed(2);
    let original_files = SpecFiles::read_bundled("pending-stacks", "PendingStacks_Current_Small");
    let mut rejected_count = 0;
    for _ in 0..1_000 {
        let mut files = [original_files.spec.clone(), original_files.config.clone()];
        let text = &mut files[usize::from(rng.usize(..5) == 0)].text;
        let (target_offset, source_offset) =
            (rng.usize(..text.len() - 20), rng.usize(..text.len() - 20));
        let replacement = text[source_offset..source_offset + rng.usize(..8)].to_owned();
        text.replace_range(target_offset..target_offset + rng.usize(..8), &replacement);
        rejected_count +=
            usize::from(SpecFiles::new(files[0].clone(), files[1].clone()).load().is_err());
    }
    assert!((100..1_000).contains(&rejected_count));
}

#[test]
fn violation_is_detected_at_each_bit_offset_of_a_growing_encoding() {
    for key in 50..=64 {
        let body = format!(
            r"VARIABLES f, i
            Init == f = [k \in 1..64 |-> 0] /\ i = 1
            Next == i <= 64 /\ f' = [f EXCEPT ![i] = 1] /\ i' = i + 1
            Inv == f[{key}] = 0"
        );
        assert_eq!(
            check_in_all_modes(&load_spec(&body, CONFIG).unwrap()).trace.states.len(),
            key + 1
        );
    }
}

#[test]
fn recursive_definition_is_reevaluated_for_each_primed_assignment() {
    let body = r"VARIABLES x, y
        RECURSIVE F(_)
        G == F(0)
        F(n) == IF n = 0 THEN x' ELSE G
        Init == x = 0 /\ y = 0
        Next == LET a == G IN x' \in {0, 1} /\ F(1) >= 0 /\ y' = a
        Inv == x = y";
    let result = check_in_all_modes(&load_spec(body, CONFIG).unwrap());
    assert_eq!((result.verdict, result.statistics.distinct_count), (Verdict::Holds, 2));
}

#[test]
fn module_scoped_replacement_skips_let_definitions() {
    let body = create_counter_spec("Z == LET Top == 7 IN Top\nTop == 9\nLow == 1\nInv == x <= Top");
    let model = load_spec(&body, &format!("CONSTANT Top <- [T] Low {CONFIG}")).unwrap();
    assert_eq!(check_in_all_modes(&model).verdict, Verdict::Violated("Inv".into()));
}

#[test]
fn unsupported_uses_of_enabled_are_rejected() {
    for (definitions, expected_text) in [
        (
            "RECURSIVE A(_) A(n) == IF n = 0 THEN x' = 1 ELSE A(n - 1) Inv == ENABLED A(40)",
            "this many calls deep",
        ),
        (
            "RECURSIVE F(_) F(n) == IF n = 0 THEN x' = 2 ELSE ENABLED (x' = 1 /\\ F(n - 1))
             Inv == ENABLED (F(1) = FALSE)",
            "a recursion through ENABLED",
        ),
        (
            "RECURSIVE R(_, _) R(A, n) == IF n = 0 THEN ENABLED A ELSE R(A, n - 1)
             Inv == ENABLED (x' = 1 /\\ R(x' = 7, 1) = TRUE)",
            "a primed argument",
        ),
        (
            "RECURSIVE F(_), G(_) G(a) == ENABLED (x' = 5 /\\ a = 5)
             F(n) == IF n = 0 THEN x' ELSE IF G(F(n - 1)) THEN 1 ELSE 0
             Inv == ENABLED (x' = 1 /\\ F(1) = 1)",
            "a primed argument",
        ),
        (r"Inv == ENABLED (\A n \in 1..20000 : x' = 1 \/ n = 0)", "more than 10,000 cases"),
    ] {
        let error = get_error(&create_counter_spec(definitions), CONFIG);
        assert!(
            error.code == ErrorKind::Unsupported && error.message.contains(expected_text),
            "{error}"
        );
    }
}

#[test]
fn circular_replacement_is_rejected() {
    let spec = create_counter_spec(r"Inv == TRUE More == Next \/ x' = 0");
    let error = get_error(&spec, &format!("{CONFIG} CONSTANT Next <- More"));
    assert!(error.message.contains("uses `Next` itself"), "{error}");
}

#[test]
fn user_files_and_definitions_shadow_library_modules() {
    let body = create_counter_spec(
        r"Last == 7 Inv == Last = 7 /\ Max({x}) = x /\ Range(0) = {} /\ \A Min \in {1} : Min = 1",
    );
    let text = format!("---- MODULE T ----\nEXTENDS SequencesExt, Functions\n{body}\n====");
    let user_module =
        create_file("Functions.tla", "---- MODULE Functions ----\nRange(f) == {}\n====");
    let files = SpecFiles::new(create_file("T.tla", &text), create_file("T.cfg", CONFIG));
    let model = SpecFiles { modules: vec![user_module], ..files }.load().unwrap();
    assert_eq!(check_in_all_modes(&model).verdict, Verdict::Holds);
}

#[test]
fn untranslated_pluscal_algorithm_is_reported() {
    let algorithm = "(* --algorithm Count { variable x = 0; { x := 1 } } *)";
    for (definitions, config) in [("", ""), ("", "SPECIFICATION Spec"), ("Inv == x < 2", CONFIG)] {
        let error = get_error(&format!("{algorithm}\n{definitions}"), config);
        assert!(
            error.message.contains("no translation")
                && error.render_excerpt().contains("--algorithm"),
            "{error}"
        );
    }
    let translated_spec = format!("{algorithm}\n{}", create_counter_spec("Inv == TRUE"));
    assert_eq!(
        check_in_all_modes(&load_spec(&translated_spec, CONFIG).unwrap()).verdict,
        Verdict::Holds
    );
}

#[test]
fn counterexample_replays_when_an_action_fails_or_reads_the_level() {
    for next in [r"x' = 1 \/ x' = 1 \div x", r#"x' = TLCGet("level")"#] {
        let body = format!("VARIABLE x Init == x = 0 Next == {next} Inv == x # 1");
        let model = load_spec(&body, CONFIG).unwrap();
        assert_eq!(check_in_all_modes(&model).verdict, Verdict::Violated("Inv".into()));
    }
}

#[test]
fn error_message_truncates_a_large_value() {
    let spec = create_counter_spec(
        "RECURSIVE F(_) F(n) == IF n = 0 THEN x ELSE LET a == F(n - 1) IN <<a, a>> Inv == F(60) + 1 > 0",
    );
    assert!(get_error(&spec, CONFIG).message.ends_with("...."));
}

#[test]
fn quantified_invariant_in_specification_is_not_treated_as_fairness() {
    let spec = create_counter_spec(
        r"Spec == Init /\ [][Next]_x /\ \A i \in {1} : WF_x(Next) /\ [](x < 2)",
    );
    assert!(get_error(&spec, "SPECIFICATION Spec").message.contains("`[]P` in a SPECIFICATION"));
}

#[test]
fn replacement_cycle_through_an_instance_is_rejected() {
    let mut files = SpecFiles::from_body(
        &create_counter_spec("I == INSTANCE M Y == 1 Z == 2"),
        "INIT Init NEXT Next CONSTANTS Y <- I!X I!X <- Y Z <- Y",
    );
    files.modules.push(create_file("M.tla", "---- MODULE M ----\nX == 0\n===="));
    assert!(files.load().err().unwrap().message.contains("itself"));
}

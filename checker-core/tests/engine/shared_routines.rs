//! Tests calls that are compiled to shared functions instead of being inlined, on chains of
//! definitions whose inlined size is exponential.

use trace_format::Verdict;

use crate::support::{check_in_all_modes, load_spec, run_on_large_stack};

const CHAIN_LENGTH: usize = 30;
const CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv";

/// Returns the definitions `D0`, from `base_definition`, and `D1` to `D30`, from `template`. In
/// `template`, `D#` expands to the current definition's name and `P` to the previous name.
fn create_chain(base_definition: &str, template: &str) -> String {
    let instantiate_template = |index: usize| {
        template.replace('P', &format!("D{}", index - 1)).replace("D#", &format!("D{index}"))
    };
    let definitions: Vec<String> = (1..=CHAIN_LENGTH).map(instantiate_template).collect();
    format!("{base_definition}\n{}\n", definitions.join("\n"))
}

fn assert_invariant_and_negation(definitions: &str, invariant: &str) {
    for (prefix, expected) in [("", Verdict::Holds), ("~", Verdict::Violated("Inv".into()))] {
        let body = format!(
            "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 3\n{definitions}Inv == {prefix}({invariant})"
        );
        assert_eq!(
            check_in_all_modes(&load_spec(&body, CONFIG).unwrap()).verdict,
            expected,
            "{invariant}"
        );
    }
}

#[test]
fn chained_expressions_compile() {
    run_on_large_stack(|| {
        for (base_definition, template, invariant) in [
            ("D0(n) == n", "D#(n) == IF n % 2 = 0 THEN P(n + 2) ELSE P(n + 2)", "D30(x) = x + 60"),
            (
                r"D0[n \in Nat] == n + x",
                r"D#[n \in Nat] == IF n = 0 THEN P[1] ELSE P[0]",
                "D30[0] = x",
            ),
            (
                r"D0(a) == [n \in Nat |-> a]",
                r"D#(a) == [n \in Nat |-> IF n = 0 THEN P(a + 1)[1] ELSE P(a + 1)[0]]",
                "D30(x)[x] = x + 30",
            ),
            (
                "D0(F(_), n) == F(n)",
                "D#(F(_), n) == IF n > 9 THEN P(F, n + 1) ELSE P(F, n + 1)",
                "D30(LAMBDA n : n + x, x) = 2 * x + 30",
            ),
            ("D0 == Nat", "D# == Seq(P) \\X Seq(P)", "<<<<>>, SubSeq(<<x>>, 1, 0)>> \\in D30"),
            ("D0 == {x}", r"D# == P \cup P", r"x \in D30"),
        ] {
            assert_invariant_and_negation(&create_chain(base_definition, template), invariant);
        }
    });
}

#[test]
fn chained_actions_compile() {
    run_on_large_stack(|| {
        for (base_definition, template, next_action) in [
            (
                "D0(v, n) == v' = n % 7",
                "D#(v, n) == IF n % 2 = 0 THEN P(v, n + 1) ELSE P(v, n + 1)",
                "D30(x, x)",
            ),
            ("D0(n) == n % 7", "D#(n) == IF n % 2 = 0 THEN P(n + 1) ELSE P(n + 1)", "x' = D30(x)"),
        ] {
            let chain = create_chain(base_definition, template);
            let body =
                format!("VARIABLE x\n{chain}Init == x = 0\nNext == {next_action}\nInv == x < 7");
            let result = check_in_all_modes(&load_spec(&body, CONFIG).unwrap());
            assert_eq!(
                (result.verdict, result.statistics.distinct_count),
                (Verdict::Holds, 7),
                "{next_action}"
            );
        }
    });
}

/// Tests lazy arguments without inlining: the call of `D30` exhausts the inlining budget, so each
/// later call is compiled to a shared function.
#[test]
fn shared_calls_keep_their_arguments_lazy() {
    let definitions = create_chain("D0(n) == n", "D#(n) == IF n < 0 THEN P(n + 1) ELSE P(n + 0)")
        + "Double(n) == n + n\nFirst(a, b) == a\nIn(e, S) == e \\in S\nAt(f, k) == f[k]\n\
           Changes(e) == e' # e\nSet(v, e) == v' = e\n";
    let conjuncts = [
        "Double(Double(x + 1) + Double(x + 2)) = 8 * x + 12",
        r"First(x + 1, 1 \div 0) = x + 1",
        r"In(x + 1, Nat) /\ ~In(-1 - x, Nat)",
        r"At([n \in Nat |-> n + x], 5) = 5 + x",
        r"\A n \in 0..x : Double(n + 1) = 2 * n + 2",
        r"ENABLED (Set(x, x + 1) /\ Changes(x + 0)) /\ ~ENABLED (Set(x, x + 0) /\ Changes(x + 0))",
        r"LET RECURSIVE F(_) F(n) == IF n = 0 THEN x ELSE Double(F(n - 1)) IN F(3) = 8 * x",
    ];
    let invariant = format!(r"(D30(x) = x /\ ({})) = TRUE", conjuncts.join(r") /\ ("));
    run_on_large_stack(move || assert_invariant_and_negation(&definitions, &invariant));
}

//! Differential tests of variable splitting and the transition cache on seeded random specs. The
//! specs contain nested EXCEPT, conditional writes, writes without a prior read, reads of copied
//! cells, and variables whose structure changes between states.

use fastrand::Rng;
use trace_format::Verdict;

use crate::support::{check_in_all_modes, load_spec};

const SPEC_COUNT: u64 = 400;
const CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";

/// In a template, `$` expands to an integer in `0..2`, `?` to a condition and `K` to a key.
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "n",
    "t[K][K]",
    "r.a",
    "r.b[K]",
    "Len(q) - 1",
    "q[1]",
    "($ + $) % 3",
    "IF ? THEN $ ELSE $",
    "Twice($)",
    "Sum(q) % 3",
];
const CONDITIONS: &[&str] = &[
    "$ = $",
    "$ < $",
    "$ # $",
    r"? /\ ?",
    r"? \/ ?",
    "? => ?",
    "t[1] = t[2]",
    "Len(q) = 2",
    "r.b = q",
    r"q \in [1..2 -> 0..1]",
    "ENABLED (n' = $ /\\ n' > n)",
];
const KEYS: &[&str] = &["1", "2", "(n % 2) + 1"];
const ASSIGNMENTS: [&[&str]; 4] = [
    &["n' = $", "n' = n", r"n' \in {$, $}", "IF ? THEN n' = $ ELSE UNCHANGED n"],
    &[
        "t' = [t EXCEPT ![K][K] = $]",
        "t' = [t EXCEPT ![K][K] = (@ + 1) % 2, ![K][1] = @]",
        "t' = [t EXCEPT ![3][1] = 0]",
        "t' = IF ? THEN t ELSE [t EXCEPT ![K] = <<0, 0>>]",
        "t' = <<t[2], t[1]>>",
    ],
    &[
        "r' = [r EXCEPT !.a = $]",
        "r' = [r EXCEPT !.b = [@ EXCEPT ![K] = 1]]",
        "r' = [a |-> 0, b |-> <<0, 0>>]",
    ],
    &[
        "q' = IF Len(q) < 3 THEN Append(q, $) ELSE q",
        "q' = IF Len(q) > 1 THEN Tail(q) ELSE q",
        "q' = [q EXCEPT ![K] = $]",
        "q' = [q EXCEPT ![1] = 0, ![3] = 1]",
        "q' = t[K]",
        r"q' = IF Len(q) < 3 THEN q \o <<$>> ELSE q",
    ],
];
const PRIMED_GUARDS: &[&str] =
    &["n' # $", "t'[K][K] = $", "q'[1] <= $", "UNCHANGED r", "t' = t \\/ ?"];
const INVARIANTS: &[&str] = &[
    "TRUE",
    r"q \in Seq(0..2)",
    r"t \in [1..2 -> [1..2 -> 0..2]]",
    r"q \in [1..2 -> 0..2]",
    r"$ + $ + $ + $ < 8",
    r"\A k \in 1..2 : t[k][k] + r.b[k] + n < 5",
];

/// Pairs of an optional config keyword and the template of the definition that the keyword
/// references.
const OPTIONAL_SECTIONS: &[(&str, &str)] = &[
    ("CONSTRAINT", r"? \/ ? \/ ?"),
    ("ACTION_CONSTRAINT", r"? \/ $' >= $"),
    ("PROPERTY", r"[][? \/ t'[K] = t[K] \/ $' + $' < 4]_<<t, r>>"),
    ("VIEW", "<<t, $, q, r.b>>"),
];

fn expand_template(rng: &mut Rng, templates: &[&str], depth: u32) -> String {
    let is_leaf = |template: &&&str| {
        depth < 2 || !template.contains('?') && (templates != NUMBERS || !template.contains('$'))
    };
    let templates: Vec<_> = templates.iter().filter(is_leaf).collect();
    let template = rng.choice(templates).unwrap();
    let expand_character = |character| match character {
        '$' => format!("({})", expand_template(rng, NUMBERS, depth + 1)),
        '?' => format!("({})", expand_template(rng, CONDITIONS, depth + 1)),
        'K' => expand_template(rng, KEYS, depth + 1),
        other => other.to_string(),
    };
    template.chars().map(expand_character).collect()
}

fn generate_action(rng: &mut Rng) -> String {
    let mut conjuncts: Vec<String> = ["n", "t", "r", "q"]
        .iter()
        .zip(ASSIGNMENTS)
        .map(|(name, assignments)| {
            if rng.bool() {
                expand_template(rng, assignments, 0)
            } else {
                format!("UNCHANGED {name}")
            }
        })
        .collect();
    conjuncts.extend(rng.bool().then(|| expand_template(rng, CONDITIONS, 0)));
    rng.shuffle(&mut conjuncts);
    conjuncts.extend((rng.u8(..3) == 0).then(|| expand_template(rng, PRIMED_GUARDS, 0)));
    conjuncts.iter().map(|conjunct| format!("({conjunct})")).collect::<Vec<_>>().join(r" /\ ")
}

fn generate_spec(seed: u64, extra_definition: &str) -> String {
    let rng = &mut Rng::with_seed(seed);
    // `padding` fills most of a 64-bit word of the encoded state, so that the encoding grows by one
    // word during the search.
    let padding = rng.usize(50..=64);
    let next_disjuncts: String =
        (0..8).map(|_| format!("\n  \\/ UNCHANGED padding /\\ {}", generate_action(rng))).collect();
    format!(
        r"VARIABLES n, t, r, q, padding
Twice(v) == (v + v) % 3
RECURSIVE Sum(_)
Sum(s) == IF s = <<>> THEN 0 ELSE Head(s) + Sum(Tail(s))
Init == n = 0 /\ t = <<<<0, 0>>, <<0, 1>>>> /\ r = [a |-> 0, b |-> <<0, 0>>] /\ q = <<0, 0>>
        /\ padding \in {{[k \in 1..{padding} |-> bit] : bit \in 0..1}}
Next =={next_disjuncts}
Inv == {}
Extra == {}",
        expand_template(rng, INVARIANTS, 0),
        expand_template(rng, &[extra_definition], 0)
    )
}

#[test]
fn random_spec_results_are_independent_of_cache_and_threads() {
    let (mut state_count, mut violation_count) = (0, 0);
    for seed in 0..SPEC_COUNT {
        let (keyword, extra_definition) = OPTIONAL_SECTIONS
            .get(seed as usize % (2 * OPTIONAL_SECTIONS.len()))
            .unwrap_or(&("ALIAS", "[n |-> n]"));
        let spec = generate_spec(seed, extra_definition);
        // The test harness shows this output only on failure.
        println!("seed {seed}:\n{spec}\n====");
        let result =
            check_in_all_modes(&load_spec(&spec, &format!("{CONFIG} {keyword} Extra")).unwrap());
        assert!(
            matches!(
                result.verdict,
                Verdict::Holds
                    | Verdict::NoInitialState
                    | Verdict::Violated(_)
                    | Verdict::PropertyViolated(_)
            ),
            "{:?}",
            result.verdict
        );
        state_count += result.statistics.distinct_count;
        violation_count +=
            u64::from(!matches!(result.verdict, Verdict::Holds | Verdict::NoInitialState));
    }
    assert!(
        state_count > 100 * SPEC_COUNT && violation_count > SPEC_COUNT / 20,
        "{state_count} states, {violation_count} violations"
    );
}

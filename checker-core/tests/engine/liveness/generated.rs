//! A differential test against the reference checker, on seeded random graphs, fairness conditions
//! and properties.

use fastrand::Rng;
use trace_format::Verdict;
use trace_format::counterexample::TraceValue;

use super::CONFIG;
use super::reference::{
    Action, Formula, Lasso, Relation, STATE_COUNT, Subscript, format_relation, has_lasso,
};
use crate::support::{check_in_all_modes, load_spec};

const SPEC_COUNT: u64 = 800;
const DEFINITIONS: &str = r"---- MODULE Inner ----
VARIABLE z
InnerStep(R) == \E pair \in R : z = pair[1] /\ z' = pair[2]
InnerEnabled(R) == ENABLED <<InnerStep(R)>>_z
InnerInfinitelyOften(R) == []<><<InnerStep(R)>>_z
InnerAlmostAlways(R) == <>[][InnerStep(R)]_z
InnerWeak(R) == WF_z(InnerStep(R))
InnerStrong(R) == SF_z(InnerStep(R))
====
VARIABLES x, y
State == 2 * x + y
Mapped == INSTANCE Inner WITH z <- State % 3
Step(R) == \E pair \in R : State = pair[1] /\ x' = pair[2] \div 2 /\ y' = pair[2] % 2
Enabled(R, v) == ENABLED <<Step(R)>>_v
InfinitelyOften(R, v) == []<><<Step(R)>>_v
AlmostAlways(R, v) == <>[][Step(R)]_v
Weak(R, v) == WF_v(Step(R))
Strong(R, v) == SF_v(Step(R))";

/// Returns a random relation that contains each pair in `edges` with probability 1/2, and each
/// other pair with probability 1/24.
fn generate_relation(rng: &mut Rng, edges: &Relation) -> Relation {
    let pairs =
        (0..STATE_COUNT * STATE_COUNT).map(|index| (index / STATE_COUNT, index % STATE_COUNT));
    pairs.filter(|pair| rng.u8(..24) < if edges.contains(pair) { 12 } else { 1 }).collect()
}

fn generate_action(rng: &mut Rng, edges: &Relation) -> Action {
    use Subscript::*;
    let subscript = rng.choice([Both, Both, Both, X, Y, Mapped]).unwrap();
    Action { relation: generate_relation(rng, edges), subscript }
}

/// Generates a formula with up to `depth` nested operators and no action-level subformula.
fn generate_state_formula(rng: &mut Rng, edges: &Relation, depth: u32) -> Formula {
    let mut generate_operand =
        || generate_state_formula(&mut rng.fork(), edges, depth.saturating_sub(1));
    if depth == 0 {
        return if rng.u8(..6) == 0 {
            Formula::Enabled(generate_action(rng, edges))
        } else {
            Formula::State(rng.u8(1..15))
        };
    }
    let [left, right] = [generate_operand(), generate_operand()];
    match rng
        .choice(["", "~", "[]", "[]", "<>", "<>", "<>", "~>", "~>", r"/\", r"\/", "=>", "<=>"])
        .unwrap()
    {
        "" => left,
        operator @ ("~" | "[]" | "<>") => Formula::Unary(operator, Box::new(left)),
        operator => Formula::Binary(operator, Box::new([left, right])),
    }
}

/// Generates a temporal formula. `fairness_weight` is the relative frequency of WF and SF.
fn generate_formula(rng: &mut Rng, edges: &Relation, fairness_weight: u8) -> Formula {
    match rng.u8(..9 + fairness_weight) {
        0 => Formula::InfinitelyOften(generate_action(rng, edges)),
        1 => Formula::AlmostAlways(generate_action(rng, edges)),
        2 | 3 => {
            let operands = [(); 2].map(|()| generate_formula(rng, edges, fairness_weight));
            Formula::Binary(rng.choice([r"\/", r"\/", "=>"]).unwrap(), Box::new(operands))
        }
        4..9 => {
            let depth = rng.u32(..4);
            let operand = Box::new(generate_state_formula(rng, edges, depth));
            match rng.u8(..4) {
                0 => Formula::Unary("<>", operand),
                1 => Formula::Unary("[]", Box::new(Formula::Unary("<>", operand))),
                2 => Formula::Binary("~>", Box::new([Formula::State(rng.u8(1..15)), *operand])),
                _ => Formula::Binary(
                    "=>",
                    Box::new([Formula::State(rng.u8(1..15)), Formula::Unary("[]", operand)]),
                ),
            }
        }
        _ if rng.bool() => Formula::Weak(generate_action(rng, edges)),
        _ => Formula::Strong(generate_action(rng, edges)),
    }
}

fn decode_state(values: &[TraceValue]) -> usize {
    let [TraceValue::Integer(x), TraceValue::Integer(y)] = values else { panic!("{values:?}") };
    (2 * x + y) as usize
}

/// The environment variable `DIVERGE_SPEC_COUNT` overrides `SPEC_COUNT`.
#[test]
fn random_temporal_formulas_agree_with_the_reference_checker() {
    let spec_count =
        std::env::var("DIVERGE_SPEC_COUNT").map_or(SPEC_COUNT, |text| text.parse().unwrap());
    let (mut violation_count, mut loop_count, mut vacuous_count) = (0, 0, 0);
    for seed in 0..spec_count {
        let rng = &mut Rng::with_seed(seed);
        let all_pairs = (0..STATE_COUNT)
            .flat_map(|source| (0..STATE_COUNT).map(move |target| (source, target)));
        let mut edges = generate_relation(rng, &all_pairs.collect());
        let assumptions =
            Vec::from_iter((0..rng.usize(..5)).map(|_| generate_formula(rng, &edges, 40)));
        let property = generate_formula(rng, &edges, 2);
        let (last_initial_state, excluded_state) = (rng.usize(..2), rng.usize(2..12));
        let spec = format!(
            "{DEFINITIONS}\nConstraint == State # {excluded_state}\nProperty == {property}\n\
             Spec == x = 0 /\\ y \\in 0..{last_initial_state} /\\ [][Step({})]_<<x, y>>{}",
            format_relation(&edges),
            String::from_iter(assumptions.iter().map(|assumption| format!("\n  /\\ {assumption}"))),
        );
        // The test harness shows this output only on failure.
        println!("seed {seed}:\n{spec}\n====");
        let result = check_in_all_modes(
            &load_spec(&spec, &format!("{CONFIG} CONSTRAINT Constraint")).unwrap(),
        );
        edges.retain(|edge| edge.1 != excluded_state);
        let is_fair = |lasso: &Lasso| {
            assumptions.iter().all(|assumption| assumption.evaluate_suffix(lasso, 0))
        };
        let is_violating = |lasso: &Lasso| is_fair(lasso) && !property.evaluate_suffix(lasso, 0);
        let has_behavior =
            |is_match| (0..=last_initial_state).any(|state| has_lasso(&[state], &edges, is_match));
        if result.verdict == Verdict::Holds {
            assert!(!has_behavior(&is_violating));
            let is_vacuous = !result.liveness.vacuous_properties.is_empty();
            assert!(is_vacuous || has_behavior(&is_fair));
            assert!(!is_vacuous || excluded_state < STATE_COUNT || !has_behavior(&is_fair));
            vacuous_count += u64::from(is_vacuous);
            continue;
        }
        assert_eq!(result.verdict, Verdict::LivenessViolated("Property".into()));
        let states =
            Vec::from_iter(result.trace.states.iter().map(|state| decode_state(&state.values)));
        assert!(!states.contains(&excluded_state));
        let loop_start = result.trace.loop_start.unwrap_or(states.len() - 1);
        assert!(is_violating(&Lasso { states, loop_start }));
        violation_count += 1;
        loop_count += u64::from(result.trace.loop_action.is_some());
    }
    let pass_count = spec_count - violation_count - vacuous_count;
    println!(
        "{violation_count} violations, {loop_count} with a loop; {pass_count} passes; {vacuous_count} vacuous"
    );
    assert!([loop_count, pass_count, vacuous_count].iter().all(|count| *count > spec_count / 20));
}

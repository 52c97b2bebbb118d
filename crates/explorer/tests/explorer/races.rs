//! Tests race detection, the explanation of Boolean ghost variables, and the differences of
//! truncated values.

use explorer::Explorer;
use explorer_schema::explanation::{StepDependency, StepDependencyKind};
use explorer_schema::site_layout::SiteLayout;
use explorer_schema::trace::TraceSource;
use trace_format::itf::Trace;
use trace_format::readers::import_traces;

use crate::support::{
    REPOSITORY_ROOT, create_model_files, find_counterexample, read_model_files,
    read_repository_file,
};

/// An explorer, and the number of states in its trace.
type OpenTrace = (Explorer, usize);

fn open_recorded_trace(model: &str, config: &str) -> OpenTrace {
    let file = read_repository_file(&SiteLayout::default().locate_recorded_trace(model, config));
    let trace: Trace = import_traces(&file).unwrap().traces.remove(0);
    let mut explorer = Explorer::open(&read_model_files(model, config)).unwrap();
    let rendered_trace = explorer
        .render_trace(&TraceSource::Trace(trace.into()), None)
        .unwrap()
        .require_complete()
        .unwrap();
    (explorer, rendered_trace.frames.len())
}

fn open_inline_counterexample(body: &str) -> OpenTrace {
    let model_files =
        create_model_files(body, "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE");
    let mut explorer = Explorer::open(&model_files).unwrap();
    let state_count =
        explorer.render_trace(&find_counterexample(&model_files), None).unwrap().frames.len();
    (explorer, state_count)
}

/// Returns each race in the trace of `explorer` once, and asserts that the race occurs in the
/// `dependencies` of both its `source` and its `target`.
fn list_races((mut explorer, state_count): OpenTrace) -> Vec<StepDependency> {
    let mut races = Vec::new();
    for index in 0..state_count {
        let dependencies = explorer.get_state_detail(index).unwrap().dependencies.into_iter();
        for race in dependencies.filter(|dependency| {
            dependency.kind != StepDependencyKind::ViewLink && dependency.target == index
        }) {
            assert!(explorer.get_state_detail(race.source).unwrap().dependencies.contains(&race));
            races.push(race);
        }
    }
    races
}

/// Returns the kind and the 1-based source and target step numbers of each race in `trace`.
fn list_racing_steps(trace: OpenTrace) -> Vec<(StepDependencyKind, usize, usize)> {
    list_races(trace).iter().map(|race| (race.kind, race.source + 1, race.target + 1)).collect()
}

#[test]
fn recorded_traces_have_exactly_the_expected_races() {
    for model in ["homies", "pending-stacks", "session-delivery"] {
        let trace_path = SiteLayout::new(REPOSITORY_ROOT).locate_recorded_trace(model, "");
        for entry in std::fs::read_dir(std::path::Path::new(&trace_path).parent().unwrap()).unwrap()
        {
            let file_name = entry.unwrap().file_name().into_string().unwrap();
            let config = file_name.strip_suffix(".itf.json").unwrap();
            let expected = match config {
                "Baseline_DuplicateHomies" => vec![(StepDependencyKind::StaleRead, 9, 10)],
                "Baseline_DuplicateRequests" => vec![(StepDependencyKind::StaleRead, 6, 7)],
                "Baseline_GhostAcceptance" => vec![(StepDependencyKind::StaleRead, 8, 9)],
                "Baseline_QuiescentMutual_NoCrash" => {
                    vec![(StepDependencyKind::WriteConflict, 11, 12)]
                }
                "Baseline_Resurrect" => vec![(StepDependencyKind::Interleaved, 9, 10)],
                _ => Vec::new(),
            };
            assert_eq!(list_racing_steps(open_recorded_trace(model, config)), expected, "{config}");
        }
    }
}

#[test]
fn interleaved_race_names_the_operation_and_the_value() {
    assert_eq!(
        list_races(open_recorded_trace("homies", "Baseline_Resurrect"))[0].description,
        "Step 9 runs between steps 7 and 10 of another operation. \
         Step 9 makes gen[{a, b}] 1, which step 10 then reads."
    );
}

const LOST_UPDATES: [&str; 8] = [
    // Each process has a program counter (`pc`) and a local variable (`tmp`).
    r#"VARIABLES x, pc, tmp
    Init == x = 0 /\ pc = [p \in 1..2 |-> "read"] /\ tmp = [p \in 1..2 |-> 0]
    Read(p) == pc[p] = "read" /\ tmp' = [tmp EXCEPT ![p] = x] /\ pc' = [pc EXCEPT ![p] = "write"] /\ UNCHANGED x
    Write(p) == pc[p] = "write" /\ x' = tmp[p] + 1 /\ pc' = [pc EXCEPT ![p] = "done"] /\ UNCHANGED tmp
    Next == \E p \in 1..2 : Read(p) \/ Write(p)
    Inv == (\A p \in 1..2 : pc[p] = "done") => x = 2"#,
    // All variables are scalars, and the actions have no parameters.
    r"VARIABLES x, a, b, s, t
    Init == x = 0 /\ a = 0 /\ b = 0 /\ s = 0 /\ t = 0
    ReadA == s = 0 /\ a' = x /\ s' = 1 /\ UNCHANGED <<x, b, t>>
    ReadB == t = 0 /\ b' = x /\ t' = 1 /\ UNCHANGED <<x, a, s>>
    WriteA == s = 1 /\ x' = a + 1 /\ s' = 2 /\ UNCHANGED <<a, b, t>>
    WriteB == t = 1 /\ x' = b + 1 /\ t' = 2 /\ UNCHANGED <<a, b, s>>
    Next == ReadA \/ ReadB \/ WriteA \/ WriteB
    Inv == s + t = 4 => x = 2",
    // A single record variable contains the entire state.
    r"VARIABLE s
    Init == s = [x |-> 0, workers |-> [p \in 1..2 |-> [phase |-> 0, tmp |-> 0]]]
    Next == \E p \in 1..2 :
        \/ s.workers[p].phase = 0 /\ s' = [s EXCEPT !.workers[p].tmp = s.x, !.workers[p].phase = @ + 1]
        \/ s.workers[p].phase = 1 /\ s' = [s EXCEPT !.x = s.workers[p].tmp + 1, !.workers[p].phase = @ + 1]
    Inv == (\A p \in 1..2 : s.workers[p].phase = 2) => s.x = 2",
    // The sets `started` and `done` replace the program counter.
    r"VARIABLES x, tmp, started, done
    Init == x = 0 /\ tmp = [p \in 1..2 |-> 0] /\ started = {} /\ done = {}
    Read(p) == p \notin started /\ tmp' = [tmp EXCEPT ![p] = x] /\ started' = started \cup {p} /\ UNCHANGED <<x, done>>
    Write(p) == p \in started \ done /\ x' = tmp[p] + 1 /\ done' = done \cup {p} /\ UNCHANGED <<tmp, started>>
    Next == \E p \in 1..2 : Read(p) \/ Write(p)
    Inv == done = 1..2 => x = 2",
    // Function constructors replace EXCEPT, and the single action `Step` branches on `phase`.
    r"VARIABLES x, phase, tmp
    Set(f, p, v) == [q \in 1..2 |-> IF q = p THEN v ELSE f[q]]
    Init == x = 0 /\ phase = <<0, 0>> /\ tmp = <<0, 0>>
    Step(p) == /\ phase[p] < 2 /\ phase' = Set(phase, p, phase[p] + 1)
               /\ IF phase[p] = 0 THEN tmp' = Set(tmp, p, x) /\ x' = x ELSE x' = tmp[p] + 1 /\ tmp' = tmp
    Next == \E p \in 1..2 : Step(p)
    Inv == phase = <<2, 2>> => x = 2",
    // The automatic view infers lanes from `Accounts`, not from the processes.
    r#"VARIABLES x, limit, owner, pc, tmp
    Accounts == {"cash"}
    Init == /\ x = [a \in Accounts |-> 0] /\ limit = x /\ owner = x /\ pc = <<0, 0>> /\ tmp = <<0, 0>>
    Read(p, a) == pc[p] = 0 /\ tmp' = [tmp EXCEPT ![p] = x[a]] /\ pc' = [pc EXCEPT ![p] = 1] /\ UNCHANGED <<x, limit, owner>>
    Write(p, a) == pc[p] = 1 /\ x' = [x EXCEPT ![a] = tmp[p] + 1] /\ pc' = [pc EXCEPT ![p] = 2] /\ UNCHANGED <<tmp, limit, owner>>
    Next == \E p \in 1..2, a \in Accounts : Read(p, a) \/ Write(p, a)
    Inv == pc = <<2, 2>> => x["cash"] = 2"#,
    // Every step writes the step counter `steps` and the history variable `last`.
    r#"VARIABLES x, pc, tmp, steps, last
    Init == x = 0 /\ pc = <<0, 0>> /\ tmp = <<0, 0>> /\ steps = 0 /\ last = 0
    Count(p) == steps < 4 /\ steps' = steps + 1 /\ last' = p /\ pc' = [pc EXCEPT ![p] = @ + 1]
    Read(p) == pc[p] = 0 /\ tmp' = [tmp EXCEPT ![p] = x] /\ Count(p) /\ UNCHANGED x
    Write(p) == pc[p] = 1 /\ x' = tmp[p] + 1 /\ Count(p) /\ UNCHANGED tmp
    Next == \E p \in 1..2 : Read(p) \/ Write(p)
    Inv == pc = <<2, 2>> => x = 2"#,
    // Each process repeats `Read` and `Write` in an infinite loop.
    r"VARIABLES x, tmp, total
    Init == x = 0 /\ tmp = <<-1, -1>> /\ total = 0
    Read(p) == tmp[p] = -1 /\ tmp' = [tmp EXCEPT ![p] = x] /\ UNCHANGED <<x, total>>
    Write(p) == tmp[p] >= 0 /\ x' = tmp[p] + 1 /\ tmp' = [tmp EXCEPT ![p] = -1] /\ total' = total + 1
    Next == \E p \in 1..2 : Read(p) \/ Write(p)
    Inv == x = total",
];

#[test]
fn lost_update_is_a_race_in_every_formulation() {
    for body in LOST_UPDATES {
        assert_eq!(
            list_racing_steps(open_inline_counterexample(body)),
            [(StepDependencyKind::StaleRead, 4, 5)],
            "{body}"
        );
    }
    assert_eq!(
        list_races(open_inline_counterexample(LOST_UPDATES[0]))[0].description,
        "Step 3 read x, and saw 0. Step 4 then made it 1, so step 5 acts on a stale value. \
         Both write x: step 4 makes it 1, and then step 5 finds it 1 already."
    );
}

#[test]
fn check_then_set_on_separate_flags_is_a_race() {
    let body = r"VARIABLES flag, pc
    Init == flag = <<FALSE, FALSE>> /\ pc = <<0, 0>>
    Check(p) == pc[p] = 0 /\ ~flag[3 - p] /\ pc' = [pc EXCEPT ![p] = 1] /\ UNCHANGED flag
    Enter(p) == pc[p] = 1 /\ flag' = [flag EXCEPT ![p] = TRUE] /\ pc' = [pc EXCEPT ![p] = 2]
    Next == \E p \in 1..2 : Check(p) \/ Enter(p)
    Inv == pc # <<2, 2>>";
    assert_eq!(
        list_racing_steps(open_inline_counterexample(body)),
        [(StepDependencyKind::StaleRead, 4, 5)]
    );
}

#[test]
fn causally_ordered_and_atomic_steps_do_not_race() {
    let mutex = r"VARIABLES x, pc, tmp, lock, order
    Init == x = 0 /\ pc = <<0, 0>> /\ tmp = <<0, 0>> /\ lock = 0 /\ order = <<>>
    Advance(p, n) == pc[p] = n /\ pc' = [pc EXCEPT ![p] = (n + 1) % 4]
    Next == \E p \in 1..2 :
        \/ Advance(p, 0) /\ lock = 0 /\ lock' = p /\ UNCHANGED <<x, tmp, order>>
        \/ Advance(p, 1) /\ tmp' = [tmp EXCEPT ![p] = x] /\ UNCHANGED <<x, lock, order>>
        \/ Advance(p, 2) /\ x' = tmp[p] + 1 /\ UNCHANGED <<tmp, lock, order>>
        \/ Advance(p, 3) /\ lock' = 0 /\ order' = Append(order, p) /\ UNCHANGED <<x, tmp>>
    Inv == order # <<1, 2, 1>>";
    let request_and_reply = r#"VARIABLES x, pc, msgs
    Init == x = 0 /\ pc = <<0, 0>> /\ msgs = {}
    Send(p) == p = 1 /\ pc[p] = 0 /\ x' = 1 /\ msgs' = msgs \cup {"request"} /\ pc' = [pc EXCEPT ![p] = 1]
    Reply(p) == p = 2 /\ pc[p] = 0 /\ "request" \in msgs /\ x' = 2 /\ msgs' = msgs \cup {"reply"} /\ pc' = [pc EXCEPT ![p] = 1]
    Receive(p) == p = 1 /\ pc[p] = 1 /\ \E m \in msgs : m = "reply" /\ x' = 3 /\ pc' = [pc EXCEPT ![p] = 2] /\ UNCHANGED msgs
    Next == \E p \in 1..2 : Send(p) \/ Reply(p) \/ Receive(p)
    Inv == x # 3"#;
    let atomic_updates = r"VARIABLES x, count
    Init == x = 0 /\ count = <<0, 0>>
    Update(p) == x' = 10 * x + p /\ count' = [count EXCEPT ![p] = @ + 1]
    Next == \E p \in 1..2 : Update(p)
    Inv == x # 1212";
    for (body, state_count) in [(mutex, 13), (request_and_reply, 4), (atomic_updates, 5)] {
        let trace = open_inline_counterexample(body);
        assert_eq!(trace.1, state_count);
        assert_eq!(list_races(trace), [], "{body}");
    }
}

#[test]
fn ghost_flag_is_explained_through_the_step_that_set_it() {
    let (mut explorer, _) = open_recorded_trace("homies", "Corrected_Tx_Resurrect");
    let violations = explorer.get_state_detail(10).unwrap().violations;
    let violation =
        violations.iter().find(|violation| violation.invariant == "NoResurrectedConnection");
    let cause = &violation.unwrap().flag_causes[0];
    assert_eq!((&*cause.flag.name, cause.flag.writer_index), ("resurrect", Some(10)));
    assert_eq!((&*cause.lines[0].source_text, cause.lines[0].is_true), ("gen[{A, T}] > g", true));
    let values = cause.lines[0].values.iter();
    let values: Vec<_> =
        values.map(|read| (&*read.name, &*read.value, read.writer_index)).collect();
    assert!(values.contains(&("gen[{a, b}]", "1", Some(9))), "{values:?}");
    assert!(values.contains(&("reqGen[b][a]", "0", Some(4))), "{values:?}");
}

#[test]
fn flag_assigned_a_constant_is_explained_by_the_branch_condition() {
    let (mut explorer, state_count) = open_inline_counterexample(
        r"VARIABLES x, failed Init == x = 0 /\ failed = FALSE
        Next == x' = x + 1 /\ IF x = 1 THEN failed' = TRUE ELSE UNCHANGED failed
        Inv == ~(failed /\ x = 4)",
    );
    let cause = &explorer.get_state_detail(state_count - 1).unwrap().violations[0].flag_causes[0];
    assert_eq!((cause.flag.writer_index, &*cause.lines[0].source_text), (Some(2), "x = 1"));
}

#[test]
fn change_to_a_truncated_value_is_described() {
    let (mut explorer, _) = open_inline_counterexample(
        r"VARIABLES set, queue Init == set = 1..200 /\ queue = [i \in 1..200 |-> i]
        Next == set' = (set \cup {500}) \ {199} /\ queue' = queue \o <<7>>
        Inv == 500 \notin set",
    );
    let detail = explorer.get_state_detail(1).unwrap();
    let expected = [Some("gains 500, and loses 199"), Some("now has 7 at [201]")];
    let writes: Vec<_> = detail.writes.iter().map(|write| write.difference.as_deref()).collect();
    let nodes: Vec<_> = detail.variables.iter().map(|node| node.difference.as_deref()).collect();
    assert_eq!((&writes[..], &nodes[..]), (&expected[..], &expected[..]));
    let values = explorer.evaluate_expression("queue").unwrap();
    assert!(values[1].clone().unwrap().unwrap().ends_with("(size 201)"));
}

#[test]
fn expression_syntax_errors_mention_only_the_typed_text() {
    let (mut explorer, _) = open_recorded_trace("homies", "Baseline_Mutual");
    for text in
        ["1 +", "(1", "{a, b", "1 2", "IF TRUE", r"\A u \in Riders :", "1 (* c", "1 ====", ""]
    {
        let error = explorer.evaluate_expression(text).unwrap_err();
        assert!(!error.to_string().contains([']', '[']), "{text}: {error}");
    }
    assert!(explorer.evaluate_expression("1] = [x \\in {} |-> 1").is_err());
}

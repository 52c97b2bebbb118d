//! Tests that step counts are grouped by the innermost handler action, and that listings and traces
//! use the action labels of TLC.

use checker_core::simulate::{Simulation, SimulationOptions};
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions};
use trace_format::readers::import_traces;

use crate::support::{DATA_DIRECTORY, SpecFiles, create_file, read_file, run_check};

const HANDLERS: &str = r#"VARIABLES msgs, x
Init == msgs = {"request", "ping"} /\ x = 0
Consume(m) == msgs' = msgs \ {m}
OnRequest(m) == m = "request" /\ Consume(m) /\ x' = x + 1
OnPing(m) == m = "ping" /\ Consume(m) /\ x' = x
OnAck(m) == m = "ack" /\ Consume(m) /\ x' = 0
Handle(m) == OnRequest(m) \/ OnPing(m) \/ OnAck(m)
"#;
const CONFIG: &str = "INIT Init NEXT Next CHECK_DEADLOCK FALSE";

/// Checks `files` with several `CheckOptions` and formats the step count of each action label. If
/// the counts depend on the options, lists each variant.
fn count_steps(files: &SpecFiles) -> String {
    let (model, default_options) =
        (files.load().unwrap(), CheckOptions { counts_steps: true, ..CheckOptions::default() });
    let variants = [
        default_options,
        CheckOptions { cache_mode: CacheMode::Off, ..default_options },
        CheckOptions { cache_mode: CacheMode::Verify, worker_count: 3, ..default_options },
    ];
    let mut summaries = Vec::from(variants.map(|options| {
        let mut check = Check::new(&model, options);
        while check.advance().is_none() {}
        let counts = check
            .count_steps_per_action()
            .into_iter()
            .map(|(label, count)| format!("{label}={count}"));
        counts.collect::<Vec<_>>().join(" ")
    }));
    summaries.dedup();
    summaries.join(" differs from ")
}

fn load_mailbox() -> SpecFiles {
    let read_label_file = |name| read_file(&format!("{DATA_DIRECTORY}/labels"), name);
    let mut files = SpecFiles::new(read_label_file("Mailbox.tla"), read_label_file("Mailbox.cfg"));
    files.modules.push(read_label_file("Register.tla"));
    files
}

#[test]
fn steps_are_counted_by_handler() {
    let handler_counts = "OnRequest=2 OnPing=2 OnAck=0";
    for (next_definition, expected) in [
        (r"Next == \E m \in msgs : OnRequest(m) \/ OnPing(m) \/ OnAck(m)", handler_counts),
        (r"Next == \E m \in msgs : Handle(m)", handler_counts),
        (
            r#"Pick == IF x = 0 THEN OnRequest("request") ELSE OnPing("ping") Serve == x < 9 /\ Pick Next == Serve"#,
            "Serve=3",
        ),
        (r#"Receive == \E m \in msgs : m # "" /\ Handle(m) Next == Receive"#, handler_counts),
        (r"Next == x < 9 /\ \E m \in msgs : LET n == m IN Handle(n)", handler_counts),
        (r"Next == (\E m \in msgs : Handle(m)) /\ x' < 9", handler_counts),
        (
            r#"Next == \E m \in msgs : CASE m = "request" -> OnRequest(m) [] m = "ping" -> OnPing(m) [] OTHER -> OnAck(m)"#,
            handler_counts,
        ),
        (
            r"Set(n) == x' = n /\ UNCHANGED msgs Inc == x < 2 /\ Set(x + 1) Dec == x > 9 /\ Set(x - 1) Next == Inc \/ Dec",
            "Inc=2 Dec=0",
        ),
        (
            r"Late == \E m \in msgs \ msgs : OnPing(m) Next == Late \/ \E m \in msgs : OnPing(m)",
            "Late=0 OnPing=1",
        ),
        (
            r"Stay == x' = x Stop == FALSE /\ x' = x Next == UNCHANGED <<x, msgs>> /\ (Stop \/ Stay)",
            "Stop=0 Stay=1",
        ),
    ] {
        assert_eq!(
            count_steps(&SpecFiles::from_body(&format!("{HANDLERS}{next_definition}"), CONFIG)),
            expected,
            "{next_definition}"
        );
    }
}

#[test]
fn instances_of_one_module_are_counted_separately() {
    let mut files = load_mailbox();
    files.config = create_file("Mailbox.cfg", CONFIG);
    assert_eq!(count_steps(&files), "OnRequest=8 OnAck=0 Left!Set=4 Right!Set=0");
}

#[test]
fn simulation_counts_steps_by_handler() {
    let body = format!(r"{HANDLERS}Next == \E m \in msgs : Handle(m)");
    let options = SimulationOptions { max_depth: 5, seed: 1, checks_deadlock: false };
    let mut simulation =
        Simulation::new(&SpecFiles::from_body(&body, CONFIG).load().unwrap(), options, u64::MAX);
    while simulation.trace_count() < 3 {
        assert!(simulation.advance().is_none());
    }
    let has_steps_by_label =
        simulation.count_steps_per_action().into_iter().map(|(label, count)| (label, count > 0));
    assert_eq!(
        Vec::from_iter(has_steps_by_label),
        [("OnRequest".into(), true), ("OnPing".into(), true), ("OnAck".into(), false)]
    );
}

/// Compares the trace with the fixture `Mailbox.itf.json`, which the first release wrote.
#[test]
fn traces_and_listings_keep_released_labels() {
    let files = load_mailbox();
    let trace_file = read_file(&format!("{DATA_DIRECTORY}/labels"), "Mailbox.itf.json");
    let trace = import_traces(&trace_file).unwrap().traces.remove(0);
    let result = run_check(&files.load().unwrap(), CheckOptions::default());
    assert_eq!(result.trace.to_itf().states, trace.states);
    let listing = result.trace.format_listing(false).to_string();
    assert!(listing.contains("State 2: <Next line"), "{listing}");
}

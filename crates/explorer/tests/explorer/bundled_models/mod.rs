//! Compares the check results of the bundled models with the reference results in `configs.json`.

mod liveness;

use checker_core::model::Model;
use checker_core::replay::validate_trace;
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions, CheckResult};
use explorer::model_host::load_checkable_model;
use explorer::verification::is_expected_result;
use explorer_schema::catalogue::ExpectedResult;
use explorer_schema::model_files::ModelFiles;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use tla_syntax::config_entries::ConfigEntries;
use trace_format::Verdict;
use trace_format::readers::import_traces;

use crate::support::{
    check_model_files, create_file, read_catalogue, read_model_files, read_repository_file,
    replace_text, run_check,
};

/// The maximum state count of a config in these tests. `diverge verify` checks larger configs.
const MAX_STATES: u64 = 3_000_000;
const MAX_STATES_FOR_ALL_MODES: u64 = 350_000;

#[derive(Deserialize)]
struct ReferenceResult {
    model: String,
    config: String,
    constants: IndexMap<String, String>,
    #[serde(default)]
    overrides: IndexMap<String, String>,
    invariants: Vec<String>,
    #[serde(rename = "expect")]
    expected: Value,
}

impl ReferenceResult {
    fn read_references() -> Vec<ReferenceResult> {
        serde_json::from_str(&read_repository_file("checker-core/tests/data/configs.json").text)
            .unwrap()
    }

    fn get_expected_result(&self) -> ExpectedResult {
        let mut expected_json = self.expected.clone();
        expected_json.as_object_mut().unwrap().remove("states_per_level");
        serde_json::from_value(expected_json).unwrap()
    }

    fn load_model(&self) -> Model {
        load_checkable_model(&read_model_files(&self.model, &self.config)).unwrap()
    }
}

#[test]
fn configs_and_catalogues_match_the_reference() {
    let references = ReferenceResult::read_references();
    assert_eq!(references.len(), 41);
    for reference in references {
        let values =
            reference.constants.iter().map(|(name, value)| (name.clone(), format!("= {value}")));
        let overrides = reference
            .overrides
            .iter()
            .map(|(name, definition)| (name.clone(), format!("<- {definition}")));
        let expected = ConfigEntries {
            properties: Vec::new(),
            checks_deadlock: false,
            constants: values.chain(overrides).collect(),
            invariants: reference.invariants.clone(),
        };
        assert_eq!(
            ConfigEntries::parse(&read_model_files(&reference.model, &reference.config).config)
                .unwrap(),
            expected
        );

        let catalogue = read_catalogue(&reference.model);
        assert_eq!(
            catalogue.find_scenario(&reference.config).unwrap().expected,
            reference.get_expected_result()
        );
        assert_eq!(
            catalogue.designs.iter().filter(|design| design.matches_config(&expected)).count(),
            1
        );
        assert!(expected.invariants.iter().all(|name| catalogue.invariants.contains_key(name)));
    }
}

#[test]
fn each_config_gives_its_verdict_and_counts_level_by_level() {
    for reference in ReferenceResult::read_references().iter().filter(|reference| {
        reference.get_expected_result().distinct_state_count() <= Some(MAX_STATES)
    }) {
        let mut check = Check::new(
            &reference.load_model(),
            CheckOptions { worker_count: 2, ..CheckOptions::default() },
        );
        let mut levels: Vec<u64> = Vec::new();
        let result = loop {
            let result = check.advance();
            if check.get_statistics().completed_depth as usize > levels.len() {
                levels.push(check.get_statistics().distinct_count - levels.iter().sum::<u64>());
            }
            if let Some(result) = result {
                break result;
            }
        };
        assert!(
            is_expected_result(&reference.get_expected_result(), &result),
            "{}: {:?}",
            reference.config,
            result.statistics
        );
        if let Some(expected) = reference.expected.get("states_per_level") {
            assert_eq!(Value::from(levels), *expected, "{}", reference.config);
        }
    }
}

#[test]
fn results_are_independent_of_cache_mode_and_worker_count() {
    // `PendingStacks_IdentityWriterForm` visits millions of states before its violation.
    let is_small = |reference: &&ReferenceResult| {
        reference.get_expected_result().distinct_state_count() <= Some(MAX_STATES_FOR_ALL_MODES)
            && reference.config != "PendingStacks_IdentityWriterForm"
    };
    for reference in ReferenceResult::read_references().iter().filter(is_small) {
        assert!(
            is_expected_result(
                &reference.get_expected_result(),
                &check_in_all_modes(&reference.load_model())
            ),
            "{}",
            reference.config
        );
    }
}

#[test]
fn each_fix_satisfies_the_invariants_that_its_scenario_violates() {
    for reference in ReferenceResult::read_references()
        .iter()
        .filter(|reference| reference.constants.get("MaxTotal").is_none_or(|value| value == "3"))
    {
        let catalogue = read_catalogue(&reference.model);
        let Some(fix_design_id) = &catalogue.find_scenario(&reference.config).unwrap().fix_design
        else {
            continue;
        };
        let mut model_files = read_model_files(&reference.model, &reference.config);
        model_files.config = model_files
            .config
            .with_constants(&catalogue.find_design(fix_design_id).unwrap().constants)
            .unwrap();
        assert_eq!(summarize_check(&model_files).0, Verdict::Holds, "{}", reference.config);
    }
}

/// Checks `model_files`, and returns the verdict, the distinct state count and the trace length.
fn summarize_check(model_files: &ModelFiles) -> (Verdict, u64, usize) {
    let result = check_model_files(model_files);
    (result.verdict, result.statistics.distinct_count, result.trace.states.len())
}

#[test]
fn removing_the_dependency_check_violates_cascade_totality() {
    let mut model_files = read_model_files("pending-stacks", "PendingStacks_Channel_Small");
    replace_text(&mut model_files.spec, "IF NamesUnaccepted(s, layer) THEN", "IF FALSE THEN");
    let (verdict, _, state_count) = summarize_check(&model_files);
    assert_eq!((verdict, state_count), (Verdict::Violated("CascadeTotality".into()), 7));
}

#[test]
fn old_design_converges_with_a_perfect_client() {
    let mut model_files = read_model_files("session-delivery", "SessionDelivery_MemoryFull");
    replace_text(&mut model_files.config, "NoRedundantDelivery", "");
    assert_eq!(summarize_check(&model_files), (Verdict::Holds, 602, 0));
}

#[test]
fn holdings_design_violates_convergence_without_removals() {
    let mut model_files = read_model_files("session-delivery", "SessionDelivery_Holdings");
    replace_text(&mut model_files.spec, r"Delivered \cup Removed", "Delivered");
    assert_eq!(summarize_check(&model_files).0, Verdict::Violated("ReconnectConverges".into()));
}

/// Asserts that the formula `claim` is an invariant of `model` under `config`, after applying the
/// text replacements `changes` to the config. `claim` refers to the view module as `V`.
fn assert_view_invariant_holds(model: &str, config: &str, changes: &[(&str, &str)], claim: &str) {
    let mut model_files = read_model_files(model, config);
    changes
        .iter()
        .for_each(|(old_text, new_text)| replace_text(&mut model_files.config, old_text, new_text));
    let view_file = model_files.view.clone().unwrap();
    let [spec, view] = [&model_files.spec, &view_file].map(|file| file.name.replace(".tla", ""));
    let module_text = format!(
        "---- MODULE Both ----\nEXTENDS {spec}\nV == INSTANCE {view}\nClaim == {claim}\n===="
    );
    let constants = model_files.config.text.split_once("INVARIANTS").unwrap().0;
    model_files.config.text = format!("{constants} INVARIANT Claim CHECK_DEADLOCK FALSE");
    model_files.modules = vec![
        view_file,
        std::mem::replace(&mut model_files.spec, create_file("Both.tla", &module_text)),
    ];
    let (verdict, state_count, _) = summarize_check(&model_files);
    assert_eq!(verdict, Verdict::Holds, "{config}");
    assert!(state_count > 1_000);
}

#[test]
fn view_definitions_equal_the_spec_definitions() {
    let observation_formula = r"\A s \in Sessions, p \in Paths : V!Shown(s, p) = Observed(s, p)";
    let single_path_edits = [(r#"{"p1", "p2"}"#, r#"{"p1"}"#)];
    for (config, invariant) in [
        ("PendingStacks_Current_Small", "ReadCoherence"),
        ("PendingStacks_ChannelIntended_Small", "ReadCoherence"),
        ("PendingStacks_ChannelIdentityIntendedRead_Small", "ContentCoherence"),
    ] {
        let no_disagreement_formula =
            r"\A i \in Seqs : \A j \in DOMAIN V!Disagreements[i] : V!Disagreements[i][j] = <<>>";
        assert_view_invariant_holds(
            "pending-stacks",
            config,
            &single_path_edits,
            &format!(r"({observation_formula}) /\ (({no_disagreement_formula}) = {invariant})"),
        );
    }
    let convergence_formula = "(V!Disagreements = <<>>) = ReconnectConverges";
    assert_view_invariant_holds(
        "session-delivery",
        "SessionDelivery_Memory",
        &[],
        convergence_formula,
    );
    let mutuality_formula =
        r"MutualHomies = \A u, v \in Riders : V!OneSidedFriendship(u, v) = <<>>";
    assert_view_invariant_holds(
        "homies",
        "Baseline_Mutual",
        &[("{s1, s2}", "{s1}"), ("{ac1, ac2}", "{ac1}"), ("{rm1, rm2}", "{rm1}")],
        mutuality_formula,
    );
}

/// Checks `model`, and asserts that the result is the same with the cache disabled, enabled, in
/// `Verify` mode and limited to 200 bytes, and with 3 workers. Also asserts that a counterexample
/// replays after export and import.
fn check_in_all_modes(model: &Model) -> CheckResult {
    let default_options = CheckOptions::default();
    let uncached_result =
        run_check(model, CheckOptions { cache_mode: CacheMode::Off, ..default_options });
    for options in [
        default_options,
        CheckOptions { cache_mode: CacheMode::Verify, ..default_options },
        CheckOptions { cache_bytes: 200, ..default_options },
        CheckOptions { worker_count: 3, ..default_options },
    ] {
        assert_eq!(run_check(model, options), uncached_result, "{options:?}");
    }
    if !uncached_result.trace.states.is_empty()
        && !matches!(uncached_result.verdict, Verdict::Failed(_))
    {
        let trace = uncached_result.trace.to_itf();
        let file = create_file("saved.itf.json", &serde_json::to_string(&trace).unwrap());
        let imported_trace = import_traces(&file).unwrap().traces.remove(0);
        assert_eq!(imported_trace.states, trace.states);
        assert_eq!(validate_trace(&imported_trace, model), Ok(()));
    }
    uncached_result
}

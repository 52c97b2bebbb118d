//! Tests the liveness scenarios of the bundled models. TLC gives the same verdicts and counts.

use explorer::verification::is_expected_result;
use explorer_schema::catalogue::{Catalogue, Scenario};
use explorer_schema::model_files::ModelFiles;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::outline::ConfigOutline;
use trace_format::Verdict;

use crate::support::{check_model_files, read_catalogue, read_model_files, replace_text};

/// Returns the catalogue, scenario and model files of each bundled scenario whose config has a
/// temporal property.
fn list_liveness_scenarios() -> Vec<(Catalogue, Scenario, ModelFiles)> {
    let mut scenarios = Vec::new();
    for model in ["homies", "pending-stacks", "session-delivery"] {
        let catalogue = read_catalogue(model);
        for scenario in &catalogue.scenarios {
            let model_files = read_model_files(model, &scenario.config);
            if !ConfigEntries::parse(&model_files.config).unwrap().properties.is_empty() {
                scenarios.push((catalogue.clone(), scenario.clone(), model_files));
            }
        }
    }
    assert_eq!(scenarios.len(), 7);
    scenarios
}

/// Checks `model_files`, and returns whether the verdict is `LivenessViolated`. Panics if a
/// property is vacuous, or if the verdict is neither `LivenessViolated` nor `Holds`.
fn is_property_violated(model_files: &ModelFiles) -> bool {
    let result = check_model_files(model_files);
    assert_eq!(result.liveness.vacuous_properties, [], "{}", model_files.config.name);
    match result.verdict {
        Verdict::LivenessViolated(_) => true,
        Verdict::Holds => false,
        verdict => panic!("unexpected verdict for {}: {verdict:?}", model_files.config.name),
    }
}

#[test]
fn each_liveness_scenario_matches_its_catalogue_entry() {
    for (catalogue, scenario, model_files) in list_liveness_scenarios() {
        let result = check_model_files(&model_files);
        assert!(is_expected_result(&scenario.expected, &result), "{}", scenario.config);

        let entries = ConfigEntries::parse(&model_files.config).unwrap();
        assert!(entries.properties.iter().all(|name| catalogue.properties.contains_key(name)));
        assert!(catalogue.designs.iter().any(|design| design.matches_config(&entries)));
        let mut added_names = ConfigOutline::parse(&model_files.config).unwrap().referenced_names;
        added_names.retain(|name| !catalogue.invariants.contains_key(name));
        assert_eq!(scenario.required_definitions, added_names);
    }
}

#[test]
fn liveness_is_violated_only_under_the_baseline_and_memory_designs() {
    for (catalogue, scenario, model_files) in list_liveness_scenarios() {
        for design in &catalogue.designs {
            let config = model_files.config.with_constants(&design.constants).unwrap();
            let expects_violation = ["baseline", "memory"].contains(&&*design.id)
                && scenario.config != "Liveness_RetrySucceeds";
            assert_eq!(
                is_property_violated(&ModelFiles { config, ..model_files.clone() }),
                expects_violation,
                "{} under {}",
                scenario.config,
                design.id
            );
        }
    }
}

#[test]
fn each_property_that_holds_is_violated_without_one_fairness_conjunct() {
    for (model, config, fairness_name) in [
        ("homies", "Liveness_Tx", "HandlerFairness"),
        ("homies", "Liveness_RetrySucceeds", "HandlerFairness"),
        ("homies", "Liveness_RetrySucceeds", "RetryFairness"),
        ("homies", "Liveness_RetrySucceeds", "WriteFairness"),
        ("pending-stacks", "PendingStacks_Liveness", "ProcessFairness"),
        ("pending-stacks", "PendingStacks_Liveness", "DeliverFairness"),
        ("session-delivery", "SessionDelivery_LivenessHoldings", "ReconnectFairness"),
    ] {
        let mut model_files = read_model_files(model, config);
        let definition_head = format!("{fairness_name} ==");
        let replacement = format!("{definition_head} TRUE\nUnusedFairness ==");
        replace_text(&mut model_files.spec, &definition_head, &replacement);
        assert!(is_property_violated(&model_files), "{config} without {fairness_name}");
    }
}

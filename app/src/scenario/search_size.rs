//! Estimates the state count of a check from the known counts of a bundled model's scenarios.

use explorer_schema::catalogue::{Catalogue, ExpectedResult, Scenario};
use tla_syntax::config_entries::ConfigEntries;

use super::loaded_scenario::LoadedScenario;
use crate::platform::site_client::{ConfigEntriesByName, SiteClient};
use crate::route::overrides::measure_value;

/// The maximum state count of a check that starts automatically. Such a check takes seconds.
pub const MAX_AUTOMATIC_STATES: u64 = 3_000_000;
/// The approximate maximum state count in WebAssembly's 4 GiB address space.
const MAX_BROWSER_STATES: u64 = 60_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchSize {
    Quick,
    /// Contains the estimated state count of a check that fits in browser memory, but does not
    /// start automatically.
    Large(u64),
    TooLarge(u64),
}

impl SearchSize {
    /// Classifies `state_count`. An unknown count (`None`) is `Quick`.
    pub fn from_state_count(state_count: Option<u64>) -> SearchSize {
        match state_count {
            Some(count) if count > MAX_BROWSER_STATES => SearchSize::TooLarge(count),
            Some(count) if count > MAX_AUTOMATIC_STATES => SearchSize::Large(count),
            _ => SearchSize::Quick,
        }
    }
}

impl LoadedScenario {
    pub async fn estimate_size(&self, site: &SiteClient) -> SearchSize {
        SearchSize::from_state_count(match &self.source.bundled_model {
            _ if self.matches_catalogue_entry() => self.entry.get_state_count(),
            Some(model) if self.has_estimated_size() => {
                let bundled_entries = site.load_config_entries(model).await;
                estimate_state_count(&self.config_entries, &site.models[model], &bundled_entries)
            }
            _ => None,
        })
    }

    /// Returns whether this is a modified bundled scenario, whose state count must be estimated.
    /// Returns false if `overrides.invariant` is set, because the results matrix has already found
    /// that violation.
    pub fn has_estimated_size(&self) -> bool {
        self.source.bundled_model.is_some()
            && !self.matches_catalogue_entry()
            && self.selection.overrides.invariant.is_none()
    }
}

/// Estimates the state count of a config with `entries` from the scenarios of `catalogue`, whose
/// configs are `bundled_entries`. Returns `None` if no scenario is comparable.
pub fn estimate_state_count(
    entries: &ConfigEntries,
    catalogue: &Catalogue,
    bundled_entries: &ConfigEntriesByName,
) -> Option<u64> {
    let is_bound =
        |name: &str| catalogue.designs.iter().all(|design| !design.constants.contains_key(name));
    let has_same_design = |other: &ConfigEntries| {
        let mut constants = other.constants.iter().filter(|(name, _)| !is_bound(name));
        constants.all(|(name, value)| entries.constants.get(name) == Some(value))
    };
    let is_at_most = |smaller_entries: &ConfigEntries, larger_entries: &ConfigEntries| {
        let mut bounds = larger_entries.constants.iter().filter(|(name, _)| is_bound(name));
        bounds.all(|(name, value)| {
            smaller_entries.constants.get(name).is_some_and(|other| is_value_at_most(other, value))
        })
    };
    let scenarios: Vec<(&Scenario, &ConfigEntries)> = (catalogue.scenarios.iter())
        .filter_map(|scenario| Some((scenario, bundled_entries.get(&scenario.config)?)))
        .collect();
    let get_lower_bound = |scenarios: &[(&Scenario, &ConfigEntries)]| {
        let smaller_scenarios = scenarios.iter().filter(|(_, other)| is_at_most(other, entries));
        smaller_scenarios.filter_map(|(scenario, _)| scenario.get_state_count()).max()
    };
    let mut violating_scenarios = scenarios.clone();
    violating_scenarios.retain(|(scenario, other)| {
        matches!(&scenario.expected, ExpectedResult::Violated { invariant, .. }
            if has_same_design(other) && entries.invariants.contains(invariant))
    });
    if !violating_scenarios.is_empty() {
        return get_lower_bound(&violating_scenarios);
    }
    let mut exhaustive_scenarios = scenarios;
    exhaustive_scenarios.retain(|(scenario, _)| scenario.expected.distinct_state_count().is_some());
    let same_bounds_match = exhaustive_scenarios
        .iter()
        .filter(|(_, other)| is_at_most(other, entries) && is_at_most(entries, other))
        .map(|(scenario, other)| {
            (!has_same_design(other), scenario.expected.distinct_state_count())
        })
        .min();
    let smaller_scenarios =
        exhaustive_scenarios.iter().filter(|(_, other)| is_at_most(other, entries));
    let any_design_count =
        smaller_scenarios.filter_map(|(scenario, _)| scenario.get_state_count()).min();
    exhaustive_scenarios.retain(|(_, other)| has_same_design(other));
    match same_bounds_match {
        Some((_, state_count)) => state_count,
        None => get_lower_bound(&exhaustive_scenarios).or(any_design_count),
    }
}

/// Returns whether `left <= right` for two `= value` settings. Numbers compare by value, sets by
/// cardinality, and `FALSE` is less than `TRUE`.
fn is_value_at_most(left: &str, right: &str) -> bool {
    let measure_setting = |setting: &str| match setting.trim_start_matches("= ") {
        "FALSE" => Some(0),
        "TRUE" => Some(1),
        value => measure_value(value),
    };
    left == right
        || measure_setting(left)
            .zip(measure_setting(right))
            .is_some_and(|(left_size, right_size)| left_size <= right_size)
}

#[cfg(test)]
mod tests {
    use explorer_schema::site_layout::SiteLayout;
    use tla_syntax::source::SourceFile;

    use super::*;

    /// Estimates the `SearchSize` of the bundled PendingStacks `config`, with `old_text` replaced
    /// by `new_text`.
    fn estimate_size(config: &str, old_text: &str, new_text: &str) -> SearchSize {
        let read_model_file = |name: &str| {
            let path = SiteLayout::for_repository().locate_model_file("pending-stacks", name);
            std::fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        };
        let parse_entries =
            |text| ConfigEntries::parse(&SourceFile { name: "Test.cfg".into(), text }).unwrap();
        let catalogue = Catalogue::parse(&read_model_file(Catalogue::FILE_NAME)).unwrap();
        let configs = catalogue.scenarios.iter().map(|scenario| scenario.config.clone());
        let bundled_entries = configs
            .map(|name| (name.clone(), parse_entries(read_model_file(&format!("{name}.cfg")))));
        let text = read_model_file(&format!("PendingStacks_{config}.cfg"));
        assert!(text.contains(old_text));
        SearchSize::from_state_count(estimate_state_count(
            &parse_entries(text.replace(old_text, new_text)),
            &catalogue,
            &bundled_entries.collect(),
        ))
    }

    #[test]
    fn edited_large_config_is_large_until_its_bounds_are_reduced() {
        assert_eq!(estimate_size("Repaired", "TypeOK", ""), SearchSize::Large(14_504_005));
        assert_eq!(estimate_size("Repaired", "= 4", "= 6"), SearchSize::Large(14_504_005));
        assert_eq!(estimate_size("Repaired_Small", "= 3", "= 4"), SearchSize::Large(14_504_005));
        assert_eq!(estimate_size("Repaired", "= 4", "= 3"), SearchSize::Quick);
    }

    #[test]
    fn violation_is_quick_only_if_it_is_found_early() {
        assert_eq!(estimate_size("Current", "TypeOK", ""), SearchSize::Quick);
        assert_eq!(estimate_size("Current", "maxdep", "confirmed"), SearchSize::Large(14_504_005));
        assert!(matches!(estimate_size("IdentityWriterForm", "TypeOK", ""), SearchSize::Large(_)));
        assert_eq!(estimate_size("IdentityWriterForm", "= 4", "= 3"), SearchSize::Quick);
    }
}

//! Config overrides, which apply to a single check and do not modify the config file.

use explorer_schema::catalogue::Design;
use indexmap::IndexMap;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::{Diagnostic, SourceFile};

/// Values by constant name, in the syntax that [`SourceFile::with_constants`] takes.
pub type Constants = IndexMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// The name that replaces the config's invariant list. If the name is a property of the config,
    /// the invariant list is cleared and only that property is checked.
    pub invariant: Option<String>,
    pub constants: Constants,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        self.invariant.is_none() && self.constants.is_empty()
    }

    pub fn apply_to_config(&self, config: SourceFile) -> Result<SourceFile, Diagnostic> {
        let config = if self.constants.is_empty() {
            config
        } else {
            config.with_constants(&self.constants)?
        };
        match &self.invariant {
            Some(name) if ConfigEntries::parse(&config)?.properties.contains(name) => {
                isolate_property(&config, name)
            }
            Some(name) => config.with_invariants(std::slice::from_ref(name)),
            None => Ok(config),
        }
    }
}

/// Returns `config` with no invariant, and with the property `name` alone.
pub fn isolate_property(config: &SourceFile, name: &String) -> Result<SourceFile, Diagnostic> {
    config.with_invariants(&[])?.with_properties(std::slice::from_ref(name))
}

/// Formats `constants` as `MaxTotal = 3, Slots = {}`.
pub fn format_constants(constants: &Constants) -> String {
    let assignments = constants.iter().map(|(name, value)| format!("{name} = {value}"));
    assignments.collect::<Vec<_>>().join(", ")
}

/// Returns the constants of `target` that differ from `base_entries`, excluding any constant that a
/// design in `designs` sets.
pub fn diff_bounds(
    target: &ConfigEntries,
    base_entries: &ConfigEntries,
    designs: &[Design],
) -> Constants {
    let is_bound = |name: &str| designs.iter().all(|design| !design.constants.contains_key(name));
    let constants = target.constants.iter();
    constants
        .filter(|(name, setting)| {
            is_bound(name) && base_entries.constants.get(*name) != Some(setting)
        })
        .map(|(name, setting)| (name.clone(), setting.trim_start_matches("= ").to_owned()))
        .collect()
}

/// Returns the entries of `design.reduced_bounds` that are smaller than in `current_entries`. A
/// constant that differs from `original_entries` was set by the user, and is never reduced.
pub fn select_smaller_bounds(
    design: &Design,
    current_entries: &ConfigEntries,
    original_entries: &ConfigEntries,
) -> Constants {
    let is_reduced = |(name, value): &(String, String)| {
        let setting = current_entries.constants.get(name);
        let current_value = setting.map_or("", |setting| setting.trim_start_matches("= "));
        let is_smaller = match (measure_value(value), measure_value(current_value)) {
            (Some(size), Some(current_size)) => size < current_size,
            _ => value != current_value,
        };
        is_smaller && setting == original_entries.constants.get(name)
    };
    design.reduced_bounds.clone().into_iter().filter(is_reduced).collect()
}

/// Returns the elements of the set literal `value`, or `None` if `value` is not a set or has nested
/// sets.
pub fn list_set_elements(value: &str) -> Option<Vec<&str>> {
    let elements =
        value.strip_prefix('{')?.strip_suffix('}').filter(|elements| !elements.contains('{'))?;
    Some(elements.split(", ").filter(|element| !element.is_empty()).collect())
}

/// Returns the numeric value of `value` if it is a natural number, or its cardinality if it is a
/// set.
pub fn measure_value(value: &str) -> Option<usize> {
    value.parse().ok().or_else(|| Some(list_set_elements(value)?.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_config(text: &str) -> SourceFile {
        SourceFile { name: "M.cfg".into(), text: format!("CONSTANTS {text}\nINVARIANTS A B\n") }
    }

    fn parse_entries(text: &str) -> ConfigEntries {
        ConfigEntries::parse(&create_config(text)).unwrap()
    }

    fn create_design() -> Design {
        let json = r#"{"id": "d", "title": "", "status": "", "about": "",
            "constants": {"Fix": "TRUE"}, "smaller": {"Max": "3", "Slots": "{s1}"}}"#;
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn smaller_bounds_never_enlarge_a_constant_or_replace_an_edit() {
        let select_bounds = |current_entries: &str, original_entries: &str| {
            let (current_entries, original_entries) =
                (parse_entries(current_entries), parse_entries(original_entries));
            format_constants(&select_smaller_bounds(
                &create_design(),
                &current_entries,
                &original_entries,
            ))
        };
        let bundled_constants = "Max = 4 Slots = {s1, s2}";
        assert_eq!(select_bounds(bundled_constants, bundled_constants), "Max = 3, Slots = {s1}");
        assert_eq!(select_bounds("Max = 4 Slots = {}", bundled_constants), "Max = 3");
        assert_eq!(select_bounds("Max = 5 Slots = {s1, s2}", bundled_constants), "Slots = {s1}");
        assert_eq!(select_bounds("Max = 3 Slots = {}", "Max = 3 Slots = {}"), "");
    }

    #[test]
    fn bounds_diff_excludes_design_constants() {
        let target = parse_entries("Max = 4 Crash = TRUE Fix = TRUE");
        let base_entries = parse_entries("Max = 4 Crash = FALSE Fix = FALSE");
        assert_eq!(
            format_constants(&diff_bounds(&target, &base_entries, &[create_design()])),
            "Crash = TRUE"
        );
    }

    #[test]
    fn overrides_replace_constants_and_the_invariant_list() {
        let constants = [("Max".to_owned(), "2".to_owned())].into();
        let overrides = Overrides { invariant: Some("C".into()), constants };
        let entries =
            ConfigEntries::parse(&overrides.apply_to_config(create_config("Max = 4")).unwrap())
                .unwrap();
        assert_eq!((&*entries.constants["Max"], entries.invariants), ("= 2", vec!["C".to_owned()]));
    }
}

//! The `catalogue.json` of a model directory: its designs, scenarios and expected results.
//!
//! A parsed catalogue has at least one scenario, and no dangling reference to a scenario or design.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::SourceFile;

use crate::model_files::ModelFiles;
use crate::screen::{StepDescription, StepKind};

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    pub version: u32,
    pub title: String,
    /// A description of the modeled system and of the purpose of the model.
    #[serde(rename = "about")]
    pub description: String,
    /// The source and revision that the model is based on.
    #[serde(default)]
    pub credit: String,
    /// A description of the model's limitations, which qualify the check results.
    #[serde(default)]
    pub caveat: String,
    pub spec: String,
    /// The file name of the view. `None` selects the automatic view.
    pub view: Option<String>,
    /// The file name of the [`crate::tour::Tour`].
    pub tour: Option<String>,
    #[serde(default)]
    pub modules: Vec<String>,
    #[serde(default)]
    pub invariants: IndexMap<String, Invariant>,
    /// The metadata of each temporal property, by name. Unlike `invariants`, temporal properties
    /// are not evaluated in each state.
    #[serde(default)]
    pub properties: IndexMap<String, Invariant>,
    /// A short description of each constant.
    #[serde(default)]
    pub constants: IndexMap<String, String>,
    #[serde(default)]
    pub designs: Vec<Design>,
    /// The trace to show if there is no counterexample. See [`crate::trace::TraceSource::Example`].
    #[serde(default)]
    pub example: Vec<Vec<StepSelector>>,
    /// The model's scenarios. `scenarios[0]` is the default selection.
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invariant {
    pub title: String,
    /// Free text that states whether the invariant is a current requirement or a proposal.
    #[serde(default, rename = "standing")]
    pub status: String,
    #[serde(default)]
    pub violation: ViolationKind,
}

/// The interpretation of an invariant's violation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ViolationKind {
    #[default]
    Bug,
    /// The invariant is a reachability probe: a violation shows that a desired state is reachable.
    Success,
    /// The invariant is stronger than the design's guarantee.
    Expected,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    pub id: String,
    pub title: String,
    /// The design's deployment status as free text, such as "Deployed" or "Proposed".
    pub status: String,
    /// A one-sentence description of the design.
    #[serde(rename = "about")]
    pub description: String,
    /// The names of the invariants that this design does not guarantee, and is expected to violate.
    #[serde(default, rename = "too_strong")]
    pub expected_violations: Vec<String>,
    /// The value of each constant, in `.cfg` syntax.
    pub constants: IndexMap<String, String>,
    /// The config name of the scenario whose model bounds the results matrix uses. `None` selects
    /// the current scenario.
    #[serde(rename = "bounds")]
    pub bounds_scenario: Option<String>,
    /// The constant overrides that the results matrix applies by default, to reduce the state count
    /// if `bounds_scenario` is slow to check.
    #[serde(default, rename = "smaller")]
    pub reduced_bounds: IndexMap<String, String>,
}

/// Selects an enabled step: a tap or a fault by a prefix of its key, or a system step by the title
/// of its lane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = r#"a move is "words of a key", or an object with a fault or a lane"#)]
pub enum StepSelector {
    Tap(String),
    Fault { fault: String },
    System { lane: String },
}

impl StepSelector {
    pub fn matches_step(&self, step: &StepDescription) -> bool {
        match self {
            StepSelector::Tap(key) => step.kind == StepKind::Tap && step.key.starts_with(key),
            StepSelector::Fault { fault } => step.kind.is_fault() && step.key.starts_with(fault),
            StepSelector::System { lane } => {
                step.kind == StepKind::System && step.lane_title.0 == *lane
            }
        }
    }
}

impl fmt::Display for StepSelector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (StepSelector::Tap(pattern)
        | StepSelector::Fault { fault: pattern }
        | StepSelector::System { lane: pattern }) = self;
        formatter.write_str(pattern)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The name of the config, without `.cfg`.
    pub config: String,
    pub title: String,
    /// A description of the scenario's origin and assumptions, which must be accurate for every
    /// design.
    #[serde(default, rename = "about")]
    pub description: String,
    /// The names that a user-provided spec must define for the page to list this scenario.
    #[serde(default, rename = "requires")]
    pub required_definitions: Vec<String>,
    #[serde(rename = "expect")]
    pub expected: ExpectedResult,
    /// The config name of the variant of this scenario that has smaller model bounds.
    #[serde(rename = "small")]
    pub small_variant: Option<String>,
    /// The ID of the design that fixes this scenario's violation.
    #[serde(rename = "fix")]
    pub fix_design: Option<String>,
    /// The approximate number of states that the search visits before it finds the violation.
    pub states_searched: Option<u64>,
}

impl Scenario {
    /// Returns the number of states that the check visits, if the catalogue records it.
    pub fn get_state_count(&self) -> Option<u64> {
        self.expected.distinct_state_count().or(self.states_searched)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "verdict", rename_all = "camelCase", deny_unknown_fields)]
pub enum ExpectedResult {
    Holds {
        #[serde(rename = "distinct")]
        distinct_count: u64,
        #[serde(rename = "generated")]
        generated_count: Option<u64>,
        depth: Option<u32>,
    },
    Violated {
        /// The name of an invariant or a property.
        invariant: String,
        trace_states: usize,
        /// The 1-based number of the state that follows the last state of a lasso. It equals
        /// `trace_states` if the last state stutters.
        loop_start: Option<usize>,
    },
    Deadlock {
        trace_states: usize,
    },
    /// The expected result of a config that no catalogue lists.
    #[serde(skip)]
    Unknown,
}

impl Catalogue {
    pub const FILE_NAME: &str = "catalogue.json";

    pub fn parse(text: &str) -> Result<Catalogue, String> {
        let catalogue: Catalogue = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("{} is not valid: {error}.", Self::FILE_NAME))?;
        if catalogue.version > FORMAT_VERSION {
            return Err(format!(
                "This {} needs a newer Diverge: its `version` is {}, and the latest supported \
                 version is {FORMAT_VERSION}.",
                Self::FILE_NAME,
                catalogue.version
            ));
        }
        catalogue.check_references()?;
        Ok(catalogue)
    }

    fn check_references(&self) -> Result<(), String> {
        let create_error = |entry: &str, key: &str| {
            Err(format!("{} has no {entry}. Add one to `{key}`.", Self::FILE_NAME))
        };
        let small_variants = self.scenarios.iter().map(|scenario| &scenario.small_variant);
        let bounds_scenarios = self.designs.iter().map(|design| &design.bounds_scenario);
        let mut configs = small_variants.chain(bounds_scenarios).flatten();
        if let Some(config) = configs.find(|config| self.find_scenario(config).is_none()) {
            return create_error(&format!("scenario {config}"), "scenarios");
        }
        let mut design_ids = self.scenarios.iter().flat_map(|scenario| &scenario.fix_design);
        if let Some(id) = design_ids.find(|id| self.find_design(id).is_none()) {
            return create_error(&format!("design {id}"), "designs");
        }
        if self.scenarios.is_empty() { create_error("scenarios", "scenarios") } else { Ok(()) }
    }

    /// Returns the first definition name or constant name in this catalogue that does not occur as
    /// an identifier in the spec or the modules of `model_files`.
    pub fn find_undeclared_name(&self, model_files: &ModelFiles) -> Option<&String> {
        let modules = model_files.modules.iter().chain([&model_files.spec]);
        let is_delimiter = |character: char| !character.is_alphanumeric() && character != '_';
        let identifiers: IndexSet<&str> =
            modules.flat_map(|module| module.text.split(is_delimiter)).collect();
        let design_constants = self
            .designs
            .iter()
            .flat_map(|design| design.constants.keys().chain(design.reduced_bounds.keys()));
        let definitions = (self.invariants.keys().chain(self.properties.keys()))
            .chain(self.scenarios.iter().flat_map(|scenario| &scenario.required_definitions));
        let mut names = definitions.chain(self.constants.keys()).chain(design_constants);
        names.find(|name| name.split('!').any(|part| !identifiers.contains(part)))
    }

    pub fn find_scenario(&self, config: &str) -> Option<&Scenario> {
        self.scenarios.iter().find(|scenario| scenario.config == config)
    }

    /// Returns the description of the invariant or property `name` under `design`. The title
    /// defaults to `name`.
    pub fn describe_invariant(&self, name: &str, design: Option<&Design>) -> Invariant {
        let create_default = || Invariant { title: name.to_owned(), ..Invariant::default() };
        let entry = self.invariants.get(name).or(self.properties.get(name));
        let mut invariant = entry.cloned().unwrap_or_else(create_default);
        if design.is_some_and(|design| {
            design.expected_violations.iter().any(|expected_name| expected_name == name)
        }) {
            invariant.violation = ViolationKind::Expected;
        }
        invariant
    }

    pub fn find_design(&self, id: &str) -> Option<&Design> {
        self.designs.iter().find(|design| design.id == id)
    }

    /// Returns the names of the files that `scenario` requires, in the order that
    /// [`Self::assemble_model_files`] expects.
    pub fn list_file_names(&self, scenario: &Scenario) -> Vec<String> {
        let required_names = [self.spec.clone(), format!("{}.cfg", scenario.config)];
        required_names
            .into_iter()
            .chain(self.view.clone())
            .chain(self.modules.iter().cloned())
            .collect()
    }

    /// Creates the `ModelFiles` from `files`, which must be in the order of
    /// [`Self::list_file_names`]. Returns `None` if the spec or the config is missing.
    pub fn assemble_model_files(&self, files: Vec<SourceFile>) -> Option<ModelFiles> {
        let mut files = files.into_iter();
        let (spec, config) = (files.next()?, files.next()?);
        Some(ModelFiles {
            view: self.view.as_ref().and_then(|_| files.next()),
            modules: files.collect(),
            invariants: self.invariants.keys().cloned().collect(),
            ..ModelFiles::new(spec, config)
        })
    }
}

impl ExpectedResult {
    pub fn has_counterexample(&self) -> bool {
        matches!(self, ExpectedResult::Violated { .. } | ExpectedResult::Deadlock { .. })
    }

    /// Returns the number of reachable states for [`Self::Holds`], and `None` for other variants.
    pub fn distinct_state_count(&self) -> Option<u64> {
        if let ExpectedResult::Holds { distinct_count, .. } = self {
            Some(*distinct_count)
        } else {
            None
        }
    }
}

impl Design {
    /// Returns whether `config` assigns each constant in `self.constants` the same value.
    pub fn matches_config(&self, config: &ConfigEntries) -> bool {
        let is_assigned = |(name, value)| config.constants.get(name) == Some(&format!("= {value}"));
        self.constants.iter().all(is_assigned)
    }
}

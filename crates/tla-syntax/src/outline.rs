//! Lists the names that a module declares and the names that a config references.

use serde::{Deserialize, Serialize};

use crate::config::parse_config;
use crate::source::{Diagnostic, SourceFile};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModuleOutline {
    pub variables: Vec<String>,
    /// `constants` and `definitions` exclude operators with parameters.
    pub constants: Vec<String>,
    pub definitions: Vec<String>,
    /// Every name that a config or a view can refer to.
    pub scope_names: Vec<String>,
    /// The paths of the modules that this module extends or instantiates, transitively.
    pub dependencies: Vec<String>,
    /// The first required module that is not among the project's files.
    pub missing_module: Option<String>,
    pub error: Option<Diagnostic>,
}

/// The names that a config requires its spec to declare or define.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigOutline {
    /// The constants and definitions that the config assigns or overrides.
    pub assigned_names: Vec<String>,
    /// The definitions referenced outside the `CONSTANT` sections, excluding qualified names such
    /// as `Instance!Name`.
    pub referenced_names: Vec<String>,
}

impl ConfigOutline {
    /// Returns the outline of the config `file`, or `None` if `file` does not parse.
    pub fn parse(file: &SourceFile) -> Option<ConfigOutline> {
        let config = parse_config(0, &file.text).ok()?;
        let single_names =
            [config.specification, config.init, config.next, config.symmetry, config.view];
        let name_lists =
            [config.invariants, config.properties, config.constraints, config.action_constraints];
        let names = single_names.into_iter().flatten().chain(name_lists.into_iter().flatten());
        Some(ConfigOutline {
            assigned_names: config
                .constants
                .into_iter()
                .map(|constant| constant.name.text)
                .collect(),
            referenced_names: names
                .map(|name| name.text)
                .filter(|name| !name.contains('!'))
                .collect(),
        })
    }
}

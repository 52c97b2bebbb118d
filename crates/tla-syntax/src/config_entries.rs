//! Reads and edits the entries of a config that the config form shows.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::ast::Name;
use crate::config::{Config, parse_config};
use crate::error::Result;
use crate::lexer::{TokenKind, tokenize};
use crate::source::{Diagnostic, SourceFile, SourceMap};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfigEntries {
    /// Maps each constant name to its assignment text, `= value` or `<- Definition`.
    pub constants: IndexMap<String, String>,
    pub invariants: Vec<String>,
    pub properties: Vec<String>,
    pub checks_deadlock: bool,
}

impl ConfigEntries {
    pub fn parse(config: &SourceFile) -> Result<ConfigEntries, Diagnostic> {
        let Config { constants, invariants, properties, check_deadlock, .. } =
            parse_config_file(config)?;
        Ok(ConfigEntries {
            constants: constants
                .into_iter()
                .map(|constant| (constant.name.text, constant.assignment.to_string()))
                .collect(),
            invariants: invariants.into_iter().map(|name| name.text).collect(),
            properties: properties.into_iter().map(|name| name.text).collect(),
            checks_deadlock: check_deadlock.unwrap_or(true),
        })
    }

    pub fn list_model_values(&self) -> Vec<String> {
        let values = self.constants.values().filter(|assignment| assignment.starts_with('='));
        let tokens = values.flat_map(|assignment| tokenize(0, assignment, 0).unwrap_or_default());
        let names = tokens.filter(|token| {
            token.kind == TokenKind::Name && !matches!(token.text, "TRUE" | "FALSE")
        });
        let mut names: Vec<String> = names.map(|token| token.text.to_owned()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Methods that edit a config and preserve all comments and unrelated entries.
impl SourceFile {
    /// Returns a copy of the config with the assignment of each constant in `values` replaced or
    /// appended. Values use config syntax. A value that starts with `<-` names a definition.
    pub fn with_constants(
        &self,
        values: &IndexMap<String, String>,
    ) -> Result<SourceFile, Diagnostic> {
        let format_assignment = |value: &str| {
            if value.starts_with("<-") { value.to_owned() } else { format!("= {value}") }
        };
        let (mut text, mut remaining_values) = (self.text.clone(), values.clone());
        for constant in parse_config_file(self)?.constants.iter().rev() {
            if let Some(value) = remaining_values.shift_remove(&constant.name.text) {
                text.replace_range(
                    constant.span.start as usize..constant.span.end as usize,
                    &format_assignment(&value),
                );
            }
        }
        text.extend(
            remaining_values
                .iter()
                .map(|(name, value)| format!("\nCONSTANT {name} {}\n", format_assignment(value))),
        );
        Ok(SourceFile { text, name: self.name.clone() })
    }

    pub fn with_invariants(&self, names: &[String]) -> Result<SourceFile, Diagnostic> {
        Ok(self.with_section("INVARIANTS", &parse_config_file(self)?.invariants, names))
    }

    pub fn with_properties(&self, names: &[String]) -> Result<SourceFile, Diagnostic> {
        Ok(self.with_section("PROPERTIES", &parse_config_file(self)?.properties, names))
    }

    /// Replaces `old_names`, which are the entries of the section `keyword`, with `names`.
    fn with_section(&self, keyword: &str, old_names: &[Name], names: &[String]) -> SourceFile {
        let mut text = self.text.clone();
        let name_lines: String = names.iter().map(|name| format!("\n    {name}")).collect();
        for (index, name) in old_names.iter().enumerate().rev() {
            let start = text[..name.span.start as usize].trim_end().len();
            text.replace_range(
                start..name.span.end as usize,
                if index == 0 { &name_lines } else { "" },
            );
        }
        if old_names.is_empty() && !names.is_empty() {
            match text.trim_end().ends_with(&format!("\n{keyword}")) {
                true => text = format!("{}{name_lines}\n", text.trim_end()),
                false => text += &format!("\n{keyword}{name_lines}\n"),
            }
        }
        SourceFile { text, name: self.name.clone() }
    }
}

fn parse_config_file(config: &SourceFile) -> Result<Config, Diagnostic> {
    let mut source_map = SourceMap::default();
    let parse_result: Result<Config> =
        source_map.add_file(config).and_then(|file_id| parse_config(file_id, &config.text));
    parse_result.map_err(|error| source_map.create_diagnostic(&error))
}

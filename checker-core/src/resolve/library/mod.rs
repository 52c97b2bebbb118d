//! TLA+ reimplementations of modules from TLC, TLAPS and the Community Modules.
//!
//! A file of the same name in the spec's directory replaces a module. Versions of these modules
//! differ in their exports, so the exported names are *weak symbols*: a spec's definition of the
//! same name takes precedence.
//!
//! A config can replace any operator, which affects the operator's callers. So each definition in a
//! module `M` calls the same operators, through the same kind of import, as the upstream
//! definition. The operators that TLC implements in Java are in `M_Overrides`, which calls only
//! LOCAL definitions, because a config cannot replace a LOCAL definition.

use std::mem::{replace, take};

use tla_syntax::error::Result;
use tla_syntax::parser::{find_module, parse_module};
use tla_syntax::source::SourceFile;

use super::{Resolver, SymbolTable};

const LIBRARY_SOURCES: &[&str] = &[
    include_str!("Bags.tla"),
    include_str!("Bitwise.tla"),
    include_str!("DyadicRationals.tla"),
    include_str!("FiniteSetsExt.tla"),
    include_str!("Functions.tla"),
    include_str!("Graphs.tla"),
    include_str!("Proofs.tla"),
    include_str!("SequencesExt.tla"),
    include_str!("UndirectedGraphs.tla"),
];

/// The space-separated names of modules that are built into other tools but not into Diverge.
pub const UNSUPPORTED_MODULES: &str =
    "Apalache CSV IOUtils Json Randomization Reals RealTime SVG TLCExt Toolbox";

/// The prefix of a weak symbol's key in a symbol table. No identifier starts with this character.
const WEAK_KEY_PREFIX: char = ' ';

pub fn create_weak_key(name: &str) -> String {
    format!("{WEAK_KEY_PREFIX}{}", name.trim_start_matches(WEAK_KEY_PREFIX))
}

pub fn is_weak_key(key: &str) -> bool {
    key.starts_with(WEAK_KEY_PREFIX)
}

impl Resolver<'_> {
    /// Resolves the library module `name` and returns its exports, or `None` if there is no such
    /// module.
    pub(super) fn resolve_library_module(&mut self, name: &str) -> Result<Option<SymbolTable>> {
        if let Some(symbols) = self.library_modules.get(name) {
            return Ok(Some(symbols.clone()));
        }
        let module_source =
            LIBRARY_SOURCES.iter().find_map(|text| Some((text, find_module(text, name)?)));
        let Some((text, header_offset)) = module_source else { return Ok(None) };
        let file =
            SourceFile { name: format!("{name}.tla"), text: text[header_offset..].to_owned() };
        let module = parse_module(self.sources.add_file(&file)?, &file.text)?;
        // A library module has no constants or variables, so all instances share one copy.
        let outer_state = (take(&mut self.scope), replace(&mut self.is_in_library, true));
        let symbols = self
            .resolve_module(&module, self.language_symbols.clone(), &SymbolTable::default())?
            .into_exported();
        (self.scope, self.is_in_library) = outer_state;
        let symbols = SymbolTable(
            symbols.0.into_iter().map(|(name, entry)| (create_weak_key(&name), entry)).collect(),
        );
        self.library_modules.insert(name.to_owned(), symbols.clone());
        Ok(Some(symbols))
    }
}

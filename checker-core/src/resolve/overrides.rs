//! Binds overridden operators to built-ins. TLC ignores the TLA+ definition of an operator that has
//! a Java implementation, even if a file in the spec's directory supplies the module.

use tla_syntax::ast::Name;
use tla_syntax::error::Result;

use super::program::{DefinitionBody, DefinitionId, Recursion};
use super::standard::{Builtin, NATIVE_MODULE};
use super::{Resolver, Symbol, SymbolTable};

/// The library module `M_Overrides` exports the overridden operators of module `M`.
pub const OVERRIDES_MODULE_SUFFIX: &str = "_Overrides";

/// Overridden operators that have no built-in implementation, by module. The TLA+ definitions are
/// placeholders, so evaluating such an operator raises an `Unsupported` error.
const UNSUPPORTED_OVERRIDES: &[(&str, &str)] = &[
    ("CBOR", "ToCBOR FromCBOR CBORSerialize CBORDeserialize"),
    ("CSV", "CSVWrite CSVWriteRecord CSVRead CSVRecords"),
    ("GraphViz", "DotDiGraph"),
    (
        "IOUtils",
        "IOSerialize IODeserialize Serialize Deserialize atoi IOEnv IOExec IOEnvExec \
        IOExecTemplate IOEnvExecTemplate",
    ),
    (
        "Json",
        "ToJson ToJsonArray ToJsonObject JsonSerialize JsonDeserialize ndJsonSerialize \
        ndJsonDeserialize",
    ),
    ("Randomization", "RandomSubset RandomSetOfSubsets RandomSubsetSet"),
    ("Statistics", "ChiSquare"),
    ("SVG", "SVGElemToString NodeOfRingNetwork NodesOfDirectedMultiGraph PointOnLine"),
    (
        "TLCExt",
        "AssertError PickSuccessor ToTrace CounterExample Trace TLCDefer TLCModelValue TLCFP \
        TLCEvalDefinition TLCGetOrDefault",
    ),
    ("VectorClocks", "CausalOrder"),
];

impl Resolver<'_> {
    /// Returns the built-in definitions that override the TLA+ definitions in the file of `module`.
    pub(super) fn get_overrides(&mut self, module: &str) -> Result<SymbolTable> {
        match self.standard_modules.get(module) {
            Some(symbols) if module != NATIVE_MODULE => Ok(symbols.clone()),
            _ => Ok(self
                .resolve_library_module(&format!("{module}{OVERRIDES_MODULE_SUFFIX}"))?
                .unwrap_or_default()),
        }
    }

    /// Rebinds the newly defined operator `name` to the matching entry of `overrides`, or to
    /// `Builtin::Unsupported` if `name` is in `UNSUPPORTED_OVERRIDES`.
    pub(super) fn apply_override(&mut self, name: &Name, overrides: &SymbolTable) {
        let Some(id) = self.symbols.find_definition(&name.text) else { return };
        let iter_arities = |id: DefinitionId| self.program.definitions[id.0].iter_arities();
        let has_same_arities = |builtin: &DefinitionId| iter_arities(*builtin).eq(iter_arities(id));
        let body =
            if let Some(builtin) = overrides.find_definition(&name.text).filter(has_same_arities) {
                self.symbols.0[&name.text].0 = Symbol::Definition(builtin);
                DefinitionBody::Replaced(builtin)
            } else if let Some(operator) = self.find_unsupported_override(id) {
                DefinitionBody::Builtin(Builtin::Unsupported(operator))
            } else {
                return;
            };
        let definition = &mut self.program.definitions[id.0];
        (definition.body, definition.recursion) = (body, Recursion::None);
    }

    fn find_unsupported_override(&self, id: DefinitionId) -> Option<&'static str> {
        let definition = &self.program.definitions[id.0];
        let is_in_let = self.program.is_let_definition(definition);
        let (_, operators) =
            UNSUPPORTED_OVERRIDES.iter().find(|(module, _)| *module == definition.module)?;
        operators.split(' ').find(|operator| !is_in_let && *operator == definition.name)
    }
}

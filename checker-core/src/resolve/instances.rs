//! Resolves INSTANCE statements. An instantiated module is resolved again, with each constant and
//! variable defined as the substituted expression.

use std::mem::replace;

use rustc_hash::FxHashMap;
use tla_syntax::ast::{BuiltinSyntax, Expr, ExprKind, Instance, Name, Signature};
use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use super::levels::Level;
use super::program::{DefinitionBody, DefinitionId, Term, TermKind};
use super::static_checks::check_distinct_substitutions;
use super::{Resolver, Symbol, SymbolTable};

/// The resolver's state for the root spec or for one INSTANCE.
#[derive(Default)]
pub struct Instantiation {
    /// The substitutions of the INSTANCE. `None` in the root spec, whose constants and variables
    /// are not substituted.
    substitutes: Option<SubstitutionContext>,
    /// The exports of each module that has been resolved in this instantiation.
    pub extended_modules: FxHashMap<String, SymbolTable>,
    /// The indices of the root spec's variables that are substituted for the module's variables.
    substituted_variables: Vec<usize>,
    /// True if a variable is substituted by an expression, or two variables by the same variable.
    maps_variables: bool,
}

impl Instantiation {
    /// Returns the tuple of the module's variables at `span`, or `None` unless `maps_variables` is
    /// true. The tuple is an extra operand of `ENABLED`, `WF` and `SF`, which quantify over those
    /// variables' primed values.
    pub fn create_variable_tuple(&self, span: Span) -> Option<Term> {
        let ids = &self.substitutes.as_ref().filter(|_| self.maps_variables)?.variable_definitions;
        let calls = ids.iter().map(|id| Term { span, kind: TermKind::Call(*id, Vec::new()) });
        Some(Term { span, kind: TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, calls.collect()) })
    }

    /// Records the substitution of one variable. `root_variable` is the index of the substituted
    /// root variable, or `None` if the substitute is not a variable.
    pub fn record_variable(&mut self, root_variable: Option<usize>) {
        self.maps_variables |=
            root_variable.is_none_or(|variable| self.substituted_variables.contains(&variable));
        self.substituted_variables.extend(root_variable);
    }
}

struct SubstitutionContext {
    /// The span of the module name in the INSTANCE statement.
    span: Span,
    /// The symbols in scope at the INSTANCE statement.
    symbols: SymbolTable,
    /// The entries of the WITH clause that no declaration has matched yet.
    pending_substitutions: Vec<(Name, Expr)>,
    /// One definition for each substituted constant or variable.
    definitions: Vec<DefinitionId>,
    /// The subset of `definitions` that replaces variables.
    variable_definitions: Vec<DefinitionId>,
}

impl Resolver<'_> {
    /// Resolves `instance` and returns its exports. `is_named` is true for `Name == INSTANCE M`.
    pub(super) fn instantiate_module(
        &mut self,
        instance: &Instance,
        is_named: bool,
    ) -> Result<SymbolTable> {
        check_distinct_substitutions(instance)?;
        let substitutes = Some(SubstitutionContext {
            span: instance.module.span,
            symbols: self.symbols.clone(),
            pending_substitutions: instance.substitutions.clone(),
            definitions: Vec::new(),
            variable_definitions: Vec::new(),
        });
        let instantiation = Instantiation { substitutes, ..Default::default() };
        let outer_instantiation = replace(&mut self.instantiation, instantiation);
        let mut symbols = self.resolve_exports(&instance.module)?;
        if let Some(substitutes) = replace(&mut self.instantiation, outer_instantiation).substitutes
        {
            if let Some((name, _)) = substitutes.pending_substitutions.first() {
                let module = &instance.module.text;
                let message = format!(
                    "{module} has no constant or variable `{}`. Remove it from the WITH clause.",
                    name.text
                );
                return Err(Error::module_error(name.span, message));
            }
            if !substitutes.variable_definitions.is_empty() {
                for &id in &substitutes.definitions {
                    let is_variable = substitutes.variable_definitions.contains(&id);
                    let limit = if is_variable { Level::State } else { Level::Constant };
                    self.substitution_limits.push((id, limit));
                }
            }
            let is_substitute = |symbol: &Symbol| matches!(symbol, Symbol::Definition(id) if substitutes.definitions.contains(id));
            symbols.0.retain(|_, (symbol, _)| !is_substitute(symbol));
            if is_named || !substitutes.definitions.is_empty() {
                self.alias_definitions(&mut symbols, instance.module.span, false);
            }
        }
        Ok(symbols)
    }

    /// Rebinds each definition in `symbols` to a new alias, because a config replaces an instance's
    /// definition independently of the module's definition, as in TLC.
    pub(super) fn alias_definitions(
        &mut self,
        symbols: &mut SymbolTable,
        instance_span: Span,
        includes_builtins: bool,
    ) {
        for (symbol, _) in symbols.0.values_mut() {
            let Symbol::Definition(id) = symbol else { continue };
            let definition = self.program.get_definition(*id);
            if matches!(
                (&definition.body, includes_builtins),
                (DefinitionBody::Term(_), _) | (DefinitionBody::Builtin(_), true)
            ) {
                let name = Name { text: definition.name.clone(), span: definition.span };
                let body = DefinitionBody::Replaced(self.program.resolve_replacement(*id));
                *id = self.add_definition(&name, definition.parameters.clone(), body);
                self.alias_instance_spans.insert(*id, instance_span);
            }
        }
    }

    pub(super) fn is_in_root_spec(&self) -> bool {
        self.instantiation.substitutes.is_none()
    }

    /// Defines the constant or variable `signature` as the expression that the current INSTANCE
    /// substitutes, and returns the definition's ID. Returns `None` in the root spec.
    pub(super) fn resolve_substitute(
        &mut self,
        signature: &Signature,
        is_variable: bool,
    ) -> Result<Option<DefinitionId>> {
        let Some(substitutes) = &mut self.instantiation.substitutes else { return Ok(None) };
        let Signature { name, arity } = signature;
        let explicit_index = substitutes
            .pending_substitutions
            .iter()
            .position(|(substituted_name, _)| substituted_name.text == name.text);
        let expression = match explicit_index {
            Some(index) => substitutes.pending_substitutions.remove(index).1,
            None if substitutes.symbols.get(&name.text).is_some() => {
                Expr { span: name.span, kind: ExprKind::Path(vec![(name.clone(), Vec::new())]) }
            }
            None => {
                let module = self.module_stack.last().map_or("", String::as_str);
                let message = format!(
                    "{module} needs `{0}`, which is not defined at this INSTANCE. Declare `{0}`, \
                    or add `WITH {0} <- expression`.",
                    name.text
                );
                let is_same_file = substitutes.span.file == name.span.file;
                return Err(Error::module_error(
                    if is_same_file { name.span } else { substitutes.span },
                    message,
                ));
            }
        };
        let module_symbols = replace(&mut self.symbols, substitutes.symbols.clone());
        let term = self.resolve_argument(&expression, *arity)?;
        self.symbols = module_symbols;
        let id = match term {
            Term { kind: TermKind::Lambda(parameters, body), .. } => {
                self.add_definition(name, parameters, DefinitionBody::Term(*body))
            }
            term => self.add_definition(name, Vec::new(), DefinitionBody::Term(term)),
        };
        if let Some(substitutes) = &mut self.instantiation.substitutes {
            substitutes.definitions.push(id);
            substitutes.variable_definitions.extend(is_variable.then_some(id));
        }
        Ok(Some(id))
    }
}

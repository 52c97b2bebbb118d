//! Name resolution: loads modules, binds names and applies the config, producing one [`Program`].
//!
//! Each INSTANCE is expanded into its own copy of the module's definitions, so a [`Program`] has no
//! modules or substitutions. Every [`LocalId`] is unique in the program, so no later phase can
//! capture a name.

mod configure;
mod instances;
mod labels;
pub mod levels;
mod library;
mod module_items;
mod modules;
mod overrides;
pub mod program;
mod selectors;
pub mod standard;
mod static_checks;
mod terms;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use tla_syntax::ast::{Module, Name};
use tla_syntax::error::{Error, Result};
use tla_syntax::source::{SourceFile, SourceMap};
use tla_syntax::span::Span;

use self::instances::Instantiation;
use self::labels::LabelScope;
use self::levels::Level;
use self::library::create_weak_key;
use self::program::{
    Definition, DefinitionBody, DefinitionId, FormalParameter, LocalId, Program, Recursion, Scope,
    ScopeId,
};

/// A callback that takes a module name and returns the module's source file, or an error message if
/// the file cannot be read.
pub type ReadModule<'a> = &'a mut dyn FnMut(&str) -> Result<SourceFile, String>;

/// The entity that a name is bound to.
#[derive(Clone)]
enum Symbol {
    Definition(DefinitionId),
    Local(FormalParameter),
    Instance(Option<ScopeId>, Rc<SymbolTable>),
    /// A submodule, and the symbols in scope at its declaration.
    Module(Rc<Module>, Rc<SymbolTable>),
}

/// The symbols in scope by name, innermost last. The `bool` is true if the module exports the
/// symbol.
#[derive(Clone, Default)]
pub struct SymbolTable(IndexMap<String, (Symbol, bool)>);

impl SymbolTable {
    fn get(&self, name: &str) -> Option<&Symbol> {
        let entry = self.0.get(name).or_else(|| self.0.get(&create_weak_key(name)));
        entry.map(|(symbol, _)| symbol)
    }

    fn into_exported(mut self) -> SymbolTable {
        self.0.retain(|_, (_, is_exported)| *is_exported);
        self
    }

    /// Returns the definition bound to `name`, which may have the form `Instance!Name`.
    pub fn find_definition(&self, name: &str) -> Option<DefinitionId> {
        let (first_segment, remaining_path) = name.split_once('!').unwrap_or((name, ""));
        match self.get(first_segment)? {
            Symbol::Definition(id) if remaining_path.is_empty() => Some(*id),
            Symbol::Instance(None, symbols) => symbols.find_definition(remaining_path),
            _ => None,
        }
    }
}

/// Builds a [`Program`] from a root module and all transitively imported modules.
pub struct Resolver<'a> {
    sources: &'a mut SourceMap,
    read_module: ReadModule<'a>,
    pub program: Program,
    /// The identifiers and strings of the modules in source order, which determines the sort order
    /// of strings and model values.
    pub interned_names: Vec<String>,
    parsed_modules: FxHashMap<String, Rc<Module>>,
    language_symbols: SymbolTable,
    standard_modules: FxHashMap<&'static str, SymbolTable>,
    library_modules: FxHashMap<String, SymbolTable>,
    is_in_library: bool,
    /// Maps each alias that an INSTANCE created to the span of that INSTANCE's module name.
    alias_instance_spans: FxHashMap<DefinitionId, Span>,
    /// The file ID and the text of the root module's file.
    root_file: (u32, Rc<str>),
    /// The span of the first PlusCal algorithm that has no TLA+ translation.
    pub untranslated_algorithm: Option<Span>,
    /// Maps the name of the root module, and of each module that the user's modules reference, to
    /// `true` for a built-in module and `false` for a module loaded from a file.
    pub used_modules: IndexMap<String, bool>,
    /// The definitions that an INSTANCE substitutes, with the maximum level of each.
    substitution_limits: Vec<(DefinitionId, Level)>,
    label_scope: Option<LabelScope>,
    /// Maps each definition of the form `f[x \in S] == e` to the number of bounds in the
    /// definition.
    function_arities: FxHashMap<DefinitionId, usize>,
    /// The modules being resolved, outermost first.
    module_stack: Vec<String>,
    /// The function definitions being resolved, which may be self-referential.
    function_stack: Vec<DefinitionId>,
    symbols: SymbolTable,
    scope: Option<ScopeId>,
    instantiation: Instantiation,
    local_count: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a mut SourceMap, read_module: ReadModule<'a>) -> Self {
        let mut resolver = Self {
            sources,
            read_module,
            program: Program::default(),
            interned_names: Vec::new(),
            parsed_modules: FxHashMap::default(),
            language_symbols: SymbolTable::default(),
            standard_modules: FxHashMap::default(),
            library_modules: FxHashMap::default(),
            is_in_library: false,
            alias_instance_spans: FxHashMap::default(),
            root_file: Default::default(),
            untranslated_algorithm: None,
            used_modules: IndexMap::new(),
            substitution_limits: Vec::new(),
            label_scope: None,
            function_arities: FxHashMap::default(),
            module_stack: Vec::new(),
            function_stack: Vec::new(),
            symbols: SymbolTable::default(),
            scope: None,
            instantiation: Instantiation::default(),
            local_count: 0,
        };
        resolver.add_standard_modules();
        resolver
    }

    fn add_definition(
        &mut self,
        name: &Name,
        parameters: Vec<FormalParameter>,
        body: DefinitionBody,
    ) -> DefinitionId {
        let id = DefinitionId(self.program.definitions.len());
        self.program.definitions.push(Definition {
            name: name.text.clone(),
            span: name.span,
            module: self.module_stack.last().cloned().unwrap_or_default(),
            instance_path: Vec::new(),
            parameter_names: Vec::new(),
            scope: self.scope,
            parameters,
            body,
            recursion: Recursion::None,
        });
        if let Some(scope) = self.scope {
            self.program.scopes[scope.0].definitions.push(id);
        }
        id
    }

    fn allocate_parameter(&mut self, arity: usize) -> FormalParameter {
        self.local_count += 1;
        FormalParameter { local: LocalId(self.local_count), arity }
    }

    fn allocate_parameters(&mut self, count: usize) -> Vec<FormalParameter> {
        (0..count).map(|_| self.allocate_parameter(0)).collect()
    }

    fn bind_symbol(&mut self, name: &Name, symbol: Symbol, is_exported: bool) -> Result<()> {
        if let Some((existing_symbol, _)) = self.symbols.0.get(&name.text) {
            let origin = match existing_symbol {
                Symbol::Definition(id) => self.describe_origin(*id),
                _ => String::new(),
            };
            let is_variable = |id: &DefinitionId| self.program.find_aliased_variable(*id).is_some();
            let hint = match existing_symbol {
                Symbol::Definition(id)
                    if is_variable(id) && !matches!(symbol, Symbol::Local(_)) =>
                {
                    "Write `=` to compare its value, or choose another name."
                }
                _ => "Choose another name.",
            };
            let message = format!("`{}` is already defined{origin}. {hint}", name.text);
            return Err(Error::module_error(name.span, message));
        }
        self.symbols.0.insert(name.text.clone(), (symbol, is_exported));
        Ok(())
    }

    fn describe_origin(&self, id: DefinitionId) -> String {
        let definition = &self.program.definitions[id.0];
        match (definition.span == Span::default(), definition.module.as_str()) {
            (false, _) => format!(" at {}", self.sources.format_range(definition.span)),
            (true, "") => " by TLA+".to_owned(),
            (true, _) => format!(" in module {}", self.program.get_definition(id).module),
        }
    }

    fn bind_parameter(&mut self, name: &Name, arity: usize) -> Result<FormalParameter> {
        let parameter = self.allocate_parameter(arity);
        self.bind_symbol(name, Symbol::Local(parameter), false)?;
        Ok(parameter)
    }

    /// Calls `resolve_body`, then removes the symbols that `resolve_body` bound and restores
    /// `self.scope`.
    fn with_nested_scope<T>(
        &mut self,
        resolve_body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (outer_symbol_count, outer_scope) = (self.symbols.0.len(), self.scope);
        let result = resolve_body(self);
        self.symbols.0.truncate(outer_symbol_count);
        self.scope = outer_scope;
        result
    }

    fn enter_scope(&mut self, parameters: Vec<FormalParameter>) -> ScopeId {
        let id = ScopeId(self.program.scopes.len());
        self.program.scopes.push(Scope { parameters, definitions: Vec::new() });
        self.scope = Some(id);
        id
    }
}

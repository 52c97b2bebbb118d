//! Loads modules, and imports their exported symbols. A module that is extended twice within one
//! instantiation is resolved once.

use std::mem::replace;
use std::rc::Rc;

use tla_syntax::ast::{Instance, Module, ModuleItem, Name};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::parser::{find_module, parse_expression, parse_module_from};
use tla_syntax::pluscal::find_algorithm;
use tla_syntax::source::SourceFile;
use tla_syntax::span::Span;

use super::levels::check_program_levels;
use super::library::{UNSUPPORTED_MODULES, is_weak_key};
use super::overrides::OVERRIDES_MODULE_SUFFIX;
use super::program::{Definition, DefinitionBody, Term};
use super::standard::{BuiltinEntry, LANGUAGE_OPERATORS, NATIVE_MODULE, STANDARD_MODULES};
use super::{Resolver, Symbol, SymbolTable};

impl Resolver<'_> {
    pub(super) fn add_standard_modules(&mut self) {
        self.language_symbols =
            self.add_builtins(SymbolTable::default(), LANGUAGE_OPERATORS, false);
        for &(name, base_module, entries) in STANDARD_MODULES {
            self.module_stack.push(name.to_owned());
            let base_symbols = base_module
                .map(|base_name| self.standard_modules[base_name].clone())
                .unwrap_or_default();
            let symbols = self.add_builtins(base_symbols, entries, true);
            self.standard_modules.insert(name, symbols);
            self.module_stack.pop();
        }
    }

    fn add_builtins(
        &mut self,
        mut symbols: SymbolTable,
        entries: &[BuiltinEntry],
        is_exported: bool,
    ) -> SymbolTable {
        for &(text, arities, builtin) in entries {
            let name = Name { text: text.to_owned(), span: Span::default() };
            let parameters = arities.iter().map(|&arity| self.allocate_parameter(arity)).collect();
            let id = self.add_definition(&name, parameters, DefinitionBody::Builtin(builtin));
            symbols.0.insert(name.text, (Symbol::Definition(id), is_exported));
        }
        symbols
    }

    /// Resolves the root module in `file`, and returns the module's name and symbols. The symbols
    /// remain in scope for extra modules and expressions.
    pub fn resolve_root_module(&mut self, file: &SourceFile) -> Result<(String, SymbolTable)> {
        self.root_file = (self.sources.add_file(file)?, file.text.as_str().into());
        let module = self.parse_and_register_module(self.root_file.0, &file.text, 0)?;
        self.used_modules.insert(module.name.text.clone(), false);
        self.symbols =
            self.resolve_module(&module, self.language_symbols.clone(), &SymbolTable::default())?;
        check_program_levels(&self.program, &self.substitution_limits, self.sources)?;
        Ok((module.name.text.clone(), self.symbols.clone()))
    }

    /// Resolves the module in `file` as if the root module contained an INSTANCE of that module
    /// without a WITH clause, and returns the exported symbols.
    pub fn resolve_extra_module(&mut self, file: &SourceFile) -> Result<SymbolTable> {
        let file_id = self.sources.add_file(file)?;
        let module = self.parse_and_register_module(file_id, &file.text, 0)?.name.clone();
        self.instantiate_module(&Instance { module, substitutions: Vec::new() }, true)
    }

    /// Resolves `file`, which contains one expression, in the scope of the root module.
    pub fn resolve_expression(&mut self, file: &SourceFile) -> Result<Term> {
        let expression = parse_expression(self.sources.add_file(file)?, &file.text)?;
        self.resolve_term(&expression)
    }

    fn parse_and_register_module(
        &mut self,
        file_id: u32,
        text: &str,
        offset: usize,
    ) -> Result<Rc<Module>> {
        let module = Rc::new(parse_module_from(file_id, text, offset)?);
        self.interned_names.extend_from_slice(&module.interned_names);
        self.parsed_modules.insert(module.name.text.clone(), module.clone());
        self.untranslated_algorithm =
            self.untranslated_algorithm.or(find_untranslated_algorithm(&module, text));
        Ok(module)
    }

    /// Loads `module_name` from its own file, or else from the root module's file. The inner `Err`
    /// is the error message of the failed read.
    fn load_user_module(&mut self, module_name: &str) -> Result<Result<Rc<Module>, String>> {
        if let Some(module) = self.parsed_modules.get(module_name) {
            return Ok(Ok(module.clone()));
        }
        let (root_file_id, root_text) = self.root_file.clone();
        let file = match ((self.read_module)(module_name), find_module(&root_text, module_name)) {
            (Ok(file), _) => file,
            (Err(_), Some(header_offset)) => {
                return self
                    .parse_and_register_module(root_file_id, &root_text, header_offset)
                    .map(Ok);
            }
            (Err(read_error), None) => return Ok(Err(read_error)),
        };
        let file_id = self.sources.add_file(&file)?;
        let module = self.parse_and_register_module(file_id, &file.text, 0)?;
        if module.name.text != module_name {
            let message = format!(
                "The module in {} must be called {module_name}, not {}. Rename the module or the file.",
                file.name, module.name.text
            );
            return Err(Error::module_error(module.name.span, message));
        }
        Ok(Ok(module))
    }

    /// Resolves `module` with `visible_symbols` in scope. Returns all symbols of `module`,
    /// including LOCAL symbols.
    pub(super) fn resolve_module(
        &mut self,
        module: &Module,
        visible_symbols: SymbolTable,
        overrides: &SymbolTable,
    ) -> Result<SymbolTable> {
        self.module_stack.push(module.name.text.clone());
        let outer_symbols = replace(&mut self.symbols, visible_symbols);
        for name in &module.extends {
            let symbols = self.resolve_exports(name)?;
            self.import_symbols(symbols, name.span, true)?;
        }
        self.resolve_items(&module.items, overrides)?;
        self.module_stack.pop();
        Ok(replace(&mut self.symbols, outer_symbols))
    }

    /// Returns the symbols that the module `name` exports in the current instantiation.
    pub(super) fn resolve_exports(
        &mut self,
        Name { text: name, span }: &Name,
    ) -> Result<SymbolTable> {
        if self.is_in_library {
            return Ok(self.get_provided_module(name)?.unwrap_or_default());
        }
        if let Some(symbols) = self.instantiation.extended_modules.get(name) {
            return Ok(symbols.clone());
        }
        if self.module_stack.contains(name) {
            return Err(Error::module_error(
                *span,
                format!(
                    "Module {name} depends on itself: {} -> {name}. Remove one of these imports.",
                    self.module_stack.join(" -> ")
                ),
            ));
        }
        let (module, visible_symbols, overrides) =
            match self.symbols.get(&create_submodule_key(name)) {
                Some(Symbol::Module(module, visible_symbols)) => {
                    (module.clone(), SymbolTable::clone(visible_symbols), SymbolTable::default())
                }
                _ => match self.load_user_module(name)? {
                    Ok(module) => {
                        self.used_modules.insert(name.clone(), false);
                        (module, self.language_symbols.clone(), self.get_overrides(name)?)
                    }
                    Err(read_error) => {
                        let symbols =
                            self.get_provided_module(name)?.filter(|_| is_importable(name));
                        self.used_modules.insert(name.clone(), true);
                        return symbols.ok_or_else(|| {
                            create_missing_module_error(name, &read_error).with_span(*span)
                        });
                    }
                },
            };
        let symbols = self.resolve_module(&module, visible_symbols, &overrides)?.into_exported();
        self.instantiation.extended_modules.insert(name.clone(), symbols.clone());
        Ok(symbols)
    }

    pub(super) fn import_symbols(
        &mut self,
        symbols: SymbolTable,
        span: Span,
        is_exported: bool,
    ) -> Result<()> {
        for (key, (symbol, _)) in symbols.0 {
            match self.symbols.0.get_mut(&key) {
                Some((existing_symbol, was_exported))
                    if is_weak_key(&key)
                        || is_duplicate_import(
                            &self.program.definitions,
                            existing_symbol,
                            &symbol,
                        ) =>
                {
                    *was_exported |= is_exported;
                }
                _ => self.bind_symbol(&Name { text: key, span }, symbol, is_exported)?,
            }
        }
        Ok(())
    }

    /// Returns the exports of the standard or library module `name`, or `None` if no such module
    /// exists.
    fn get_provided_module(&mut self, name: &str) -> Result<Option<SymbolTable>> {
        match self.standard_modules.get(name) {
            Some(symbols) => Ok(Some(symbols.clone())),
            None => self.resolve_library_module(name),
        }
    }
}

/// Returns the symbol table key of submodule `name`. Modules have a separate namespace, so the key
/// is not a valid identifier.
pub fn create_submodule_key(name: &str) -> String {
    format!("MODULE {name}")
}

/// Returns whether a spec may import the standard or library module `name`.
fn is_importable(name: &str) -> bool {
    name != NATIVE_MODULE && !name.ends_with(OVERRIDES_MODULE_SUFFIX)
}

fn create_missing_module_error(module: &str, read_error: &str) -> Error {
    match UNSUPPORTED_MODULES.split(' ').any(|name| name == module) {
        true => Error::unsupported_error(&format!("specs that use {module}")),
        false => {
            Error::new(ErrorKind::Module, format!("Cannot read module {module}: {read_error}"))
        }
    }
}

/// Returns the span of the PlusCal algorithm marker in `text` if `module` does not define `Next`.
/// Every PlusCal translation defines `Next`.
fn find_untranslated_algorithm(module: &Module, text: &str) -> Option<Span> {
    let is_next = |item: &ModuleItem| matches!(item, ModuleItem::Definition { name, .. } if name.text == "Next");
    if module.items.iter().any(is_next) {
        return None;
    }
    let marker = find_algorithm(text)?.marker;
    Some(Span { start: marker.start as u32, end: marker.end as u32, ..module.name.span })
}

/// Returns true if `existing_symbol` and `imported_symbol` are the same entity imported twice, or
/// are defined operators with the same parameter count. In the second case `existing_symbol` takes
/// precedence, as in TLC.
fn is_duplicate_import(
    definitions: &[Definition],
    existing_symbol: &Symbol,
    imported_symbol: &Symbol,
) -> bool {
    match (existing_symbol, imported_symbol) {
        (Symbol::Definition(existing_id), Symbol::Definition(imported_id)) => {
            let (existing_definition, imported_definition) =
                (&definitions[existing_id.0], &definitions[imported_id.0]);
            let is_defined = |definition: &Definition| {
                !matches!(definition.body, DefinitionBody::Declared | DefinitionBody::Variable(_))
            };
            existing_definition.span == imported_definition.span
                || (is_defined(existing_definition)
                    && is_defined(imported_definition)
                    && existing_definition.parameters.len() == imported_definition.parameters.len())
        }
        (Symbol::Instance(_, existing_table), Symbol::Instance(_, imported_table)) => {
            Rc::ptr_eq(existing_table, imported_table)
        }
        (Symbol::Module(existing_module, _), Symbol::Module(imported_module, _)) => {
            Rc::ptr_eq(existing_module, imported_module)
        }
        _ => false,
    }
}

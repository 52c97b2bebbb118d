//! Resolves the declarations and definitions of a module or LET.

use std::rc::Rc;

use tla_syntax::ast::{Expr, ExprKind, Instance, ModuleItem, Name, Signature};
use tla_syntax::error::{Error, Result};

use super::modules::create_submodule_key;
use super::program::{DefinitionBody, DefinitionId, FormalParameter, Recursion};
use super::terms::format_argument_count;
use super::{Resolver, Symbol, SymbolTable};

impl Resolver<'_> {
    /// Resolves `items` in order. A definition whose name is in `overrides` is replaced by that
    /// override.
    pub(super) fn resolve_items(
        &mut self,
        items: &[ModuleItem],
        overrides: &SymbolTable,
    ) -> Result<()> {
        let mut forward_declarations = Vec::new();
        for item in items {
            self.resolve_item(item, &mut forward_declarations)?;
            if let ModuleItem::Definition { name, .. } = item {
                self.apply_override(name, overrides);
            }
        }
        let Some(definition) =
            forward_declarations.first().map(|id| &self.program.definitions[id.0])
        else {
            return Ok(());
        };
        let message = format!(
            "`{}` is RECURSIVE but never defined. Define it in the same module or LET.",
            definition.name
        );
        Err(Error::module_error(definition.span, message))
    }

    /// Resolves the declaration or definition `item`. `forward_declarations` holds the RECURSIVE
    /// operators that are not defined yet.
    fn resolve_item(
        &mut self,
        item: &ModuleItem,
        forward_declarations: &mut Vec<DefinitionId>,
    ) -> Result<()> {
        match item {
            ModuleItem::Constants(constants) => {
                constants.iter().try_for_each(|constant| self.resolve_declaration(constant, false))
            }
            ModuleItem::Variables(names) => names.iter().try_for_each(|name| {
                self.resolve_declaration(&Signature { name: name.clone(), arity: 0 }, true)
            }),
            ModuleItem::Recursive(signatures) => signatures.iter().try_for_each(|signature| {
                let parameters = self.allocate_parameters(signature.arity);
                let id = self.add_definition(&signature.name, parameters, DefinitionBody::Declared);
                self.program.definitions[id.0].recursion = Recursion::Operator;
                forward_declarations.push(id);
                self.bind_symbol(&signature.name, Symbol::Definition(id), true)
            }),
            ModuleItem::Assume(name, formula) => {
                let term = self.resolve_term(formula)?;
                // As in TLC, the assumptions of an instantiated module are not checked.
                if self.is_in_root_spec() {
                    self.program.assumptions.push(term);
                }
                name.iter().try_for_each(|name| {
                    self.resolve_definition(name, &[], formula, true, forward_declarations)
                })
            }
            ModuleItem::Module(module) => {
                let mut visible_symbols = self.symbols.clone();
                visible_symbols.0.values_mut().for_each(|(_, is_exported)| *is_exported = false);
                let name =
                    Name { text: create_submodule_key(&module.name.text), span: module.name.span };
                self.bind_symbol(
                    &name,
                    Symbol::Module(module.clone(), visible_symbols.into()),
                    true,
                )
            }
            ModuleItem::Definition { is_local, name, params: parameters, body } => {
                self.resolve_definition(name, parameters, body, !is_local, forward_declarations)
            }
            ModuleItem::Function { is_local, name, body } => {
                let id = self.add_definition(name, Vec::new(), DefinitionBody::Declared);
                self.bind_symbol(name, Symbol::Definition(id), !is_local)?;
                self.function_stack.push(id);
                self.program.definitions[id.0].body =
                    DefinitionBody::Term(self.resolve_definition_body(body)?);
                if let ExprKind::Binder(_, bounds, _) = &body.kind {
                    self.function_arities.insert(id, bounds.len());
                }
                self.function_stack.pop();
                Ok(())
            }
            ModuleItem::Instance { is_local, name: Some(name), params: parameters, instance } => {
                let first_definition_index = self.program.definitions.len();
                let symbol = self.resolve_named_instance(parameters, instance)?;
                for definition in &mut self.program.definitions[first_definition_index..] {
                    definition.instance_path.insert(0, name.text.clone());
                }
                self.bind_symbol(name, symbol, !is_local)
            }
            ModuleItem::Instance { is_local, name: None, instance, .. } => {
                let mut symbols = self.instantiate_module(instance, false)?;
                if *is_local {
                    self.alias_definitions(&mut symbols, instance.module.span, true);
                }
                self.import_symbols(symbols, instance.module.span, !is_local)
            }
        }
    }

    fn resolve_declaration(&mut self, signature: &Signature, is_variable: bool) -> Result<()> {
        let name = &signature.name;
        let id = if let Some(id) = self.resolve_substitute(signature, is_variable)? {
            if is_variable {
                self.instantiation.record_variable(self.program.find_aliased_variable(id));
            }
            id
        } else if is_variable {
            self.program.variables.push(name.text.clone());
            self.add_definition(
                name,
                Vec::new(),
                DefinitionBody::Variable(self.program.variables.len() - 1),
            )
        } else {
            let parameters = self.allocate_parameters(signature.arity);
            self.add_definition(name, parameters, DefinitionBody::Declared)
        };
        self.bind_symbol(name, Symbol::Definition(id), true)
    }

    fn resolve_definition(
        &mut self,
        name: &Name,
        parameters: &[Signature],
        body: &Expr,
        is_exported: bool,
        forward_declarations: &mut Vec<DefinitionId>,
    ) -> Result<()> {
        let parameter_names =
            parameters.iter().map(|parameter| parameter.name.text.clone()).collect();
        let (parameters, body) = self.with_nested_scope(|resolver| {
            Ok((resolver.bind_parameters(parameters)?, resolver.resolve_definition_body(body)?))
        })?;
        let definitions = &mut self.program.definitions;
        let Some(index) =
            forward_declarations.iter().position(|id| definitions[id.0].name == name.text)
        else {
            let id = self.add_definition(name, parameters, DefinitionBody::Term(body));
            self.program.definitions[id.0].parameter_names = parameter_names;
            return self.bind_symbol(name, Symbol::Definition(id), is_exported);
        };
        let definition = &mut definitions[forward_declarations.remove(index).0];
        if definition.parameters.len() != parameters.len()
            || parameters.iter().any(|parameter| parameter.arity > 0)
        {
            let message = format!(
                "The parameters of `{}` do not match the RECURSIVE declaration, which has {} and \
                no operator parameters.",
                name.text,
                format_argument_count(definition.parameters.len())
            );
            return Err(Error::module_error(name.span, message));
        }
        (definition.parameters, definition.parameter_names, definition.body) =
            (parameters, parameter_names, DefinitionBody::Term(body));
        self.symbols.0[&name.text].1 = is_exported;
        Ok(())
    }

    fn resolve_named_instance(
        &mut self,
        parameters: &[Signature],
        instance: &Instance,
    ) -> Result<Symbol> {
        self.with_nested_scope(|resolver| {
            let parameters = resolver.bind_parameters(parameters)?;
            let scope = (!parameters.is_empty()).then(|| resolver.enter_scope(parameters));
            Ok(Symbol::Instance(scope, Rc::new(resolver.instantiate_module(instance, true)?)))
        })
    }

    fn bind_parameters(&mut self, parameters: &[Signature]) -> Result<Vec<FormalParameter>> {
        parameters
            .iter()
            .map(|parameter| self.bind_parameter(&parameter.name, parameter.arity))
            .collect()
    }
}

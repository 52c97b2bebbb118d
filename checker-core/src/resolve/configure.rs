//! Applies the config's CONSTANT entries: `name = value` and `name <- Definition`.

use tla_syntax::ast::Name;
use tla_syntax::config::{ConstantAssignment, ConstantEntry};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::span::Span;

use super::program::{DefinitionBody, DefinitionId, Program, Recursion, Term, TermKind};
use super::terms::format_argument_count;
use super::{Resolver, SymbolTable};

impl SymbolTable {
    /// Returns the definition that the config refers to as `name`, or a config error.
    pub fn require_definition(&self, name: &Name) -> Result<DefinitionId> {
        let create_error = || {
            create_config_error(
                name.span,
                format!(
                    "The spec defines no `{}`. Correct the name, or define it in the spec.",
                    name.text
                ),
            )
        };
        self.find_definition(&name.text).ok_or_else(create_error)
    }
}

impl Resolver<'_> {
    /// Applies `entries`, resolving each entry's name in `symbols`. Fails if a constant is left
    /// unassigned or is assigned twice, or if a replacement is circular.
    pub fn apply_config(&mut self, symbols: &SymbolTable, entries: &[ConstantEntry]) -> Result<()> {
        let mut assignments: Vec<(DefinitionId, &ConstantEntry)> = Vec::new();
        for entry in entries {
            let is_loaded_module = |name: &str| {
                self.parsed_modules.contains_key(name)
                    || self.standard_modules.contains_key(name)
                    || self.library_modules.contains_key(name)
            };
            if let Some(Name { text, span }) =
                entry.module.as_ref().filter(|module| !is_loaded_module(&module.text))
            {
                return Err(create_config_error(
                    *span,
                    format!(
                        "The spec uses no module {text}. Name a module that it extends or instantiates."
                    ),
                ));
            }
            for target in self.find_targets(symbols, entry)? {
                let definition = &mut self.program.definitions[target.0];
                if let (ConstantAssignment::Value(value), DefinitionBody::Table(rows)) =
                    (&entry.assignment, &mut definition.body)
                    && entry.arguments.len() == definition.parameters.len()
                {
                    rows.push((entry.arguments.clone(), value.clone()));
                    continue;
                }
                if matches!(definition.body, DefinitionBody::Declared)
                    && definition.parameters.is_empty()
                {
                    let kind = TermKind::Call(target, Vec::new());
                    self.program.constants.push(Term { span: entry.span, kind });
                }
                if assignments.iter().any(|(assigned_id, _)| *assigned_id == target) {
                    let Name { text, span } = &entry.name;
                    return Err(create_config_error(
                        *span,
                        format!("The config sets `{text}` twice. Remove one entry."),
                    ));
                }
                assignments.push((target, entry));
                let body = create_replacement_body(&self.program, symbols, entry, target)?;
                self.replace_body(target, body);
            }
        }
        assignments
            .retain(|(_, entry)| matches!(entry.assignment, ConstantAssignment::Definition(_)));
        if let Some((_, entry)) = assignments.iter().find(|(id, _)| self.program.is_circular(*id)) {
            let name = &entry.name.text;
            let message = format!(
                "The replacement of `{name}` uses `{name}` itself, which is circular. Define it without `{name}`."
            );
            return Err(create_config_error(entry.span, message));
        }
        let unassigned_constant = self
            .program
            .definitions
            .iter()
            .find(|definition| matches!(definition.body, DefinitionBody::Declared));
        unassigned_constant.map_or(Ok(()), |definition| {
            Err(create_config_error(
                definition.span,
                format!(
                    "The config gives the constant `{0}` no value. Add `CONSTANT {0} {1}`.",
                    definition.name,
                    if definition.parameters.is_empty() { "= value" } else { "<- Definition" }
                ),
            ))
        })
    }

    /// Sets the body of the definition `target` to `body`. As in TLC, the instance aliases of
    /// `target` keep the previous body.
    fn replace_body(&mut self, target: DefinitionId, body: DefinitionBody) {
        let definitions = &mut self.program.definitions;
        let original_definition = definitions[target.0].clone();
        (definitions[target.0].body, definitions[target.0].recursion) = (body, Recursion::None);
        for alias in self.alias_instance_spans.keys() {
            if matches!(definitions[alias.0].body, DefinitionBody::Replaced(id) if id == target && definitions[alias.0].span == original_definition.span)
            {
                definitions[alias.0] = original_definition.clone();
            }
        }
    }

    /// Returns the definition that `entry` assigns, and the copies of that definition that INSTANCE
    /// statements created.
    fn find_targets(
        &self,
        symbols: &SymbolTable,
        entry: &ConstantEntry,
    ) -> Result<Vec<DefinitionId>> {
        let (name, program, definitions) = (&entry.name, &self.program, &self.program.definitions);
        let original_id = match &entry.module {
            Some(module) => {
                let module_index = definitions.iter().position(|definition| {
                    definition.name == name.text
                        && definition.module == module.text
                        && !program.is_let_definition(definition)
                });
                module_index.map_or_else(
                    || symbols.require_definition(name),
                    |index| Ok(DefinitionId(index)),
                )?
            }
            // TLC accepts `m = m` as the declaration of a model value that the spec does not
            // reference.
            None if symbols.find_definition(&name.text).is_none()
                && is_self_named_model_value(entry) =>
            {
                return Ok(Vec::new());
            }
            None => symbols.require_definition(name)?,
        };
        let original_definition = &definitions[original_id.0];
        match original_definition.body {
            DefinitionBody::Variable(_) => Err(create_config_error(
                name.span,
                format!(
                    "`{}` is a variable, not a constant. Set it in the initial predicate.",
                    name.text
                ),
            )),
            DefinitionBody::Term(_) | DefinitionBody::Replaced(_)
                if original_definition.span != Span::default() =>
            {
                let is_copy = |id: &DefinitionId| {
                    definitions[id.0].span == original_definition.span
                        && (entry.module.is_some()
                            || self.alias_instance_spans.get(id)
                                == self.alias_instance_spans.get(&original_id))
                };
                Ok((0..definitions.len()).map(DefinitionId).filter(is_copy).collect())
            }
            // A built-in has no span, so aliases are matched by name. `<- [Module]` replaces every
            // alias of the built-in.
            DefinitionBody::Builtin(_) | DefinitionBody::Replaced(_) if entry.module.is_some() => {
                let is_alias = |id: &DefinitionId| {
                    definitions[id.0].span == original_definition.span
                        && definitions[id.0].name == original_definition.name
                };
                Ok((0..definitions.len()).map(DefinitionId).filter(is_alias).collect())
            }
            _ => Ok(vec![original_id]),
        }
    }
}

fn is_self_named_model_value(entry: &ConstantEntry) -> bool {
    entry.assignment.to_string() == format!("= {}", entry.name.text)
}

fn create_replacement_body(
    program: &Program,
    symbols: &SymbolTable,
    entry: &ConstantEntry,
    target: DefinitionId,
) -> Result<DefinitionBody> {
    let iter_arities = |id: DefinitionId| program.definitions[id.0].iter_arities();
    let name = &entry.name.text;
    match &entry.assignment {
        ConstantAssignment::Value(_) if iter_arities(target).len() != entry.arguments.len() => {
            let message = format!(
                "`{name}` takes {}. Give as many, or use `<-`.",
                format_argument_count(iter_arities(target).len())
            );
            Err(create_config_error(entry.span, message))
        }
        ConstantAssignment::Value(literal) if entry.arguments.is_empty() => {
            Ok(DefinitionBody::Literal(literal.clone()))
        }
        ConstantAssignment::Value(literal) => {
            Ok(DefinitionBody::Table(vec![(entry.arguments.clone(), literal.clone())]))
        }
        ConstantAssignment::Definition(replacement_name) => {
            let id = symbols.require_definition(replacement_name)?;
            if program.list_replacements(id).any(|replacement_id| replacement_id == target) {
                Err(create_config_error(
                    entry.span,
                    format!("`{name}` would replace itself. Name another definition after `<-`."),
                ))
            } else if iter_arities(id).ne(iter_arities(target)) {
                let message = format!(
                    "`{name}` and `{}` take different arguments: their parameters have the arities \
                    {:?} and {:?}. Use a definition with the same parameters.",
                    replacement_name.text,
                    iter_arities(target).collect::<Vec<_>>(),
                    iter_arities(id).collect::<Vec<_>>()
                );
                Err(create_config_error(entry.span, message))
            } else {
                Ok(DefinitionBody::Replaced(id))
            }
        }
    }
}

fn create_config_error(span: Span, message: String) -> Error {
    Error::new(ErrorKind::Config, message).with_span(span)
}

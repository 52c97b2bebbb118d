//! Resolves expressions to terms: looks up each name, and checks the argument count of each call.

use tla_syntax::ast::{BuiltinSyntax, Expr, ExprKind, Name, QuantifierBound};
use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use super::program::{
    BoundTerm, DefinitionId, ExceptUpdate, FormalParameter, Recursion, Term, TermKind,
};
use super::standard::{NATIVE_MODULE, STANDARD_MODULES};
use super::{Resolver, Symbol, SymbolTable};

type Path = [(Name, Vec<Expr>)];

impl Resolver<'_> {
    pub(super) fn resolve_term(&mut self, expression: &Expr) -> Result<Term> {
        let kind = match &expression.kind {
            ExprKind::Int(value) => TermKind::Int(*value),
            ExprKind::String(text) => TermKind::String(text.clone()),
            ExprKind::Path(path) => return self.resolve_path(path, expression.span, None),
            ExprKind::BuiltinSyntax(syntax, operand_expressions) => {
                let mut operands = self.resolve_terms(operand_expressions)?;
                if matches!(syntax, BuiltinSyntax::WeakFairness | BuiltinSyntax::StrongFairness) {
                    operands.extend(self.instantiation.create_variable_tuple(expression.span));
                }
                self.check_builtin_syntax(*syntax, &operands)?;
                TermKind::BuiltinSyntax(*syntax, operands)
            }
            ExprKind::Label(name, parameters, body) => {
                return self.resolve_label(name, parameters, body);
            }
            ExprKind::Binder(binder, bounds, body) => self.with_nested_scope(|resolver| {
                let resolved_bounds = resolver.resolve_bounds(bounds)?;
                let bound_names = bounds.iter().flat_map(|bound| &bound.names);
                let body = resolver.resolve_under_binder(bound_names, body)?;
                Ok(TermKind::Binder(*binder, resolved_bounds, Box::new(body)))
            })?,
            ExprKind::Let(items, body) => self.with_nested_scope(|resolver| {
                let scope = resolver.enter_scope(Vec::new());
                resolver.resolve_items(items, &SymbolTable::default())?;
                Ok(TermKind::EnterScope(scope, Vec::new(), Box::new(resolver.resolve_term(body)?)))
            })?,
            ExprKind::Except(function, updates) => {
                let function = Box::new(self.resolve_term(function)?);
                let updates =
                    updates.iter().map(|(keys, value)| self.resolve_except_update(keys, value));
                TermKind::Except(function, updates.collect::<Result<_>>()?)
            }
            ExprKind::Lambda(..) => {
                let message = "Expected a value, but found a LAMBDA. A LAMBDA can only be passed for \
                    an operator parameter; write a function as `[x \\in S |-> e]`.";
                return Err(Error::module_error(expression.span, message));
            }
        };
        Ok(Term { span: expression.span, kind })
    }

    fn resolve_terms(&mut self, expressions: &[Expr]) -> Result<Vec<Term>> {
        expressions.iter().map(|expression| self.resolve_term(expression)).collect()
    }

    fn resolve_bounds(&mut self, bounds: &[QuantifierBound]) -> Result<Vec<BoundTerm>> {
        // Resolves all `sets` before binding any name, because no bound name is in scope in any of
        // the sets.
        let sets: Vec<Term> =
            bounds.iter().map(|bound| self.resolve_term(&bound.set)).collect::<Result<_>>()?;
        let bind_names = |(bound, set): (&QuantifierBound, Term)| {
            let locals = bound.names.iter().map(|name| Ok(self.bind_parameter(name, 0)?.local));
            Ok(BoundTerm { locals: locals.collect::<Result<_>>()?, is_tuple: bound.is_tuple, set })
        };
        bounds.iter().zip(sets).map(bind_names).collect()
    }

    fn resolve_except_update(&mut self, keys: &[Expr], value: &Expr) -> Result<ExceptUpdate> {
        let (keys, old_value) = (self.resolve_terms(keys)?, self.allocate_parameter(0));
        // `@` is the only name that may shadow an outer binding.
        let outer_binding =
            self.symbols.0.insert("@".to_owned(), (Symbol::Local(old_value), false));
        let value = self.resolve_term(value)?;
        match outer_binding {
            Some(outer_binding) => self.symbols.0["@"] = outer_binding,
            None => drop(self.symbols.0.pop()),
        }
        Ok(ExceptUpdate { keys, old_value: old_value.local, value })
    }

    /// Resolves the argument `expression` for a parameter of `arity`. If `arity` > 0, the result is
    /// a lambda.
    pub(super) fn resolve_argument(&mut self, expression: &Expr, arity: usize) -> Result<Term> {
        let span = expression.span;
        let (parameters, body) = match &expression.kind {
            _ if arity == 0 => return self.resolve_term(expression),
            ExprKind::Lambda(names, body) if names.len() == arity => {
                self.with_nested_scope(|resolver| {
                    let parameters = names.iter().map(|name| resolver.bind_parameter(name, 0));
                    Ok((
                        parameters.collect::<Result<_>>()?,
                        resolver.resolve_under_binder(names, body)?,
                    ))
                })?
            }
            ExprKind::Path(path)
                if path.last().is_some_and(|(_, arguments)| arguments.is_empty()) =>
            {
                let parameters = self.allocate_parameters(arity);
                let body = self.resolve_path(path, span, Some(&parameters))?;
                (parameters, body)
            }
            _ => {
                let message = format!(
                    "Expected an operator that takes {}, but found `{}`. Pass the name of such an \
                    operator, or a LAMBDA.",
                    format_argument_count(arity),
                    self.sources.get_text(span)
                );
                return Err(Error::module_error(span, message));
            }
        };
        Ok(Term { span, kind: TermKind::Lambda(parameters, Box::new(body)) })
    }

    /// Resolves `path`, a name with optional `!` segments, to a term at `span`. If `path` is an
    /// operator passed by name, `forwarded_parameters` supplies the arguments of the last segment.
    fn resolve_path(
        &mut self,
        path: &Path,
        span: Span,
        forwarded_parameters: Option<&[FormalParameter]>,
    ) -> Result<Term> {
        let name = path[0].0.text.as_str();
        let symbol = self.symbols.get(name).cloned();
        let mut term = self.resolve_path_from_symbol(symbol, path, span, forwarded_parameters)?;
        if let ("ENABLED", TermKind::Call(_, operands)) = (name, &mut term.kind) {
            operands.extend(self.instantiation.create_variable_tuple(span));
        }
        Ok(term)
    }

    fn resolve_path_from_symbol(
        &mut self,
        symbol: Option<Symbol>,
        path: &Path,
        span: Span,
        forwarded_parameters: Option<&[FormalParameter]>,
    ) -> Result<Term> {
        let ((name, arguments), remaining_path) = (&path[0], &path[1..]);
        let kind = match (
            symbol.ok_or_else(|| create_undefined_name_error(name))?,
            remaining_path.first(),
        ) {
            (Symbol::Instance(scope, symbols), Some((member_name, _))) => {
                let parameters = scope.map(|id| self.program.scopes[id.0].parameters.clone());
                let arguments =
                    self.resolve_arguments(name, arguments, &parameters.unwrap_or_default(), None)?;
                let member_term = self.resolve_path_from_symbol(
                    symbols.get(&member_name.text).cloned(),
                    remaining_path,
                    span,
                    forwarded_parameters,
                )?;
                let Some(scope) = scope else { return Ok(member_term) };
                TermKind::EnterScope(scope, arguments, Box::new(member_term))
            }
            (Symbol::Instance(..), None) => {
                let message = format!("`{0}` is an instance. Write `{0}!Name`.", name.text);
                return Err(Error::module_error(name.span, message));
            }
            (Symbol::Local(_), Some(_)) | (Symbol::Module(..), _) => {
                return Err(Error::module_error(
                    span,
                    format!(
                        "`{}` is not an instance or a definition, so `!` cannot follow it.",
                        name.text
                    ),
                ));
            }
            (Symbol::Definition(id), _) => {
                self.record_self_reference(id);
                let id = if remaining_path.is_empty() {
                    id
                } else {
                    self.define_subexpression(id, remaining_path)
                };
                let parameters = self.program.definitions[id.0].parameters.clone();
                TermKind::Call(
                    id,
                    self.resolve_arguments(name, arguments, &parameters, forwarded_parameters)?,
                )
            }
            (Symbol::Local(parameter), None) => {
                let parameters = self.allocate_parameters(parameter.arity);
                TermKind::Local(
                    parameter.local,
                    self.resolve_arguments(name, arguments, &parameters, forwarded_parameters)?,
                )
            }
        };
        Ok(Term { span, kind })
    }

    fn record_self_reference(&mut self, id: DefinitionId) {
        if self.function_stack.contains(&id) {
            self.program.definitions[id.0].recursion = Recursion::Function;
        }
    }

    fn resolve_arguments(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        parameters: &[FormalParameter],
        forwarded_parameters: Option<&[FormalParameter]>,
    ) -> Result<Vec<Term>> {
        let argument_count = forwarded_parameters.map_or(arguments.len(), <[FormalParameter]>::len);
        if argument_count != parameters.len() {
            let message = format!(
                "`{}` takes {}, not {argument_count}.",
                name.text,
                format_argument_count(parameters.len())
            );
            return Err(Error::module_error(name.span, message));
        }
        let Some(forwarded_parameters) = forwarded_parameters else {
            return arguments
                .iter()
                .zip(parameters)
                .map(|(argument, parameter)| self.resolve_argument(argument, parameter.arity))
                .collect();
        };
        if parameters.iter().any(|parameter| parameter.arity > 0) {
            let message = format!(
                "`{}` has operator parameters, so it cannot be passed by name. Wrap it in a LAMBDA.",
                name.text
            );
            return Err(Error::module_error(name.span, message));
        }
        let create_local_term = |parameter: &FormalParameter| Term {
            span: name.span,
            kind: TermKind::Local(parameter.local, vec![]),
        };
        Ok(forwarded_parameters.iter().map(create_local_term).collect())
    }
}

pub fn format_argument_count(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

fn create_undefined_name_error(name: &Name) -> Error {
    let defining_module = STANDARD_MODULES
        .iter()
        .filter(|(module, ..)| *module != NATIVE_MODULE)
        .find(|(.., entries)| entries.iter().any(|(entry_name, ..)| *entry_name == name.text));
    let hint = match defining_module {
        Some((module, ..)) => format!("Add {module} to EXTENDS."),
        None if name.text == "@" => "It has a meaning only in an EXCEPT.".to_owned(),
        None if name.text == "&&" => r"Write `/\` for a conjunction.".to_owned(),
        None if name.text == "||" => r"Write `\/` for a disjunction.".to_owned(),
        None if name.text == ":=" => "Write `x' = value` to assign the variable `x`.".to_owned(),
        None if ["true", "false"].contains(&name.text.to_ascii_lowercase().as_str()) => {
            format!("Write `{}`.", name.text.to_ascii_uppercase())
        }
        None => "A name must be defined or declared before it is used.".to_owned(),
    };
    Error::module_error(name.span, format!("`{}` is not defined. {hint}", name.text))
}

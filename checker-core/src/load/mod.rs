//! Loads a [`Model`] from files: parses, resolves, applies the config, checks assumptions and
//! compiles.

mod compile;
mod constant_formulas;

use std::sync::Arc;

use tla_syntax::ast::Name;
use tla_syntax::config::{Config, parse_config};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::source::{Diagnostic, SourceFile, SourceMap};
use tla_syntax::span::Span;

use self::compile::compile_resolved_spec;
use crate::compile::Behavior;
use crate::host::{Host, reject_java_overrides};
use crate::model::{Model, ResolvedSpec};
use crate::resolve::program::{DefinitionId, Program, Term, TermKind};
use crate::resolve::{Resolver, SymbolTable};
use crate::runtime::Formula;

/// Definitions to compile in addition to the definitions that the config references.
#[derive(Default)]
pub struct ExtraDefinitions<'a> {
    /// The names of definitions in the spec.
    pub from_spec: &'a [String],
    /// An extra module that is instantiated in the spec's scope, and the names of that module's
    /// definitions to compile.
    pub from_extra_module: Option<(&'a SourceFile, &'a [&'a str])>,
    /// Expressions to resolve in the scope of the spec's definitions. The compiled expressions are
    /// the last entries of `ExtraFormulas`.
    pub expressions: &'a [SourceFile],
}

/// One entry for each requested definition or expression, in the field order of
/// [`ExtraDefinitions`]. `None` if the name is not defined.
pub type ExtraFormulas = Vec<Option<Formula>>;

impl Model {
    /// Compiles `spec` with `config`, checks the assumptions and evaluates the initial states. Each
    /// module that `spec` extends or instantiates is read from `host`.
    pub fn load(
        spec: &SourceFile,
        config: &SourceFile,
        host: &dyn Host,
    ) -> Result<Model, Diagnostic> {
        Model::load_with_output(spec, config, host, &mut Vec::new())
    }

    /// Loads `spec` with `config` like [`Self::load`]. On failure, `printed_lines` receives the
    /// output of `Print` up to the error. On success, [`Self::printed_lines`] returns the output.
    pub fn load_with_output(
        spec: &SourceFile,
        config: &SourceFile,
        host: &dyn Host,
        printed_lines: &mut Vec<String>,
    ) -> Result<Model, Diagnostic> {
        Ok(load_model(spec, config, host, &ExtraDefinitions::default(), printed_lines)?.0)
    }
}

/// Loads `spec` with `config` like [`Model::load_with_output`], and also compiles
/// `extra_definitions`.
pub fn load_model(
    spec: &SourceFile,
    config: &SourceFile,
    host: &dyn Host,
    extra_definitions: &ExtraDefinitions,
    printed_lines: &mut Vec<String>,
) -> Result<(Model, ExtraFormulas), Diagnostic> {
    let mut source_map = SourceMap::default();
    resolve_files(&mut source_map, spec, config, host, extra_definitions)
        .and_then(|resolved_spec| {
            compile_resolved_spec(&Arc::new(resolved_spec), &source_map, printed_lines)
        })
        .map_err(|error| source_map.create_diagnostic(&error))
}

fn resolve_files(
    source_map: &mut SourceMap,
    spec: &SourceFile,
    config: &SourceFile,
    host: &dyn Host,
    extra_definitions: &ExtraDefinitions,
) -> Result<ResolvedSpec> {
    let config = parse_config(source_map.add_file(config)?, &config.text)?;
    let mut read_module = |name: &str| host.read_module(name);
    let mut resolver = Resolver::new(source_map, &mut read_module);
    let spec_result = resolve_spec(&mut resolver, spec, config, extra_definitions);
    reject_java_overrides(host, &resolver.used_modules)?;
    let is_usable = spec_result.as_ref().is_ok_and(|ResolvedSpec { program, .. }| {
        !program.variables.is_empty() || !program.assumptions.is_empty()
    });
    let Some(algorithm_span) = resolver.untranslated_algorithm.filter(|_| !is_usable) else {
        return spec_result;
    };
    let message = "This PlusCal algorithm has no translation, which is what Diverge checks. \
        Run the translator (pcal.trans) on the file first.";
    // The missing PlusCal translation may not be the cause of the failure, so the message includes
    // the error in `spec_result`.
    let resolve_error = spec_result.err().map(|error| format!("\nWithout it: {}", error.message()));
    Err(Error::module_error(
        algorithm_span,
        message.to_owned() + &resolve_error.unwrap_or_default(),
    ))
}

fn resolve_spec(
    resolver: &mut Resolver,
    spec: &SourceFile,
    config: Config,
    extra_definitions: &ExtraDefinitions,
) -> Result<ResolvedSpec> {
    let (module_name, symbols) = resolver.resolve_root_module(spec)?;
    // Excludes the names interned by `extra_definitions`, so that those names cannot change the
    // sort order of values.
    let interned_names = [config.interned_names.as_slice(), &resolver.interned_names].concat();
    let mut extra_ids: Vec<_> =
        extra_definitions.from_spec.iter().map(|name| symbols.find_definition(name)).collect();
    if let Some((file, definition_names)) = extra_definitions.from_extra_module {
        let module_symbols = resolver.resolve_extra_module(file)?;
        extra_ids.extend(definition_names.iter().map(|name| module_symbols.find_definition(name)));
    }
    let expressions = extra_definitions
        .expressions
        .iter()
        .map(|file| resolver.resolve_expression(file).map(Some));
    let expressions = expressions.collect::<Result<Vec<_>>>()?;
    resolver.apply_config(&symbols, &config.constants)?;

    let program = std::mem::take(&mut resolver.program);
    let resolve_name =
        |name: &Name| create_call(&program, symbols.require_definition(name)?, name.span);
    let resolve_section = |names: &[Name]| {
        names.iter().map(|name| Ok((name.text.clone(), resolve_name(name)?))).collect::<Result<_>>()
    };
    let create_extra_call =
        |id: DefinitionId| create_call(&program, id, program.definitions[id.0].span);
    let extra_definition_calls =
        extra_ids.into_iter().map(|id| id.map(create_extra_call).transpose());
    Ok(ResolvedSpec {
        module_name,
        interned_names,
        behavior: resolve_behavior(&config, &symbols, &program)?,
        invariants: resolve_section(&config.invariants)?,
        properties: resolve_section(&config.properties)?,
        constraints: resolve_section(&config.constraints)?,
        action_constraints: resolve_section(&config.action_constraints)?,
        postconditions: resolve_section(&config.postconditions)?,
        symmetry: config.symmetry.as_ref().map(resolve_name).transpose()?,
        view: config.view.as_ref().map(resolve_name).transpose()?,
        alias: config.alias.as_ref().map(resolve_name).transpose()?,
        extra_terms: extra_definition_calls
            .chain(expressions.into_iter().map(Ok))
            .collect::<Result<_>>()?,
        checks_deadlock: config.check_deadlock.unwrap_or(true),
        program,
    })
}

fn create_call(program: &Program, id: DefinitionId, span: Span) -> Result<Term> {
    let definition = program.get_definition(id);
    if !definition.parameters.is_empty() {
        let message = format!(
            "`{}` takes arguments, which a config cannot pass. Name a definition without parameters.",
            definition.name
        );
        return Err(Error::new(ErrorKind::Config, message).with_span(span));
    }
    Ok(Term { span, kind: TermKind::Call(id, Vec::new()) })
}

fn resolve_behavior(config: &Config, symbols: &SymbolTable, program: &Program) -> Result<Behavior> {
    let resolve_name =
        |name: &Name| create_call(program, symbols.require_definition(name)?, name.span);
    match (&config.specification, &config.init, &config.next) {
        (Some(spec), None, None) => Ok(Behavior::Specification(resolve_name(spec)?)),
        (None, Some(init), Some(next)) => {
            Ok(Behavior::InitAndNext(resolve_name(init)?, resolve_name(next)?))
        }
        (None, None, None) if program.variables.is_empty() => Ok(Behavior::None),
        (spec, init, next) => {
            let span = [spec, init, next].into_iter().flatten().next().map(|name| name.span);
            let hint = match (spec, init, next) {
                (Some(_), ..) => "Remove SPECIFICATION, or remove INIT and NEXT.",
                (_, Some(_), _) => "Add `NEXT Next`.",
                (.., Some(_)) => "Add `INIT Init`.",
                _ => "Add `SPECIFICATION Spec`.",
            };
            let message =
                format!("The config needs either SPECIFICATION, or INIT and NEXT. {hint}");
            Err(Error::new(ErrorKind::Config, message).with_span(span.unwrap_or_default()))
        }
    }
}

//! Evaluates a user's expression in each state of the active trace.
//!
//! The spec declares no names for the config's model values. The expression is therefore wrapped
//! in a function constructor that binds those names, and the evaluator substitutes their values.

use std::cmp::Reverse;

use checker_core::load::ExtraDefinitions;
use checker_core::provenance::Explainer;
use checker_core::value::Value;
use explorer_schema::trace::ExpressionValue;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::error::Error;
use tla_syntax::parser::parse_expression;
use tla_syntax::source::{Diagnostic, SourceFile, SourceMap};

use crate::Explorer;
use crate::free_names::NameUsage;
use crate::model_host::load_with_extras;
use crate::value_summary::summarize_value;

const EXPRESSION_FILE_NAME: &str = "expression";
const ALIAS_SUFFIX: &str = "_model_value";

impl Explorer {
    /// Returns the value of `expression` in each state of the active trace. A primed expression is
    /// evaluated on the step into each state.
    pub fn evaluate_expression(
        &mut self,
        expression: &str,
    ) -> Result<Vec<ExpressionValue>, Diagnostic> {
        // Parses `expression` before `bind_model_values` wraps it, so that a syntax error never
        // refers to the generated function constructor.
        let mut source_map = SourceMap::default();
        let file = SourceFile { name: EXPRESSION_FILE_NAME.into(), text: expression.to_owned() };
        let parse_result =
            source_map.add_file(&file).and_then(|id| parse_expression(id, expression));
        let syntax_tree = parse_result.map_err(|error| source_map.create_diagnostic(&error))?;
        let usage = NameUsage::from_expression(&syntax_tree);

        let model_values = self.list_referenced_model_values(&usage)?;
        let text = bind_model_values(expression, &usage, &model_values);
        let expressions = &[SourceFile { text, ..file }];
        let extra_definitions = ExtraDefinitions { expressions, ..ExtraDefinitions::default() };
        let (mut model, _) = load_with_extras(&self.model_files, &extra_definitions)?;

        let (compiled_model, mut heap) =
            (&model.compiled_model, std::mem::take(&mut model.context.heap));
        let mut import_value = |value: &_| heap.import_value(&self.model.context.heap, *value);
        let states: Vec<Vec<_>> = (self.trace.displayed_steps.iter())
            .map(|step| step.state.iter().map(&mut import_value).collect())
            .collect();
        let mut explainer =
            Explainer::new(&compiled_model.resolved_spec.program, &compiled_model.layout, heap);
        let results: Vec<_> = (compiled_model.resolved_spec.extra_terms.iter().flatten())
            .flat_map(|term| explainer.evaluate_along_trace(term, &model_values, &states))
            .collect();
        let heap = explainer.into_heap();
        let format_result = |result: Result<Value, Error>| match result {
            Ok(value) => Ok(summarize_value(&heap, value)),
            Err(error) => Err(error.format_message()),
        };
        Ok(results.into_iter().map(|result| result.map(format_result)).collect())
    }

    /// Returns the config's model values that occur free in `usage` and that the spec does not
    /// define.
    fn list_referenced_model_values(&self, usage: &NameUsage) -> Result<Vec<String>, Diagnostic> {
        let compiled_model = &self.model.compiled_model;
        let is_defined = |name: &String| {
            compiled_model.resolved_spec.program.definitions.iter().any(|definition| {
                definition.name == *name
                    && definition.scope.is_none()
                    && definition.module == compiled_model.module_name
            })
        };
        let mut names = ConfigEntries::parse(&self.model_files.config)?.list_model_values();
        names.retain(|name| {
            usage.free_occurrences.iter().any(|occurrence| occurrence.text == *name)
                && !is_defined(name)
        });
        Ok(names)
    }
}

/// Wraps `expression` in a function constructor with one bound variable for each of `model_values`.
///
/// TLA+ forbids shadowing. If `expression` also binds the name of a model value, the wrapper binds
/// an alias, which replaces the free occurrences of that name.
fn bind_model_values(expression: &str, usage: &NameUsage, model_values: &[String]) -> String {
    let needs_alias =
        |name: &String| model_values.contains(name) && usage.bound_names.contains(&name.as_str());
    let mut aliased_names = usage.free_occurrences.clone();
    aliased_names.retain(|name| needs_alias(&name.text));
    // The parser can duplicate a subexpression. Descending order keeps earlier offsets valid.
    aliased_names.sort_by_key(|name| Reverse(name.span.end));
    aliased_names.dedup_by_key(|name| name.span.end);
    let mut body = expression.to_owned();
    for name in aliased_names {
        body.insert_str(name.span.end as usize, ALIAS_SUFFIX);
    }
    let format_bound = |name: &String| {
        format!(r"{name}{} \in {{}}, ", if needs_alias(name) { ALIAS_SUFFIX } else { "" })
    };
    let bounds: String = model_values.iter().map(format_bound).collect();
    format!("[{bounds}_unused \\in {{}} |->\n{body}\n]")
}

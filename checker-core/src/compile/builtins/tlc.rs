//! Compiles the operators of module `TLC`. `TLCGet` supports the keys that describe a breadth-first
//! search.

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::span::Span;

use crate::compile::analysis::Dependencies;
use crate::compile::compiler::Compiler;
use crate::compile::environment::{Environment, TermClosure};
use crate::resolve::program::{Term, TermKind};
use crate::runtime::{Cases, CompiledExpression, EvalContext};
use crate::value::{Notation, Value, ValueKind};

impl<'a> Compiler<'a> {
    pub(super) fn compile_assert(
        &mut self,
        condition: &TermClosure<'a>,
        message: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let (condition, message) =
            (self.compile_predicate(condition), self.compile_expression(message));
        CompiledExpression::new(span, move |context| {
            if condition.evaluate_bool(context)? {
                return Ok(Value::TRUE);
            }
            let message = message.evaluate(context)?;
            let message = format!("This Assert failed: {}", context.heap.format_value(message));
            Err(Error::new(ErrorKind::Assert, message))
        })
    }

    /// Compiles `SortSeq` as an insertion sort, as in TLC. With a partial order, another algorithm
    /// could give a different result.
    pub(super) fn compile_sort_seq(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let ([sequence], is_less) = (
            self.compile_operands(arguments, environment),
            self.compile_lambda(&environment.create_closure(&arguments[1])),
        );
        CompiledExpression::new(span, move |context| {
            let sequence = sequence.evaluate(context)?;
            let mut items =
                context.heap.get_items(context.heap.expect_sequence(sequence)?).to_vec();
            for mut index in 1..items.len() {
                while index > 0
                    && is_less.evaluate_bool(context, &[items[index], items[index - 1]])?
                {
                    items.swap(index, index - 1);
                    index -= 1;
                }
            }
            context.heap.create_tuple(&items)
        })
    }

    pub(super) fn compile_tlc_get(
        &mut self,
        key: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let key = self.compile_expression(key).as_constant();
        let name = key
            .filter(|key| key.kind() == ValueKind::String)
            .map(|key| self.context.heap.get_text(key));
        match (name, COUNT_NAMES.iter().position(|count_name| Some(*count_name) == name)) {
            (Some("level"), _) if !self.is_primed => {
                self.dependencies.merge(Dependencies::SEARCH_LEVEL);
                CompiledExpression::new(span, get_search_level)
            }
            (Some("stats"), _) => CompiledExpression::new(span, |context| {
                let names = COUNT_NAMES.map(|name| context.heap.intern_string(name));
                let fields: Vec<_> = names.into_iter().zip(get_final_counts(context)?).collect();
                context.heap.create_function(&fields)
            }),
            (_, Some(index)) => {
                CompiledExpression::new(span, move |context| Ok(get_final_counts(context)?[index]))
            }
            _ => {
                let key_text = key.map_or_else(
                    || "...".into(),
                    |key| self.context.heap.format_value_truncated(key),
                );
                let qualifier =
                    if self.is_primed { " under a prime or in an initial predicate" } else { "" };
                CompiledExpression::from_error(
                    span,
                    Error::unsupported_error(&format!("TLCGet({key_text}){qualifier}")),
                )
            }
        }
    }

    pub(super) fn compile_to_string(
        &mut self,
        operand: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let operand = self.compile_formatted_operand(operand);
        CompiledExpression::new(span, move |context| {
            let (_, text) = operand.evaluate(context)?;
            Ok(context.heap.intern_string(&text))
        })
    }

    /// Compiles `arguments` as `PrintT(output)`, which evaluates to TRUE, or as
    /// `Print(output, value)`, which evaluates to `value`.
    pub(super) fn compile_print(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let operands: Vec<_> = arguments
            .iter()
            .map(|argument| self.compile_formatted_operand(&environment.create_closure(argument)))
            .collect();
        CompiledExpression::new(span, move |context| {
            let results = operands.iter().map(|operand| operand.evaluate(context));
            let (values, texts): (Vec<Value>, Vec<String>) = results.collect::<Result<_>>()?;
            context.printed_lines.push(texts.join("  "));
            Ok(values.get(1).copied().unwrap_or(Value::TRUE))
        })
    }

    fn compile_formatted_operand(&mut self, operand: &TermClosure<'a>) -> FormattedOperand {
        let head_form = self.reduce_to_set_form(operand);
        if let TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands) = &head_form.term.kind
            && !self.is_over_inlining_budget()
            && self.contains_symbolic_set(&head_form)
            && let Ok(cases) = self.with_depth_limit(|compiler| {
                compiler.compile_cases(
                    operands,
                    &head_form.environment,
                    head_form.term.span,
                    Self::compile_formatted_operand,
                )
            })
        {
            return cases.simplify_or_else(|cases| FormattedOperand::Case(Box::new(cases)));
        }
        FormattedOperand::Plain(self.compile_expression(operand), self.get_notation(&head_form))
    }
}

/// An operand of `ToString`, `Print` or `PrintT`.
enum FormattedOperand {
    Plain(CompiledExpression, Notation),
    Case(Box<Cases<FormattedOperand>>),
}

impl FormattedOperand {
    /// Returns the operand's value and its formatted text.
    fn evaluate(&self, context: &mut EvalContext) -> Result<(Value, String)> {
        match self {
            FormattedOperand::Case(cases) => cases.select_arm(context)?.evaluate(context),
            FormattedOperand::Plain(expression, notation) => {
                let value = expression.evaluate(context)?;
                Ok((value, context.heap.format_with_notation(value, notation)))
            }
        }
    }
}

/// TLC's names for the elements of [`EvalContext::final_statistics`].
const COUNT_NAMES: [&str; 4] = ["generated", "distinct", "diameter", "queue"];

fn get_search_level(context: &mut EvalContext) -> Result<Value> {
    let create_error = || {
        Error::unsupported_error(
            r#"TLCGet("level") in a liveness property, or outside a breadth-first search"#,
        )
    };
    context.search_level.map(|level| Value::from_int(level as i32)).ok_or_else(create_error)
}

fn get_final_counts(context: &EvalContext) -> Result<[Value; 4]> {
    let create_error = || Error::unsupported_error("TLCGet of a count outside a POSTCONDITION");
    let counts = context.final_statistics.ok_or_else(create_error)?;
    if counts.iter().any(|count| *count > i32::MAX as u64) {
        return Err(Error::evaluation_error(format!(
            "TLCGet cannot return the counts {counts:?}: an integer has 32 bits. Use smaller constants."
        )));
    }
    Ok(counts.map(|count| Value::from_int(count as i32)))
}

//! Compiles the operators of module `Native`: the primitives that the library's TLA+ modules call.

use tla_syntax::error::Error;
use tla_syntax::span::Span;

use crate::compile::compiler::Compiler;
use crate::compile::environment::Environment;
use crate::resolve::program::Term;
use crate::runtime::CompiledExpression;

impl<'a> Compiler<'a> {
    pub(super) fn compile_argument_error(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        self.compile_binary(arguments, environment, span, |heap, message, value| {
            let (message, value) = (heap.format_value(message), heap.format_value_truncated(value));
            Err(Error::evaluation_error(format!(
                "{}, but found {value}.",
                message.trim_matches('"')
            )))
        })
    }

    pub(super) fn compile_fold(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let (operator, [base, sequence]) = (
            self.compile_lambda(&environment.create_closure(&arguments[0])),
            self.compile_operands(&arguments[1..], environment),
        );
        CompiledExpression::new(span, move |context| {
            let (base, sequence) = (base.evaluate(context)?, sequence.evaluate(context)?);
            (0..context.heap.expect_sequence(sequence)?.len()).try_fold(
                base,
                |accumulator, index| {
                    operator
                        .evaluate(context, &[context.heap.get_items(sequence)[index], accumulator])
                },
            )
        })
    }
}

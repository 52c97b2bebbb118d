//! Compiles the operators of module `Sequences`.

use tla_syntax::span::Span;

use crate::compile::compiler::Compiler;
use crate::compile::environment::{Environment, TermClosure};
use crate::resolve::program::Term;
use crate::runtime::CompiledExpression;
use crate::value::Value;

impl<'a> Compiler<'a> {
    /// Compiles `Len(sequence)`, which reads one cell if `sequence` is a split variable.
    pub(super) fn compile_length(
        &mut self,
        sequence: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let sequence = self.compile_expression(sequence);
        CompiledExpression::new(span, move |context| {
            if let CompiledExpression::SplitVariable(variable) = &sequence
                && let Some(length) = variable.read_length(context)
            {
                return Ok(Value::from_int(length));
            }
            let sequence = sequence.evaluate(context)?;
            context.heap.get_length(sequence).map(Value::from_int)
        })
    }

    pub(super) fn compile_sub_seq(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let [sequence, first_index, last_index] = self.compile_operands(arguments, environment);
        CompiledExpression::new(span, move |context| {
            let (sequence, first_index, last_index) = (
                sequence.evaluate(context)?,
                first_index.evaluate(context)?,
                last_index.evaluate(context)?,
            );
            let heap = &mut context.heap;
            heap.get_subsequence(
                sequence,
                heap.expect_int(first_index)?,
                heap.expect_int(last_index)?,
            )
        })
    }

    pub(super) fn compile_select_seq(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let ([sequence], predicate) = (
            self.compile_operands(arguments, environment),
            self.compile_lambda(&environment.create_closure(&arguments[1])),
        );
        CompiledExpression::new(span, move |context| {
            let sequence = sequence.evaluate(context)?;
            let mark = context.heap.begin_collection();
            for index in 0..context.heap.expect_sequence(sequence)?.len() {
                let item = context.heap.get_items(sequence)[index];
                if predicate.evaluate_bool(context, &[item])? {
                    context.heap.push_item(item);
                }
            }
            context.heap.end_tuple(mark)
        })
    }
}

//! Compiles the operators of the language: logical connectives and `DOMAIN`.

use tla_syntax::span::Span;

use crate::compile::compiler::Compiler;
use crate::compile::environment::TermClosure;
use crate::runtime::{CompiledExpression, VariableShape};
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_negation(
        &mut self,
        operand: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let operand = self.compile_predicate(operand);
        CompiledExpression::new(span, move |context| {
            Ok(Value::from_bool(!operand.evaluate_bool(context)?))
        })
    }

    pub(super) fn compile_implication(
        &mut self,
        premise: &TermClosure<'a>,
        conclusion: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let premise = self.compile_predicate(premise);
        if premise.is_constant_equal_to(false) {
            return CompiledExpression::Constant(Value::TRUE);
        }
        let conclusion = self.compile_predicate(conclusion);
        CompiledExpression::new(span, move |context| {
            Ok(Value::from_bool(
                !premise.evaluate_bool(context)? || conclusion.evaluate_bool(context)?,
            ))
        })
    }

    pub(super) fn compile_equivalence(
        &mut self,
        left: &TermClosure<'a>,
        right: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let (left, right) = (self.compile_predicate(left), self.compile_predicate(right));
        CompiledExpression::new(span, move |context| {
            Ok(Value::from_bool(left.evaluate_bool(context)? == right.evaluate_bool(context)?))
        })
    }

    /// Compiles `DOMAIN function`, which reads one cell if `function` is a split variable.
    pub(super) fn compile_domain_operator(
        &mut self,
        function: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let function = self.compile_expression(function);
        CompiledExpression::new(span, move |context| {
            if let CompiledExpression::SplitVariable(variable) = &function {
                if let Some(length) = variable.read_length(context) {
                    return context.heap.create_interval(1, length);
                }
                if let VariableShape::Function { domain, .. } = variable.shape
                    && context.read_cell(variable.cells.start).strip_marker().is_none()
                {
                    return Ok(domain);
                }
            }
            let function = function.evaluate(context)?;
            context.heap.get_domain(function)
        })
    }
}

//! Compiles the operators of module `FiniteSets`.

use tla_syntax::span::Span;

use crate::compile::compiler::Compiler;
use crate::compile::environment::Environment;
use crate::resolve::program::Term;
use crate::runtime::CompiledExpression;
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_cardinality(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        self.compile_unary(arguments, environment, span, |heap, set| {
            Ok(Value::from_int(heap.expect_set(set)?.len() as i32))
        })
    }

    pub(super) fn compile_is_finite_set(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        if self.is_infinite_set(&environment.create_closure(&arguments[0])) {
            return CompiledExpression::Constant(Value::FALSE);
        }
        self.compile_unary(arguments, environment, span, |heap, set| {
            heap.expect_set(set).map(|_| Value::TRUE)
        })
    }
}

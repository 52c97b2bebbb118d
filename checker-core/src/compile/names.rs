//! Compiles references to names: definitions, parameters, bound names and variables.
//!
//! An argument or a parameterless definition is compiled once, and evaluated call-by-need.

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::Error;
use tla_syntax::span::Span;

use super::analysis::Dependencies;
use super::compiler::Compiler;
use super::environment::{Binding, TermClosure, Thunk};
use super::sharing::RoutineKind;
use crate::resolve::levels::Level;
use crate::resolve::program::{DefinitionBody, DefinitionId, LocalId, Recursion, Term};
use crate::runtime::{CompiledExpression, VariableShape};
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_inlined(&mut self, closure: &TermClosure<'a>) -> CompiledExpression {
        let compile_body =
            |compiler: &mut Self, body: &TermClosure<'a>, _| compiler.compile_expression(body);
        if let Some(call) = self.compile_shared_call(closure, RoutineKind::Value, compile_body) {
            return CompiledExpression::new(closure.term.span, move |context| {
                context.heap.consume_fuel(1)?;
                call.call_routine(context, Value::UNSET, CompiledExpression::evaluate)
            });
        }
        match self.inline_once(closure) {
            Some(inlined_closure) => self.compile_expression(&inlined_closure),
            None => CompiledExpression::from_error(
                closure.term.span,
                Error::evaluation_error(
                    "Expected a value, but found an operator. Apply the operator to arguments.",
                ),
            ),
        }
    }

    pub(super) fn compile_call(
        &mut self,
        definition_id: DefinitionId,
        arguments: &'a [Term],
        closure: &TermClosure<'a>,
    ) -> CompiledExpression {
        let (definition_id, span) =
            (self.program.resolve_replacement(definition_id), closure.term.span);
        if let Some(variable) = self.find_fresh_variable(closure).filter(|_| self.is_primed) {
            self.dependencies.merge(Dependencies { level: Level::Action, ..Dependencies::NONE });
            return CompiledExpression::PrimedVariable(variable, span);
        }
        let definition = self.program.get_definition(definition_id);
        match &definition.body {
            DefinitionBody::Builtin(builtin) => {
                self.compile_builtin_call(*builtin, arguments, &closure.environment, span)
            }
            DefinitionBody::Variable(index) => self.compile_variable(*index, span),
            DefinitionBody::Literal(literal) => self.evaluate_literal(literal).map_or_else(
                |error| CompiledExpression::from_error(span, error),
                CompiledExpression::Constant,
            ),
            DefinitionBody::Table(rows) => {
                let key = self.compile_builtin_syntax(
                    BuiltinSyntax::Tuple,
                    arguments,
                    &closure.environment,
                    span,
                );
                let table = self.evaluate_table(rows);
                CompiledExpression::new(span, move |context| {
                    let key = key.evaluate(context)?;
                    context.heap.apply_function(table.clone()?, key)
                })
            }
            DefinitionBody::Term(body) if definition.recursion == Recursion::Operator => {
                self.compile_recursive_call(definition_id, body, arguments, closure)
            }
            DefinitionBody::Term(body) if arguments.is_empty() => {
                let body = closure
                    .environment
                    .find_defining_scope(definition.scope)
                    .0
                    .create_closure(body);
                match definition.scope {
                    None => self.compile_global_definition(definition_id, &body),
                    Some(_) => self.compile_parameterless_definition(definition_id, &body),
                }
            }
            _ => self.compile_inlined(closure),
        }
    }

    pub(super) fn compile_local(
        &mut self,
        local: LocalId,
        closure: &TermClosure<'a>,
    ) -> CompiledExpression {
        match closure.environment.get_binding(local) {
            Binding::Compiled(CompiledExpression::Slot(slot)) => self.compile_slot(*slot),
            Binding::Compiled(expression) => expression.clone(),
            Binding::Eager { slot, is_primed } => {
                self.compile_eager_binding(*slot, *is_primed, closure.term.span)
            }
            Binding::Lazy(thunk) => {
                self.compile_thunk(thunk, thunk.argument.as_ref().unwrap_or(closure))
            }
            Binding::Operator(_) => self.compile_inlined(closure),
            Binding::Deferred(parameter) => self.compile_deferred_parameter(parameter),
        }
    }

    pub(super) fn compile_slot(&mut self, slot: usize) -> CompiledExpression {
        self.dependencies.merge(Dependencies::from_slot(slot));
        CompiledExpression::Slot(slot)
    }

    fn compile_variable(&mut self, index: usize, span: Span) -> CompiledExpression {
        let variable = self.layout.variables[index].clone();
        self.dependencies.merge(Dependencies::from_variable(&variable, self.is_primed));
        match variable.shape {
            _ if self.is_primed => CompiledExpression::PrimedVariable(variable, span),
            VariableShape::Whole => CompiledExpression::Cell(variable.cells.start),
            _ => CompiledExpression::SplitVariable(variable),
        }
    }

    /// Compiles `body`, the body of the parameterless definition `definition_id`, once for each
    /// instantiation of the definition's scope.
    pub(super) fn compile_parameterless_definition(
        &mut self,
        definition_id: DefinitionId,
        body: &TermClosure<'a>,
    ) -> CompiledExpression {
        let (_, frame) =
            body.environment.find_defining_scope(self.program.get_definition(definition_id).scope);
        let create_thunk = || Thunk::new(None, None);
        let thunk =
            frame.thunks.borrow_mut().entry(definition_id).or_insert_with(create_thunk).clone();
        self.compile_thunk(&thunk, body)
    }

    fn compile_thunk(&mut self, thunk: &Thunk<'a>, body: &TermClosure<'a>) -> CompiledExpression {
        let (variant, mode) = (usize::from(self.is_primed), self.get_mode());
        let cached_compilation =
            (thunk.compilations.borrow().iter()).find_map(|(cached_mode, compilation)| {
                (*cached_mode == mode).then(|| compilation.clone())
            });
        let (expression, dependencies) = cached_compilation.unwrap_or_else(|| {
            let (expression, registers, mut dependencies) =
                self.track_dependencies(|compiler| compiler.compile_expression(body));
            dependencies.discard_local_slots(registers.slots.start);
            // A provisional expression may have an unrecorded read of primed variables. Memoizing
            // such an expression is safe only inside the recursion, whose memos are cleared on each
            // call.
            if dependencies.is_provisional && thunk.memo < self.first_recursive_memo {
                return (expression.with_memo_reset(registers.memos), dependencies);
            }
            let expression = match thunk.memo {
                Some(memo) => {
                    expression.with_memo(registers.memos, memo + variant, dependencies.level)
                }
                None if dependencies.effects.writes_output => {
                    expression.with_memo_reset(registers.memos)
                }
                None => expression
                    .with_memo_reset(registers.memos)
                    .with_definition_cache(dependencies.level, &mut self.context),
            };
            let compilation = (expression, dependencies);
            thunk.compilations.borrow_mut().push((mode, compilation.clone()));
            compilation
        });
        self.dependencies.merge(dependencies);
        expression
    }
}

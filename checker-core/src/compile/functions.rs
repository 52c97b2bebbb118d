//! Compiles function application and EXCEPT.
//!
//! An application of a split variable reads one cell, and an application of a function constructor
//! evaluates the constructor's body for one key.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tla_syntax::ast::Binder;
use tla_syntax::span::Span;

use super::analysis::Dependencies;
use super::compiler::Compiler;
use super::environment::{Binding, Environment, TermClosure};
use super::sharing::RoutineKind;
use crate::resolve::program::{BoundTerm, DefinitionBody, ExceptUpdate, Recursion, Term, TermKind};
use crate::runtime::membership::{FunctionArgument, create_product_test};
use crate::runtime::{CompiledExpression, CompiledUpdate, Variable, VariableShape};
use crate::value::{Value, ValueKind};

impl<'a> Compiler<'a> {
    pub(super) fn compile_except(
        &mut self,
        function: &TermClosure<'a>,
        updates: &'a [ExceptUpdate],
        span: Span,
    ) -> CompiledExpression {
        let (compiled_updates, function) = (
            self.compile_updates(updates, &function.environment),
            self.compile_expression(function),
        );
        CompiledExpression::new(span, move |context| {
            compiled_updates.iter().try_fold(function.evaluate(context)?, |old_value, update| {
                update.apply_to_value(old_value, 0, context)
            })
        })
    }

    pub(super) fn compile_updates(
        &mut self,
        updates: &'a [ExceptUpdate],
        environment: &Environment<'a>,
    ) -> Vec<CompiledUpdate> {
        let compile_update = |update: &'a ExceptUpdate| {
            let keys = self.compile_expressions(&update.keys, environment);
            let (value, registers, _) = self.observe_dependencies(|compiler| {
                let binding = Binding::Eager {
                    slot: compiler.allocate_slot(),
                    is_primed: compiler.is_primed,
                };
                compiler.compile_expression(
                    &environment
                        .with_binding(update.old_value, binding)
                        .create_closure(&update.value),
                )
            });
            CompiledUpdate { keys, value, registers }
        };
        updates.iter().map(compile_update).collect()
    }

    pub(super) fn compile_function_application(
        &mut self,
        function: &TermClosure<'a>,
        key: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let key = self.compile_expression(key);
        self.compile_application(function, key, span)
    }

    fn compile_application(
        &mut self,
        function: &TermClosure<'a>,
        key: CompiledExpression,
        span: Span,
    ) -> CompiledExpression {
        let head_form = self.reduce_to_head_form(function);
        if let TermKind::Call(definition_id, _) = head_form.term.kind
            && let (definition_id, definition) = (
                self.program.resolve_replacement(definition_id),
                self.program.get_definition(definition_id),
            )
            && definition.recursion == Recursion::Function
            && let DefinitionBody::Term(Term { kind: TermKind::Binder(_, bounds, body), .. }) =
                &definition.body
        {
            return self.compile_function_call(
                definition_id,
                vec![key],
                Vec::new(),
                &head_form,
                |compiler, defining_scope| {
                    let slot = compiler.allocate_slot();
                    let key = compiler.compile_eager_binding(slot, compiler.is_primed, span);
                    compiler.compile_constructor_application(
                        bounds,
                        &defining_scope.create_closure(body),
                        key,
                        span,
                    )
                },
            );
        }
        if let TermKind::Binder(Binder::Function, bounds, body) = &head_form.term.kind
            && !self.is_foldable_function(function, &head_form)
        {
            return match self.compile_shared_application(function, &key, span) {
                Some(expression) => expression,
                None => self.compile_constructor_application(
                    bounds,
                    &head_form.with_term(body),
                    key,
                    span,
                ),
            };
        }
        let (expression, _, dependencies) =
            self.track_dependencies(|compiler| compiler.compile_expression(function));
        if let CompiledExpression::SplitVariable(variable) = expression {
            return self.compile_split_application(variable, key, dependencies, span);
        }
        self.dependencies.merge(dependencies);
        match (expression, key.as_constant()) {
            (CompiledExpression::PrimedVariable(variable, _), _)
                if variable.shape != VariableShape::Whole =>
            {
                compile_primed_application(variable, key, span)
            }
            (function, Some(key)) if key.kind() == ValueKind::String => {
                compile_field_access(function, key, span)
            }
            (function, _) => CompiledExpression::new(span, move |context| {
                let (function, key) = (function.evaluate(context)?, key.evaluate(context)?);
                context.heap.apply_function(function, key)
            }),
        }
    }

    /// Returns whether `function`, whose `head_form` is a function constructor, folds to a
    /// constant.
    fn is_foldable_function(
        &mut self,
        function: &TermClosure<'a>,
        head_form: &TermClosure<'a>,
    ) -> bool {
        // Folding compiles the body a second time, and nested constructors multiply that cost.
        if self.is_over_inlining_budget() && std::ptr::eq(function.term, head_form.term) {
            return false;
        }
        self.track_dependencies(|compiler| compiler.compile_expression(function))
            .0
            .as_constant()
            .is_some()
    }

    fn compile_shared_application(
        &mut self,
        function: &TermClosure<'a>,
        key: &CompiledExpression,
        span: Span,
    ) -> Option<CompiledExpression> {
        let call = self.compile_shared_call(
            function,
            RoutineKind::Application,
            |compiler, body, slot| {
                let key = compiler.compile_slot(slot);
                compiler.compile_application(body, key, body.term.span)
            },
        )?;
        let key = key.clone();
        Some(CompiledExpression::new(span, move |context| {
            context.heap.consume_fuel(1)?;
            let key = key.evaluate(context)?;
            call.call_routine(context, key, CompiledExpression::evaluate)
        }))
    }

    /// Compiles `variable[key]`, which reads one cell if the variable's value matches its shape.
    fn compile_split_application(
        &mut self,
        variable: Arc<Variable>,
        key: CompiledExpression,
        dependencies: Dependencies,
        span: Span,
    ) -> CompiledExpression {
        let constant_cell =
            key.as_constant().and_then(|key| variable.find_cell(&self.context.heap, key));
        self.dependencies.merge(Dependencies {
            cell_mask: constant_cell
                .map_or(dependencies.cell_mask, |cell| variable.get_dependency_mask(cell)),
            ..dependencies
        });
        CompiledExpression::new(span, move |context| {
            let key = key.evaluate(context)?;
            if let Some(cell) = constant_cell.or_else(|| variable.find_cell(&context.heap, key)) {
                let value = context.read_cell(cell);
                if value.strip_marker().is_none() {
                    return Ok(value);
                }
            }
            let function = variable.read_current(context)?;
            context.heap.apply_function(function, key)
        })
    }

    /// Compiles `[x \in S |-> body][key]`, where `bounds` is `x \in S`, without constructing the
    /// function, whose domain may be infinite.
    fn compile_constructor_application(
        &mut self,
        bounds: &'a [BoundTerm],
        body: &TermClosure<'a>,
        key: CompiledExpression,
        span: Span,
    ) -> CompiledExpression {
        let (argument, body) = self.compile_function_argument(
            bounds,
            &body.environment,
            key,
            |compiler, environment| {
                compiler.compile_expression(&environment.create_closure(body.term))
            },
        );
        CompiledExpression::new(span, move |context| {
            argument.bind_key(context)?;
            body.evaluate(context)
        })
    }

    /// Returns the `FunctionArgument` that binds `bounds` to `key`, and the result of
    /// `compile_body`. The compiled body must be evaluated after [`FunctionArgument::bind_key`].
    pub(super) fn compile_function_argument<T>(
        &mut self,
        bounds: &'a [BoundTerm],
        environment: &Environment<'a>,
        key: CompiledExpression,
        compile_body: impl FnOnce(&mut Self, &Environment<'a>) -> T,
    ) -> (FunctionArgument, T) {
        let mut tests: Vec<_> = bounds
            .iter()
            .map(|bound| self.compile_membership_test(&environment.create_closure(&bound.set)))
            .collect();
        let domain = if tests.len() == 1 { tests.remove(0) } else { create_product_test(tests) };
        let (bindings, body) = self.with_bounds(bounds, environment, compile_body);
        (FunctionArgument { key, domain_test: domain, bindings }, body)
    }
}

/// Compiles `variable'[key]` for a split variable. The expression reads one cell if the value of
/// `variable'` matches `variable.shape`.
fn compile_primed_application(
    variable: Arc<Variable>,
    key: CompiledExpression,
    span: Span,
) -> CompiledExpression {
    CompiledExpression::new(span, move |context| {
        let key = key.evaluate(context)?;
        if let Some(cell) = variable.find_cell(&context.heap, key)
            && context.assigned_mask & variable.bit != 0
        {
            let value = context.read_next_cell(cell);
            if value.strip_marker().is_none() {
                return Ok(value);
            }
        }
        let function = variable.read_next(context)?;
        context.heap.apply_function(function, key)
    })
}

/// Compiles `record.name`, with an inline cache of the field's index.
fn compile_field_access(record: CompiledExpression, name: Value, span: Span) -> CompiledExpression {
    let cached_index = AtomicUsize::new(0);
    CompiledExpression::new(span, move |context| {
        let record = record.evaluate(context)?;
        if let Some(value) = context.heap.get_field_at(record, name, cached_index.load(Relaxed)) {
            return Ok(value);
        }
        cached_index.store(context.heap.find_key_index(record, name)?.unwrap_or(0), Relaxed);
        context.heap.apply_function(record, name)
    })
}

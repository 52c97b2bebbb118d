//! Compiles constructs that bind names: quantifiers, CHOOSE, and set and function constructors.
//!
//! Each bound name has its own slot. The memos of a binder's body are cleared whenever the bound
//! names receive new values.

use tla_syntax::ast::Binder;
use tla_syntax::error::Error;
use tla_syntax::span::Span;

use super::builtin_syntax::compile_product;
use super::compiler::Compiler;
use super::environment::{Binding, Environment, TermClosure};
use crate::resolve::program::{BoundTerm, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{
    Bindings, BoundPattern, CompiledExpression, CompiledLambda, DomainElements, IterationDomain,
    QuantifierLoop,
};
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_binder(
        &mut self,
        binder: Binder,
        bounds: &'a [BoundTerm],
        body: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        if binder == Binder::Function {
            return self.compile_function_constructor(bounds, body, span);
        }
        if matches!(binder, Binder::Exists | Binder::Forall)
            && let Some(expression) = self.unroll_quantifier(bounds, body, |compiler, copies| {
                compiler.compile_junction(copies, binder == Binder::Exists, span)
            })
        {
            return expression;
        }
        let (quantifier, body) =
            self.compile_loop(bounds, &body.environment, |compiler, environment| {
                compiler.compile_predicate(&environment.create_closure(body.term))
            });
        let element_slot = quantifier.bindings.patterns[0].slot;
        match binder {
            Binder::Exists => CompiledExpression::new(span, move |context| {
                quantifier.any(context, |context| body.evaluate_bool(context)).map(Value::from_bool)
            }),
            Binder::Forall => CompiledExpression::new(span, move |context| {
                let has_counterexample =
                    quantifier.any(context, |context| Ok(!body.evaluate_bool(context)?))?;
                Ok(Value::from_bool(!has_counterexample))
            }),
            Binder::Choose => CompiledExpression::new(span, move |context| {
                if quantifier.any(context, |context| body.evaluate_bool(context))? {
                    return Ok(context.slots[element_slot]);
                }
                let set = quantifier.domains[0].format_set(context)?;
                Err(Error::evaluation_error(format!(
                    r"No element of the set satisfies this CHOOSE. The set is {set}. Guard the CHOOSE with a matching `\E`."
                )))
            }),
            Binder::SetFilter => CompiledExpression::new(span, move |context| {
                let mark = context.heap.begin_collection();
                quantifier.any(context, |context| {
                    if body.evaluate_bool(context)? {
                        context.heap.push_within_limit(mark, context.slots[element_slot])?;
                    }
                    Ok(false)
                })?;
                context.heap.end_sorted_set(mark)
            }),
            Binder::SetMap | Binder::Function => CompiledExpression::new(span, move |context| {
                let mark = context.heap.begin_collection();
                quantifier.any(context, |context| {
                    let value = body.expression.evaluate(context)?;
                    context.heap.push_within_limit(mark, value).map(|()| false)
                })?;
                context.heap.end_set(mark)
            }),
        }
    }

    fn compile_function_constructor(
        &mut self,
        bounds: &'a [BoundTerm],
        body: &TermClosure<'a>,
        span: Span,
    ) -> CompiledExpression {
        let mut sets: Vec<CompiledExpression> = bounds
            .iter()
            .map(|bound| self.compile_expression(&body.with_term(&bound.set)))
            .collect();
        let domain = if sets.len() == 1 { sets.remove(0) } else { compile_product(sets, span) };
        let (bindings, body) =
            self.with_bounds(bounds, &body.environment, |compiler, environment| {
                compiler.compile_expression(&environment.create_closure(body.term))
            });
        CompiledExpression::new(span, move |context| {
            let domain = domain.evaluate(context)?;
            let mark = context.heap.begin_collection();
            for index in 0..context.heap.expect_set(domain)?.len() {
                bindings.bind_element(context, context.heap.get_items(domain)[index])?;
                let value = body.evaluate(context)?;
                context.heap.push_item(value);
            }
            context.heap.end_function(mark, domain)
        })
    }

    /// Compiles `operator`, an operator argument of a built-in.
    pub(super) fn compile_lambda(&mut self, operator: &TermClosure<'a>) -> CompiledLambda {
        let (parameters, body): (&[_], &Term) = match &operator.term.kind {
            TermKind::Lambda(parameters, body) => (parameters, body),
            _ => (&[], operator.term),
        };
        let (body, registers, _) = self.observe_dependencies(|compiler| {
            let environment =
                parameters.iter().fold(operator.environment.clone(), |environment, parameter| {
                    environment.with_binding(
                        parameter.local,
                        Binding::Compiled(CompiledExpression::Slot(compiler.allocate_slot())),
                    )
                });
            compiler.compile_predicate(&environment.create_closure(body))
        });

        CompiledLambda { body, registers }
    }

    pub(super) fn compile_domain(&mut self, set: &TermClosure<'a>) -> IterationDomain {
        let head_form = self.reduce_to_head_form(set);
        let elements = match self.program.match_builtin(head_form.term) {
            Some((Builtin::Range, [low, high])) => DomainElements::Interval(
                self.compile_expression(&head_form.with_term(low)),
                self.compile_expression(&head_form.with_term(high)),
            ),
            _ => DomainElements::Set(self.compile_expression(set)),
        };
        IterationDomain { elements, span: set.term.span }
    }

    /// Returns the compiled loop over `bounds`, and the result of calling `compile_body` with
    /// `environment` extended by the bound names.
    pub(super) fn compile_loop<T>(
        &mut self,
        bounds: &'a [BoundTerm],
        environment: &Environment<'a>,
        compile_body: impl FnOnce(&mut Self, &Environment<'a>) -> T,
    ) -> (QuantifierLoop, T) {
        let domains = bounds
            .iter()
            .map(|bound| self.compile_domain(&environment.create_closure(&bound.set)))
            .collect();
        let (bindings, body) = self.with_bounds(bounds, environment, compile_body);
        (QuantifierLoop { domains, bindings }, body)
    }

    pub(super) fn with_bounds<T>(
        &mut self,
        bounds: &[BoundTerm],
        environment: &Environment<'a>,
        compile_body: impl FnOnce(&mut Self, &Environment<'a>) -> T,
    ) -> (Bindings, T) {
        let ((patterns, body), registers, _) = self.observe_dependencies(|compiler| {
            let (mut environment, mut patterns) = (environment.clone(), Vec::new());
            for bound in bounds {
                let slot = compiler.allocate_slot();
                for local in &bound.locals {
                    let local_slot = if bound.is_tuple { compiler.allocate_slot() } else { slot };
                    environment = environment.with_binding(
                        *local,
                        Binding::Compiled(CompiledExpression::Slot(local_slot)),
                    );
                }
                let component_count = if bound.is_tuple { bound.locals.len() } else { 0 };
                patterns.push(BoundPattern { slot, component_count });
            }
            (patterns, compile_body(compiler, &environment))
        });

        (Bindings { patterns, registers }, body)
    }
}

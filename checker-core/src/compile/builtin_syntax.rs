//! Compiles constructs with dedicated syntax: junctions, IF, CASE, tuples, sets and records.

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use super::analysis::Dependencies;
use super::compiler::Compiler;
use super::environment::{Environment, TermClosure};
use crate::resolve::program::Term;
use crate::runtime::{Cases, CompiledExpression, EvalContext};
use crate::value::{BuilderMark, Value};

impl<'a> Compiler<'a> {
    pub(super) fn compile_builtin_syntax(
        &mut self,
        syntax: BuiltinSyntax,
        operands: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        match syntax {
            BuiltinSyntax::And => {
                self.compile_junction(environment.create_closures(operands), false, span)
            }
            BuiltinSyntax::Or => {
                self.compile_junction(environment.create_closures(operands), true, span)
            }
            BuiltinSyntax::Case => self
                .compile_cases(operands, environment, span, Self::compile_expression)
                .simplify_or_else(|cases| {
                    CompiledExpression::new(span, move |context| {
                        cases.select_arm(context)?.evaluate(context)
                    })
                }),
            BuiltinSyntax::Apply => self.compile_function_application(
                &environment.create_closure(&operands[0]),
                &environment.create_closure(&operands[1]),
                span,
            ),
            BuiltinSyntax::Set => {
                let items = self.compile_expressions(operands, environment);
                CompiledExpression::new(span, move |context| {
                    push_items(&items, context).and_then(|mark| context.heap.end_set(mark))
                })
            }
            BuiltinSyntax::Tuple => {
                let items = self.compile_expressions(operands, environment);
                CompiledExpression::new(span, move |context| {
                    push_items(&items, context).and_then(|mark| context.heap.end_tuple(mark))
                })
            }
            BuiltinSyntax::Record | BuiltinSyntax::RecordSet => {
                match self.sort_record_fields(operands) {
                    Ok((domain, terms)) => {
                        let items = terms
                            .iter()
                            .map(|term| self.compile_expression(&environment.create_closure(term)))
                            .collect();
                        let compile_fields = if syntax == BuiltinSyntax::Record {
                            compile_record
                        } else {
                            compile_record_set
                        };
                        compile_fields(domain, items, span)
                    }
                    Err(error) => CompiledExpression::from_error(span, error),
                }
            }
            BuiltinSyntax::Product => {
                compile_product(self.compile_expressions(operands, environment), span)
            }
            BuiltinSyntax::FunctionSet => {
                self.compile_binary(operands, environment, span, |heap, domain, range| {
                    heap.create_function_set(domain, &vec![range; heap.expect_set(domain)?.len()])
                })
            }
            BuiltinSyntax::BoxAction | BuiltinSyntax::AngleAction => {
                let action = self.compile_predicate(&environment.create_closure(&operands[0]));
                let is_unchanged =
                    self.compile_unchanged_predicate(&environment.create_closure(&operands[1]));
                CompiledExpression::new(span, move |context| {
                    Ok(Value::from_bool(match syntax {
                        BuiltinSyntax::BoxAction => {
                            action.evaluate_bool(context)? || is_unchanged.evaluate_bool(context)?
                        }
                        _ => {
                            action.evaluate_bool(context)?
                                && !is_unchanged.evaluate_bool(context)?
                        }
                    }))
                })
            }
            BuiltinSyntax::WeakFairness | BuiltinSyntax::StrongFairness => {
                self.compile_temporal_error(span)
            }
            BuiltinSyntax::Unsupported(feature) => {
                CompiledExpression::from_error(span, Error::unsupported_error(feature))
            }
        }
    }

    pub(super) fn compile_temporal_error(&mut self, span: Span) -> CompiledExpression {
        self.dependencies.merge(Dependencies::TEMPORAL);
        CompiledExpression::from_error(span, Error::unsupported_error("temporal formulas"))
    }

    /// Compiles `operands` as a disjunction if `short_circuit_value` is `true`, else as a
    /// conjunction. Stops after the first operand that folds to `short_circuit_value`.
    pub(super) fn compile_junction(
        &mut self,
        operands: Vec<TermClosure<'a>>,
        short_circuit_value: bool,
        span: Span,
    ) -> CompiledExpression {
        let mut conditions = Vec::new();
        for operand in operands {
            let condition = self.compile_predicate(&operand);
            let is_short_circuit = condition.is_constant_equal_to(short_circuit_value);
            if !condition.is_constant_equal_to(!short_circuit_value) {
                conditions.push(condition);
            }
            if is_short_circuit {
                break;
            }
        }
        CompiledExpression::new(span, move |context| {
            for condition in &conditions {
                if condition.evaluate_bool(context)? == short_circuit_value {
                    return Ok(Value::from_bool(short_circuit_value));
                }
            }
            Ok(Value::from_bool(!short_circuit_value))
        })
    }

    /// Compiles an IF or a CASE, calling `compile_arm` for each arm. `operands` alternates
    /// conditions and arms, and may end with a default arm. An arm that constant folding proves
    /// unreachable is not compiled.
    pub(super) fn compile_cases<T>(
        &mut self,
        operands: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
        mut compile_arm: impl FnMut(&mut Self, &TermClosure<'a>) -> T,
    ) -> Cases<T> {
        let mut cases = Cases { arms: Vec::new(), default_arm: None, span };
        for pair in operands.chunks(2) {
            let arm_closure = environment.create_closure(&pair[pair.len() - 1]);
            match (pair.len() == 2)
                .then(|| self.compile_predicate(&environment.create_closure(&pair[0])))
            {
                Some(condition) if condition.is_constant_equal_to(false) => {}
                Some(condition) if !condition.is_constant_equal_to(true) => {
                    cases.arms.push((condition, compile_arm(self, &arm_closure)))
                }
                _ => return Cases { default_arm: Some(compile_arm(self, &arm_closure)), ..cases },
            }
        }
        cases
    }

    /// Returns the set of a record's field names, and the fields' terms in the order of that set.
    /// `operands` alternates field names and field terms.
    pub(super) fn sort_record_fields(
        &mut self,
        operands: &'a [Term],
    ) -> Result<(Value, Vec<&'a Term>)> {
        let root_environment = self.root_environment.clone();
        let names = operands.iter().step_by(2).filter_map(|name| {
            self.compile_expression(&root_environment.create_closure(name)).as_constant()
        });
        let names: Vec<Value> = names.collect();
        let heap = &mut self.context.heap;
        let domain = heap.create_set(&names)?;
        if domain.len() * 2 != operands.len() {
            return Err(Error::evaluation_error(
                "This record has two fields with the same name. Rename or remove one of them.",
            ));
        }
        let find_field_index = |name| names.iter().position(|field_name| field_name == name);
        let terms = heap
            .get_items(domain)
            .iter()
            .filter_map(find_field_index)
            .map(|index| &operands[2 * index + 1])
            .collect();
        Ok((heap.intern(domain), terms))
    }
}

fn compile_record(
    domain: Value,
    fields: Vec<CompiledExpression>,
    span: Span,
) -> CompiledExpression {
    CompiledExpression::new(span, move |context| {
        let mark = push_items(&fields, context)?;
        context.heap.end_function(mark, domain)
    })
}

#[inline(always)]
fn push_items(items: &[CompiledExpression], context: &mut EvalContext) -> Result<BuilderMark> {
    let mark = context.heap.begin_collection();
    for item in items {
        let value = item.evaluate(context)?;
        context.heap.push_item(value);
    }
    Ok(mark)
}

pub(super) fn compile_product(sets: Vec<CompiledExpression>, span: Span) -> CompiledExpression {
    CompiledExpression::new(span, move |context| {
        let sets = evaluate_expressions(&sets, context)?;
        context.heap.create_product(&sets)
    })
}

fn compile_record_set(
    names: Value,
    sets: Vec<CompiledExpression>,
    span: Span,
) -> CompiledExpression {
    CompiledExpression::new(span, move |context| {
        let sets = evaluate_expressions(&sets, context)?;
        context.heap.create_function_set(names, &sets)
    })
}

fn evaluate_expressions(
    expressions: &[CompiledExpression],
    context: &mut EvalContext,
) -> Result<Vec<Value>> {
    expressions.iter().map(|expression| expression.evaluate(context)).collect()
}

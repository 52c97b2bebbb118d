//! Compiles calls of built-in operators, with one file for each TLA+ module.
//!
//! To add a built-in, declare the operator in [`crate::resolve::standard`], and add a match arm to
//! `compile_builtin_operation`. An implementation longer than one expression belongs in the file of
//! the operator's module. Declare any side effect in `Builtin::get_effects`.

use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use self::integers::{
    compute_difference, compute_power, compute_product, compute_quotient, compute_remainder,
    compute_sum,
};
use crate::compile::compiler::Compiler;
use crate::compile::environment::Environment;
use crate::resolve::program::Term;
use crate::resolve::standard::Builtin;
use crate::runtime::CompiledExpression;
use crate::value::{Heap, Value, ValueKind};

mod finite_sets;
mod integers;
mod language;
mod native;
mod sequences;
mod tlc;

const INFINITE_SET_MESSAGE: &str = "This set is infinite, so it can only be used in a membership \
    test. To enumerate it, use a finite set such as 0..N, or replace it in the config.";

impl<'a> Compiler<'a> {
    pub(in crate::compile) fn compile_builtin_call(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        let expression = self.compile_builtin_operation(builtin, arguments, environment, span);
        let effects = builtin.get_effects();
        if effects.is_pure() {
            return expression;
        }
        self.dependencies.effects |= effects;
        CompiledExpression::from_closure(move |context| {
            context.is_cacheable = false;
            expression.evaluate(context)
        })
    }

    fn compile_builtin_operation(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
    ) -> CompiledExpression {
        use Builtin::*;
        let get_operand = |index: usize| environment.create_closure(&arguments[index]);
        match builtin {
            True => CompiledExpression::Constant(Value::TRUE),
            False => CompiledExpression::Constant(Value::FALSE),
            Booleans => CompiledExpression::new(span, |context| {
                context.heap.create_set(&[Value::FALSE, Value::TRUE])
            }),
            Not => self.compile_negation(&get_operand(0), span),
            And => self.compile_junction(environment.create_closures(arguments), false, span),
            Or => self.compile_junction(environment.create_closures(arguments), true, span),
            Implies => self.compile_implication(&get_operand(0), &get_operand(1), span),
            Equivalent => self.compile_equivalence(&get_operand(0), &get_operand(1), span),
            Equal => self.compile_binary(arguments, environment, span, |heap, left, right| {
                Ok(Value::from_bool(heap.are_equal(left, right)?))
            }),
            NotEqual => self.compile_binary(arguments, environment, span, |heap, left, right| {
                Ok(Value::from_bool(!heap.are_equal(left, right)?))
            }),
            In => self.compile_membership(&get_operand(0), &get_operand(1), true, span),
            NotIn => self.compile_membership(&get_operand(0), &get_operand(1), false, span),
            SubsetOrEqual => self.compile_subset_test(&get_operand(0), &get_operand(1), span),
            Union => self.compile_binary(arguments, environment, span, Heap::compute_union),
            Intersection => self.compile_intersection(&get_operand(0), &get_operand(1), span),
            Difference => self.compile_set_filter(&get_operand(0), &get_operand(1), false, span),
            PowerSet => self.compile_unary(arguments, environment, span, Heap::create_power_set),
            BigUnion => self.compile_unary(arguments, environment, span, Heap::compute_big_union),
            Domain => self.compile_domain_operator(&get_operand(0), span),
            Prime => self
                .with_prime(|compiler| compiler.compile_expression(&get_operand(0)))
                .unwrap_or_else(|error| CompiledExpression::from_error(span, error)),
            Unchanged => self.compile_unchanged_predicate(&get_operand(0)).expression,
            Enabled => self.compile_enabled(
                arguments.get(1).map(|term| environment.create_closure(term)),
                span,
                |compiler| compiler.compile_action(&get_operand(0)),
            ),
            Always | Eventually | LeadsTo | WhilePlus => self.compile_temporal_error(span),

            Add => self.compile_arithmetic(arguments, environment, span, compute_sum),
            Subtract => self.compile_arithmetic(arguments, environment, span, compute_difference),
            Multiply => self.compile_arithmetic(arguments, environment, span, compute_product),
            Divide => self.compile_arithmetic(arguments, environment, span, compute_quotient),
            Modulo => self.compile_arithmetic(arguments, environment, span, compute_remainder),
            Power => self.compile_arithmetic(arguments, environment, span, compute_power),
            Negate => self.compile_minus(arguments, environment, span),
            Less => self.compile_comparison(arguments, environment, span, i32::lt),
            Greater => self.compile_comparison(arguments, environment, span, i32::gt),
            LessOrEqual => self.compile_comparison(arguments, environment, span, i32::le),
            GreaterOrEqual => self.compile_comparison(arguments, environment, span, i32::ge),
            Range => self.compile_range(arguments, environment, span),

            Len => self.compile_length(&get_operand(0), span),
            Concat => {
                self.compile_binary(arguments, environment, span, Heap::concatenate_sequences)
            }
            Append => self.compile_binary(arguments, environment, span, Heap::append_item),
            Head => self.compile_unary(arguments, environment, span, |heap, sequence| {
                heap.get_head(sequence)
            }),
            Tail => self.compile_unary(arguments, environment, span, Heap::get_tail),
            SubSeq => self.compile_sub_seq(arguments, environment, span),
            SelectSeq => self.compile_select_seq(arguments, environment, span),

            Cardinality => self.compile_cardinality(arguments, environment, span),
            IsFiniteSet => self.compile_is_finite_set(arguments, environment, span),

            Fold => self.compile_fold(arguments, environment, span),
            SetToSeq => self.compile_unary(arguments, environment, span, Heap::set_to_sequence),
            KSubset => {
                self.compile_binary(arguments, environment, span, Heap::enumerate_subsets_of_size)
            }
            IsFunction => self.compile_unary(arguments, environment, span, |_, value| {
                Ok(Value::from_bool(value.is_function()))
            }),
            IsInteger => self.compile_unary(arguments, environment, span, |_, value| {
                Ok(Value::from_bool(value.kind() == ValueKind::Int))
            }),
            ArgumentError => self.compile_argument_error(arguments, environment, span),

            MapsTo => self.compile_binary(arguments, environment, span, |heap, key, value| {
                heap.create_function(&[(key, value)])
            }),
            MergeFunctions => {
                self.compile_binary(arguments, environment, span, Heap::merge_functions)
            }
            Permutations => {
                self.compile_unary(arguments, environment, span, Heap::create_permutations)
            }
            SortSeq => self.compile_sort_seq(arguments, environment, span),
            TlcGet => self.compile_tlc_get(&get_operand(0), span),
            TlcEval => self.compile_expression(&get_operand(0)),
            ToString => self.compile_to_string(&get_operand(0), span),
            Print | PrintT => self.compile_print(arguments, environment, span),
            Assert => self.compile_assert(&get_operand(0), &get_operand(1), span),

            Nat | Int | Strings | Seq => {
                CompiledExpression::from_error(span, Error::evaluation_error(INFINITE_SET_MESSAGE))
            }
            Unsupported(feature) => {
                CompiledExpression::from_error(span, Error::unsupported_error(feature))
            }
        }
    }

    pub(in crate::compile) fn compile_operands<const N: usize>(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
    ) -> [CompiledExpression; N] {
        std::array::from_fn(|index| {
            self.compile_expression(&environment.create_closure(&arguments[index]))
        })
    }

    fn compile_unary(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
        operation: impl Fn(&mut Heap, Value) -> Result<Value> + Send + Sync + 'static,
    ) -> CompiledExpression {
        let [operand] = self.compile_operands(arguments, environment);
        CompiledExpression::new(span, move |context| {
            let operand = operand.evaluate(context)?;
            operation(&mut context.heap, operand)
        })
    }

    pub(in crate::compile) fn compile_binary(
        &mut self,
        arguments: &'a [Term],
        environment: &Environment<'a>,
        span: Span,
        operation: impl Fn(&mut Heap, Value, Value) -> Result<Value> + Send + Sync + 'static,
    ) -> CompiledExpression {
        let [left, right] = self.compile_operands(arguments, environment);
        CompiledExpression::new(span, move |context| {
            let (left, right) = (left.evaluate(context)?, right.evaluate(context)?);
            operation(&mut context.heap, left, right)
        })
    }
}

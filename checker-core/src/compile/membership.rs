//! Compiles `x \in S` from the syntactic form of `S`, so that a large or infinite set is never
//! enumerated.

use tla_syntax::ast::{Binder, BuiltinSyntax};

use super::compiler::Compiler;
use super::environment::{Environment, TermClosure};
use super::sharing::RoutineKind;
use crate::resolve::program::{Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::CompiledExpression;
use crate::runtime::membership::{
    MembershipTest, combine_tests, create_domain_error, create_enumerated_test,
    create_function_set_test, create_indexed_union_test, create_interval_test,
    create_k_subset_test, create_kind_test, create_power_set_test, create_product_test,
    create_sequence_test, memoize_test,
};
use crate::value::{Value, ValueKind};

impl<'a> Compiler<'a> {
    pub(super) fn compile_membership_test(&mut self, set: &TermClosure<'a>) -> MembershipTest {
        let head_form = self.reduce_to_set_form(set);
        // The value of a named set is cached, whereas a symbolic membership test would re-evaluate
        // the set's operands.
        let is_named = !std::ptr::eq(head_form.term, set.term);
        let (test, registers, dependencies) = self.track_dependencies(|compiler| {
            compiler.with_depth_limit(|compiler| {
                if is_named && !compiler.is_symbolic_set(&head_form) {
                    return None;
                }
                compiler
                    .compile_shared_membership(set)
                    .or_else(|| compiler.compile_symbolic_membership(&head_form))
            })
        });
        if let Ok(Some(test)) = test {
            self.dependencies.merge(dependencies);
            return if dependencies.is_constant(&registers) { memoize_test(test) } else { test };
        }
        create_enumerated_test(self.compile_expression(set), set.term.span)
    }

    fn compile_shared_membership(&mut self, set: &TermClosure<'a>) -> Option<MembershipTest> {
        let call =
            self.compile_shared_call(set, RoutineKind::Membership, |compiler, body, _| {
                compiler.compile_membership_test(body)
            })?;
        Some(Box::new(move |context, element| {
            call.call_routine(context, Value::UNSET, |test, context| test(context, element))
        }))
    }

    fn compile_membership_tests(
        &mut self,
        sets: impl IntoIterator<Item = &'a Term>,
        environment: &Environment<'a>,
    ) -> Vec<MembershipTest> {
        sets.into_iter()
            .map(|set| self.compile_membership_test(&environment.create_closure(set)))
            .collect()
    }

    fn compile_symbolic_membership(
        &mut self,
        TermClosure { term, environment }: &TermClosure<'a>,
    ) -> Option<MembershipTest> {
        if let Some((builtin, arguments)) = self.program.match_builtin(term) {
            return self.compile_builtin_membership(builtin, arguments, environment);
        }
        Some(match &term.kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::Product, sets) => {
                create_product_test(self.compile_membership_tests(sets, environment))
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::RecordSet, operands) => {
                let (names, sets) = self.sort_record_fields(operands).ok()?;
                let tests = self.compile_membership_tests(sets, environment);
                create_function_set_test(
                    CompiledExpression::Constant(names),
                    move |context, index, value| tests[index](context, value),
                )
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::FunctionSet, operands) => {
                let domain = self.compile_expression(&environment.create_closure(&operands[0]));
                let test = self.compile_membership_test(&environment.create_closure(&operands[1]));
                create_function_set_test(domain, move |context, _, value| test(context, value))
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands) => self
                .compile_cases(operands, environment, term.span, Self::compile_membership_test)
                .simplify_or_else(|cases| {
                    Box::new(move |context, element| cases.select_arm(context)?(context, element))
                }),
            TermKind::BuiltinSyntax(BuiltinSyntax::Apply, operands) => {
                return self.compile_selection_membership(
                    &environment.create_closure(&operands[0]),
                    &environment.create_closure(&operands[1]),
                );
            }
            TermKind::Binder(Binder::SetFilter, bounds, body) => {
                let base_test =
                    self.compile_membership_test(&environment.create_closure(&bounds[0].set));
                let (bindings, predicate) =
                    self.with_bounds(bounds, environment, |compiler, environment| {
                        compiler.compile_predicate(&environment.create_closure(body))
                    });
                Box::new(move |context, element| {
                    if !base_test(context, element)? {
                        return Ok(false);
                    }
                    bindings.bind_element(context, element)?;
                    Ok(predicate.evaluate_bool(context)?)
                })
            }
            _ => return None,
        })
    }

    fn compile_builtin_membership(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Term],
        environment: &Environment<'a>,
    ) -> Option<MembershipTest> {
        Some(match builtin {
            Builtin::Nat => create_kind_test(ValueKind::Int, "an integer", |_, element| {
                Ok(element.as_int() >= Some(0))
            }),
            Builtin::Int => create_kind_test(ValueKind::Int, "an integer", |_, _| Ok(true)),
            Builtin::Strings => create_kind_test(ValueKind::String, "a string", |_, _| Ok(true)),
            Builtin::Range => {
                let [low, high] = self.compile_operands(arguments, environment);
                create_interval_test(low, high)
            }
            Builtin::Seq => create_sequence_test(
                self.compile_membership_test(&environment.create_closure(&arguments[0])),
            ),
            Builtin::PowerSet => create_power_set_test(
                self.compile_membership_test(&environment.create_closure(&arguments[0])),
            ),
            Builtin::KSubset => {
                let [size] = self.compile_operands(arguments, environment);
                create_k_subset_test(
                    size,
                    self.compile_membership_test(&environment.create_closure(&arguments[1])),
                )
            }
            Builtin::Union => {
                combine_tests(self.compile_membership_tests(arguments, environment), true)
            }
            Builtin::Intersection => {
                combine_tests(self.compile_membership_tests(arguments, environment), false)
            }
            Builtin::Difference => {
                let tests = self.compile_membership_tests(arguments, environment);
                Box::new(move |context, element| {
                    Ok(tests[0](context, element)? && !tests[1](context, element)?)
                })
            }
            Builtin::BigUnion => {
                return self
                    .compile_big_union_membership(&environment.create_closure(&arguments[0]));
            }
            _ => return None,
        })
    }

    fn compile_big_union_membership(&mut self, sets: &TermClosure<'a>) -> Option<MembershipTest> {
        let TermClosure { term, environment } = self.reduce_to_head_form(sets);
        match &term.kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::Set, sets) => {
                Some(combine_tests(self.compile_membership_tests(sets, &environment), true))
            }
            TermKind::Binder(Binder::SetMap, bounds, body) => {
                let (quantifier, test) =
                    self.compile_loop(bounds, &environment, |compiler, environment| {
                        compiler.compile_membership_test(&environment.create_closure(body))
                    });
                Some(create_indexed_union_test(quantifier, test))
            }
            _ => None,
        }
    }

    /// Compiles a membership test for `table[key]`, where `table` is a function, record or tuple of
    /// symbolic sets.
    fn compile_selection_membership(
        &mut self,
        table: &TermClosure<'a>,
        key: &TermClosure<'a>,
    ) -> Option<MembershipTest> {
        let head_form = self.reduce_to_set_form(table);
        if !self.contains_symbolic_set(&head_form) {
            return None;
        }
        let (expression, ..) = self.track_dependencies(|compiler| {
            compiler.compile_speculatively(|compiler| compiler.compile_expression(table))
        });
        if expression.as_constant().is_some() {
            return None;
        }
        let (keys, sets) = match &head_form.term.kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::Record, operands) => {
                self.sort_record_fields(operands).ok()?
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, operands) => {
                let indices = self.context.heap.create_interval(1, operands.len() as i32).ok()?;
                (self.context.heap.intern(indices), operands.iter().collect())
            }
            TermKind::Binder(Binder::Function, bounds, body) => {
                let key = self.compile_expression(key);
                let (argument, test) = self.compile_function_argument(
                    bounds,
                    &head_form.environment,
                    key,
                    |compiler, environment| {
                        compiler.compile_membership_test(&environment.create_closure(body))
                    },
                );
                return Some(Box::new(move |context, element| {
                    argument.bind_key(context)?;
                    test(context, element)
                }));
            }
            _ => return None,
        };
        let (key, tests) = (
            self.compile_expression(key),
            self.compile_membership_tests(sets, &head_form.environment),
        );
        Some(Box::new(move |context, element| {
            let key = key.evaluate(context)?;
            match context.heap.find_element_index(keys, key)? {
                Some(index) => tests[index](context, element),
                None => Err(create_domain_error(&context.heap, key).into()),
            }
        }))
    }
}

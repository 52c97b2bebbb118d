//! Compiles recursive operators and functions. A body is compiled once for each specialization, and
//! its dependencies are provisional until the outermost recursion is complete.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use tla_syntax::error::Error;
use tla_syntax::span::Span;

use super::analysis::{Dependencies, SizeClass};
use super::compiler::Compiler;
use super::environment::{Binding, Environment, TermClosure, Thunk};
use crate::resolve::levels::Level;
use crate::resolve::program::{DefinitionId, Term};
use crate::runtime::{
    ActionNode, CompiledExpression, CompiledPredicate, RecursiveBody, call_recursive_body,
    read_eager_slot,
};

const MAX_INLINED_CALL_DEPTH: u32 = 32;
const MAX_INLINED_CALLS: u32 = 256;

/// The remaining nesting depth and total number of recursive calls that an action may inline.
#[derive(Clone, Copy)]
pub struct InliningBudget {
    depth: u32,
    call_count: u32,
}

pub struct RecursiveFunction {
    compiled_body: Arc<RecursiveBody>,
    dependencies: Cell<Dependencies>,
}

impl<'a> Compiler<'a> {
    pub(super) fn compile_recursive_call(
        &mut self,
        definition_id: DefinitionId,
        body: &'a Term,
        arguments: &'a [Term],
        call: &TermClosure<'a>,
    ) -> CompiledExpression {
        let thunks: Vec<_> = arguments
            .iter()
            .map(|argument| self.bind_symbolic_argument(argument, &call.environment))
            .collect();
        let eager_arguments = arguments.iter().zip(&thunks).filter(|(_, thunk)| thunk.is_none());
        let (arguments, _, dependencies) = self.observe_dependencies(|compiler| {
            eager_arguments
                .map(|(argument, _)| compiler.compile_expression(&call.with_term(argument)))
                .collect()
        });
        let specialization = thunks.iter().map(|thunk| thunk.as_ref()?.memo).collect();
        let expression = self.compile_function_call(
            definition_id,
            arguments,
            specialization,
            call,
            |compiler, defining_scope| {
                let parameters =
                    compiler.program.get_definition(definition_id).parameters.iter().zip(thunks);
                let environment =
                    parameters.fold(defining_scope.clone(), |environment, (parameter, thunk)| {
                        let create_slot = || Binding::Eager {
                            slot: compiler.allocate_slot(),
                            is_primed: compiler.is_primed,
                        };
                        environment.with_binding(
                            parameter.local,
                            thunk.map_or_else(create_slot, Binding::Lazy),
                        )
                    });
                compiler.compile_expression(&environment.create_closure(body))
            },
        );
        if dependencies.level < Level::Action && !dependencies.is_provisional {
            return expression;
        }
        CompiledExpression::new(call.term.span, move |context| {
            let had_primed_arguments = std::mem::replace(&mut context.has_primed_arguments, true);
            let result = expression.evaluate(context);
            context.has_primed_arguments = had_primed_arguments;
            result
        })
    }

    /// Returns a thunk if `argument` contains a symbolic set and is defined outside the recursion.
    /// The recursive operator is specialized for the thunk, so that a membership test does not
    /// enumerate the set.
    fn bind_symbolic_argument(
        &mut self,
        argument: &'a Term,
        environment: &Environment<'a>,
    ) -> Option<Rc<Thunk<'a>>> {
        if self.get_nested_size_class(&environment.create_closure(argument)) <= SizeClass::Interval
        {
            return None;
        }
        let Binding::Lazy(thunk) = self.bind_argument(argument, environment) else { return None };
        (self.first_recursive_memo.is_none() || thunk.memo < self.first_recursive_memo)
            .then_some(thunk)
    }

    /// Compiles `call`, a call of the recursive definition `definition_id`, and compiles the
    /// callee's body on a cache miss. `compile_body` must first allocate one slot for each of
    /// `arguments`. `specialization` holds the memo index of each argument that is compiled into
    /// the body instead of being passed in a slot.
    pub(super) fn compile_function_call(
        &mut self,
        definition_id: DefinitionId,
        arguments: Vec<CompiledExpression>,
        specialization: Vec<Option<usize>>,
        call: &TermClosure<'a>,
        compile_body: impl FnOnce(&mut Self, &Environment<'a>) -> CompiledExpression,
    ) -> CompiledExpression {
        let (defining_scope, frame) =
            call.environment.find_defining_scope(self.program.get_definition(definition_id).scope);
        let key = (definition_id, self.get_mode(), specialization);
        let cached_function = frame.recursive_functions.borrow().get(&key).cloned();
        let function = cached_function.unwrap_or_else(|| {
            // Until the body is compiled, `min_slot` is a sentinel slot, which prevents constant
            // folding of a call.
            let dependencies = Cell::new(Dependencies {
                min_slot: self.allocate_slot(),
                cell_mask: u64::MAX,
                is_provisional: true,
                ..Dependencies::NONE
            });
            let function =
                Rc::new(RecursiveFunction { compiled_body: Arc::default(), dependencies });
            frame.recursive_functions.borrow_mut().insert(key, function.clone());
            self.compile_recursive_body(&function, |compiler| {
                compile_body(compiler, defining_scope)
            });
            function
        });
        self.dependencies.merge(function.dependencies.get());
        let compiled_body = function.compiled_body.clone();
        CompiledExpression::new(call.term.span, move |context| {
            context.with_recursion_limit(|context| {
                call_recursive_body(&compiled_body, &arguments, context)
            })
        })
    }

    fn compile_recursive_body(
        &mut self,
        function: &Rc<RecursiveFunction>,
        compile_body: impl FnOnce(&mut Self) -> CompiledExpression,
    ) {
        let (first_nested_index, marker_slot) =
            (self.recursive_functions.len(), function.dependencies.get().min_slot);
        let outer_first_memo = self.first_recursive_memo;
        self.first_recursive_memo.get_or_insert(self.context.memos.len());
        let (body, registers, mut dependencies) = self.track_dependencies(compile_body);
        self.first_recursive_memo = outer_first_memo;
        dependencies.is_provisional &= outer_first_memo.is_some();
        dependencies.discard_local_slots(marker_slot);
        function.dependencies.set(dependencies);
        // Nested functions may call `function`, and were compiled before `dependencies` was known.
        for nested_function in &self.recursive_functions[first_nested_index..] {
            let mut nested_dependencies = nested_function.dependencies.get();
            nested_dependencies.merge(dependencies);
            nested_function.dependencies.set(Dependencies {
                is_provisional: dependencies.is_provisional,
                ..nested_dependencies
            });
        }
        self.recursive_functions.push(function.clone());
        function.compiled_body.get_or_init(|| (body, registers));
    }

    /// Inlines the recursive `call` up to a depth limit, because in an action the operator may
    /// branch and assign variables.
    pub(super) fn compile_recursive_action(&mut self, call: &TermClosure<'a>) -> ActionNode {
        if let Some(budget) = self.recursion_budget {
            return self.inline_recursive_call(call, budget);
        }
        // Halves `depth` until inlining stays within the budget, so all branches have equal depth.
        let mut depth = if self.has_code_budget() {
            MAX_INLINED_CALL_DEPTH
        } else {
            MAX_INLINED_CALL_DEPTH / 8
        };
        loop {
            let node = self.inline_recursive_call(
                call,
                InliningBudget { depth, call_count: MAX_INLINED_CALLS },
            );
            if self
                .recursion_budget
                .take()
                .is_none_or(|remaining_budget| remaining_budget.call_count > 0)
                || depth == 1
            {
                return node;
            }
            depth /= 2;
        }
    }

    fn inline_recursive_call(
        &mut self,
        call: &TermClosure<'a>,
        InliningBudget { depth, call_count }: InliningBudget,
    ) -> ActionNode {
        let Some(body) = (depth > 0 && call_count > 0).then(|| self.bind_call_body(call)).flatten()
        else {
            return self.compile_recursive_guard(call);
        };
        self.recursion_budget =
            Some(InliningBudget { depth: depth - 1, call_count: call_count - 1 });
        let node = self.compile_action(&body);
        self.recursion_budget
            .iter_mut()
            .for_each(|remaining_budget| remaining_budget.depth = depth);
        node
    }

    /// Compiles `call`, which exceeds the inlining budget, as a guard. An evaluation error while
    /// variables are unassigned suggests that `call` assigns variables, and is reported as
    /// `Unsupported`.
    fn compile_recursive_guard(&mut self, call: &TermClosure<'a>) -> ActionNode {
        let (CompiledPredicate { expression, span }, _, dependencies) =
            self.observe_dependencies(|compiler| compiler.compile_predicate(call));
        let all_variables = self.get_all_variables_mask();
        let expression = CompiledExpression::new(span, move |context| {
            match expression.evaluate(context) {
                Err(_)
                    if dependencies.level == Level::Action
                        && context.assigned_mask != all_variables =>
                {
                    Err(Error::unsupported_error(
                        "a RECURSIVE operator that gives variables their values this many calls deep",
                    ))
                }
                result => result,
            }
        });
        ActionNode::Guard(CompiledPredicate { expression, span })
    }

    /// Compiles a read of `slot`, which holds an eagerly evaluated binding: a parameter of a
    /// recursive operator, or `@`.
    pub(super) fn compile_eager_binding(
        &mut self,
        slot: usize,
        is_slot_primed: bool,
        span: Span,
    ) -> CompiledExpression {
        self.compile_slot(slot);
        if is_slot_primed != self.is_primed {
            let feature = "a prime on `@` or on a parameter of a RECURSIVE operator";
            return CompiledExpression::from_error(span, Error::unsupported_error(feature));
        }
        CompiledExpression::new(span, move |context| read_eager_slot(context, slot))
    }
}

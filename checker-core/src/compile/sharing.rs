//! Shared routines, which keep compile time polynomial where inlining would be exponential.
//!
//! Once a formula exceeds the inlining budget, a definition is compiled once for all calls with the
//! same [`RoutineKey`]. A *deferred* argument is passed lazily at run time. A *structural* argument
//! affects code generation, so the routine is specialized for that argument.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::{Dependencies, is_closed_term, resolve_operator};
use super::compiler::Compiler;
use super::enabled::CompilationMode;
use super::environment::{Binding, TermClosure, Thunk};
use crate::resolve::levels::Level;
use crate::resolve::program::{DefinitionBody, FormalParameter, Recursion, TermKind};
use crate::runtime::{
    CompiledExpression, Effects, SharedCall, SharedRoutine, evaluate_shared_argument,
};
use crate::value::Value;

/// The kind of code to which a call is compiled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RoutineKind {
    Value,
    /// The value of a function at one key.
    Application,
    Membership,
    Action,
}

/// The addresses of a term and of its environment.
type ClosureId = (usize, usize);

#[derive(PartialEq, Eq, Hash)]
enum ArgumentKey {
    Structural(ClosureId),
    Deferred(Level, Effects),
}

#[derive(PartialEq, Eq, Hash)]
pub struct RoutineKey {
    body: ClosureId,
    arguments: Vec<ArgumentKey>,
    kind: RoutineKind,
    mode: CompilationMode,
    /// The `first_recursive_memo` of the enclosing recursion. Provisional dependencies are invalid
    /// outside that recursion.
    recursion: Option<usize>,
}

pub struct CachedRoutine<'a> {
    /// A [`SharedRoutine`] whose type parameter is determined by the key's `kind`.
    routine: Arc<dyn Any + Send + Sync>,
    dependencies: Dependencies,
    /// One parameter for each deferred argument.
    parameters: Vec<Rc<DeferredParameter>>,
    /// Retains the closures so that the addresses in the `RoutineKey` are not reallocated.
    _closures: Vec<TermClosure<'a>>,
}

pub type RoutineCache<'a> = FxHashMap<RoutineKey, Rc<CachedRoutine<'a>>>;

pub struct DeferredParameter {
    /// The slot that holds the call's index in the run-time argument stack.
    frame_slot: usize,
    index: usize,
    memo: usize,
    level: Level,
    effects: Effects,
    /// Whether the call is under a prime.
    is_primed: bool,
    /// Whether the routine uses the unmodified (0) and the primed (1) variant of the argument.
    is_used: [Cell<bool>; 2],
}

struct Callee<'a> {
    parameters: &'a [FormalParameter],
    arguments: Vec<TermClosure<'a>>,
    body: TermClosure<'a>,
}

enum ClassifiedArgument<'a> {
    Structural(TermClosure<'a>),
    Deferred(CompiledExpression, Dependencies),
}

impl<'a> Compiler<'a> {
    /// Compiles `call` as a call of a shared routine of `kind`. Returns `None` if `call` is not a
    /// call term, or should be inlined. `compile_body` receives the callee's body and the slot of
    /// the application key.
    pub(super) fn compile_shared_call<T: Send + Sync + 'static>(
        &mut self,
        call: &TermClosure<'a>,
        kind: RoutineKind,
        compile_body: impl FnOnce(&mut Self, &TermClosure<'a>, usize) -> T,
    ) -> Option<SharedCall<T>> {
        if !self.is_over_inlining_budget() {
            return None;
        }
        let callee = self.find_callee(call)?;
        let arguments: Vec<_> = callee
            .arguments
            .iter()
            .map(|argument_closure| self.classify_argument(argument_closure))
            .collect();
        let get_key = |argument: &ClassifiedArgument| match argument {
            ClassifiedArgument::Structural(head_form) => {
                ArgumentKey::Structural(get_closure_id(head_form))
            }
            ClassifiedArgument::Deferred(_, dependencies) => {
                ArgumentKey::Deferred(dependencies.level, dependencies.effects)
            }
        };
        let key = RoutineKey {
            body: get_closure_id(&callee.body),
            arguments: arguments.iter().map(get_key).collect(),
            kind,
            mode: self.get_mode(),
            recursion: self.first_recursive_memo,
        };
        let entry = self.shared_routines.get(&key).cloned().unwrap_or_else(|| {
            let entry = Rc::new(self.compile_routine(&callee, &arguments, compile_body));
            self.shared_routines.insert(key, entry.clone());
            entry
        });
        self.dependencies.merge(entry.dependencies);
        let deferred_arguments =
            callee.arguments.iter().zip(arguments).filter_map(|(argument_closure, argument)| {
                match argument {
                    ClassifiedArgument::Deferred(expression, dependencies) => {
                        Some((argument_closure, expression, dependencies))
                    }
                    ClassifiedArgument::Structural(_) => None,
                }
            });
        let mut variants = Vec::new();
        for ((argument_closure, expression, dependencies), parameter) in
            deferred_arguments.zip(&entry.parameters)
        {
            if parameter.is_used[0].get() {
                self.dependencies.merge(dependencies);
            }
            let primed_expression = match parameter.is_used[1].get() {
                true => self.with_prime(|compiler| compiler.compile_expression(argument_closure)),
                false => Ok(CompiledExpression::Constant(Value::UNSET)),
            };
            let defer_error =
                |error| CompiledExpression::from_error(argument_closure.term.span, error);
            variants.push([expression, primed_expression.unwrap_or_else(defer_error)]);
        }
        let arguments = variants.into();
        Some(SharedCall { routine: entry.routine.clone().downcast().ok()?, arguments })
    }

    fn compile_routine<T: Send + Sync + 'static>(
        &mut self,
        callee: &Callee<'a>,
        arguments: &[ClassifiedArgument<'a>],
        compile_body: impl FnOnce(&mut Self, &TermClosure<'a>, usize) -> T,
    ) -> CachedRoutine<'a> {
        let (mut parameters, mut closures) = (Vec::new(), vec![callee.body.clone()]);
        let (body, registers, mut dependencies) = self.track_dependencies(|compiler| {
            let (frame_slot, key_slot) = (compiler.allocate_slot(), compiler.allocate_slot());
            // Allocates an unused memo, so that `first_recursive_memo` differs between any two
            // recursions that share a routine.
            compiler.allocate_memo();
            let mut environment = callee.body.environment.clone();
            for (formal_parameter, argument) in callee.parameters.iter().zip(arguments) {
                let memo = compiler.allocate_memo();
                let binding = match argument {
                    ClassifiedArgument::Structural(head_form) => {
                        closures.push(head_form.clone());
                        match head_form.term.kind {
                            TermKind::Lambda(..) => Binding::Operator(head_form.clone()),
                            _ => Binding::Lazy(Thunk::new(Some(memo), Some(head_form.clone()))),
                        }
                    }
                    ClassifiedArgument::Deferred(_, dependencies) => {
                        let parameter = Rc::new(DeferredParameter {
                            frame_slot,
                            index: parameters.len(),
                            memo,
                            level: dependencies.level,
                            effects: dependencies.effects,
                            is_primed: compiler.is_primed,
                            is_used: Default::default(),
                        });
                        parameters.push(parameter.clone());
                        Binding::Deferred(parameter)
                    }
                };
                environment = environment.with_binding(formal_parameter.local, binding);
            }
            compile_body(compiler, &environment.create_closure(callee.body.term), key_slot)
        });
        dependencies.discard_local_slots(registers.slots.start);
        CachedRoutine {
            routine: Arc::new(SharedRoutine { body, registers }),
            dependencies,
            parameters,
            _closures: closures,
        }
    }

    pub(super) fn compile_deferred_parameter(
        &mut self,
        parameter: &DeferredParameter,
    ) -> CompiledExpression {
        let &DeferredParameter { frame_slot, index, memo, effects, .. } = parameter;
        let variant = usize::from(self.is_primed != parameter.is_primed);
        parameter.is_used[variant].set(true);
        let level = match parameter.level {
            Level::State if variant == 1 => Level::Action,
            level => level,
        };
        self.dependencies.merge(Dependencies {
            level,
            effects,
            min_slot: frame_slot,
            ..Dependencies::NONE
        });
        CompiledExpression::from_closure(move |context| {
            evaluate_shared_argument(context, frame_slot, index, variant)
        })
        .with_memo(0..0, memo + variant, level)
    }

    fn find_callee(&mut self, call: &TermClosure<'a>) -> Option<Callee<'a>> {
        let TermClosure { term, environment } = call;
        let (parameters, arguments, body): (&[FormalParameter], _, _) = match &term.kind {
            _ if self.find_fresh_variable(call).is_some() => return None,
            TermKind::EnterScope(..) => {
                let body = self.inline_once(call)?;
                return self.find_callee(&body);
            }
            TermKind::Call(definition_id, arguments) => {
                let definition = self.program.get_definition(*definition_id);
                let (DefinitionBody::Term(body), Recursion::None) =
                    (&definition.body, definition.recursion)
                else {
                    return None;
                };
                (
                    &definition.parameters,
                    arguments,
                    environment.find_defining_scope(definition.scope).0.create_closure(body),
                )
            }
            TermKind::Local(local, arguments) => match environment.get_binding(*local) {
                Binding::Lazy(thunk) => (&[], arguments, thunk.argument.clone()?),
                Binding::Operator(operator) => {
                    let TermKind::Lambda(parameters, body) = &operator.term.kind else {
                        return None;
                    };
                    (parameters, arguments, operator.with_term(body))
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Callee { parameters, arguments: environment.create_closures(arguments), body })
    }

    fn classify_argument(&mut self, argument_closure: &TermClosure<'a>) -> ClassifiedArgument<'a> {
        let head_form = resolve_operator(argument_closure)
            .unwrap_or_else(|| self.reduce_to_head_form(argument_closure));
        if !self.is_structural(&head_form) && !self.contains_symbolic_set(&head_form) {
            let (expression, _, dependencies) =
                self.track_dependencies(|compiler| compiler.compile_expression(argument_closure));
            return ClassifiedArgument::Deferred(expression, dependencies);
        }
        let is_closed = is_closed_term(self.program, head_form.term, &mut Vec::new());
        ClassifiedArgument::Structural(if is_closed {
            self.root_environment.create_closure(head_form.term)
        } else {
            head_form
        })
    }
}

fn get_closure_id(closure: &TermClosure) -> ClosureId {
    (std::ptr::from_ref(closure.term).addr(), closure.environment.get_address())
}

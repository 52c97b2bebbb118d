//! Compile-time environments: the bindings of parameters, bound names and LET definitions.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::analysis::Dependencies;
use super::enabled::CompilationMode;
use super::recursion::RecursiveFunction;
use super::sharing::DeferredParameter;
use crate::resolve::program::{DefinitionId, LocalId, ScopeId, Term};
use crate::runtime::CompiledExpression;

/// A term, and the environment that binds its free names.
#[derive(Clone)]
pub struct TermClosure<'a> {
    pub term: &'a Term,
    pub environment: Environment<'a>,
}

impl<'a> TermClosure<'a> {
    /// Returns the closure of `term` in `self.environment`.
    pub fn with_term(&self, term: &'a Term) -> Self {
        self.environment.create_closure(term)
    }
}

/// A persistent linked list of bindings, innermost first. The last node is the module-level frame.
#[derive(Clone)]
pub struct Environment<'a>(Rc<EnvironmentNode<'a>>);

enum EnvironmentNode<'a> {
    Local(LocalId, Binding<'a>, Environment<'a>),
    Frame(ScopeFrame<'a>, Option<(ScopeId, Environment<'a>)>),
}

#[derive(Clone)]
pub enum Binding<'a> {
    /// A constant, or the slot of a bound name.
    Compiled(CompiledExpression),
    /// A slot that is assigned before the body is evaluated, so a prime in the body cannot affect
    /// the slot's value.
    Eager {
        slot: usize,
        is_primed: bool,
    },
    Lazy(Rc<Thunk<'a>>),
    Operator(TermClosure<'a>),
    /// A parameter of a shared routine, whose argument differs from call to call.
    Deferred(Rc<DeferredParameter>),
}

/// An argument or a parameterless definition, which is compiled at the first use and then cached in
/// `compilations`.
pub struct Thunk<'a> {
    pub memo: Option<usize>,
    /// The argument's closure. `None` for a definition, whose closure would form a reference cycle
    /// with the `ScopeFrame` that owns the thunk.
    pub argument: Option<TermClosure<'a>>,
    pub compilations: RefCell<Vec<(CompilationMode, (CompiledExpression, Dependencies))>>,
}

/// The compiled definitions of one instantiation of a scope.
#[derive(Default)]
pub struct ScopeFrame<'a> {
    pub thunks: RefCell<FxHashMap<DefinitionId, Rc<Thunk<'a>>>>,
    pub recursive_functions: RefCell<FxHashMap<RecursiveFunctionKey, Rc<RecursiveFunction>>>,
}

/// A recursive definition, its compilation mode, and the memos of its specialized arguments.
type RecursiveFunctionKey = (DefinitionId, CompilationMode, Vec<Option<usize>>);

impl<'a> Thunk<'a> {
    pub fn new(memo: Option<usize>, argument: Option<TermClosure<'a>>) -> Rc<Self> {
        Rc::new(Thunk { memo, argument, compilations: RefCell::default() })
    }
}

impl<'a> Environment<'a> {
    pub fn root() -> Self {
        Environment(Rc::new(EnvironmentNode::Frame(ScopeFrame::default(), None)))
    }

    /// Returns the node's address, which is unique among live environments.
    pub fn get_address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn create_closure(&self, term: &'a Term) -> TermClosure<'a> {
        TermClosure { term, environment: self.clone() }
    }

    pub fn create_closures(&self, terms: &'a [Term]) -> Vec<TermClosure<'a>> {
        terms.iter().map(|term| self.create_closure(term)).collect()
    }

    pub fn with_binding(&self, local: LocalId, binding: Binding<'a>) -> Self {
        Environment(Rc::new(EnvironmentNode::Local(local, binding, self.clone())))
    }

    pub fn with_frame(&self, scope: ScopeId, frame: ScopeFrame<'a>) -> Self {
        Environment(Rc::new(EnvironmentNode::Frame(frame, Some((scope, self.clone())))))
    }

    pub fn get_binding(&self, local_id: LocalId) -> &Binding<'a> {
        self.find_binding(local_id).expect("the resolver binds every local")
    }

    pub fn find_binding(&self, local_id: LocalId) -> Option<&Binding<'a>> {
        let mut environment = self;
        loop {
            environment = match &*environment.0 {
                EnvironmentNode::Local(local, binding, _) if *local == local_id => {
                    return Some(binding);
                }
                EnvironmentNode::Local(_, _, outer_environment)
                | EnvironmentNode::Frame(_, Some((_, outer_environment))) => outer_environment,
                EnvironmentNode::Frame(_, None) => return None,
            }
        }
    }

    /// Returns the environment and frame of the definitions in `scope`.
    pub fn find_defining_scope(
        &self,
        scope: Option<ScopeId>,
    ) -> (&Environment<'a>, &ScopeFrame<'a>) {
        let mut environment = self;
        loop {
            environment = match &*environment.0 {
                EnvironmentNode::Frame(frame, None) => return (environment, frame),
                EnvironmentNode::Frame(frame, Some((frame_scope, _)))
                    if Some(*frame_scope) == scope =>
                {
                    return (environment, frame);
                }
                EnvironmentNode::Local(_, _, outer_environment)
                | EnvironmentNode::Frame(_, Some((_, outer_environment))) => outer_environment,
            }
        }
    }
}

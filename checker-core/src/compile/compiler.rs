//! The [`Compiler`]'s state, its entry points for expressions, and the limits on code size.

use std::rc::Rc;

use tla_syntax::error::{Error, Result};

use super::analysis::Dependencies;
use super::enabled::SubstituteId;
use super::environment::{Environment, TermClosure};
use super::folding::FoldingBudget;
use super::labeling::Labeler;
use super::recursion::{InliningBudget, RecursiveFunction};
use super::sharing::RoutineCache;
use super::unrolling::MAX_UNROLLED_COPIES;
use crate::resolve::program::{Program, Term, TermKind};
use crate::runtime::{
    CompiledExpression, CompiledPredicate, EvalContext, Formula, Registers, StateLayout,
};
use crate::value::Value;

pub const MAX_INLINING_DEPTH: u32 = 2_000;
const MAX_SPECIALIZED_TERMS: u32 = 100_000;
/// The number of terms that one formula may inline before further calls are compiled as shared
/// routines (see [`super::sharing`]).
const INLINING_BUDGET: u32 = 30_000;
/// The inlining budget once the model has [`LARGE_MODEL_TERMS`] terms.
const REDUCED_INLINING_BUDGET: u32 = 500;
const LARGE_MODEL_TERMS: u32 = 2_000_000;
const MAX_TERMS: u32 = 20_000_000;

pub struct Compiler<'a> {
    pub(crate) program: &'a Program,
    pub context: EvalContext,
    pub(crate) layout: StateLayout,
    pub(crate) root_environment: Environment<'a>,
    /// Whether variable references compile to primed variables, as they do under a prime and in an
    /// initial predicate.
    pub(super) is_primed: bool,
    /// The definitions that an INSTANCE substitutes for variables, and whose primed values the
    /// enclosing `ENABLED` quantifies over.
    pub(super) fresh_variables: Vec<SubstituteId>,
    pub(super) dependencies: Dependencies,
    pub(super) recursive_functions: Vec<Rc<RecursiveFunction>>,
    /// The index of the first memo of the outermost recursive definition being compiled.
    pub(super) first_recursive_memo: Option<usize>,
    pub(super) folding_budget: FoldingBudget,
    /// The remaining inlining budget while a recursive call in an action is being inlined, else
    /// `None`.
    pub(super) recursion_budget: Option<InliningBudget>,
    /// The unrolling budget that remains inside the enclosing quantifiers, at most
    /// [`MAX_UNROLLED_COPIES`].
    pub(super) unrolling_budget: usize,
    pub(super) shared_routines: RoutineCache<'a>,
    pub(super) labeler: Labeler<'a>,
    depth: u32,
    term_count: u32,
    /// The value of `term_count` at the start of the current formula.
    formula_start: u32,
}

impl<'a> Compiler<'a> {
    pub fn new(program: &'a Program, layout: StateLayout, context: EvalContext) -> Self {
        Self {
            program,
            context,
            layout,
            root_environment: Environment::root(),
            is_primed: false,
            fresh_variables: Vec::new(),
            dependencies: Dependencies::NONE,
            recursive_functions: Vec::new(),
            first_recursive_memo: None,
            folding_budget: FoldingBudget::DEFAULT,
            unrolling_budget: MAX_UNROLLED_COPIES,
            recursion_budget: None,
            depth: 0,
            term_count: 0,
            formula_start: 0,
            shared_routines: RoutineCache::default(),
            labeler: Labeler::new(program),
        }
    }

    /// Discards all compiled code and switches to `layout`. Evaluated constants are kept.
    pub fn set_layout(&mut self, layout: StateLayout) {
        *self = Compiler::new(self.program, layout, std::mem::take(&mut self.context));
    }

    pub fn compile_formula(&mut self, term: &'a Term) -> Formula {
        let closure = self.root_environment.create_closure(term);
        self.compile_formula_with(|compiler| compiler.compile_predicate(&closure))
    }

    pub(crate) fn compile_formula_with(
        &mut self,
        compile_code: impl FnOnce(&mut Self) -> CompiledPredicate,
    ) -> Formula {
        let (root, registers, dependencies) = self.track_dependencies(compile_code);
        let cell_mask =
            if dependencies.effects.is_pure() { dependencies.cell_mask } else { u64::MAX };
        Formula {
            root,
            memos: vec![registers.memos],
            level: dependencies.level,
            cell_mask,
            effects: dependencies.effects,
        }
    }

    /// Runs `compile_code`, and returns the result, the allocated registers and the recorded
    /// dependencies. The dependencies are not merged into `self.dependencies`.
    pub(super) fn track_dependencies<T>(
        &mut self,
        compile_code: impl FnOnce(&mut Self) -> T,
    ) -> (T, Registers, Dependencies) {
        let (first_slot, first_memo) = (self.context.slots.len(), self.context.memos.len());
        let outer_dependencies = std::mem::replace(&mut self.dependencies, Dependencies::NONE);
        let result = compile_code(self);
        let (slots, memos) =
            (first_slot..self.context.slots.len(), first_memo..self.context.memos.len());
        (
            result,
            Registers { slots, memos },
            std::mem::replace(&mut self.dependencies, outer_dependencies),
        )
    }

    /// Runs `compile_code` like [`Self::track_dependencies`], and also merges the recorded
    /// dependencies into `self.dependencies`.
    pub(super) fn observe_dependencies<T>(
        &mut self,
        compile_code: impl FnOnce(&mut Self) -> T,
    ) -> (T, Registers, Dependencies) {
        let (result, registers, dependencies) = self.track_dependencies(compile_code);
        self.dependencies.merge(dependencies);
        (result, registers, dependencies)
    }

    pub(crate) fn compile_predicate(&mut self, closure: &TermClosure<'a>) -> CompiledPredicate {
        CompiledPredicate { expression: self.compile_expression(closure), span: closure.term.span }
    }

    pub(super) fn compile_expressions(
        &mut self,
        terms: &'a [Term],
        environment: &Environment<'a>,
    ) -> Vec<CompiledExpression> {
        terms
            .iter()
            .map(|term| self.compile_expression(&environment.create_closure(term)))
            .collect()
    }

    /// Compiles `closure`, and applies constant folding to the result. A compile error is deferred
    /// to run time.
    pub(super) fn compile_expression(&mut self, closure: &TermClosure<'a>) -> CompiledExpression {
        let compile_code = |compiler: &mut Self| {
            let expression =
                compiler.with_depth_limit(|compiler| compiler.compile_without_folding(closure));
            expression
                .unwrap_or_else(|error| CompiledExpression::from_error(closure.term.span, error))
        };
        let (mut expression, registers, dependencies) = self.track_dependencies(compile_code);
        if dependencies.is_constant(&registers) {
            expression = self.fold_constant(expression, registers);
        }
        if expression.as_constant().is_none() {
            self.dependencies.merge(dependencies);
        }
        expression
    }

    /// Returns whether `term_count` is below `MAX_SPECIALIZED_TERMS`, the limit for further
    /// unrolling and specialization.
    pub(super) fn has_code_budget(&self) -> bool {
        self.term_count < MAX_SPECIALIZED_TERMS
    }

    pub(super) fn is_over_inlining_budget(&self) -> bool {
        let budget = if self.term_count < LARGE_MODEL_TERMS {
            INLINING_BUDGET
        } else {
            REDUCED_INLINING_BUDGET
        };
        self.depth > 0 && self.term_count - self.formula_start > budget
    }

    /// Runs `compile_code` with `depth` incremented. Fails if `depth` exceeds `MAX_INLINING_DEPTH`
    /// or `term_count` exceeds `MAX_TERMS`.
    pub(super) fn with_depth_limit<T>(
        &mut self,
        compile_code: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        if self.depth > MAX_INLINING_DEPTH {
            return Err(Error::limit_error(
                "Definitions nest more than 2,000 deep here, or form a cycle. Shorten the chain of definitions.",
            ));
        }
        if self.term_count > MAX_TERMS {
            return Err(Error::limit_error(
                "With its definitions inlined, the spec has over 20 million terms. Use smaller constants or fewer nested definitions.",
            ));
        }
        if self.depth == 0 {
            self.formula_start = self.term_count;
        }
        (self.depth, self.term_count) = (self.depth + 1, self.term_count + 1);
        let result = compile_code(self);
        self.depth -= 1;
        Ok(result)
    }

    fn compile_without_folding(&mut self, closure: &TermClosure<'a>) -> CompiledExpression {
        let TermClosure { term, environment } = closure;
        match &term.kind {
            TermKind::Int(value) => CompiledExpression::Constant(Value::from_int(*value)),
            TermKind::String(text) => {
                CompiledExpression::Constant(self.context.heap.intern_string(text))
            }
            TermKind::BuiltinSyntax(syntax, operands) => {
                self.compile_builtin_syntax(*syntax, operands, environment, term.span)
            }
            TermKind::Binder(binder, bounds, body) => {
                self.compile_binder(*binder, bounds, &environment.create_closure(body), term.span)
            }
            TermKind::Except(function, updates) => {
                self.compile_except(&environment.create_closure(function), updates, term.span)
            }
            TermKind::Call(definition_id, arguments) => {
                self.compile_call(*definition_id, arguments, closure)
            }
            TermKind::Local(local, arguments) if arguments.is_empty() => {
                self.compile_local(*local, closure)
            }
            TermKind::Local(..) | TermKind::EnterScope(..) | TermKind::Lambda(..) => {
                self.compile_inlined(closure)
            }
        }
    }

    pub(super) fn allocate_slot(&mut self) -> usize {
        self.context.slots.push(Value::UNSET);
        self.context.slots.len() - 1
    }

    /// Runs `compile_code` with `is_primed` set, so that variable references compile to primed
    /// variables. Fails if `is_primed` is already set.
    pub(super) fn with_prime<T>(&mut self, compile_code: impl FnOnce(&mut Self) -> T) -> Result<T> {
        if self.is_primed {
            let message = "A prime cannot occur inside another prime or in an initial predicate. Remove this prime.";
            return Err(Error::evaluation_error(message));
        }
        self.is_primed = true;
        let result = compile_code(self);
        self.is_primed = false;
        Ok(result)
    }
}

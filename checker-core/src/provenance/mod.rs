//! Provenance analysis: explains the truth value of a formula, and computes the variable paths that
//! a step reads and writes.
//!
//! The analyses traverse the terms for one state or step. There is no separate interpreter: each
//! subterm is evaluated with the compiler that the search uses.

mod explanations;
mod inputs;
mod logic;
mod paths;
mod reads;
mod writes;

use tla_syntax::error::Result;

pub use self::explanations::ExplanationNode;
use self::inputs::Input;
pub use self::inputs::{AffectedRead, Transition};
pub use self::paths::{ReadWriteSet, VariablePath};
use crate::compile::{Behavior, Binding, Compiler, TermClosure};
use crate::resolve::levels::Level;
use crate::resolve::program::{Program, Term, TermKind};
use crate::runtime::{CompiledExpression, EvalContext, Formula, StateLayout};
use crate::value::{Heap, Value};

/// The maximum number of subterms evaluated per query. If the fuel is exhausted, the result is
/// incomplete but sound.
const QUERY_FUEL: u32 = 4_000;

pub struct Explainer<'a> {
    compiler: Compiler<'a>,
    fuel: u32,
    read_write_set: ReadWriteSet,
    /// The expressions that the last [`Self::analyze_access`] evaluated.
    inputs: Vec<Input<'a>>,
    nodes: Vec<ExplanationNode>,
}

impl<'a> Explainer<'a> {
    /// Creates an explainer for `program` and `layout`. The values in each result are allocated in
    /// `heap`, which [`Self::into_heap`] returns.
    pub fn new(program: &'a Program, layout: &StateLayout, heap: Heap) -> Self {
        let compiler = Compiler::new(program, layout.clone(), EvalContext::new(heap));
        let (read_write_set, inputs, nodes) = Default::default();
        Explainer { compiler, fuel: QUERY_FUEL, read_write_set, inputs, nodes }
    }

    pub fn into_heap(self) -> Heap {
        self.compiler.context.heap
    }

    /// Loads `state` as the current state and `next_state`, if any, as the primed state. Resets
    /// `fuel` to `QUERY_FUEL`.
    pub fn load_transition(&mut self, state: &[Value], next_state: Option<&[Value]>) {
        self.fuel = QUERY_FUEL;
        self.compiler.context.load_state(state, next_state);
    }

    /// Evaluates `term` in each of `states` or, if `term` is an action, on the transition into each
    /// state. `term` is a function constructor whose bound names denote the model values in
    /// `names`.
    pub fn evaluate_along_trace(
        &mut self,
        term: &'a Term,
        names: &[String],
        states: &[Vec<Value>],
    ) -> Vec<Option<Result<Value>>> {
        let mut closure = self.compiler.root_environment.create_closure(term);
        if let TermKind::Binder(_, bounds, body) = &term.kind {
            for (bound, name) in bounds.iter().zip(names) {
                let value = CompiledExpression::Constant(
                    self.compiler.context.heap.intern_model_value(name),
                );
                closure.environment =
                    closure.environment.with_binding(bound.locals[0], Binding::Compiled(value));
            }
            closure.term = body;
        }
        let formula =
            self.compiler.compile_formula_with(|compiler| compiler.compile_predicate(&closure));
        let evaluate_at = |(index, state): (usize, &Vec<Value>)| {
            match formula.level {
                Level::Action => self.load_transition(&states[index.checked_sub(1)?], Some(state)),
                _ => self.load_transition(state, None),
            }
            let context = &mut self.compiler.context;
            Some(formula.evaluate(context).map(|value| context.heap.intern(value)))
        };
        states.iter().enumerate().map(evaluate_at).collect()
    }

    /// Returns the closure of each action of `behavior`, in action index order.
    fn list_action_closures(&mut self, behavior: &'a Behavior) -> Vec<TermClosure<'a>> {
        let Ok(Some(parts)) = self.compiler.decompose_specification(behavior) else {
            return Vec::new();
        };
        self.compiler
            .split_actions(&parts.next_action)
            .into_iter()
            .map(|part| part.closure)
            .collect()
    }

    fn consume_fuel(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    fn compile_subterm(&mut self, closure: &TermClosure<'a>) -> Formula {
        let mut formula =
            self.compiler.compile_formula_with(|compiler| compiler.compile_predicate(closure));
        // The memos of the enclosing LETs must also be cleared.
        formula.memos.push(0..self.compiler.context.memos.len());
        formula
    }

    /// Returns the interned value and the level of `closure`, or `None` if evaluation fails or
    /// `fuel` is exhausted.
    fn evaluate_with_level(&mut self, closure: &TermClosure<'a>) -> Option<(Value, Level)> {
        self.consume_fuel()?;
        let formula = self.compile_subterm(closure);
        let context = &mut self.compiler.context;
        let value = formula.evaluate(context).ok()?;
        Some((context.heap.intern(value), formula.level))
    }

    fn evaluate_value(&mut self, closure: &TermClosure<'a>) -> Option<Value> {
        Some(self.evaluate_with_level(closure)?.0)
    }

    fn evaluate_bool(&mut self, closure: &TermClosure<'a>) -> Option<bool> {
        let value = self.evaluate_value(closure)?;
        [Value::FALSE, Value::TRUE].contains(&value).then_some(value == Value::TRUE)
    }
}

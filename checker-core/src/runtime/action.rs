//! Top-level actions. Each solution of an action must assign every variable, and yields one
//! successor.

use std::mem::take;
use std::ops::Range;

use tla_syntax::error::{Error, Result, WithSpan};
use tla_syntax::span::Span;
use trace_format::ActionLabel;

use super::action_node::ActionNode;
use super::context::{CellWrite, EvalContext};
use super::error_phase::WithPhase;
use super::layout::StateLayout;
use crate::value::Value;

/// The label of the action that assigns the initial values.
pub const INITIAL_PREDICATE: &str = "The initial predicate";

/// One disjunct of Next with its constant arguments, or the initial predicate.
pub struct Action {
    /// The label in TLC's format: `Load(van1,"tea")`.
    pub label: String,
    /// The structured form of `label`.
    pub tlc_label: ActionLabel,
    /// The interned values of the arguments in `label`.
    pub arguments: Vec<Value>,
    pub span: Span,
    pub(crate) root: ActionNode,
    /// The memos to clear before each evaluation.
    pub(crate) memos: Vec<Range<usize>>,
}

impl Action {
    /// Calls `visit_successor` with the interned writes of each step from the state loaded in
    /// `context`, including duplicates. Stops when `visit_successor` returns `true`.
    pub fn generate_successors(
        &self,
        layout: &StateLayout,
        context: &mut EvalContext,
        mut visit_successor: impl FnMut(&[CellWrite], &mut EvalContext) -> Result<bool>,
    ) -> Result<()> {
        context.begin_evaluation(&self.memos);
        (context.assigned_mask, context.next_offset, context.label_site) = (0, 0, None);
        context.writes.clear();
        let emit_successor = &mut |context: &mut EvalContext| {
            if context.assigned_mask.count_ones() as usize != layout.variables.len() {
                return Err(self.create_unassigned_error(layout, context.assigned_mask));
            }
            let mut writes = take(&mut context.writes);
            for (_, value) in &mut writes {
                *value = context.heap.intern(*value);
            }
            let result = visit_successor(&writes, context);
            context.writes = writes;
            result
        };
        let result = self.root.execute(context, emit_successor).map(drop).with_span(self.span);
        result.map_err(|error| error.in_state_check(self.is_initial_predicate()))
    }

    fn is_initial_predicate(&self) -> bool {
        self.label == INITIAL_PREDICATE
    }

    #[cold]
    fn create_unassigned_error(&self, layout: &StateLayout, assigned_mask: u128) -> Error {
        let unassigned_variables =
            layout.variables.iter().filter(|variable| assigned_mask & variable.bit == 0);
        let names: Vec<&str> =
            unassigned_variables.map(|variable| variable.name.as_str()).collect();
        let name_list = names.join(", ");
        let hint = match names[..] {
            [name, ..] if self.is_initial_predicate() => {
                format!(r"Add a conjunct such as `/\ {name} = ...` or `/\ {name} \in ...`.")
            }
            [name] => format!(r"To keep its value, add `/\ UNCHANGED {name}`."),
            _ => format!(r"To keep their values, add `/\ UNCHANGED <<{name_list}>>`."),
        };
        Error::evaluation_error(format!("{} gives no value to: {name_list}. {hint}", self.label))
    }
}

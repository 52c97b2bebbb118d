//! Executes the nodes of a compiled action: a backtracking search for values of the primed
//! variables, in continuation-passing style. Solutions are generated in TLC's order.

use std::num::NonZeroU32;
use std::sync::Arc;

use tla_syntax::error::{Error, Result, WithSpan};

use super::assignment::{Assignment, assign_unchanged};
use super::cases::Cases;
use super::context::EvalContext;
use super::expression::CompiledPredicate;
use super::layout::Variable;
use super::loops::{IterationDomain, QuantifierLoop};
use super::shared_call::SharedCall;
use crate::value::Value;

/// The maximum number of bindings of a `\A` whose body can branch. Each binding nests one
/// continuation on the native stack.
const MAX_BRANCHING_BINDINGS: usize = 10_000;

/// A node of a compiled action. Each `all_variables` field is the union of the bits of all
/// variables.
pub enum ActionNode {
    Guard(CompiledPredicate),
    /// The conjunct `UNCHANGED variables`. `mask` is the union of the variables' bits.
    Unchanged {
        variables: Vec<Arc<Variable>>,
        mask: u128,
    },
    Assign(Assignment),
    /// `variable' \in set`. If `variable` is already assigned, `membership` is evaluated instead.
    AssignFromSet {
        variable: Arc<Variable>,
        set: IterationDomain,
        membership: CompiledPredicate,
    },
    Conjunction(Vec<ActionNode>),
    Disjunction {
        disjuncts: Vec<ActionNode>,
        all_variables: u128,
    },
    Exists {
        quantifier: QuantifierLoop,
        body: Box<ActionNode>,
        all_variables: u128,
    },
    Forall {
        quantifier: QuantifierLoop,
        body: Box<ActionNode>,
        all_variables: u128,
    },
    Case(Box<Cases<ActionNode>>),
    /// Sets `EvalContext::label_site` to this site index for the following nodes of the same
    /// conjunction.
    Label(NonZeroU32),
    Shared(SharedCall<SharedAction>),
}

/// The body of a shared routine that is compiled as an action.
pub struct SharedAction {
    pub root: ActionNode,
    /// The precomputed result of [`ActionNode::is_guard`] for `root`.
    pub is_guard: bool,
}

/// A callback that is invoked once for each solution of a node, and returns `true` to stop the
/// search.
type Continuation<'a> = &'a mut dyn FnMut(&mut EvalContext) -> Result<bool>;

impl ActionNode {
    pub const EMPTY: ActionNode = ActionNode::Conjunction(Vec::new());

    /// Returns whether the node assigns no variable and has at most one solution.
    pub fn is_guard(&self) -> bool {
        match self {
            ActionNode::Guard(_) => true,
            ActionNode::Shared(call) => call.routine.body.is_guard,
            ActionNode::Conjunction(conjuncts) => conjuncts.iter().all(Self::is_guard),
            ActionNode::Case(cases) => {
                cases.arms.iter().map(|(_, arm)| arm).chain(&cases.default_arm).all(Self::is_guard)
            }
            _ => false,
        }
    }

    /// Returns whether some extension of the assignments in `context` satisfies the node.
    #[inline(always)]
    pub fn is_satisfiable(&self, context: &mut EvalContext) -> Result<bool> {
        self.execute(context, &mut |_| Ok(true))
    }

    pub fn is_satisfiable_for_all(
        &self,
        quantifier: &QuantifierLoop,
        context: &mut EvalContext,
    ) -> Result<bool> {
        Ok(!quantifier.any(context, |context| Ok(!self.is_satisfiable(context)?))?)
    }

    /// Calls `continuation` for each solution of the node, then restores the assignments.
    pub(super) fn execute(
        &self,
        context: &mut EvalContext,
        continuation: Continuation,
    ) -> Result<bool> {
        execute_conjunction(std::slice::from_ref(self), context, continuation)
    }

    /// Executes a node that may have several solutions, and calls `continuation` for each solution.
    fn execute_branching(
        &self,
        context: &mut EvalContext,
        continuation: Continuation,
    ) -> Result<bool> {
        match self {
            // As in TLC, a disjunction is an ordinary predicate once all variables are assigned.
            ActionNode::Disjunction { all_variables, .. }
            | ActionNode::Exists { all_variables, .. }
                if context.assigned_mask == *all_variables =>
            {
                let mut label_site = context.label_site;
                let is_satisfied = self.execute_alternatives(context, &mut |context| {
                    label_site = context.label_site;
                    Ok(true)
                })?;
                context.label_site = label_site;
                Ok(is_satisfied && continuation(context)?)
            }
            ActionNode::Forall { quantifier, body, all_variables }
                if context.assigned_mask == *all_variables =>
            {
                Ok(body.is_satisfiable_for_all(quantifier, context)? && continuation(context)?)
            }
            _ => self.execute_alternatives(context, continuation),
        }
    }

    fn execute_alternatives(
        &self,
        context: &mut EvalContext,
        continuation: Continuation,
    ) -> Result<bool> {
        match self {
            ActionNode::Conjunction(conjuncts) => {
                execute_conjunction(conjuncts, context, continuation)
            }
            ActionNode::Case(cases) => cases.select_arm(context)?.execute(context, continuation),
            ActionNode::Disjunction { disjuncts, .. } => {
                disjuncts.iter().try_fold(false, |is_stopped, disjunct| {
                    Ok(is_stopped || disjunct.execute(context, continuation)?)
                })
            }
            ActionNode::Exists { quantifier, body, .. } => {
                quantifier.any(context, |context| body.execute(context, continuation))
            }
            ActionNode::Forall { quantifier, body, .. } => {
                let bound_values = collect_bound_values(quantifier, context)?;
                execute_forall(quantifier, body, &bound_values, context, continuation)
            }
            ActionNode::AssignFromSet { variable, membership, .. }
                if context.assigned_mask & variable.bit != 0 =>
            {
                Ok(membership.evaluate_bool(context)? && continuation(context)?)
            }
            ActionNode::AssignFromSet { variable, set, .. } => {
                set.any(context, |context, value| {
                    with_backtracking(context, |context| {
                        variable.write_cells(value, &mut context.heap, &mut context.writes);
                        context.assigned_mask |= variable.bit;
                        continuation(context)
                    })
                })
            }
            ActionNode::Shared(call) => {
                call.call_routine(context, Value::UNSET, |body, context| {
                    body.root.execute(context, continuation)
                })
            }
            ActionNode::Guard(_)
            | ActionNode::Unchanged { .. }
            | ActionNode::Assign(_)
            | ActionNode::Label(_) => self.execute(context, continuation),
        }
    }
}

/// Runs `body`, then restores `assigned_mask`, `writes` and `label_site` in `context`.
#[inline(always)]
fn with_backtracking(
    context: &mut EvalContext,
    body: impl FnOnce(&mut EvalContext) -> Result<bool>,
) -> Result<bool> {
    let (assigned_mask, write_count, label_site) =
        (context.assigned_mask, context.writes.len(), context.label_site);
    let result = body(context);
    (context.assigned_mask, context.label_site) = (assigned_mask, label_site);
    context.writes.truncate(write_count);
    result
}

/// Executes `conjuncts` in order, and calls `continuation` for each solution. Deterministic
/// conjuncts run in a loop, and only a branching conjunct nests a continuation.
fn execute_conjunction(
    conjuncts: &[ActionNode],
    context: &mut EvalContext,
    continuation: Continuation,
) -> Result<bool> {
    with_backtracking(context, |context| {
        for (index, conjunct) in conjuncts.iter().enumerate() {
            let is_satisfied = match conjunct {
                ActionNode::Guard(predicate) => predicate.evaluate_bool(context)?,
                ActionNode::Unchanged { variables, mask } => {
                    assign_unchanged(variables, *mask, context)?
                }
                ActionNode::Assign(assignment) => {
                    assignment.execute(context).with_span(assignment.span)?
                }
                ActionNode::Label(site) => {
                    context.label_site = Some(*site);
                    true
                }
                _ if index + 1 == conjuncts.len() => {
                    return conjunct.execute_branching(context, continuation);
                }
                _ => {
                    return conjunct.execute_branching(context, &mut |context| {
                        execute_conjunction(&conjuncts[index + 1..], context, continuation)
                    });
                }
            };
            if !is_satisfied {
                return Ok(false);
            }
        }
        continuation(context)
    })
}

/// Returns the concatenated bindings of `quantifier`. Each binding has one value for each bound
/// pattern.
fn collect_bound_values(
    quantifier: &QuantifierLoop,
    context: &mut EvalContext,
) -> Result<Vec<Value>> {
    let (patterns, mut bound_values) = (&quantifier.bindings.patterns, Vec::new());
    quantifier.any(context, |context| {
        bound_values.extend(patterns.iter().map(|pattern| context.slots[pattern.slot]));
        if bound_values.len() > MAX_BRANCHING_BINDINGS * patterns.len() {
            return Err(Error::limit_error(
                r"A `\A` in this action can branch, and has more than 10,000 cases. If it is only a test, write `(\A ...) = TRUE`.",
            ));
        }
        Ok(false)
    })?;
    Ok(bound_values)
}

/// Executes `\A` as the conjunction of `body` over the bindings in `bound_values`.
fn execute_forall(
    quantifier: &QuantifierLoop,
    body: &ActionNode,
    bound_values: &[Value],
    context: &mut EvalContext,
    continuation: Continuation,
) -> Result<bool> {
    let (patterns, registers) = (&quantifier.bindings.patterns, &quantifier.bindings.registers);
    let Some((first_binding, remaining_values)) = bound_values.split_at_checked(patterns.len())
    else {
        return continuation(context);
    };
    context.with_recursion_limit(|context| {
        context.with_saved_registers(registers, |context| {
            patterns
                .iter()
                .zip(first_binding)
                .try_for_each(|(pattern, value)| pattern.bind_element(context, *value))?;
            context.clear_memos(&registers.memos);
            body.execute(context, &mut |context| {
                execute_forall(quantifier, body, remaining_values, context, continuation)
            })
        })
    })
}

//! Compiles an action to a tree of [`ActionNode`]s.
//!
//! Each conjunct is classified as an assignment, a branch or a guard. Conjuncts keep their source
//! order, because as in TLC the first `x' = e` assigns `x'` and a later one compares.

use std::iter::once;

use tla_syntax::ast::{Binder, BuiltinSyntax};

use super::compiler::Compiler;
use super::environment::TermClosure;
use super::sharing::RoutineKind;
use crate::resolve::program::{Recursion, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{
    ActionNode, AssignedValue, Assignment, Cases, CompiledPredicate, DomainElements,
    IterationDomain, SharedAction,
};
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_action(&mut self, closure: &TermClosure<'a>) -> ActionNode {
        let outer_scope = self.labeler.scope;
        let (head_form, site) = self.enter_label_sites(closure);
        let node = self.with_depth_limit(|compiler| {
            compiler
                .compile_shared_action(closure, &head_form)
                .or_else(|| compiler.compile_structured_action(&head_form))
        });
        self.labeler.scope = outer_scope;
        let node = node
            .ok()
            .flatten()
            .unwrap_or_else(|| ActionNode::Guard(self.compile_predicate(closure)));
        match (site, node) {
            (None, node) => node,
            (Some(site), ActionNode::Conjunction(nodes)) => {
                ActionNode::Conjunction(once(ActionNode::Label(site)).chain(nodes).collect())
            }
            (Some(site), node) => ActionNode::Conjunction(vec![ActionNode::Label(site), node]),
        }
    }

    /// Compiles `closure` as a call of a shared routine. Returns `None` if `head_form`, the reduced
    /// form of `closure`, is not a composite action, or if the call must be inlined.
    fn compile_shared_action(
        &mut self,
        closure: &TermClosure<'a>,
        head_form: &TermClosure<'a>,
    ) -> Option<ActionNode> {
        let is_composite = match &head_form.term.kind {
            TermKind::BuiltinSyntax(syntax, _) => {
                matches!(syntax, BuiltinSyntax::And | BuiltinSyntax::Or | BuiltinSyntax::Case)
            }
            TermKind::Binder(binder, ..) => matches!(binder, Binder::Exists | Binder::Forall),
            _ => matches!(
                self.program.match_builtin(head_form.term),
                Some((Builtin::And | Builtin::Or | Builtin::Implies, _))
            ),
        };
        if !is_composite || self.labeler.scope.is_some() || self.recursion_budget.is_some() {
            return None;
        }
        let call = self.compile_shared_call(closure, RoutineKind::Action, |compiler, body, _| {
            let node = compiler.compile_action(body);
            SharedAction { is_guard: node.is_guard(), root: node }
        });
        call.map(ActionNode::Shared)
    }

    fn compile_structured_action(&mut self, head_form: &TermClosure<'a>) -> Option<ActionNode> {
        let TermClosure { term, environment } = head_form;
        if let Some((builtin, arguments)) = self.program.match_builtin(term) {
            return self.compile_builtin_action(builtin, arguments, head_form);
        }
        Some(match &term.kind {
            TermKind::BuiltinSyntax(BuiltinSyntax::And, operands) => {
                self.compile_conjunction(environment.create_closures(operands))
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Or, operands) => {
                self.compile_disjunction(environment.create_closures(operands))
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::Case, operands) => self
                .compile_cases(operands, environment, term.span, Self::compile_action)
                .simplify_or_else(|cases| ActionNode::Case(Box::new(cases))),
            TermKind::BuiltinSyntax(BuiltinSyntax::BoxAction, operands) => {
                let nodes = vec![
                    self.compile_action(&environment.create_closure(&operands[0])),
                    self.compile_unchanged_action(&environment.create_closure(&operands[1])),
                ];
                ActionNode::Disjunction {
                    disjuncts: nodes,
                    all_variables: self.get_all_variables_mask(),
                }
            }
            TermKind::BuiltinSyntax(BuiltinSyntax::AngleAction, operands) => {
                let action = self.compile_action(&environment.create_closure(&operands[0]));
                let is_unchanged =
                    self.compile_unchanged_predicate(&environment.create_closure(&operands[1]));
                let guard = CompiledPredicate::new(term.span, move |context| {
                    Ok(Value::from_bool(!is_unchanged.evaluate_bool(context)?))
                });
                ActionNode::Conjunction(vec![action, ActionNode::Guard(guard)])
            }
            TermKind::Call(definition_id, _)
                if self.program.get_definition(*definition_id).recursion == Recursion::Operator =>
            {
                self.compile_recursive_action(head_form)
            }
            TermKind::Binder(binder @ (Binder::Exists | Binder::Forall), bounds, body) => {
                let compile_copies = if *binder == Binder::Exists {
                    Self::compile_disjunction
                } else {
                    Self::compile_conjunction
                };
                if let Some(node) = self.unroll_quantifier(
                    bounds,
                    &environment.create_closure(body),
                    compile_copies,
                ) {
                    return Some(node);
                }
                let (quantifier, body) =
                    self.compile_loop(bounds, environment, |compiler, environment| {
                        compiler.compile_action(&environment.create_closure(body))
                    });
                let all_variables = self.get_all_variables_mask();
                match binder {
                    Binder::Exists => {
                        ActionNode::Exists { quantifier, body: Box::new(body), all_variables }
                    }
                    _ if body.is_guard() => {
                        let guard = CompiledPredicate::new(term.span, move |context| {
                            body.is_satisfiable_for_all(&quantifier, context).map(Value::from_bool)
                        });
                        ActionNode::Guard(guard)
                    }
                    _ => ActionNode::Forall { quantifier, body: Box::new(body), all_variables },
                }
            }
            _ => return None,
        })
    }

    fn compile_builtin_action(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Term],
        head_form: &TermClosure<'a>,
    ) -> Option<ActionNode> {
        let (environment, span) = (&head_form.environment, head_form.term.span);
        let get_operand = |index: usize| environment.create_closure(&arguments[index]);
        Some(match builtin {
            Builtin::And => self.compile_conjunction(environment.create_closures(arguments)),
            Builtin::Or => self.compile_disjunction(environment.create_closures(arguments)),
            Builtin::Unchanged => self.compile_unchanged_action(&get_operand(0)),
            Builtin::Implies => {
                let (premise, conclusion) =
                    (self.compile_predicate(&get_operand(0)), self.compile_action(&get_operand(1)));
                ActionNode::Case(Box::new(Cases::from_if_else(
                    premise,
                    conclusion,
                    ActionNode::EMPTY,
                )))
            }
            Builtin::Equal => {
                let variable = self.match_assigned_variable(&get_operand(0))?;
                let (right_side, _, dependencies) = self
                    .observe_dependencies(|compiler| compiler.compile_expression(&get_operand(1)));
                // A per-cell write that does not match the variable's shape falls back to
                // evaluating the whole of `right_side`, which would repeat the `Print` output.
                let value = match dependencies.effects.writes_output {
                    true => AssignedValue::Whole(right_side.clone()),
                    false => {
                        self.compile_assigned_value(&variable, &get_operand(1), Some(&right_side))
                    }
                };
                ActionNode::Assign(Assignment { variable, value, expression: right_side, span })
            }
            // If `variable` is already assigned, only `membership` is evaluated, and the set is
            // never enumerated.
            Builtin::In => {
                let variable = self.match_assigned_variable(&get_operand(0))?;
                let domain =
                    self.compile_speculatively(|compiler| compiler.compile_domain(&get_operand(1)));
                ActionNode::AssignFromSet {
                    variable,
                    set: domain,
                    membership: self.compile_predicate(head_form),
                }
            }
            Builtin::SubsetOrEqual => {
                let variable = self.match_assigned_variable(&get_operand(0))?;
                let subsets = self.compile_speculatively(|compiler| {
                    compiler.compile_builtin_call(
                        Builtin::PowerSet,
                        &arguments[1..],
                        environment,
                        span,
                    )
                });
                ActionNode::AssignFromSet {
                    variable,
                    set: IterationDomain { elements: DomainElements::Set(subsets), span },
                    membership: self.compile_predicate(head_form),
                }
            }
            _ => return None,
        })
    }

    pub(crate) fn compile_conjunction(
        &mut self,
        conjuncts: impl IntoIterator<Item = TermClosure<'a>>,
    ) -> ActionNode {
        let mut nodes = Vec::new();
        let conjuncts: Vec<TermClosure<'a>> = conjuncts.into_iter().collect();
        let (scope, labeled_index) = (self.labeler.scope, self.find_labeled_conjunct(&conjuncts));
        for (index, conjunct) in conjuncts.iter().enumerate() {
            self.labeler.scope = scope.filter(|_| labeled_index == Some(index));
            match self.compile_action(conjunct) {
                ActionNode::Guard(guard) if guard.is_constant_equal_to(true) => {}
                ActionNode::Conjunction(nested_nodes) => nodes.extend(nested_nodes),
                node => nodes.push(node),
            }
            if matches!(nodes.last(), Some(ActionNode::Guard(guard)) if guard.is_constant_equal_to(false))
            {
                break;
            }
        }
        self.labeler.scope = scope;
        ActionNode::Conjunction(nodes)
    }

    fn compile_disjunction(&mut self, disjuncts: Vec<TermClosure<'a>>) -> ActionNode {
        let nodes = disjuncts.iter().map(|disjunct| self.compile_action(disjunct)).collect();
        ActionNode::Disjunction { disjuncts: nodes, all_variables: self.get_all_variables_mask() }
    }

    pub(super) fn get_all_variables_mask(&self) -> u128 {
        self.layout.variables.iter().map(|variable| variable.bit).sum()
    }
}

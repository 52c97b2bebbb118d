//! Splits Next into actions, and an invariant into conjuncts, in evaluation order.
//!
//! Each resulting subformula is specialized for its constant arguments, and has a smaller read set
//! than the unsplit formula.

use std::ops::Range;
use std::sync::Arc;

use tla_syntax::ast::{Binder, BuiltinSyntax};
use trace_format::ActionLabel;

use super::analysis::SizeClass;
use super::compiler::Compiler;
use super::environment::TermClosure;
use super::labeling::UNNAMED_ACTION;
use super::unrolling::bind_constants;
use crate::resolve::program::{DefinitionBody, DefinitionId, Recursion, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{Action, CompiledExpression, CompiledPredicate, Formula, VariableShape};
use crate::value::Value;

/// The maximum number of actions that nested quantifiers may expand to. A quantifier that would
/// exceed this limit is compiled as a loop.
const MAX_ACTIONS: usize = 4096;
const MAX_CONJUNCTS: usize = 32;
/// The conjunct count above which an invariant is not split further.
const MAX_SPLIT_CONJUNCTS: usize = 4096;

pub(crate) struct JunctionPart<'a> {
    pub closure: TermClosure<'a>,
    /// The body of the last definition in `call_path`, which contains `closure`.
    pub(super) definition_body: TermClosure<'a>,
    /// The expanded definitions, outermost first.
    call_path: Vec<DefinitionId>,
    /// The arguments of the last definition in `call_path`.
    arguments: Vec<Value>,
    /// The memos of the enclosing LETs.
    outer_memos: Vec<Range<usize>>,
    /// The maximum number of subformulas into which quantifier expansion may still split `closure`.
    budget: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn compile_actions(&mut self, next_action: &TermClosure<'a>) -> Vec<Action> {
        let parts = self.split_actions(next_action);
        let is_named = matches!(next_action.term.kind, TermKind::Call(..));
        for JunctionPart { closure, call_path, arguments, .. } in &parts {
            let is_next_state_action = is_named && call_path.len() == 1;
            self.add_root_site(
                call_path,
                self.format_arguments(arguments),
                closure.term.span,
                is_next_state_action,
            );
        }
        let compile_action = |(index, part)| {
            let JunctionPart { closure, call_path, arguments, mut outer_memos, .. } = part;
            // TLC names a call with variable arguments after the callee, and omits the arguments.
            let (definition, arguments) = match &closure.term.kind {
                TermKind::Call(definition_id, _)
                    if matches!(
                        self.program.get_definition(*definition_id).body,
                        DefinitionBody::Term(_)
                    ) =>
                {
                    (Some(self.program.get_definition(*definition_id)), Vec::new())
                }
                _ => (
                    call_path
                        .last()
                        .map(|definition_id| self.program.get_definition(*definition_id)),
                    arguments,
                ),
            };
            let tlc_label = ActionLabel {
                name: definition.map_or(UNNAMED_ACTION, |definition| &definition.name).to_owned(),
                arguments: self.format_arguments(&arguments),
                ..ActionLabel::default()
            };
            self.labeler.begin_action(index);
            let (root, registers, _) =
                self.track_dependencies(|compiler| compiler.compile_action(&closure));
            self.labeler.scope = None;
            outer_memos.push(registers.memos);
            Action {
                label: tlc_label.to_string(),
                tlc_label,
                arguments,
                span: closure.term.span,
                root,
                memos: outer_memos,
            }
        };
        parts.into_iter().enumerate().map(compile_action).collect()
    }

    fn format_arguments(&self, arguments: &[Value]) -> Vec<String> {
        arguments.iter().map(|argument| self.context.heap.format_value(*argument)).collect()
    }

    /// Splits `next_action` into one `JunctionPart` for each action of [`Self::compile_actions`],
    /// in the same order.
    pub(crate) fn split_actions(&mut self, next_action: &TermClosure<'a>) -> Vec<JunctionPart<'a>> {
        self.split_recursively(next_action, (BuiltinSyntax::Or, Binder::Exists), MAX_ACTIONS)
    }

    /// Returns formulas whose conjunction is `invariant`, in evaluation order.
    pub fn compile_invariant_conjuncts(&mut self, invariant: &'a Term) -> Vec<Formula> {
        self.compile_conjuncts(&self.root_environment.create_closure(invariant), &[])
    }

    /// Compiles the conjuncts of `predicate`. `memos` are the memo ranges of the enclosing LETs and
    /// arguments.
    pub(super) fn compile_conjuncts(
        &mut self,
        predicate: &TermClosure<'a>,
        memos: &[Range<usize>],
    ) -> Vec<Formula> {
        let mut formulas = Vec::new();
        for part in
            self.split_recursively(predicate, (BuiltinSyntax::And, Binder::Forall), MAX_CONJUNCTS)
        {
            let mut formula =
                self.compile_formula_with(|compiler| compiler.compile_predicate(&part.closure));
            if formula.effects.writes_output {
                // Separately compiled conjuncts would each evaluate a shared LET definition, and
                // repeat that definition's `Print` output.
                let mut formula =
                    self.compile_formula_with(|compiler| compiler.compile_predicate(predicate));
                formula.memos.extend_from_slice(memos);
                return vec![formula];
            }
            formula.memos.extend(part.outer_memos.iter().chain(memos).cloned());
            formulas.extend(
                self.split_type_invariant(&part.closure, &formula).unwrap_or(vec![formula]),
            );
        }
        formulas
    }

    /// Splits `closure` into one formula for each cell of `x`, if `closure` has the form
    /// `x \in [A -> B]` and `x` is a split variable. `predicate` is the compiled form of `closure`.
    fn split_type_invariant(
        &mut self,
        closure: &TermClosure<'a>,
        predicate: &Formula,
    ) -> Option<Vec<Formula>> {
        if !predicate.effects.is_pure() {
            return None;
        }
        let (Builtin::In, [left, right]) = self.program.match_builtin(closure.term)? else {
            return None;
        };
        let CompiledExpression::SplitVariable(variable) =
            self.compile_as_variable(&closure.with_term(left))?
        else {
            return None;
        };
        let first_memo = self.context.memos.len();
        let set = self.reduce_to_head_form(&closure.with_term(right));
        let TermKind::BuiltinSyntax(BuiltinSyntax::FunctionSet, operands) = &set.term.kind else {
            return None;
        };
        let domain = self.compile_expression(&set.with_term(&operands[0])).as_constant()?;
        if !matches!(variable.shape, VariableShape::Function { domain: split_domain, .. } if split_domain == domain)
        {
            return None;
        }
        let (range_test, _, range_dependencies) = self.track_dependencies(|compiler| {
            Arc::new(compiler.compile_membership_test(&set.with_term(&operands[1])))
        });
        let mut memos = predicate.memos.clone();
        memos.push(first_memo..self.context.memos.len());
        let create_formula = |cell| {
            let (range_test, fallback, span) =
                (range_test.clone(), predicate.root.expression.clone(), predicate.span());
            let expression =
                CompiledExpression::new(span, move |context| match context.read_cell(cell) {
                    value if value.strip_marker().is_some() => fallback.evaluate(context),
                    value => Ok(Value::from_bool(range_test(context, value)?)),
                });
            Formula {
                root: CompiledPredicate { expression, span },
                memos: memos.clone(),
                level: predicate.level,
                cell_mask: range_dependencies.cell_mask | variable.get_dependency_mask(cell),
                effects: predicate.effects,
            }
        };
        Some(variable.cells.clone().map(create_formula).collect())
    }

    fn split_recursively(
        &mut self,
        predicate: &TermClosure<'a>,
        connectives: (BuiltinSyntax, Binder),
        budget: usize,
    ) -> Vec<JunctionPart<'a>> {
        let root_part = JunctionPart {
            closure: predicate.clone(),
            definition_body: predicate.clone(),
            call_path: Vec::new(),
            arguments: Vec::new(),
            outer_memos: Vec::new(),
            budget,
        };
        let (mut parts, mut worklist) = (Vec::new(), vec![root_part]);
        while let Some(part) = worklist.pop() {
            if connectives.0 == BuiltinSyntax::And && parts.len() > MAX_SPLIT_CONJUNCTS {
                parts.push(part);
                continue;
            }
            match self.with_depth_limit(|compiler| compiler.split_junction(&part, connectives)) {
                Ok(Some(subparts)) => worklist.extend(subparts.into_iter().rev()),
                _ => parts.push(part),
            }
        }
        parts
    }

    fn split_junction(
        &mut self,
        part: &JunctionPart<'a>,
        (junction, quantifier): (BuiltinSyntax, Binder),
    ) -> Option<Vec<JunctionPart<'a>>> {
        let TermClosure { term, environment } = &part.closure;
        let create_part = |closure| JunctionPart {
            closure,
            definition_body: part.definition_body.clone(),
            call_path: part.call_path.clone(),
            arguments: part.arguments.clone(),
            outer_memos: part.outer_memos.clone(),
            ..*part
        };
        Some(match &term.kind {
            TermKind::BuiltinSyntax(syntax, items) if *syntax == junction => {
                items.iter().map(|item| create_part(environment.create_closure(item))).collect()
            }
            TermKind::Binder(binder, bounds, body) if *binder == quantifier => {
                let environments =
                    self.enumerate_constant_bindings(bounds, environment, part.budget)?;
                let budget = part.budget / environments.len().max(1);
                environments
                    .iter()
                    .map(|environment| JunctionPart {
                        budget,
                        ..create_part(environment.create_closure(body))
                    })
                    .collect()
            }
            TermKind::EnterScope(..) => {
                let (body, registers, _) =
                    self.track_dependencies(|compiler| compiler.inline_once(&part.closure));
                let mut body_part = create_part(body?);
                body_part.outer_memos.push(registers.memos);
                vec![body_part]
            }
            TermKind::Call(definition_id, arguments) => {
                let definition = self.program.get_definition(*definition_id);
                let (DefinitionBody::Term(body), Recursion::None) =
                    (&definition.body, definition.recursion)
                else {
                    return None;
                };
                let fold_argument =
                    |argument| self.fold_argument(&environment.create_closure(argument));
                let values: Vec<Value> =
                    arguments.iter().map(fold_argument).collect::<Option<_>>()?;
                let locals = definition.parameters.iter().map(|parameter| parameter.local);
                let mut body_part = create_part(
                    bind_constants(
                        environment.find_defining_scope(definition.scope).0,
                        locals,
                        &values,
                    )
                    .create_closure(body),
                );
                body_part.definition_body = body_part.closure.clone();
                body_part.call_path.push(*definition_id);
                body_part.arguments = values;
                vec![body_part]
            }
            _ => return None,
        })
    }

    /// Returns the constant value of `argument`. Returns `None` if `argument` is not constant, or
    /// is a symbolic set whose enumeration exceeds the speculative folding budget.
    pub(super) fn fold_argument(&mut self, argument: &TermClosure<'a>) -> Option<Value> {
        let expression = match self.get_nested_size_class(argument) {
            SizeClass::Enumerated => self.compile_expression(argument),
            _ => self.compile_speculatively(|compiler| compiler.compile_expression(argument)),
        };
        expression.as_constant()
    }
}

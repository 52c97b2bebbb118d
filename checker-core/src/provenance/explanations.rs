//! Explains the truth value of a formula by recursively finding the subterms that determine the
//! value.

use tla_syntax::span::Span;

use super::inputs::InputRole;
use super::logic::{LogicalForm, find_first_reference};
use super::paths::VariablePath;
use super::{Explainer, QUERY_FUEL};
use crate::compile::{Behavior, TemporalCompiler, TermClosure, Valuation};
use crate::model::ResolvedSpec;
use crate::resolve::levels::Level;
use crate::resolve::program::{BoundTerm, Term, TermKind};
use crate::value::Value;

/// The maximum number of operands explained in a junction whose value depends on all operands.
const MAX_EXPLAINED_OPERANDS: usize = 6;

/// One node of an explanation tree, which is listed in preorder.
#[derive(Clone, Default)]
pub struct ExplanationNode {
    pub depth: usize,
    pub span: Span,
    pub is_true: bool,
    /// For each bound name of a quantifier, the span of the name's first reference and the witness
    /// value.
    pub witnesses: Vec<(Span, Value)>,
    /// The span and value of each state-level operand that is not a variable path.
    pub operands: Vec<(Span, Value)>,
    pub paths: Vec<VariablePath>,
}

impl<'a> Explainer<'a> {
    /// Explains the truth value of `formula` in the current state.
    pub fn explain_formula(&mut self, formula: &'a Term) -> Vec<ExplanationNode> {
        let head_form = self
            .compiler
            .reduce_to_head_form(&self.compiler.root_environment.create_closure(formula));
        self.explain_term(&head_form, 0);
        std::mem::take(&mut self.nodes)
    }

    /// Explains the truth value in the current state of the predicate at `atom_index` in
    /// [`crate::runtime::TemporalSpec::atoms`].
    pub fn explain_temporal_atom(
        &mut self,
        ResolvedSpec { behavior, properties, .. }: &'a ResolvedSpec,
        atom_index: usize,
    ) -> Vec<ExplanationNode> {
        if let Ok((_, atoms)) =
            TemporalCompiler::compile_spec(&mut self.compiler, behavior, properties)
            && let Some(atom) = atoms.get(atom_index)
        {
            let head_form = self.compiler.reduce_to_head_form(atom);
            self.explain_term(&head_form, 0);
        }
        std::mem::take(&mut self.nodes)
    }

    /// Explains the Boolean that the step of the last [`Self::analyze_access`] assigns to `flag`:
    /// by the assigned expression or, if that is a constant, by the step's conditions.
    pub fn explain_assignment(&mut self, flag: &VariablePath) -> Vec<ExplanationNode> {
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.retain(|input| !input.paths.is_empty());
        let roles = [InputRole::Value(flag.clone()), InputRole::Branch, InputRole::Guard];
        let role = roles.iter().find(|role| inputs.iter().any(|input| input.role == **role));
        for input in
            inputs.iter().filter(|input| Some(&input.role) == role).take(MAX_EXPLAINED_OPERANDS)
        {
            self.explain_term(&input.expression, 0);
        }
        std::mem::take(&mut self.nodes)
    }

    /// Explains why each action in `action_indices` is disabled in the current state.
    pub fn explain_disabled_actions(
        &mut self,
        behavior: &'a Behavior,
        action_indices: &[usize],
    ) -> Vec<Vec<ExplanationNode>> {
        let actions = self.list_action_closures(behavior);
        let explain_action = |action: &usize| {
            self.fuel = QUERY_FUEL;
            self.explain_disabled_term(Vec::new(), actions.get(*action)?);
            Some(std::mem::take(&mut self.nodes))
        };
        action_indices.iter().map(explain_action).map(Option::unwrap_or_default).collect()
    }

    fn explain_term(&mut self, closure: &TermClosure<'a>, mut depth: usize) -> Option<()> {
        let (is_true, head_form) =
            (self.evaluate_bool(closure)?, self.compiler.reduce_to_head_form(closure));
        let create_node =
            |span, depth| ExplanationNode { depth, span, is_true, ..ExplanationNode::default() };
        let logical_form = self.get_logical_form(&head_form);
        let is_call = matches!(closure.term.kind, TermKind::Call(..))
            && closure.term.span != head_form.term.span;
        let operands = if matches!(logical_form, LogicalForm::Atom) {
            self.evaluate_computed_operands(&head_form)
        } else {
            Vec::new()
        };
        // A call whose body is `LogicalForm::Atom` and has no computed operands is reported with
        // the call's span, not the body's span.
        let is_expanded =
            is_call && !(matches!(logical_form, LogicalForm::Atom) && operands.is_empty());
        if is_expanded {
            self.nodes.push(create_node(closure.term.span, depth));
            depth += 1;
        }
        match logical_form {
            LogicalForm::Junction { short_circuit_value, subterms }
                if is_true == short_circuit_value =>
            {
                let subformula = subterms.iter().find(|subformula| {
                    self.evaluate_bool(subformula) == Some(short_circuit_value)
                })?;
                self.explain_term(subformula, depth)
            }
            LogicalForm::Junction { subterms, .. } => subterms
                .iter()
                .take(MAX_EXPLAINED_OPERANDS)
                .try_for_each(|subformula| self.explain_term(subformula, depth)),
            LogicalForm::Quantifier { short_circuit_value, bounds, body }
                if is_true == short_circuit_value =>
            {
                let mut valuations =
                    self.enumerate_valuations(bounds, &head_form.environment)?.into_iter();
                let valuation = valuations.find(|valuation| {
                    self.evaluate_bool(&valuation.environment.create_closure(body))
                        == Some(short_circuit_value)
                })?;
                let witness_node = ExplanationNode {
                    is_true,
                    depth,
                    ..self.create_witness_node(&head_form, bounds, body, &valuation)
                };
                self.nodes.push(witness_node);
                self.explain_term(&valuation.environment.create_closure(body), depth + 1)
            }
            LogicalForm::Not(operand) => self.explain_term(&operand, depth),
            LogicalForm::Implies(premise, _) if self.evaluate_bool(&premise) == Some(false) => {
                self.explain_term(&premise, depth)
            }
            LogicalForm::Implies(premise, conclusion) => {
                self.explain_premise(&premise, depth);
                self.explain_term(&conclusion, depth)
            }
            LogicalForm::Equivalent(left, right) => {
                self.nodes.push(create_node(head_form.term.span, depth));
                self.explain_term(&left, depth + 1).and(self.explain_term(&right, depth + 1))
            }
            LogicalForm::Case(subterms) => {
                let arm = self.select_case_arm(&subterms, |explainer, condition| {
                    let depth = explainer.nodes.last().map_or(0, |last_node| last_node.depth);
                    explainer.explain_premise(condition, depth);
                })?;
                self.explain_term(&arm, depth)
            }
            LogicalForm::Quantifier { .. } | LogicalForm::Atom => {
                let span =
                    if is_expanded || !is_call { head_form.term.span } else { closure.term.span };
                let paths = self.list_read_paths(&head_form);
                self.nodes.push(ExplanationNode { operands, paths, ..create_node(span, depth) });
                Some(())
            }
        }
    }

    /// Adds a node for `premise` at `depth` only if `premise` has state level. A constant premise
    /// such as `u # v` is omitted.
    fn explain_premise(&mut self, premise: &TermClosure<'a>, depth: usize) {
        if let Some((value, Level::State)) = self.evaluate_with_level(premise) {
            let (span, is_true) = (premise.term.span, value == Value::TRUE);
            self.nodes.push(ExplanationNode { depth, span, is_true, ..ExplanationNode::default() });
        }
    }

    /// Creates the node for the quantifier `head_form`, with the witnesses from `valuation`. The
    /// node's span ends with the set of the last of `bounds`.
    fn create_witness_node(
        &mut self,
        head_form: &TermClosure<'a>,
        bounds: &'a [BoundTerm],
        body: &'a Term,
        valuation: &Valuation<'a>,
    ) -> ExplanationNode {
        let witnesses = valuation
            .values
            .iter()
            .filter_map(|(local, value)| Some((find_first_reference(body, *local)?, *value)));
        let sets = bounds
            .iter()
            .filter_map(|bound| self.match_variable_path(&head_form.with_term(&bound.set)));
        ExplanationNode {
            span: bounds.last().map_or(head_form.term.span, |last_bound| {
                head_form.term.span.extend_to(last_bound.set.span)
            }),
            witnesses: witnesses.collect(),
            paths: sets.collect(),
            ..ExplanationNode::default()
        }
    }

    fn evaluate_computed_operands(&mut self, head_form: &TermClosure<'a>) -> Vec<(Span, Value)> {
        let arguments = self
            .compiler
            .program
            .match_builtin(head_form.term)
            .map_or(&[][..], |(_, arguments)| arguments);
        let evaluate_operand = |argument: &'a Term| {
            let closure = head_form.with_term(argument);
            let (value, level) = self.evaluate_with_level(&closure)?;
            (level == Level::State && self.match_variable_path(&closure).is_none())
                .then_some((argument.span, value))
        };
        arguments.iter().filter_map(evaluate_operand).collect()
    }

    /// Explains the conjunct at which the action `closure` fails, given that `preceding_conjuncts`
    /// are satisfiable.
    fn explain_disabled_term(
        &mut self,
        mut preceding_conjuncts: Vec<TermClosure<'a>>,
        closure: &TermClosure<'a>,
    ) -> Option<()> {
        self.consume_fuel()?;
        let formula =
            self.compiler.compile_formula_with(|compiler| compiler.compile_predicate(closure));
        if formula.level < Level::Action {
            return self.explain_term(closure, 0);
        }
        let head_form = self.compiler.reduce_to_head_form(closure);
        let failing_subformula = match self.get_logical_form(&head_form) {
            LogicalForm::Junction { short_circuit_value: false, subterms } => {
                subterms.into_iter().find(|subformula| {
                    let is_satisfiable =
                        self.is_satisfiable_after(&preceding_conjuncts, subformula);
                    preceding_conjuncts.extend(is_satisfiable.then(|| subformula.clone()));
                    !is_satisfiable
                })
            }
            LogicalForm::Junction { subterms, .. } => {
                let mut subterms = subterms.iter().take(MAX_EXPLAINED_OPERANDS);
                return subterms.try_for_each(|subformula| {
                    self.explain_disabled_term(preceding_conjuncts.clone(), subformula)
                });
            }
            LogicalForm::Quantifier { bounds, body, .. } => {
                let mut valuations =
                    self.enumerate_valuations(bounds, &head_form.environment).into_iter().flatten();
                let valuation = valuations.find(|valuation| {
                    !self.is_satisfiable_after(
                        &preceding_conjuncts,
                        &valuation.environment.create_closure(body),
                    )
                });
                let empty_valuation = Valuation::new(&head_form.environment);
                let witness_node = self.create_witness_node(
                    &head_form,
                    bounds,
                    body,
                    valuation.as_ref().unwrap_or(&empty_valuation),
                );
                self.nodes.push(witness_node);
                return self.explain_disabled_term(
                    preceding_conjuncts,
                    &valuation?.environment.create_closure(body),
                );
            }
            LogicalForm::Case(subterms) => self
                .select_case_arm(&subterms, |explainer, condition| {
                    explainer.explain_premise(condition, 0)
                }),
            _ => None,
        };
        match failing_subformula {
            Some(subformula) => {
                return self.explain_disabled_term(preceding_conjuncts, &subformula);
            }
            None => self
                .nodes
                .push(ExplanationNode { span: closure.term.span, ..ExplanationNode::default() }),
        }
        Some(())
    }

    fn is_satisfiable_after(
        &mut self,
        preceding_conjuncts: &[TermClosure<'a>],
        last_conjunct: &TermClosure<'a>,
    ) -> bool {
        let conjunction = self
            .compiler
            .compile_conjunction(preceding_conjuncts.iter().chain([last_conjunct]).cloned());
        let context = &mut self.compiler.context;
        let memos = 0..context.memos.len();
        context.begin_evaluation(std::slice::from_ref(&memos));
        conjunction.is_satisfiable(context).unwrap_or(false)
    }
}

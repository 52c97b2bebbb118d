//! Compiles the assumptions of a SPECIFICATION and the liveness conjuncts of properties to
//! [`TemporalFormula`]s. Each maximal state-level subformula becomes one atom, and a quantifier
//! around a temporal formula is expanded over its constant set.

mod next_actions;

use std::ops::Range;

use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::span::Span;

use super::compiler::Compiler;
use super::environment::TermClosure;
use super::properties::PropertyConjunct;
use super::specification::Behavior;
use crate::resolve::levels::Level;
use crate::resolve::program::{Recursion, Term, TermKind};
use crate::resolve::standard::Builtin;
use crate::runtime::{
    Atom, AtomKind, CompiledPredicate, FairnessCondition, Formula, LivenessConjunct, SourceTerm,
    TemporalFormula, TemporalSpec,
};

/// The maximum number of subformulas, after quantifiers, `<=>` and `IF` are expanded.
const MAX_SUBFORMULAS: usize = 100_000;

pub struct TemporalCompiler<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    spec: TemporalSpec,
    /// The source term of each atom that this compiler has added to `spec`.
    atom_closures: Vec<TermClosure<'a>>,
    /// The memo index ranges of the LET definitions and operator arguments whose scope includes the
    /// current subformula.
    outer_memos: Vec<Range<usize>>,
    subformula_count: usize,
}

/// Returns the error for a temporal formula that cannot be checked. `feature` is a noun phrase.
pub fn create_temporal_error(feature: &str, span: Span) -> Error {
    Error::new(ErrorKind::Liveness, format!("Diverge does not check {feature}.")).with_span(span)
}

impl<'c, 'a> TemporalCompiler<'c, 'a> {
    fn new(compiler: &'c mut Compiler<'a>, spec: TemporalSpec, memos: Range<usize>) -> Self {
        let (atom_closures, outer_memos) = (Vec::new(), vec![memos]);
        TemporalCompiler { compiler, spec, atom_closures, outer_memos, subformula_count: 0 }
    }

    /// Compiles the assumptions of `behavior` and the liveness conjuncts of `properties`. Returns
    /// the temporal spec and the source term of each atom.
    pub fn compile_spec(
        compiler: &'c mut Compiler<'a>,
        behavior: &'a Behavior,
        properties: &'a [(String, Term)],
    ) -> Result<(TemporalSpec, Vec<TermClosure<'a>>)> {
        let (parts, registers, _) =
            compiler.track_dependencies(|compiler| compiler.decompose_specification(behavior));
        let mut builder = TemporalCompiler::new(compiler, TemporalSpec::default(), registers.memos);
        for assumption in parts?.into_iter().flat_map(|parts| parts.assumptions) {
            let formula = builder.compile_subformula(&assumption)?;
            builder.spec.assumptions.push((assumption.term.span, formula));
        }
        let assumed_count = builder.spec.fairness_conditions.len();
        for (name, property) in properties {
            for (head, memos) in builder.compiler.split_property(property)? {
                let conjunct = builder.compiler.classify_property_conjunct(&head, &memos)?;
                if matches!(conjunct, PropertyConjunct::Liveness) {
                    builder.outer_memos = memos;
                    let formula = builder.compile_subformula(&head)?;
                    let (property_name, span) = (name.clone(), head.term.span);
                    builder.spec.properties.push(LivenessConjunct { property_name, span, formula });
                }
            }
        }
        builder.spec.fairness_conditions.truncate(assumed_count);
        Ok((builder.spec, builder.atom_closures))
    }

    fn compile_subformula(&mut self, closure: &TermClosure<'a>) -> Result<TemporalFormula> {
        self.subformula_count += 1;
        if self.subformula_count > MAX_SUBFORMULAS {
            let feature = "temporal formulas that expand to more than 100,000 subformulas";
            return Err(create_temporal_error(feature, closure.term.span));
        }
        let formula = self.compile_formula(|compiler| compiler.compile_predicate(closure));
        if formula.level <= Level::State {
            return Ok(match formula.root.expression.as_constant() {
                Some(_) if formula.is_always_true() => TemporalFormula::TRUE,
                Some(_) if formula.root.is_constant_equal_to(false) => TemporalFormula::FALSE,
                _ => TemporalFormula::Atom(self.add_atom(formula, AtomKind::Predicate, closure)),
            });
        }
        let (head, registers, _) = self.compiler.track_dependencies(|compiler| {
            compiler.with_depth_limit(|compiler| compiler.reduce_to_head_form(closure))
        });
        self.outer_memos.push(registers.memos);
        let result = self.compile_operator(&head?);
        self.outer_memos.pop();
        result
    }

    /// Compiles `head`, which is an action or a temporal formula in head form.
    fn compile_operator(&mut self, head: &TermClosure<'a>) -> Result<TemporalFormula> {
        use TemporalFormula as Ltl;
        let program = self.compiler.program;
        let reject_feature = |feature| Err(create_temporal_error(feature, head.term.span));
        if let Some((builtin, operands)) = program.match_builtin(head.term) {
            let mut compile_operand =
                |index| self.compile_subformula(&head.with_term(&operands[index]));
            return Ok(match builtin {
                Builtin::Not => compile_operand(0)?.into_negation(),
                Builtin::Always => compile_operand(0)?.into_always(),
                Builtin::Eventually => compile_operand(0)?.into_eventually(),
                Builtin::And => Ltl::from_conjuncts([compile_operand(0)?, compile_operand(1)?]),
                Builtin::Or => Ltl::from_disjuncts([compile_operand(0)?, compile_operand(1)?]),
                Builtin::Implies => {
                    Ltl::from_disjuncts([compile_operand(0)?.into_negation(), compile_operand(1)?])
                }
                Builtin::LeadsTo => Ltl::from_disjuncts([
                    compile_operand(0)?.into_negation(),
                    compile_operand(1)?.into_eventually(),
                ])
                .into_always(),
                Builtin::Equivalent => {
                    let (left, right) = (compile_operand(0)?, compile_operand(1)?);
                    self.create_conditional(left, right.clone(), right.into_negation())
                }
                Builtin::WhilePlus => return reject_feature("the operator `-+->`"),
                _ => return reject_feature("this operator in a temporal formula"),
            });
        }
        match &head.term.kind {
            TermKind::BuiltinSyntax(syntax, operands) => {
                self.compile_syntax(*syntax, operands, head)
            }
            TermKind::Binder(binder @ (Binder::Forall | Binder::Exists), bounds, body) => {
                let placeholder = BuiltinSyntax::TEMPORAL_BOUND;
                if matches!(bounds[0].set.kind, TermKind::BuiltinSyntax(syntax, _) if syntax == placeholder)
                {
                    return reject_feature(r"the temporal quantifiers `\AA` and `\EE`");
                }
                let Some(environments) = self.compiler.enumerate_constant_bindings(
                    bounds,
                    &head.environment,
                    MAX_SUBFORMULAS,
                ) else {
                    return reject_feature(
                        "a quantifier around a temporal formula, unless its set is constant and has at most 100,000 elements",
                    );
                };
                let copies =
                    environments.iter().map(|environment| environment.create_closure(body));
                self.compile_junction(*binder == Binder::Forall, copies.collect())
            }
            TermKind::Call(id, _) if program.get_definition(*id).recursion != Recursion::None => {
                reject_feature("a recursive temporal operator")
            }
            _ => reject_feature("this construct in a temporal formula"),
        }
    }

    fn compile_syntax(
        &mut self,
        syntax: BuiltinSyntax,
        operands: &'a [Term],
        head: &TermClosure<'a>,
    ) -> Result<TemporalFormula> {
        let closures = head.environment.create_closures(operands);
        match (syntax, &closures[..]) {
            (BuiltinSyntax::And | BuiltinSyntax::Or, _) => {
                self.compile_junction(syntax == BuiltinSyntax::And, closures)
            }
            (BuiltinSyntax::Case, [condition, then_arm, else_arm]) => {
                match self.compile_subformula(condition)? {
                    condition if condition == TemporalFormula::TRUE => {
                        self.compile_subformula(then_arm)
                    }
                    condition if condition == TemporalFormula::FALSE => {
                        self.compile_subformula(else_arm)
                    }
                    condition => {
                        let then_arm = self.compile_subformula(then_arm)?;
                        let else_arm = self.compile_subformula(else_arm)?;
                        Ok(self.create_conditional(condition, then_arm, else_arm))
                    }
                }
            }
            (BuiltinSyntax::AngleAction, [action, subscript]) => {
                Ok(TemporalFormula::Atom(self.add_action_atom(action, subscript, true)))
            }
            // `[A]_v` is equivalent to `~<<~A>>_v`.
            (BuiltinSyntax::BoxAction, [action, subscript]) => {
                Ok(TemporalFormula::Atom(self.add_action_atom(action, subscript, false))
                    .into_negation())
            }
            (
                BuiltinSyntax::WeakFairness | BuiltinSyntax::StrongFairness,
                [action, subscript, ..],
            ) => {
                let condition = FairnessCondition {
                    is_strong: syntax == BuiltinSyntax::StrongFairness,
                    ..self.compile_weak_fairness(action, subscript, closures.get(2).cloned())
                };
                self.spec.fairness_conditions.push(condition);
                Ok(condition.to_formula())
            }
            (BuiltinSyntax::Case, _) => {
                Err(create_temporal_error("a temporal CASE", head.term.span))
            }
            _ => Err(create_temporal_error("this construct in a temporal formula", head.term.span)),
        }
    }

    fn compile_weak_fairness(
        &mut self,
        action: &TermClosure<'a>,
        subscript: &TermClosure<'a>,
        instance_variables: Option<TermClosure<'a>>,
    ) -> FairnessCondition {
        let formula = self.compile_formula(|compiler| {
            compiler.compile_fairness_enabled(action, subscript, instance_variables)
        });
        FairnessCondition {
            is_strong: false,
            enabled_atom: self.add_atom(formula, AtomKind::Enabled, action),
            taken_atom: self.add_action_atom(action, subscript, true),
        }
    }

    fn compile_junction(
        &mut self,
        is_conjunction: bool,
        closures: Vec<TermClosure<'a>>,
    ) -> Result<TemporalFormula> {
        let operands = closures.iter().map(|closure| self.compile_subformula(closure));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        Ok(match is_conjunction {
            true => TemporalFormula::from_conjuncts(operands),
            false => TemporalFormula::from_disjuncts(operands),
        })
    }

    /// Returns the formula `IF condition THEN then_arm ELSE else_arm`. The result duplicates
    /// `condition`, and the caller may have duplicated an arm, so `condition` and `else_arm` count
    /// towards [`MAX_SUBFORMULAS`] again.
    fn create_conditional(
        &mut self,
        condition: TemporalFormula,
        then_arm: TemporalFormula,
        else_arm: TemporalFormula,
    ) -> TemporalFormula {
        self.subformula_count += count_subformulas(&condition) + count_subformulas(&else_arm);
        TemporalFormula::from_disjuncts([
            TemporalFormula::from_conjuncts([condition.clone(), then_arm]),
            TemporalFormula::from_conjuncts([condition.into_negation(), else_arm]),
        ])
    }

    fn compile_formula(
        &mut self,
        compile_root: impl FnOnce(&mut Compiler<'a>) -> CompiledPredicate,
    ) -> Formula {
        let mut formula = self.compiler.compile_formula_with(compile_root);
        formula.memos.extend(self.outer_memos.iter().filter(|memos| !memos.is_empty()).cloned());
        formula
    }

    /// Adds the atom `<<action>>_subscript`, or `<<~action>>_subscript` if `expected_value` is
    /// false. Returns the atom's index.
    fn add_action_atom(
        &mut self,
        action: &TermClosure<'a>,
        subscript: &TermClosure<'a>,
        expected_value: bool,
    ) -> usize {
        let formula = self.compile_formula(|compiler| {
            compiler.compile_step_predicate(action, subscript, expected_value)
        });
        let kind = if expected_value { AtomKind::Step } else { AtomKind::OtherStep };
        self.add_atom(formula, kind, action)
    }

    fn add_atom(&mut self, formula: Formula, kind: AtomKind, closure: &TermClosure<'a>) -> usize {
        // Replaces a parameter reference with the bound argument, whose source text is more
        // descriptive than the parameter's name.
        let mut closure = closure.clone();
        while matches!(&closure.term.kind, TermKind::Local(_, arguments) if arguments.is_empty())
            && let Some(argument) = self.compiler.inline_once(&closure)
        {
            closure = argument;
        }
        let (mut bound_values, mut worklist) = (Vec::new(), vec![closure.term]);
        while let Some(term) = worklist.pop() {
            if let TermKind::Local(local, arguments) = &term.kind
                && arguments.is_empty()
                && closure.environment.find_binding(*local).is_some()
            {
                let value = self.compiler.fold_argument(&closure.with_term(term));
                bound_values.extend(value.map(|value| (term.span, value)));
            }
            worklist.extend(term.children().into_iter().rev());
        }
        let source = SourceTerm { kind, span: closure.term.span, bound_values };
        let is_action = matches!(kind, AtomKind::Step | AtomKind::OtherStep);
        self.atom_closures.push(closure);
        self.spec.atoms.push(Atom { formula, is_action, source });
        self.spec.atoms.len() - 1
    }
}

fn count_subformulas(formula: &TemporalFormula) -> usize {
    1 + formula.operands().iter().map(count_subformulas).sum::<usize>()
}

//! SANY's level checking (*Specifying Systems*, section 17.2).
//!
//! Each definition is analyzed once, with all parameters at constant level. The analysis records
//! which parameters contribute to the definition's level, and the maximum level of each argument. A
//! level that is not known exactly is underestimated, so that no valid module is rejected.

mod limits;

use rustc_hash::{FxHashMap, FxHashSet};
use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::error::{Error, Result};
use tla_syntax::source::SourceMap;

use super::Level;
use super::rules::{LevelRule, check_connective};
use crate::resolve::program::{
    DefinitionBody, DefinitionId, FormalParameter, LocalId, Program, Recursion, Term, TermKind,
};
use crate::resolve::standard::Builtin;

/// The maximum nesting depth of `analyze_definition`, which recurses into definitions that have no
/// summary yet. The limit bounds native stack usage.
const MAX_DEFINITION_DEPTH: usize = 32;

/// The level of a term is the maximum of `level` and the levels of `parameters`.
#[derive(Clone, Default)]
struct LevelSummary {
    level: Level,
    parameters: FxHashSet<LocalId>,
}

impl LevelSummary {
    fn from_level(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    fn merge(&mut self, other: LevelSummary) {
        self.level = self.level.max(other.level);
        self.parameters.extend(other.parameters);
    }
}

struct LevelChecker<'a> {
    program: &'a Program,
    sources: &'a SourceMap,
    summaries: Vec<Option<LevelSummary>>,
    /// The level found so far for each RECURSIVE operator that is not constant.
    recursive_levels: FxHashMap<DefinitionId, Level>,
    /// For each operator parameter, the index and level summary of each argument in a call of that
    /// parameter.
    operator_arguments: FxHashMap<LocalId, Vec<(usize, LevelSummary)>>,
    /// The maximum argument level for each parameter. A missing entry means `Level::Temporal`.
    parameter_limits: FxHashMap<LocalId, Level>,
    definition_depth: usize,
}

/// Checks the levels in each definition and assumption of `program`, including unused definitions.
/// `substitution_limits` holds the maximum level of each definition that an INSTANCE substitutes.
pub fn check_program_levels(
    program: &Program,
    substitution_limits: &[(DefinitionId, Level)],
    sources: &SourceMap,
) -> Result<()> {
    let mut checker = LevelChecker {
        program,
        sources,
        summaries: Vec::new(),
        recursive_levels: FxHashMap::default(),
        parameter_limits: FxHashMap::default(),
        operator_arguments: FxHashMap::default(),
        definition_depth: 0,
    };
    let limits: FxHashMap<DefinitionId, Level> = substitution_limits.iter().copied().collect();
    // The levels of recursive operators increase monotonically, so the loop reaches a fixed point.
    loop {
        let previous_levels = checker.recursive_levels.clone();
        checker.summaries = vec![None; program.definitions.len()];
        // A substituted definition precedes every referencing definition, so a level error in the
        // substituted expression is reported first.
        for (index, definition) in program.definitions.iter().enumerate() {
            let level = checker.analyze_definition(DefinitionId(index))?.level;
            if let (Some(&limit), DefinitionBody::Term(term)) =
                (limits.get(&DefinitionId(index)), &definition.body)
            {
                checker.check_level(
                    term,
                    level,
                    limit,
                    &format!("the substitute for `{}`", definition.name),
                )?;
            }
        }
        if checker.recursive_levels == previous_levels {
            break;
        }
    }
    for term in &program.assumptions {
        let summary = checker.analyze_term(term)?;
        checker.require_level(term, &summary, Level::Constant, "an ASSUME")?;
    }
    Ok(())
}

impl LevelChecker<'_> {
    fn analyze_definition(&mut self, id: DefinitionId) -> Result<LevelSummary> {
        let id = self.program.resolve_replacement(id);
        if let Some(summary) = &self.summaries[id.0] {
            return Ok(summary.clone());
        }
        let definition = &self.program.definitions[id.0];
        // The initial `summary` is exact for a constant operator, and is the first estimate for a
        // recursive operator.
        let parameters = definition.parameters.iter().map(|parameter| parameter.local).collect();
        let level = self.recursive_levels.get(&id).copied().unwrap_or_default();
        let mut summary = LevelSummary { level, parameters };
        match &definition.body {
            DefinitionBody::Variable(_) => summary.level = Level::State,
            DefinitionBody::Term(_) if self.definition_depth >= MAX_DEFINITION_DEPTH => {
                return Ok(LevelSummary::default());
            }
            DefinitionBody::Term(body) => {
                self.summaries[id.0] = Some(summary);
                self.definition_depth += 1;
                summary = self.analyze_term(body)?;
                self.definition_depth -= 1;
            }
            _ => {}
        }
        let is_primed =
            |parameter: &FormalParameter| self.get_limit(parameter.local) < Level::Action;
        if definition.recursion == Recursion::Operator
            && let Some(index) = definition.parameters.iter().position(is_primed)
        {
            let message = format!(
                "Level error: the RECURSIVE operator `{}` primes its parameter {}. Pass the primed \
                value as an argument.",
                definition.name,
                index + 1
            );
            return Err(Error::module_error(definition.span, message));
        }
        if definition.recursion == Recursion::Operator && summary.level > level {
            self.recursive_levels.insert(id, summary.level);
        }
        self.summaries[id.0] = Some(summary.clone());
        Ok(summary)
    }

    fn analyze_term(&mut self, term: &Term) -> Result<LevelSummary> {
        if let Some((builtin, operands)) = self.program.match_builtin(term) {
            return self.analyze_builtin(term, builtin, operands);
        }
        match &term.kind {
            TermKind::Int(_) | TermKind::String(_) => Ok(LevelSummary::default()),
            TermKind::Call(id, arguments) => {
                let (summary, definition) =
                    (self.analyze_definition(*id)?, self.program.get_definition(*id));
                // A subexpression name such as `Op!1` shares the parameters of `Op`, so the
                // arguments are not checked against the parameters' maximum levels.
                let callee = (!definition.name.contains('!')).then_some(definition.name.as_str());
                self.apply_arguments(summary, &definition.parameters, arguments, callee)
            }
            TermKind::EnterScope(scope, arguments, body) => {
                let summary = self.analyze_term(body)?;
                self.apply_arguments(
                    summary,
                    &self.program.scopes[scope.0].parameters,
                    arguments,
                    None,
                )
            }
            TermKind::Local(local, arguments) => {
                let mut summary = LevelSummary::default();
                summary.parameters.insert(*local);
                for (index, term) in arguments.iter().enumerate() {
                    let argument = self.analyze_term(term)?;
                    self.operator_arguments
                        .entry(*local)
                        .or_default()
                        .push((index, argument.clone()));
                    summary.merge(argument);
                }
                Ok(summary)
            }
            TermKind::Lambda(_, body) => self.analyze_term(body),
            TermKind::Except(function, updates) => {
                let (summary, levels) = self
                    .apply_rule(LevelRule::with_inherited_level(Level::Action), term.children())?;
                for update in updates {
                    self.check_level(
                        function,
                        levels[0],
                        self.get_limit(update.old_value),
                        "a function whose `@` is primed",
                    )?;
                }
                Ok(summary)
            }
            TermKind::BuiltinSyntax(syntax, operands) => {
                let (summary, levels) =
                    self.apply_rule(LevelRule::from_syntax(*syntax), operands)?;
                if matches!(syntax, BuiltinSyntax::And | BuiltinSyntax::Or) {
                    check_connective(term.span, &levels)?;
                }
                Ok(summary)
            }
            TermKind::Binder(binder, bounds, body) => {
                let is_quantifier = matches!(binder, Binder::Forall | Binder::Exists);
                let allows_temporal = is_quantifier || *binder == Binder::Function;
                let body_limit = if allows_temporal { Level::Temporal } else { Level::Action };
                let mut summary =
                    self.apply_rule(LevelRule::with_inherited_level(body_limit), [&**body])?.0;
                for quantifier_bound in bounds {
                    let set = self.analyze_term(&quantifier_bound.set)?;
                    if !matches!(quantifier_bound.set.kind, TermKind::BuiltinSyntax(syntax, _) if syntax == BuiltinSyntax::TEMPORAL_BOUND)
                    {
                        let is_temporal = is_quantifier && summary.level == Level::Temporal;
                        let limit = if is_temporal { Level::State } else { Level::Action };
                        self.check_level(
                            &quantifier_bound.set,
                            set.level,
                            limit,
                            "the set of a bound name",
                        )?;
                    }
                    summary.merge(set);
                    summary.parameters.retain(|local| !quantifier_bound.locals.contains(local));
                }
                Ok(summary)
            }
        }
    }

    fn analyze_builtin(
        &mut self,
        term: &Term,
        builtin: Builtin,
        operands: &[Term],
    ) -> Result<LevelSummary> {
        // The standard definitions of `Print` and `Assert` ignore the printed operand.
        let ignored_index = match builtin {
            Builtin::Print => Some(0),
            Builtin::Assert => Some(1),
            _ => None,
        };
        if let Some(index) = ignored_index {
            self.analyze_term(&operands[index])?;
            return self.analyze_term(&operands[1 - index]);
        }
        let (summary, levels) = self.apply_rule(LevelRule::from_builtin(builtin), operands)?;
        // SANY does not traverse a LET when checking the operand syntax of `[]` and `<>`.
        let has_syntax = |expected: BuiltinSyntax| match operands[0].kind {
            TermKind::BuiltinSyntax(syntax, _) => syntax == expected,
            TermKind::EnterScope(scope, ..) => self.program.scopes[scope.0].parameters.is_empty(),
            _ => false,
        };
        let message = match builtin {
            Builtin::And | Builtin::Or | Builtin::Implies | Builtin::Equivalent => {
                return check_connective(term.span, &levels).map(|()| summary);
            }
            _ if !levels.contains(&Level::Action) => return Ok(summary),
            Builtin::Always if !has_syntax(BuiltinSyntax::BoxAction) => {
                "Level error: `[]` is applied to an action. Write `[][A]_vars`."
            }
            Builtin::Eventually if !has_syntax(BuiltinSyntax::AngleAction) => {
                "Level error: `<>` is applied to an action. Write `<><<A>>_vars`."
            }
            Builtin::LeadsTo | Builtin::WhilePlus => {
                "Level error: an operand of `~>` or `-+->` is an action. Use a state predicate or \
                a temporal formula."
            }
            _ => return Ok(summary),
        };
        Err(Error::module_error(term.span, message))
    }

    /// Checks `operands` against the maximum levels in `rule`. Returns the level summary of the
    /// operator application, and the level of each operand.
    fn apply_rule<'t>(
        &mut self,
        rule: LevelRule,
        operands: impl IntoIterator<Item = &'t Term>,
    ) -> Result<(LevelSummary, Vec<Level>)> {
        let (mut summary, mut levels) = (LevelSummary::default(), Vec::new());
        for (index, term) in operands.into_iter().enumerate() {
            let operand = self.analyze_term(term)?;
            let limit = rule.operand_limits[index.min(1)];
            let role = match limit {
                Level::State => "a primed expression, a subscript or the operand of UNCHANGED",
                _ => "this operand",
            };
            self.require_level(term, &operand, limit, role)?;
            levels.push(operand.level);
            summary.merge(operand);
        }
        Ok((rule.fixed_level.map_or(summary, LevelSummary::from_level), levels))
    }
}

//! Records the maximum level of each parameter, and checks the levels of arguments and operands
//! against those maximum levels.

use tla_syntax::error::{Error, Result};

use super::{LevelChecker, LevelSummary};
use crate::resolve::levels::Level;
use crate::resolve::program::{FormalParameter, LocalId, Term, TermKind};

impl LevelChecker<'_> {
    /// Substitutes the level summaries of `arguments` for `parameters` in `summary`. If `callee` is
    /// `Some`, also checks each argument's level against the corresponding parameter's maximum
    /// level.
    pub(super) fn apply_arguments(
        &mut self,
        mut summary: LevelSummary,
        parameters: &[FormalParameter],
        arguments: &[Term],
        callee: Option<&str>,
    ) -> Result<LevelSummary> {
        let (mut contribution, mut levels) = (LevelSummary::default(), Vec::new());
        for (parameter, term) in parameters.iter().zip(arguments) {
            let (argument, limit) = (self.analyze_term(term)?, self.get_limit(parameter.local));
            if let Some(callee) = callee.filter(|_| limit < Level::Temporal) {
                self.require_level(
                    term,
                    &argument,
                    limit,
                    &format!("this argument of `{callee}`"),
                )?;
            }
            levels.push(argument.level);
            if summary.parameters.remove(&parameter.local) {
                contribution.merge(argument);
            }
        }
        if let Some(callee) = callee {
            self.check_operator_arguments(callee, parameters, arguments, &levels)?;
        }
        summary.merge(contribution);
        Ok(summary)
    }

    /// Checks that each LAMBDA in `arguments` accepts the levels of the operands that `callee`
    /// passes to that LAMBDA. `levels` holds the level of each of `arguments`.
    fn check_operator_arguments(
        &self,
        callee: &str,
        parameters: &[FormalParameter],
        arguments: &[Term],
        levels: &[Level],
    ) -> Result<()> {
        for (parameter, term) in parameters.iter().zip(arguments) {
            let TermKind::Lambda(lambda_parameters, _) = &term.kind else { continue };
            for (index, operand) in
                self.operator_arguments.get(&parameter.local).into_iter().flatten()
            {
                let used_parameters = parameters
                    .iter()
                    .zip(levels)
                    .filter(|(parameter, _)| operand.parameters.contains(&parameter.local));
                let level =
                    used_parameters.map(|(_, level)| *level).fold(operand.level, Level::max);
                let limit = self.get_limit(lambda_parameters[*index].local);
                if level > limit {
                    let message = format!(
                        "Level error: `{callee}` applies this operator to {level}, but its parameter \
                        {} must be at most {limit}. Pass an operator that accepts {level}.",
                        index + 1
                    );
                    return Err(Error::module_error(term.span, message));
                }
            }
        }
        Ok(())
    }

    pub(super) fn get_limit(&self, parameter: LocalId) -> Level {
        self.parameter_limits.get(&parameter).copied().unwrap_or(Level::Temporal)
    }

    /// Checks that `summary.level`, the level of `term`, is at most `limit`, and lowers the maximum
    /// level of each of `summary.parameters` to at most `limit`.
    pub(super) fn require_level(
        &mut self,
        term: &Term,
        summary: &LevelSummary,
        limit: Level,
        role: &str,
    ) -> Result<()> {
        for &parameter in &summary.parameters {
            self.parameter_limits.insert(parameter, limit.min(self.get_limit(parameter)));
        }
        self.check_level(term, summary.level, limit, role)
    }

    pub(super) fn check_level(
        &self,
        term: &Term,
        level: Level,
        limit: Level,
        role: &str,
    ) -> Result<()> {
        if level <= limit {
            return Ok(());
        }
        let text = self.sources.get_text(term.span).lines().next().unwrap_or_default();
        let forbidden_constructs = match limit {
            Level::Constant => "variables",
            Level::State => "primes or temporal operators",
            _ => "temporal operators",
        };
        let message = format!(
            "Level error: `{text}` is {level}, but {role} must be at most {limit}. Use an \
            expression without {forbidden_constructs}."
        );
        Err(Error::module_error(term.span, message))
    }
}

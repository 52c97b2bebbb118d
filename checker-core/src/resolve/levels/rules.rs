//! The level rules of the built-in operators and syntactic constructs.

use tla_syntax::ast::BuiltinSyntax;
use tla_syntax::error::{Error, Result};
use tla_syntax::span::Span;

use super::Level;
use crate::resolve::standard::{ACTION_COMPOSITION, Builtin};

/// The level rule of a built-in operator or syntactic construct.
#[derive(Clone, Copy)]
pub struct LevelRule {
    /// The level of the result, or `None` if that level is the maximum of the operands' levels.
    pub fixed_level: Option<Level>,
    /// The maximum level of the first operand, and the maximum level of every other operand.
    pub operand_limits: [Level; 2],
}

impl LevelRule {
    pub fn with_inherited_level(limit: Level) -> LevelRule {
        LevelRule { fixed_level: None, operand_limits: [limit; 2] }
    }

    fn with_fixed_level(level: Level, operand_limits: [Level; 2]) -> LevelRule {
        LevelRule { fixed_level: Some(level), operand_limits }
    }

    pub fn from_builtin(builtin: Builtin) -> LevelRule {
        use Builtin::*;
        use Level::*;
        match builtin {
            Prime | Unchanged => LevelRule::with_fixed_level(Action, [State; 2]),
            Enabled => LevelRule::with_fixed_level(State, [Action; 2]),
            _ if builtin == ACTION_COMPOSITION => LevelRule::with_fixed_level(Action, [Action; 2]),
            Always | Eventually | LeadsTo | WhilePlus => {
                LevelRule::with_fixed_level(Temporal, [Temporal; 2])
            }
            Not | And | Or | Implies | Equivalent | TlcEval | Print | Assert => {
                LevelRule::with_inherited_level(Temporal)
            }
            PrintT | TlcGet | Unsupported(_) => {
                LevelRule::with_fixed_level(Constant, [Temporal; 2])
            }
            _ => LevelRule::with_inherited_level(Action),
        }
    }

    pub fn from_syntax(syntax: BuiltinSyntax) -> LevelRule {
        use Level::*;
        match syntax {
            BuiltinSyntax::And
            | BuiltinSyntax::Or
            | BuiltinSyntax::Case
            | BuiltinSyntax::Record => LevelRule::with_inherited_level(Temporal),
            BuiltinSyntax::BoxAction | BuiltinSyntax::AngleAction => {
                LevelRule::with_fixed_level(Action, [Action, State])
            }
            BuiltinSyntax::WeakFairness | BuiltinSyntax::StrongFairness => {
                LevelRule::with_fixed_level(Temporal, [Action, State])
            }
            _ if syntax == BuiltinSyntax::TEMPORAL_BOUND => {
                LevelRule::with_fixed_level(Temporal, [Temporal; 2])
            }
            _ => LevelRule::with_inherited_level(Action),
        }
    }
}

/// Fails with an error at `span` if `operand_levels`, the operand levels of a Boolean connective,
/// contains both `Level::Action` and `Level::Temporal`.
pub fn check_connective(span: Span, operand_levels: &[Level]) -> Result<()> {
    if operand_levels.contains(&Level::Action) && operand_levels.contains(&Level::Temporal) {
        let message = "Level error: an action is combined with a temporal formula. Write the \
            action as `[][A]_vars` or `<><<A>>_vars`.";
        return Err(Error::module_error(span, message));
    }
    Ok(())
}

//! The levels of TLA+ expressions: constant, state, action and temporal.

mod checker;
mod rules;

use std::fmt;

use rustc_hash::FxHashSet;

pub(super) use self::checker::check_program_levels;
use self::rules::LevelRule;
use super::program::{DefinitionBody, Program, Term, TermKind};
use super::standard::Builtin;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    #[default]
    Constant,
    State,
    Action,
    Temporal,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Level::Constant => "a constant",
            Level::State => "a state expression",
            Level::Action => "an action",
            Level::Temporal => "a temporal formula",
        })
    }
}

/// Returns the highest level of any operator or variable that is reachable from `term`, including
/// through definitions and unused arguments. TLC classifies the formulas of a config by this upper
/// bound.
pub fn get_level_bound(program: &Program, term: &Term) -> Level {
    let (mut level_bound, mut worklist, mut visited_ids) =
        (Level::Constant, vec![term], FxHashSet::default());
    while let Some(term) = worklist.pop() {
        let mut fixed_level = None;
        match &term.kind {
            TermKind::BuiltinSyntax(syntax, _) => {
                fixed_level = LevelRule::from_syntax(*syntax).fixed_level
            }
            TermKind::Call(id, _) => match &program.get_definition(*id).body {
                DefinitionBody::Variable(_) | DefinitionBody::Builtin(Builtin::TlcGet) => {
                    fixed_level = Some(Level::State)
                }
                DefinitionBody::Builtin(builtin) => {
                    fixed_level = LevelRule::from_builtin(*builtin).fixed_level
                }
                DefinitionBody::Term(body) if visited_ids.insert(*id) => worklist.push(body),
                _ => {}
            },
            _ => {}
        }
        match fixed_level {
            Some(level) if level > Level::Constant => level_bound = level_bound.max(level),
            _ => worklist.extend(term.children()),
        }
    }
    level_bound
}

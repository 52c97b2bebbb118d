//! Expands macro calls.

use rustc_hash::FxHashMap;

use super::MAX_DEPTH;
use super::expression::Expression;
use super::tree::{Statement, StatementKind, visit_statements};

/// The maximum total number of statements and tokens in all macro expansions. Nested macros can
/// expand exponentially.
const MAX_EXPANSION_SIZE: usize = 200_000;

#[derive(Default)]
pub struct MacroTable {
    /// Maps a macro's name to its parameters and its expanded body.
    definitions: FxHashMap<String, (Vec<String>, Vec<Statement>)>,
    expansion_size: usize,
}

impl MacroTable {
    pub fn define_macro(&mut self, name: String, parameters: Vec<String>, body: Vec<Statement>) {
        self.definitions.insert(name, (parameters, body));
    }

    /// Returns the body of macro `name` with `arguments` substituted. Returns `None` if no macro
    /// matches `name` and the argument count, or if the expansion at nesting level `depth` exceeds
    /// a size or depth limit.
    pub fn expand_call(
        &mut self,
        name: &str,
        arguments: Vec<Expression>,
        depth: usize,
    ) -> Option<Vec<Statement>> {
        let (parameters, body) = self.definitions.get(name)?;
        if parameters.len() != arguments.len() {
            return None;
        }
        let substitutions: Vec<_> = parameters.iter().cloned().zip(arguments).collect();
        let mut body = body.clone();
        visit_statements(&mut body, depth, &mut |statement, depth| {
            self.expansion_size += 1;
            for expression in statement.list_expressions() {
                *expression = Expression::new(&expression.tokens);
                expression.substitute_names(&substitutions)?;
                self.expansion_size += expression.tokens.len();
            }
            if let StatementKind::Assign(assignments) = &mut statement.kind {
                for assignment in assignments {
                    let Some((_, argument)) =
                        substitutions.iter().find(|(name, _)| *name == assignment.variable)
                    else {
                        continue;
                    };
                    let (variable, subscript) = argument.tokens.split_first()?;
                    self.expansion_size += subscript.len();
                    assignment.variable.clone_from(&variable.text);
                    assignment.subscript = Expression::new(subscript)
                        .concatenate_with(std::mem::take(&mut assignment.subscript));
                }
            }
            (depth <= MAX_DEPTH && self.expansion_size <= MAX_EXPANSION_SIZE).then_some(())
        })?;
        Some(body)
    }
}

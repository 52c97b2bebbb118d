//! Depth-first search of the call graph for uses of a built-in operator.

use rustc_hash::FxHashSet;

use crate::resolve::program::{DefinitionBody, DefinitionId, Program, Term, TermKind};
use crate::resolve::standard::Builtin;

pub struct BuiltinFinder<'a> {
    program: &'a Program,
    is_target: fn(Builtin) -> bool,
    /// The definitions from which no built-in that satisfies `is_target` is reachable.
    target_free_definitions: FxHashSet<DefinitionId>,
}

impl<'a> BuiltinFinder<'a> {
    pub fn new(program: &'a Program, is_target: fn(Builtin) -> bool) -> Self {
        Self { program, is_target, target_free_definitions: FxHashSet::default() }
    }

    /// Returns whether a built-in that satisfies `is_target` is reachable from `term`. Ignores the
    /// arguments bound to parameters that occur in `term`, and the operand of `ENABLED`.
    pub fn is_reachable_from(&mut self, term: &'a Term) -> bool {
        let (mut visited_ids, mut worklist) = (FxHashSet::default(), vec![term]);
        while let Some(term) = worklist.pop() {
            if let TermKind::Call(definition_id, _) = term.kind {
                match &self.program.get_definition(definition_id).body {
                    DefinitionBody::Builtin(builtin) if (self.is_target)(*builtin) => return true,
                    DefinitionBody::Builtin(Builtin::Enabled) => continue,
                    DefinitionBody::Term(body)
                        if !self.target_free_definitions.contains(&definition_id)
                            && visited_ids.insert(definition_id) =>
                    {
                        worklist.push(body)
                    }
                    _ => {}
                }
            }
            worklist.extend(term.children());
        }
        self.target_free_definitions.extend(visited_ids);
        false
    }
}

//! Compiles fairness conditions that the spec does not declare, for the actions of Next.

use std::mem::take;

use rustc_hash::FxHashSet;
use tla_syntax::error::Result;

use super::TemporalCompiler;
use crate::compile::{Behavior, Compiler};
use crate::resolve::program::Term;
use crate::runtime::{FairnessCondition, TemporalSpec};

impl<'c, 'a> TemporalCompiler<'c, 'a> {
    /// Returns `WF_subscript(D)` for each index in `actions`, where `D` is the whole definition
    /// that contains the action. Skips an action whose definition was already compiled for an
    /// earlier index. Adds only atoms to `spec`.
    pub fn compile_action_fairness(
        compiler: &'c mut Compiler<'a>,
        spec: &mut TemporalSpec,
        behavior: &'a Behavior,
        subscript: &'a Term,
        actions: &[usize],
    ) -> Result<Vec<(usize, FairnessCondition)>> {
        let first_memo = compiler.context.memos.len();
        let Some(specification) = compiler.decompose_specification(behavior)? else {
            return Ok(Vec::new());
        };
        let parts = compiler.split_actions(&specification.next_action);
        let memos = first_memo..compiler.context.memos.len();
        let subscript = compiler.root_environment.create_closure(subscript);
        let mut builder = TemporalCompiler::new(compiler, take(spec), memos);
        let (mut conditions, mut compiled_bodies) = (Vec::new(), FxHashSet::default());
        for &action in actions {
            let body = &parts[action].definition_body;
            if compiled_bodies
                .insert((std::ptr::from_ref(body.term), body.environment.get_address()))
            {
                conditions.push((action, builder.compile_weak_fairness(body, &subscript, None)));
            }
        }
        *spec = builder.spec;
        Ok(conditions)
    }
}

//! Decides whether a disagreement that the view reports is recoverable: whether system steps alone
//! reach a quiescent state with no disagreement. Uses a bounded depth-first search.

use checker_core::model::State;
use explorer_schema::frame::ConsistencyStatus;
use explorer_schema::screen::StepKind;
use rustc_hash::FxHashSet;
use tla_syntax::error::Result;

use crate::Explorer;
use crate::view::ViewOperator;

/// The maximum number of states that `search_for_recovery` visits before returning
/// [`ConsistencyStatus::Unknown`].
const MAX_SEARCHED_STATES: usize = 5_000;

impl Explorer {
    pub(crate) fn get_consistency(&mut self, state: &State) -> Result<ConsistencyStatus> {
        if let Some(cached_status) = self.consistency_cache.get(state) {
            return Ok(*cached_status);
        }
        let status = if self.trace.as_unchecked().is_some() {
            ConsistencyStatus::Unknown
        } else if !self.renderer.defines_operator(ViewOperator::Disagreements)
            && !self.model.list_violated_invariants(state).is_empty()
        {
            ConsistencyStatus::Unrecoverable
        } else if self.renderer.view.has_disagreement(&mut self.model.context, state)? {
            self.search_for_recovery(state)?
        } else {
            ConsistencyStatus::Consistent
        };
        self.consistency_cache.insert(state.clone(), status);
        Ok(status)
    }

    fn search_for_recovery(&mut self, start: &State) -> Result<ConsistencyStatus> {
        let mut visited_states = FxHashSet::from_iter([start.clone()]);
        let mut stack = vec![start.clone()];
        while let Some(state) = stack.pop() {
            let Some(steps) = self
                .model
                .get_successors(&state)
                .ok()
                .filter(|_| visited_states.len() <= MAX_SEARCHED_STATES)
            else {
                return Ok(ConsistencyStatus::Unknown);
            };
            let mut is_quiescent = true;
            for step in steps {
                if step.state != state
                    && self.get_step_kind(&state, &step.state)? == StepKind::System
                {
                    is_quiescent = false;
                    if visited_states.insert(step.state.clone()) {
                        stack.push(step.state);
                    }
                }
            }
            if is_quiescent
                && !self.renderer.view.has_disagreement(&mut self.model.context, &state)?
            {
                return Ok(ConsistencyStatus::Recoverable);
            }
        }
        Ok(ConsistencyStatus::Unrecoverable)
    }
}

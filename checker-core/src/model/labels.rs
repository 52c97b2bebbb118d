//! Computes the label of a single step by re-evaluating the step's action.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use trace_format::ActionLabel;

use super::{CompiledModel, Model, State, TraceStep};
use crate::runtime::{EvalContext, LabelTable};

impl CompiledModel {
    /// Returns TLC's label for the action at index `action`, qualified by its instance path.
    pub fn format_action_label(&self, action: usize) -> String {
        let instance_path = self.labels.get_static_label(action).instance_path.clone();
        let name = self.actions[action].label.clone();
        ActionLabel { instance_path, name, ..ActionLabel::default() }.to_string()
    }
}

impl Model {
    /// Returns the label of the step from `source` to `target`, or `None` if `target` has no
    /// action.
    pub fn get_step_label(&mut self, source: &State, target: &TraceStep) -> Option<ActionLabel> {
        let (action, compiled_model) = (target.action?, self.compiled_model.clone());
        let mut label = compiled_model.labels.get_static_label(action).clone();
        if compiled_model.labels.has_handlers(action) {
            self.rerun_action(source, action, |successor, context| {
                if successor != target.state {
                    return ControlFlow::Continue(());
                }
                label = compiled_model.labels.evaluate_label(
                    action,
                    context,
                    &compiled_model.source_map,
                );
                ControlFlow::Break(())
            });
        }
        Some(label)
    }

    /// Adds the distinct steps of `action` from `source` to `site_counts`, by label site.
    pub(crate) fn count_steps_by_site(
        &mut self,
        source: &State,
        action: usize,
        site_counts: &mut [u64],
    ) {
        let mut counted_steps = FxHashSet::default();
        self.rerun_action(source, action, |successor, context| {
            let site = LabelTable::get_site_index(action, context.label_site);
            site_counts[site] += u64::from(counted_steps.insert((site, successor)));
            ControlFlow::Continue(())
        });
    }

    /// Calls `visit_successor` with each successor of `source` under `action`. Discards `Print`
    /// output and errors, which the first evaluation has reported.
    fn rerun_action(
        &mut self,
        source: &State,
        action: usize,
        mut visit_successor: impl FnMut(State, &mut EvalContext) -> ControlFlow<()>,
    ) {
        let Model { compiled_model, context, .. } = self;
        let line_count = context.printed_lines.len();
        context.load_state(source, None);
        let result = compiled_model.actions[action].generate_successors(
            &compiled_model.layout,
            context,
            |writes, context| {
                let mut successor = source.clone();
                writes.iter().for_each(|(cell, value)| successor[*cell] = *value);
                Ok(visit_successor(successor, context).is_break())
            },
        );
        result.ok();
        context.printed_lines.truncate(line_count);
    }
}

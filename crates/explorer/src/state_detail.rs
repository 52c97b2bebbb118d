//! Computes the details and the preview of a single state on demand.

use checker_core::model::TraceStep;
use explorer_schema::frame::InvariantStatus;
use explorer_schema::graph::{GraphTarget, StatePreview};
use explorer_schema::screen::Screen;
use explorer_schema::state_detail::{EnabledStep, StateDetail};
use tla_syntax::error::Result;
use tla_syntax::source::Diagnostic;
use trace_format::itf::create_trace_error;

use crate::Explorer;
use crate::frames::is_stale_tap;
use crate::step_names::NamedStep;
use crate::value_tree::build_value_tree;

const MAX_LISTED_STEPS: usize = 200;

impl Explorer {
    pub fn get_state_detail(&mut self, index: usize) -> Result<StateDetail, Diagnostic> {
        self.with_diagnostic(|explorer| explorer.build_state_detail(index))
    }

    fn build_state_detail(&mut self, index: usize) -> Result<StateDetail> {
        let step = self.trace.get_step(index)?;
        let previous_state = self.trace.get_step(index.saturating_sub(1))?.state;
        self.render_pending_frames()?;
        let screen = self.frames[index].screen.clone();
        let successors = self.list_named_steps(Some(&step)).unwrap_or_default();
        let next_steps = (successors.iter().take(MAX_LISTED_STEPS))
            .map(|successor| self.describe_enabled_step(&step, &screen, successor))
            .collect::<Result<_>>()?;
        let mut violated_properties =
            self.list_violations((index > 0).then_some(&previous_state), &step.state);
        // A catalogue may list a property among its invariants. Its status there is `Unknown`.
        let statuses = &self.frames[index].invariants;
        violated_properties.retain(|name| statuses.get(name) != Some(&InvariantStatus::Violated));
        Ok(StateDetail {
            violated_properties,
            index,
            variables: build_value_tree(&mut self.model, &step.state, &previous_state)?,
            next_steps,
            unlisted_step_count: successors.len().saturating_sub(MAX_LISTED_STEPS),
            violations: self.explain_violations(index)?,
            reads: self.list_reads(index)?,
            writes: self.list_writes(index)?,
            dependencies: self.list_step_dependencies(index)?,
            source_ranges: self.list_source_ranges(index),
        })
    }

    fn describe_enabled_step(
        &mut self,
        source: &TraceStep,
        source_screen: &Screen,
        (name, target): &NamedStep,
    ) -> Result<EnabledStep> {
        let step = self.describe_step(source, target)?;
        Ok(EnabledStep {
            name: name.clone(),
            is_stale: is_stale_tap(&step, source_screen),
            description: step.description.0,
            kind: step.kind,
            group: self.get_group_name(&target.state)?,
            consistency: self.get_consistency(&target.state)?,
            violations: self.list_violations(Some(&source.state), &target.state),
        })
    }

    /// Renders the state of `target` without changing the active trace.
    pub fn preview_state(&mut self, target: &GraphTarget) -> Result<StatePreview, Diagnostic> {
        self.with_diagnostic(|explorer| {
            let position = match target {
                GraphTarget::TracePosition(position) => position.clone(),
                GraphTarget::GraphState(id) => explorer.locate_graph_state(*id)?,
                GraphTarget::GraphEdge(source_id, target_id) => {
                    let mut path = explorer.find_shortest_path(*source_id)?;
                    path.push(explorer.get_graph_state(*target_id)?);
                    explorer.find_position_after(&path)?
                }
            };
            let steps = explorer.get_trace_to(&position)?;
            let frame = explorer.render_frames(&steps[steps.len().saturating_sub(2)..])?.pop();
            let frame = frame.ok_or_else(|| {
                create_trace_error(format!("The trace has no state {}.", position.step))
            })?;
            Ok(StatePreview { position, frame })
        })
    }
}

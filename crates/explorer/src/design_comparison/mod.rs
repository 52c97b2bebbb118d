//! Replays the taps of a trace under another design, with every interleaving of system steps and
//! faults. The result is a violating schedule, or else the schedule with the minimum alignment cost
//! against the original trace.

mod alignment;
mod schedules;

use checker_core::model::{Properties, record_trace};
use explorer_schema::comparison::{DesignComparison, ScheduleVerdict};
use explorer_schema::screen::StepDescription;
use explorer_schema::trace::TraceSource;
use indexmap::IndexSet;
use tla_syntax::source::Diagnostic;

use self::schedules::{ClaimViolation, ScheduleGraph};
use crate::Explorer;

impl Explorer {
    /// Searches every schedule whose taps are the taps of `original_steps`, matched by key and in
    /// order. The resulting schedule becomes the active trace. The verdict names the first violated
    /// entry in a priority list of the config's properties followed by `invariants`.
    pub fn compare_designs(
        &mut self,
        original_steps: &[StepDescription],
        invariants: &[String],
    ) -> Result<DesignComparison, Diagnostic> {
        let mut claims = self.list_safety_properties();
        claims.retain(|name| !invariants.contains(name));
        claims.extend_from_slice(invariants);
        let (verdict, graph, trace) = self.with_diagnostic(|explorer| {
            let mut graph = ScheduleGraph::explore_schedules(explorer, original_steps, &claims)?;
            let (verdict, steps) = match graph.violation.take() {
                Some(ClaimViolation { claim_index, path }) => {
                    let name = claims.drain(claim_index..).next().unwrap_or_default();
                    (ScheduleVerdict::Violated(name), explorer.model.label_path(path))
                }
                None => {
                    let verdict = match graph.is_complete {
                        true => ScheduleVerdict::AllSafe,
                        false => ScheduleVerdict::LimitReached,
                    };
                    (verdict, explorer.find_closest_schedule(&graph, original_steps)?)
                }
            };
            Ok((verdict, graph, record_trace(&mut explorer.model, &steps)?))
        })?;
        let unchecked_properties = self.model.liveness_property_names().to_vec();
        claims.retain(|name| !unchecked_properties.contains(name));
        Ok(DesignComparison {
            verdict,
            unviolated_names: if graph.is_complete { claims } else { Vec::new() },
            unchecked_properties,
            state_count: graph.structure.node_count(),
            possible_tap_count: graph.get_max_tap_count(),
            rendered_trace: self.render_trace(&TraceSource::Trace(trace.clone().into()), None)?,
            trace,
        })
    }

    /// Returns the names of the config's properties that have an initial, action or invariant
    /// conjunct.
    fn list_safety_properties(&self) -> Vec<String> {
        let compiled_model = &self.model.compiled_model;
        let Properties { names, initial_conjuncts, action_conjuncts, .. } =
            &compiled_model.properties;
        let conjuncts = initial_conjuncts.iter().chain(action_conjuncts);
        let invariant_properties =
            &compiled_model.invariant_names[compiled_model.resolved_spec.invariants.len()..];
        let all_names = conjuncts.map(|(index, _)| &names[*index]).chain(invariant_properties);
        IndexSet::<&String>::from_iter(all_names).into_iter().cloned().collect()
    }
}

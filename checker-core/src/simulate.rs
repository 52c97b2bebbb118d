//! Random simulation, equivalent to TLC's `-simulate`. A simulation can find a violation, but
//! cannot prove that no violation exists. The same seed yields the same traces.
//!
//! A simulation evaluates the [`Model`] directly, because a `StateSpace` retains every encoded
//! value. The simulation's memory usage therefore does not grow with the number of initial states
//! or traces.

use std::mem::take;

use fastrand::Rng;
use tla_syntax::error::{Error, Result};
use trace_format::{SearchStatistics, Verdict};

use crate::check::CheckResult;
use crate::model::checks::check_invariants_and_properties;
use crate::model::{CheckFailure, Model, TraceStep, capture_counterexample};
use crate::value::Value;

/// The heap growth in bytes that triggers a heap reset, because interned values are never freed.
const MAX_HEAP_GROWTH_BYTES: u64 = 64 << 20;
/// The maximum size of `initial_sample`. With more initial states, traces start from a uniform
/// random sample, and a sample of n states is replaced after n traces. The sample uses at most 1/8
/// of the memory budget.
const MAX_SAMPLE_SIZE: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct SimulationOptions {
    /// The maximum number of steps in one trace.
    pub max_depth: usize,
    pub seed: u64,
    /// Whether to check for deadlock if the config enables that check. `false` overrides the
    /// config.
    pub checks_deadlock: bool,
}

/// The state of an incremental simulation, which does not check the properties in
/// [`Model::liveness_property_names`].
pub struct Simulation {
    /// The snapshot that `model` is reset to.
    initial_model: Model,
    model: Model,
    options: SimulationOptions,
    rng: Rng,
    /// The initial states that satisfy the constraints, or a random sample of those states. `None`
    /// until all initial states have been checked.
    initial_sample: Option<Vec<TraceStep>>,
    /// The `trace_count` at which `initial_sample` is resampled. `None` if the sample holds every
    /// initial state that satisfies the constraints.
    resampling_trace_count: Option<u64>,
    trace: Vec<TraceStep>,
    trace_count: u64,
    generated_count: u64,
    step_counts: Vec<u64>,
}

impl Simulation {
    pub fn new(model: &Model, options: SimulationOptions, memory_budget: u64) -> Simulation {
        let mut initial_model = Model { memory_budget, ..model.clone() };
        initial_model.context.printed_lines.clear();
        Simulation {
            model: initial_model.clone(),
            initial_model,
            options,
            rng: Rng::with_seed(options.seed),
            initial_sample: None,
            resampling_trace_count: None,
            trace: Vec::new(),
            trace_count: 0,
            generated_count: 0,
            step_counts: vec![0; model.compiled_model.labels.get_site_count()],
        }
    }

    /// Simulates one step. Returns the final `CheckResult` if the step fails or the memory budget
    /// is exceeded, else `None`.
    pub fn advance(&mut self) -> Option<CheckResult> {
        let verdict = self
            .take_step()
            .unwrap_or_else(|error| Some(self.model.create_verdict(&error.into())))?;
        if verdict == Verdict::OutOfMemory {
            self.trace.clear();
        }
        let model = &mut self.model;
        let trace = capture_counterexample(model, &self.trace).unwrap_or_default();
        let unchecked_properties = model.liveness_property_names().to_vec();
        Some(CheckResult {
            liveness: Default::default(),
            verdict,
            statistics: self.get_statistics(),
            trace,
            unchecked_properties,
        })
    }

    fn take_step(&mut self) -> Result<Option<Verdict>> {
        let Some(initial_sample) = &self.initial_sample else {
            if let Some((_, postcondition)) = self.model.compiled_model.postconditions.first() {
                return Err(Error::unsupported_error("a POSTCONDITION in a simulation")
                    .with_span(postcondition.span()));
            }
            return self.sample_initial_states();
        };
        if self.resampling_trace_count == Some(self.trace_count) {
            return self.sample_initial_states();
        }
        self.model.check_memory_budget(self.trace.len() * self.model.get_state_bytes())?;
        let Some(last_step) = self.trace.last() else {
            self.trace.extend(self.rng.choice(initial_sample).cloned());
            return Ok(None);
        };
        if self.trace.len() > self.options.max_depth {
            self.finish_trace();
            return Ok(None);
        }
        let successors = self.model.get_successors(&last_step.state)?;
        if successors.is_empty()
            && self.options.checks_deadlock
            && self.model.compiled_model.checks_deadlock
        {
            return Ok(Some(Verdict::Deadlock));
        }
        // The action is sampled before the successor, so that an action's probability does not
        // depend on the action's successor count.
        let mut action_groups: Vec<_> =
            successors.chunk_by(|left, right| left.action == right.action).collect();
        while !action_groups.is_empty() {
            let group_index = self.rng.u32(..action_groups.len() as u32) as usize;
            let mut allowed_steps = Vec::new();
            if let Some(verdict) =
                self.check_steps(action_groups.swap_remove(group_index), &mut allowed_steps)?
            {
                return Ok(Some(verdict));
            }
            if let Some(next_step) = self.rng.choice(allowed_steps) {
                self.trace.push(next_step);
                return Ok(None);
            }
        }
        self.finish_trace();
        Ok(None)
    }

    /// Checks all initial states, and fills `initial_sample` by reservoir sampling (Algorithm R).
    fn sample_initial_states(&mut self) -> Result<Option<Verdict>> {
        let Self { model, rng, trace, .. } = self;
        let max_count =
            (model.memory_budget / 8 / model.get_state_bytes() as u64).clamp(1, MAX_SAMPLE_SIZE);
        let (mut sample, mut verdict) = (Vec::new(), None);
        let (mut generated_count, mut allowed_count) = (0, 0);
        let result = model.for_each_initial_state(|model, initial_step| {
            generated_count += 1;
            trace.push(initial_step);
            let is_allowed = model.satisfies_constraints(None, &trace[0].state)?;
            verdict = find_violation(model, None, &trace[0].state)?;
            if verdict.is_none()
                && let Some(initial_step) = trace.pop().filter(|_| is_allowed)
            {
                allowed_count += 1;
                if allowed_count <= max_count {
                    sample.push(initial_step);
                } else if let index = rng.u64(..allowed_count)
                    && index < max_count
                {
                    sample[index as usize] = initial_step;
                }
            }
            Ok(verdict.is_some())
        });
        if self.initial_sample.replace(sample).is_none() {
            self.generated_count += generated_count;
        }
        self.resampling_trace_count =
            (allowed_count > max_count).then_some(self.trace_count + max_count);
        // The sample's values must remain valid after a heap reset.
        if self.model.initial_state_generator.is_some()
            && matches!((&result, &verdict), (Ok(()), None))
        {
            self.initial_model.context.heap.clone_from(&self.model.context.heap);
        }
        result.map(|()| verdict)
    }

    /// Checks the `steps` of one action, and appends each step that satisfies the constraints to
    /// `allowed_steps`. A failing step remains the last element of `self.trace`.
    fn check_steps(
        &mut self,
        steps: &[TraceStep],
        allowed_steps: &mut Vec<TraceStep>,
    ) -> Result<Option<Verdict>> {
        if let (Some(source), Some(action)) =
            (self.trace.last(), steps.first().and_then(|step| step.action))
        {
            match self.model.compiled_model.labels.has_handlers(action) {
                true => {
                    self.model.count_steps_by_site(&source.state, action, &mut self.step_counts)
                }
                false => self.step_counts[action] += steps.len() as u64,
            }
        }
        for step in steps {
            self.generated_count += 1;
            self.trace.push(step.clone());
            let source = self.trace.iter().nth_back(1).map(|step| step.state.as_slice());
            let is_allowed = self.model.satisfies_constraints(source, &step.state)?;
            if let Some(verdict) = find_violation(&mut self.model, source, &step.state)? {
                return Ok(Some(verdict));
            }
            allowed_steps.extend(self.trace.pop().filter(|_| is_allowed));
        }
        Ok(None)
    }

    fn finish_trace(&mut self) {
        self.trace.clear();
        self.trace_count += 1;
        let max_growth = MAX_HEAP_GROWTH_BYTES.min(self.model.memory_budget / 4) as usize;
        let is_resampling = self.resampling_trace_count == Some(self.trace_count);
        if is_resampling
            || self.model.context.heap.get_memory_usage()
                > self.initial_model.context.heap.get_memory_usage() + max_growth
        {
            let printed_lines = self.take_printed_lines();
            self.model = self.initial_model.clone();
            self.model.context.printed_lines = printed_lines;
        }
    }

    /// Returns the number of traces that have ended without a failure.
    pub fn trace_count(&self) -> u64 {
        self.trace_count
    }

    /// Returns whether the initial states have been checked and no initial state satisfies the
    /// constraints.
    pub fn lacks_initial_states(&self) -> bool {
        self.initial_sample.as_ref().is_some_and(Vec::is_empty)
    }

    /// Returns statistics in which only `generated_count` and `memory_bytes` are set.
    pub fn get_statistics(&self) -> SearchStatistics {
        let memory_bytes = self.model.context.heap.get_memory_usage()
            + self.trace.len()
                * self
                    .trace
                    .first()
                    .map_or(0, |step| size_of_val(step) + size_of_val(&*step.state));
        SearchStatistics {
            generated_count: self.generated_count,
            memory_bytes: memory_bytes as u64,
            ..SearchStatistics::default()
        }
    }

    /// Returns each action's label and number of generated steps.
    pub fn count_steps_per_action(&self) -> Vec<(String, u64)> {
        self.model.compiled_model.labels.summarize_counts(&self.step_counts)
    }

    /// Returns the output of `Print` since the last call.
    pub fn take_printed_lines(&mut self) -> Vec<String> {
        take(&mut self.model.context.printed_lines)
    }
}

/// Returns the verdict for the first invariant or property that the transition from `source` to
/// `target` violates.
fn find_violation(
    model: &mut Model,
    source: Option<&[Value]>,
    target: &[Value],
) -> Result<Option<Verdict>> {
    match check_invariants_and_properties(model, source, target) {
        Ok(()) => Ok(None),
        Err(CheckFailure::Error(error)) => Err(error),
        Err(violation) => Ok(Some(model.create_verdict(&violation))),
    }
}

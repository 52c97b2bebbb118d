//! Finds the direct dependencies between steps. Their transitive closure is Lamport's
//! happens-before relation, restricted to a window of `MAX_STEP_DISTANCE` steps.

use std::rc::Rc;

use checker_core::provenance::{AffectedRead, Transition, VariablePath};

use tla_syntax::error::Result;

use super::causality::{Dependency, DependencyKind, MAX_STEP_DISTANCE, get_window_start};
use crate::Explorer;

impl Explorer {
    pub(crate) fn get_dependencies(&mut self, step: usize) -> Result<Rc<[Dependency]>> {
        if let Some(cached_dependencies) = self.causality.dependencies.get(&step) {
            return Ok(cached_dependencies.clone());
        }
        let mut dependencies = Vec::new();
        for read in self.get_affected_reads(step)?.iter().filter(|read| read.writer < step) {
            let kind = if read.is_guard {
                DependencyKind::Enabling
            } else {
                DependencyKind::ReadAfterWrite
            };
            dependencies.push(Dependency { source: read.writer, kind, path: read.path.clone() });
        }
        let access = self.get_read_write_set(step);
        let mut writes: Vec<&VariablePath> = access.writes.iter().collect();
        writes.retain(|path| !self.is_history_variable(path, step));
        for source in get_window_start(step)..step {
            let source_access = self.get_read_write_set(source);
            for path in &writes {
                let is_conflict = |other_path: &&VariablePath| {
                    let is_commutative = access.accumulations.contains(*path)
                        && source_access.accumulations.contains(*other_path);
                    other_path.overlaps_path(path) && !is_commutative
                };
                if let Some(other_path) = source_access.writes.iter().find(is_conflict) {
                    let path =
                        if other_path.keys.len() > path.keys.len() { other_path } else { path };
                    let kind = DependencyKind::WriteAfterWrite;
                    dependencies.push(Dependency { source, kind, path: path.clone() });
                }
            }
            if !source_access
                .reads
                .iter()
                .any(|read| writes.iter().any(|path| path.overlaps_path(read)))
            {
                continue;
            }
            for read in self.get_affected_reads(source)?.iter().filter(|read| read.writer == step) {
                // Skips a guard read if step `source` also writes `read.path`, as with a counter.
                if !read.is_guard
                    || !source_access.writes.iter().any(|path| path.overlaps_path(&read.path))
                {
                    let kind = DependencyKind::WriteAfterRead { is_guard: read.is_guard };
                    dependencies.push(Dependency { source, kind, path: read.path.clone() });
                }
            }
        }
        Ok(self.causality.dependencies.entry(step).or_insert(dependencies.into()).clone())
    }

    /// Returns whether `path` is a history variable, such as a log of the last action: every step
    /// from `get_window_start(step)` to `step` writes `path` without reading `path`. Such writes do
    /// not order the steps.
    fn is_history_variable(&mut self, path: &VariablePath, step: usize) -> bool {
        path.keys.is_empty()
            && (get_window_start(step)..=step).all(|other_step| {
                let access = self.get_read_write_set(other_step);
                access.writes.contains(path)
                    && !access.reads.iter().any(|read| read.overlaps_path(path))
            })
    }

    /// Returns the reads of `step` that the writes of earlier and later steps affect.
    fn get_affected_reads(&mut self, step: usize) -> Result<Rc<[AffectedRead]>> {
        if let Some(cached_reads) = self.causality.affected_reads.get(&step) {
            return Ok(cached_reads.clone());
        }
        let first_state = get_window_start(step) - 1;
        let last_state = (step + MAX_STEP_DISTANCE).min(self.trace.displayed_steps.len() - 1);
        let (layout, context) = (&self.model.compiled_model.layout, &mut self.model.context);
        let states = self.trace.displayed_steps[first_state..=last_state].iter();
        let states = states.map(|trace_step| layout.join_into_values(&trace_step.state, context));
        let states = states.collect::<Result<Vec<_>>>()?;
        let mut transitions: Vec<Transition> = (first_state + 1..)
            .zip(states.windows(2))
            .filter(|(index, _)| *index != step)
            .map(|(index, pair)| Transition { index, source: &pair[0], target: &pair[1] })
            .collect();
        transitions.sort_by_key(|transition| transition.index.abs_diff(step));
        let reads = self.with_step_explainer(step, |explainer, _| {
            explainer.find_affected_reads(&states[step - 1 - first_state], &transitions)
        });
        let reads = reads.unwrap_or_default().into();
        Ok(self.causality.affected_reads.entry(step).or_insert(reads).clone())
    }

    /// Returns the indices, at least `first_step`, of the steps that happen before `step`.
    /// Traverses the program order of each operation, and the dependencies whose kind satisfies
    /// `is_followed`.
    pub(crate) fn find_ancestors(
        &mut self,
        step: usize,
        first_step: usize,
        is_followed: fn(DependencyKind) -> bool,
    ) -> Result<Vec<usize>> {
        let (mut ancestors, mut worklist) = (Vec::new(), vec![step]);
        while let Some(current_step) = worklist.pop() {
            for parent in self.list_parents(current_step, is_followed)? {
                if parent >= first_step && !ancestors.contains(&parent) {
                    ancestors.push(parent);
                    worklist.push(parent);
                }
            }
        }
        Ok(ancestors)
    }

    pub(crate) fn list_parents(
        &mut self,
        step: usize,
        is_followed: fn(DependencyKind) -> bool,
    ) -> Result<Vec<usize>> {
        let dependencies = self.get_dependencies(step)?;
        let followed_dependencies =
            dependencies.iter().filter(|dependency| is_followed(dependency.kind));
        let sources = followed_dependencies.map(|dependency| dependency.source);
        Ok(sources.chain(self.get_operation_predecessor(step)?).collect())
    }
}

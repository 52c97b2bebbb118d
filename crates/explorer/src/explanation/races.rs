//! Finds races: interleavings of two operations that are not conflict-serializable.
//!
//! A step of operation X races with a step of operation Y if the two operations conflict, no causal
//! dependency path orders the two steps, and an earlier step of X happens before a step of Y.
//! Operations that are equivalent to a serial order, such as two transactions, therefore never
//! race.

use checker_core::provenance::VariablePath;
use explorer_schema::explanation::{StepDependency, StepDependencyKind};
use explorer_schema::screen::StepDescription;
use tla_syntax::error::Result;

use super::causality::DependencyKind::{Enabling, ReadAfterWrite, WriteAfterRead, WriteAfterWrite};
use super::causality::{Dependency, DependencyKind, MAX_STEP_DISTANCE, get_window_start};
use crate::Explorer;

const MAX_PATHS_PER_RACE: usize = 3;

impl Explorer {
    /// Returns the dependencies that the view declares for the step at `index`, and the races whose
    /// `source` or `target` is `index`.
    pub(crate) fn list_step_dependencies(&mut self, index: usize) -> Result<Vec<StepDependency>> {
        let mut dependencies = self.list_view_links(index);
        if index == 0 || self.trace.as_unchecked().is_some() {
            return Ok(dependencies);
        }
        for step in index..self.frames.len().min(index + MAX_STEP_DISTANCE + 1) {
            let races = self.find_races(step)?;
            dependencies.extend(
                races.into_iter().filter(|race| race.source == index || race.target == index),
            );
        }
        Ok(dependencies)
    }

    fn list_view_links(&self, target: usize) -> Vec<StepDependency> {
        let links = self.get_step_description(target).map_or(&[][..], |step| &step.links);
        let dependencies = links.iter().filter_map(|link| {
            let is_linked = |step: &StepDescription| {
                step.lane == link.lane && (link.label.is_empty() || step.label == link.label)
            };
            let source = (1..target)
                .rfind(|index| self.get_step_description(*index).is_some_and(is_linked))?;
            Some(StepDependency {
                kind: StepDependencyKind::ViewLink,
                source,
                target,
                description: link.description.0.clone(),
            })
        });
        dependencies.collect()
    }

    /// Returns the races whose later step is `step`.
    fn find_races(&mut self, step: usize) -> Result<Vec<StepDependency>> {
        let operation = self.list_operation_steps(step)?;
        let (earlier_steps, first_step) = (&operation[1..], operation[operation.len() - 1]);
        if step - first_step == earlier_steps.len() {
            return Ok(Vec::new());
        }
        let dependencies = self.get_dependencies(step)?;
        let causes = self.find_causes(step)?;
        let mut races = Vec::new();
        for other_step in
            (first_step + 1..step).rev().filter(|other_step| !operation.contains(other_step))
        {
            let other_operation = self.list_operation_steps(other_step)?;
            let is_conflict = |dependency: &&Dependency| {
                other_operation.contains(&dependency.source)
                    && !operation.contains(&dependency.source)
                    && !causes.contains(&dependency.source)
            };
            let conflicts: Vec<&Dependency> = dependencies.iter().filter(is_conflict).collect();
            if conflicts.is_empty() || causes.contains(&other_step) {
                continue;
            }
            let ancestors = self.find_ancestors(other_step, first_step, |_| true)?;
            if let Some(start) = earlier_steps.iter().find(|step| ancestors.contains(step)) {
                races.extend(self.describe_race(*start, other_step, &operation, &conflicts)?);
            }
        }
        // Discards the races whose earlier step is a read if any race's earlier step is a write.
        let has_writer = races.iter().any(|(_, is_writer)| *is_writer);
        races.retain(|(_, is_writer)| *is_writer || !has_writer);
        let mut races: Vec<StepDependency> = races.into_iter().map(|(race, _)| race).collect();
        races.sort_by_key(|race| {
            (std::cmp::Reverse(race.source), race.kind != StepDependencyKind::StaleRead)
        });
        races.dedup_by_key(|race| race.source);
        Ok(races)
    }

    /// Returns the steps that must precede `step`: the steps that enable `step`, the previous step
    /// of the same operation, and the causal ancestors of every step that `step` depends on.
    fn find_causes(&mut self, step: usize) -> Result<Vec<usize>> {
        let mut causes = self.list_parents(step, |kind| kind == Enabling)?;
        let mut parents = self.list_parents(step, DependencyKind::is_causal)?;
        parents.sort_unstable();
        parents.dedup();
        let mut ancestors = Vec::new();
        for parent in parents.into_iter().rev() {
            if !ancestors.contains(&parent) {
                let first_step = get_window_start(step);
                ancestors.extend(self.find_ancestors(
                    parent,
                    first_step,
                    DependencyKind::is_causal,
                )?);
            }
        }
        causes.extend(ancestors);
        Ok(causes)
    }

    /// Describes how `other_step` interleaves with `operation`, whose step `start` happens before
    /// `other_step`. `conflicts` are the dependencies of `operation[0]` on the operation of
    /// `other_step`. Returns the race, and whether the race's earlier step is a write.
    fn describe_race(
        &mut self,
        start: usize,
        other_step: usize,
        operation: &[usize],
        conflicts: &[&Dependency],
    ) -> Result<Option<(StepDependency, bool)>> {
        let target = operation[0];
        let stale_read = self.describe_stale_read(other_step, operation)?;
        // The race's source is `other_step` for a stale read, or else the latest step in
        // `conflicts`.
        let last_conflict_step =
            conflicts.iter().map(|conflict| conflict.source).max().unwrap_or(other_step);
        let source = if stale_read.is_some() { other_step } else { last_conflict_step };
        let mut sentences = Vec::from_iter(stale_read.clone());
        let iter_conflicts = || conflicts.iter().filter(|conflict| conflict.source == source);
        let overwrites = iter_conflicts().filter(|conflict| conflict.kind == WriteAfterWrite);
        for Dependency { path, .. } in overwrites.take(MAX_PATHS_PER_RACE) {
            // Two writes of equal values commute, unless the second value derives from a stale
            // read.
            if self.get_path_value(path, source)? != self.get_path_value(path, target)?
                || (stale_read.is_some() && self.is_changed_by(path, source)?)
            {
                sentences.push(self.describe_overwrite(path, source, target)?);
            }
        }
        if !sentences.is_empty() {
            let kind = if stale_read.is_some() {
                StepDependencyKind::StaleRead
            } else {
                StepDependencyKind::WriteConflict
            };
            return Ok(Some((
                StepDependency { kind, source, target, description: sentences.join(" ") },
                true,
            )));
        }
        let find_conflict = |kind| iter_conflicts().find(|conflict| conflict.kind == kind);
        let Some(Dependency { path, kind, .. }) =
            find_conflict(ReadAfterWrite).or(find_conflict(WriteAfterRead { is_guard: false }))
        else {
            return Ok(None);
        };
        let (name, value) =
            (self.format_path(path, target)?, self.format_path_value(path, source)?);
        let [start_number, other_number, source_number, target_number] =
            [start, other_step, source, target].map(|index| index + 1);
        let conflict = match kind {
            ReadAfterWrite => {
                format!("makes {name} {value}, which step {target_number} then reads")
            }
            _ => format!(
                "reads {name} while it is {value}, and step {target_number} then changes it"
            ),
        };
        let description = format!(
            "Step {other_number} runs between steps {start_number} and {target_number} of another \
             operation. Step {source_number} {conflict}."
        );
        Ok(Some((
            StepDependency { kind: StepDependencyKind::Interleaved, source, target, description },
            *kind == ReadAfterWrite,
        )))
    }

    /// Describes a stale read: a variable path that a step of `operation` read, that step `writer`
    /// then changed, and that no later step of `operation` reads again. A guard read counts as
    /// repeated only by another guard read.
    fn describe_stale_read(
        &mut self,
        writer: usize,
        operation: &[usize],
    ) -> Result<Option<String>> {
        for Dependency { source, kind, path } in self.get_dependencies(writer)?.iter() {
            if kind.is_causal() || !operation.contains(source) {
                continue;
            }
            let is_check = self.get_read_write_set(*source).guard_reads.contains(path);
            let is_repeated = operation.iter().filter(|step| **step > writer).any(|step| {
                let access = self.get_read_write_set(*step);
                if is_check {
                    access.guard_reads.contains(path)
                } else {
                    access.reads.contains(path)
                }
            });
            if is_repeated {
                continue;
            }
            let verb = if is_check { "checked" } else { "read" };
            return Ok(Some(format!(
                "Step {} {verb} {}, and saw {}. Step {} then made it {}, so step {} acts on a stale \
                 value.",
                source + 1,
                self.format_path(path, *source)?,
                self.format_path_value(path, source - 1)?,
                writer + 1,
                self.format_path_value(path, writer)?,
                operation[0] + 1,
            )));
        }
        Ok(None)
    }

    fn describe_overwrite(
        &mut self,
        path: &VariablePath,
        first_step: usize,
        second_step: usize,
    ) -> Result<String> {
        let name = self.format_path(path, second_step)?;
        let mut describe_write = |step: usize| -> Result<String> {
            let value = self.format_path_value(path, step)?;
            Ok(match self.is_changed_by(path, step)? {
                true => format!("step {} makes it {value}", step + 1),
                false => format!("step {} finds it {value} already", step + 1),
            })
        };
        let (first_clause, second_clause) =
            (describe_write(first_step)?, describe_write(second_step)?);
        Ok(format!("Both write {name}: {first_clause}, and then {second_clause}."))
    }
}

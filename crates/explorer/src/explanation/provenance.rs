//! Finds the variable paths that each step reads and writes, and the last writer of a path.

use std::rc::Rc;

use checker_core::provenance::{ReadWriteSet, VariablePath};
use checker_core::value::{Value, ValueKind};
use explorer_schema::explanation::{ObservedValue, SourceLineRange};
use tla_syntax::error::Result;
use tla_syntax::span::Span;

use super::causality::MAX_STEP_DISTANCE;
use crate::Explorer;
use crate::value_summary::{describe_difference, summarize_value};

const MAX_LISTED_ACCESSES: usize = 40;

impl Explorer {
    /// Returns the reads and writes of the step into the state at `index`.
    pub(crate) fn get_read_write_set(&mut self, index: usize) -> Rc<ReadWriteSet> {
        if let Some(cached_set) = self.read_write_sets.get(&index) {
            return cached_set.clone();
        }
        let mut access = self.with_step_explainer(index, |_, access| access).unwrap_or_default();
        // An accumulation with no effect, such as `flag' = (flag \/ FALSE)`, is not a write.
        for path in access.accumulations.iter().filter(|path| path.keys.is_empty()) {
            if !self.is_changed_by(path, index).unwrap_or(true) {
                access.writes.shift_remove(path);
            }
        }
        self.read_write_sets.entry(index).or_insert(Rc::new(access)).clone()
    }

    pub(crate) fn get_path_value(
        &mut self,
        path: &VariablePath,
        index: usize,
    ) -> Result<Option<Value>> {
        let (layout, context) = (&self.model.compiled_model.layout, &mut self.model.context);
        let variables =
            layout.join_into_values(&self.trace.displayed_steps[index].state, context)?;
        Ok(path.get_value(&variables, &context.heap))
    }

    /// Returns whether the step into the state at `index` changes the value of `path`.
    pub(crate) fn is_changed_by(&mut self, path: &VariablePath, index: usize) -> Result<bool> {
        let cells = self.model.compiled_model.layout.variables[path.variable].cells.clone();
        let [source, target] =
            [index - 1, index].map(|index| &self.trace.displayed_steps[index].state);
        Ok(source[cells.clone()] != target[cells]
            && self.get_path_value(path, index - 1)? != self.get_path_value(path, index)?)
    }

    /// Returns the index of the last step up to `index` that changed or overwrote `path`, or 0 if
    /// there is no such step.
    fn find_last_write(&mut self, path: &VariablePath, index: usize) -> Result<usize> {
        for step in (1..=index).rev() {
            if self.is_changed_by(path, step)?
                || (index - step < MAX_STEP_DISTANCE
                    && self.get_read_write_set(step).overwrites_path(path))
            {
                return Ok(step);
            }
        }
        Ok(0)
    }

    pub(crate) fn list_reads(&mut self, index: usize) -> Result<Vec<ObservedValue>> {
        let access = self.get_read_write_set(index);
        let paths = access.reads.iter().take(MAX_LISTED_ACCESSES);
        paths.map(|path| self.observe_value(path, index - 1)).collect()
    }

    pub(crate) fn list_writes(&mut self, index: usize) -> Result<Vec<ObservedValue>> {
        let access = self.get_read_write_set(index);
        let describe_write = |path| {
            let old_value = self.get_path_value(path, index - 1)?;
            let values = old_value.zip(self.get_path_value(path, index)?);
            let heap = &self.model.context.heap;
            Ok(ObservedValue {
                difference: values.and_then(|(old_value, new_value)| {
                    describe_difference(heap, old_value, new_value)
                }),
                previous_value: Some(self.format_path_value(path, index - 1)?),
                ..self.observe_value(path, index)?
            })
        };
        access.writes.iter().take(MAX_LISTED_ACCESSES).map(describe_write).collect()
    }

    pub(crate) fn list_source_ranges(&mut self, index: usize) -> Vec<SourceLineRange> {
        let access = self.get_read_write_set(index);
        let spans = access.assignments.iter().chain(&access.guards).take(MAX_LISTED_ACCESSES);
        spans.map(|span| self.get_line_range(*span)).collect()
    }

    fn get_line_range(&self, span: Span) -> SourceLineRange {
        let source_map = &self.model.compiled_model.source_map;
        let get_line_number =
            |end| 1 + source_map.get_text(Span { start: 0, end, ..span }).matches('\n').count();
        SourceLineRange {
            file: source_map.get_file_name(span.file),
            lines: get_line_number(span.start)..=get_line_number(span.end),
        }
    }

    /// Returns the value and the last writer of `path` in the state at `index`.
    pub(crate) fn observe_value(
        &mut self,
        path: &VariablePath,
        index: usize,
    ) -> Result<ObservedValue> {
        Ok(ObservedValue {
            name: self.format_path(path, index)?,
            value: self.format_path_value(path, index)?,
            previous_value: None,
            difference: None,
            writer_index: Some(self.find_last_write(path, index)?),
        })
    }

    pub(crate) fn format_path_value(
        &mut self,
        path: &VariablePath,
        index: usize,
    ) -> Result<String> {
        Ok(match self.get_path_value(path, index)? {
            Some(value) => summarize_value(&self.model.context.heap, value),
            None => "absent".to_owned(),
        })
    }

    /// Formats `path` in TLA+ syntax. The state at `index` determines which keys are record fields.
    pub(crate) fn format_path(&mut self, path: &VariablePath, index: usize) -> Result<String> {
        let state = self.trace.get_step(index)?.state;
        let (mut text, mut parent) =
            self.model.get_variable_values(&state)?.swap_remove(path.variable);
        let heap = &self.model.context.heap;
        for (depth, key) in path.keys.iter().enumerate() {
            // A top-level function on strings is usually a map, so it is formatted as `f["key"]`.
            text += &match key.kind() == ValueKind::String && depth > 0 && heap.is_record(parent) {
                true => format!(".{}", heap.get_text(*key)),
                false => format!("[{}]", heap.format_value(*key)),
            };
            parent = heap.apply_function(parent, *key).unwrap_or(parent);
        }
        Ok(if path.is_length { format!("Len({text})") } else { text })
    }
}

//! Streams the state graph in Graphviz's DOT format, as TLC's `-dump dot` does.
//!
//! A [`StateGraph`] discovers states in the same order as a check. A graph that is limited to the
//! check's distinct state count therefore has exactly the states that the check found. The search
//! level is not set, so a spec that reads `TLCGet("level")` fails as unsupported.

use std::{fmt, io};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::source::Diagnostic;
use trace_format::SearchStatistics;

use crate::model::{CheckFailure, Model, check_memory_use};
use crate::search::{CheckableSystem, GraphVisitor, NodeId, StateGraph, Transition};
use crate::state_space::{CacheMode, StateSpace};

/// The prefix of every exported graph, by which a parser can detect the format.
pub const DOT_HEADER: &str = "digraph States {\n\
    node [shape=box,style=rounded,colorscheme=paired12];\nedge [colorscheme=paired12];\n";
const MAX_STATES: u64 = 1_000_000;
const MAX_CACHE_BYTES: u64 = 8 << 20;
/// The size of Graphviz's color scheme `paired12`.
const COLOR_COUNT: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
pub struct DotStyle {
    pub has_action_labels: bool,
    pub is_colorized: bool,
}

/// A graph dump that has been validated against the config, and can be written after the check.
pub struct DotExporter {
    model: Model,
    style: DotStyle,
}

struct GraphWriter<'a> {
    model: &'a mut Model,
    output: &'a mut dyn io::Write,
    style: DotStyle,
    /// The number of states that the check found.
    state_count: usize,
    /// The action and the target of each edge written for the node being expanded.
    written_edges: FxHashSet<(usize, NodeId)>,
    action_names: IndexSet<String, FxBuildHasher>,
}

impl DotExporter {
    pub fn new(
        model: &Model,
        style: DotStyle,
        memory_budget: u64,
    ) -> Result<DotExporter, Diagnostic> {
        if model.compiled_model.has_reduction() {
            let error = Error::limit_error(
                "Diverge cannot dump the graph of a config with SYMMETRY or VIEW. Remove that \
                section from the config.",
            );
            return Err(model.compiled_model.source_map.create_diagnostic(&error));
        }
        Ok(DotExporter { model: Model { memory_budget, ..model.clone() }, style })
    }

    /// Writes the first `statistics.distinct_count` states, which are the states that the check
    /// found, and the edges between those states to `output`.
    pub fn write(
        mut self,
        statistics: &SearchStatistics,
        output: &mut dyn io::Write,
    ) -> Result<(), Diagnostic> {
        let mut writer = GraphWriter {
            model: &mut self.model,
            output,
            style: self.style,
            state_count: statistics.distinct_count as usize,
            written_edges: FxHashSet::default(),
            action_names: IndexSet::default(),
        };
        let result = match statistics.distinct_count {
            0..=MAX_STATES => writer.write_graph(),
            state_count => Err(Error::limit_error(format!(
                "A graph of more than 1,000,000 states is not dumped, and this one has \
                {state_count}. Use smaller constants or a CONSTRAINT."
            ))),
        };
        result.map_err(|error| self.model.compiled_model.source_map.create_diagnostic(&error))
    }
}

impl GraphVisitor<StateSpace> for GraphWriter<'_> {
    type Error = Error;

    /// Propagates `Unsupported` and `OutOfMemory` errors. Ignores any other `failure`, which the
    /// check has reported or did not reach.
    fn handle_failure(&mut self, failure: CheckFailure) -> Result<()> {
        match failure {
            CheckFailure::Error(error)
                if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::OutOfMemory) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn visit_transition(
        &mut self,
        space: &mut StateSpace,
        graph: &StateGraph,
        transition: &Transition,
    ) -> Result<bool> {
        if !transition.satisfies_constraints || transition.existing_target.is_some() {
            return Ok(transition.satisfies_constraints);
        }
        let id = graph.node_count();
        if id == self.state_count {
            return Ok(false);
        }
        let byte_count = space.get_memory_usage() + graph.get_memory_usage();
        check_memory_use(byte_count, self.model.memory_budget)?;
        let node = space.capture_path(self.model, &[transition.target_state.to_vec()])?;
        self.model.context.printed_lines.clear();
        let label = escape_label(node.format_state(0).to_string().trim_end());
        let style = if transition.source.is_none() { ",style=filled" } else { "" };
        self.write_text(format_args!("{id} [label=\"{label}\"{style}];\n"))?;
        Ok(true)
    }

    fn visit_edge(
        &mut self,
        _: &mut StateSpace,
        _: &StateGraph,
        (source, target): (NodeId, NodeId),
        transition: &Transition,
    ) -> Result<()> {
        if !self.written_edges.insert((transition.action, target)) {
            return Ok(());
        }
        let compiled_model = self.model.compiled_model.clone();
        let action = &compiled_model.actions[transition.action];
        let text =
            if self.style.has_action_labels { escape_label(&action.label) } else { String::new() };
        self.write_text(format_args!("{source} -> {target} [label=\"{text}\""))?;
        if self.style.is_colorized {
            let name = action.tlc_label.name.clone();
            let color = self.action_names.insert_full(name).0 % COLOR_COUNT + 1;
            self.write_text(format_args!(",color={color},fontcolor={color}"))?;
        }
        self.write_text(format_args!("];\n"))
    }

    fn needs_more_initial_states(&self, graph: &StateGraph) -> bool {
        graph.node_count() < self.state_count
    }
}

impl GraphWriter<'_> {
    fn write_graph(&mut self) -> Result<()> {
        let cache_bytes = MAX_CACHE_BYTES.min(self.model.memory_budget / 8) as usize;
        let mut space = StateSpace::new(self.model, CacheMode::On, cache_bytes);
        let mut graph = StateGraph::default();
        self.write_text(format_args!("{DOT_HEADER}"))?;
        graph.add_initial_states(&mut space, self)?;
        while !graph.is_complete() {
            graph.expand_nodes(&mut space, self, 1)?;
            self.written_edges.clear();
            space.context.printed_lines.clear();
        }
        self.write_legend()?;
        self.write_text(format_args!("}}\n"))
    }

    fn write_legend(&mut self) -> Result<()> {
        if self.action_names.is_empty() {
            return Ok(());
        }
        self.write_text(format_args!("subgraph cluster_legend {{\nlabel=\"Actions\";\n"))?;
        for (index, name) in std::mem::take(&mut self.action_names).iter().enumerate() {
            let (name, color) = (escape_label(name), index % COLOR_COUNT + 1);
            self.write_text(format_args!(
                "action{index} [label=\"{name}\",style=filled,fillcolor={color}];\n"
            ))?;
        }
        self.write_text(format_args!("}}\n"))
    }

    fn write_text(&mut self, text: fmt::Arguments) -> Result<()> {
        self.output.write_fmt(text).map_err(|error| Error::limit_error(error.to_string()))
    }
}

/// Escapes `text` for a quoted DOT label. Also escapes `&`, because Graphviz decodes entities such
/// as `&lt;` even in a quoted label.
fn escape_label(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n")
}

//! The state graph, and the graphs derived from it: full graph, neighborhood and quotient graph.

mod full_graph;
mod neighborhood;
mod quotient;
mod state_graph;

pub(crate) use self::state_graph::AnnotatedGraph;

//! Exports a [`GraphLayout`] as JSON, DOT or SVG. `notice` states what the graph omits.

use leptos::prelude::*;
use petgraph::dot::{Config, Dot};
use petgraph::graph::DiGraph;
use serde::Serialize;

use super::layout::{GraphLayout, LayoutNode, Point};
use crate::platform::browser::serialize_xml;
use crate::widgets::detached::render_detached;

/// The size of a character in an exported SVG's notice, in layout units.
const NOTICE_CHARACTER_SIZE: Point = (5.2, 12.0);

impl GraphLayout {
    pub fn to_json(&self, notice: &str) -> Option<String> {
        #[derive(Serialize)]
        struct Export<'a> {
            notice: &'a str,
            #[serde(flatten)]
            layout: &'a GraphLayout,
        }
        serde_json::to_string(&Export { notice, layout: self }).ok()
    }

    pub fn to_dot(&self, notice: &str) -> String {
        let mut graph = DiGraph::<String, &str>::new();
        let format_label =
            |node: &LayoutNode| [&*node.label, &node.detail].join("\n").trim().to_owned();
        let nodes: Vec<_> =
            self.nodes.iter().map(|node| graph.add_node(format_label(node))).collect();
        self.edges
            .iter()
            .for_each(|edge| _ = graph.add_edge(nodes[edge.from], nodes[edge.to], &edge.label));
        let trace_edges: Vec<_> =
            self.list_trace_edges(usize::MAX).iter().map(|edge| (edge.from, edge.to)).collect();
        let get_edge_attributes = |_, edge: petgraph::graph::EdgeReference<&str>| {
            let edge = &self.edges[petgraph::visit::EdgeRef::id(&edge).index()];
            let width =
                if trace_edges.contains(&(edge.from, edge.to)) { "penwidth = 3 " } else { "" };
            let color = if edge.violations.is_empty() { "" } else { "color = red" };
            format!("{width}{color}").trim_end().to_owned()
        };
        let get_node_attributes = |_, (node, _): (petgraph::graph::NodeIndex, _)| {
            let color = match self.nodes[node.index()].status_class {
                "good" => "darkgreen",
                "warn" => "darkorange",
                "bad" => "red",
                _ => "gray",
            };
            format!("color = {color}")
        };
        let config = [Config::GraphContentOnly];
        let content =
            Dot::with_attr_getters(&graph, &config, &get_edge_attributes, &get_node_attributes);
        format!("digraph {{\n    label = {notice:?}\n{content}}}\n")
    }

    pub fn to_svg(&self, notice: &str) -> Option<String> {
        let ((width, graph_height), (character_width, line_height)) =
            (self.size, NOTICE_CHARACTER_SIZE);
        let lines = wrap_words(notice, (width / character_width) as usize);
        let height = graph_height + line_height * (lines.len() as f64 + 0.5);
        let render_line = |(index, line): (usize, String)| {
            view! {
                <text
                    class="detail notice"
                    x=width / 2.0
                    y=graph_height + line_height * (index + 1) as f64
                >
                    {line}
                </text>
            }
        };
        let svg_element = view! {
            <svg viewBox=format!("0 0 {width} {height}") width=2.0 * width height=2.0 * height>
                {leptos::svg::style().child(include_str!("export.css"))}
                {self.render_edges()}
                <path class="edge executed" d=self.join_trace_paths(usize::MAX) />
                {self.render_nodes()}
                {lines.into_iter().enumerate().map(render_line).collect_view()}
            </svg>
        };
        Some(serialize_xml(&render_detached(svg_element.into_any()).ok()?.first_element_child()?))
    }
}

fn wrap_words(text: &str, max_line_length: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < max_line_length) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::state_graph::layout::LayoutEdge;

    #[test]
    fn json_export_keeps_its_released_keys() {
        let node = LayoutNode {
            label: "A".into(),
            detail: "B".into(),
            status_class: "good",
            ..LayoutNode::default()
        };
        let layout = GraphLayout {
            nodes: vec![node],
            edges: vec![LayoutEdge { to: 1, label: "C".into(), ..LayoutEdge::default() }],
            trace_nodes: vec![Some(0), None],
            ..GraphLayout::default()
        };
        let expected = serde_json::json!({
            "notice": "D",
            "nodes": [{"label": "A", "detail": "B", "tone": "good", "violations": []}],
            "edges": [{"from": 0, "to": 1, "label": "C", "violations": []}],
            "run": [0, null],
        });
        let actual: serde_json::Value =
            serde_json::from_str(&layout.to_json("D").unwrap()).unwrap();
        assert_eq!(actual, expected);
    }

    #[test]
    fn dot_export_escapes_special_characters() {
        let node = LayoutNode {
            label: "\"]; x [label=<b>\\".into(),
            detail: "</script>".into(),
            ..LayoutNode::default()
        };
        let edges = vec![LayoutEdge { label: "a\"b".into(), ..LayoutEdge::default() }];
        let dot = GraphLayout { nodes: vec![node], edges, ..GraphLayout::default() }.to_dot("");
        assert!(
            dot.contains(r#"0 [ label = "\"]; x [label=<b>\\\l</script>" color = gray]"#),
            "{dot}"
        );
        assert!(dot.contains(r#"0 -> 0 [ label = "a\"b" ]"#), "{dot}");
    }
}

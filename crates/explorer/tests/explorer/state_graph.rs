//! Tests that the graphs' state counts equal the model checker's counts, and that each node is
//! reached by a valid shortest trace.

use std::collections::HashSet;

use checker_core::CheckOptions;
use explorer::Explorer;
use explorer::model_host::load_checkable_model;
use explorer_schema::frame::InvariantStatus;
use explorer_schema::graph::{ExplorationLimit, GraphTarget, QuotientGraph, StateSummary};
use explorer_schema::model_files::ModelFiles;
use explorer_schema::trace::{TraceBranch, TraceSource};

use crate::support::{
    create_file, create_model_files, open_homies_race, read_model_files, run_check,
};

const UNLIMITED: ExplorationLimit = ExplorationLimit { max_depth: None, max_states: usize::MAX };

fn explore_graph(explorer: &mut Explorer, limit: ExplorationLimit) -> QuotientGraph {
    while explorer.expand_state_graph(limit).unwrap() {}
    explorer.build_quotient_graph(limit).unwrap()
}

fn open_at_initial_state(model_files: &ModelFiles) -> Explorer {
    let mut explorer = Explorer::open(model_files).unwrap();
    explorer.render_trace(&TraceSource::Script(Vec::new()), None).unwrap();
    explorer
}

#[test]
fn complete_graph_has_the_states_that_the_check_finds() {
    for (model, config) in [
        ("session-delivery", "SessionDelivery_Holdings"),
        ("homies", "Corrected_Full"),
        ("pending-stacks", "PendingStacks_Repaired_Small"),
    ] {
        let model_files = read_model_files(model, config);
        let (statistics, quotient) = (
            run_check(&load_checkable_model(&model_files).unwrap(), CheckOptions::default())
                .statistics,
            explore_graph(&mut open_at_initial_state(&model_files), UNLIMITED),
        );
        assert!(quotient.coverage.is_complete);
        assert_eq!(
            (quotient.coverage.state_count as u64, quotient.levels.len() as u32),
            (statistics.distinct_count, statistics.depth)
        );
        assert_eq!(
            quotient.groups.iter().map(|group| u64::from(group.summary.state_count)).sum::<u64>(),
            statistics.distinct_count
        );
        assert!(
            quotient.groups.iter().all(|group| group.summary.violations.is_empty()
                && group.summary.inconsistent_count == 0)
        );
    }
}

#[test]
fn depth_limited_graph_has_shortest_paths_and_extends_stably() {
    let (mut explorer, source, _) = open_homies_race();
    let quotient =
        explore_graph(&mut explorer, ExplorationLimit { max_depth: Some(12), ..UNLIMITED });
    assert_eq!(
        (quotient.coverage.depth, quotient.coverage.is_complete, quotient.coverage.is_growing),
        (12, false, false)
    );
    assert_eq!(quotient.levels.iter().position(|level| !level.violations.is_empty()), Some(11));
    assert!(quotient.edges.iter().all(|edge| !edge.steps.is_empty()));
    let grid_cells: HashSet<_> =
        quotient.groups.iter().map(|group| (group.row, group.column)).collect();
    assert_eq!(grid_cells.len(), quotient.groups.len());

    for group in &quotient.groups {
        let first_violation_target =
            group.summary.violations.first().map(|violation| violation.first.clone());
        for (target, is_violation) in [
            (group.summary.first_state.map(GraphTarget::GraphState), false),
            (first_violation_target, true),
        ] {
            let Some(GraphTarget::GraphState(id)) = target else { continue };
            let position = explorer.preview_state(&GraphTarget::GraphState(id)).unwrap().position;
            let preceding_count: u32 =
                quotient.levels[..position.step - 1].iter().map(|level| level.state_count).sum();
            assert!(
                (preceding_count..preceding_count + quotient.levels[position.step - 1].state_count)
                    .contains(&id)
            );
            let frames = explorer
                .render_trace(&source, position.branch.as_ref())
                .unwrap()
                .require_complete()
                .unwrap()
                .frames;
            let frame = &frames[position.step - 1];
            assert_eq!(frame.group, group.name);
            assert!(
                !is_violation
                    || frame.invariants["QuiescentMutualHomies"] == InvariantStatus::Violated
            );
        }
    }
    explorer.render_trace(&source, None).unwrap();
    let deeper_quotient =
        explore_graph(&mut explorer, ExplorationLimit { max_depth: Some(13), ..UNLIMITED });
    assert_eq!(deeper_quotient.levels[..12], quotient.levels[..]);
    assert!(quotient.groups.iter().zip(&deeper_quotient.groups).all(|(old, new)| (
        old.row, old.column
    ) == (
        new.row, new.column
    )));
}

#[test]
fn expanding_a_node_adds_predecessors_and_moves_no_node() {
    let mut explorer = open_homies_race().0;
    explore_graph(&mut explorer, ExplorationLimit { max_depth: Some(12), ..UNLIMITED });
    let graph = explorer.get_neighborhood(0..12, &[], &[]).unwrap();
    let distances: Vec<_> =
        graph.trace_nodes.iter().map(|node| graph.nodes[*node].violation_distance).collect();
    assert_eq!(distances, (0..12).rev().map(Some).collect::<Vec<_>>());

    let side_node = graph.nodes.iter().position(|node| !node.is_on_trace && node.row == 6).unwrap();
    let positions =
        [graph.trace_nodes[9], side_node].map(|node| graph.nodes[node].position.clone());
    let expanded_graph = explorer.get_neighborhood(0..12, &positions, &[]).unwrap();
    assert_eq!(expanded_graph.nodes[..graph.nodes.len()], graph.nodes[..]);
    let iter_described_edges =
        || expanded_graph.edges.iter().filter(|edge| edge.description.is_some());
    assert!(iter_described_edges().filter(|edge| edge.target == graph.trace_nodes[9]).count() > 1);
    assert!(iter_described_edges().filter(|edge| edge.source == side_node).count() > 1);
    let grid_cells: HashSet<_> =
        expanded_graph.nodes.iter().map(|node| (node.is_on_trace, node.row, node.column)).collect();
    assert_eq!(grid_cells.len(), expanded_graph.nodes.len());
    for node in &expanded_graph.nodes[graph.nodes.len()..] {
        assert_eq!(
            explorer
                .preview_state(&GraphTarget::TracePosition(node.position.clone()))
                .unwrap()
                .frame
                .group,
            node.group
        );
    }
}

#[test]
fn full_graph_has_all_edges_and_truncates_at_a_level_boundary() {
    let mut explorer =
        open_at_initial_state(&read_model_files("session-delivery", "SessionDelivery_Holdings"));
    explore_graph(&mut explorer, UNLIMITED);
    let complete_graph = explorer.build_full_graph(20_000);
    assert_eq!(
        (complete_graph.nodes.len(), complete_graph.complete_depth, &complete_graph.trace[..]),
        (2_164, 9, &[Some(0)][..])
    );
    assert_eq!(complete_graph.edges.iter().map(|edge| edge.1).collect::<HashSet<_>>().len(), 2_163);
    let truncated_graph = explorer.build_full_graph(100);
    let count_up_to = |depth| complete_graph.nodes.iter().filter(|node| node.depth < depth).count();
    assert_eq!(
        truncated_graph.nodes,
        complete_graph.nodes[..count_up_to(truncated_graph.complete_depth)]
    );
    assert!(
        truncated_graph.nodes.len() <= 100 && count_up_to(truncated_graph.complete_depth + 1) > 100
    );
    assert_eq!(truncated_graph.omitted_state_count, 2_164 - truncated_graph.nodes.len());
}

#[test]
fn distant_groups_are_folded_and_a_constraint_bounds_the_graph() {
    let spec = "---- MODULE T ----\nEXTENDS Naturals\nVARIABLE x\nInit == x = 1\nNext == x' = x + 1\nSmall == x <= 100\n====";
    let model_files = ModelFiles::new(
        create_file("T.tla", spec),
        create_file("T.cfg", "INIT Init NEXT Next CONSTRAINT Small"),
    );
    let quotient = explore_graph(&mut open_at_initial_state(&model_files), UNLIMITED);
    let folded_group = quotient.groups.last().unwrap();
    assert_eq!(
        (
            quotient.groups.len(),
            folded_group.folded_group_count,
            folded_group.summary.state_count,
            quotient.coverage.state_count
        ),
        (61, 40, 40, 100)
    );
}

#[test]
fn graph_applies_action_constraints_and_level_constraints() {
    let body = r#"VARIABLE x Init == x = 0 Next == x' \in {x - 1, x + 1} \cap 0..3
        Up == x' > x Shallow == TLCGet("level") < 4"#;
    for (config, state_count, edge_count) in
        [("ACTION_CONSTRAINT Up", 4, 3), ("CONSTRAINT Shallow", 3, 3)]
    {
        let mut explorer = open_at_initial_state(&create_model_files(
            body,
            &format!("INIT Init NEXT Next {config}"),
        ));
        let quotient = explore_graph(&mut explorer, UNLIMITED);
        assert_eq!(
            (quotient.coverage.state_count, quotient.edges.len()),
            (state_count, edge_count),
            "{config}"
        );
    }
}

const COUNTER: &str = r"VARIABLE x Init == x = 0
    Up == x < 5 /\ x' = x + 1  Reset == x = 3 /\ x' = 0  Next == Up \/ Reset
    Probe == x < 1  Safe == x < 4  Monotonic == [][x' > x]_x
    Increases == x' > x  StaysSafe == x' < 4";

fn explore_counter(sections: &str) -> (Explorer, QuotientGraph) {
    let mut explorer = open_at_initial_state(&create_model_files(
        COUNTER,
        &format!("INIT Init NEXT Next {sections}"),
    ));
    let quotient = explore_graph(&mut explorer, UNLIMITED);
    (explorer, quotient)
}

fn list_violations_by_level(quotient: &QuotientGraph) -> Vec<String> {
    let get_names =
        |level: &StateSummary| level.violations.first().map(|violation| violation.names.join(" "));
    quotient.levels.iter().map(|level| get_names(level).unwrap_or_default()).collect()
}

#[test]
fn probe_does_not_hide_other_violations() {
    let (mut explorer, quotient) = explore_counter("INVARIANTS Probe Safe");
    let expected = ["", "Probe", "Probe", "Probe", "Probe Safe", "Probe Safe"];
    assert_eq!(list_violations_by_level(&quotient), expected);
    let graph = explorer.get_neighborhood(0..1, &[], &["Probe".into()]).unwrap();
    assert_eq!(
        (graph.nodes[0].violation_distance, graph.are_distances_to_probes),
        (Some(4), false)
    );
    let graph = explorer.get_neighborhood(0..1, &[], &["Probe".into(), "Safe".into()]).unwrap();
    assert_eq!((graph.nodes[0].violation_distance, graph.are_distances_to_probes), (Some(1), true));
}

#[test]
fn property_listed_among_the_catalogue_invariants_is_reported() {
    let mut explorer = open_at_initial_state(&ModelFiles {
        invariants: vec!["Monotonic".into()],
        ..create_model_files(COUNTER, "INIT Init NEXT Next PROPERTY Monotonic")
    });
    let steps = ["Up", "Up", "Up", "Reset"].map(String::from).to_vec();
    let branch = TraceBranch { prefix_length: 1, steps };
    explorer.render_trace(&TraceSource::Script(Vec::new()), Some(&branch)).unwrap();
    assert_eq!(explorer.get_state_detail(4).unwrap().violated_properties, ["Monotonic"]);
}

#[test]
fn action_property_violation_into_a_visited_state_is_marked() {
    let (mut explorer, quotient) = explore_counter("PROPERTY Monotonic");
    assert_eq!(list_violations_by_level(&quotient), ["", "", "", "", "Monotonic", ""]);
    let position =
        explorer.preview_state(&quotient.groups[0].summary.violations[0].first).unwrap().position;
    assert_eq!(position.branch.as_ref().unwrap().steps, ["Up", "Up", "Up", "Reset"]);

    explorer.render_trace(&TraceSource::Script(Vec::new()), position.branch.as_ref()).unwrap();
    assert_eq!(explorer.get_state_detail(4).unwrap().violated_properties, ["Monotonic"]);
    let next_steps = explorer.get_state_detail(3).unwrap().next_steps;
    assert_eq!(next_steps.iter().map(|step| step.violations.len()).collect::<Vec<_>>(), [0, 1]);
    let graph = explorer.get_neighborhood(0..5, &[], &[]).unwrap();
    assert_eq!(graph.nodes[graph.trace_nodes[0]].violation_distance, Some(4));
    assert_eq!(graph.nodes[graph.trace_nodes[4]].violations, ["Monotonic"]);
    let full_graph = explorer.build_full_graph(100);
    let violating_edges = full_graph.edges.iter().filter(|edge| edge.3 != 0);
    let violating_edges: Vec<_> =
        violating_edges.map(|edge| (edge.0, edge.1, &*full_graph.actions[edge.2])).collect();
    assert_eq!(violating_edges, [(3, 0, "Reset")]);
}

#[test]
fn violation_in_a_state_that_a_constraint_excludes_is_marked() {
    let (_, quotient) = explore_counter("CONSTRAINT Safe INVARIANT Safe");
    assert_eq!(list_violations_by_level(&quotient), ["", "", "", "", "Safe"]);
}

#[test]
fn violation_on_a_step_that_an_action_constraint_excludes_is_marked() {
    for (sections, expected) in [
        ("ACTION_CONSTRAINT Increases PROPERTY Monotonic", &["", "", "", "", "Monotonic", ""][..]),
        ("ACTION_CONSTRAINT StaysSafe INVARIANT Safe", &["", "", "", "", "Safe"]),
    ] {
        let (mut explorer, quotient) = explore_counter(sections);
        assert_eq!(list_violations_by_level(&quotient), expected, "{sections}");
        let target = &quotient.levels[4].violations[0].first;
        assert_eq!(explorer.preview_state(target).unwrap().position.step, 5, "{sections}");
    }
}

#[test]
fn target_of_an_excluded_step_is_expanded_once_an_allowed_step_reaches_it() {
    let body = r"VARIABLE x Init == x = 0 Next == (x < 4 /\ x' = x + 1) \/ (x = 0 /\ x' = 3)
        ByOne == x' = x + 1 Steady == [][ByOne]_x";
    let config = "INIT Init NEXT Next ACTION_CONSTRAINT ByOne PROPERTY Steady";
    let quotient =
        explore_graph(&mut open_at_initial_state(&create_model_files(body, config)), UNLIMITED);
    assert_eq!(list_violations_by_level(&quotient), ["", "Steady", "", "", ""]);
}

#[test]
fn truncated_graph_keeps_a_violation_path_and_counts_omitted_states() {
    let full_graph = explore_counter("INVARIANT Safe").0.build_full_graph(2);
    assert_eq!(
        (full_graph.complete_depth, full_graph.nodes.len(), full_graph.edges.len()),
        (2, 5, 5)
    );
    assert_eq!(full_graph.violation_sets[usize::from(full_graph.nodes[4].violation_set)], ["Safe"]);
    assert_eq!((full_graph.omitted_state_count, full_graph.omitted_violation_count), (1, 1));
}

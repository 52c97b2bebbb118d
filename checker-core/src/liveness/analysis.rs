//! Searches one state graph for a behavior that satisfies one [`Objective`].

use super::failure::LivenessResult;
use super::fair_components::ComponentSearch;
use super::labeled_graph::LabeledGraph;
use super::lasso::Lasso;
use super::normal_form::Objective;
use super::product::Product;

pub enum ObjectiveResult {
    Met(Lasso),
    /// No behavior in the graph satisfies the objective, but a behavior that a constraint truncates
    /// might.
    CutOff,
    Unmet,
}

/// Searches the graph of `labels` for the behavior with the shortest prefix that satisfies
/// `objective`.
pub fn find_behavior(
    labels: &mut LabeledGraph,
    objective: &Objective,
) -> LivenessResult<ObjectiveResult> {
    let product = Product::build(labels, objective)?;
    if objective.pairs.is_empty()
        && let Some(index) = product
            .nodes
            .iter()
            .position(|node| product.automaton.is_universal(node.automaton_state))
    {
        return Ok(ObjectiveResult::Met(Lasso::from_prefix(
            product.reconstruct_path(index as u32),
        )));
    }
    let constrained_nodes = labels.graph.get_constrained_nodes();
    let mut search = ComponentSearch::new(labels, &product, &objective.pairs);
    if let Some((entry, component)) = search.find_fair_component(true)? {
        return search.build_lasso(entry, &component).map(ObjectiveResult::Met);
    }
    for id in constrained_nodes.iter().flat_map(|node| product.list_ids(*node)) {
        if search.is_violating_without_fairness(id, &objective.pairs)? {
            return Ok(ObjectiveResult::CutOff);
        }
    }
    Ok(ObjectiveResult::Unmet)
}

/// Returns whether any behavior in the graph of `labels` satisfies `objective`.
pub fn has_behavior(labels: &mut LabeledGraph, objective: &Objective) -> LivenessResult<bool> {
    if objective.pairs.is_empty() && objective.automaton_formulas.is_empty() {
        return Ok(true);
    }
    let product = Product::build(labels, objective)?;
    Ok(ComponentSearch::new(labels, &product, &objective.pairs)
        .find_fair_component(false)?
        .is_some())
}

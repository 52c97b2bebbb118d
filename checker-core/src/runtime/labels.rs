//! Step labels: the name and the arguments of the definition that generates a step.
//!
//! TLC labels a step with the last definition that can be expanded before the search. A *label
//! site* also identifies a *handler*: a call that is selected at run time from the state, as in
//! `\E m \in msgs : A(m) \/ B(m)`. The sites of each action form a tree. A root site's index equals
//! the action's index, and every parent precedes its children.

use std::iter::successors;
use std::num::NonZeroU32;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tla_syntax::source::SourceMap;
use tla_syntax::span::Span;
use trace_format::ActionLabel;

use super::context::EvalContext;
use super::expression::CompiledExpression;

/// The maximum number of loop iterations, recursive calls and enumerated elements for evaluating
/// one argument of a label.
const ARGUMENT_FUEL: u64 = 10_000;

#[derive(Default)]
pub(crate) struct LabelSite {
    /// The label of the call. `label.arguments` is empty except in a root site.
    pub label: ActionLabel,
    /// The index of the root site, which equals the index of the action.
    pub root: usize,
    pub parent: Option<usize>,
    /// The qualified names of the expanded definitions, outermost first. Empty except in a root
    /// site.
    pub call_path: Vec<String>,
    /// The span of each argument, and the compiled argument if the argument can be evaluated in the
    /// source state.
    pub arguments: Vec<(Span, Option<CompiledExpression>)>,
    /// Whether the call is nested in a conjunction or a conditional within the parent site.
    pub is_guarded: bool,
    /// Whether the call is nested in a `\E` within the action.
    pub is_quantified: bool,
    /// Whether the site is the definition that the config names as the next-state action.
    pub is_next_state_action: bool,
    /// The index of the site that labels this site's steps: the site itself or, for a helper call,
    /// an ancestor.
    pub owner: usize,
}

#[derive(Default)]
pub struct LabelTable {
    sites: Vec<LabelSite>,
    /// For each action, whether a site other than its root labels any of its steps.
    has_handlers: Vec<bool>,
}

impl LabelTable {
    /// Creates the table from `sites`, and assigns each site's `owner`. A guarded call is a
    /// handler, which labels the step, if the caller calls several definitions. Otherwise the call
    /// is a helper, such as `Set` in `Inc == x < 3 /\ Set(x + 1)`, and inherits the caller's label.
    pub(crate) fn new(mut sites: Vec<LabelSite>) -> Self {
        let has_several_callees = find_sites_with_several_callees(&sites);
        let action_count = sites.iter().filter(|site| site.parent.is_none()).count();
        let mut has_handlers = vec![false; action_count];
        for index in 0..sites.len() {
            let site = &sites[index];
            let is_helper_of = |&parent: &usize| {
                let is_parent_helper = sites[parent].owner != parent;
                let is_helper = match (site.is_guarded, is_parent_helper) {
                    (false, false) => false,
                    // Outside a `\E`, a guarded call in a helper does not dispatch on a quantified
                    // message, so the call is also a helper.
                    (true, true) if !site.is_quantified => true,
                    _ => !has_several_callees[parent],
                };
                is_helper && !sites[parent].is_next_state_action
            };
            let owner =
                site.parent.filter(is_helper_of).map_or(index, |parent| sites[parent].owner);
            has_handlers[site.root] |= owner != site.root;
            sites[index].owner = owner;
        }
        LabelTable { sites, has_handlers }
    }

    pub fn get_site_count(&self) -> usize {
        self.sites.len()
    }

    pub fn has_handlers(&self, action: usize) -> bool {
        self.has_handlers[action]
    }

    pub fn has_any_handlers(&self) -> bool {
        self.has_handlers.contains(&true)
    }

    /// Returns the index of `site`, which is the value of [`EvalContext::label_site`] in a step of
    /// `action`.
    pub fn get_site_index(action: usize, site: Option<NonZeroU32>) -> usize {
        site.map_or(action, |site| site.get() as usize)
    }

    /// Returns the label of the root site of `action`, whose arguments are constants.
    pub fn get_static_label(&self, action: usize) -> &ActionLabel {
        &self.sites[action].label
    }

    /// Returns the label of the step that `action` is generating in `context`. An argument whose
    /// evaluation fails or exceeds `ARGUMENT_FUEL` is rendered as source text from `source_map`.
    pub fn evaluate_label(
        &self,
        action: usize,
        context: &mut EvalContext,
        source_map: &SourceMap,
    ) -> ActionLabel {
        let site = &self.sites[self.sites[Self::get_site_index(action, context.label_site)].owner];
        let mut label = site.label.clone();
        for (span, argument) in &site.arguments {
            let result = argument
                .as_ref()
                .map(|argument| argument.evaluate_with_fuel(context, ARGUMENT_FUEL).0);
            label.arguments.push(match result {
                Some(Ok(value)) => context.heap.format_value_truncated(value),
                _ => source_map.get_text(*span).split_whitespace().collect::<Vec<_>>().join(" "),
            });
        }
        label
    }

    /// Sums `site_counts`, the step count of each site, by qualified name. A definition that only
    /// dispatches to handlers is listed only if no handler generated a step.
    pub fn summarize_counts(&self, site_counts: &[u64]) -> Vec<(String, u64)> {
        let get_name = |index: usize| self.sites[index].label.get_qualified_name();
        let mut owner_counts = vec![0; self.sites.len()];
        let [mut owner_names, mut ancestor_names, mut expanded_names] =
            [(); 3].map(|()| FxHashSet::default());
        for (index, count) in site_counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let site = &self.sites[index];
            owner_counts[site.owner] += count;
            owner_names.insert(get_name(site.owner));
            let ancestors = successors(Some(index), |index| self.sites[*index].parent);
            ancestor_names.extend(ancestors.map(get_name));
            expanded_names.extend(self.sites[site.root].call_path.iter().cloned());
        }
        let mut owners: Vec<usize> =
            (0..self.sites.len()).filter(|index| self.sites[*index].owner == *index).collect();
        owners.sort_by_cached_key(|index| self.sites[*index].root);
        let mut summary = IndexMap::<String, u64>::new();
        for index in owners {
            let name = get_name(index);
            let is_dispatcher = ancestor_names.contains(&name)
                || (self.has_handlers.get(index) == Some(&true) && expanded_names.contains(&name));
            if owner_names.contains(&name) || !is_dispatcher {
                *summary.entry(name).or_default() += owner_counts[index];
            }
        }
        summary.into_iter().collect()
    }
}

/// Returns, for each of `sites`, whether the site's definition calls more than one definition
/// across all actions.
fn find_sites_with_several_callees(sites: &[LabelSite]) -> Vec<bool> {
    let names: Vec<String> = sites.iter().map(|site| site.label.get_qualified_name()).collect();
    let mut call_graph: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for (site, name) in sites.iter().zip(&names) {
        let static_calls = site.call_path.windows(2).map(|pair| (&pair[0], &pair[1]));
        for (caller, callee) in static_calls.chain(site.parent.map(|parent| (&names[parent], name)))
        {
            call_graph.entry(caller).or_default().insert(callee);
        }
    }
    names
        .iter()
        .map(|name| call_graph.get(name.as_str()).is_some_and(|callees| callees.len() > 1))
        .collect()
}

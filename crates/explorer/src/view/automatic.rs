//! The automatic view, which works for any spec.
//!
//! The view selects the set that is the domain of the most variables, and renders a phone for each
//! element of that set (`owners`). A panel shows the other variables. The view reports no
//! disagreements, so only invariants can indicate a failure.

use checker_core::model::{Model, State};
use checker_core::value::{Heap, Value, ValueKind};
use explorer_schema::screen::{Avatar, Panel, Phone, Screen, StepDescription};
use explorer_schema::text::{Key, Text};
use indexmap::IndexMap;
use tla_syntax::error::Result;
use trace_format::ActionLabel;

use super::automatic_text::{describe_changes, format_initials, format_unquoted, render_sections};
use crate::value_tree::NamedValue;

const MAX_PHONES: usize = 8;
const MAX_GROUP_NAME_LENGTH: usize = 60;
const TINT_COUNT: usize = 3;

pub struct AutomaticView {
    /// The candidate sets for `owners`, in TLA+ syntax. `candidate_sets[0]` is the selected set.
    pub candidate_sets: Vec<String>,
    owners: Vec<Value>,
    /// The indices of the variables whose domain equals `owners`.
    owned_variables: Vec<usize>,
    /// The index of the variable that determines the group of a state.
    pub group_variable: usize,
}

impl AutomaticView {
    /// Creates the view, and infers `owners` from `sample_state`, which defaults to the first
    /// initial state of `model`. Prefers the candidate set whose formatted text equals
    /// `requested_set`.
    pub fn infer_from_state(
        model: &mut Model,
        sample_state: Option<&State>,
        requested_set: Option<&str>,
    ) -> Result<AutomaticView> {
        let variables = match sample_state.or(model.initial_states.first()).cloned() {
            Some(state) => model.get_variable_values(&state)?,
            None => Vec::new(),
        };
        let heap = &mut model.context.heap;
        let mut variables_by_domain: IndexMap<Value, Vec<usize>> = IndexMap::new();
        for (index, (_, value)) in variables.iter().enumerate() {
            if value.is_function() && (1..=MAX_PHONES).contains(&value.len()) {
                let domain = heap.get_domain(*value)?;
                variables_by_domain.entry(heap.intern(domain)).or_default().push(index);
            }
        }
        // On a tie, a set of strings sorts last, because the strings may be a record's field names.
        variables_by_domain.sort_by_cached_key(|domain, indices| {
            let is_requested = requested_set == Some(&heap.format_value(*domain));
            let has_strings = heap.get_items(*domain)[0].kind() == ValueKind::String;
            (!is_requested, std::cmp::Reverse(indices.len()), has_strings)
        });
        let (owners, owned_variables) = variables_by_domain
            .first()
            .map(|(domain, indices)| (heap.get_items(*domain).to_vec(), indices.clone()))
            .unwrap_or_default();
        let program_counter = variables.iter().position(|(name, _)| name == "pc");
        Ok(AutomaticView {
            candidate_sets: variables_by_domain.keys().map(|set| heap.format_value(*set)).collect(),
            group_variable: program_counter.or(owned_variables.first().copied()).unwrap_or(0),
            owners,
            owned_variables,
        })
    }

    /// Returns `variables[index][owner]`, or `None` if `index` is not in `owned_variables`, or if
    /// the variable's domain in this state differs from `owners`.
    fn get_owned_value(
        &self,
        variables: &[NamedValue],
        index: usize,
        owner: Value,
        heap: &Heap,
    ) -> Option<Value> {
        let value = variables[index].1;
        let is_indexed_by_owners = self.owned_variables.contains(&index)
            && value.is_function()
            && heap.iter_entries(value).map(|(key, _)| key).eq(self.owners.iter().copied());
        heap.apply_function(value, owner).ok().filter(|_| is_indexed_by_owners)
    }

    pub fn render_screen(&self, variables: &[NamedValue], heap: &Heap) -> Screen {
        let render_phone = |(owner_index, owner): (usize, &Value)| {
            let title = format_unquoted(*owner, heap);
            let owned_values = self.owned_variables.iter().filter_map(|&index| {
                Some((&variables[index].0, self.get_owned_value(variables, index, *owner, heap)?))
            });
            Phone {
                sections: render_sections(&title, owned_values, heap),
                avatar: Avatar { text: Text(format_initials(&title)), tint: get_tint(owner_index) },
                title: Text(title),
                ..Phone::default()
            }
        };
        let is_shared = |index: &usize| {
            let first_owner = self.owners.first();
            first_owner
                .is_none_or(|owner| self.get_owned_value(variables, *index, *owner, heap).is_none())
        };
        let shared_values = (0..variables.len())
            .filter(is_shared)
            .map(|index| (&variables[index].0, variables[index].1));
        let sections = render_sections("", shared_values, heap);
        let title = Text(if self.owners.is_empty() { "Variables" } else { "Shared" }.into());
        let panel = (!sections.is_empty()).then_some(Panel { title, sections, is_code: false });
        Screen {
            phones: self.owners.iter().enumerate().map(render_phone).collect(),
            panels: panel.into_iter().collect(),
            ..Screen::default()
        }
    }

    /// Formats the `value` of `group_variable`. If `group_variable` is in `owned_variables`,
    /// formats the multiset of the function's values, so that states that differ by a permutation
    /// of `owners` share a group.
    pub fn format_group_name(&self, value: Value, heap: &Heap) -> String {
        let name = if self.owned_variables.contains(&self.group_variable) && value.is_function() {
            let mut items: Vec<String> =
                heap.get_items(value).iter().map(|item| format_unquoted(*item, heap)).collect();
            items.sort_unstable();
            let format_count =
                |equal_items: &[String]| format!("{}× {}", equal_items.len(), equal_items[0]);
            items.chunk_by(String::eq).map(format_count).collect::<Vec<_>>().join(", ")
        } else {
            format_unquoted(value, heap)
        };
        name.chars().take(MAX_GROUP_NAME_LENGTH).collect()
    }

    /// Describes the step from `old_values` to `new_values`. The lane is the first argument of
    /// `tlc_label` that is in `owners`, or else the only element of `owners` whose values change,
    /// or else the action's name.
    ///
    /// Views, tours and catalogues select steps by key and lane, so both derive from `tlc_label`.
    /// The displayed text derives from `display_label`.
    pub fn describe_step(
        &self,
        tlc_label: &ActionLabel,
        display_label: &ActionLabel,
        old_values: &[NamedValue],
        new_values: &[NamedValue],
        heap: &Heap,
    ) -> StepDescription {
        let owner_names: Vec<String> =
            self.owners.iter().map(|owner| heap.format_value(*owner)).collect();
        let argument_owner = (tlc_label.arguments.iter())
            .find_map(|argument| owner_names.iter().position(|name| name == argument));
        let has_changed = |owner_index: &usize| {
            let owner = self.owners[*owner_index];
            self.owned_variables.iter().any(|&index| {
                self.get_owned_value(old_values, index, owner, heap)
                    != self.get_owned_value(new_values, index, owner, heap)
            })
        };
        let owner_index = argument_owner.or_else(|| {
            let mut changed_owners = (0..self.owners.len()).filter(has_changed);
            changed_owners.next().filter(|_| changed_owners.next().is_none())
        });
        let lane = match owner_index {
            Some(index) => format_unquoted(self.owners[index], heap),
            None => tlc_label.get_qualified_name(),
        };
        let changes = describe_changes(old_values, new_values, heap);
        StepDescription {
            lane: Key(lane.clone()),
            lane_title: Text(lane),
            label: Text(display_label.get_qualified_name()),
            key: Key(tlc_label.to_string()),
            is_always_offered: true,
            description: Text(format!("{display_label}: {changes}.")),
            tint: owner_index.map_or(0, get_tint),
            ..StepDescription::default()
        }
    }
}

fn get_tint(owner_index: usize) -> u8 {
    (owner_index % TINT_COUNT + 1) as u8
}

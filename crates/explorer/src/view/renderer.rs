//! Combines the model's view with the automatic view, which is the fallback for undefined
//! operators.

use checker_core::runtime::{Formula, StateLayout};
use checker_core::value::{Heap, Value};
use explorer_schema::text::Text;
use tla_syntax::error::Result;

use super::automatic::AutomaticView;
use super::compiled::{CompiledView, ViewOperator};

pub struct ViewRenderer {
    pub view: CompiledView,
    pub automatic_view: AutomaticView,
}

impl ViewRenderer {
    pub fn defines_operator(&self, operator: ViewOperator) -> bool {
        self.view.get_formula(operator).is_some()
    }

    /// Returns the formula whose value determines the group of a state.
    pub fn get_group_formula(&self, layout: &StateLayout) -> Formula {
        self.view.get_formula(ViewOperator::Group).cloned().unwrap_or_else(|| {
            Formula::from_variable(layout.variables.get(self.automatic_view.group_variable))
        })
    }

    /// Formats `value`, a result of the formula from [`Self::get_group_formula`], as a group name.
    pub fn format_group_name(&self, heap: &Heap, value: Value) -> Result<String> {
        if !self.defines_operator(ViewOperator::Group) {
            return Ok(self.automatic_view.format_group_name(value, heap));
        }
        self.view.deserialize_value(ViewOperator::Group, heap, value).map(|Text(name)| name)
    }

    /// Returns the automatic view's `candidate_sets`, or an empty list if the model's view defines
    /// `Phones`.
    pub fn list_phone_sets(&self) -> Vec<String> {
        match self.defines_operator(ViewOperator::Phones) {
            true => Vec::new(),
            false => self.automatic_view.candidate_sets.clone(),
        }
    }
}

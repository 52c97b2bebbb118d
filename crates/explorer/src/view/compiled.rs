//! Evaluates the operators of a model's view, and deserializes their values into view records.

use checker_core::runtime::{EvalContext, Formula};
use checker_core::value::{Heap, Value, ValueKind};
use explorer_schema::text::Key;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use tla_syntax::error::{Error, Result};

use super::deserializer::ViewDeserializer;

/// An operator that a view may define.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViewOperator {
    Phones,
    Server,
    Disagreements,
    Notices,
    Group,
    StepKind,
    Step,
    Wording,
}

impl ViewOperator {
    pub const ALL: [ViewOperator; 8] = [
        Self::Phones,
        Self::Server,
        Self::Disagreements,
        Self::Notices,
        Self::Group,
        Self::StepKind,
        Self::Step,
        Self::Wording,
    ];

    /// Returns the name of the operator's TLA+ definition, which must remain backward compatible.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phones => "Phones",
            Self::Server => "Server",
            Self::Disagreements => "Disagreements",
            Self::Notices => "Notices",
            Self::Group => "Group",
            Self::StepKind => "StepKind",
            Self::Step => "Step",
            Self::Wording => "Wording",
        }
    }
}

/// A state, and the successor state if the operator describes a step.
pub type StateOrTransition<'a> = (&'a [Value], Option<&'a [Value]>);

/// The formulas of the operators that a view defines. Evaluating any other operator gives `None`.
pub struct CompiledView {
    formulas: Vec<(ViewOperator, Formula)>,
}

impl CompiledView {
    /// Creates the view from `formulas`, which is in the order of [`ViewOperator::ALL`], or is
    /// empty if there is no view.
    pub fn new(formulas: Vec<Option<Formula>>) -> CompiledView {
        let pairs = ViewOperator::ALL.into_iter().zip(formulas);
        let defined_formulas = pairs.filter_map(|(operator, formula)| Some((operator, formula?)));
        CompiledView { formulas: defined_formulas.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.formulas.is_empty()
    }

    pub fn get_formula(&self, operator: ViewOperator) -> Option<&Formula> {
        self.formulas
            .iter()
            .find(|(defined_operator, _)| *defined_operator == operator)
            .map(|(_, formula)| formula)
    }

    pub fn evaluate_operator<T: DeserializeOwned>(
        &self,
        operator: ViewOperator,
        context: &mut EvalContext,
        states: StateOrTransition,
    ) -> Result<Option<T>> {
        let value = self.evaluate_formula(operator, context, states)?;
        value.map(|value| self.deserialize_value(operator, &context.heap, value)).transpose()
    }

    /// Deserializes `value`, the result of `operator`. An error has the span of `operator`, and
    /// names the path of the malformed field in `value`.
    pub fn deserialize_value<T: DeserializeOwned>(
        &self,
        operator: ViewOperator,
        heap: &Heap,
        value: Value,
    ) -> Result<T> {
        T::deserialize(ViewDeserializer(convert_to_json(heap, value))).map_err(|cause| {
            let message = format!("The view's {} is malformed: {cause}.", operator.name());
            Error::evaluation_error(message)
                .with_span(self.get_formula(operator).map(Formula::span).unwrap_or_default())
        })
    }

    pub fn has_disagreement(&self, context: &mut EvalContext, state: &[Value]) -> Result<bool> {
        let list = self.evaluate_formula(ViewOperator::Disagreements, context, (state, None))?;
        Ok(list.is_some_and(|list| has_items(&context.heap, list)))
    }

    /// Evaluates the view's `Step` operator on `transition`, and returns the `key` field without
    /// deserializing the other fields.
    pub fn evaluate_step_key(
        &self,
        context: &mut EvalContext,
        transition: StateOrTransition,
    ) -> Result<Option<Key>> {
        let record = self.evaluate_formula(ViewOperator::Step, context, transition)?;
        let field = context.heap.intern_string("key");
        let key = record.and_then(|record| context.heap.apply_function(record, field).ok());
        Ok(key.and_then(|key| convert_to_json(&context.heap, key).try_into().ok()))
    }

    fn evaluate_formula(
        &self,
        operator: ViewOperator,
        context: &mut EvalContext,
        (state, successor): StateOrTransition,
    ) -> Result<Option<Value>> {
        context.load_state(state, successor);
        self.get_formula(operator).map(|formula| formula.evaluate(context)).transpose()
    }
}

/// Returns whether `value` is non-empty after its nested tuples and sets are flattened.
pub fn has_items(heap: &Heap, value: Value) -> bool {
    !matches!(value.kind(), ValueKind::Set | ValueKind::Tuple)
        || heap.get_items(value).iter().any(|item| has_items(heap, *item))
}

/// Converts `value` to JSON. Records become objects, and tuples and sets become flattened arrays.
fn convert_to_json(heap: &Heap, value: Value) -> Json {
    match value.kind() {
        ValueKind::Bool => json!(value == Value::TRUE),
        ValueKind::Int => json!(value.as_int()),
        ValueKind::String | ValueKind::ModelValue => json!(heap.get_text(value)),
        ValueKind::Set | ValueKind::Tuple => {
            let flatten_item = |item: &Value| match convert_to_json(heap, *item) {
                Json::Array(items) => items,
                scalar => vec![scalar],
            };
            heap.get_items(value).iter().flat_map(flatten_item).collect()
        }
        ValueKind::Function if heap.is_record(value) => heap
            .iter_entries(value)
            .map(|(key, item)| (heap.get_text(key), convert_to_json(heap, item)))
            .collect(),
        ValueKind::Function | ValueKind::Unset => json!(heap.format_value(value)),
    }
}

//! A counterexample as owned data, which the writers can format without a model.

use std::sync::Arc;

use tla_syntax::source::SourceRange;

/// The trace to a violation, deadlock or error. `states` is empty for any other verdict.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counterexample {
    pub module_name: String,
    pub variable_names: Vec<String>,
    pub states: Vec<CounterexampleState>,
    /// The index of the last state's successor, if the trace is a lasso.
    pub loop_start: Option<usize>,
    /// The action of the step to `loop_start`. `None` if the last state stutters for ever.
    pub loop_action: Option<TraceAction>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CounterexampleState {
    /// The action that produced this state, or `None` for the initial state.
    pub action: Option<TraceAction>,
    /// The variables' values, in the order of [`Counterexample::variable_names`].
    pub values: Vec<TraceValue>,
    /// The fields of the config's ALIAS, or `None` if no ALIAS is set or the ALIAS does not
    /// evaluate to a record.
    pub alias_fields: Option<Vec<(String, TraceValue)>>,
}

/// The action of one step in a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceAction {
    /// The action name and arguments in TLC's format, such as `Load(van1,"tea")`.
    pub label: String,
    pub name: String,
    /// Each parameter's name and value.
    pub arguments: Vec<(String, TraceValue)>,
    pub location: SourceRange,
}

/// A TLA+ value in a trace. Elements and keys are in TLC's sort order. Equal collections share one
/// allocation.
#[derive(Clone, Debug, PartialEq)]
pub enum TraceValue {
    Boolean(bool),
    Integer(i32),
    String(Arc<str>),
    ModelValue(Arc<str>),
    Set(Arc<[TraceValue]>),
    Tuple(Arc<[TraceValue]>),
    /// A function whose keys are all strings that are valid field names.
    Record(Arc<[(Arc<str>, TraceValue)]>),
    Function(Arc<[[TraceValue; 2]]>),
}

impl Counterexample {
    /// Returns the `alias_fields` of the state at `index` if present, and otherwise the state's
    /// variable names and values.
    pub(super) fn get_displayed_values(&self, index: usize) -> Vec<(&str, &TraceValue)> {
        let CounterexampleState { values, alias_fields, .. } = &self.states[index];
        match alias_fields {
            Some(fields) => fields.iter().map(|(name, value)| (name.as_str(), value)).collect(),
            None => self.variable_names.iter().map(String::as_str).zip(values).collect(),
        }
    }
}

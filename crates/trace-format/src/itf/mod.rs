//! The Informal Trace Format (ITF, Apalache's ADR-015), with Diverge's `#meta.diverge` extension.
//! Every serialized key is part of a stable public format and must not change.

mod ending;
mod placeholder_model;
mod raw_json;
mod state;
pub mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tla_syntax::error::{Error, ErrorKind, Result};
use tla_syntax::source::SourceFile;

pub use self::ending::ReportedVerdict;
pub use self::raw_json::RawJson;
pub(crate) use self::state::StateMetadata;
pub use self::state::TraceState;

const FORMAT_VERSION: u32 = 1;

/// A sequence of states that serializes as ITF.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    #[serde(rename = "#meta")]
    pub metadata: TraceMetadata,
    /// The names of the constants whose values are stored in the first state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "params")]
    pub parameter_names: Vec<String>,
    #[serde(rename = "vars")]
    pub variable_names: Vec<String>,
    pub states: Vec<TraceState>,
    /// The 0-based index of the last state's successor, if the trace is a lasso.
    #[serde(rename = "loop", default, skip_serializing_if = "Option::is_none")]
    pub loop_index: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TraceMetadata {
    format: String,
    /// The spec's file name, or an empty string if it is unknown.
    pub source: String,
    pub diverge: DivergeMetadata,
    /// Keys written by other programs, such as Apalache's `varTypes`.
    #[serde(flatten)]
    pub(crate) foreign_fields: Map<String, Json>,
}

/// The `#meta.diverge` object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DivergeMetadata {
    version: u32,
    /// The name of the violated invariant or property. `verdict` specifies which kind was violated.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "violates")]
    pub violated_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<ReportedVerdict>,
    /// The checker's error message, if `verdict` is `Error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The name of the program that produced the trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    /// The label of the action from the last state to the state at `loop_index`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_action: Option<String>,
    /// Whether the behavior stutters forever in its last state.
    #[serde(skip_serializing_if = "Not::not")]
    #[serde(rename = "stutters")]
    pub is_stuttering: bool,
    /// Whether sets are encoded as sequences, and model values and function keys as strings.
    #[serde(skip_serializing_if = "Not::not")]
    #[serde(rename = "lossy")]
    pub is_lossy: bool,
    /// The strings that encode model values. If `None`, any string may encode a model value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_values: Option<BTreeSet<String>>,
    /// The consistency status labels that the view defines, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "wording")]
    pub view_labels: Option<RawJson>,
    /// The view's rendered frame for each state, cached when the trace was recorded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<RawJson>,
    /// The user's notes, keyed by 1-based state number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<usize, String>,
    /// The config at the time of export, and the other model files that are not bundled with the
    /// site.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<SourceFile>,
    /// The file name of the spec for the config in `files`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
}

impl Trace {
    pub(crate) fn new(source: String, variable_names: Vec<String>) -> Trace {
        let diverge = DivergeMetadata { version: FORMAT_VERSION, ..DivergeMetadata::default() };
        let metadata =
            TraceMetadata { format: "ITF".to_owned(), source, diverge, foreign_fields: Map::new() };
        Trace { metadata, variable_names, ..Trace::default() }
    }

    pub(crate) fn push_state(&mut self, action: Option<String>, values: Map<String, Json>) {
        let metadata = StateMetadata { index: self.states.len(), action, picks: Map::new() };
        self.states.push(TraceState::new(metadata, values));
    }

    pub fn check_version(&self) -> Result<()> {
        if self.metadata.diverge.version > FORMAT_VERSION {
            return Err(create_trace_error(format!(
                "This trace comes from a newer Diverge: expected `#meta.diverge.version` {FORMAT_VERSION} or lower, found {}.",
                self.metadata.diverge.version
            )));
        }
        Ok(())
    }
}

/// Creates the error for a trace that is malformed or is not a behavior of its spec.
pub fn create_trace_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Trace, message)
}

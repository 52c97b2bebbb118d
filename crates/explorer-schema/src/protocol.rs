//! The messages between the page and its workers.
//!
//! The page posts a [`RequestMessage`] as a JSON string. A worker handles one request at a time,
//! and posts arrays of two JSON strings: a [`ResponseHeader`] and a body. The body is separate so
//! that the page can route a large response without scanning it twice.
//!
//! Every enum here is externally tagged, because serde's other representations buffer their
//! content, which is slow and fails on the `RawValue`s in a trace.
//!
//! There is no cancellation message: the page terminates the worker, which also frees its memory.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use tla_syntax::highlight::HighlightedSource;
use tla_syntax::outline::ModuleOutline;
use tla_syntax::pluscal::StaleTranslation;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;
use trace_format::readers::ImportedTraces;
use trace_format::{SearchStatistics, Verdict};

use crate::comparison::DesignComparison;
use crate::explanation::{DisabledAction, LassoExplanation};
use crate::graph::{
    ExplorationLimit, FullGraph, GraphTarget, Neighborhood, QuotientGraph, StatePreview,
};
use crate::model_files::ModelFiles;
use crate::screen::StepDescription;
use crate::state_detail::StateDetail;
use crate::trace::{ExpressionValue, RenderedTrace, TraceBranch, TracePosition, TraceSource};

pub type RequestId = u32;

/// The ID of the response that a worker posts after initialization. A request that is posted before
/// that response is dropped.
pub const STARTUP_REQUEST_ID: RequestId = 0;

/// An operation that a worker performs.
pub trait Request: Serialize {
    /// The name of the request's variant in [`AnyRequest`].
    const TAG: &'static str;
    type Response: Serialize + DeserializeOwned;
    /// The type of the periodic progress messages before the response, or `()` if there are none.
    type Progress: Serialize + DeserializeOwned;
}

#[derive(Serialize, Deserialize)]
pub struct RequestMessage<R> {
    pub id: RequestId,
    pub request: R,
}

/// Serializes a request as its variant of [`AnyRequest`], so that a client links only the
/// serializers of the requests that it sends.
pub struct TaggedRequest<'a, R>(pub &'a R);

impl<R: Request> Serialize for TaggedRequest<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("AnyRequest", 0, R::TAG, self.0)
    }
}

#[derive(Serialize, Deserialize)]
pub enum ResponseHeader {
    /// The body is a [`Request::Progress`].
    Progress(RequestId),
    /// The body is a [`Request::Response`].
    Success(RequestId),
    /// The body is a [`Diagnostic`](tla_syntax::source::Diagnostic).
    Failure(RequestId),
    /// The body is a plain-text error message, and the worker cannot handle further requests.
    Crash,
}

/// Defines each request's struct, its [`Request`] implementation, and [`AnyRequest`].
macro_rules! define_requests {
    (@progress) => { () };
    (@progress $progress:ty) => { $progress };
    ($(
        $(#[$attribute:meta])*
        $name:ident { $($field:ident: $field_type:ty),* } -> $response:ty $(, $progress:ty)?;
    )*) => {
        $(
            $(#[$attribute])*
            #[derive(Serialize, Deserialize)]
            pub struct $name { $(pub $field: $field_type),* }

            impl Request for $name {
                const TAG: &'static str = stringify!($name);
                type Response = $response;
                type Progress = define_requests!(@progress $($progress)?);
            }
        )*

        /// The union of all request types. An `index` field refers to a state of the active trace,
        /// which the most recent [`RenderTrace`] or [`ReplayTrace`] loaded.
        #[derive(Deserialize)]
        pub enum AnyRequest { $($name($name)),* }
    };
}

define_requests! {
    /// Sets the active trace from `context`, and renders its frames.
    RenderTrace { context: TraceContext } -> RenderedTrace;
    /// Sets the active trace from `context`, and returns the number of states that replayed.
    ReplayTrace { context: TraceContext } -> usize;
    GetStateDetail { index: usize } -> StateDetail;
    ExplainDisabledActions { index: usize } -> Vec<DisabledAction>;
    /// Explains the active trace as a lasso. A trace without a loop is treated as ending in
    /// stuttering.
    ExplainLasso {} -> LassoExplanation;
    PreviewState { target: GraphTarget } -> StatePreview;
    /// Evaluates `expression` in each state of the active trace.
    EvaluateExpression { expression: String } -> Vec<ExpressionValue>;
    /// Executes system steps from the state at `index` until no system step is enabled.
    FindQuiescentPosition { index: usize } -> TracePosition;
    ExportTrace { includes_branch: bool } -> Trace;
    /// Expands the state graph for one time slice. Returns whether `limit` allows more expansion.
    ExpandStateGraph { limit: ExplorationLimit } -> bool;
    BuildQuotientGraph { limit: ExplorationLimit } -> QuotientGraph;
    BuildFullGraph { max_states: usize } -> FullGraph;
    /// Returns the states of the active trace in `index_range`, and their successors.
    GetNeighborhood {
        index_range: Range<usize>,
        expanded_positions: Vec<TracePosition>,
        probe_names: Vec<String>
    } -> Neighborhood;
    /// Searches every schedule of the taps among `steps`, in the model of `model_files`.
    CompareDesigns {
        model_files: ModelFiles,
        steps: Vec<StepDescription>,
        invariants: Vec<String>
    } -> DesignComparison;
    /// Checks the model of `model_files`, and stops at the first violation.
    CheckModel {
        model_files: ModelFiles,
        memory_budget: u64,
        safety_only: bool,
        ignores_deadlock: bool
    } -> CheckReport, SearchProgress;
    /// Checks safety in the states that are reachable from the state at `index`.
    CheckFromState {
        index: usize,
        max_states: u64,
        memory_budget: u64
    } -> BranchCheckReport, SearchProgress;
    /// Finds a shortest counterexample to each invariant of `model_files` in a single search,
    /// without checking for deadlock.
    CheckEachInvariant {
        model_files: ModelFiles,
        max_states: u64,
        memory_budget: u64
    } -> InvariantReport, InvariantReport;
    HighlightSource { file: SourceFile } -> HighlightedSource;
    /// Returns one outline for each of `modules`, in order.
    OutlineModules { modules: Vec<SourceFile> } -> Vec<ModuleOutline>;
    /// Compares the PlusCal algorithm in `file` with its translation.
    FindStaleTranslation { file: SourceFile } -> Option<StaleTranslation>;
    /// Parses an ITF file, or a log or JSON dump of TLC.
    ImportTraces { file: SourceFile } -> ImportedTraces;
}

/// The inputs from which a worker reconstructs the active trace.
#[derive(Clone, Serialize, Deserialize)]
pub struct TraceContext {
    pub model_files: ModelFiles,
    pub trace_source: TraceSource,
    pub branch: Option<TraceBranch>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchProgress {
    pub statistics: SearchStatistics,
    pub elapsed_seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    pub verdict: Verdict,
    pub progress: SearchProgress,
    /// The counterexample, or a trace with no states if the check found no counterexample.
    pub trace: Trace,
    /// The names of the properties whose liveness conjuncts were not checked.
    pub unchecked_properties: Vec<String>,
    /// The names of the properties whose liveness conjuncts were checked.
    pub liveness_properties: Vec<String>,
    /// The subset of `liveness_properties` that holds only vacuously.
    pub vacuous_properties: Vec<String>,
    /// One warning for each vacuous property, and a warning if the liveness check disabled SYMMETRY
    /// or VIEW.
    pub liveness_caveats: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BranchCheckReport {
    /// The verdict of the check, or `None` if the search reached `max_states`.
    pub verdict: Option<Verdict>,
    pub statistics: SearchStatistics,
    /// The position of the counterexample's last state.
    pub position: Option<TracePosition>,
    /// The properties with a liveness conjunct, which `CheckFromState` does not check. Empty if
    /// `verdict` is `None`.
    pub unchecked_properties: Vec<String>,
}

/// The partial or final result of [`CheckEachInvariant`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InvariantReport {
    /// The name of each violated invariant or property, with the state count of its shortest
    /// counterexample.
    pub violations: Vec<(String, usize)>,
    pub state_count: u64,
    /// Whether every reachable state was checked, so that the invariants not in `violations` hold.
    pub is_complete: bool,
    /// Whether the search stopped because `state_count` reached `max_states`.
    pub is_at_state_limit: bool,
    /// The error that ended the search.
    pub error: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tagged_request_deserializes_as_its_variant() {
        let message =
            RequestMessage { id: 7, request: TaggedRequest(&GetStateDetail { index: 3 }) };
        let json = serde_json::to_string(&message).unwrap();
        let RequestMessage { id, request } = serde_json::from_str(&json).unwrap();
        assert_eq!(id, 7);
        assert!(matches!(request, AnyRequest::GetStateDetail(GetStateDetail { index: 3 })));
    }
}

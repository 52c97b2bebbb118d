//! The handlers of the requests that report no progress.

use explorer::outline::outline_module;
use explorer_schema::protocol::{
    BuildFullGraph, BuildQuotientGraph, CompareDesigns, EvaluateExpression, ExpandStateGraph,
    ExplainDisabledActions, ExplainLasso, ExportTrace, FindQuiescentPosition, FindStaleTranslation,
    GetNeighborhood, GetStateDetail, HighlightSource, ImportTraces, OutlineModules, PreviewState,
    RenderTrace, ReplayTrace, TraceContext,
};
use js_sys::Date;
use tla_syntax::pluscal::find_stale_translation;
use tla_syntax::source::Diagnostic;
use trace_format::readers::import_traces;

use crate::session::{Handler, Session};

/// The duration of one `ExpandStateGraph` request, which bounds the latency that graph expansion
/// adds to the next request.
const EXPANSION_SLICE_MILLISECONDS: f64 = 20.0;

impl Handler for RenderTrace {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        let TraceContext { model_files, trace_source, branch } = self.context;
        session.open_explorer(&model_files)?.render_trace(&trace_source, branch.as_ref())
    }
}

impl Handler for ReplayTrace {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        let TraceContext { model_files, trace_source, branch } = self.context;
        session.open_explorer(&model_files)?.replay_trace(&trace_source, branch.as_ref())
    }
}

impl Handler for GetStateDetail {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.get_state_detail(self.index)
    }
}

impl Handler for ExplainDisabledActions {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.explain_disabled_actions(self.index)
    }
}

impl Handler for ExplainLasso {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.explain_lasso()
    }
}

impl Handler for PreviewState {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.preview_state(&self.target)
    }
}

impl Handler for EvaluateExpression {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.evaluate_expression(&self.expression)
    }
}

impl Handler for FindQuiescentPosition {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.find_quiescent_position(self.index)
    }
}

impl Handler for ExportTrace {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.export_trace(self.includes_branch)
    }
}

impl Handler for ExpandStateGraph {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        let explorer = session.get_explorer()?;
        let deadline = Date::now() + EXPANSION_SLICE_MILLISECONDS;
        let mut can_expand = true;
        while can_expand && Date::now() < deadline {
            can_expand = explorer.expand_state_graph(self.limit)?;
        }
        Ok(can_expand)
    }
}

impl Handler for BuildQuotientGraph {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.get_explorer()?.build_quotient_graph(self.limit)
    }
}

impl Handler for BuildFullGraph {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        Ok(session.get_explorer()?.build_full_graph(self.max_states))
    }
}

impl Handler for GetNeighborhood {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        let explorer = session.get_explorer()?;
        explorer.get_neighborhood(self.index_range, &self.expanded_positions, &self.probe_names)
    }
}

impl Handler for CompareDesigns {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic> {
        session.open_explorer(&self.model_files)?.compare_designs(&self.steps, &self.invariants)
    }
}

impl Handler for HighlightSource {
    fn create_response(self, _: &mut Session) -> Result<Self::Response, Diagnostic> {
        Ok(self.file.highlight())
    }
}

impl Handler for OutlineModules {
    fn create_response(self, _: &mut Session) -> Result<Self::Response, Diagnostic> {
        Ok(self.modules.iter().map(|module| outline_module(module, &self.modules)).collect())
    }
}

impl Handler for FindStaleTranslation {
    fn create_response(self, _: &mut Session) -> Result<Self::Response, Diagnostic> {
        Ok(find_stale_translation(&self.file))
    }
}

impl Handler for ImportTraces {
    fn create_response(self, _: &mut Session) -> Result<Self::Response, Diagnostic> {
        import_traces(&self.file)
    }
}

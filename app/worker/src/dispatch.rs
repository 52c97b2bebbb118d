//! Dispatches each request to its handler, in the page's worker and in an embedded player's worker.

use explorer_schema::protocol::{AnyRequest, CheckModel, OutlineModules, RenderTrace, ReplayTrace};
use serde::Deserialize;
use tla_syntax::source::Diagnostic;

use crate::event_loop::start_event_loop;
use crate::searches::check_safety;
use crate::session::{Handler, Session};
use crate::transport::to_json;

/// The variants of [`AnyRequest`] that an embedded player sends to its worker. That worker links
/// no other handler or deserializer.
#[derive(Deserialize)]
enum PlayerRequest {
    RenderTrace(RenderTrace),
    ReplayTrace(ReplayTrace),
    CheckModel(CheckModel),
    OutlineModules(OutlineModules),
}

pub fn serve_all_requests() {
    start_event_loop(|request, session| match request {
        AnyRequest::RenderTrace(request) => handle_request(request, session),
        AnyRequest::ReplayTrace(request) => handle_request(request, session),
        AnyRequest::GetStateDetail(request) => handle_request(request, session),
        AnyRequest::ExplainDisabledActions(request) => handle_request(request, session),
        AnyRequest::ExplainLasso(request) => handle_request(request, session),
        AnyRequest::PreviewState(request) => handle_request(request, session),
        AnyRequest::EvaluateExpression(request) => handle_request(request, session),
        AnyRequest::FindQuiescentPosition(request) => handle_request(request, session),
        AnyRequest::ExportTrace(request) => handle_request(request, session),
        AnyRequest::ExpandStateGraph(request) => handle_request(request, session),
        AnyRequest::BuildQuotientGraph(request) => handle_request(request, session),
        AnyRequest::BuildFullGraph(request) => handle_request(request, session),
        AnyRequest::GetNeighborhood(request) => handle_request(request, session),
        AnyRequest::CompareDesigns(request) => handle_request(request, session),
        AnyRequest::CheckModel(request) => handle_request(request, session),
        AnyRequest::CheckFromState(request) => handle_request(request, session),
        AnyRequest::CheckEachInvariant(request) => handle_request(request, session),
        AnyRequest::HighlightSource(request) => handle_request(request, session),
        AnyRequest::OutlineModules(request) => handle_request(request, session),
        AnyRequest::FindStaleTranslation(request) => handle_request(request, session),
        AnyRequest::ImportTraces(request) => handle_request(request, session),
    });
}

pub fn serve_player_requests() {
    start_event_loop(|request, session| match request {
        PlayerRequest::RenderTrace(request) => handle_request(request, session),
        PlayerRequest::ReplayTrace(request) => handle_request(request, session),
        PlayerRequest::CheckModel(request) => Ok(to_json(&check_safety(&request, session)?)),
        PlayerRequest::OutlineModules(request) => handle_request(request, session),
    });
}

fn handle_request(request: impl Handler, session: &mut Session) -> Result<String, Diagnostic> {
    Ok(to_json(&request.create_response(session)?))
}

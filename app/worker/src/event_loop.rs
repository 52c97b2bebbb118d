//! Receives requests, and posts exactly one final response to each.

use explorer_schema::protocol::{RequestMessage, ResponseHeader, STARTUP_REQUEST_ID};
use gloo::events::EventListener;
use serde::de::DeserializeOwned;
use tla_syntax::source::Diagnostic;
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use crate::session::Session;
use crate::transport::{get_global_scope, post_message, to_json};

/// Registers a `message` listener that deserializes each request as `R` and passes the request to
/// `dispatch`, which returns the response as JSON. Then posts the startup response.
pub fn start_event_loop<R: DeserializeOwned + 'static>(
    dispatch: fn(R, &mut Session) -> Result<String, Diagnostic>,
) {
    // Without this hook, a panic would reach the page as the WebAssembly trap "unreachable".
    std::panic::set_hook(Box::new(|panic| post_message(ResponseHeader::Crash, &panic.to_string())));
    let mut session = Session::default();
    let listener = EventListener::new(&get_global_scope(), "message", move |event| {
        let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
        let RequestMessage { id, request } = match serde_json::from_str(&json) {
            Ok(message) => message,
            Err(error) => return post_message(ResponseHeader::Crash, &error.to_string()),
        };
        session.request_id = id;
        match dispatch(request, &mut session) {
            Ok(response) => post_message(ResponseHeader::Success(id), &response),
            Err(error) => post_message(ResponseHeader::Failure(id), &to_json(&error)),
        }
    });
    listener.forget();
    post_message(ResponseHeader::Success(STARTUP_REQUEST_ID), "");
}

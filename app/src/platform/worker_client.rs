//! The page's client of a Web Worker. [`explorer_schema::protocol`] defines the messages.
//!
//! At most one request is in flight. Further requests are queued in the client, and can be
//! cancelled.

use std::cell::Cell;

use explorer_schema::protocol::{
    Request, RequestId, RequestMessage, ResponseHeader, STARTUP_REQUEST_ID, TaggedRequest,
};
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::future::LocalBoxFuture;
use futures::lock::Mutex;
use futures::{FutureExt, StreamExt};
use gloo::events::EventListener;
use js_sys::{Array, Date};
use serde::de::DeserializeOwned;
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent};

const BYTES_PER_GIB: f64 = (1_u64 << 30) as f64;
/// The maximum memory budget. WebAssembly addresses 4 GiB, which includes allocator overhead.
const MAX_MEMORY_GIB: f64 = 3.0;
/// The request duration above which a worker is considered unresponsive.
const UNRESPONSIVE_TIMEOUT_MILLISECONDS: f64 = 1_000.0;

/// A client that owns a Web Worker. Dropping the client terminates the worker, even during a
/// request.
pub struct WorkerClient {
    worker: web_sys::Worker,
    receiver: Mutex<ResponseReceiver>,
    last_request_id: Cell<RequestId>,
    /// The time at which the request in flight was posted.
    request_start_time: Cell<Option<f64>>,
    has_crashed: Cell<bool>,
    _listeners: [EventListener; 2],
}

struct ResponseReceiver {
    /// Each message's header and body.
    messages: UnboundedReceiver<(ResponseHeader, String)>,
    /// The id of the request whose final response has not been read. The future that sent the
    /// request may have been dropped.
    pending_request_id: Option<RequestId>,
    crash_message: Option<String>,
}

impl WorkerClient {
    /// Starts the worker that is served in the page's directory.
    pub fn start_worker() -> Result<WorkerClient, Diagnostic> {
        let version = Date::parse(&gloo::utils::document().last_modified());
        WorkerClient::from_script(&format!("start-worker.js?{version}"))
    }

    pub fn from_script(url: &str) -> Result<WorkerClient, Diagnostic> {
        let worker = web_sys::Worker::new(url)
            .map_err(|_| create_error("This browser would not start a Web Worker."))?;
        let (sender, messages) = unbounded();
        let crash_sender = sender.clone();
        let on_message = EventListener::new(&worker, "message", move |event| {
            let parts: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            let get_part = |index| parts.get(index).as_string().unwrap_or_default();
            let header = serde_json::from_str(&get_part(0)).unwrap_or(ResponseHeader::Crash);
            sender.unbounded_send((header, get_part(1))).ok();
        });
        let on_error = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            let message = message.unwrap_or_else(|| "its files did not load".to_owned());
            crash_sender.unbounded_send((ResponseHeader::Crash, message)).ok();
        });
        let pending_request_id = Some(STARTUP_REQUEST_ID);
        Ok(WorkerClient {
            worker,
            receiver: Mutex::new(ResponseReceiver {
                messages,
                pending_request_id,
                crash_message: None,
            }),
            last_request_id: Cell::new(STARTUP_REQUEST_ID),
            request_start_time: Cell::new(None),
            has_crashed: Cell::new(false),
            _listeners: [on_message, on_error],
        })
    }

    /// Sends `request` and returns the response. Dropping the future cancels `request` if it has
    /// not been posted yet.
    pub async fn send_request<R: Request>(&self, request: R) -> Result<R::Response, Diagnostic> {
        parse_body(&self.exchange_json(self.encode_request(request), &|_| {}).await?)
    }

    pub async fn send_request_with_progress<R: Request>(
        &self,
        request: R,
        on_progress: impl Fn(R::Progress),
    ) -> Result<R::Response, Diagnostic> {
        let on_progress = |body: &str| parse_body(body).into_iter().for_each(&on_progress);
        parse_body(&self.exchange_json(self.encode_request(request), &on_progress).await?)
    }

    /// Assigns the next id to `request`. Returns the id, and the message as JSON.
    fn encode_request(&self, request: impl Request) -> (RequestId, String) {
        let id = self.last_request_id.get().wrapping_add(1);
        self.last_request_id.set(id);
        let message = RequestMessage { id, request: TaggedRequest(&request) };
        (id, serde_json::to_string(&message).unwrap_or_default())
    }

    /// Posts `json`, and returns the body of the response with the same `id`. The future is boxed
    /// so that the function is compiled once instead of once per request type.
    fn exchange_json<'a>(
        &'a self,
        (id, json): (RequestId, String),
        on_progress: &'a dyn Fn(&str),
    ) -> LocalBoxFuture<'a, Result<String, Diagnostic>> {
        async move {
            let mut receiver = self.receiver.lock().await;
            loop {
                if let Some(message) = &receiver.crash_message {
                    self.has_crashed.set(true);
                    return Err(create_crash_error(message));
                }
                if receiver.pending_request_id.is_none() {
                    self.worker.post_message(&json.as_str().into()).ok();
                    receiver.pending_request_id = Some(id);
                    self.request_start_time.set(Some(Date::now()));
                }
                let message = receiver.messages.next().await;
                let (header, body) = message.unwrap_or((ResponseHeader::Crash, String::new()));
                if let ResponseHeader::Success(_) | ResponseHeader::Failure(_) = header {
                    receiver.pending_request_id = None;
                    self.request_start_time.set(None);
                }
                match header {
                    ResponseHeader::Crash => receiver.crash_message = Some(body),
                    ResponseHeader::Progress(other_id) if other_id == id => on_progress(&body),
                    ResponseHeader::Success(other_id) if other_id == id => return Ok(body),
                    ResponseHeader::Failure(other_id) if other_id == id => {
                        return Err(parse_body(&body)?);
                    }
                    // Ignores the startup response and the messages for cancelled requests.
                    _ => {}
                }
            }
        }
        .boxed_local()
    }

    pub fn has_crashed(&self) -> bool {
        self.has_crashed.get()
    }

    /// Returns false if the worker has crashed, or if the request in flight has exceeded
    /// `UNRESPONSIVE_TIMEOUT_MILLISECONDS`.
    pub fn is_usable(&self) -> bool {
        let is_expired = |start_time| Date::now() - start_time > UNRESPONSIVE_TIMEOUT_MILLISECONDS;
        !self.request_start_time.get().is_some_and(is_expired) && !self.has_crashed.get()
    }
}

impl Drop for WorkerClient {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Creates the error for a worker crash with `message`. The browser's stack overflows before the
/// engine's recursion limit, and only the browser-specific `message` identifies that case.
fn create_crash_error(message: &str) -> Diagnostic {
    if message.contains("call stack") || message.contains("too much recursion") {
        return create_error(
            "A recursion is too deep for this browser. Does it end? The command goes deeper.",
        );
    }
    create_error(&format!("The worker has stopped: {}.", message.trim_end_matches('.')))
}

fn parse_body<T: DeserializeOwned>(json: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(json).map_err(create_parse_error)
}

fn create_parse_error(error: serde_json::Error) -> Diagnostic {
    create_error(&format!("The worker's response is invalid: {error}. Reload the page."))
}

/// Creates a `Diagnostic` with `message` and no source location.
pub fn create_error(message: &str) -> Diagnostic {
    Diagnostic::new(ErrorKind::Unsupported, message)
}

/// Returns the memory budget of a search in bytes: the minimum of `MAX_MEMORY_GIB` and half of
/// `navigator.deviceMemory`, if the browser defines that property.
pub fn get_memory_budget() -> u64 {
    let navigator = gloo::utils::window().navigator();
    let device_memory = js_sys::Reflect::get(&navigator, &"deviceMemory".into()).ok();
    let device_gib = device_memory.and_then(|value| value.as_f64()).unwrap_or(f64::INFINITY);
    (MAX_MEMORY_GIB.min(device_gib / 2.0) * BYTES_PER_GIB) as u64
}

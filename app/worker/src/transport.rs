//! Posts messages to the page.

use explorer_schema::protocol::ResponseHeader;
use js_sys::Array;
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn post_message(header: ResponseHeader, body: &str) {
    get_global_scope().post_message(&Array::of2(&to_json(&header).into(), &body.into())).ok();
}

pub fn get_global_scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

//! Renders a view outside the document, for exports.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

/// Returns a detached `div` with a static copy of `view`. Serializing the element escapes all text.
pub fn render_detached(view: AnyView) -> Result<Element, JsValue> {
    let parent = document().create_element("div")?;
    let _mount_handle = leptos::mount::mount_to(parent.clone().unchecked_into(), || view);
    Ok(parent.clone_node_with_deep(true)?.unchecked_into())
}

//! Rust bindings for `browser.js` and the lazily loaded editor module.

use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, HtmlElement};

#[wasm_bindgen(module = "/src/platform/browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = observeSize)]
    pub fn observe_size(element: &web_sys::Element, on_resize: &JsValue);

    /// Returns a promise of the files in `transfer`. Must be called during the `drop` event,
    /// because the browser clears `transfer` afterwards.
    #[wasm_bindgen(js_name = readDroppedFiles)]
    pub fn read_dropped_files(transfer: &DataTransfer) -> js_sys::Promise;

    #[wasm_bindgen(js_name = downloadContent)]
    pub fn download_content(name: &str, content: &str);

    #[wasm_bindgen(js_name = getStyleRules)]
    pub fn get_style_rules() -> String;

    #[wasm_bindgen(js_name = serializeXml)]
    pub fn serialize_xml(element: &Element) -> String;

    #[wasm_bindgen(js_name = downloadElementPng, catch)]
    pub async fn download_element_png(
        name: &str,
        element: &Element,
        width: u32,
        height: u32,
    ) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = loadEditor, catch)]
    pub async fn load_editor() -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    pub type EditorModule;

    #[wasm_bindgen(method, js_name = mountEditor)]
    pub fn mount_editor(
        this: &EditorModule,
        parent: &HtmlElement,
        text: &str,
        label: &str,
        line: u32,
        on_change: &JsValue,
        on_submit: &JsValue,
    ) -> Editor;

    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(method, js_name = showError)]
    pub fn show_error(this: &Editor, line: u32, column: u32, message: &str);

    #[wasm_bindgen(method, js_name = clearError)]
    pub fn clear_error(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

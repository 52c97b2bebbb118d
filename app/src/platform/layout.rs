//! Bindings of `layout.js`.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

#[wasm_bindgen(module = "/src/platform/layout.js")]
extern "C" {
    #[wasm_bindgen(js_name = autoScaleStage)]
    pub fn auto_scale_stage(main: &HtmlElement);

    #[wasm_bindgen(js_name = revealPanel)]
    pub fn reveal_panel();

    #[wasm_bindgen(js_name = measureHeight)]
    pub fn measure_height(element: &Element, style_rules: &str, width: u32, min_height: u32)
    -> u32;
}

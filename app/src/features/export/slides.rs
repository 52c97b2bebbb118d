//! Exports one step as PNG, or all steps as HTML. Both reuse the page's markup and styles.

use crate::widgets::detached::render_detached;
use gloo::utils::document;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::TraceReport;
use crate::platform::browser::{download_element_png, get_style_rules};
use crate::platform::layout::measure_height;
use crate::stage::context::StageContext;
use crate::stage::{render_stage, render_step_description};

const IMAGE_WIDTH: u32 = 1200;
const MIN_IMAGE_HEIGHT: u32 = 800;

impl TraceReport<'_> {
    fn render_slide(&self, index: usize, stage_context: &StageContext) -> AnyView {
        let (stage_context, note) =
            (StageContext { index, ..*stage_context }, self.notes.get(&(index + 1)).cloned());
        view! {
            <section class="slide" class:loop-start=self.trace.get_first_repeated_index() == Some(index)>
                <div>
                    <h1>{self.title.clone()}</h1>
                    <p class="verdict">{self.summary_lines.join(" ")}</p>
                </div>
                {render_stage(&stage_context, None)}
                <div class="card controls">
                    <p class="step-description">{render_step_description(&stage_context)}</p>
                    {note.map(|note| view! { <p class="note">{note}</p> })}
                </div>
            </section>
        }
        .into_any()
    }

    pub fn export_png(
        &self,
        file_name: String,
        stage_context: &StageContext,
    ) -> impl Future<Output = Result<(), JsValue>> + use<> {
        let element = render_detached(self.render_slide(stage_context.index, stage_context));
        async move {
            let (element, styles) = (element?, get_style_rules());
            let height = measure_height(&element, &styles, IMAGE_WIDTH, MIN_IMAGE_HEIGHT);
            download_element_png(&file_name, &element, IMAGE_WIDTH, height).await
        }
    }

    /// Returns a self-contained HTML document with one slide for each frame of `self.trace`.
    pub fn to_html(&self, stage_context: &StageContext) -> Result<String, JsValue> {
        let slides: Vec<AnyView> = (0..self.trace.frames.len())
            .map(|index| self.render_slide(index, stage_context))
            .collect();
        let title = document().create_element("title")?;
        title.set_text_content(Some(&self.title));
        let (title, slides) =
            (title.outer_html(), render_detached(slides.into_any())?.inner_html());
        let (styles, controls) = (get_style_rules(), include_str!("offline.html"));
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">{title}\
             <style>{styles}</style><body class=\"offline\"><main>{slides}</main>\n{controls}"
        ))
    }
}

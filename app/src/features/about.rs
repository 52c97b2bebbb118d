//! The About panel: the model's description, credit and design, and the scope of a verdict.

use leptos::prelude::*;

use crate::components::elements::{
    render_group, render_paragraph, render_reactive, render_section,
};
use crate::state::use_scenario_state;

const VERDICT_SCOPE: &str = "The checker tries every order in which steps can happen, within the config's bounds. \
    An invariant says that nothing bad happens. Only a liveness property says that something good must, \
    and it relies on the spec's fairness assumptions.";

pub fn render_about_panel() -> AnyView {
    let scenario = use_scenario_state().loaded_scenario;
    render_reactive(move || {
        let scenario = scenario.get()?;
        let catalogue = &scenario.catalogue;
        let design_text = scenario.get_design().map(|design| {
            let (title, status) = (&design.title, &design.status);
            format!("The design on screen is “{title}” ({status}). {}", design.description)
        });
        let scenario_text = Some(&scenario.entry.description)
            .filter(|text| !text.is_empty() && scenario.list_edited_files().is_empty())
            .map(|text| format!("About this scenario: {text}"));
        let model_paragraphs = [&catalogue.description, &catalogue.credit]
            .into_iter()
            .chain(&design_text)
            .chain(&scenario_text)
            .map(|text| render_paragraph("", text));
        let scope_paragraphs =
            vec![render_paragraph("", VERDICT_SCOPE), render_paragraph("", &catalogue.caveat)];
        let sections = [
            render_section(&catalogue.title, model_paragraphs.collect()),
            render_section("What a result means", scope_paragraphs),
        ];
        Some(render_group("panel about", sections))
    })
}

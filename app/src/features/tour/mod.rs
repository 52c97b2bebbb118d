//! Renders the guided tour. The engine generates the traces and evaluates the questions and
//! challenges, so the tour file contains no precomputed results.

mod challenge;
mod navigation;
mod question;

use std::sync::Arc;

use explorer_schema::tour::Tour;
use leptos::prelude::*;
use tla_syntax::source::Diagnostic;

use self::question::render_question;
use crate::components::elements::{render_diagnostic, render_group, render_reactive};
use crate::platform::site_client::SiteClient;
use crate::platform::tasks::spawn_reactive_task;
use crate::state::storage::save_tour_step;
use crate::state::{HistoryMode, RouteState, use_route_state, use_scenario_state};
use crate::widgets::navigation::render_route_button;

/// Renders one step of a tour.
#[derive(Clone)]
struct TourCard {
    route_state: RouteState,
    site: RwSignal<SiteClient>,
    model: String,
    tour: Arc<Tour>,
    /// The 1-based number of the tour step.
    step_number: usize,
    /// False while the step has a challenge that the displayed trace does not complete.
    is_complete: RwSignal<bool>,
}

pub fn render_tour_card() -> AnyView {
    let (site, route_state) = (use_scenario_state().site, use_route_state());
    let loaded_tour = RwSignal::new(None::<(String, Result<Arc<Tour>, Diagnostic>)>);
    let step_number = route_state.select_field(|route| route.tour_step);
    let model = Memo::new(move |_| {
        let model = route_state.current_route.read().selection.model.clone();
        let default_model = site.read().models.keys().next()?.clone();
        Some(if model.is_empty() { default_model } else { model })
    });
    spawn_reactive_task(move || {
        let (model, site) = (model.get()?, site.get());
        Some(async move {
            let tour = site.fetch_tour(&model).await.map(Arc::new);
            loaded_tour.set(Some((model, tour)));
        })
    });
    let content = render_reactive(move || {
        let (model, result) = loaded_tour
            .get()
            .filter(|(loaded_model, _)| Some(loaded_model) == model.read().as_ref())?;
        Some(match result {
            Ok(tour) => {
                let step_number = step_number.get()?.clamp(1, tour.steps.len());
                let is_complete = RwSignal::new(tour.steps[step_number - 1].challenge.is_none());
                TourCard { route_state, site, model, tour, step_number, is_complete }.render_step()
            }
            Err(error) => {
                render_diagnostic(&error, vec![render_exit_button(route_state, "button")])
            }
        })
    });
    view! {
        <aside class="tour" aria-label="Tour">
            {content}
        </aside>
    }
    .into_any()
}

impl TourCard {
    fn render_step(&self) -> AnyView {
        let (route_state, step) = (self.route_state, &self.tour.steps[self.step_number - 1]);
        save_tour_step(&self.model, Some(self.step_number));
        // If the route's `tour_script` is neither `step.script` nor `solution`, redirects to
        // `start_route`.
        let start_route = self.create_route(self.step_number, &step.script, step.step);
        let solution = step.challenge.as_ref().map(|challenge| &challenge.solution);
        let script = route_state.current_route.read_untracked().selection.tour_script.clone();
        if script.is_none_or(|script| script != step.script && Some(&script) != solution) {
            queue_microtask(move || route_state.navigate_to(start_route, HistoryMode::Replace));
        }
        let prompt = step.question.as_ref().map(|question| &question.prompt);
        let full_text: String = step.paragraphs.iter().chain(prompt).cloned().collect();
        let glossary = (self.tour.find_marked_terms(&full_text))
            .map(|(term, definition)| {
                view! {
                    <dt>{term.clone()}</dt>
                    <dd>{definition.clone()}</dd>
                }
            })
            .collect_view();
        let back_button = self.render_step_button("Back", self.step_number - 1);
        let exit_button = (self.render_next_tour_button())
            .unwrap_or_else(|| render_exit_button(route_state, "link"));
        // Each button has the same index in `buttons` in every tour step, which preserves keyboard
        // focus.
        let buttons = [exit_button, back_button.into_any(), self.render_forward_button(step)];
        view! {
            <div class="panel" tabindex="0" aria-live="polite">
                <p class="label">
                    {format!("Tour · {} of {}", self.step_number, self.tour.steps.len())}
                </p>
                <h2>{step.title.clone()}</h2>
                {step.paragraphs.iter().map(|text| render_marked_text(text)).collect_view()}
                {step.question.clone().map(render_question)}
                {step.challenge.as_ref().map(|challenge| self.render_challenge(challenge))}
                {(!glossary.is_empty()).then(|| view! { <dl class="glossary">{glossary}</dl> })}
            </div>
            {render_group("actions", buttons)}
        }
        .into_any()
    }
}

fn render_exit_button(route_state: RouteState, class: &'static str) -> AnyView {
    render_route_button(route_state, class, "Leave the tour", |route| route.tour_step = None)
}

/// Renders `text` as a paragraph in which each `[term]` is a `<dfn>` element.
fn render_marked_text(text: &str) -> AnyView {
    let render_segment = |(index, segment): (usize, String)| match index % 2 {
        0 => segment.into_any(),
        _ => view! { <dfn>{segment}</dfn> }.into_any(),
    };
    let segments = text.split(['[', ']']).map(str::to_owned).enumerate();
    view! { <p>{segments.map(render_segment).collect_view()}</p> }.into_any()
}

//! The buttons that navigate between the steps of a tour, and to the next tour.

use explorer_schema::tour::TourStep;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::TourCard;
use crate::route::{Route, ScenarioSelection};
use crate::state::HistoryMode;
use crate::state::storage::save_tour_step;
use crate::widgets::navigation::render_route_button;

impl TourCard {
    /// Creates the route of tour step `step_number`, which displays the trace of `script` at
    /// `trace_step`.
    pub(super) fn create_route(
        &self,
        step_number: usize,
        script: &str,
        trace_step: usize,
    ) -> Route {
        let selection = ScenarioSelection {
            tour_script: Some(script.to_owned()),
            ..ScenarioSelection::new(&self.model, &self.tour.scripts[script].config)
        };
        let (step, tour_step) = (Some(trace_step), Some(step_number));
        Route { step, tour_step, ..Route::from_selection(selection) }
    }

    /// Creates the initial route of tour step `step_number`, or returns `None` if it is out of
    /// range.
    fn create_start_route(&self, step_number: usize) -> Option<Route> {
        let step = self.tour.steps.get(step_number.checked_sub(1)?)?;
        Some(self.create_route(step_number, &step.script, step.step))
    }

    pub(super) fn render_step_button(&self, label: &str, step_number: usize) -> Option<AnyView> {
        let target = self.create_start_route(step_number)?;
        let set_route = move |route: &mut Route| *route = target.clone();
        Some(render_route_button(self.route_state, "button", label, set_route))
    }

    /// Renders a button that opens the next model's tour. Returns `None` before the last tour step,
    /// or if no subsequent model has a tour.
    pub(super) fn render_next_tour_button(&self) -> Option<AnyView> {
        if self.step_number != self.tour.steps.len() {
            return None;
        }
        let (site, card) = (self.site.get_untracked(), self.clone());
        let mut subsequent_models =
            site.models.iter().skip_while(|(model, _)| **model != self.model).skip(1);
        let (model, catalogue) =
            subsequent_models.find(|(_, catalogue)| catalogue.tour.is_some())?;
        let selection = ScenarioSelection::new(model, "");
        let target = Route { tour_step: Some(1), ..Route::from_selection(selection) };
        let label = format!("Next tour: {}", catalogue.title);
        Some(render_route_button(self.route_state, "link", label, move |route| {
            card.reset_progress_if_complete();
            *route = target.clone();
        }))
    }

    /// Renders the Next button, or Finish on the last step. Ignores a double click if `step` is
    /// last or has a question or challenge, so that `step` is not skipped.
    pub(super) fn render_forward_button(&self, step: &TourStep) -> AnyView {
        let next_route = self.create_start_route(self.step_number + 1);
        let is_last = next_route.is_none();
        let ignores_double_click = is_last || step.question.is_some() || step.challenge.is_some();
        let card = self.clone();
        let on_click = move |event: MouseEvent| {
            if ignores_double_click && event.detail() > 1 {
                return;
            }
            let route = next_route.clone().unwrap_or_else(|| {
                card.reset_progress_if_complete();
                Route::from_selection(ScenarioSelection::new(&card.model, ""))
            });
            card.route_state.navigate_to(route, HistoryMode::Push);
        };
        view! {
            <button class="button primary" on:click=on_click>
                {if is_last { "Finish" } else { "Next" }}
            </button>
        }
        .into_any()
    }

    fn reset_progress_if_complete(&self) {
        if self.is_complete.get_untracked() {
            save_tour_step(&self.model, None);
        }
    }
}

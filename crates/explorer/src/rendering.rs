//! Applies the view to states and steps of the explorer's model.

use checker_core::model::{Model, State, TraceStep};
use explorer_schema::screen::{Phrase, Screen, StepDescription, StepKind, ViewLabels};
use explorer_schema::text::Text;
use serde::de::DeserializeOwned;
use tla_syntax::error::Result;
use trace_format::ActionLabel;

use crate::Explorer;
use crate::view::{StateOrTransition, ViewOperator};

/// The default `[short_label, headline]` for consistent, recoverable and unrecoverable states.
type DefaultPhrases = [[&'static str; 2]; 3];

const DISAGREEMENT_PHRASES: DefaultPhrases = [
    ["agree", "The phones agree"],
    ["can still heal", "The phones disagree, for now"],
    ["past healing", "The phones disagree, for good"],
];
const INVARIANT_PHRASES: DefaultPhrases =
    [["hold", "No invariant is violated here"], ["", ""], ["violated", ""]];

/// The default action label for a step of a `TraceSource::Unchecked` trace that has no label.
const UNKNOWN_ACTION_LABEL: &str = "A step";

impl Explorer {
    /// Evaluates `operator` on `states`. Returns `None` if the view does not define `operator`, or
    /// if `successor` equals `state`, because a view identifies a step by the changed variables.
    fn evaluate_view<T: DeserializeOwned>(
        &mut self,
        operator: ViewOperator,
        states @ (state, successor): StateOrTransition,
    ) -> Result<Option<T>> {
        if successor == Some(state) {
            return Ok(None);
        }
        self.renderer.view.evaluate_operator(operator, &mut self.model.context, states)
    }

    /// Renders `state` with no change marks, no row highlights, and no button bound to a step.
    pub(crate) fn render_unmarked_screen(&mut self, state: &State) -> Result<Screen> {
        let mut automatic_screen = Screen::default();
        if !self.renderer.defines_operator(ViewOperator::Phones)
            || !self.renderer.defines_operator(ViewOperator::Server)
        {
            let variables = self.model.get_variable_values(state)?;
            automatic_screen =
                self.renderer.automatic_view.render_screen(&variables, &self.model.context.heap);
        }
        let states = (&state[..], None);
        Ok(Screen {
            phones: self
                .evaluate_view(ViewOperator::Phones, states)?
                .unwrap_or(automatic_screen.phones),
            panels: self
                .evaluate_view(ViewOperator::Server, states)?
                .unwrap_or(automatic_screen.panels),
            disagreements: (self.evaluate_view(ViewOperator::Disagreements, states)?)
                .unwrap_or_default(),
            notices: self.evaluate_view(ViewOperator::Notices, states)?.unwrap_or_default(),
        })
    }

    pub(crate) fn get_group_name(&mut self, state: &State) -> Result<String> {
        let Model { compiled_model, context, .. } = &mut self.model;
        context.load_state(state, None);
        let value = self.renderer.get_group_formula(&compiled_model.layout).evaluate(context)?;
        self.renderer.format_group_name(&context.heap, value)
    }

    pub(crate) fn describe_step(
        &mut self,
        source: &TraceStep,
        target: &TraceStep,
    ) -> Result<StepDescription> {
        let kind = self.get_step_kind(&source.state, &target.state)?;
        let transition = (&source.state[..], Some(&target.state[..]));
        if let Some(description) = self.evaluate_view(ViewOperator::Step, transition)? {
            return Ok(StepDescription { kind, ..description });
        }
        let old_values = self.model.get_variable_values(&source.state)?;
        let new_values = self.model.get_variable_values(&target.state)?;
        let tlc_label = self.get_tlc_label(target).unwrap_or_default();
        let action_label = self.get_action_label(source, target);
        let description = self.renderer.automatic_view.describe_step(
            &tlc_label,
            action_label.as_ref().unwrap_or(&tlc_label),
            &old_values,
            &new_values,
            &self.model.context.heap,
        );
        Ok(StepDescription { kind, ..description })
    }

    /// Returns the label that TLC prints for `step`, or `None` for an initial state.
    pub(crate) fn get_tlc_label(&self, step: &TraceStep) -> Option<ActionLabel> {
        let action = step.action?;
        let Some(trace) = self.trace.as_unchecked() else {
            return Some(self.model.compiled_model.actions[action].tlc_label.clone());
        };
        let text = match trace.states.get(action) {
            Some(state) => state.parse_action(),
            None => trace.metadata.diverge.loop_action.clone(),
        };
        Some(ActionLabel::parse(text.as_deref().unwrap_or(UNKNOWN_ACTION_LABEL)))
    }

    /// Returns the label of the subaction that produces the step from `source` to `target`, which
    /// can be more specific than TLC's label. Returns `None` for a `TraceSource::Unchecked` trace.
    pub(crate) fn get_action_label(
        &mut self,
        source: &TraceStep,
        target: &TraceStep,
    ) -> Option<ActionLabel> {
        if self.trace.as_unchecked().is_some() {
            return None;
        }
        self.model.get_step_label(&source.state, target)
    }

    pub(crate) fn get_step_kind(&mut self, source: &State, target: &State) -> Result<StepKind> {
        Ok(self.evaluate_view(ViewOperator::StepKind, (source, Some(target)))?.unwrap_or_default())
    }

    /// Returns the `key` that [`Self::describe_step`] would return for the tap from `source` to
    /// `target`, without computing the other fields.
    pub(crate) fn get_step_key(&mut self, source: &State, target: &TraceStep) -> Result<String> {
        if !self.renderer.defines_operator(ViewOperator::Step) {
            return Ok(self.get_tlc_label(target).unwrap_or_default().to_string());
        }
        let transition = (&source[..], Some(&target.state[..]));
        let key = self.renderer.view.evaluate_step_key(&mut self.model.context, transition)?;
        Ok(key.unwrap_or_default().0)
    }

    /// Returns the view's `Wording` in the initial state, or else the default labels.
    pub(crate) fn get_view_labels(&mut self) -> Result<ViewLabels> {
        if let Some(state) = self.trace.displayed_steps.first().map(|step| step.state.clone())
            && let Some(view_labels) = self.evaluate_view(ViewOperator::Wording, (&state, None))?
        {
            return Ok(view_labels);
        }
        let (ribbon_title, phrases) =
            match self.renderer.defines_operator(ViewOperator::Disagreements) {
                true => ("The phones", DISAGREEMENT_PHRASES),
                false if self.trace.as_unchecked().is_some() => ("", INVARIANT_PHRASES),
                false => ("Invariants", INVARIANT_PHRASES),
            };
        let [consistent, recoverable, unrecoverable] =
            phrases.map(|[short_label, headline]| Phrase {
                short_label: Text(short_label.into()),
                headline: Text(headline.into()),
                ..Phrase::default()
            });
        let (ribbon_title, in_flight_title) = (Text(ribbon_title.into()), Text::default());
        Ok(ViewLabels { ribbon_title, in_flight_title, consistent, recoverable, unrecoverable })
    }
}

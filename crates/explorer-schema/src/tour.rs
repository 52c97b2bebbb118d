//! The schema of a model's guided tour. The explorer replays the tour's scripts, and evaluates the
//! assertions, answers and goals, which are TLA+ expressions.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::catalogue::StepSelector;
use crate::frame::{ConsistencyStatus, Frame};
use crate::screen::StepDescription;
use crate::trace::ExpressionValue;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tour {
    version: u32,
    /// The definition of each glossary term. A paragraph marks a term with square brackets.
    pub terms: IndexMap<String, String>,
    #[serde(rename = "runs")]
    pub scripts: IndexMap<String, TourScript>,
    #[serde(rename = "stops")]
    pub steps: Vec<TourStep>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TourScript {
    pub title: String,
    pub config: String,
    /// The selector of each step. `None` selects the counterexample of `config`, which may be a
    /// lasso.
    #[serde(rename = "moves")]
    pub selectors: Option<Vec<StepSelector>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TourStep {
    pub title: String,
    #[serde(rename = "says")]
    pub paragraphs: Vec<String>,
    /// A key of [`Tour::scripts`].
    #[serde(rename = "run")]
    pub script: String,
    /// The 1-based number of the state to show.
    pub step: usize,
    /// An expression that must be true in state number `step`. The assertion detects a change to
    /// the spec that invalidates `paragraphs`.
    #[serde(rename = "shows")]
    pub assertion: Option<String>,
    pub question: Option<TourQuestion>,
    pub challenge: Option<Challenge>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TourQuestion {
    #[serde(rename = "asks")]
    pub prompt: String,
    /// Maps each answer to an expression that is true at `reveal_step` if the answer is correct.
    pub answers: IndexMap<String, String>,
    #[serde(rename = "reveals")]
    pub reveal_step: usize,
    #[serde(rename = "because")]
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// The TLA+ expression that must be true in a state for the challenge to be completed.
    pub goal: String,
    /// The consistency status that the goal state must also have.
    #[serde(rename = "standing")]
    pub consistency: Option<ConsistencyStatus>,
    /// Key prefixes of the faults that the user must not inject.
    #[serde(default, rename = "without")]
    pub forbidden_faults: Vec<String>,
    pub hint: String,
    /// The key in [`Tour::scripts`] of a script that completes the challenge.
    pub solution: String,
    #[serde(rename = "praise")]
    pub success_message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChallengeStatus {
    Pending,
    /// The step into the state at this index is a forbidden fault.
    ForbiddenFault(usize),
    Completed,
}

impl Tour {
    /// Parses the JSON `text` as a tour, and validates `version` and the references to `scripts`.
    pub fn parse(text: &str) -> Result<Tour, String> {
        let tour: Tour = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("The tour is not valid: {error}."))?;
        if tour.version > FORMAT_VERSION {
            return Err(format!(
                "The tour needs a newer Diverge: its `version` is {}, and the latest supported \
                 version is {FORMAT_VERSION}.",
                tour.version
            ));
        }
        if tour.steps.is_empty() {
            return Err("The tour has no stops. Add an entry to `stops`.".into());
        }
        let solutions =
            tour.steps.iter().filter_map(|step| Some(&step.challenge.as_ref()?.solution));
        let mut script_names = tour.steps.iter().map(|step| &step.script).chain(solutions);
        match script_names.find(|name| !tour.scripts.contains_key(*name)) {
            Some(name) => Err(format!("The tour has no run called {name}. Add it to `runs`.")),
            None => Ok(tour),
        }
    }

    /// Returns each glossary term that occurs in square brackets in `text`, with its definition.
    /// The comparison is case-insensitive.
    pub fn find_marked_terms(&self, text: &str) -> impl Iterator<Item = (&String, &String)> {
        let text = text.to_ascii_lowercase();
        self.terms
            .iter()
            .filter(move |(term, _)| text.contains(&format!("[{}]", term.to_ascii_lowercase())))
    }
}

impl Challenge {
    /// Returns the challenge's status for the trace `frames`. `goal_values` holds the value of
    /// [`Self::goal`] in each of `frames`.
    pub fn evaluate_status(
        &self,
        frames: &[Frame],
        goal_values: &[ExpressionValue],
    ) -> ChallengeStatus {
        for (index, (frame, goal_value)) in frames.iter().zip(goal_values).enumerate() {
            if frame.step.as_ref().is_some_and(|step| self.is_forbidden(step)) {
                return ChallengeStatus::ForbiddenFault(index);
            }
            if is_true(goal_value)
                && self
                    .consistency
                    .is_none_or(|required_status| required_status == frame.consistency)
            {
                return ChallengeStatus::Completed;
            }
        }
        ChallengeStatus::Pending
    }

    fn is_forbidden(&self, step: &StepDescription) -> bool {
        step.kind.is_fault()
            && self.forbidden_faults.iter().any(|prefix| step.key.starts_with(prefix))
    }
}

pub fn is_true(value: &ExpressionValue) -> bool {
    matches!(value, Some(Ok(text)) if text == "TRUE")
}

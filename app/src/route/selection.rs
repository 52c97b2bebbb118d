//! The part of a route that determines which scenario is loaded and checked.

use std::sync::Arc;

use explorer_schema::share_link::SharePayload;
use trace_format::itf::Trace;

use super::overrides::Overrides;

/// The value of `ScenarioSelection::model` for a user-provided spec or trace.
pub const USER_MODEL_ID: &str = "own";

/// The inputs of a scenario. An empty `model` or `config` selects the first model or config.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScenarioSelection {
    pub model: String,
    pub config: String,
    /// The id of the design whose constants override the config's constants.
    pub design: Option<String>,
    /// The config entries that a cell of the results matrix replaces.
    pub overrides: Overrides,
    /// The name of a tour script, whose trace is displayed instead of the counterexample.
    pub tour_script: Option<String>,
    /// The set for which an automatic view renders one phone per element.
    pub phone_set: Option<String>,
    pub is_safety_only: bool,
    /// Fairness conditions to assume in addition to the spec's, such as `SF(Send(a))`.
    pub added_fairness: Vec<String>,
    /// The URLs of files to fetch.
    pub urls: Vec<String>,
    pub payload: EncodedPayload,
}

/// The user's files and trace. `encoded_text` is cached, because every step rewrites the URL.
#[derive(Clone, Debug, Default)]
pub struct EncodedPayload {
    pub content: Arc<SharePayload>,
    /// The URL encoding of `content`, or an empty string if `content` is empty or exceeds the size
    /// limit.
    pub(super) encoded_text: Arc<str>,
}

impl ScenarioSelection {
    pub fn new(model: &str, config: &str) -> ScenarioSelection {
        ScenarioSelection {
            model: model.to_owned(),
            config: config.to_owned(),
            ..ScenarioSelection::default()
        }
    }

    /// Stores `trace` in `payload`, and clears `tour_script`.
    pub fn embed_trace(&mut self, trace: Trace) {
        self.tour_script = None;
        self.payload = self.payload.with_change(|payload| payload.trace = Some(trace));
    }

    /// Returns a selection of `config` and `design` with the same files. Removes the embedded
    /// trace, unless the selection is a user-provided trace without source files.
    pub fn with_config(&self, config: &str, design: Option<&str>) -> ScenarioSelection {
        let has_sources = self.model != USER_MODEL_ID || !self.payload.content.files.is_empty();
        let payload = match self.payload.content.trace.is_some() && has_sources {
            true => self.payload.with_change(|payload| payload.trace = None),
            false => self.payload.clone(),
        };
        let (overrides, added_fairness) = match config == self.config {
            true => (self.overrides.clone(), self.added_fairness.clone()),
            false => Default::default(),
        };
        ScenarioSelection {
            overrides,
            added_fairness,
            config: config.to_owned(),
            design: design.map(str::to_owned),
            tour_script: None,
            payload,
            ..self.clone()
        }
    }
}

impl EncodedPayload {
    pub fn new(content: SharePayload) -> EncodedPayload {
        let encoded_text = match content == SharePayload::default() {
            true => String::new(),
            false => content.encode_payload().unwrap_or_default(),
        };
        EncodedPayload { content: Arc::new(content), encoded_text: encoded_text.into() }
    }

    pub fn is_too_large(&self) -> bool {
        self.encoded_text.is_empty() && *self.content != SharePayload::default()
    }

    pub fn with_change(&self, update_payload: impl FnOnce(&mut SharePayload)) -> EncodedPayload {
        let mut content = (*self.content).clone();
        update_payload(&mut content);
        EncodedPayload::new(content)
    }
}

impl PartialEq for EncodedPayload {
    fn eq(&self, other: &EncodedPayload) -> bool {
        Arc::ptr_eq(&self.content, &other.content) || self.content == other.content
    }
}

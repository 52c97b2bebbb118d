//! The page state that the URL holds:
//! `#/model/Config?design=id&after=6&then=Step&step=7&panel=state`.
//!
//! The names, values and order of the parameters are a released format. See `url/mod.rs`.

pub mod overrides;
mod selection;
mod url;

use std::collections::{BTreeMap, BTreeSet};

use explorer_schema::trace::{TraceBranch, TracePosition};

pub use self::selection::{EncodedPayload, ScenarioSelection, USER_MODEL_ID};
pub use self::url::MAX_URL_LENGTH;

/// The value of [`Route::step`] for `step=last`.
pub const LAST_STEP: usize = usize::MAX;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub selection: ScenarioSelection,
    pub branch: Option<TraceBranch>,
    /// The 1-based number of the current state. `None` selects the first state of an example trace,
    /// and the last state of any other trace.
    pub step: Option<usize>,
    /// Note texts by step number.
    pub notes: BTreeMap<usize, String>,
    pub mode: PageMode,
    pub matrix_bounds: MatrixBounds,
    pub panel: PanelTab,
    pub zoom: Zoom,
    /// Expressions that have a row in the timeline.
    pub pinned_expressions: Vec<String>,
    /// The 1-based number of the current tour step.
    pub tour_step: Option<usize>,
    /// The 1-based number of the selected answer to the question of `tour_step`.
    pub tour_answer: Option<usize>,
    /// The error message for the first invalid parameter. If set, no scenario is loaded.
    pub parse_error: Option<String>,
}

/// The ids of the designs whose columns in the results matrix do not use their default bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatrixBounds {
    /// The ids of the designs whose columns use the bounds of `bounds_scenario`.
    pub design_bounds_ids: BTreeSet<String>,
    /// The ids of the designs whose columns ignore `reduced_bounds`.
    pub unreduced_design_ids: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PageMode {
    #[default]
    Trace,
    Presentation,
    /// Replays the trace's tap sequence under the design with the given id.
    DesignComparison(String),
    ResultsMatrix,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PanelTab {
    #[default]
    Graph,
    Explanation,
    Steps,
    State,
    Spec,
    Config,
    About,
}

/// The level of detail of the state graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zoom {
    #[default]
    Quotient,
    Neighborhood,
    Full,
}

impl PanelTab {
    pub const ALL: [PanelTab; 7] = [
        PanelTab::Graph,
        PanelTab::Explanation,
        PanelTab::Steps,
        PanelTab::State,
        PanelTab::Spec,
        PanelTab::Config,
        PanelTab::About,
    ];
}

impl Zoom {
    pub const ALL: [Zoom; 3] = [Zoom::Quotient, Zoom::Neighborhood, Zoom::Full];
}

impl Route {
    pub fn from_selection(selection: ScenarioSelection) -> Route {
        Route { selection, ..Route::default() }
    }

    /// Returns `self` with the payload of `previous_route`, if that payload exceeds the URL size
    /// limit and `self` selects `USER_MODEL_ID` without files or URLs.
    pub fn with_payload_from(mut self, previous_route: &Route) -> Route {
        let ScenarioSelection { model, urls, payload, .. } = &self.selection;
        if model == USER_MODEL_ID
            && urls.is_empty()
            && payload.encoded_text.is_empty()
            && previous_route.selection.payload.is_too_large()
        {
            self.selection.payload = previous_route.selection.payload.clone();
        }
        self
    }

    pub fn with_position(self, position: TracePosition) -> Route {
        Route { branch: position.branch, step: Some(position.step), ..self }
    }

    /// Returns whether `notes` or `branch` is set. Both fields refer to one specific trace.
    pub fn has_annotations(&self) -> bool {
        !self.notes.is_empty() || self.branch.is_some()
    }

    /// Returns whether `self` has the selection and branch of `original_route`, plus an embedded
    /// trace.
    pub fn is_share_link_of(&self, original_route: &Route) -> bool {
        let traces = [self, original_route].map(|route| &route.selection.payload.content.trace);
        let [Some(trace), None] = traces else { return false };
        let mut selection = original_route.selection.clone();
        selection.embed_trace(trace.clone());
        selection == self.selection && original_route.branch == self.branch
    }

    /// Formats a URL with only `selection` and `branch`, which identifies the trace that `notes`
    /// refer to.
    pub fn format_trace_url(&self) -> String {
        Route { branch: self.branch.clone(), ..Route::from_selection(self.selection.clone()) }
            .to_string()
    }

    /// Returns the length of the common prefix of the traces of `self` and `other`, which must have
    /// the same selection. Returns `usize::MAX` if neither route has a `branch`.
    pub fn count_shared_states(&self, other: &Route) -> usize {
        match (&self.branch, &other.branch) {
            (None, None) => usize::MAX,
            (Some(left), Some(right)) if left.prefix_length == right.prefix_length => {
                let step_pairs = left.steps.iter().zip(&right.steps);
                left.prefix_length + step_pairs.take_while(|(left, right)| left == right).count()
            }
            (left, right) => {
                left.iter().chain(right).map(|branch| branch.prefix_length).min().unwrap_or(0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use trace_format::itf::Trace;

    use super::*;

    #[test]
    fn shared_state_count_is_the_common_prefix_of_both_branches() {
        let count_shared_states =
            |left: &str, right: &str| Route::parse(left).count_shared_states(&Route::parse(right));
        assert_eq!(count_shared_states("?after=3&then=A&then=B", "?after=3&then=A&then=C"), 4);
        assert_eq!(count_shared_states("?after=3&then=A", "?after=5&then=A"), 3);
        assert_eq!(count_shared_states("", "?after=5&then=A"), 5);
    }

    #[test]
    fn share_link_matches_only_the_same_selection_and_branch() {
        let original_route = Route::parse("#/m/C?design=d&after=2&then=A");
        let mut link = original_route.clone();
        link.selection.embed_trace(Trace::default());
        assert!(link.is_share_link_of(&original_route));
        assert!(!link.is_share_link_of(&link) && !original_route.is_share_link_of(&original_route));
        for other_url in ["#/m/C?after=2&then=A", "#/m/C?design=d&after=2&then=B"] {
            assert!(!link.is_share_link_of(&Route::parse(other_url)), "{other_url}");
        }
    }
}

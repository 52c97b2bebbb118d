//! The records that a view evaluates to, as plain data.
//!
//! The serialized field names are the field names of the TLA+ records, and must remain backward
//! compatible.

use serde::{Deserialize, Serialize};

use crate::text::{Key, Text};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares record structs. The fields after the `;` are optional in views and recorded traces.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$required_doc:meta])* $required:ident: $required_type:ty),*;
        $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty),* $(,)?
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct $name {
            $($(#[$required_doc])* pub $required: $required_type,)*
            $($(#[$optional_doc])* #[serde(default, skip_serializing_if = "is_default")]
              pub $optional: $optional_type,)*
        }
    )*};
}

records! {
    Phone {
        title: Text, avatar: Avatar, sections: Vec<Section>;
        status: Text,
        footer: Text,
        /// Whether the phone shows the screen that a participant assumes, not an actual screen.
        #[serde(rename = "imagined")] is_imagined: bool,
        /// Whether the last step changed `status`. Set by the explorer.
        #[serde(rename = "statusChanged")]
        has_status_changed: bool,
        /// Whether the last step changed `footer`. Set by the explorer.
        #[serde(rename = "footerChanged")]
        has_footer_changed: bool,
    }

    /// A card that is displayed between the phones, with `sections` laid out horizontally.
    Panel {
        title: Text, sections: Vec<Section>;
        /// Whether each row is displayed as stored data, in the format `title: [chips]`.
        #[serde(rename = "code")] is_code: bool,
    }

    Section {
        key: Key, title: Text, rows: Vec<Row>;
        /// The placeholder text if `rows` is empty.
        #[serde(rename = "empty")] placeholder: Text,
    }

    Row {
        key: Key, title: Text;
        detail: Text,
        avatar: Option<Avatar>,
        chips: Vec<Chip>,
        buttons: Vec<Button>,
        /// The effect of the last step on this row. Set by `mark_changes` in the explorer.
        change: Change,
        /// The highlight for an annotation that refers to this row. Set by `mark_annotations` in
        /// the explorer.
        #[serde(rename = "alarm")]
        highlight: RowHighlight,
    }

    Avatar {
        text: Text,
        /// The 1-based colour index of a participant, or 0 for no participant.
        tint: u8;
    }

    Chip {
        text: Text,
        #[serde(rename = "tone")]
        status: ChipStatus;
        /// The effect of the last step on this chip. Set by `mark_changes` in the explorer.
        change: Change,
    }

    Button {
        label: Text, tap: Key, #[serde(rename = "whyNot")] disabled_reason: Text;
        #[serde(rename = "primary")] is_primary: bool,
        /// The name of the first enabled step whose key equals `tap`. Set by the explorer.
        step: Option<String>,
    }

    /// The view's description of one step.
    StepDescription {
        lane: Key, lane_title: Text, label: Text, #[serde(rename = "says")] description: Text;
        /// The labels of the steps that remain in this lane's operation.
        #[serde(rename = "toCome")] remaining_steps: Vec<Text>,
        /// The line of implementation code that this step models.
        line: Text,
        /// The identifier of a tap or a fault, which `Button::tap` and `StepSelector` match.
        key: Key,
        tint: u8,
        /// Whether the step is a tap that requires no button, so that `is_stale` is never set.
        #[serde(rename = "anyTime")] is_always_offered: bool,
        /// The dependencies on earlier steps that cannot be derived from read and write sets.
        links: Vec<StepLink>,
        /// The value of the view's `StepKind` operator for this step. Set by the explorer.
        kind: StepKind,
        /// Whether the step is a tap with no button on the previous screen. Set by the explorer.
        #[serde(rename = "stale")] is_stale: bool,
    }

    /// A reference to the latest earlier step in `lane`. If `label` is not empty, the label of that
    /// step must equal `label`.
    StepLink {
        lane: Key, #[serde(rename = "says")] description: Text;
        label: Text,
    }

    /// An item of the view's `Disagreements` or `Notices`.
    Annotation {
        #[serde(rename = "says")] description: Text, marks: Vec<Mark>;
        title: Text,
        /// The values that a participant observed, for comparison with the actual values.
        #[serde(rename = "saw")] observed_chips: Vec<Chip>,
        /// The actual values at the time of that observation.
        #[serde(rename = "was")] previous_chips: Vec<Chip>,
        /// Whether the annotation is informational, and does not report an error.
        #[serde(rename = "harmless")] is_harmless: bool,
    }

    /// A reference to the row with key `row` in the section with key `section`. If the row is
    /// missing, `placeholder` is displayed instead.
    Mark {
        section: Key, row: Key, #[serde(rename = "absent")] placeholder: Text;
    }

    /// The view's `Wording` record: its text for each [`crate::frame::ConsistencyStatus`].
    ViewLabels {
        /// The title of the timeline row that shows the consistency status of each state.
        #[serde(rename = "ribbon")]
        ribbon_title: Text,
        /// The title of the card that lists the operations in progress.
        #[serde(rename = "inFlight")]
        in_flight_title: Text,
        #[serde(rename = "agree")] consistent: Phrase,
        #[serde(rename = "canHeal")] recoverable: Phrase,
        #[serde(rename = "pastHealing")] unrecoverable: Phrase;
    }

    Phrase {
        /// The label of the consistency status in the timeline.
        #[serde(rename = "short")]
        short_label: Text,
        headline: Text;
        /// The text that is displayed below the annotations.
        note: Text,
        /// Replaces `note` in a quiescent state.
        note_at_rest: Text,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ChipStatus {
    #[default]
    Plain,
    Pending,
    Good,
    Bad,
}

/// The effect of the last step on a row or a chip. A removed item remains visible for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    #[default]
    Same,
    Added,
    Changed,
    Removed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RowHighlight {
    #[default]
    None,
    Disagrees,
    /// The row is a placeholder for a missing row.
    Absent,
    /// An annotation in `Screen::notices` refers to the row.
    Noted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    #[default]
    System,
    Tap,
    Fault,
    FaultyTap,
}

impl StepDescription {
    /// Returns `label`, prefixed with `lane_title` if the two differ.
    pub fn format_name(&self) -> String {
        match self.lane_title == self.label {
            true => self.label.0.clone(),
            false => format!("{}: {}", self.lane_title, self.label),
        }
    }
}

impl StepKind {
    pub fn is_tap(self) -> bool {
        matches!(self, StepKind::Tap | StepKind::FaultyTap)
    }

    pub fn is_fault(self) -> bool {
        matches!(self, StepKind::Fault | StepKind::FaultyTap)
    }
}

/// The output of a view for one state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub phones: Vec<Phone>,
    pub panels: Vec<Panel>,
    pub disagreements: Vec<Annotation>,
    pub notices: Vec<Annotation>,
}

impl Screen {
    pub fn iter_sections(&self) -> impl Iterator<Item = &Section> {
        let phone_sections = self.phones.iter().flat_map(|phone| &phone.sections);
        phone_sections.chain(self.panels.iter().flat_map(|panel| &panel.sections))
    }

    pub fn iter_sections_mut(&mut self) -> impl Iterator<Item = &mut Section> {
        let phone_sections = self.phones.iter_mut().flat_map(|phone| &mut phone.sections);
        phone_sections.chain(self.panels.iter_mut().flat_map(|panel| &mut panel.sections))
    }
}

//! Defines the input of the stage's render functions.

use explorer_schema::trace::RenderedTrace;

use crate::scenario::LoadedScenario;

/// Identifies the frame to render: the frame at `index` in `trace`, which belongs to `scenario`.
#[derive(Clone, Copy)]
pub struct StageContext<'a> {
    pub scenario: &'a LoadedScenario,
    pub trace: &'a RenderedTrace,
    pub index: usize,
}

//! Encodes steps as masked writes to the words of a packed state. The cache stores the masked
//! writes, so a cache hit produces successors without decoding any value.

use std::num::NonZeroU32;

use bytemuck::{Pod, Zeroable};

use crate::runtime::LabelTable;
use crate::search::StateBuffer;

/// A masked write to one word of a state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct WordEdit {
    pub mask: u64,
    pub bits: u64,
    pub word: u32,
    /// 1 plus the step's label site in the first edit of a step, and 0 in the other edits.
    pub step_marker: u32,
}

impl WordEdit {
    /// Encodes `number` as one edit, because the cache stores only edits. Returns `None` if
    /// `number` is zero.
    pub fn from_number(number: u32) -> Option<WordEdit> {
        (number > 0).then_some(WordEdit { word: number, ..WordEdit::default() })
    }

    #[inline(always)]
    pub fn as_number(edits: &[WordEdit]) -> u32 {
        edits.first().map_or(0, |edit| edit.word)
    }
}

/// Applies each step in `edits` to a copy of `state`, and appends the copies to `output`.
#[inline(always)]
pub fn apply_edits(edits: &[WordEdit], state: &[u64], output: &mut StateBuffer) {
    for step in edits.chunk_by(|_, next_edit| next_edit.step_marker == 0) {
        let successor = output.push(state);
        for edit in step {
            let bits = &mut successor[edit.word as usize];
            *bits = *bits & !edit.mask | edit.bits;
        }
    }
}

/// Calls `report_site` for each step in `edits`, with the index of the step's label site and the
/// cumulative successor count. `end` is the cumulative count at the last step.
#[inline(never)]
pub fn report_label_sites(
    edits: &[WordEdit],
    action: usize,
    end: usize,
    report_site: &mut impl FnMut(usize, usize),
) {
    let sites = edits.iter().filter_map(|edit| edit.step_marker.checked_sub(1));
    let first_count = end + 1 - sites.clone().count();
    for (offset, site) in sites.enumerate() {
        report_site(
            LabelTable::get_site_index(action, NonZeroU32::new(site)),
            first_count + offset,
        );
    }
}

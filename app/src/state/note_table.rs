//! Stores the current text of every note that was loaded or edited in this tab.
//!
//! A note is identified by an index into `texts`. Traces that have a state in common refer to the
//! same index, so an edit or a deletion applies to all of those traces.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Note texts by 1-based step number.
pub type Notes = BTreeMap<usize, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NoteTable {
    /// The text of each note. A deleted note is an empty string.
    texts: Vec<String>,
    /// For each trace key, the indexes into `texts` by step number.
    #[serde(rename = "runs")]
    traces: BTreeMap<String, BTreeMap<usize, usize>>,
}

impl NoteTable {
    pub fn list_trace_keys(&self) -> impl Iterator<Item = &String> {
        self.traces.keys()
    }

    pub fn get_notes(&self, trace_key: &str) -> Notes {
        let steps = self.traces.get(trace_key).into_iter().flatten();
        let notes =
            steps.filter_map(|(step, index)| Some((*step, self.texts.get(*index)?.clone())));
        notes.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// Sets the note on `step` of `trace_key` to `text`. A blank `text` deletes the note.
    pub fn set_note(&mut self, trace_key: &str, step: usize, text: String) {
        let text = if text.trim().is_empty() { String::new() } else { text };
        match self.find_index(trace_key, step) {
            Some(index) => self.texts[index] = text,
            None => {
                self.traces.entry(trace_key.to_owned()).or_default().insert(step, self.texts.len());
                self.texts.push(text);
            }
        }
    }

    /// Adds `notes` to the steps of `trace_key` that have no entry, so outdated `notes` overwrite
    /// nothing.
    pub fn add_missing_notes(&mut self, trace_key: &str, notes: Notes) {
        for (step, text) in notes {
            if self.find_index(trace_key, step).is_none() {
                self.set_note(trace_key, step, text);
            }
        }
    }

    /// Adds the external `notes` to `trace_key`, appending each text to any existing note on the
    /// same step.
    pub fn import_notes(&mut self, trace_key: &str, notes: Notes) {
        for (step, text) in notes {
            let existing_text =
                self.find_index(trace_key, step).map_or("", |index| &self.texts[index]);
            self.set_note(trace_key, step, join_texts(existing_text, &text));
        }
    }

    /// Makes `target` refer to the notes of `source` on the steps that satisfy `is_shared`.
    pub fn share_notes(&mut self, source: &str, target: &str, is_shared: impl Fn(usize) -> bool) {
        let steps = self.traces.get(source).cloned().unwrap_or_default();
        for step in steps.into_keys().filter(|step| is_shared(*step)) {
            let Some(index) = self.find_index(source, step) else { continue };
            if let Some(target_index) = self.find_index(target, step) {
                if self.texts[index].is_empty() {
                    continue;
                }
                self.texts[index] = join_texts(&self.texts[index], &self.texts[target_index]);
                let indexes = self.traces.values_mut().flat_map(BTreeMap::values_mut);
                indexes.filter(|entry| **entry == target_index).for_each(|entry| *entry = index);
            }
            self.traces.entry(target.to_owned()).or_default().insert(step, index);
        }
    }

    /// Returns the index into `texts` for `step` of `trace_key`. Returns `None` for an out-of-range
    /// index, which corrupt storage can contain.
    fn find_index(&self, trace_key: &str, step: usize) -> Option<usize> {
        self.traces.get(trace_key)?.get(&step).copied().filter(|index| *index < self.texts.len())
    }
}

/// Concatenates `first_text` and `second_text`, or returns the longer text if it contains the
/// other.
fn join_texts(first_text: &str, second_text: &str) -> String {
    match (first_text.contains(second_text), second_text.contains(first_text)) {
        (true, _) => first_text.to_owned(),
        (_, true) => second_text.to_owned(),
        _ => format!("{first_text}\n\n{second_text}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_notes(entries: &[(usize, &str)]) -> Notes {
        entries.iter().map(|(step, text)| (*step, (*text).to_owned())).collect()
    }

    #[test]
    fn outdated_copy_does_not_restore_a_changed_or_deleted_note() {
        let mut table = NoteTable::default();
        let outdated_notes = create_notes(&[(1, "old"), (2, "deleted"), (3, "from another tab")]);
        table.set_note("trace", 1, "new".into());
        table.set_note("trace", 2, " ".into());
        table.add_missing_notes("trace", outdated_notes);
        assert_eq!(table.get_notes("trace"), create_notes(&[(1, "new"), (3, "from another tab")]));
    }

    #[test]
    fn change_applies_to_every_trace_that_shares_the_note_and_to_no_other() {
        let mut table = NoteTable::default();
        for trace_key in ["original", "unrelated"] {
            table.import_notes(trace_key, create_notes(&[(1, "a"), (2, "b"), (9, "c")]));
        }
        table.share_notes("original", "branch", |step| step <= 5);
        table.set_note("branch", 1, "changed".into());
        table.set_note("branch", 2, String::new());
        assert_eq!(table.get_notes("branch"), create_notes(&[(1, "changed")]));
        assert_eq!(table.get_notes("original"), create_notes(&[(1, "changed"), (9, "c")]));
        assert_eq!(table.get_notes("unrelated"), create_notes(&[(1, "a"), (2, "b"), (9, "c")]));
    }

    #[test]
    fn conflicting_import_keeps_both_texts_once() {
        let mut table = NoteTable::default();
        table.set_note("trace", 1, "mine".into());
        for _ in 0..2 {
            table.import_notes("trace", create_notes(&[(1, "theirs")]));
        }
        assert_eq!(table.get_notes("trace"), create_notes(&[(1, "mine\n\ntheirs")]));
    }

    #[test]
    fn index_out_of_range_is_ignored() {
        let json = r#"{"texts": [], "runs": {"trace": {"1": 7}}}"#;
        let mut table: NoteTable = serde_json::from_str(json).unwrap();
        table.share_notes("trace", "branch", |_| true);
        table.set_note("trace", 1, "text".into());
        assert_eq!(table.get_notes("trace"), create_notes(&[(1, "text")]));
    }

    #[test]
    fn json_keys_match_the_stored_format() {
        let mut table = NoteTable::default();
        table.set_note("trace", 1, "text".into());
        let expected = r#"{"texts":["text"],"runs":{"trace":{"1":0}}}"#;
        assert_eq!(serde_json::to_string(&table).unwrap(), expected);
    }
}

//! Tracks the open modal dialog, which is not stored in the URL.

use leptos::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    FileImport,
    Share,
    ShortcutHelp,
}

#[derive(Clone, Copy, Default)]
pub struct DialogState {
    pub current_dialog: RwSignal<Option<Dialog>>,
}

impl DialogState {
    /// Sets `current_dialog` to `dialog`. Does not notify subscribers if `dialog` is already open,
    /// which preserves the form input.
    pub fn open_dialog(self, dialog: Dialog) {
        self.current_dialog
            .maybe_update(|current_dialog| current_dialog.replace(dialog) != Some(dialog));
    }

    pub fn close_dialog(self) {
        self.current_dialog.set(None);
    }
}

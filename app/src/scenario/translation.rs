//! Detects PlusCal translations that no longer match their algorithms.

use std::rc::Rc;

use explorer_schema::protocol::FindStaleTranslation;
use explorer_schema::share_link::SharePayload;
use tla_syntax::error::ErrorKind;
use tla_syntax::pluscal::{PlusCalFingerprints, StaleTranslation, may_have_translation};
use tla_syntax::source::{Diagnostic, SourceFile};

use super::LoadedScenario;
use crate::platform::worker_client::WorkerClient;

/// Records the algorithm and translation fingerprints of `file` in `payload`, before `file` is
/// replaced. Keeps the first record for each translation, so undoing an edit clears the stale
/// status.
pub fn record_translation(payload: &mut SharePayload, file: &SourceFile) {
    let Some(PlusCalFingerprints { algorithm, translation }) =
        PlusCalFingerprints::compute(&file.text)
    else {
        return;
    };
    let records = payload.translations.entry(file.name.clone()).or_default();
    if records.iter().all(|(_, recorded_translation)| *recorded_translation != translation) {
        records.push((algorithm, translation));
    }
}

impl LoadedScenario {
    /// Sets `model_files.stale_translation` and `doubtful_translation`. The PlusCal parser is only
    /// in the full worker, so `get_full_worker` is called only for a file that has a translation.
    pub async fn check_translations(
        &mut self,
        get_full_worker: impl Fn() -> Result<Rc<WorkerClient>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut first_error = None;
        for file in self.model_files.list_files().filter(|file| may_have_translation(&file.text)) {
            let request = FindStaleTranslation { file: file.clone() };
            match get_full_worker()?.send_request(request).await? {
                Some(StaleTranslation { is_algorithm_changed: true, diagnostic }) => {
                    let Diagnostic { code, message, .. } = create_stale_error(file);
                    first_error = Some(Diagnostic { code, message, ..diagnostic });
                    break;
                }
                Some(_) => self.doubtful_translation = Some(file.name.clone()),
                None => {}
            }
        }
        self.model_files.stale_translation = first_error;
        Ok(())
    }

    /// Sets `model_files.stale_translation` if an edit in the page has changed a PlusCal algorithm
    /// but not the translation. Detects changes in modules and statements that no checksum covers.
    pub fn check_algorithm_edits(&mut self) {
        let is_edited = |file: &&SourceFile| {
            let mut records =
                self.selection.payload.content.translations.get(&file.name).into_iter().flatten();
            PlusCalFingerprints::compute(&file.text).is_some_and(|fingerprints| {
                records.any(|&(algorithm, translation)| {
                    fingerprints.is_stale_since(PlusCalFingerprints { algorithm, translation })
                })
            })
        };
        if self.model_files.stale_translation.is_none() {
            let error = self.model_files.list_files().find(is_edited).map(create_stale_error);
            self.model_files.stale_translation = error;
        }
    }
}

fn create_stale_error(file: &SourceFile) -> Diagnostic {
    let message = format!(
        "The PlusCal algorithm in {} has changed since its translation, so there is no verdict for \
        it. Run the translator (pcal.trans) on the file, and open it again.",
        file.name
    );
    Diagnostic::new(ErrorKind::Module, message)
}

//! Detects a PlusCal translation that does not correspond to its algorithm.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checksum::{ChecksumStatus, verify_checksum};
use super::fragments::find_untranslated_fragment;
use super::{find_algorithm, find_translation};
use crate::error::Error;
use crate::source::{Diagnostic, SourceFile, SourceMap};
use crate::span::Span;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StaleTranslation {
    /// Whether the algorithm has definitely changed. `false` if the `chksum(pcal)` comparison is
    /// inconclusive, or if only `chksum(tla)` mismatches, which a whitespace change also causes.
    pub is_algorithm_changed: bool,
    pub diagnostic: Diagnostic,
}

/// The token hashes of a module's algorithm and translation, independent of comments and
/// whitespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlusCalFingerprints {
    pub algorithm: u32,
    pub translation: u32,
}

impl PlusCalFingerprints {
    /// Computes the fingerprints of the module `text`. Returns `None` if the algorithm or the
    /// translation is missing.
    pub fn compute(text: &str) -> Option<Self> {
        let algorithm = find_algorithm(text)?.compute_fingerprint();
        Some(Self { algorithm, translation: find_translation(text)?.compute_fingerprint() })
    }

    /// Returns whether `algorithm` differs from `earlier.algorithm` while `translation` equals
    /// `earlier.translation`.
    pub fn is_stale_since(self, earlier: Self) -> bool {
        self.algorithm != earlier.algorithm && self.translation == earlier.translation
    }
}

/// Returns a diagnostic if the contents of `file` indicate a stale translation. `None` does not
/// prove that the translation is up to date: `chksum(pcal)` may be absent, and does not cover every
/// statement.
pub fn find_stale_translation(file: &SourceFile) -> Option<StaleTranslation> {
    let (algorithm, translation) = (find_algorithm(&file.text)?, find_translation(&file.text)?);
    let module_name = Path::new(&file.name).file_stem()?.display();
    let fragment = find_untranslated_fragment(&algorithm, &translation)
        .filter(|_| !translation.is_algorithm_validation_disabled());
    let status = verify_checksum(&file.text, &algorithm, &translation);
    let subject = format!("The PlusCal algorithm in module {module_name}");
    let description = match (&fragment, status) {
        (Some(range), _) => {
            let first_line = file.text[range.clone()].lines().next()?;
            format!("{subject} differs from its translation, which lacks `{first_line}`.")
        }
        (None, ChecksumStatus::Changed) => {
            format!("{subject} has changed since its last translation.")
        }
        (None, ChecksumStatus::FairnessDiffers) => format!(
            "{subject} was translated with other fairness: it has changed, or the translator had \
            the option -wf or -sf."
        ),
        _ if translation.has_checksum_mismatch() => format!(
            "The TLA+ translation in module {module_name} has changed since its last translation."
        ),
        (None, ChecksumStatus::Unknown) => format!(
            "{subject} may have changed since its last translation: its checksum cannot be verified."
        ),
        (None, ChecksumStatus::Consistent) => return None,
    };
    let is_algorithm_changed = fragment.is_some() || status == ChecksumStatus::Changed;
    let default_range =
        if is_algorithm_changed { algorithm.marker } else { translation.header_range };
    let range = fragment.unwrap_or(default_range);
    let mut source_map = SourceMap::default();
    let span = Span {
        file: source_map.add_file(file).ok()?,
        start: range.start as u32,
        end: range.end as u32,
    };
    let message = format!(
        "{description} Only the translation is checked. Run the translator (pcal.trans) to update it."
    );
    let diagnostic = source_map.create_diagnostic(&Error::module_error(span, message));
    Some(StaleTranslation { is_algorithm_changed, diagnostic })
}

//! Locates a module's PlusCal algorithm and TLA+ translation, and compares the two. This module
//! does not translate PlusCal.

mod checksum;
mod fragments;
mod stale_translation;
mod tokens;

use crate::checksum::CRC_32;
use std::ops::Range;

pub use self::stale_translation::{PlusCalFingerprints, StaleTranslation, find_stale_translation};
use self::tokens::{Token, find_block_end, tokenize};

/// The tokens that can follow an algorithm's name.
const BODY_KEYWORDS: [&str; 9] =
    ["{", "variable", "variables", "define", "macro", "procedure", "process", "fair", "begin"];

pub struct Algorithm<'a> {
    /// The byte range of `--algorithm` or `--fair`.
    pub marker: Range<usize>,
    name: &'a str,
    /// The tokens after the algorithm's name.
    body: Vec<Token<'a>>,
}

/// The lines between `BEGIN TRANSLATION` and `END TRANSLATION`.
pub struct Translation<'a> {
    /// The byte range of the `BEGIN TRANSLATION` line.
    pub header_range: Range<usize>,
    header: &'a str,
    text: &'a str,
}

/// Returns the first PlusCal algorithm in `text`. Ignores `--algorithm` and `--fair` in line
/// comments and in text that is not an algorithm header.
pub fn find_algorithm(text: &str) -> Option<Algorithm<'_>> {
    text.match_indices("--").find_map(|(start, _)| {
        let keyword =
            ["algorithm", "fair"].into_iter().find(|word| text[start + 2..].starts_with(word))?;
        let line_prefix = text[..start].rsplit('\n').next()?;
        if line_prefix.contains(r"\*") {
            return None;
        }
        let mut tokens = tokenize(text, start + 2);
        let name_index = tokens.iter().take(2).position(|token| token.text == "algorithm")? + 1;
        let (name, first_keyword) =
            (tokens.get(name_index)?.text, tokens.get(name_index + 1)?.text);
        let mut body = tokens.split_off(name_index + 1);
        // An algorithm that is being edited may be unterminated, in which case `body` is not
        // truncated.
        body.truncate(find_block_end(&body, 0, "algorithm").unwrap_or(body.len()));
        let marker = start..start + 2 + keyword.len();
        BODY_KEYWORDS.contains(&first_keyword).then_some(Algorithm { marker, name, body })
    })
}

/// Returns whether `text` contains `TRANSLATION`, as every module with a translation does. Callers
/// of this prefilter do not link the lexer.
pub fn may_have_translation(text: &str) -> bool {
    text.contains("TRANSLATION")
}

pub fn find_translation(text: &str) -> Option<Translation<'_>> {
    let find_marker_line = |from: usize, keyword: &str| {
        let (offset, _) = text[from..].match_indices(keyword).find(|(offset, _)| {
            let before = text[..from + offset].trim_end_matches([' ', '\t']);
            let after = text[from + offset + keyword.len()..].trim_start_matches(' ');
            before.ends_with('*') && after.starts_with("TRANSLATION")
        })?;
        let start = text[..from + offset].rfind('\n').map_or(0, |index| index + 1);
        Some(start..text[start..].find('\n').map_or(text.len(), |length| start + length))
    };
    let header_range = find_marker_line(0, "BEGIN")?;
    let footer_range = find_marker_line(header_range.end, "END")?;
    let (header, text) =
        (&text[header_range.clone()], text.get(header_range.end..footer_range.start)?);
    Some(Translation { header_range, header, text })
}

impl Algorithm<'_> {
    fn is_fair(&self) -> bool {
        self.marker.len() == "--fair".len()
    }

    /// Returns a hash of the algorithm's tokens, which is independent of comments and whitespace.
    pub fn compute_fingerprint(&self) -> u32 {
        // Seed the hash with `marker.len()`, which differs between `--fair` and `--algorithm`.
        hash_tokens(&self.body, self.marker.len() as u32)
    }
}

impl Translation<'_> {
    /// Returns a hash of the translation's tokens, which is independent of comments and whitespace.
    pub fn compute_fingerprint(&self) -> u32 {
        hash_tokens(&tokenize(self.text, 0), 0)
    }

    /// Returns whether `header` contains `chksum(pcal) \in STRING`, which disables validation of
    /// the algorithm.
    pub fn is_algorithm_validation_disabled(&self) -> bool {
        self.header.replace(' ', "").to_ascii_lowercase().contains(r"cal)\instring")
    }

    /// Returns the header's checksum whose name ends with `name_suffix`: `cal` or `tla`.
    fn find_checksum(&self, name_suffix: &str) -> Option<String> {
        let header = self.header.replace([' ', '\t', '+'], "").to_ascii_lowercase();
        let (_, value) = header.split_once(&format!("{name_suffix})=\""))?;
        Some(value.split_once('"')?.0.to_owned())
    }

    /// Returns whether `header` contains a `chksum(tla)` that differs from the CRC-32 of the
    /// translation's lines.
    pub fn has_checksum_mismatch(&self) -> bool {
        // Verify only ASCII text, because the translator encodes non-ASCII characters in an
        // unknown, platform-dependent charset.
        self.find_checksum("tla").filter(|_| self.text.is_ascii()).is_some_and(|checksum| {
            checksum != format_checksum(&self.text.lines().collect::<String>())
        })
    }
}

fn format_checksum(text: &str) -> String {
    format!("{:x}", CRC_32.checksum(text.as_bytes()))
}

fn hash_tokens(tokens: &[Token], seed: u32) -> u32 {
    let mut hasher = CRC_32.digest_with_initial(seed);
    for token in tokens {
        hasher.update(token.text.as_bytes());
        hasher.update(b" ");
    }
    hasher.finalize()
}

//! Recomputes `chksum(pcal)`: the CRC-32 of the translator's syntax tree, printed as a TLA+ record
//! after macro expansion, labeling, renaming and lowering.

mod expression;
mod labeling;
mod lowering;
mod macros;
mod parser;
mod printer;
mod renaming;
mod statement_parser;
mod tree;

use self::expression::locate_tokens;
use self::printer::Printer;
use self::tree::Program;
use super::{Algorithm, Translation, format_checksum};

/// The maximum statement nesting depth, which bounds the recursion depth of every pass.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChecksumStatus {
    /// The translation header has no checksum, or the checksum matches the algorithm.
    Consistent,
    Changed,
    /// The checksum matches only with a different default fairness, such as the options `-wf` and
    /// `-sf` set.
    FairnessDiffers,
    /// The algorithm has a syntax error, or a construct whose checksum cannot be reproduced.
    Unknown,
}

/// Compares the checksum of `algorithm`, which is in the module `text`, with the checksum in the
/// header of `translation`.
pub fn verify_checksum(
    text: &str,
    algorithm: &Algorithm,
    translation: &Translation,
) -> ChecksumStatus {
    let Some(checksum) = translation.find_checksum("cal") else {
        return ChecksumStatus::Consistent;
    };
    // Since TLC 1.8, the checksum of every `--fair algorithm` is the checksum of the string `fair`.
    if checksum == format_checksum("fair") {
        return if algorithm.is_fair() {
            ChecksumStatus::Consistent
        } else {
            ChecksumStatus::Changed
        };
    }
    let options = list_options(text);
    let Some(program) = build_program(text, algorithm, &options) else {
        return ChecksumStatus::Unknown;
    };
    let has_checksum = |default_fairness| {
        [true, false].into_iter().any(|has_columns| {
            let printer = Printer { default_fairness, has_columns };
            checksum == format_checksum(&printer.format_program(&program))
        })
    };
    // The checksum of TLC 1.7 omits `--fair`, so a fair algorithm's translation is also required to
    // contain `WF_vars(Next)`.
    if algorithm.is_fair() && !translation.text.contains("WF_vars(Next)") {
        ChecksumStatus::Changed
    } else if has_checksum(get_default_fairness(&options)) {
        ChecksumStatus::Consistent
    } else if ["unfair", "wf", "sf"].into_iter().any(has_checksum) {
        ChecksumStatus::FairnessDiffers
    } else if options.contains(&"version") || !has_portable_tokens(text, algorithm) {
        ChecksumStatus::Unknown
    } else {
        ChecksumStatus::Changed
    }
}

fn build_program(text: &str, algorithm: &Algorithm, options: &[&str]) -> Option<Program> {
    let mut program = parser::parse_program(algorithm.name, &locate_tokens(text, &algorithm.body))?;
    let label_root = options.iter().skip_while(|option| **option != "labelRoot").nth(1);
    labeling::add_missing_labels(&mut program, label_root.unwrap_or(&"Lbl_"));
    renaming::rename_duplicates(&mut program)?;
    lowering::lower_program(&mut program)?;
    Some(program)
}

/// Returns the options of the first `PlusCal options (...)` directive in `text`, without leading
/// dashes.
fn list_options(text: &str) -> Vec<&str> {
    let arguments = text.match_indices("PlusCal").find_map(|(start, keyword)| {
        let suffix = text[start + keyword.len()..].trim_start().strip_prefix("options")?;
        Some(suffix.trim_start().strip_prefix('(')?.split_once(')')?.0)
    });
    let words = arguments.unwrap_or_default().split(',').flat_map(str::split_whitespace);
    words.map(|word| word.trim_start_matches('-')).collect()
}

fn get_default_fairness<'a>(options: &[&'a str]) -> &'a str {
    match options.iter().find(|option| matches!(**option, "wf" | "sf" | "wfNext" | "nof")) {
        Some(&option @ ("wf" | "sf")) => option,
        None if options.contains(&"termination") => "wf",
        _ => "unfair",
    }
}

/// Returns `false` if `algorithm` contains a token that the translator may tokenize differently or
/// encode in a platform-dependent charset.
fn has_portable_tokens(text: &str, algorithm: &Algorithm) -> bool {
    let is_portable = |spelling: &str, suffix: &str| match spelling.as_bytes() {
        [b'"', ..] => true,
        // Reject decimal numbers, proof step labels and the prefixes `WF_` and `SF_`.
        [b'0'..=b'9', ..] => !spelling.contains('.'),
        [b'<', _, _, ..] => spelling == "<=>",
        [b'W' | b'S', b'F', b'_', ..] | b"::" => false,
        b"*" => !suffix.starts_with('*'),
        b"\\" => !suffix.starts_with("mod"),
        _ => spelling.is_ascii(),
    };
    let mut ranges = algorithm.body.iter().map(|token| &token.range);
    ranges.all(|range| is_portable(&text[range.clone()], &text[range.end..]))
}

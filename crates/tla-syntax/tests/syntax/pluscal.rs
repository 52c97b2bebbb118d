//! Stale and missing PlusCal translations. The modules in `data/pluscal` are output of `pcal.trans`.

use tla_syntax::pluscal::{PlusCalFingerprints, find_stale_translation};
use tla_syntax::source::SourceFile;

const MODULE_NAMES: [&str; 4] = ["Braces", "Jumps", "Keywords", "Unlabeled"];

fn read_module(module_name: &str) -> SourceFile {
    let path = format!("{}/tests/data/pluscal/{module_name}.tla", env!("CARGO_MANIFEST_DIR"));
    SourceFile { name: format!("{module_name}.tla"), text: std::fs::read_to_string(path).unwrap() }
}

fn replace_once(module: &mut SourceFile, old: &str, new: &str) {
    assert!(module.text.contains(old), "{} does not contain {old}", module.name);
    module.text = module.text.replacen(old, new, 1);
}

fn read_edited_module(module_name: &str, old: &str, new: &str) -> SourceFile {
    let mut module = read_module(module_name);
    replace_once(&mut module, old, new);
    module
}

fn is_stale_since_original(module_name: &str, edited: &SourceFile) -> bool {
    let original = PlusCalFingerprints::compute(&read_module(module_name).text).unwrap();
    PlusCalFingerprints::compute(&edited.text).unwrap().is_stale_since(original)
}

#[test]
fn current_translation_is_not_stale() {
    for module_name in MODULE_NAMES {
        let mut module = read_module(module_name);
        assert_eq!(find_stale_translation(&module), None);
        module.text = module.text.replace('\n', "\r\n");
        assert_eq!(find_stale_translation(&module), None);
        assert!(!is_stale_since_original(module_name, &module));
    }
}

#[test]
fn a_changed_expression_is_found_without_the_earlier_version() {
    for (module_name, old, new) in [
        ("Braces", "count < 3", "count < 4"),
        ("Braces", "await ~lock", "await ~done[1]"),
        ("Braces", "lock := TRUE", "lock := FALSE \\/ TRUE"),
        ("Braces", "count = 0", "count = 1"),
        ("Braces", "\\in 1..2", "\\in 1..3"),
        ("Keywords", "total + step", "total - step"),
        ("Keywords", "total := 0", "total := 1"),
    ] {
        let module = read_edited_module(module_name, old, new);
        let stale = find_stale_translation(&module).unwrap_or_else(|| panic!("{new} is not found"));
        assert!(
            stale.is_algorithm_changed && stale.diagnostic.render_excerpt().contains(new),
            "{stale:?}"
        );
        assert!(is_stale_since_original(module_name, &module));
    }
}

fn assert_checksum_mismatch(module: &SourceFile, edit: &str) {
    let stale = find_stale_translation(module).unwrap_or_else(|| panic!("`{edit}` is not found"));
    let message = &stale.diagnostic.message;
    assert!(stale.is_algorithm_changed && message.contains("has changed"), "`{edit}`: {message}");
}

/// Asserts a warning that contains `expected_text`, and does not claim that the algorithm changed.
fn assert_inconclusive(module: &SourceFile, expected_text: &str) {
    let stale = find_stale_translation(module).unwrap();
    let message = &stale.diagnostic.message;
    assert!(!stale.is_algorithm_changed && message.contains(expected_text), "{message}");
}

#[test]
fn checksum_detects_deleted_and_moved_statements() {
    for (module_name, old, new) in [
        ("Braces", "await ~lock;", ""),
        ("Braces", "await ~lock; lock := TRUE;", "lock := TRUE; await ~lock;"),
        ("Braces", "release: lock := FALSE;\n    call Finish(self)", "release:"),
        ("Braces", "release: ", ""),
        ("Braces", "acquire:+", "acquire:"),
        ("Braces", "--algorithm", "--fair algorithm"),
        ("Jumps", "Guard(amount > 0);", ""),
        ("Jumps", "total := 0;\n    print total;", "print total;\n    total := 0;"),
        ("Jumps", "                     \\/ IsIdle", "  \\/ IsIdle"),
        ("Keywords", "--fair algorithm", "--algorithm"),
        ("Unlabeled", "low := 1;\n    low := 2;", "low := 2;\n    low := 1;"),
    ] {
        assert_checksum_mismatch(&read_edited_module(module_name, old, new), old);
    }
}

#[test]
fn checksum_of_tlc_1_7_is_accepted() {
    // These checksums omit the columns of junctions, and cover the tree of a fair algorithm.
    for (module_name, checksum, old_format_checksum, statement) in [
        ("Braces", "6dc1e070", "e9c8392e", "await ~lock;"),
        ("Keywords", "7c28162a", "5333ef12", "elsif total = 7 then goto Done"),
    ] {
        let mut module = read_edited_module(module_name, checksum, old_format_checksum);
        assert_eq!(find_stale_translation(&module), None);
        replace_once(&mut module, statement, "");
        assert_checksum_mismatch(&module, statement);
    }
}

#[test]
fn disabled_checksum_is_not_verified() {
    let mut module = read_edited_module("Braces", "= \"6dc1e070\"", "\\in STRING");
    replace_once(&mut module, "await ~lock;", "");
    assert_eq!(find_stale_translation(&module), None);
}

#[test]
fn command_line_fairness_option_is_inconclusive() {
    let module = read_edited_module("Jumps", "PlusCal options (termination)", "");
    assert_inconclusive(&module, "-wf or -sf");
}

#[test]
fn unparsed_algorithm_is_inconclusive() {
    let nested_blocks = format!("{} skip {};", "{".repeat(10_000), "}".repeat(10_000));
    let doubling_macros: String = (1..40)
        .map(|index| format!("macro M{index}() {{ M{0}(); M{0}() }}\n", index - 1))
        .collect();
    for (old, new) in [
        ("await ~lock;", "await (~lock;".to_owned()),
        ("await ~lock;", nested_blocks),
        ("macro Unused()", format!("macro M0() {{ skip }} {doubling_macros} macro Unused()")),
    ] {
        assert_inconclusive(&read_edited_module("Braces", old, &new), "cannot be verified");
    }
}

#[test]
fn fingerprints_detect_a_deletion_and_ignore_comments_and_layout() {
    assert!(is_stale_since_original("Braces", &read_edited_module("Braces", "await ~lock;", "")));
    assert!(is_stale_since_original(
        "Braces",
        &read_edited_module("Braces", "--algorithm", "--fair algorithm")
    ));
    let reformatted = read_edited_module("Braces", "await ~lock;", "await (* a *) ~ lock \\* b\n;");
    assert!(!is_stale_since_original("Braces", &reformatted));
    assert_eq!(find_stale_translation(&reformatted), None);
}

#[test]
fn an_edited_translation_fails_its_checksum() {
    let module = read_edited_module("Braces", "Spec == ", "Spec == TRUE /\\ ");
    assert!(!find_stale_translation(&module).unwrap().is_algorithm_changed);
    assert!(!is_stale_since_original("Braces", &module));
}

#[test]
fn a_truncated_module_never_panics() {
    for module_name in ["Braces", "Keywords"] {
        let module = read_module(module_name);
        let translation_start = module.text.find("*)\n\\* BEGIN").unwrap();
        let is_stale = |end: &usize| {
            let text = format!("{}{}", &module.text[..*end], &module.text[translation_start..]);
            find_stale_translation(&SourceFile { text, ..module.clone() }).is_some()
        };
        assert!((0..translation_start).filter(is_stale).count() > 0);
    }
}

#[test]
fn an_algorithm_before_the_module_header_is_compared() {
    let mut module = read_edited_module("Keywords", "(* --fair", "--fair");
    replace_once(&mut module, "---- MODULE Keywords ----\nEXTENDS Integers\n", "");
    replace_once(&mut module, "end algorithm *)", "end algorithm\n---- MODULE Keywords ----");
    assert_eq!(find_stale_translation(&module), None);
    replace_once(&mut module, "total + step", "total - step");
    assert!(find_stale_translation(&module).is_some());
}

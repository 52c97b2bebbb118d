//! Tests module outlines, and the config edits that the page derives from an outline.

use explorer::outline::outline_module;
use tla_syntax::config_entries::ConfigEntries;

use crate::support::create_file;

#[test]
fn outline_lists_declarations_and_reports_a_missing_module() {
    let spec = create_file(
        "A.tla",
        "---- MODULE A ----\nEXTENDS B\nVARIABLE x\nInit == x = N\nOp(y) == y\n====",
    );
    let incomplete_outline = outline_module(&spec, &[]);
    assert_eq!(incomplete_outline.missing_module.as_deref(), Some("B"));
    let complete_outline =
        outline_module(&spec, &[create_file("B.tla", "---- MODULE B ----\nCONSTANT N\n====")]);
    assert_eq!(
        [
            complete_outline.constants,
            complete_outline.variables,
            complete_outline.definitions,
            complete_outline.dependencies
        ],
        [["N"], ["x"], ["Init"], ["B.tla"]]
    );
}

#[test]
fn config_edits_preserve_unrelated_text() {
    let config = create_file(
        "T.cfg",
        "CONSTANTS N = 1 \\* one\n  M <- Two\nINVARIANTS\n  A\n  B\nCHECK_DEADLOCK FALSE",
    );
    let edited_config = config.with_constants(&[("N".into(), "{a}".into())].into()).unwrap();
    let edited_config = edited_config.with_invariants(&["C".into()]).unwrap();
    assert_eq!(
        edited_config.text,
        "CONSTANTS N = {a} \\* one\n  M <- Two\nINVARIANTS\n    C\nCHECK_DEADLOCK FALSE"
    );
    let restored_config =
        edited_config.with_invariants(&[]).unwrap().with_invariants(&["A".into()]).unwrap();
    assert_eq!(ConfigEntries::parse(&restored_config).unwrap().invariants, ["A"]);
}

#[test]
fn standard_module_is_not_reported_as_missing() {
    let spec = create_file("A.tla", "---- MODULE A ----\nEXTENDS Naturals\nX == Y\n====");
    let outline = outline_module(&spec, &[]);
    assert_eq!((outline.error.is_some(), outline.missing_module), (true, None));
}

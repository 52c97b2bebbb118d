//! Errors that are reported before the search: in modules, and in constant formulas of a config.

use tla_syntax::error::ErrorKind;
use trace_format::Verdict;

use crate::support::{
    DATA_DIRECTORY, SpecFiles, check_in_all_modes, create_file, load_spec, read_file,
};

const COUNTER: &str = "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 3\n";

/// Loads each line of `static_errors.tsv`, which contains unused definitions and whether SANY
/// accepts the definitions.
#[test]
fn unused_definitions_are_accepted_and_rejected_as_by_sany() {
    let table = read_file(DATA_DIRECTORY, "static_errors.tsv").text;
    let mut mismatches = Vec::new();
    for (definitions, expected) in table.lines().map(|line| line.split_once('\t').unwrap()) {
        let mut files =
            SpecFiles::from_body(&format!("{COUNTER}{definitions}"), "INIT Init NEXT Next");
        files.modules = vec![
            create_file(
                "Inner.tla",
                "---- MODULE Inner ---- CONSTANT C VARIABLE v Step == v' = C ====",
            ),
            create_file(
                "Applied.tla",
                "---- MODULE Applied ---- CONSTANT Op(_) VARIABLE v Step == Op(v') = Op(v) ====",
            ),
            create_file(
                "Stateless.tla",
                "---- MODULE Stateless ---- CONSTANT C Twice == <<C, C>> ====",
            ),
        ];
        match (files.load().err(), expected) {
            (None, "valid") => {}
            (Some(error), "invalid")
                if error.code == ErrorKind::Module && error.location.is_some() => {}
            (actual, _) => {
                mismatches.push(format!("{definitions}: expected {expected}, found {actual:?}"))
            }
        }
    }
    assert!(table.lines().count() > 100);
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn error_messages_name_the_value_and_the_fix() {
    for (definitions, expected) in [
        ("A == x == 1", "Write `=` to compare"),
        ("A == /\\ x == 1\n     /\\ x' = 2", "Write `=` to compare"),
        ("A == x > 0 /\\ x == 1", "Write `=` to compare"),
        ("A == IF x == 1 THEN 1 ELSE 2", "Write `=` to compare"),
        ("A == (x[1] == 1)", "Write `=` to compare"),
        ("A == x != 1", "Write `#` or `/=`"),
        ("A == IF x[1] != 1 THEN 1 ELSE 2", "Write `#` or `/=`"),
        ("A == x' != 1", "Write `#` or `/=`"),
        ("A == x + 1 != 1", "Write `#` or `/=`"),
        ("A == (x = 1) && (x = 2)", r"Write `/\`"),
        ("A == true", "Write `TRUE`"),
        ("A == 1;", "Remove it"),
        ("Init == 1", "already defined at line 4, col 1"),
        ("Len == 1", "already defined in module Sequences"),
        ("A == 2147483648", "2147483648 does not fit"),
        ("A == (x')'", "`(x')` is an action"),
        ("A == [a |-> 1, a |-> 2]", "Duplicate record field `a`"),
        (r"A == \E n \in {1} : first:: TRUE", "Write `first(n)::`"),
    ] {
        let error =
            load_spec(&format!("{COUNTER}{definitions}"), "INIT Init NEXT Next").err().unwrap();
        assert!(error.message.contains(expected), "{definitions}: {error}");
    }
}

/// Checks each line of `constant_formulas.tsv`, which contains definitions, a config, and TLC's
/// exit code.
#[test]
fn constant_formulas_in_a_config_match_the_exit_code_of_tlc() {
    let table = read_file(DATA_DIRECTORY, "constant_formulas.tsv").text;
    assert!(!table.is_empty());
    for line in table.lines() {
        let [definitions, config, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("expected 3 columns in {line:?}");
        };
        let body = format!("CONSTANT N {COUNTER}Small == x < 2\n{definitions}");
        let result = load_spec(&body, &format!("CONSTANT N = 2 {config}"));
        let exit_code = match result.map(|model| check_in_all_modes(&model).verdict) {
            Ok(Verdict::Holds | Verdict::NoInitialState) => "0",
            Ok(Verdict::Deadlock) => "11",
            Ok(Verdict::Violated(_)) => "12",
            Ok(Verdict::PropertyViolated(_)) => "13",
            Err(error) if error.code == ErrorKind::Config => "151",
            other => panic!("{line}: {other:?}"),
        };
        assert_eq!(exit_code, expected, "{line}");
    }
}

#[test]
fn reported_columns_count_utf16_units_and_tab_stops() {
    let error = load_spec("(* 😀 *) A ==\t1\n(* é😀 *)\tB == 1 A == 2 B == 2", "").err().unwrap();
    assert!(error.message.contains("line 3, col 10 to line 3, col 10"), "{error}");
    let error = load_spec("(* é😀 *)\tB == 1 B == 2", "").err().unwrap();
    assert!(error.message.contains("line 3, col 17 to line 3, col 17"), "{error}");
}

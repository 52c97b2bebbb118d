//! Tests `Print` output and evaluation errors against the output and error kinds of TLC.

use checker_core::model::Model;
use checker_core::state_space::CacheMode;
use checker_core::{Check, CheckOptions, MemoryHost};
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;
use trace_format::Verdict;

use crate::support::{SpecFiles, check_in_all_modes, load_spec};

const COUNTER: &str =
    "VARIABLES x, y\nInit == x = 0 /\\ y = 7\nNext == x' = (x + 1) % 3 /\\ y' = y\n";
const CONFIG: &str = "INIT Init NEXT Next ";

fn collect_output(definitions: &str, config: &str, cache_mode: CacheMode) -> String {
    let model =
        load_spec(&format!("{COUNTER}{definitions}"), &format!("{CONFIG}{config}")).unwrap();
    let mut check = Check::new(&model, CheckOptions { cache_mode, ..CheckOptions::default() });
    while check.advance().is_none() {}
    [model.printed_lines(), &check.take_printed_lines()].concat().join(" ")
}

fn expect_error(body: &str, config: &str) -> Diagnostic {
    match load_spec(body, config).map(|model| check_in_all_modes(&model).verdict) {
        Ok(Verdict::Failed(error)) | Err(error) => error,
        Ok(verdict) => panic!("expected an error from {body}, found {verdict:?}"),
    }
}

#[test]
fn print_output_count_matches_tlc() {
    for (definitions, config, expected) in [
        ("P == PrintT(y)", "INVARIANT P", "7 7 7"),
        (r"P == x < 3 /\ PrintT(1)", "INVARIANT P", "1 1 1"),
        (r"P == LET a == PrintT(y) IN a /\ a", "INVARIANT P", "7 7 7"),
        ("P == PrintT(y)", "CONSTRAINT P", "7 7 7 7"),
        ("P == PrintT(y')", "ACTION_CONSTRAINT P", "7 7 7"),
        ("Max == Print(1, 3)\nASSUME Max > 0\nP == x < Max", "INVARIANT P", "1  3"),
        ("Unused == PrintT(1..2)", "", "1..2"),
        (r#"P == PrintT(TLCGet("distinct"))"#, "POSTCONDITION P", "3"),
    ] {
        for cache_mode in [CacheMode::On, CacheMode::Off, CacheMode::Verify] {
            assert_eq!(collect_output(definitions, config, cache_mode), expected, "{definitions}");
        }
    }
}

#[test]
fn output_before_a_failed_load_is_returned() {
    for body in [
        format!("{COUNTER}ASSUME PrintT(42)\nASSUME FALSE"),
        "VARIABLE x\nInit == x = 0 /\\ PrintT(42) /\\ 1 \\div x = 1\nNext == x' = x".to_owned(),
    ] {
        let (files, mut printed_lines) = (SpecFiles::from_body(&body, CONFIG), Vec::new());
        assert!(
            Model::load_with_output(
                &files.spec,
                &files.config,
                &MemoryHost::default(),
                &mut printed_lines
            )
            .is_err()
        );
        assert_eq!(printed_lines, ["42"], "{body}");
    }
}

#[test]
fn error_kind_depends_on_the_phase() {
    use ErrorKind::{Assert, Assumption, Evaluation, Invariant};
    for (definition, config, assert_kind, evaluation_kind) in [
        ("ASSUME Require(FALSE)", "", Assumption, Assumption),
        (r#"P == Require(TLCGet("distinct") = 0)"#, "POSTCONDITION P", Assumption, Assumption),
        (r"I == Init /\ Require(x > 0)", "INIT I NEXT Next", Evaluation, Evaluation),
        (r"N == Next /\ Require(x < 2)", "INIT Init NEXT N", Assert, Evaluation),
        ("P == Require(x > 0)", "INVARIANT P", Evaluation, Evaluation),
        ("P == Require(x < 2)", "INVARIANT P", Invariant, Invariant),
        ("P == Require(x > 0)", "CONSTRAINT P", Evaluation, Evaluation),
        ("P == Require(x < 2)", "CONSTRAINT P", Assert, Evaluation),
        ("P == Require(x' < 2)", "ACTION_CONSTRAINT P", Assert, Evaluation),
        ("P == Require(x > 0)", "PROPERTY P", Evaluation, Evaluation),
        ("P == [][Require(x' < 2)]_x", "PROPERTY P", Assert, Evaluation),
        ("P == <<x, Require(x < 2)>>", "VIEW P", Assert, Evaluation),
    ] {
        let config = if config.starts_with("INIT") {
            config.to_owned()
        } else {
            format!("{CONFIG}{config}")
        };
        for (require_body, kind) in
            [(r#"Assert(c, "")"#, assert_kind), (r"c \/ <<1>>[2] = 1", evaluation_kind)]
        {
            let body = format!("{COUNTER}Require(c) == {require_body}\n{definition}");
            assert_eq!(
                expect_error(&body, &config).code,
                kind,
                "{require_body} in {definition}, {config}"
            );
        }
    }
}

#[test]
fn evaluation_errors_name_the_value_the_location_and_the_fix() {
    for (action, value, hint) in [
        ("x' = 1", "y", r"/\ UNCHANGED y"),
        ("x = 0", "x, y", r"/\ UNCHANGED <<x, y>>"),
        ("x' = y'", "`y'`", "move `y' = ...`"),
        ("x' = 2147483647 + y", "2147483647 + 7", "CONSTRAINT"),
        (r"x' = y \div x", r"7 \div 0", "Guard"),
        ("x' = <<1>>[y]", "7 is not in the domain of <<1>>", r"\in DOMAIN"),
        (r"x' = CHOOSE n \in {x, y} : n > y", "{0, 7}", r"\E"),
        (r#"x' = (y = "none")"#, r#"7 with "none""#, "model value"),
        (r"x' = (<<>> \in Nat \cup {y})", "<<>>", "Expected an integer"),
        (r"x' = (x \in <<>>[y] \cup {x})", "7 is not in the domain", r"\in DOMAIN"),
    ] {
        let error = expect_error(&format!("{COUNTER}N == {action}"), "INIT Init NEXT N");
        assert!(error.message.contains(value) && error.message.contains(hint), "{error}");
        assert!(error.render_excerpt().contains("T.tla:6:"), "{error}");
    }
}

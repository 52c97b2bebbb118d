//! Tests the built-in modules: operator results, operator overrides in a config, and module files
//! that override a built-in module.

use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;

use crate::support::{DATA_DIRECTORY, SpecFiles, create_file, read_file};

/// Loads a spec that extends `extended_modules` and contains `body`. Loading evaluates the spec's
/// assumptions. `modules` lists the name and body of each additional module.
fn check_assumptions(
    extended_modules: &str,
    body: &str,
    config: &str,
    modules: &[(&str, &str)],
) -> Result<(), Diagnostic> {
    let create_module = |name: &str, body: &str| {
        create_file(&format!("{name}.tla"), &format!("---- MODULE {name} ----\n{body}\n===="))
    };
    let spec = create_module("T", &format!("EXTENDS {extended_modules}\n{body}"));
    let mut files = SpecFiles::new(spec, create_file("T.cfg", config));
    files.modules.extend(modules.iter().map(|(name, body)| create_module(name, body)));
    files.load().map(drop)
}

/// Evaluates each line of `library.tsv`, which contains an expression and either TLC's value for
/// the expression or `error`.
#[test]
fn each_operator_matches_tlc_on_edge_inputs() {
    let table = read_file(DATA_DIRECTORY, "library.tsv").text;
    let mut mismatches = Vec::new();
    for (expression, expected) in table.lines().map(|line| line.split_once('\t').unwrap()) {
        let assumption = match expected {
            "error" => format!("Cardinality({{{expression}}}) = 1"),
            _ => {
                format!("({expression}) = ({})", expected.replace("-2147483648", "-2147483647 - 1"))
            }
        };
        let body = format!("U == INSTANCE UndirectedGraphs ASSUME {assumption}");
        match check_assumptions("Integers, SequencesExt, BagsExt, Bitwise, TLC", &body, "", &[]) {
            Ok(()) if expected != "error" => {}
            Err(error) if expected == "error" && error.code == ErrorKind::Assumption => {}
            result => {
                let actual = result.map_err(|error| error.message);
                mismatches.push(format!("{expression}: expected {expected}, found {actual:?}"));
            }
        }
    }
    assert!(table.lines().count() > 1_000);
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn dyadic_rationals_are_reduced_after_each_operation() {
    let body = r#"Quarter == Half(Half(One))
ASSUME Add(Quarter, Quarter) = Half(One) /\ Add(Zero, One) = One /\ Add(Quarter, Zero) = Quarter
ASSUME IsDyadicRational(Quarter) /\ ~IsDyadicRational([num |-> 1, den |-> 3])
ASSUME <<PrettyPrint(Add(Quarter, Half(One))), PrettyPrint(Zero), PrettyPrint(One)>> = <<"3/4", "0", "1">>"#;
    assert_eq!(check_assumptions("DyadicRationals", body, "", &[]), Ok(()));
}

/// Each line of `library_replacements.tsv` has a replaced operator, the parameters and body of its
/// replacement, an expression, and TLC's value for the expression.
#[test]
fn a_replacement_affects_the_same_operators_as_in_tlc() {
    let table = read_file(DATA_DIRECTORY, "library_replacements.tsv").text;
    assert!(!table.is_empty());
    for line in table.lines() {
        let [operator, replacement, expression, expected] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("expected 4 columns in {line:?}");
        };
        let body = format!("Replacement{replacement}\nASSUME ({expression}) = ({expected})");
        let config = format!("CONSTANT {operator} <- Replacement");
        let result = check_assumptions("Integers, SequencesExt, BagsExt, TLC", &body, &config, &[]);
        assert_eq!(result, Ok(()), "{line}");
    }
}

#[test]
fn a_replacement_does_not_affect_a_local_instance_unless_it_names_the_module() {
    let module = [("Inner", "LOCAL INSTANCE Naturals IsNatural(n) == n \\in Nat")];
    for (config, assumption) in [
        ("CONSTANT Nat <- Small", r"IsNatural(5) /\ 5 \notin Nat"),
        ("CONSTANT Nat <- [Inner] Small", r"~IsNatural(5) /\ 5 \notin Nat"),
    ] {
        let body = format!("Small == {{0, 1}} ASSUME {assumption}");
        assert_eq!(
            check_assumptions("Naturals, Inner", &body, config, &module),
            Ok(()),
            "{config}"
        );
    }
}

#[test]
fn a_module_file_keeps_its_definitions_except_those_that_tlc_overrides() {
    for (module, definitions, assumption) in [
        (
            "Sequences",
            "Len(s) == 99 Second(s) == s[Len(s)]",
            "Len(<<4>>) = 1 /\\ Second(<<4, 5>>) = 5",
        ),
        ("Naturals", "Nat == {} a + b == {a, b} Two == 1 + 1", r"Two = 2 /\ 7 \in Nat"),
        ("TLC", "ToString(v) == 0 Extra == 3", "ToString(Extra) = \"3\""),
        ("Bags", "BagCardinality(b) == 0 Extra == 3", "BagCardinality(<<Extra, 1>>) = 4"),
        (
            "Functions",
            "IsInjective(f) == FALSE Range(f) == {}",
            r"IsInjective(<<1>>) /\ Range(<<1>>) = {}",
        ),
        (
            "SequencesExt",
            "SetToSeq(S) == <<>> Last(s) == 0",
            r"SetToSeq({2, 1}) = <<1, 2>> /\ Last(<<1>>) = 0",
        ),
        (
            "Bitwise",
            "RECURSIVE And(_, _, _, _) LOCAL And(a, b, c, d) == And(a, b, c, d) a & b == And(a, b, 0, 0)",
            "(6 & 3) = 2",
        ),
        (
            "Graphs",
            "AreConnectedIn(a, b, G) == FALSE",
            "AreConnectedIn(1, 3, [node |-> {1, 2, 3}, edge |-> {<<1, 2>>, <<2, 3>>}])",
        ),
        (
            "Graphs",
            "IsStronglyConnected(G) == TRUE",
            "~IsStronglyConnected([node |-> {1, 2}, edge |-> {<<1, 2>>}])",
        ),
        (
            "DyadicRationals",
            "EXTENDS Integers LOCAL Reduce(p) == p Simplify(n, d) == Reduce([num |-> n, den |-> d])",
            r"Simplify(-6, 8) = [num |-> -3, den |-> 4] /\ Simplify(0, 4) = [num |-> 0, den |-> 1]",
        ),
        ("FiniteSetsExt", "Inner == LET kSubset(k, S) == 7 IN kSubset(1, {})", "Inner = 7"),
        ("Other", "FoldSet(op(_, _), base, S) == 7", "FoldSet(LAMBDA a, b : a, 0, {}) = 7"),
    ] {
        let result = check_assumptions(
            module,
            &format!("ASSUME {assumption}"),
            "",
            &[(module, definitions)],
        );
        assert_eq!(result, Ok(()), "{module}: {assumption}");
    }
}

#[test]
fn evaluating_an_unsupported_override_is_an_error() {
    let module = [("Json", "JsonSerialize(path, value) == TRUE Extra == TRUE")];
    assert_eq!(check_assumptions("Json", "ASSUME Extra", "", &module), Ok(()));
    let error = check_assumptions("Json", "ASSUME JsonSerialize(1, 2)", "", &module).unwrap_err();
    assert!(
        error.code == ErrorKind::Unsupported && error.message.contains("JsonSerialize"),
        "{error}"
    );
}

#[test]
fn an_overrides_module_cannot_be_imported() {
    let error = check_assumptions("Bags_Overrides", "", "", &[]).unwrap_err();
    assert!(error.message.contains("Cannot read module Bags_Overrides"), "{error}");
}

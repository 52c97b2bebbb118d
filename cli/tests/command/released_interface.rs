//! Regression tests that fail if a released command, flag, flag value or `--json` key is renamed.

use serde_json::Value as Json;

use crate::support::{check_lamp, run_diverge};

fn list_keys(object: &Json) -> String {
    Vec::from_iter(object.as_object().unwrap().keys().map(String::as_str)).join(" ")
}

#[test]
fn each_command_has_its_released_flags() {
    for (command, expected_flags) in [
        (
            "check",
            "config deadlock continue difftrace safety-only json itf dumpTrace dump link \
             workers memory cache simulate depth seed",
        ),
        ("convert", "trace"),
        ("verify", "max-states traces write workers memory cache"),
    ] {
        let help = run_diverge(&format!("{command} --help")).stdout;
        let flags = help.lines().filter_map(|line| line.trim_start().strip_prefix("--"));
        let flags = Vec::from_iter(flags.filter_map(|line| line.split([' ', '[']).next()));
        for flag in expected_flags.split(' ') {
            assert!(flags.contains(&flag), "no --{flag} in\n{help}");
        }
    }
    for flag in ["-version", "--version", "-V", "-help", "--help", "-h", "help"] {
        run_diverge(flag).assert_output(0, &["diverge"]);
    }
}

#[test]
fn released_flag_values_are_accepted() {
    for flags in [
        "-cache on",
        "-cache off",
        "--cache verify",
        "-workers auto",
        "--workers 2",
        "-memory 1GiB",
        "-memory 500MB",
        "-simulate num=1 -depth 2 -seed -1",
        "--simulate=num=1",
    ] {
        check_lamp(flags, "").assert_output(0, &["states generated"]);
    }
}

#[test]
fn json_report_has_its_released_keys_in_order() {
    let report = check_lamp("--json -simulate num=50 -seed 1", "BelowTwo").parse_json();
    let expected_keys = "version verdict exit_code violated violations error unchecked complete \
        generated distinct queued depth simulation steps never_fired link trace";
    assert!(list_keys(&report).starts_with(expected_keys), "{report}");
    assert_eq!((&report["version"], &report["simulation"]["seed"]), (&1.into(), &"1".into()));
    assert_eq!(list_keys(&report["simulation"]), "runs seed");
    assert_eq!(list_keys(&report["trace"]), "#meta vars states");
    let metadata_keys = list_keys(&report["trace"]["#meta"]["diverge"]);
    assert!(metadata_keys.starts_with("version violates verdict checker"), "{metadata_keys}");
}

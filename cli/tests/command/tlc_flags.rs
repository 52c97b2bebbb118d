//! Tests that TLC's command-line flags are accepted, ignored or rejected.

use crate::support::{check_lamp, run_diverge};

#[test]
fn tlc_command_line_works_with_and_without_the_check_command() {
    for command in ["", "check "] {
        let check_spec = |config: &str, spec: &str| {
            run_diverge(&format!(
                "{command}-config {config}.cfg -metadir D -deadlock -workers auto public/models/{spec}.tla"
            ))
        };
        check_spec("Baseline_Mutual", "homies/Homies")
            .assert_output(12, &["Invariant MutualHomies is violated"]);
        check_spec("SessionDelivery_Holdings", "session-delivery/SessionDelivery").assert_output(
            0,
            &[
                "Model checking completed. No error",
                "6783 states generated, 2164 distinct states found",
                "The depth of the complete state graph search is 9",
            ],
        );
    }
}

#[test]
fn flags_that_change_no_result_are_ignored() {
    let flags = "-cleanup -nowarning -gzip -terse -noGenerateSpecTE -noTE -metadir D -checkpoint 0 \
        -fp 1 -fpmem 0.5 -fpbits 1 -lncheck final -teSpecOutDir D -coverage 1 -modelcheck \
        -noGenerateSpecTEBin -noTEBin -workers 1 -workers 2";
    check_lamp(flags, "").assert_output(0, &["No error"]);
}

#[test]
fn unsupported_flags_are_rejected_by_name() {
    for (flags, expected_name) in [
        ("-tool", "-tool"),
        ("-dfid 5", "-dfid"),
        ("-inv FALSE", "-inv"),
        ("-dump states", "-dump"),
        ("-dump dot,snapshot graph", "snapshot"),
        ("-dumpTrace tla T.tla", "-dumpTrace tla"),
        ("-simulate file=T,num=1", "file=T"),
        ("-simulate -continue", "-continue"),
        ("-nonsense", "-nonsense"),
    ] {
        check_lamp(flags, "").assert_output(255, &[expected_name]);
    }
}

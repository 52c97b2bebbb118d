//! Tests that a search with no initial state reports TLC's exit code and state counts, and warns
//! that no state was checked.

use crate::support::{CASE_DIRECTORY, run_diverge};

#[test]
fn text_and_json_report_the_missing_initial_state() {
    let spec_path = format!("{CASE_DIRECTORY}/NoInitialStates");
    run_diverge(&spec_path).assert_output(0, &["0 states generated", "There is no initial state"]);
    run_diverge(&format!("--json {spec_path}"))
        .assert_output(0, &[r#""verdict":"none""#, r#""no_initial_state":true"#]);
}

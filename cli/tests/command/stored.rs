//! Backward compatibility tests: every later release must read the files that users have stored.
//! New fixtures may be added, but existing fixtures must not be modified.

use crate::support::run_diverge;

#[test]
fn version_1_catalogue_view_and_tour_pass_verification() {
    run_diverge("verify cli/tests/stored/model-1").assert_output(0, &["4 passed, 0 failed"]);
}

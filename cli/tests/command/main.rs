//! Tests of the `diverge` binary, which each test runs as a subprocess.

mod artifacts;
mod check;
mod convert;
mod file_host;
mod import_rules;
mod limits;
mod liveness;
mod no_initial_state;
mod output_file;
mod released_interface;
mod semantics;
mod stored;
mod support;
mod tlc_flags;
mod verify;

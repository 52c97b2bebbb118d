//! The integration tests of `explorer-schema`, in one binary.

mod released_names;
mod share_link;

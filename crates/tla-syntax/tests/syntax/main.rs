//! Integration tests of `tla-syntax`, compiled as one binary to reduce link time.

mod pluscal;
mod source;

//! Integration tests of `trace-format`, compiled as one binary to reduce link time.

mod itf;
mod readers;

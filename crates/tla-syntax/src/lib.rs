//! Lexer, parsers and diagnostics for TLA+ modules and TLC configs. This crate does not bind names
//! or evaluate expressions.

pub mod ast;
pub mod checksum;
pub mod config;
pub mod config_entries;
pub mod error;
pub mod highlight;
pub mod lexer;
pub mod outline;
pub mod parser;
pub mod paths;
pub mod pluscal;
pub mod source;
pub mod span;
pub mod string_literal;
mod symbols;

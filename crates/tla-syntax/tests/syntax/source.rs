//! Source positions and the rendering of diagnostics.

use tla_syntax::error::Error;
use tla_syntax::source::{Diagnostic, SourceFile, SourceMap};
use tla_syntax::span::Span;

/// Creates a diagnostic, with one hint, for the first occurrence of `marked_text` in `text`.
fn create_diagnostic(file_name: &str, text: &str, marked_text: &str) -> Diagnostic {
    let mut source_map = SourceMap::default();
    let file_id = source_map.add_file(&SourceFile { name: file_name.into(), text: text.into() });
    let start = text.find(marked_text).unwrap() as u32;
    let span = Span { file: file_id.unwrap(), start, end: start + marked_text.len() as u32 };
    source_map
        .create_diagnostic(&Error::module_error(span, "Unknown name.").with_hint("Define it."))
}

#[test]
fn each_line_ending_counts_as_one_line() {
    let file = SourceFile { name: "M.tla".into(), text: "a\rb\r\nc\nd".into() };
    let mut source_map = SourceMap::default();
    let span = Span { file: source_map.add_file(&file).unwrap(), start: 7, end: 8 };
    assert_eq!(source_map.format_range(span), "line 4, col 1 to line 4, col 1 of module M");
}

#[test]
fn diagnostic_location_counts_characters_and_keeps_the_file_name() {
    let diagnostic = create_diagnostic("a:1/─ M.tla", "first\r\n\"é😀\" bad", "bad");
    let location = diagnostic.location.unwrap();
    assert_eq!((location.file.as_str(), location.line, location.column), ("a:1/─ M.tla", 2, 6));
    assert_eq!(&location.source_lines[location.marked_range], "bad");
}

#[test]
fn error_without_a_span_renders_only_its_message() {
    let diagnostic = SourceMap::default().create_diagnostic(&Error::evaluation_error("No span."));
    assert_eq!((diagnostic.to_string().as_str(), diagnostic.location), ("No span.", None));
}

#[test]
fn rendering_includes_hints_and_original_line_numbers() {
    let text = format!("{}x == bad +\n  1\nlast", "\n".repeat(8));
    assert_eq!(
        create_diagnostic("M.tla", &text, "bad").to_string(),
        "Unknown name. Define it.\n  ┌─ M.tla:9:6\n  │\n9 │ x == bad +\n  │      ^^^"
    );
    let excerpt = create_diagnostic("M.tla", &text, "bad +\n  1").render_excerpt();
    assert!(excerpt.contains("\n 9 │") && excerpt.contains("\n10 │"), "{excerpt}");
    assert!(!excerpt.contains("last"), "{excerpt}");
}

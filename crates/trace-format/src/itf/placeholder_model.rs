//! Generates a placeholder model, to display a trace that has no spec.

use tla_syntax::lexer::{TokenKind, tokenize};
use tla_syntax::source::SourceFile;

use super::Trace;

/// Identifiers that are built in, or that the placeholder spec defines.
const RESERVED_NAMES: [&str; 6] = ["TRUE", "FALSE", "BOOLEAN", "STRING", "NoStart", "NoStep"];

impl Trace {
    /// Returns a spec and a config that only declare the trace's variables.
    pub fn create_placeholder_model(&self) -> (SourceFile, SourceFile) {
        let format_declaration = |name: &String| format!("VARIABLE {name}\n");
        let variables: String =
            self.list_declarable_names().iter().map(format_declaration).collect();
        // INIT and NEXT must reference a variable, because the checker rejects a constant formula.
        let tuple = self.list_declarable_names().join(", ");
        let spec = format!(
            "---- MODULE Trace ----\n{variables}NoStart == FALSE /\\ <<{tuple}>> = <<>>\n\
             NoStep == FALSE /\\ UNCHANGED <<{tuple}>>\n====\n"
        );
        let config = "INIT NoStart\nNEXT NoStep\n".to_owned();
        (
            SourceFile { name: "Trace.tla".into(), text: spec },
            SourceFile { name: "Trace.cfg".into(), text: config },
        )
    }

    /// Returns a unique TLA+ identifier for each variable. Quint's `main::kiosk::stock` becomes
    /// `stock`.
    pub fn list_declarable_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for variable in &self.variable_names {
            let last_part = variable.rsplit("::").next().unwrap_or_default();
            let mut name =
                last_part.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            let is_unused = |name: &String| {
                !names.contains(name) && (name == variable || !self.variable_names.contains(name))
            };
            while !is_valid_identifier(&name) || !is_unused(&name) {
                name.insert_str(0, "v_");
            }
            names.push(name);
        }
        names
    }
}

fn is_valid_identifier(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !RESERVED_NAMES.contains(&text)
        && tokenize(0, text, 0).is_ok_and(|tokens| tokens[0].kind == TokenKind::Name)
}

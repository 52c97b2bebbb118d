//! Converts a value from TLC's printed syntax to an ITF value.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};
use tla_syntax::ast::{BuiltinSyntax, Expr, ExprKind};
use tla_syntax::error::{Error, Result};
use tla_syntax::lexer::{TokenKind, tokenize};
use tla_syntax::parser::parse_expression;

use crate::itf::create_trace_error;
use crate::itf::values::{
    check_value_count, encode_function, encode_int, encode_opaque, encode_record, encode_set,
    increment_depth,
};

const MAX_TEXT_BYTES: usize = 4 << 20;
/// The maximum number of values in one state. Bounds the size of the state's JSON tree, because
/// short text such as `1..3000000` can expand to gigabytes.
const MAX_VALUES_PER_STATE: usize = 1_000_000;

#[derive(Default)]
pub struct PrintedValueParser {
    pub strings: BTreeSet<String>,
    /// The model values that have been written as strings.
    pub model_values: BTreeSet<String>,
    /// The names of the model values to encode as opaque values instead of strings.
    pub opaque_names: BTreeSet<String>,
    /// The number of values parsed so far, including nested values.
    pub value_count: usize,
    /// The `value_count` at the start of the current state.
    pub value_count_before_state: usize,
}

impl PrintedValueParser {
    pub fn parse_value(&mut self, text: &str) -> Result<Json> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::limit_error("This value is over the limit of 4 MiB."));
        }
        self.convert_expression(&parse_expression(0, &normalize_for_parser(text)?)?, text, 0)
    }

    pub fn add_to_count(&mut self, added_count: usize) -> Result<()> {
        self.value_count = self.value_count.saturating_add(added_count);
        check_value_count(self.value_count)?;
        if self.value_count - self.value_count_before_state > MAX_VALUES_PER_STATE {
            return Err(Error::limit_error(
                "This is over the limit of 1,000,000 values in one state.",
            ));
        }
        Ok(())
    }

    fn convert_expression(&mut self, expr: &Expr, text: &str, depth: usize) -> Result<Json> {
        let depth = increment_depth(depth)?;
        self.add_to_count(1)?;
        if let Some(number) = parse_integer(expr, text) {
            return Ok(encode_int(number));
        }
        let create_error =
            || create_trace_error(format!("`{:.80}` is not a value.", get_source_text(expr, text)));
        let mut convert_child = |expr: &Expr| self.convert_expression(expr, text, depth);
        match (&expr.kind, as_call(expr)) {
            (ExprKind::String(string), _) => Ok(record_string(&mut self.strings, string)),
            (ExprKind::BuiltinSyntax(BuiltinSyntax::Tuple, items), _) => {
                items.iter().map(convert_child).collect()
            }
            (ExprKind::BuiltinSyntax(BuiltinSyntax::Set, items), _)
                if text[expr.span.start as usize..].starts_with('(') =>
            {
                let convert_pair = |item| match as_call(item) {
                    Some((":>", [key, value])) => Ok([convert_child(key)?, convert_child(value)?]),
                    _ => Err(create_error()),
                };
                items.iter().map(convert_pair).collect::<Result<_>>().map(encode_function)
            }
            (ExprKind::BuiltinSyntax(BuiltinSyntax::Set, items), _) => {
                items.iter().map(convert_child).collect::<Result<_>>().map(encode_set)
            }
            (ExprKind::BuiltinSyntax(BuiltinSyntax::Record, fields), _) => {
                let convert_field = |field: &[Expr]| {
                    Ok((get_source_text(&field[0], text).to_owned(), convert_child(&field[1])?))
                };
                fields
                    .chunks(2)
                    .map(convert_field)
                    .collect::<Result<Map<_, _>>>()
                    .map(encode_record)
            }
            (_, Some(("..", [lower_bound, upper_bound]))) => {
                let (lower_bound, upper_bound) = parse_integer(lower_bound, text)
                    .zip(parse_integer(upper_bound, text))
                    .ok_or_else(create_error)?;
                self.add_to_count((lower_bound..=upper_bound).size_hint().0)?;
                Ok(encode_set((lower_bound..=upper_bound).map(encode_int).collect()))
            }
            (_, Some((boolean @ ("TRUE" | "FALSE"), []))) => Ok(Json::Bool(boolean == "TRUE")),
            (_, Some((name, []))) if self.opaque_names.contains(name) => Ok(encode_opaque(name)),
            (_, Some((name, []))) => Ok(record_string(&mut self.model_values, name)),
            _ => Err(create_error()),
        }
    }
}

/// Rewrites three constructs in `text` that TLC prints and the parser rejects: an arbitrarily long
/// `@@` chain, a keyword as a field name, and `i32::MIN`. A function becomes a set of pairs, and
/// keywords and numbers become placeholders. Byte offsets are preserved, so the caller can read the
/// original keywords and numbers from `text`.
fn normalize_for_parser(text: &str) -> Result<String> {
    let tokens = tokenize(0, text, 0)?;
    let mut normalized_text = String::with_capacity(text.len());
    for (token, next_token) in tokens.iter().zip(&tokens[1..]) {
        let (start, end) = (token.span.start as usize, token.span.end as usize);
        let replacement = match (token.kind, token.text) {
            (TokenKind::Symbol, "(") => '{',
            (TokenKind::Symbol, ")") => '}',
            (TokenKind::Symbol, "@@") => ',',
            (TokenKind::Number, _) => '0',
            (TokenKind::Symbol, word)
                if next_token.is("|->") && word.starts_with(char::is_alphabetic) =>
            {
                'x'
            }
            _ => continue,
        };
        normalized_text.push_str(&text[normalized_text.len()..start]);
        normalized_text.push(replacement);
        normalized_text
            .extend((start + 1..end).map(|_| if replacement == ',' { ' ' } else { replacement }));
    }
    normalized_text.push_str(&text[normalized_text.len()..]);
    Ok(normalized_text)
}

fn parse_integer(expr: &Expr, text: &str) -> Option<i64> {
    let is_number =
        matches!(expr.kind, ExprKind::Int(_)) || matches!(as_call(expr), Some(("-.", _)));
    is_number.then(|| get_source_text(expr, text).parse().ok())?
}

fn as_call(expr: &Expr) -> Option<(&str, &[Expr])> {
    let ExprKind::Path(parts) = &expr.kind else { return None };
    let [(name, arguments)] = parts.as_slice() else { return None };
    Some((&name.text, arguments))
}

fn get_source_text<'a>(expr: &Expr, text: &'a str) -> &'a str {
    &text[expr.span.start as usize..expr.span.end as usize]
}

fn record_string(strings: &mut BTreeSet<String>, text: &str) -> Json {
    if !strings.contains(text) {
        strings.insert(text.to_owned());
    }
    text.into()
}

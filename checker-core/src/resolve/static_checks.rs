//! Detects the static errors that SANY reports, other than name, label and level errors.

use tla_syntax::ast::{BuiltinSyntax, Instance};
use tla_syntax::error::{Error, Result};

use super::Resolver;
use super::program::{Term, TermKind};
use super::terms::format_argument_count;

impl Resolver<'_> {
    pub(super) fn check_builtin_syntax(
        &self,
        syntax: BuiltinSyntax,
        operands: &[Term],
    ) -> Result<()> {
        match (syntax, operands) {
            (BuiltinSyntax::Record | BuiltinSyntax::RecordSet, _) => {
                check_distinct_fields(operands)
            }
            (BuiltinSyntax::Apply, [function, key]) => self.check_function_arity(function, key),
            _ => Ok(()),
        }
    }

    /// Checks that `key` has one argument for each bound name in the definition of `function`.
    fn check_function_arity(&self, function: &Term, key: &Term) -> Result<()> {
        let (TermKind::Call(id, _), TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items)) =
            (&function.kind, &key.kind)
        else {
            return Ok(());
        };
        // The key of `f[<<a, b>>]` is a single argument, and its span excludes the brackets.
        let is_argument_list = self.sources.get_text(key.span).starts_with('[');
        match self.function_arities.get(id) {
            Some(&arity) if is_argument_list && arity != items.len() => {
                let message = format!(
                    "The function `{}` takes {}, not {}. Write `<<...>>` to pass one tuple.",
                    self.program.definitions[id.0].name,
                    format_argument_count(arity),
                    items.len()
                );
                Err(Error::module_error(key.span, message))
            }
            _ => Ok(()),
        }
    }
}

/// Fails on a duplicate field name. `operands` alternates field names and values.
fn check_distinct_fields(operands: &[Term]) -> Result<()> {
    let mut seen_fields = rustc_hash::FxHashSet::default();
    for field in operands.iter().step_by(2) {
        if let TermKind::String(name) = &field.kind
            && !seen_fields.insert(name)
        {
            let message = format!("Duplicate record field `{name}`. Remove or rename it.");
            return Err(Error::module_error(field.span, message));
        }
    }
    Ok(())
}

pub fn check_distinct_substitutions(instance: &Instance) -> Result<()> {
    for (index, (name, _)) in instance.substitutions.iter().enumerate() {
        if instance.substitutions[..index]
            .iter()
            .any(|(previous_name, _)| previous_name.text == name.text)
        {
            let message = format!("Duplicate substitution for `{}`. Remove one.", name.text);
            return Err(Error::module_error(name.span, message));
        }
    }
    Ok(())
}

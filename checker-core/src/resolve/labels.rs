//! Validates labels (`name(x):: body`). Resolved terms omit labels, which do not affect evaluation.

use tla_syntax::ast::{Expr, Name};
use tla_syntax::error::{Error, Result};

use super::Resolver;
use super::program::Term;

/// The labels and bound names in the body of one definition or label.
#[derive(Default)]
pub struct LabelScope {
    /// The names bound between the start of the body and the current expression.
    bound_names: Vec<String>,
    labels: Vec<Name>,
}

impl Resolver<'_> {
    /// Resolves `body` in a new label scope.
    pub(super) fn resolve_definition_body(&mut self, body: &Expr) -> Result<Term> {
        let outer_scope = self.label_scope.replace(LabelScope::default());
        let term = self.resolve_term(body);
        self.label_scope = outer_scope;
        term
    }

    /// Resolves `body`, in which a label must have `names` among its parameters.
    pub(super) fn resolve_under_binder<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n Name>,
        body: &Expr,
    ) -> Result<Term> {
        let Some(scope) = &mut self.label_scope else { return self.resolve_term(body) };
        let outer_count = scope.bound_names.len();
        scope.bound_names.extend(names.into_iter().map(|name| name.text.clone()));
        let term = self.resolve_term(body);
        if let Some(scope) = &mut self.label_scope {
            scope.bound_names.truncate(outer_count);
        }
        term
    }

    pub(super) fn resolve_label(
        &mut self,
        name: &Name,
        parameters: &[Name],
        body: &Expr,
    ) -> Result<Term> {
        let create_error = |reason: &str| {
            Err(Error::module_error(name.span, format!("Label `{}` {reason}", name.text)))
        };
        if self.symbols.get("@").is_some() {
            return create_error(
                "is inside an EXCEPT, which TLC does not allow. Remove the label.",
            );
        }
        let Some(LabelScope { bound_names, labels }) = &mut self.label_scope else {
            return self.resolve_term(body);
        };
        // The set of `x, y \in S` is resolved once per name, so a label can be resolved twice.
        if labels.iter().any(|label| label.text == name.text && label.span != name.span) {
            return create_error("is already defined in this definition. Choose another name.");
        }
        labels.push(name.clone());
        let is_parameter = |text: &String| parameters.iter().any(|name| name.text == *text);
        if parameters.len() != bound_names.len() || !bound_names.iter().all(is_parameter) {
            let expected = match bound_names.as_slice() {
                [] => name.text.clone(),
                names => format!("{}({})", name.text, names.join(", ")),
            };
            return create_error(&format!(
                "must have the enclosing bound names as its parameters. Write `{expected}::`."
            ));
        }
        self.resolve_definition_body(body)
    }
}

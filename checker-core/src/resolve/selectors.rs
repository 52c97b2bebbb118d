//! Resolves subexpression names of the forms `Definition!2` and `Theorem!:`. Any other selector
//! resolves to a term whose evaluation raises an `Unsupported` error.

use tla_syntax::ast::{BuiltinSyntax, Expr, Name};
use tla_syntax::span::Span;

use super::Resolver;
use super::program::{DefinitionBody, DefinitionId, Recursion, Term, TermKind};

impl Resolver<'_> {
    /// Adds a definition with the parameters of `id`, whose body is the subterm that `selectors`
    /// selects.
    pub(super) fn define_subexpression(
        &mut self,
        id: DefinitionId,
        selectors: &[(Name, Vec<Expr>)],
    ) -> DefinitionId {
        let (definition, name) = (self.program.get_definition(id), &selectors[0].0);
        let body = match (&definition.body, definition.recursion) {
            (DefinitionBody::Term(body), Recursion::None) => Some(body),
            _ => None,
        };
        let subterm =
            selectors.iter().fold(body, |term, (name, _)| self.select_operand(term?, &name.text));
        let unsupported_syntax =
            BuiltinSyntax::Unsupported("subexpression names other than `!1` and `!:`");
        let unsupported_term =
            Term { span: name.span, kind: TermKind::BuiltinSyntax(unsupported_syntax, Vec::new()) };
        let body = DefinitionBody::Term(subterm.cloned().unwrap_or(unsupported_term));
        let name = Name { text: format!("{}!{}", definition.name, name.text), span: name.span };
        let (parameters, outer_scope) =
            (definition.parameters.clone(), std::mem::replace(&mut self.scope, definition.scope));
        let subexpression_id = self.add_definition(&name, parameters, body);
        self.scope = outer_scope;
        subexpression_id
    }

    fn select_operand<'t>(&self, term: &'t Term, selector: &str) -> Option<&'t Term> {
        let operands = match &term.kind {
            _ if selector == ":" => return Some(term),
            TermKind::Call(_, operands)
            | TermKind::BuiltinSyntax(BuiltinSyntax::Tuple | BuiltinSyntax::Set, operands) => {
                operands
            }
            // The infix form `a /\ b /\ c` has two operands, although `items` stores three.
            TermKind::BuiltinSyntax(BuiltinSyntax::And | BuiltinSyntax::Or, items)
                if items.len() < 3 || self.has_bullets(term, items) =>
            {
                items
            }
            _ => return None,
        };
        operands.get(selector.parse::<usize>().ok()?.checked_sub(1)?)
    }

    fn has_bullets(&self, junction: &Term, items: &[Term]) -> bool {
        let prefix_span = Span { end: items[0].span.start, ..junction.span };
        self.sources
            .get_text(prefix_span)
            .trim_start_matches(['(', ' '])
            .starts_with(['/', '\\', '∧', '∨'])
    }
}

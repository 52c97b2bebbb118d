//! Finds the free and the bound names of a parsed expression.

use tla_syntax::ast::{Expr, ExprKind, ModuleItem, Name};

#[derive(Default)]
pub struct NameUsage<'a> {
    /// Each occurrence of a name that no enclosing construct of the expression binds.
    pub free_occurrences: Vec<&'a Name>,
    /// Each name that a quantifier, `LET`, `LAMBDA` or parameter list of the expression binds.
    pub bound_names: Vec<&'a str>,
    /// The bound names that are visible at the current node of the traversal.
    scope: Vec<&'a str>,
}

impl<'a> NameUsage<'a> {
    pub fn from_expression(expression: &'a Expr) -> Self {
        let mut usage = NameUsage::default();
        usage.visit_expression(expression);
        usage
    }

    fn bind_names(&mut self, names: impl IntoIterator<Item = &'a Name>) {
        for name in names {
            self.scope.push(&name.text);
            self.bound_names.push(&name.text);
        }
    }

    fn visit_expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        expressions.into_iter().for_each(|expression| self.visit_expression(expression));
    }

    fn visit_expression(&mut self, expression: &'a Expr) {
        let scope_length = self.scope.len();
        match &expression.kind {
            ExprKind::Int(_) | ExprKind::String(_) => {}
            ExprKind::Path(segments) => {
                let head = segments.first().map(|(name, _)| name);
                self.free_occurrences
                    .extend(head.filter(|name| !self.scope.contains(&&*name.text)));
                self.visit_expressions(segments.iter().flat_map(|(_, arguments)| arguments));
            }
            ExprKind::BuiltinSyntax(_, operands) => self.visit_expressions(operands),
            ExprKind::Binder(_, bounds, body) => {
                for bound in bounds {
                    self.visit_expression(&bound.set);
                    self.bind_names(&bound.names);
                }
                self.visit_expression(body);
            }
            ExprKind::Let(items, body) => {
                items.iter().for_each(|item| self.visit_let_item(item));
                self.visit_expression(body);
            }
            ExprKind::Lambda(parameters, body) => {
                self.bind_names(parameters);
                self.visit_expression(body);
            }
            ExprKind::Label(_, _, body) => self.visit_expression(body),
            ExprKind::Except(function, updates) => {
                self.visit_expression(function);
                for (keys, value) in updates {
                    self.visit_expressions(keys.iter().chain([value]));
                }
            }
        }
        self.scope.truncate(scope_length);
    }

    /// Visits the `LET` definition `item`, and adds the name that it defines to `scope`.
    fn visit_let_item(&mut self, item: &'a ModuleItem) {
        let (name, parameters, bodies) = match item {
            ModuleItem::Definition { name, params, body, .. } => {
                (Some(name), &params[..], vec![body])
            }
            ModuleItem::Function { name, body, .. } => (Some(name), &[][..], vec![body]),
            ModuleItem::Instance { name, params, instance, .. } => {
                let values = instance.substitutions.iter().map(|(_, value)| value);
                (name.as_ref(), &params[..], values.collect())
            }
            ModuleItem::Recursive(signatures) => {
                return self.bind_names(signatures.iter().map(|signature| &signature.name));
            }
            _ => return,
        };
        self.bind_names(name);
        let scope_length = self.scope.len();
        self.bind_names(parameters.iter().map(|parameter| &parameter.name));
        self.visit_expressions(bodies);
        self.scope.truncate(scope_length);
    }
}

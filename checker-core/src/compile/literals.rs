//! Converts a config's literals to interned values.

use tla_syntax::config::Literal;
use tla_syntax::error::Result;

use super::compiler::Compiler;
use crate::value::Value;

impl Compiler<'_> {
    pub(super) fn evaluate_literal(&mut self, literal: &Literal) -> Result<Value> {
        Ok(match literal {
            Literal::Bool(value) => Value::from_bool(*value),
            Literal::Int(value) => Value::from_int(*value),
            Literal::String(text) => self.context.heap.intern_string(text),
            Literal::ModelValue(name) => self.context.heap.intern_model_value(name),
            Literal::Set(items) => {
                let items = self.evaluate_literals(items)?;
                let set = self.context.heap.create_set(&items)?;
                self.context.heap.intern(set)
            }
        })
    }

    /// Returns the interned function that maps the argument tuple of each of `rows` to that row's
    /// value.
    pub(super) fn evaluate_table(&mut self, rows: &[(Vec<Literal>, Literal)]) -> Result<Value> {
        let mut pairs = Vec::new();
        for (arguments, value) in rows {
            let arguments = self.evaluate_literals(arguments)?;
            pairs
                .push((self.context.heap.create_tuple(&arguments)?, self.evaluate_literal(value)?));
        }
        let table = self.context.heap.create_function(&pairs)?;
        Ok(self.context.heap.intern(table))
    }

    fn evaluate_literals(&mut self, literals: &[Literal]) -> Result<Vec<Value>> {
        literals.iter().map(|literal| self.evaluate_literal(literal)).collect()
    }
}

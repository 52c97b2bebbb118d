//! Compiles a `VIEW` to a `StateView`: the cells that the view excludes and the expressions that
//! the view computes.

use tla_syntax::ast::BuiltinSyntax;

use super::compiler::Compiler;
use crate::resolve::program::{Term, TermKind};
use crate::runtime::{CompiledExpression, StateView};

impl<'a> Compiler<'a> {
    /// Compiles `view`. Flattens nested tuples, because two tuples are equal if and only if their
    /// corresponding items are equal.
    pub fn compile_state_view(&mut self, view: &'a Term) -> StateView {
        let first_memo = self.context.memos.len();
        let mut hidden_cells: Vec<usize> = (0..self.layout.cell_count()).collect();
        let (mut components, mut worklist) =
            (Vec::new(), vec![self.root_environment.create_closure(view)]);
        while let Some(component) = worklist.pop() {
            let head_form = self.reduce_to_head_form(&component);
            match (&head_form.term.kind, self.compile_as_variable(&head_form)) {
                (TermKind::BuiltinSyntax(BuiltinSyntax::Tuple, items), _)
                    if self.with_depth_limit(|_| ()).is_ok() =>
                {
                    worklist.extend(items.iter().rev().map(|item| head_form.with_term(item)))
                }
                (_, Some(CompiledExpression::Cell(cell))) => {
                    hidden_cells.retain(|hidden_cell| *hidden_cell != cell)
                }
                (_, Some(CompiledExpression::SplitVariable(variable))) => {
                    hidden_cells.retain(|cell| !variable.cells.contains(cell))
                }
                _ => components.push(
                    self.compile_formula_with(|compiler| compiler.compile_predicate(&head_form)),
                ),
            }
        }
        components
            .iter_mut()
            .for_each(|formula| formula.memos.push(first_memo..self.context.memos.len()));
        StateView { hidden_cells, computed_components: components }
    }
}

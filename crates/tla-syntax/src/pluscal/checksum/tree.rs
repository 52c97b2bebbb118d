//! The syntax tree of an algorithm, with its macros expanded.

use super::expression::Expression;

pub struct Program {
    pub name: String,
    pub variables: Vec<Binding>,
    pub definitions: Expression,
    pub procedures: Vec<Routine>,
    /// The processes of a multiprocess algorithm, or the single body routine of a uniprocess
    /// algorithm.
    pub processes: Vec<Routine>,
}

/// A binding of the form `name = value` or `name \in value`.
#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub is_equality: bool,
    pub value: Expression,
}

/// A procedure, a process or the body of a uniprocess algorithm. A uniprocess body has an empty
/// `name`.
#[derive(Default)]
pub struct Routine {
    pub name: String,
    /// The process identifier binding, or `None` if the routine is not a process. The binding's
    /// `name` is unused.
    pub process_id: Option<Binding>,
    /// `wf` or `sf`, if a process is declared `fair` or `fair+`.
    pub fairness: Option<&'static str>,
    pub parameters: Vec<Binding>,
    pub variables: Vec<Binding>,
    pub body: Vec<Statement>,
    pub summary: RoutineSummary,
}

/// The names that the parser collects from a routine's body, in source order.
#[derive(Default)]
pub struct RoutineSummary {
    pub minus_labels: Vec<String>,
    pub plus_labels: Vec<String>,
    pub callees: Vec<String>,
}

#[derive(Clone)]
pub struct Statement {
    pub label: Option<String>,
    pub kind: StatementKind,
    /// The branches of an `if` or an `either`, or the body of a `while` or a `with`.
    pub blocks: Vec<Vec<Statement>>,
}

#[derive(Clone)]
pub enum StatementKind {
    Assign(Vec<Assignment>),
    /// An `if`, or an `either` if `condition` is `None`. The lowering pass sets `is_labeled` if the
    /// branches retain labeled statements.
    Branch {
        condition: Option<Expression>,
        is_labeled: bool,
    },
    While(Expression),
    With(Binding),
    /// `when`, `print` or `assert`, with its operand.
    Unary(&'static str, Expression),
    Skip,
    Call {
        callee: String,
        arguments: Vec<Expression>,
        continuation: Continuation,
    },
    Return,
    Goto(String),
}

/// The statement that follows a `call` in the same step.
#[derive(Clone)]
pub enum Continuation {
    None,
    Return,
    Goto(String),
}

#[derive(Clone)]
pub struct Assignment {
    pub variable: String,
    pub subscript: Expression,
    pub value: Expression,
}

impl Routine {
    /// Returns the local variables, and then the parameters.
    pub fn list_locals(&self) -> impl Iterator<Item = &Binding> {
        self.variables.iter().chain(&self.parameters)
    }
}

impl Statement {
    pub fn new(kind: StatementKind) -> Self {
        Self { label: None, kind, blocks: Vec::new() }
    }

    /// Returns the expressions of this statement, excluding the expressions in `blocks`.
    pub fn list_expressions(&mut self) -> Vec<&mut Expression> {
        match &mut self.kind {
            StatementKind::Assign(assignments) => assignments
                .iter_mut()
                .flat_map(|assignment| [&mut assignment.subscript, &mut assignment.value])
                .collect(),
            StatementKind::Branch { condition, .. } => condition.iter_mut().collect(),
            StatementKind::While(value)
            | StatementKind::With(Binding { value, .. })
            | StatementKind::Unary(_, value) => vec![value],
            StatementKind::Call { arguments, .. } => arguments.iter_mut().collect(),
            StatementKind::Skip | StatementKind::Return | StatementKind::Goto(_) => Vec::new(),
        }
    }

    pub fn is_jump(&self) -> bool {
        use StatementKind::{Call, Goto, Return};
        matches!(self.kind, Call { .. } | Return | Goto(_))
    }

    /// Returns whether `predicate` holds for any statement nested in `self`.
    pub fn has_descendant(&self, predicate: fn(&Self) -> bool) -> bool {
        let mut children = self.blocks.iter().flatten();
        children.any(|child| predicate(child) || child.has_descendant(predicate))
    }
}

/// Calls `visit` with each statement of `block` and the statement's nesting depth, in preorder,
/// starting at `depth`. Stops when `visit` returns `None`.
pub fn visit_statements(
    block: &mut [Statement],
    depth: usize,
    visit: &mut dyn FnMut(&mut Statement, usize) -> Option<()>,
) -> Option<()> {
    block.iter_mut().try_for_each(|statement| {
        visit(statement, depth)?;
        statement.blocks.iter_mut().try_for_each(|child| visit_statements(child, depth + 1, visit))
    })
}

/// Returns the index of the first labeled statement of `block`, or `block.len()` if no statement is
/// labeled.
pub fn find_first_label(block: &[Statement]) -> usize {
    block.iter().position(|statement| statement.label.is_some()).unwrap_or(block.len())
}

//! The output of name resolution: a flat list of definitions, whose terms refer to each other by
//! ID. Each INSTANCE contributes its own copies of its module's definitions.

use tla_syntax::ast::{Binder, BuiltinSyntax};
use tla_syntax::config::Literal;
use tla_syntax::span::Span;

use super::standard::Builtin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefinitionId(pub usize);

/// Identifies a parameter or a bound name. Each ID is unique in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

/// Identifies a LET or a parameterized INSTANCE, whose definitions depend on the environment in
/// which the scope is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(pub usize);

#[derive(Default)]
pub struct Program {
    pub definitions: Vec<Definition>,
    pub scopes: Vec<Scope>,
    pub variables: Vec<String>,
    pub assumptions: Vec<Term>,
    /// One call term for each constant, with the span of the constant's config entry.
    pub constants: Vec<Term>,
}

#[derive(Default)]
pub struct Scope {
    pub parameters: Vec<FormalParameter>,
    pub definitions: Vec<DefinitionId>,
}

#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub span: Span,
    pub module: String,
    /// The named instances that contain the definition, outermost first: `["Left"]` for `Left!Set`.
    pub instance_path: Vec<String>,
    /// The names of `parameters`, for an operator that a module or LET defines.
    pub parameter_names: Vec<String>,
    pub scope: Option<ScopeId>,
    pub parameters: Vec<FormalParameter>,
    pub body: DefinitionBody,
    pub recursion: Recursion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recursion {
    None,
    Operator,
    Function,
}

#[derive(Clone, Copy)]
pub struct FormalParameter {
    pub local: LocalId,
    pub arity: usize,
}

#[derive(Clone)]
pub enum DefinitionBody {
    Term(Term),
    Builtin(Builtin),
    Variable(usize),
    /// A constant that the config has not assigned yet, or a RECURSIVE operator that is not defined
    /// yet.
    Declared,
    /// The value that a config entry `name = value` assigns.
    Literal(Literal),
    /// The arguments and the value of each config entry `Op(a, b) = value`.
    Table(Vec<(Vec<Literal>, Literal)>),
    /// The target of a config entry `name <- Def`, or the module definition that an instance
    /// aliases.
    Replaced(DefinitionId),
}

#[derive(Clone)]
pub struct Term {
    pub span: Span,
    pub kind: TermKind,
}

#[derive(Clone)]
pub enum TermKind {
    Int(i32),
    String(String),
    Call(DefinitionId, Vec<Term>),
    Local(LocalId, Vec<Term>),
    BuiltinSyntax(BuiltinSyntax, Vec<Term>),
    Binder(Binder, Vec<BoundTerm>, Box<Term>),
    /// A scope's ID, the arguments for the scope's parameters, and the term that is evaluated in
    /// the scope.
    EnterScope(ScopeId, Vec<Term>, Box<Term>),
    /// An operator argument: a LAMBDA, or an operator name after eta expansion.
    Lambda(Vec<FormalParameter>, Box<Term>),
    Except(Box<Term>, Vec<ExceptUpdate>),
}

#[derive(Clone)]
pub struct BoundTerm {
    pub locals: Vec<LocalId>,
    pub is_tuple: bool,
    pub set: Term,
}

#[derive(Clone)]
pub struct ExceptUpdate {
    pub keys: Vec<Term>,
    /// The local that `@` refers to in `value`.
    pub old_value: LocalId,
    pub value: Term,
}

impl Term {
    /// Returns the direct subterms in source order.
    pub fn children(&self) -> Vec<&Term> {
        match &self.kind {
            TermKind::Int(_) | TermKind::String(_) => Vec::new(),
            TermKind::Call(_, operands)
            | TermKind::Local(_, operands)
            | TermKind::BuiltinSyntax(_, operands) => operands.iter().collect(),
            TermKind::Binder(_, bounds, body) => {
                bounds.iter().map(|bound| &bound.set).chain([&**body]).collect()
            }
            TermKind::EnterScope(_, arguments, body) => arguments.iter().chain([&**body]).collect(),
            TermKind::Lambda(_, body) => vec![body],
            TermKind::Except(function, updates) => {
                let operands =
                    updates.iter().flat_map(|update| update.keys.iter().chain([&update.value]));
                [&**function].into_iter().chain(operands).collect()
            }
        }
    }

    /// Appends each definition that the term calls to `callees`.
    fn collect_calls(&self, callees: &mut Vec<DefinitionId>) {
        if let TermKind::Call(id, _) = self.kind {
            callees.push(id);
        }
        self.children().into_iter().for_each(|child| child.collect_calls(callees));
    }
}

impl Definition {
    /// Iterates over the arity of each parameter, which is 0 unless the parameter is an operator.
    pub(super) fn iter_arities(&self) -> impl ExactSizeIterator<Item = usize> {
        self.parameters.iter().map(|parameter| parameter.arity)
    }
}

impl Program {
    /// Returns true if `definition` is declared in a LET, the only kind of scope without
    /// parameters.
    pub(super) fn is_let_definition(&self, definition: &Definition) -> bool {
        definition.scope.is_some_and(|scope| self.scopes[scope.0].parameters.is_empty())
    }

    /// Returns the definition that `id` refers to after all replacements.
    pub fn resolve_replacement(&self, id: DefinitionId) -> DefinitionId {
        self.list_replacements(id).last().unwrap_or(id)
    }

    /// Iterates over the chain of replacements that starts at `id`, including `id`.
    pub fn list_replacements(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> {
        std::iter::successors(Some(id), |id| match self.definitions[id.0].body {
            DefinitionBody::Replaced(target) => Some(target),
            _ => None,
        })
    }

    pub fn get_definition(&self, id: DefinitionId) -> &Definition {
        &self.definitions[self.resolve_replacement(id).0]
    }

    pub fn is_variable(&self, term: &Term) -> bool {
        matches!(term.kind, TermKind::Call(id, _) if matches!(self.get_definition(id).body, DefinitionBody::Variable(_)))
    }

    /// Returns the variable index if the definition `id` is a variable or an alias of a variable.
    pub fn find_aliased_variable(&self, id: DefinitionId) -> Option<usize> {
        match &self.get_definition(id).body {
            DefinitionBody::Variable(index) => Some(*index),
            DefinitionBody::Term(Term { kind: TermKind::Call(target, arguments), .. })
                if arguments.is_empty() && self.get_definition(id).recursion == Recursion::None =>
            {
                self.find_aliased_variable(*target)
            }
            _ => None,
        }
    }

    /// Returns true if inlining the definition `start` would not terminate. Only a `<-` replacement
    /// in a config can create such a cycle.
    pub fn is_circular(&self, start: DefinitionId) -> bool {
        let (mut is_visited, mut worklist) = (vec![false; self.definitions.len()], vec![start]);
        while let Some(id) = worklist.pop() {
            if std::mem::replace(&mut is_visited[id.0], true) {
                continue;
            }
            let (definition, first_callee_index) = (&self.definitions[id.0], worklist.len());
            match &definition.body {
                DefinitionBody::Replaced(target) => worklist.push(*target),
                DefinitionBody::Term(term) if definition.recursion == Recursion::None => {
                    term.collect_calls(&mut worklist)
                }
                _ => {}
            }
            if worklist[first_callee_index..].contains(&start) {
                return true;
            }
        }
        false
    }

    pub fn match_builtin<'a>(&self, term: &'a Term) -> Option<(Builtin, &'a [Term])> {
        let TermKind::Call(id, arguments) = &term.kind else { return None };
        let DefinitionBody::Builtin(builtin) = self.get_definition(*id).body else { return None };
        Some((builtin, arguments))
    }
}

//! The syntax tree of a module.

use std::rc::Rc;

use crate::span::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Module {
    pub name: Name,
    pub extends: Vec<Name>,
    pub items: Vec<ModuleItem>,
    /// Every name and string in order of appearance, which is the order in which TLC sorts them.
    pub interned_names: Vec<String>,
}

#[derive(Clone)]
pub enum ModuleItem {
    Constants(Vec<Signature>),
    Variables(Vec<Name>),
    Recursive(Vec<Signature>),
    Assume(Option<Name>, Expr),
    Module(Rc<Module>),
    Definition {
        is_local: bool,
        name: Name,
        params: Vec<Signature>,
        body: Expr,
    },
    /// The function definition `f[x \in S] == e`. `body` is the function constructor, and may refer
    /// to `f`.
    Function {
        is_local: bool,
        name: Name,
        body: Expr,
    },
    Instance {
        is_local: bool,
        name: Option<Name>,
        params: Vec<Signature>,
        instance: Instance,
    },
}

/// A declared name and its arity: `N`, `Op(_, _)` or `_ + _`.
#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub arity: usize,
}

#[derive(Clone)]
pub struct Instance {
    pub module: Name,
    pub substitutions: Vec<(Name, Expr)>,
}

#[derive(Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone)]
pub enum ExprKind {
    Int(i32),
    String(String),
    /// `x`, `Op(a)`, `a + b` or `I(n)!Op(a)`, as one (name, arguments) pair per `!`-separated
    /// segment.
    Path(Vec<(Name, Vec<Expr>)>),
    BuiltinSyntax(BuiltinSyntax, Vec<Expr>),
    Binder(Binder, Vec<QuantifierBound>, Box<Expr>),
    Let(Vec<ModuleItem>, Box<Expr>),
    Lambda(Vec<Name>, Box<Expr>),
    /// The labeled expression `name(parameters):: body`.
    Label(Name, Vec<Name>, Box<Expr>),
    /// An `EXCEPT` expression: the base function, and the key path and new value of each update.
    Except(Box<Expr>, Vec<(Vec<Expr>, Expr)>),
}

/// Constructs that have dedicated syntax and bind no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinSyntax {
    And,
    Or,
    /// An `IF` or `CASE` expression. The operands alternate between condition and result, and end
    /// with the optional `ELSE` or `OTHER` result.
    Case,
    Set,
    Tuple,
    Product,
    FunctionSet,
    /// A record constructor. The operands alternate between field name and value.
    Record,
    RecordSet,
    Apply,
    /// The action `[A]_v`, which allows stuttering steps.
    BoxAction,
    /// The action `<<A>>_v`, which requires `v` to change.
    AngleAction,
    /// `WF_v(A)`, with the operands `A` and `v`.
    WeakFairness,
    /// `SF_v(A)`, with the operands `A` and `v`.
    StrongFairness,
    /// A construct that parses but cannot be evaluated. The string names the construct in the error
    /// message.
    Unsupported(&'static str),
}

impl BuiltinSyntax {
    /// The placeholder domain of a name that `\AA` or `\EE` binds.
    pub const TEMPORAL_BOUND: BuiltinSyntax =
        BuiltinSyntax::Unsupported(r"the temporal quantifiers \AA and \EE");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Forall,
    Exists,
    Choose,
    SetFilter,
    SetMap,
    Function,
}

/// A bound-variable declaration: `x \in S` or `<<x, y>> \in S`.
#[derive(Clone)]
pub struct QuantifierBound {
    pub names: Vec<Name>,
    pub is_tuple: bool,
    pub set: Expr,
}

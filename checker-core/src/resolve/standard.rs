//! The operators of the language and of the standard modules.

use Builtin::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    True,
    False,
    Booleans,
    Strings,
    Not,
    And,
    Or,
    Implies,
    Equivalent,
    Equal,
    NotEqual,
    In,
    NotIn,
    SubsetOrEqual,
    Union,
    Intersection,
    Difference,
    PowerSet,
    BigUnion,
    Domain,
    Prime,
    Unchanged,
    Enabled,
    Always,
    Eventually,
    LeadsTo,
    WhilePlus,
    Nat,
    Int,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Negate,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Range,
    Seq,
    Len,
    Concat,
    Append,
    Head,
    Tail,
    SubSeq,
    SelectSeq,
    Cardinality,
    IsFiniteSet,
    MapsTo,
    MergeFunctions,
    Print,
    PrintT,
    Assert,
    ToString,
    SortSeq,
    Permutations,
    TlcEval,
    TlcGet,
    Fold,
    SetToSeq,
    KSubset,
    IsFunction,
    IsInteger,
    ArgumentError,
    Unsupported(&'static str),
}

/// An operator's name, the arity of each of its parameters, and its implementation.
pub type BuiltinEntry = (&'static str, &'static [usize], Builtin);

const UNARY: &[usize] = &[0];
const BINARY: &[usize] = &[0, 0];

pub const ACTION_COMPOSITION: Builtin = Unsupported(r"action composition (\cdot)");

/// The operators that are in scope in every module.
pub const LANGUAGE_OPERATORS: &[BuiltinEntry] = &[
    ("TRUE", &[], True),
    ("FALSE", &[], False),
    ("BOOLEAN", &[], Booleans),
    ("STRING", &[], Strings),
    ("~", UNARY, Not),
    (r"/\", BINARY, And),
    (r"\/", BINARY, Or),
    ("=>", BINARY, Implies),
    ("<=>", BINARY, Equivalent),
    ("=", BINARY, Equal),
    ("#", BINARY, NotEqual),
    (r"\in", BINARY, In),
    (r"\notin", BINARY, NotIn),
    (r"\subseteq", BINARY, SubsetOrEqual),
    (r"\cup", BINARY, Union),
    (r"\cap", BINARY, Intersection),
    (r"\", BINARY, Difference),
    ("SUBSET", UNARY, PowerSet),
    ("UNION", UNARY, BigUnion),
    ("DOMAIN", UNARY, Domain),
    ("'", UNARY, Prime),
    ("UNCHANGED", UNARY, Unchanged),
    ("ENABLED", UNARY, Enabled),
    ("[]", UNARY, Always),
    ("<>", UNARY, Eventually),
    ("~>", BINARY, LeadsTo),
    ("-+->", BINARY, WhilePlus),
    (r"\cdot", BINARY, ACTION_COMPOSITION),
];

const NATURALS: &[BuiltinEntry] = &[
    ("Nat", &[], Nat),
    ("+", BINARY, Add),
    ("-", BINARY, Subtract),
    ("*", BINARY, Multiply),
    (r"\div", BINARY, Divide),
    ("%", BINARY, Modulo),
    ("^", BINARY, Power),
    ("<", BINARY, Less),
    (">", BINARY, Greater),
    ("<=", BINARY, LessOrEqual),
    (">=", BINARY, GreaterOrEqual),
    ("..", BINARY, Range),
];

const INTEGERS: &[BuiltinEntry] = &[("Int", &[], Int), ("-.", UNARY, Negate)];

const SEQUENCES: &[BuiltinEntry] = &[
    ("Seq", UNARY, Seq),
    ("Len", UNARY, Len),
    (r"\o", BINARY, Concat),
    ("Append", BINARY, Append),
    ("Head", UNARY, Head),
    ("Tail", UNARY, Tail),
    ("SubSeq", &[0, 0, 0], SubSeq),
    ("SelectSeq", &[0, 1], SelectSeq),
];

const FINITE_SETS: &[BuiltinEntry] =
    &[("Cardinality", UNARY, Cardinality), ("IsFiniteSet", UNARY, IsFiniteSet)];

const TLC: &[BuiltinEntry] = &[
    (":>", BINARY, MapsTo),
    ("@@", BINARY, MergeFunctions),
    ("Print", BINARY, Print),
    ("PrintT", UNARY, PrintT),
    ("Assert", BINARY, Assert),
    ("ToString", UNARY, ToString),
    ("SortSeq", &[0, 2], SortSeq),
    ("Permutations", UNARY, Permutations),
    ("TLCEval", UNARY, TlcEval),
    ("TLCGet", UNARY, TlcGet),
    ("TLCSet", BINARY, Unsupported("TLCSet")),
    ("RandomElement", UNARY, Unsupported("RandomElement")),
    ("JavaTime", &[], Unsupported("JavaTime")),
    ("Any", &[], Unsupported("Any")),
];

const NATIVE_OPERATORS: &[BuiltinEntry] = &[
    // `Fold(op, base, sequence)` applies `op(item, result)` to each item in order.
    ("Fold", &[2, 0, 0], Fold),
    // `SortedElements(set)` is the sequence of the elements in ascending order.
    ("SortedElements", UNARY, SetToSeq),
    ("KSubset", BINARY, KSubset),
    ("IsFunction", UNARY, IsFunction),
    ("IsInteger", UNARY, IsInteger),
    // `ArgumentError(message, value)` is an evaluation error that names `value`.
    ("ArgumentError", BINARY, ArgumentError),
];

/// The name, the extended module (if any) and the declared operators of each standard module.
pub const STANDARD_MODULES: &[(&str, Option<&str>, &[BuiltinEntry])] = &[
    ("Naturals", None, NATURALS),
    ("Integers", Some("Naturals"), INTEGERS),
    ("Sequences", None, SEQUENCES),
    ("FiniteSets", None, FINITE_SETS),
    ("TLC", None, TLC),
    (NATIVE_MODULE, None, NATIVE_OPERATORS),
];

/// The module of primitives that only library modules can import.
pub const NATIVE_MODULE: &str = "Native";

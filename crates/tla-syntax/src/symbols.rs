//! The keywords, punctuation and operators of TLA+, with their spellings and precedences.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const KEYWORDS: &str = "ASSUME ASSUMPTION AXIOM BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY DEF \
    DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL MODULE \
    OBVIOUS OMITTED ONLY OTHER PROOF PROPOSITION PROVE QED RECURSIVE SUBSET THEN THEOREM \
    UNCHANGED UNION USE VARIABLE VARIABLES WITH _";

/// Each entry of `PUNCTUATION` and `INFIX_OPERATORS` lists the space-separated spellings of one
/// symbol. The first spelling is the canonical name.
const PUNCTUATION: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "]_",
    "{",
    "}",
    ",",
    ":",
    ".",
    "!",
    "@",
    "'",
    "^+",
    "^*",
    "^#",
    "-.",
    ":: ∷",
    "== ≜",
    "<< ⟨ 〈",
    ">> ⟩ 〉",
    ">>_ ⟩_ 〉_",
    "|-> ↦",
    "-> → ⟶",
    "<- ← ⟵",
    r"\A \forall ∀",
    r"\E \exists ∃",
    r"\AA",
    r"\EE",
    r"~ \lnot \neg ¬",
    "[] □",
    "<> ◇",
];

const LEFT_ASSOCIATIVE: bool = true;
const NON_ASSOCIATIVE: bool = false;

/// Each entry is (minimum precedence, maximum precedence, associativity, operators).
const INFIX_OPERATORS: &[(u8, u8, bool, &[&str])] = &[
    (1, 1, NON_ASSOCIATIVE, &["=> ⇒ ⟹"]),
    (2, 2, NON_ASSOCIATIVE, &[r"<=> \equiv ≡ ⇔ ⟺", "~> ↝ ⇝", "-+-> ⇸"]),
    (3, 3, LEFT_ASSOCIATIVE, &[r"/\ \land ∧", r"\/ \lor ∨"]),
    (
        5,
        5,
        NON_ASSOCIATIVE,
        &[
            "=",
            "# /= ≠",
            "<",
            ">",
            r"<= =< \leq ≤",
            r">= \geq ≥",
            r"\in ∈",
            r"\notin ∉",
            r"\subseteq ⊆",
            r"\subset ⊂",
            r"\supset ⊃",
            r"\supseteq ⊇",
            "|- ⊢",
            "|= ⊨",
            "-| ⊣",
            "=| ⫤",
            ":= ≔",
            "::= ⩴",
            r"\prec ≺",
            r"\succ ≻",
            r"\preceq ⪯",
            r"\succeq ⪰",
            r"\sim ∼",
            r"\simeq ≃",
            r"\ll ≪",
            r"\gg ≫",
            r"\asymp ≍",
            r"\approx ≈",
            r"\cong ≅",
            r"\sqsubset ⊏",
            r"\sqsubseteq ⊑",
            r"\sqsupset ⊐",
            r"\sqsupseteq ⊒",
            r"\doteq ≐",
            r"\propto ∝",
        ],
    ),
    (5, 14, LEFT_ASSOCIATIVE, &[r"\cdot ⋅"]),
    (6, 6, LEFT_ASSOCIATIVE, &["@@"]),
    (7, 7, NON_ASSOCIATIVE, &[":>", "<:"]),
    (8, 8, NON_ASSOCIATIVE, &[r"\"]),
    (8, 8, LEFT_ASSOCIATIVE, &[r"\cap \intersect ∩", r"\cup \union ∪"]),
    (9, 9, NON_ASSOCIATIVE, &[".. ‥", "... …"]),
    (9, 13, NON_ASSOCIATIVE, &["!! ‼"]),
    (9, 13, LEFT_ASSOCIATIVE, &["$", "$$", "?? ⁇", "##", r"\uplus ⊎", r"\sqcap ⊓", r"\sqcup ⊔"]),
    (9, 14, NON_ASSOCIATIVE, &[r"\wr ≀"]),
    (10, 10, LEFT_ASSOCIATIVE, &["+", "++", r"\oplus (+) ⊕"]),
    (10, 11, NON_ASSOCIATIVE, &["%"]),
    (10, 11, LEFT_ASSOCIATIVE, &["%%", "|", "|| ‖"]),
    (10, 13, LEFT_ASSOCIATIVE, &[r"\X \times ×"]),
    (11, 11, LEFT_ASSOCIATIVE, &["-", "--", r"\ominus (-) ⊖"]),
    (13, 13, NON_ASSOCIATIVE, &["/", "//", r"\div ÷", r"\oslash (/) ⊘"]),
    (
        13,
        13,
        LEFT_ASSOCIATIVE,
        &[
            "*",
            "**",
            "&",
            "&&",
            r"\o \circ ∘",
            r"\odot (.) ⊙",
            r"\otimes (\X) ⊗",
            r"\star ⋆",
            r"\bigcirc ◯",
            r"\bullet ●",
        ],
    ),
    (14, 14, NON_ASSOCIATIVE, &["^", "^^"]),
];

pub const POSTFIX_OPERATORS: [&str; 4] = ["'", "^+", "^*", "^#"];

/// An operator with a precedence range. Combining two operators whose ranges overlap requires
/// parentheses.
#[derive(Clone, Copy)]
pub struct Operator {
    pub name: &'static str,
    pub min_precedence: u8,
    pub max_precedence: u8,
    pub is_associative: bool,
}

static INFIX_BY_SPELLING: LazyLock<FxHashMap<&str, Operator>> = LazyLock::new(|| {
    let mut table = FxHashMap::default();
    for &(min_precedence, max_precedence, is_associative, entries) in INFIX_OPERATORS {
        for (spelling, name) in list_spellings(entries) {
            table.insert(
                spelling,
                Operator { name, min_precedence, max_precedence, is_associative },
            );
        }
    }
    table
});

static CANONICAL_NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let keywords = KEYWORDS.split(' ').map(|word| (word, word));
    let infix_names =
        INFIX_BY_SPELLING.iter().map(|(spelling, operator)| (*spelling, operator.name));
    keywords.chain(infix_names).chain(list_spellings(PUNCTUATION)).collect()
});

fn list_spellings(entries: &[&'static str]) -> impl Iterator<Item = (&'static str, &'static str)> {
    entries.iter().flat_map(|entry| {
        let name = entry.split_once(' ').map_or(*entry, |(first_spelling, _)| first_spelling);
        entry.split(' ').map(move |spelling| (spelling, name))
    })
}

/// Returns the canonical name of `spelling`, or `None` if `spelling` is not a keyword or symbol.
pub fn get_canonical_name(spelling: &str) -> Option<&'static str> {
    CANONICAL_NAMES.get(spelling).copied()
}

/// Returns the byte length and canonical name of the longest symbol that is a prefix of `text`.
pub fn match_longest_symbol(text: &str) -> Option<(usize, &'static str)> {
    (1..=r"\sqsubseteq".len())
        .rev()
        .find_map(|length| Some((length, get_canonical_name(text.get(..length)?)?)))
}

pub fn find_infix_operator(name: &str) -> Option<Operator> {
    INFIX_BY_SPELLING.get(name).copied()
}

pub fn find_prefix_operator(name: &str) -> Option<Operator> {
    let (name, min_precedence, max_precedence) = match get_canonical_name(name)? {
        "-" => ("-.", 12, 12),
        "~" => ("~", 4, 4),
        name @ ("[]" | "<>" | "ENABLED" | "UNCHANGED") => (name, 4, 15),
        name @ ("SUBSET" | "UNION" | "DOMAIN") => (name, 10, 13),
        _ => return None,
    };
    Some(Operator { name, min_precedence, max_precedence, is_associative: false })
}

-------------------------------- MODULE Views --------------------------------
(* Constructors and text helpers for views. docs/views.md is the reference.  *)
(*                                                                           *)
(* A text or a key is a string, a number, a model value, or a tuple of       *)
(* those. Tuples inside tuples are flattened, in texts and in lists alike.   *)
EXTENDS Integers, Sequences, FiniteSets, TLC

\* Lists

When(condition, item) == IF condition THEN <<item>> ELSE <<>>

RECURSIVE Sorted(_)
Sorted(set) ==
    IF set = {} THEN <<>>
    ELSE LET least == CHOOSE element \in set : TRUE
         IN  <<least>> \o Sorted(set \ {least})

Map(items, Item(_)) == [i \in 1..Len(items) |-> Item(items[i])]

Each(set, Item(_)) == Map(Sorted(set), Item)

\* The 1-based index of `element` in Sorted(set).
Rank(element, set) == CHOOSE i \in 1..Cardinality(set) : Sorted(set)[i] = element

\* Texts

\* "a", "a and b", "a, b and c", or `none`.
Listed(texts, none) ==
    IF texts = <<>> THEN none
    ELSE [i \in 1..Len(texts) |->
            <<CASE i = 1 -> "" [] i = Len(texts) -> " and " [] OTHER -> ", ", texts[i]>>]

Counted(count, one, many) == <<count, " ", IF count = 1 THEN one ELSE many>>

Upper(text) == [upper |-> text]

\* Keeps the parts of a text together as one item of a list.
Whole(text) == [whole |-> text]

\* Screens. Add further fields with @@.

Avatar(text, tint) == [text |-> text, tint |-> tint]
Chip(text, tone) == [text |-> text, tone |-> tone]
Button(label, tap, whyNot) == [label |-> label, tap |-> tap, whyNot |-> whyNot]
Row(key, title) == [key |-> key, title |-> title]
Section(key, title, rows, empty) == [key |-> key, title |-> title, rows |-> rows, empty |-> empty]
Phone(title, avatar, sections) == [title |-> title, avatar |-> avatar, sections |-> sections]
Panel(title, sections) == [title |-> title, sections |-> sections]

\* Findings

Finding(says, marks) == [says |-> says, marks |-> marks]

\* Refers to a row. If the row is missing, `absent` is its placeholder text.
Mark(section, row, absent) == [section |-> section, row |-> row, absent |-> absent]
=============================================================================

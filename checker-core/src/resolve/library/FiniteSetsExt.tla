---- MODULE FiniteSetsExt_Overrides ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Native

FoldSet(op(_, _), base, S) == Fold(op, base, SortedElements(S))
Quantify(S, Test(_)) == Fold(LAMBDA item, count : IF Test(item) THEN count + 1 ELSE count, 0, SortedElements(S))
kSubset(k, S) == KSubset(k, S)
====

---- MODULE FiniteSetsExt ----
EXTENDS FiniteSets, Functions, FiniteSetsExt_Overrides
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL INSTANCE Native

ReduceSet(op(_, _), S, base) == FoldSet(op, base, S)
MapThenSumSet(f(_), S) == MapThenFoldSet(+, 0, f, LAMBDA remaining : SortedElements(remaining)[1], S)
SumSet(S) == FoldSet(+, 0, S)
ProductSet(S) == FoldSet(LAMBDA a, b : a * b, 1, S)

\* `SortedElements` is in ascending order. The comparison rejects an element that is not an integer.
LOCAL RequireNonEmpty(S) == IF S = {} THEN ArgumentError("Min and Max expect a non-empty set", S) ELSE S
Min(S) == CHOOSE item \in {SortedElements(RequireNonEmpty(S))[1]} : item <= item
Max(S) ==
  LET items == SortedElements(RequireNonEmpty(S)) IN CHOOSE item \in {items[Len(items)]} : item >= items[1]

FlattenSet(sets) == UNION sets
SymDiff(S, T) == (S \cup T) \ (S \cap T)
ChooseUnique(S, Test(_)) == CHOOSE item \in S : {other \in S : Test(other)} = {item}

Choices(sets) ==
  LET Extend(set, choices) == {choice @@ (set :> item) : choice \in choices, item \in set}
  IN {Range(choice) : choice \in Fold(Extend, {<<>>}, SortedElements(sets))}
====

---- MODULE SequencesExt_Overrides ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL INSTANCE Functions_Overrides
LOCAL INSTANCE Native

\* Unlike `Len`, it rejects a string.
LOCAL CountItems(s) == IF IsFunction(s) THEN Len(s) ELSE ArgumentError("Expected a sequence", s)
LOCAL ReverseItems(s) == [index \in 1..CountItems(s) |-> s[Len(s) + 1 - index]]
LOCAL ListIndices(s, from, to) ==
  IF CountItems(s) >= to /\ from >= 1 THEN SortedElements(from..to)
  ELSE IF from > to THEN <<>>
  ELSE ArgumentError("Expected a range of indices within the sequence", <<s, from, to>>)
\* The first of `indices` whose item passes `Test`, or 0.
LOCAL FindIndex(s, indices, Test(_)) ==
  Fold(LAMBDA index, found : IF found = 0 /\ Test(s[index]) THEN index ELSE found, 0, indices)
LOCAL RemoveMatch(s, Test(_)) ==
  LET index == FindIndex(s, ListIndices(s, 1, Len(s)), Test)
  IN IF index = 0 THEN s ELSE SubSeq(s, 1, index - 1) \o SubSeq(s, index + 1, Len(s))
LOCAL HasPrefix(s, prefix) ==
  IF IsFunction(s) # IsFunction(prefix)
  THEN ArgumentError("Expected two sequences or two strings", <<prefix, s>>)
  ELSE Len(prefix) <= Len(s) /\ prefix = SubSeq(s, 1, Len(prefix))

SetToSeq(S) == SortedElements(S)
SetToSeqs(S) ==
  LET items == SortedElements(S)
  IN {[index \in DOMAIN items |-> order[items[index]]] : order \in Permutations(S)}

\* With `= TRUE`, an action does not branch on each matching index.
Contains(s, item) == (\E index \in 1..CountItems(s) : s[index] = item) = TRUE
SelectInSubSeq(s, from, to, Test(_)) == FindIndex(s, ListIndices(s, from, to), Test)
SelectLastInSubSeq(s, from, to, Test(_)) == FindIndex(s, ReverseItems(ListIndices(s, from, to)), Test)
SelectInSeq(s, Test(_)) == FindIndex(s, ListIndices(s, 1, Len(s)), Test)
SelectLastInSeq(s, Test(_)) == FindIndex(s, ReverseItems(ListIndices(s, 1, Len(s))), Test)
RemoveFirstMatch(s, Test(_)) == RemoveMatch(s, Test)
RemoveFirst(s, item) == RemoveMatch(s, LAMBDA other : other = item)

IsPrefix(prefix, s) == HasPrefix(s, prefix)
Suffixes(s) == {SubSeq(s, count + 1, Len(s)) : count \in 0..CountItems(s)}
AllSubSeqs(s) == Fold(LAMBDA item, parts : parts \cup {Append(part, item) : part \in parts}, {<<>>}, s)
LongestCommonPrefix(S) ==
  LET first == IF S = {} THEN ArgumentError("Expected a non-empty set", S) ELSE SortedElements(S)[1]
      Extend(length, longest) ==
        IF \A s \in S : HasPrefix(s, SubSeq(first, 1, length)) THEN length ELSE longest
  IN SubSeq(first, 1, Fold(Extend, 0, SortedElements(0..Len(first))))

FoldSeq(op(_, _), base, s) == FoldFunction(op, base, s)
FoldLeft(op(_, _), base, s) == Fold(LAMBDA item, result : op(result, item), base, s)
FoldRight(op(_, _), s, base) == Fold(op, base, ReverseItems(s))
FoldLeftDomain(op(_, _), base, s) ==
  Fold(LAMBDA index, result : op(result, index), base, ListIndices(s, 1, Len(s)))
FoldRightDomain(op(_, _), s, base) == Fold(op, base, ReverseItems(ListIndices(s, 1, Len(s))))

\* Replaces the first `limit` occurrences of `old`, from left to right and without overlap.
RECURSIVE ReplaceOccurrences(_, _, _, _)
LOCAL ReplaceOccurrences(new, old, s, limit) ==
  IF limit = 0 \/ Len(s) < Len(old) THEN s
  ELSE IF Len(old) = 0 /\ limit > 1
    THEN new \o SubSeq(s, 1, 1) \o ReplaceOccurrences(new, old, Tail(s), limit - 1)
  ELSE IF HasPrefix(s, old)
    THEN new \o ReplaceOccurrences(new, old, SubSeq(s, Len(old) + 1, Len(s)), limit - 1)
  ELSE SubSeq(s, 1, 1) \o ReplaceOccurrences(new, old, Tail(s), limit)
ReplaceFirstSubSeq(new, old, s) == ReplaceOccurrences(new, old, s, 1)
ReplaceAllSubSeqs(new, old, s) == IF old = s THEN new ELSE ReplaceOccurrences(new, old, s, Len(s))
====

---- MODULE SequencesExt ----
EXTENDS Sequences, FiniteSetsExt, Bags, SequencesExt_Overrides
LOCAL INSTANCE Native

ToSet(s) == {s[key] : key \in DOMAIN s}
ToBag(s) == [item \in Range(s) |-> Cardinality({key \in DOMAIN s : s[key] = item})]
SetToSortSeq(S, Precedes(_, _)) == SortSeq(SetToSeq(S), Precedes)
SetToAllKPermutations(S) == UNION {SetToSeqs(part) : part \in SUBSET S}
TupleOf(S, length) == [1..length -> S]
SeqOf(S, max_length) == UNION {[1..length -> S] : length \in 0..max_length}
BoundedSeq(S, max_length) == SeqOf(S, max_length)

Cons(item, s) == <<item>> \o s
Snoc(item, s) == Append(s, item)
Last(s) == s[Len(s)]
LOCAL Take(s, count) == SubSeq(s, 1, count)
LOCAL Drop(s, count) == SubSeq(s, count + 1, Len(s))
Front(s) == Take(s, Len(s) - 1)
Reverse(s) == [index \in 1..Len(s) |-> s[Len(s) + 1 - index]]
Zip(s, t) == [index \in (1..Len(s)) \cap (1..Len(t)) |-> <<s[index], t[index]>>]
SeqMod(a, b) == LET remainder == a % b IN IF remainder > 0 THEN remainder ELSE b

IsSorted(s, Precedes(_, _)) ==
  \A later \in 2..Len(s) : \A earlier \in 1..(later - 1) : Precedes(s[earlier], s[later])

InsertAt(s, index, item) == Take(s, index - 1) \o <<item>> \o Drop(s, index - 1)
RemoveAt(s, index) == Take(s, index - 1) \o Drop(s, index)
ReplaceAt(s, index, item) == [s EXCEPT ![index] = item]
Remove(s, item) == SelectSeq(s, LAMBDA other : other # item)
ReplaceAll(s, old, new) == [index \in 1..Len(s) |-> IF s[index] # old THEN s[index] ELSE new]

IsSuffix(suffix, s) == IsPrefix(Reverse(suffix), Reverse(s))
IsStrictPrefix(prefix, s) == IsPrefix(prefix, s) /\ prefix # s
IsStrictSuffix(suffix, s) == IsSuffix(suffix, s) /\ suffix # s
Prefixes(s) == {Take(s, count) : count \in 0..Len(s)}
SubSeqs(s) == {SubSeq(s, skipped + 1, last) : skipped, last \in 0..Len(s)}
CommonPrefixes(S) == {prefix \in UNION {Prefixes(s) : s \in S} : \A s \in S : IsPrefix(prefix, s)}

FlattenSeq(parts) ==
  IF Len(parts) = 0 THEN parts
  ELSE Fold(LAMBDA index, result : result \o parts[index], parts[1], SortedElements(2..Len(parts)))
====

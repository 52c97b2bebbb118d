---- MODULE CommunityOperators ----
EXTENDS Integers, Sequences, FiniteSets, TLC, Folds, Functions, FiniteSetsExt, SequencesExt, Bitwise, UndirectedGraphs
VARIABLE x
Facts == <<
  FoldSet(Cons, <<>>, {2, 1, 3}) = <<3, 2, 1>>,
  FoldSeq(Cons, <<>>, <<5, 4, 6>>) = <<6, 4, 5>>,
  FoldLeft(Append, <<>>, <<5, 4>>) = <<5, 4>> /\ FoldRight(Cons, <<5, 4>>, <<>>) = <<5, 4>>,
  MapThenFoldSet(Cons, <<>>, LAMBDA n : n + 1, Max, {1, 2}) = <<3, 2>>,
  SetToSeq({3, 1}) = <<1, 3>> /\ SetToSortSeq({3, 1}, >) = <<3, 1>> /\ SetToSeqs({}) = {<<>>},
  Min({-1, 2}) = -1 /\ SumSet(1..4) = 10 /\ kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}},
  IsPrefix(<<1>>, <<1, 2>>) /\ IsPrefix("a", "ab") /\ ~IsStrictSuffix(<<2>>, <<2>>),
  InsertAt(<<1, 2>>, 2, 7) = <<1, 7, 2>> /\ RemoveFirst(<<1, 2, 1>>, 1) = <<2, 1>>,
  FlattenSeq(<<<<1>>, <<>>, <<2, 3>>>>) = <<1, 2, 3>> /\ Zip(<<1, 2>>, <<3>>) = <<<<1, 3>>>>,
  Range(<<4, 4>>) = {4} /\ ~IsInjective(<<4, 4>>) /\ AntiFunction(<<5, 6>>) = (5 :> 1 @@ 6 :> 2),
  <<1, 0>> \in BoundedSeq(0..1, 2) /\ Cardinality(Bijection(1..3, 1..3)) = 6,
  12 & 10 = 8 /\ 12 | 10 = 14 /\ 12 ^^ 10 = 6 /\ Not(5) = 2 /\ shiftR(13, 2) = 3,
  ConnectedComponents([node |-> 1..4, edge |-> {{1, 2}, {2, 4}}]) = {{1, 2, 4}, {3}}
>>
Init == x = 1
Next == x <= Len(Facts) /\ Facts[x] /\ x' = x + 1
====

---- MODULE BagOperators ----
EXTENDS Integers, Sequences, Bags, BagsExt
VARIABLE x
Facts == <<
  SetToBag({5}) (+) SetToBag({5, 6}) = (5 :> 2 @@ 6 :> 1),
  (5 :> 2 @@ 6 :> 1) (-) (5 :> 1 @@ 6 :> 3) = 5 :> 1,
  IsABag(EmptyBag) /\ IsABag(<<2>>) /\ ~IsABag(<<0>>),
  BagUnion({<<1>>, <<2, 1>>}) = <<3, 1>>,
  <<1>> \sqsubseteq <<1, 1>> /\ ~(<<2>> \sqsubseteq <<1, 1>>),
  SubBag(<<2, 1>>) = {<<>>, <<1>>, <<2>>, 2 :> 1, <<1, 1>>, <<2, 1>>},
  BagOfAll(LAMBDA n : n % 2, <<1, 2, 3>>) = (0 :> 2 @@ 1 :> 4),
  BagCardinality(<<2, 3>>) = 5 /\ CopiesIn(3, <<2>>) = 0 /\ BagIn(1, <<2>>) /\ BagToSet(<<2>>) = {1},
  BagAdd(BagRemove(<<1, 2>>, 1), 2) = 2 :> 3 /\ BagRemoveAll(<<1, 2>>, 2) = <<1>>,
  SumBag(<<1, 2>>) = 5 /\ ProductBag(<<1, 3>>) = 8 /\ FoldBag(Append, <<>>, <<1, 2>>) = <<1, 2, 2>>
>>
Init == x = 1
Next == x <= Len(Facts) /\ Facts[x] /\ x' = x + 1
====

---- MODULE Bags_Overrides ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE TLC
LOCAL INSTANCE Native

LOCAL HasPositiveCounts(bag) == (\A item \in DOMAIN bag : bag[item] > 0) = TRUE
LOCAL RequireBag(bag) ==
  IF HasPositiveCounts(bag) THEN bag ELSE ArgumentError("Expected a bag with positive counts", bag)
LOCAL GetCount(item, bag) == IF item \in DOMAIN bag THEN bag[item] + 0 ELSE 0
LOCAL AddCounts(a, b) == [item \in DOMAIN a \cup DOMAIN b |-> GetCount(item, a) + GetCount(item, b)]

EmptyBag == <<>>
IsABag(bag) == IsFunction(bag) /\ (\A item \in DOMAIN bag : IsInteger(bag[item]) /\ bag[item] > 0) = TRUE
SetToBag(S) == [item \in S |-> 1]
BagToSet(bag) == DOMAIN bag
BagIn(item, bag) == (item \in DOMAIN bag) = TRUE
CopiesIn(item, bag) == GetCount(item, bag)
BagCardinality(bag) == Fold(LAMBDA item, sum : bag[item] + sum, 0, SortedElements(DOMAIN RequireBag(bag)))

a (+) b == AddCounts(RequireBag(a), RequireBag(b))
a (-) b == [item \in {item \in DOMAIN a : a[item] > GetCount(item, b)} |-> a[item] - GetCount(item, b)]
a \sqsubseteq b == (\A item \in DOMAIN a : a[item] <= GetCount(item, b)) = TRUE
BagUnion(bags) == Fold(AddCounts, <<>>, SortedElements(bags))
BagOfAll(F(_), bag) ==
  Fold(LAMBDA item, result : AddCounts(result, F(item) :> bag[item]), <<>>, SortedElements(DOMAIN bag))
SubBag(bag) ==
  LET Extend(item, parts) ==
        parts \cup {part @@ (item :> count) : part \in parts, count \in 1..bag[item]}
  IN Fold(Extend, {<<>>}, SortedElements(DOMAIN RequireBag(bag)))
====

---- MODULE Bags ----
EXTENDS TLC, Bags_Overrides
====

---- MODULE BagsExt_Overrides ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Native

FoldBag(op(_, _), base, bag) ==
  LET FoldCopies(item, start) ==
        IF bag[item] > 0 THEN Fold(LAMBDA copy, result : op(result, item), start, SortedElements(1..bag[item]))
        ELSE ArgumentError("FoldBag expects a bag with positive counts", bag)
  IN Fold(FoldCopies, base, SortedElements(DOMAIN bag))
====

---- MODULE BagsExt ----
EXTENDS BagsExt_Overrides
LOCAL INSTANCE TLC
LOCAL INSTANCE Naturals

LOCAL RemoveKey(bag, item) == [key \in DOMAIN bag \ {item} |-> bag[key]]
BagAdd(bag, item) == IF item \in DOMAIN bag THEN [bag EXCEPT ![item] = @ + 1] ELSE bag @@ (item :> 1)
BagRemove(bag, item) ==
  IF item \in DOMAIN bag /\ bag[item] = 1 THEN RemoveKey(bag, item) ELSE [bag EXCEPT ![item] = @ - 1]
BagRemoveAll(bag, item) == RemoveKey(bag, item)
SumBag(bag) == FoldBag(+, 0, bag)
ProductBag(bag) == FoldBag(LAMBDA a, b : a * b, 1, bag)
====

---- MODULE Folds ----
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
  LET RECURSIVE FoldRemaining(_)
      FoldRemaining(remaining) ==
        IF remaining = {} THEN base
        ELSE LET item == choose(remaining) IN op(f(item), FoldRemaining(remaining \ {item}))
  IN FoldRemaining(S)
====

---- MODULE Functions_Overrides ----
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Native

LOCAL GetValues(f) == {f[key] : key \in DOMAIN f}
LOCAL FoldValues(op(_, _), base, f, keys) ==
  IF IsFunction(f) THEN Fold(LAMBDA key, result : op(f[key], result), base, SortedElements(keys))
  ELSE ArgumentError("Expected a function to fold", f)

IsInjective(f) == Cardinality(GetValues(f)) = Cardinality(DOMAIN f)
AntiFunction(f) == [value \in GetValues(f) |-> CHOOSE key \in DOMAIN f : f[key] = value]
FoldFunctionOnSet(op(_, _), base, f, keys) == FoldValues(op, base, f, keys)
FoldFunction(op(_, _), base, f) == FoldValues(op, base, f, DOMAIN f)
====

---- MODULE Functions ----
EXTENDS Integers, Folds, Functions_Overrides

Range(f) == {f[key] : key \in DOMAIN f}
Restrict(f, keys) == [key \in keys |-> f[key]]
RestrictDomain(f, Test(_)) == Restrict(f, {key \in DOMAIN f : Test(key)})
RestrictValues(f, Test(_)) == Restrict(f, {key \in DOMAIN f : Test(f[key])})
IsRestriction(part, whole) ==
  \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]
Pointwise(f, g, op(_, _)) == [key \in DOMAIN f |-> op(f[key], g[key])]

Inverse(f, S, T) ==
  LET values == Range(f) IN [value \in T |-> CHOOSE key \in S : value \notin values \/ f[key] = value]

Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : T \subseteq {f[key] : key \in S}}
Bijection(S, T) == {f \in Injection(S, T) : f \in Surjection(S, T)}
LOCAL IsNonEmpty(S) == (\E item \in S : TRUE) = TRUE
ExistsInjection(S, T) == IsNonEmpty(Injection(S, T))
ExistsSurjection(S, T) == IsNonEmpty(Surjection(S, T))
ExistsBijection(S, T) == IsNonEmpty(Bijection(S, T))

SumFunctionOnSet(f, keys) == FoldFunctionOnSet(+, 0, f, keys)
SumFunction(f) == SumFunctionOnSet(f, DOMAIN f)
====

---- MODULE SymmetryWithView ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT P
VARIABLE f
Init == f = [p \in P |-> 0]
Next == \E p \in P : f' = [f EXCEPT ![p] = (@ + 1) % 4]
Sym == Permutations(P)
Shown == [p \in P |-> IF f[p] = 3 THEN 0 ELSE f[p]]
====

---- MODULE SymmetryClosesGroup ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANTS P, V
VARIABLE f
Init == f = [p \in P |-> {}]
Next == \E p \in P, v \in V : f' = [f EXCEPT ![p] = @ \cup {v}]
Sym == Permutations(P) \cup Permutations(V)
====

---- MODULE SymmetryChangingDomain ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT P
VARIABLES f, g
Init == f = [p \in P |-> 0] /\ \E p \in P : g = [q \in P \ {p} |-> p]
Next == \E p \in P :
                    \/ f' = [q \in DOMAIN f \ {p} |-> f[q]] /\ g' = g
                    \/ \E n \in 0..1 : f' = (p :> n) @@ f /\ g' = g
                    \/ g' = [g EXCEPT ![p] = p] /\ f' = f
Sym == Permutations(P)
====

---- MODULE RecursiveAction ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLES x, y
RECURSIVE Pick(_)
Pick(S) == S # {} /\ LET n == CHOOSE n \in S : TRUE IN x' = n \/ Pick(S \ {n})
Init == x = 0 /\ y = 0
Next == Pick(0..(y + 1)) /\ y' = x % 3
====

---- MODULE FairnessOverEmptySet ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
Spec == Init /\ [][Count]_x /\ \E p \in {} : WF_x(Count)
Inv == x < 3
====

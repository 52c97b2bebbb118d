---- MODULE LargeForallAfterAssignment ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
Next == Count /\ \A i, j \in 1..150 : i = j \/ x >= 0
====

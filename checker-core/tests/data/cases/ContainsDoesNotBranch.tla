---- MODULE ContainsDoesNotBranch ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
Next == Contains(<<x, x>>, x) /\ Count
====

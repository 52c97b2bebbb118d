---- MODULE RefinementWithParameter ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
---- MODULE Rising ----
VARIABLE c
Spec == [][c' > c]_c
====
R(v) == INSTANCE Rising WITH c <- v
Prop == R(x + 1)!Spec
====

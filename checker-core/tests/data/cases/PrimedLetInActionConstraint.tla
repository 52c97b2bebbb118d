---- MODULE PrimedLetInActionConstraint ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
Grows == LET v == x + 1 IN v' > v
Inv == x < 3
====

---- MODULE PrimedArgumentInProperty ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
Grows(v) == v' >= v
Prop == [][Grows(x + 1)]_x
====

---- MODULE LevelInActionConstraint ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 1
Next == x' = x + 1
Shallow == TLCGet("level") < 5
====

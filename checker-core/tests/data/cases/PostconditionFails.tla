---- MODULE PostconditionFails ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Post == TLCGet("distinct") = 5
====

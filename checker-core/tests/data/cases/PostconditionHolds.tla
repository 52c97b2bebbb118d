---- MODULE PostconditionHolds ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Post == TLCGet("stats").diameter = 4 /\ TLCGet("distinct") = 4 /\ TLCGet("generated") = 5
====

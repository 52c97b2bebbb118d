---- MODULE CfgOperatorTable ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT After(_)
VARIABLE x
Init == x = 0
Next == x' = After(x)
====

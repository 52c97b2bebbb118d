---- MODULE EnabledInProperty ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Twice == 2 * x
Prop == [][Twice' >= 0 /\ ENABLED (x' = 9 /\ Twice' = 18) /\ Twice' < 8]_x
====

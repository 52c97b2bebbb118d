---- MODULE NumberedSubexpressions ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
All == /\ x >= 0
       /\ x < 3
       /\ x < 2
THEOREM Sum == 1 + 1 = 2
ASSUME Sum!:
Second == All!2
====

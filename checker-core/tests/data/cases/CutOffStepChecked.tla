---- MODULE CutOffStepChecked ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Up == x' > x
Rises == [][Up]_x
====

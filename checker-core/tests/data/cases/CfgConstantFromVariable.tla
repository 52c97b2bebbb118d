---- MODULE CfgConstantFromVariable ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT N
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Now == x
Inv == N >= 0
====

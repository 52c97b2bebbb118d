---- MODULE OverrideInModule ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
I == INSTANCE Lib
Five == 5
Init == x = 0
Next == I!Step
Inv == I!Limit = 5
====
---- MODULE Lib ----
EXTENDS Integers
VARIABLE x
Limit == 2
Step == x' = (x + 1) % Limit
====

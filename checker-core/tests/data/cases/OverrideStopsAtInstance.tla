---- MODULE OverrideStopsAtInstance ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
INSTANCE Lib
Five == 5
Init == x = 0
Next == Step
Inv == Limit = 5
====
---- MODULE Lib ----
EXTENDS Integers
VARIABLE x
Limit == 2
Step == x' = (x + 1) % Limit
====

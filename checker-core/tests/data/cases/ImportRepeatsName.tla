---- MODULE ImportRepeatsName ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Limit == 7
INSTANCE Lib
Init == x = 0
Next == Step
Inv == Limit = 7
====
---- MODULE Lib ----
EXTENDS Integers
VARIABLE x
Limit == 2
Step == x' = (x + 1) % Limit
====

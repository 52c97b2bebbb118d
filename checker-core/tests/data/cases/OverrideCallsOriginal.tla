---- MODULE OverrideCallsOriginal ----
EXTENDS Lib
I == INSTANCE Lib
More == I!Limit + 3
Init == x = 0
Next == I!Step
====
---- MODULE Lib ----
EXTENDS Integers
VARIABLE x
Limit == 2
Step == x' = (x + 1) % Limit
====

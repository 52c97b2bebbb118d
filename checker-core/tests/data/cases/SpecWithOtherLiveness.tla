---- MODULE SpecWithOtherLiveness ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Spec == Init /\ [][Next]_x /\ []<>(x = 1) /\ (x = 0 => WF_x(Next))
====

---- MODULE InfiniteSetInRecord ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Types == [count |-> Nat, flag |-> {TRUE}]
Inv == x \in Types.count /\ x - 3 \in DOMAIN [n \in Int |-> n] /\ -1 \notin Types.count
====

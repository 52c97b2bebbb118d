---- MODULE Counter ----
(* A lost update. It shares the variable pc with Lock. *)
EXTENDS Naturals, FiniteSets
CONSTANT Threads
VARIABLES pc, seen, count

Untouched == count = 0

Init ==
    /\ pc = [t \in Threads |-> "read"]
    /\ seen = [t \in Threads |-> 0]
    /\ count = 0

Read(t) ==
    /\ pc[t] = "read"
    /\ seen' = [seen EXCEPT ![t] = count]
    /\ pc' = [pc EXCEPT ![t] = "write"]
    /\ UNCHANGED count

Write(t) ==
    /\ pc[t] = "write"
    /\ count' = seen[t] + 1
    /\ pc' = [pc EXCEPT ![t] = "done"]
    /\ UNCHANGED seen

Next == \E t \in Threads : Read(t) \/ Write(t)

TypeOK == count \in 0..Cardinality(Threads)
AllCounted == count = Cardinality({t \in Threads : pc[t] = "done"})
====

---- MODULE Lock ----
(* An archived copy of ../Lock.tla, whose verdict differs. *)
EXTENDS Naturals, FiniteSets
CONSTANTS Procs, Atomic, MaxEntries
VARIABLES pc, locked, entries

Unlocked == ~locked

Init ==
    /\ pc = [p \in Procs |-> "idle"]
    /\ locked = FALSE
    /\ entries = 0

Test(p) ==
    /\ pc[p] = "idle"
    /\ Unlocked
    /\ pc' = [pc EXCEPT ![p] = "ready"]
    /\ UNCHANGED <<locked, entries>>

Enter(p) ==
    /\ pc[p] = "ready"
    /\ entries < MaxEntries
    /\ Unlocked
    /\ locked' = TRUE
    /\ entries' = entries + 1
    /\ pc' = [pc EXCEPT ![p] = "critical"]

Leave(p) ==
    /\ pc[p] = "critical"
    /\ locked' = FALSE
    /\ pc' = [pc EXCEPT ![p] = "idle"]
    /\ UNCHANGED entries

Next == \E p \in Procs : Test(p) \/ Enter(p) \/ Leave(p)

TypeOK == entries \in 0..MaxEntries
MutualExclusion == Cardinality({p \in Procs : pc[p] = "critical"}) <= 1
FewEntries == entries < 3
====

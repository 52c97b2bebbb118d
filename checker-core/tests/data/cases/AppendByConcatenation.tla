---- MODULE AppendByConcatenation ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE s
Init == s = <<>>
Next == \/ Len(s) < 10 /\ \E e \in 0..1 : s' = s \o <<e>>
        \/ s # <<>> /\ s' = Tail(s)
====

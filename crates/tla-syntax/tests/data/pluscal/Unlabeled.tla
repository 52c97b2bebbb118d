---- MODULE Unlabeled ----
EXTENDS Integers, Sequences
\* PlusCal options (-labelRoot Step)
(* --algorithm Unlabeled {
  variables low = 0, high = 3;
  procedure Raise() { low := low + 1; return }
  {
    high := 4;
    if (low < high) { with (next \in {low, high}) { high := next } };
    low := 1;
    low := 2;
    while (low < high) { call Raise(); assert	low > 0 /\ high > 0 }
  }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "dfadd68" /\ chksum(tla) = "745049f7")
VARIABLES pc, low, high, stack

vars == << pc, low, high, stack >>

Init == (* Global variables *)
        /\ low = 0
        /\ high = 3
        /\ stack = << >>
        /\ pc = "Step2"

Step1 == /\ pc = "Step1"
         /\ low' = low + 1
         /\ pc' = Head(stack).pc
         /\ stack' = Tail(stack)
         /\ high' = high

Raise == Step1

Step2 == /\ pc = "Step2"
         /\ high' = 4
         /\ IF low < high'
               THEN /\ pc' = "Step3"
               ELSE /\ pc' = "Step4"
         /\ UNCHANGED << low, stack >>

Step3 == /\ pc = "Step3"
         /\ \E next \in {low, high}:
              high' = next
         /\ pc' = "Step4"
         /\ UNCHANGED << low, stack >>

Step4 == /\ pc = "Step4"
         /\ low' = 1
         /\ pc' = "Step5"
         /\ UNCHANGED << high, stack >>

Step5 == /\ pc = "Step5"
         /\ low' = 2
         /\ pc' = "Step6"
         /\ UNCHANGED << high, stack >>

Step6 == /\ pc = "Step6"
         /\ IF low < high
               THEN /\ stack' = << [ procedure |->  "Raise",
                                     pc        |->  "Step7" ] >>
                                 \o stack
                    /\ pc' = "Step1"
               ELSE /\ pc' = "Done"
                    /\ stack' = stack
         /\ UNCHANGED << low, high >>

Step7 == /\ pc = "Step7"
         /\ Assert(low > 0 /\ high > 0, 
                   "Failure of assertion at line 12, column 40.")
         /\ pc' = "Step6"
         /\ UNCHANGED << low, high, stack >>

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == pc = "Done" /\ UNCHANGED vars

Next == Raise \/ Step2 \/ Step3 \/ Step4 \/ Step5 \/ Step6 \/ Step7
           \/ Terminating

Spec == Init /\ [][Next]_vars

Termination == <>(pc = "Done")

\* END TRANSLATION 
====

---- MODULE Keywords ----
EXTENDS Integers
(* --fair algorithm Keywords
variables total = 0, step \in 1..2, unset;
macro Reset() begin total := 0 end macro;
begin
  while total < 10 do
    if total = 5 then Reset()
    elsif total = 7 then goto Done
    else total := total + step
    end if
  end while
end algorithm *)
\* BEGIN TRANSLATION (chksum(pcal) = "7c28162a" /\ chksum(tla) = "83bbb8a1")
CONSTANT defaultInitValue
VARIABLES pc, total, step, unset

vars == << pc, total, step, unset >>

Init == (* Global variables *)
        /\ total = 0
        /\ step \in 1..2
        /\ unset = defaultInitValue
        /\ pc = "Lbl_1"

Lbl_1 == /\ pc = "Lbl_1"
         /\ IF total < 10
               THEN /\ IF total = 5
                          THEN /\ total' = 0
                               /\ pc' = "Lbl_1"
                          ELSE /\ IF total = 7
                                     THEN /\ pc' = "Done"
                                          /\ total' = total
                                     ELSE /\ total' = total + step
                                          /\ pc' = "Lbl_1"
               ELSE /\ pc' = "Done"
                    /\ total' = total
         /\ UNCHANGED << step, unset >>

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == pc = "Done" /\ UNCHANGED vars

Next == Lbl_1
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)

Termination == <>(pc = "Done")

\* END TRANSLATION
====

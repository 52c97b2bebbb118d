---- MODULE Braces ----
EXTENDS Integers, Sequences, TLC
(* --algorithm Braces {
  variables count = 0, lock = FALSE, done = [id \in 0..2 |-> FALSE], log = [last |-> 0];
  define { IsFull == count >= 3 }
  macro Record(target, value, ignored) { target := value + 1 }
  macro Unused() { count := 77 }
  procedure Finish(owner = 0)
    variable index = 5;
  { mark: done[owner] := TRUE || done[0] := index > 2; return }
  fair+ process (Worker \in 1..2)
    variables index \in {7, 8}, seen = <<>>;
  {
    acquire:+ await ~lock; lock := TRUE;
    work: while (count < 3) {
      with (step \in {1, 2}, next = count + step) { count := next };
      seen := Append(seen, index * self);
      Record(log.last, count * 2, 99 - 98)
    };
    release: lock := FALSE;
    call Finish(self)
  }
  process (Monitor = 0)
    variable ticks = 0;
  {
    work: while (TRUE) {
      either { assert count + ticks < 100 /\ pc[self] # "Done" } or { ticks := (ticks + 1) % 2; print done[self] }
    };
    ticks := 1234
  }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "6dc1e070" /\ chksum(tla) = "78efdd0b")
\* Label work of process Worker at line 15 col 11 changed to work_
\* Process variable index of process Worker at line 12 col 15 changed to index_
VARIABLES pc, count, lock, done, log, stack

(* define statement *)
IsFull == count >= 3

VARIABLES owner, index, index_, seen, ticks

vars == << pc, count, lock, done, log, stack, owner, index, index_, seen, 
           ticks >>

ProcSet == (1..2) \cup {0}

Init == (* Global variables *)
        /\ count = 0
        /\ lock = FALSE
        /\ done = [id \in 0..2 |-> FALSE]
        /\ log = [last |-> 0]
        (* Procedure Finish *)
        /\ owner = [ self \in ProcSet |-> 0]
        /\ index = [ self \in ProcSet |-> 5]
        (* Process Worker *)
        /\ index_ \in [1..2 -> {7, 8}]
        /\ seen = [self \in 1..2 |-> <<>>]
        (* Process Monitor *)
        /\ ticks = 0
        /\ stack = [self \in ProcSet |-> << >>]
        /\ pc = [self \in ProcSet |-> CASE self \in 1..2 -> "acquire"
                                        [] self = 0 -> "work"]

mark(self) == /\ pc[self] = "mark"
              /\ done' = [done EXCEPT ![owner[self]] = TRUE,
                                      ![0] = index[self] > 2]
              /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
              /\ index' = [index EXCEPT ![self] = Head(stack[self]).index]
              /\ owner' = [owner EXCEPT ![self] = Head(stack[self]).owner]
              /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
              /\ UNCHANGED << count, lock, log, index_, seen, ticks >>

Finish(self) == mark(self)

acquire(self) == /\ pc[self] = "acquire"
                 /\ ~lock
                 /\ lock' = TRUE
                 /\ pc' = [pc EXCEPT ![self] = "work_"]
                 /\ UNCHANGED << count, done, log, stack, owner, index, index_, 
                                 seen, ticks >>

work_(self) == /\ pc[self] = "work_"
               /\ IF count < 3
                     THEN /\ \E step \in {1, 2}:
                               LET next == count + step IN
                                 count' = next
                          /\ seen' = [seen EXCEPT ![self] = Append(seen[self], index_[self] * self)]
                          /\ log' = [log EXCEPT !.last = (count' * 2) + 1]
                          /\ pc' = [pc EXCEPT ![self] = "work_"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "release"]
                          /\ UNCHANGED << count, log, seen >>
               /\ UNCHANGED << lock, done, stack, owner, index, index_, ticks >>

release(self) == /\ pc[self] = "release"
                 /\ lock' = FALSE
                 /\ /\ owner' = [owner EXCEPT ![self] = self]
                    /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Finish",
                                                             pc        |->  "Done",
                                                             index     |->  index[self],
                                                             owner     |->  owner[self] ] >>
                                                         \o stack[self]]
                 /\ index' = [index EXCEPT ![self] = 5]
                 /\ pc' = [pc EXCEPT ![self] = "mark"]
                 /\ UNCHANGED << count, done, log, index_, seen, ticks >>

Worker(self) == acquire(self) \/ work_(self) \/ release(self)

work == /\ pc[0] = "work"
        /\ \/ /\ Assert(count + ticks < 100 /\ pc[self] # "Done", 
                        "Failure of assertion at line 27, column 16.")
              /\ ticks' = ticks
           \/ /\ ticks' = (ticks + 1) % 2
              /\ PrintT(done[self])
        /\ pc' = [pc EXCEPT ![0] = "work"]
        /\ UNCHANGED << count, lock, done, log, stack, owner, index, index_, 
                        seen >>

Monitor == work

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == Monitor
           \/ (\E self \in ProcSet: Finish(self))
           \/ (\E self \in 1..2: Worker(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in 1..2 : SF_vars(Worker(self)) /\ SF_vars(Finish(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION
====

---- MODULE Jumps ----
EXTENDS Integers, Sequences
\* PlusCal options (termination)
(* --algorithm Jumps
variables queue = <<>>, table = [key \in 1..2 |-> [hits |-> 0]], total = 0;
define
  IsIdle == /\ queue = <<>>

            /\ \A left, right \in 1..2 : table[left] = table[right]
end define;
macro Guard(condition) begin
  await condition /\ \/ total < 3
                     \/ IsIdle
end macro;
macro Count(entry, amount) begin
  Guard(amount > 0);
  entry.hits := amount
end macro;
procedure Drain(limit = 0) variable item = 1; begin
  start: if limit > 1 then call Drain(limit - 1); return
         elsif limit = 1 then call Flush(); return
         else return
         end if
end procedure;
procedure Flush() begin
  start:- queue := <<>>;
  finish: return
end procedure;
process Client \in 1..2 variable item = 0; begin
  start: either total := 1 || queue := <<item>>;
                if total = 1 then inner: item := 2 end if
         or     retry: with size = Len(queue) do
                  if size > 0 then call Drain(size); goto start end if
                end with
         or     Count(table[self], IF /\ item = 0
                                      /\ total = 0 THEN 1 ELSE 2)
         end either;
  check: if item = 0 /\ total = 0 then call Flush() else goto "Done" end if
end process;
process Timer = 3 begin
  tick: while TRUE do
    total := 0;
    print total;
    pause: skip
  end while;
  total := 2 || queue := <<>>
end process
end algorithm *)
\* BEGIN TRANSLATION (chksum(pcal) = "95891c8" /\ chksum(tla) = "2a93f98d")
\* Label start of procedure Drain at line 20 col 10 changed to start_
\* Label start of procedure Flush at line 26 col 11 changed to start_F
\* Process variable item of process Client at line 29 col 34 changed to item_
VARIABLES pc, queue, table, total, stack

(* define statement *)
IsIdle == /\ queue = <<>>

          /\ \A left, right \in 1..2 : table[left] = table[right]

VARIABLES limit, item, item_

vars == << pc, queue, table, total, stack, limit, item, item_ >>

ProcSet == (1..2) \cup {3}

Init == (* Global variables *)
        /\ queue = <<>>
        /\ table = [key \in 1..2 |-> [hits |-> 0]]
        /\ total = 0
        (* Procedure Drain *)
        /\ limit = [ self \in ProcSet |-> 0]
        /\ item = [ self \in ProcSet |-> 1]
        (* Process Client *)
        /\ item_ = [self \in 1..2 |-> 0]
        /\ stack = [self \in ProcSet |-> << >>]
        /\ pc = [self \in ProcSet |-> CASE self \in 1..2 -> "start"
                                        [] self = 3 -> "tick"]

start_(self) == /\ pc[self] = "start_"
                /\ IF limit[self] > 1
                      THEN /\ limit' = [limit EXCEPT ![self] = limit[self] - 1]
                           /\ item' = [item EXCEPT ![self] = 1]
                           /\ pc' = [pc EXCEPT ![self] = "start_"]
                           /\ stack' = stack
                      ELSE /\ IF limit[self] = 1
                                 THEN /\ /\ item' = [item EXCEPT ![self] = Head(stack[self]).item]
                                         /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Flush",
                                                                                  pc        |->  Head(stack[self]).pc ] >>
                                                                              \o Tail(stack[self])]
                                      /\ pc' = [pc EXCEPT ![self] = "start_F"]
                                      /\ limit' = limit
                                 ELSE /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
                                      /\ item' = [item EXCEPT ![self] = Head(stack[self]).item]
                                      /\ limit' = [limit EXCEPT ![self] = Head(stack[self]).limit]
                                      /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
                /\ UNCHANGED << queue, table, total, item_ >>

Drain(self) == start_(self)

start_F(self) == /\ pc[self] = "start_F"
                 /\ queue' = <<>>
                 /\ pc' = [pc EXCEPT ![self] = "finish"]
                 /\ UNCHANGED << table, total, stack, limit, item, item_ >>

finish(self) == /\ pc[self] = "finish"
                /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
                /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
                /\ UNCHANGED << queue, table, total, limit, item, item_ >>

Flush(self) == start_F(self) \/ finish(self)

start(self) == /\ pc[self] = "start"
               /\ \/ /\ /\ queue' = <<item_[self]>>
                        /\ total' = 1
                     /\ IF total' = 1
                           THEN /\ pc' = [pc EXCEPT ![self] = "inner"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "check"]
                     /\ table' = table
                  \/ /\ pc' = [pc EXCEPT ![self] = "retry"]
                     /\ UNCHANGED <<queue, table, total>>
                  \/ /\ ((IF /\ item_[self] = 0
                             /\ total = 0 THEN 1 ELSE 2) > 0) /\ \/ total < 3
                                                                 \/ IsIdle
                     /\ table' = [table EXCEPT ![self].hits = IF /\ item_[self] = 0
                                                                 /\ total = 0 THEN 1 ELSE 2]
                     /\ pc' = [pc EXCEPT ![self] = "check"]
                     /\ UNCHANGED <<queue, total>>
               /\ UNCHANGED << stack, limit, item, item_ >>

inner(self) == /\ pc[self] = "inner"
               /\ item_' = [item_ EXCEPT ![self] = 2]
               /\ pc' = [pc EXCEPT ![self] = "check"]
               /\ UNCHANGED << queue, table, total, stack, limit, item >>

retry(self) == /\ pc[self] = "retry"
               /\ LET size == Len(queue) IN
                    IF size > 0
                       THEN /\ /\ limit' = [limit EXCEPT ![self] = size]
                               /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Drain",
                                                                        pc        |->  "start",
                                                                        item      |->  item[self],
                                                                        limit     |->  limit[self] ] >>
                                                                    \o stack[self]]
                            /\ item' = [item EXCEPT ![self] = 1]
                            /\ pc' = [pc EXCEPT ![self] = "start_"]
                       ELSE /\ pc' = [pc EXCEPT ![self] = "check"]
                            /\ UNCHANGED << stack, limit, item >>
               /\ UNCHANGED << queue, table, total, item_ >>

check(self) == /\ pc[self] = "check"
               /\ IF item_[self] = 0 /\ total = 0
                     THEN /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Flush",
                                                                   pc        |->  "Done" ] >>
                                                               \o stack[self]]
                          /\ pc' = [pc EXCEPT ![self] = "start_F"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                          /\ stack' = stack
               /\ UNCHANGED << queue, table, total, limit, item, item_ >>

Client(self) == start(self) \/ inner(self) \/ retry(self) \/ check(self)

tick == /\ pc[3] = "tick"
        /\ total' = 0
        /\ PrintT(total')
        /\ pc' = [pc EXCEPT ![3] = "pause"]
        /\ UNCHANGED << queue, table, stack, limit, item, item_ >>

pause == /\ pc[3] = "pause"
         /\ TRUE
         /\ pc' = [pc EXCEPT ![3] = "tick"]
         /\ UNCHANGED << queue, table, total, stack, limit, item, item_ >>

Timer == tick \/ pause

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == Timer
           \/ (\E self \in ProcSet: Drain(self) \/ Flush(self))
           \/ (\E self \in 1..2: Client(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in 1..2 : /\ WF_vars(Client(self))
                              /\ WF_vars(Drain(self))
                              /\ WF_vars((pc[self] # "start_F") /\ Flush(self))
        /\ WF_vars(Timer)

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION 
====

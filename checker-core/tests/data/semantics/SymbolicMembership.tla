---- MODULE SymbolicMembership ----
\* None of these sets can be enumerated, and membership in each can be tested.
EXTENDS Integers, Sequences
CONSTANT Replaced
VARIABLES x, y
Huge == [1..7 -> 0..99]
Zero == [index \in 1..7 |-> 0]
Contains(S, element) == element \in S
RECURSIVE AllIn(_, _)
AllIn(items, S) == items = <<>> \/ (Head(items) \in S /\ AllIn(Tail(items), S))
TypeOf == [kind \in {"function", "number"} |-> IF kind = "function" THEN Huge ELSE Nat]
Types == [function |-> Huge, number |-> Nat]
ASSUME Zero \in Huge /\ {Zero} \subseteq Huge /\ Zero \in Replaced
Init == x = Zero /\ y = {} /\ x \in Huge /\ y \in SUBSET Huge /\ y \subseteq Huge
Step(S) == x' = [x EXCEPT ![1] = (@ + 1) % 3] /\ y' = {x} /\ x' \in S /\ y' \subseteq S
Next == Step(Huge)
Inv ==
  /\ Contains(Huge, x) /\ LET S == Huge IN x \in S
  /\ AllIn(<<x, Zero>>, Huge) /\ AllIn(x, Nat) /\ ~AllIn(<<1, -1>>, Nat)
  /\ x \in TypeOf["function"] /\ x[1] \in TypeOf["number"] /\ -1 \notin TypeOf["number"]
  /\ x[1] \in Types[IF x[1] < 3 THEN "number" ELSE "function"]
  /\ x \in <<Nat, Huge>>[2]
  /\ Huge \cap {x} = {x} /\ {n \in Nat : n > 1} \cap {1, 2} = {2}
  /\ SUBSET (1..40) \subseteq SUBSET (0..(40 + x[1]))
  /\ 1..2000000000 \subseteq x[2]..2000000000 /\ ~(0..5 \subseteq 1..5) /\ 1..0 \subseteq 5..6
====
